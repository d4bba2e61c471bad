"""Resizing and `grid_sample`.

An output of a resizing is a weighted sum of a few inputs along each dimension, its *taps*, and
tables list those. Contiguous rows of floats take the *separable filter*, which sums the rows and
then the columns of each window in one pass; pooling uses it too. Bytes and other layouts are
resampled one dimension at a time. Vectors then run along the dimensions that do not change, and so
a pass along contiguous rows transposes them first.

| file                     | job                                                         |
| ------------------------ | ----------------------------------------------------------- |
| `plan.py`                | the implementations of `Resize` and `GridSample`            |
| `separable_plan.py`      | the separable filter's tables, and which tensors it takes   |
| `separable.py`           | its kernel                                                  |
| `accumulator.py`         | running sums and maxima of vectors, for that and pooling    |
| `resample_plan.py`       | the choice of a kernel for one pass                         |
| `resample.py`            | a pass over any layout                                      |
| `resample_transposed.py` | a pass along contiguous rows                                |
| `weighted_sum.py`        | the vector loops of those two                               |
| `grid_sample.py`         | the kernel of `GridSample`                                  |
"""
