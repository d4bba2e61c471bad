"""Resizing, one dimension after the other. A thread sums the taps that a table gives its output.

| file          | job                                          |
| ------------- | -------------------------------------------- |
| `plan.py`     | the implementation of `Resize`               |
| `resample.py` | the kernel of one pass                       |
"""
