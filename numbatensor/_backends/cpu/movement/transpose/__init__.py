"""Transposition at the speed of memory.

Any permutation is seen as a batch of matrices. Their *columns* run over a group of dimensions that
together are contiguous in the output, and their *rows* over one that is contiguous in the input.
Grouping makes both sides long even when every single dimension is short. The price is uneven
spacing, so each *tile* of a matrix starts by listing two tables of offsets: of its columns in the
input, and of its rows in the output. An element is one number, or a whole run when the permutation
leaves the last dimension in place.

A tile is made of *squares*, which are one cache line a side and are transposed in registers. In the
cache, that is all. Beyond it, experiments with bare loads and stores show three things that stall:

- Streaming stores to one cache set in turn, as rows that are a multiple of 4 KiB apart make them,
  run at half speed. Four neighbouring lines at a time run at full speed, whatever the pitch.
- Prefetches stall in the same way, and four lines of a column at a time mend most of that. The
  number of columns that are read at once hardly matters.
- A burst of either leaves memory without the other, so both must be spread evenly over the work.

So `staged.py` passes the squares through a buffer, which it keeps to the first-level cache: one the
size of the second gives longer runs, but its own traffic costs more than they gain.

| file         | job                                                                |
| ------------ | ------------------------------------------------------------------ |
| `plan.py`    | the two groups, the task, and the size of a tile                   |
| `records.py` | what the plan tells the tasks                                      |
| `tiles.py`   | finding a tile, and listing its offsets                            |
| `squares.py` | the kernels for one square                                         |
| `direct.py`  | the task in the cache                                              |
| `staged.py`  | the task beyond the cache, whose second stage is in `writing.py`   |
| `runs.py`    | the task beyond the cache for runs that are long enough to stream  |
"""
