"""Register tiles of a few pixels by a few vectors of filters, and the direct method.

Packed filters lie in *panels*, as wide as a tile. A panel has a row for each term of the sum, and
the last panel of a block may have shorter rows.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ..gemm.microkernel import microkernel, panel_vectors
from ..simd.flow import loop, when
from ..simd.formats import Simd
from ..simd.lanes import maximum, minimum, select
from ..simd.moves import load_word
from ..simd.value import Value
from .lookahead import Lookahead
from .records import MR

_UNROLLED_TERMS = 4
"""The terms that share the instructions that close a loop, and one entry of the prefetch queue."""


class Work(NamedTuple):
    """What a method multiplies: a packed patch, by a packed block of filters."""

    patch: Any
    windows: Any
    """A table of the offset of each pixel's window in the patch, with entries to spare."""
    pixels: Any
    pixels_in_row: Any
    taps: Any
    """A table of each term's offset in a window."""
    terms: Any
    weights: Any
    filters: Any
    totals: Any
    """The results, as a row of filters for each pixel."""
    totals_stride: Any
    addends: Any
    """What is added to the sums: the totals of the channels before, or at first the bias."""
    addends_stride: Any
    queue: Any


def panel_lanes(simd: Simd) -> int:
    """Filters in a panel."""
    return panel_vectors(simd) * simd.lanes


def each_panel(simd: Simd, filters: Value) -> Iterator[tuple[Value, Value]]:
    """Loop over the panels of a block: the first filter of each, and the vectors in its rows."""
    for first in loop(0, filters, panel_lanes(simd)):
        yield first, (minimum(filters - first, panel_lanes(simd)) + simd.lanes - 1) // simd.lanes


def each_case(value: Value, cases: Sequence[int]) -> Iterator[int]:
    """Branch on a value. The caller's loop body is compiled once for each case."""
    for case in cases:
        with when(value == case):
            yield case


def each_width(simd: Simd, vectors: Value) -> Iterator[int]:
    """Branch on the vectors in a panel's rows."""
    return each_case(vectors, range(1, panel_vectors(simd) + 1))


def each_tile(rows: Value) -> Iterator[tuple[Value, Value]]:
    """Loop over tiles: the first row of each, and its height.

    That is mr or one less. From 20 on, those add up to any number of rows with none to spare.
    """
    tiles = (rows + MR - 1) // MR
    taller = maximum(rows - tiles * (MR - 1), 0)
    for tile in loop(tiles):
        yield tile * (MR - 1) + minimum(tile, taller), select(tile < taller, rows.like(MR), MR - 1)


def each_height(height: Value) -> Iterator[int]:
    """Branch on the height of a tile."""
    return each_case(height, (MR - 1, MR))


def multiply_tile(
    simd: Simd,
    rows: Sequence[Value],
    offset_of: Callable[[Value], Value],
    panel: Value,
    vectors: int,
    terms: Value,
    ahead: Lookahead,
) -> list[list[Value]]:
    """The sums of some rows' terms times a panel's. `offset_of(term)` finds a term in a row."""

    def k_offsets() -> Iterator[tuple[Value, Value]]:
        whole = terms & -_UNROLLED_TERMS
        for first in loop(0, whole, _UNROLLED_TERMS):
            ahead.prefetch()
            for step in range(_UNROLLED_TERMS):
                yield offset_of(first + step), (first + step) * (vectors * simd.nbytes)
        for term in loop(whole, terms):
            yield offset_of(term), term * (vectors * simd.nbytes)

    zeros = [[simd.zeros()] * vectors] * len(rows)
    columns = [panel + vector * simd.nbytes for vector in range(vectors)]
    return microkernel(simd, zeros, rows, columns, k_offsets())


def add_to_totals(simd: Simd, work: Work, pixel: Value, filter: Value, sums: Value) -> None:
    offset = filter * simd.width
    addend = simd.load(work.addends + pixel * work.addends_stride + offset)
    simd.store(work.totals + pixel * work.totals_stride + offset, sums + addend)


def _windows(work: Work, first: Value, count: int) -> list[Value]:
    return [work.patch + load_word(work.windows, first + k) for k in range(count)]


def multiply_directly(simd: Simd, work: Work) -> None:
    """Each element of a window is broadcast, and multiplies a row of the panel."""
    ahead = Lookahead(simd, work.queue)

    def offset_of(term: Value) -> Value:
        return load_word(work.taps, term)

    for first, count in each_panel(simd, work.filters):
        panel = work.weights + first * work.terms * simd.width
        for vectors in each_width(simd, count):
            for pixel, height in each_tile(work.pixels):
                for mr in each_height(height):
                    rows = _windows(work, pixel, mr)
                    tile = multiply_tile(simd, rows, offset_of, panel, vectors, work.terms, ahead)
                    for row, sums in enumerate(tile):
                        for k, vector in enumerate(sums):
                            add_to_totals(simd, work, pixel + row, first + k * simd.lanes, vector)
