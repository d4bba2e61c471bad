"""Matrix products of floats. Narrow floats are summed in float32, and rounded once.

A block of threads computes one tile of one result. The tiles of a whole batch are numbered like the
elements of a tensor, so broadcasting is a stride of 0. Every operand may have any strides, and
neighbouring threads read along whichever side is the closer in memory.

Integers and complex numbers run by their decompositions, as do inner products and distances.

| file       | job                                                         |
| ---------- | ----------------------------------------------------------- |
| `plan.py`  | the implementation of `Matmul` and `BiasedMatmul`           |
| `tiles.py` | what both kernels are given, and how they store a result    |
| `gemm.py`  | tiles in shared memory, and a register tile for each thread |
| `gemv.py`  | a few rows, as in decoding: the threads share out k         |
"""
