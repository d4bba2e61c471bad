"""Walks: tasks that visit strided operands in blocks, and run a few steps on each block.

An op's loop is compiled for contiguous rows of one dtype only. Where an operand is anything else
(transposed, broadcast, of another dtype), earlier steps bring its block into a buffer that stays in
the cache. So every op gets tiling, broadcasting and promotion from the same few kernels, and no
layout costs a compilation.

| file             | job                                                                |
| ---------------- | ------------------------------------------------------------------ |
| `records.py`     | what a walk's program is made of                                   |
| `routines.py`    | the steps for one op, and the buffers between them                 |
| `walkers.py`     | from a routine and a nest to a launch                              |
| `blocks.py`      | the kernels that choose the blocks of an elementwise walk          |
| `line_blocks.py` | the kernel that chooses those of a walk along lines                |
| `walk.py`        | the tasks                                                          |
| `nests.py`       | how a kernel reads a nest                                          |
| `row_loop.py`    | the loop of a graph of scalar functions, which LLVM vectorises     |
| `elements.py`    | reading and writing the elements of any dtype                      |
| `batches.py`     | finding one item of a batch, by the table of `batch_table.py`      |
"""
