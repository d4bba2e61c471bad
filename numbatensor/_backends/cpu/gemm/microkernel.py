"""The micro-kernel: an mr x nr tile of a product, which stays in registers while k runs.

Each step of k loads one row of `b`, nr elements in a few vectors, and broadcasts one element from
each of mr rows of `a`. Every pair updates its own total, so mr x nr multiply-adds cost only mr
broadcasts and a few loads.

This is a template, which is unrolled into its caller. The caller says where step k lies: at even
strides for GEMM, and by a table of taps for a convolution, as in XNNPACK's indirect GEMM. It also
owns what comes before and after: packing, the bias, and the store.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from ..runtime.abi import LINE
from ..simd.flow import Variable, when
from ..simd.formats import Simd
from ..simd.lanes import minimum, multiply_add
from ..simd.value import Value

Tile = list[list[Value]]
"""A list of vectors for each row."""
Update = Callable[[Value, Value, Value], Value]
"""`update(a, b, total)` gives the total with one more term."""


def panel_vectors(simd: Simd) -> int:
    """Vectors in a row of a large tile. Those as wide as a cache line have twice the registers."""
    return 4 if simd.nbytes == LINE else 2


def microkernel(
    simd: Simd,
    initial: Tile,
    a_rows: Sequence[Value],
    b_vectors: Sequence[Value],
    k_offsets: Iterable[tuple[Value, Value]],
    *,
    load_b: Callable[[Value], Value] | None = None,
    update: Update = multiply_add,
) -> Tile:
    """`initial + a @ b`, for one tile.

    `a_rows` are the addresses of the tile's rows of `a`, and `b_vectors` those of its vectors in
    the first row of `b`. `k_offsets` is a run-time loop over k, which gives the bytes from those to
    each step's elements: in `a`, and in `b`.
    """
    totals = [[Variable(vector) for vector in row] for row in initial]
    for a_offset, b_offset in k_offsets:
        b = [(load_b or simd.load)(address + b_offset) for address in b_vectors]
        for a_row, row_totals in zip(a_rows, totals):
            a = simd.broadcast(a_row + a_offset)
            for vector, total in zip(b, row_totals):
                total.value = update(a, vector, total.value)
    return [[total.value for total in row] for row in totals]


def tile_rows(rows: Value, heights: Sequence[int]) -> Iterator[list[Value]]:
    """Branch to the lowest of some heights of tile that holds so many rows, and give their indices.

    The caller's loop body is compiled once for each height. A tile with rows to spare repeats the
    last, so it never reads or writes beyond a matrix.
    """
    for lower, mr in pairwise((0, *heights)):
        with when((rows > lower) & (rows <= mr)):
            yield [minimum(rows - 1, row) for row in range(mr)]
