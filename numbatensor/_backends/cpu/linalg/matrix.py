"""The record of a strided matrix, its views, and copies between tensors and scratch memory."""

import operator
from collections.abc import Iterator
from typing import Any, NamedTuple

from numba import types
from numba.extending import overload

from ...._core.dtypes import float32, float64, int32
from ...._jit.codegen.machine import KERNEL
from ...._jit.codegen.scalars import inlined
from ..loops.batches import locate
from ..loops.elements import reader, writer
from ..runtime.abi import LINE
from ..simd import moves
from ..simd.flow import loop, when
from ..simd.formats import Simd
from ..simd.tracing import unrolled
from ..simd.value import Operand, Value
from .plan import DOUBLE, MatrixOperands, MatrixParams

LANES = LINE // DOUBLE
DOUBLES = Simd(float64, lanes=LANES)
"""A cache line on every target, since the plan pads the rows to that. A narrower CPU splits it."""
_SINGLES = Simd(float32, lanes=LANES)

write_int32 = writer(int32)
_read_double = reader(float64, rewritten=True)
_write_double = writer(float64)
_INLINED = {"forceinline": True, **KERNEL}


class Matrix(NamedTuple):
    """An address and two strides, in bytes. In a kernel, `a[i, j]` is an element of float64."""

    address: Any
    row_stride: Any
    column_stride: Any

    def __getitem__(self, index: Any) -> float:  # type: ignore[override]
        return _read_double(address_at(self, *index), 0)

    def __setitem__(self, index: Any, value: float) -> None:
        _write_double(address_at(self, *index), 0, value)


@overload(operator.getitem, jit_options=_INLINED, strict=False)
def _compile_getitem(self: Any, index: Any) -> Any:
    """Numba does not look for a named tuple's methods. An integer still picks a field."""
    is_matrix = getattr(self, "instance_class", None) is Matrix
    return Matrix.__getitem__ if is_matrix and isinstance(index, types.BaseTuple) else None


@overload(operator.setitem, jit_options=_INLINED, strict=False)
def _compile_setitem(self: Any, index: Any, value: Any) -> Any:
    return Matrix.__setitem__ if getattr(self, "instance_class", None) is Matrix else None


@unrolled
def address_at(a: Matrix, i: Operand, j: Operand) -> Value:
    """The address of `a[i, j]`."""
    return a.address + a.row_stride * i + a.column_stride * j


@unrolled
def row(a: Matrix, i: Operand) -> Value:
    """The address of a row."""
    return a.address + a.row_stride * i


@inlined
def submatrix(a: Matrix, i: int, j: int) -> Matrix:
    """The view that starts at `a[i, j]`."""
    return Matrix(address_at(a, i, j), a.row_stride, a.column_stride)


@inlined
def transpose(a: Matrix) -> Matrix:
    return Matrix(a.address, a.column_stride, a.row_stride)


@inlined
def flip_rows(a: Matrix, rows: int) -> Matrix:
    return Matrix(row(a, rows - 1), -a.row_stride, a.column_stride)


@inlined
def flip_both(a: Matrix, order: int) -> Matrix:
    """The view of a square matrix with both its rows and its columns in reverse order."""
    return Matrix(address_at(a, order - 1, order - 1), -a.row_stride, -a.column_stride)


@inlined
def input_matrices(p: MatrixParams, ops: MatrixOperands, index: int) -> tuple[Matrix, Matrix]:
    """A and B for one item of the batch, in their tensors."""
    a_offset, b_offset, _ = locate(index, ops.batch_dims, p.batch_ndim)
    a = Matrix(ops.a + a_offset, p.a_row_stride, p.a_column_stride)
    b = Matrix(ops.b + b_offset, p.b_row_stride, p.b_column_stride)
    return a, b


@inlined
def output_matrix(out: int, index: int, rows: int, columns: int, width: int) -> Matrix:
    """One matrix of a contiguous result."""
    return Matrix(out + index * rows * columns * width, columns * width, width)


def _for_each_dtype(width: Value) -> Iterator[Simd]:
    """Emit a loop's body for float32 and for float64. The elements' width chooses at run time."""
    for stored in _SINGLES, DOUBLES:
        with when(width == stored.width):
            yield stored


@unrolled
def load_matrix(a: Matrix, source: Matrix, rows: Value, columns: Value, width: Value) -> None:
    """Copy a tensor's matrix into scratch memory. The rest of each row's last vector is 0."""
    for stored in _for_each_dtype(width):
        with when(source.column_stride == width):
            for i in loop(rows):
                for j in loop(0, columns, LANES):
                    vector = stored.load_first(address_at(source, i, j), columns - j)
                    DOUBLES.store(address_at(a, i, j), vector)
        with when(source.column_stride != width):
            for i in loop(rows):
                DOUBLES.store(address_at(a, i, (columns - 1) & -LANES), DOUBLES.zeros())
                for j in loop(columns):
                    DOUBLES.store(address_at(a, i, j), stored.load_one(address_at(source, i, j)))


@unrolled
def store_matrix(target: Matrix, a: Matrix, rows: Value, columns: Value, width: Value) -> None:
    """Copy a matrix from scratch memory into a tensor's contiguous rows."""
    whole = columns & -LANES
    for stored in _for_each_dtype(width):
        with when(a.column_stride == DOUBLE):
            for i in loop(rows):
                for j in loop(0, whole, LANES):
                    stored.store(address_at(target, i, j), DOUBLES.load(address_at(a, i, j)))
                with when(whole < columns):
                    rest = DOUBLES.load(address_at(a, i, whole))
                    stored.store_first(address_at(target, i, whole), columns - whole, rest)
        with when(a.column_stride != DOUBLE):
            for i in loop(rows):
                for j in loop(columns):
                    stored.store(address_at(target, i, j), DOUBLES.load_one(address_at(a, i, j)))


@unrolled
def store_number(out: Value, index: Value, number: Value, width: Value) -> None:
    """Write one element of a contiguous result."""
    for stored in _for_each_dtype(width):
        moves.store(out + index * width, stored.convert(number))
