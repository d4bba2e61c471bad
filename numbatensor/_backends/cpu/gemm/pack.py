"""Pack a block of columns of `b` into panels, which the micro-kernel reads from start to end.

A *panel* has the columns of one tile: k rows of two vectors, or of one at the end of a block. A
vector that would pass the last column steps back to end with it, and so repeats some columns.
"""

from collections.abc import Iterator
from typing import Any

from ...._jit.codegen.scalars import inlined
from ..runtime.abi import LANE
from ..simd.flow import loop, when
from ..simd.formats import Simd
from ..simd.lanes import minimum, select
from ..simd.moves import load_columns, prefetch
from ..simd.value import Value
from .kernel_plan import NR_VECTORS

_PREFETCH_ROWS = 16
"""How far ahead to prefetch, since the CPU does not foresee a jump to another page."""


@inlined
def panel_offset(column: Any, k: Any, width: int) -> Any:
    """The bytes before the panel that starts at a column of the block.

    Room for an odd number of rows spreads the panels over the cache's sets.
    """
    return column * (k | 1) * width


def pack_b(
    simd: Simd, p: Any, panels: Value, b: Value, first_column: Value, columns: Value
) -> None:
    """Pack so many columns. `p` is the `GemmParams`."""
    lanes = simd.lanes
    width = simd.width

    def each_vector() -> Iterator[tuple[Value, Value, Value]]:
        """Loop over the vectors of a row: its place in a panel, that panel's stride, its source."""
        for panel in loop(0, columns, NR_VECTORS * lanes):
            vectors = select(columns - panel > lanes, panel.like(NR_VECTORS), 1)
            for vector in loop(vectors):
                column = minimum(first_column + panel + vector * lanes, p.n - lanes)
                target = panels + panel_offset(panel, p.k, width) + vector * simd.nbytes
                yield target, vectors * simd.nbytes, b + column * p.b_column_stride

    has_contiguous_rows = p.b_column_stride == width
    with when(p.n < lanes):
        _pack_narrow(simd, p, panels, b)
    with when((p.n >= lanes) & has_contiguous_rows):
        for row in loop(p.k):
            for target, stride, source in each_vector():
                prefetch(source + (row + _PREFETCH_ROWS) * p.b_row_stride + (simd.nbytes - 1))
                simd.store(target + row * stride, simd.load(source + row * p.b_row_stride))
    with when((p.n >= lanes) & ~has_contiguous_rows):
        for target, stride, source in each_vector():
            sources = [source + lane * p.b_column_stride for lane in range(lanes)]
            _pack_columns(simd, p, target, stride, sources)


def _pack_narrow(simd: Simd, p: Any, panel: Value, b: Value) -> None:
    """Pack a matrix that is narrower than a vector. The spare lanes are never stored."""
    has_contiguous_rows = p.b_column_stride == simd.width
    with when(has_contiguous_rows):
        for row in loop(p.k):
            simd.store(panel + row * simd.nbytes, simd.load_first(b + row * p.b_row_stride, p.n))
    with when(~has_contiguous_rows):
        sources = [b + minimum(p.n - 1, lane) * p.b_column_stride for lane in range(simd.lanes)]
        _pack_columns(simd, p, panel, panel.like(simd.nbytes), sources)


def _pack_columns(simd: Simd, p: Any, target: Value, stride: Value, columns: list[Value]) -> None:
    """Pack a column into each lane: by transposing small squares, if the columns are contiguous."""
    side = LANE // simd.width
    has_squares = (p.b_row_stride == simd.width) & (p.k >= side)
    with when(has_squares):
        for next_row in loop(0, p.k, side):
            first_row = minimum(next_row, p.k - side)
            starts = [each + first_row * simd.width for each in columns]
            for row, vector in enumerate(load_columns(starts, simd.width, side)):
                simd.store(target + (first_row + row) * stride, simd.reinterpret(vector))
    with when(~has_squares):
        for k in loop(p.k):
            elements = [each + k * p.b_row_stride for each in columns]
            simd.store(target + k * stride, simd.gather(elements))
