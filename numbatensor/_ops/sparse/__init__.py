"""Sparse tensors in the coordinate format: enough to build, coalesce, sum and densify one.

| file         | job                                                                    |
| ------------ | ---------------------------------------------------------------------- |
| `barrier.py` | a tensor without dense memory, which no op can mistake for a dense one |
| `coo.py`     | the tensor, which is made of two dense ones, and all that it can do    |
| `making.py`  | the public ways to make one, and what a dense tensor answers           |
"""
