"""Folds and maps over contiguous rows of floats, of any length.

LLVM's own vector loops leave up to 31 elements to slower ones, which is most of a short row. These
end on one partial vector. Each function here builds one for `@njit` code to call.

A fold joins `term(elements, idle)` by one of the scalar library's reduction steps, such as `plus`.
`idle` is an element whose term changes nothing. The lanes beyond a row's end hold it.
"""

from typing import Any

from ...._core.dtypes import dtype
from ...._jit.codegen.scalars import inlined
from ..runtime.abi import LINE
from .formats import Simd
from .lanes import fold_lanes
from .tracing import unrolled

ROW_VECTOR_BYTES = 32
"""Rows are often short, and wider vectors take longer to fold into one number."""
BAND_ROWS = 16
"""Rows that a fold down the columns takes at once."""
_FOUR_TOTALS_FROM_VECTORS = 8
"""A row of so many vectors repays four totals, which hide the latency of each join."""


@inlined
def itself(elements: Any, idle: Any) -> Any:
    return elements


@inlined
def squared_offset_from(elements: Any, idle: Any) -> Any:
    return (elements - idle) * (elements - idle)


def _term_loader(of: dtype, totals: Simd, term: Any) -> Any:
    """`load_terms(address, count, idle)`, which reads `count` lanes."""
    stored = Simd(of, lanes=totals.lanes)

    @inlined
    def load_terms(at: int, count: int, idle: Any) -> Any:
        return term(totals.convert(stored.load_first(at, count, idle)), idle)

    return load_terms


def fold_row(of: dtype, join: Any, term: Any = itself, summed_in: dtype | None = None) -> Any:
    """`fold(address, count, idle)`, which gives a number of the dtype `summed_in`, or of `of`."""
    totals = Simd(summed_in or of, most_bytes=ROW_VECTOR_BYTES)
    load_terms = _term_loader(of, totals, term)
    join_lanes = unrolled(lambda vector: fold_lanes(vector, join))
    lanes = totals.lanes
    width = of.itemsize
    step = lanes * width

    @inlined
    def fold(at: int, count: int, idle: Any) -> Any:
        rest = count & (lanes - 1)
        end = at + (count - rest) * width
        a = load_terms(end if rest else at, rest, idle)
        if count >= _FOUR_TOTALS_FROM_VECTORS * lanes:
            b = c = d = load_terms(at, 0, idle)
            while at + 4 * step <= end:
                a = join(a, load_terms(at, lanes, idle))
                b = join(b, load_terms(at + step, lanes, idle))
                c = join(c, load_terms(at + 2 * step, lanes, idle))
                d = join(d, load_terms(at + 3 * step, lanes, idle))
                at += 4 * step
            a = join(join(a, b), join(c, d))
        while at < end:
            a = join(a, load_terms(at, lanes, idle))
            at += step
        return join_lanes(a)

    return fold


def fold_columns(of: dtype, join: Any, term: Any = itself, summed_in: dtype | None = None) -> Any:
    """`fold(totals, address, pitch, rows, columns, idle)`, which folds each column of a block.

    The totals are written in whole cache lines.
    """
    summed_in = summed_in or of
    line = Simd(summed_in, lanes=LINE // summed_in.itemsize)
    load_terms = _term_loader(of, line, term)
    width = of.itemsize

    @inlined
    def fold_strip(
        out: int, at: int, pitch: int, rows: int, count: int, idle: Any, continues: bool
    ) -> None:
        total = load_terms(at, count, idle)
        for row in range(1, rows):
            total = join(total, load_terms(at + row * pitch, count, idle))
        line.store(out, join(line.load(out), total) if continues else total)

    @inlined
    def fold(totals: int, at: int, pitch: int, rows: int, columns: int, idle: Any) -> None:
        for row in range(0, rows, BAND_ROWS):
            band = at + row * pitch
            height = min(rows - row, BAND_ROWS)
            k = 0
            while k + line.lanes <= columns:
                out = totals + k * line.width
                fold_strip(out, band + k * width, pitch, height, line.lanes, idle, row > 0)
                k += line.lanes
            if k < columns:
                out = totals + k * line.width
                fold_strip(out, band + k * width, pitch, height, columns - k, idle, row > 0)

    return fold


def map_row(simd: Simd, compute: Any) -> Any:
    """`fill(address, count, args)`, which stores `compute(offset, lanes, *args)` along a row.

    A partial store is slow, so the last vector overlaps the one before. It is computed first, since
    `compute` may read the row.
    """

    @inlined
    def fill(out: int, count: int, args: Any) -> None:
        if count < simd.lanes:
            simd.store_first(out, count, compute(0, count, *args))
            return
        end = (count - simd.lanes) * simd.width
        last = compute(end, simd.lanes, *args)
        offset = 0
        while offset < end:
            simd.store(out + offset, compute(offset, simd.lanes, *args))
            offset += simd.nbytes
        simd.store(out + end, last)

    return fill
