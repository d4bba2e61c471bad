"""Reductions, scans and softmax: walks along lines, whose last step combines each block.

An elementwise op or a fused chain can come first, as the walk's *prologue*. Its results pass
through a buffer in the cache. A few long lines are cut into parts for the threads, and
their states are merged in a fixed order, so that a result does not depend on timing.

| file         | job                                                       |
| ------------ | --------------------------------------------------------- |
| `plan.py`    | the walks, and the windows of their steps                 |
| `states.py`  | each line's state, and the fold of a contiguous run       |
| `reduce.py`  | the step for sums, products and extremes                  |
| `argmax.py`  | the step for the indices of extremes                      |
| `scan.py`    | the step for running values                               |
| `softmax.py` | the step for `softmax` and `log_softmax`                  |
| `cummax.py`  | the task that stores an index beside each running extreme |
"""
