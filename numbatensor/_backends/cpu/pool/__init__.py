"""Pooling. No route makes a padded copy: a window is cut down to its taps within the input.

`plan.py` tries three implementations of `Pool`, in this order:

1. *By tables.* The separable filter of `resize` reduces the rows of a window, and then its columns,
   in one pass. It takes contiguous rows of floats, in planes or with a few channels interleaved.
2. *In passes.* Large windows that overlap are pooled by the direct kernel, a dimension at a time.
3. *Directly.* The direct kernel reduces each window whole. It takes any layout and any window, and
   it alone gives indices.

An adaptive mean with an output size of 1 never comes here: its op calls `mean`.

| file             | job                                                                |
| ---------------- | ------------------------------------------------------------------ |
| `plan.py`        | the implementations, and the direct kernel's records               |
| `direct_pool.py` | the direct kernel: it finds the windows, and reduces single ones   |
| `window_runs.py` | its vector loops, which reduce a window in each lane               |
"""
