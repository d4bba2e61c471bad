"""Matrix products: `out = a @ b`, where `a` is m x k, `b` is k x n, and both may be batches.

What limits a product depends on its shape, so there are several routes, and `select_route` in
`plan.py` alone chooses among them. A thin product is bound by memory, and reads its matrix once, as
it lies. A fatter one is bound by arithmetic, and is cut into register tiles as in BLIS, and a large
one into cache blocks first. One with a long k and little else is cut along k, for threads and for
accuracy. Integers and complex numbers go to NumPy.

| file              | job                                                                  |
| ----------------- | -------------------------------------------------------------------- |
| `plan.py`         | the choice of a route, its thresholds, and the implementations       |
| `kernel_plan.py`  | the kernels' records, their block sizes and their launches           |
| `blocked_plan.py` | the same for `blocked.py` and `dot_tiles.py`, which share `units.py` |
| `blas_plan.py`    | the launch that calls BLAS, in pieces on our own threads             |
| `microkernel.py`  | the register tile, which convolutions use too                        |
| `blocked.py`      | the loops around that tile for large products, in cache blocks       |
| `gemm.py`         | those for small and narrow products, and for Euclidean distances     |
| `pack.py`         | the copy of `b` into the panels that the tile reads                  |
| `dot_tiles.py`    | tens of rows times a layer's weights, by inner products              |
| `gemv.py`         | a few vectors times a matrix                                         |
| `dot.py`          | inner products: one long one, or many short ones                     |
"""
