"""The parts of plans that are the same on every device. Nothing here names a kernel.

| file         | job                                                                  |
| ------------ | -------------------------------------------------------------------- |
| `cat.py`     | the rows of a concatenation, and each input's piece of them          |
| `passes.py`  | one launch made of several, each of which reads the result before it |
| `pool.py`    | the dtypes and layouts of pooling, and its division into passes      |
| `product.py` | a matrix product as m, n, k and the strides of its operands          |
| `resize.py`  | resizing in passes, and the table of weights that a pass reads       |
"""
