"""Tensors whose elements follow from their indices, so that any range of them can be made alone.

| file        | job                                               |
| ----------- | ------------------------------------------------- |
| `plan.py`   | the records and the implementations               |
| `ranges.py` | ranges, sampled curves and a triangle's indices   |
"""
