"""Resampling of images: to another size, or at the points of a grid.

| file             | job                                                         |
| ---------------- | ----------------------------------------------------------- |
| `resize.py`      | the primitive `Resize`, which is behind `interpolate`       |
| `weights.py`     | the taps of one axis and their weights, in each mode        |
| `grid_sample.py` | the primitive `GridSample`                                  |
"""
