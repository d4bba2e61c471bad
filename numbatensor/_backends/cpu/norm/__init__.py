"""Normalisations. They read and write 16-bit floats as they are, and compute in float32.

| file            | job                                                                      |
| --------------- | ------------------------------------------------------------------------ |
| `normalise.py`  | layer, RMS and group norm: each row is summed and written in the cache   |
| `batch_norm.py` | batch norm by given statistics, which is one multiply-add                |
| `vectors.py`    | the loop over a row that both write with                                 |
"""
