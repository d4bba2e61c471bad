"""Fused chains, each as one task that takes its elements from memory to memory through registers.

An eager op has one loop for every layout, and a walk brings its operands into rows for it. A chain
is compiled when it is first met, so its loop can be made for the way in which its operands lie:

1. A short dimension, such as the channels of a pixel or the corners of a box, is unrolled. Each of
   its indices becomes a *strand*: a graph of scalar functions with its own places to read and
   write. Each piece of a `cat` is a strand too.
2. Strands of one shape share a loop. What they have in common is loaded and computed once.
3. Places that interleave in memory form one *stream*, which is read or written in whole vectors and
   shuffled in registers.
4. The loop either stores each strand's vectors, or folds them into the totals of a reduction.

A kernel depends on a `Form`: the graphs, the streams' steps and the lanes of a vector. Sizes and
all other strides are in its program. What has no form, such as a transposition, is left to a walk.

| file             | job                                                       |
| ---------------- | --------------------------------------------------------- |
| `plan.py`        | which pieces share a loop, and the launch of that loop    |
| `fold_plan.py`   | the launch of a loop that ends in a reduction             |
| `strand_plan.py` | strands and streams, and the `Form` that they make        |
| `tile_plan.py`   | the tiles that threads share, and the program's tables    |
| `tiles.py`       | how a kernel follows those tables                         |
| `tasks.py`       | the loops over one tile                                   |
"""
