"""The routine that moves every operand of the blocked kernel into its scratch memory, or out.

It alone knows their dtype and their order in memory, so the arithmetic is compiled only once.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, fields
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ..simd.flow import loop, when
from ..simd.formats import Simd
from ..simd.lanes import maximum, minimum, select
from ..simd.moves import transpose
from ..simd.stored import Stored
from ..simd.tracing import unrolled
from ..simd.value import Value
from .records import DTYPES


class Matrix(NamedTuple):
    """Strides count bytes, and one of the two is the width of an element."""

    address: int
    row_stride: int
    column_stride: int


@inlined
def transposed(matrix: Matrix) -> Matrix:
    return Matrix(matrix.address, matrix.column_stride, matrix.row_stride)


def _vector_starts(count: Value, lanes: int) -> Iterator[Value]:
    """The last vector steps back to end with the elements, if they fill one."""
    for start in loop(0, count, lanes):
        yield minimum(start, maximum(count - lanes, 0))


def _copy_rows(
    simd: Simd, write: Stored, read: Stored, to: Any, source: Any, rows: Value, columns: Value
) -> None:
    for row in loop(rows):
        dst = to.address + row * to.row_stride
        src = source.address + row * source.row_stride
        with when(columns < simd.lanes):
            write.store(dst, read.load(src, columns), columns)
        with when(columns >= simd.lanes):
            for column in _vector_starts(columns, simd.lanes):
                write.store(dst + column * write.width, read.load(src + column * read.width))


def _copy_rows_to_columns(
    simd: Simd, write: Stored, read: Stored, to: Any, source: Any, rows: Value, columns: Value
) -> None:
    lanes = simd.lanes

    def each_square() -> Iterator[tuple[Value, Value]]:
        """The side whose runs lie further apart is walked along them, for the cache's sake."""
        goes_down = abs(to.column_stride) > abs(source.row_stride)
        for outer in _vector_starts(select(goes_down, columns, rows), lanes):
            for inner in _vector_starts(select(goes_down, rows, columns), lanes):
                row, column = select(goes_down, inner, outer), select(goes_down, outer, inner)
                dst = to.address + row * write.width + column * to.column_stride
                yield dst, source.address + row * source.row_stride + column * read.width

    is_whole = minimum(rows, columns) >= lanes
    with when(is_whole):
        for dst, src in each_square():
            square = [read.load(src + k * source.row_stride) for k in range(lanes)]
            for k, vector in enumerate(transpose(square, simd.width)):
                write.store(dst + k * to.column_stride, vector)
    with when(~is_whole):
        height, length = minimum(rows, lanes), minimum(columns, lanes)
        for dst, src in each_square():
            starts = [src + minimum(height - 1, k) * source.row_stride for k in range(lanes)]
            square = [read.load(start, length) for start in starts]
            for k, vector in enumerate(transpose(square, simd.width)):
                with when(length > k):
                    write.store(dst + k * to.column_stride, vector, height)


def _in_and_out(wanted: Wanted) -> set[tuple[str, str]]:
    names = [of._name for of in wanted.dtypes if of in DTYPES]
    return {pair for name in names for pair in (("float32", name), (name, "float32"))}


@registered(lambda wanted: sorted(_in_and_out(wanted)), ops=["conv"])
def copy_matrix(to_element: str, source_element: str) -> Any:
    """`copy_matrix(to, source, rows, columns)`, of the addresses of two `Matrix` records.

    The source has contiguous rows.
    """
    simd = Simd(dtypes.float32)
    write, read = (Stored(simd, dtypes.BY_NAME[name]) for name in (to_element, source_element))
    to_width, source_width = write.width, read.width
    copy_rows = unrolled(partial(_copy_rows, simd, write, read))
    copy_rows_to_columns = unrolled(partial(_copy_rows_to_columns, simd, write, read))

    @njit(**KERNEL)
    def copy_matrix(to_at: int, source_at: int, rows: int, columns: int) -> int:
        to, source = fields(Matrix, to_at), fields(Matrix, source_at)
        if to.column_stride != to_width:
            copy_rows_to_columns(to, source, rows, columns)
            return 0
        if to.row_stride == columns * to_width and source.row_stride == columns * source_width:
            rows, columns = 1, rows * columns
        copy_rows(to, source, rows, columns)
        return 0

    return copy_matrix
