"""Matrices of float64 in scratch memory, as Numba values, for the tasks that decompose them.

`a[i, j]` is an element, and `a[i]` a row, whose elements are `row[j]`. Views cost nothing. The
tasks keep their scalar logic in Numba, and leave the work on whole rows to `row_operations.py`.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.core.datamodel import models
from numba.extending import intrinsic, lower_builtin, register_model, type_callable

from ...._core.dtypes import float32, float64, int32
from ...._jit.codegen.machine import I64, KERNEL, fields, words
from ..legacy.abi import BODY_AT, Matrices, size_of
from ..legacy.emitting import Value, Vectors, span, when
from ..loops.batches import locate
from ..loops.elements import writer
from ..runtime.abi import LINE, OPERANDS_AT, Job

DOUBLES = Vectors(float64, LINE)
"""A row starts on a cache line, and has room for a whole number of these."""
DONE, DECLINED = 0, -1
"""Two statuses of a matrix. A positive one is LAPACK's `info`: the pivot, from 1, that failed."""
_DIMS_AT = BODY_AT + size_of(Matrices)
_write_status = writer(int32)


class Strided:
    """A matrix or a line at compile time: its address, and its steps in bytes."""

    def __init__(self, address: Value, *steps: Value) -> None:
        self.address, self.steps = address, steps

    def __getitem__(self, index: Any) -> "Strided":
        return Strided(self.address + self.steps[0] * index, *self.steps[1:])

    def __setitem__(self, index: Any, value: Any) -> None:
        self[index].address.store(value)


class _Type(types.Type):
    def __init__(self, ndim: int) -> None:
        self.ndim = ndim
        super().__init__(f"strided{ndim}d")


@register_model(_Type)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, of: _Type) -> None:
        super().__init__(manager, of, ir.ArrayType(I64, 1 + of.ndim))


_LINE, _MATRIX = _Type(1), _Type(2)


def _unpacked(context: Any, builder: Any, raw: Any, of: Any) -> Any:
    if isinstance(of, _Type):
        return Strided(*[Value(builder, each) for each in cgutils.unpack_tuple(builder, raw)])
    return Value(
        builder, context.cast(builder, raw, of, of if of == types.float64 else types.int64)
    )


def _packed(builder: Any, result: Strided | Value | None) -> Any:
    if isinstance(result, Strided):
        return cgutils.pack_array(builder, [each.raw for each in (result.address, *result.steps)])
    return None if result is None else result.raw


def operation(result: Any = types.void) -> Callable[[Callable[..., Any]], Any]:
    """As `emitted`, for a function that also takes matrices, lines and floats, or gives one."""

    def declare(function: Callable[..., Any]) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            given = zip(cgutils.unpack_tuple(builder, args[0]), signature.args[0])
            return _packed(builder, function(*[_unpacked(context, builder, *x) for x in given]))

        @intrinsic
        def run(_: Any, *args: Any) -> Any:
            return result(types.StarArgTuple.from_types(args)), emit

        return run

    return declare


def _indexed(context: Any, builder: Any, signature: Any, args: Any) -> Strided:
    found, of = _unpacked(context, builder, args[0], signature.args[0]), signature.args[1]
    is_pair = isinstance(of, types.BaseTuple)
    for index in zip(cgutils.unpack_tuple(builder, args[1]), of) if is_pair else [(args[1], of)]:
        found = found[_unpacked(context, builder, *index)]
    return found


@type_callable(operator.getitem)
def _type_of_item(_: Any) -> Any:
    def typer(a: Any, index: Any) -> Any:
        if not isinstance(a, _Type):
            return None
        return _LINE if a.ndim == 2 and isinstance(index, types.Integer) else types.float64

    return typer


@lower_builtin(operator.getitem, _Type, types.Any)
def _getitem(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    found = _indexed(context, builder, signature, args)
    return _packed(builder, found if found.steps else DOUBLES.one(found.address))


type_callable(operator.setitem)(
    lambda _: lambda a, index, value: types.void if isinstance(a, _Type) else None
)


@lower_builtin(operator.setitem, _Type, types.Any, types.Any)
def _setitem(context: Any, builder: Any, signature: Any, args: Any) -> None:
    value = context.cast(builder, args[2], signature.args[2], types.float64)
    _indexed(context, builder, signature, args).address.store(Value(builder, value))


matrix = operation(_MATRIX)(Strided)
"""`matrix(address, down, along)`."""


@operation(_MATRIX)
def below(a: Strided, rows: Value) -> Strided:
    return Strided(a[rows].address, *a.steps)


@operation(_MATRIX)
def beside(a: Strided, columns: Value) -> Strided:
    return Strided(a[0][columns].address, *a.steps)


@operation(_MATRIX)
def transposed(a: Strided) -> Strided:
    return Strided(a.address, *a.steps[::-1])


def _reversed(a: Strided, count: Value) -> Strided:
    return Strided(a[count - 1].address, a.steps[0] * -1, *a.steps[1:])


upside_down, backwards = operation(_MATRIX)(_reversed), operation(_LINE)(_reversed)


@operation(_MATRIX)
def result(address: Value, unit: Value, rows: Value, columns: Value, width: Value) -> Strided:
    """One matrix of a contiguous output."""
    return Strided(address + unit * rows * columns * width, columns * width, width)


def _each_width(width: Value) -> Any:
    """The vectors of a tensor's elements. One kernel serves both dtypes."""
    for of in float32, float64:
        with when(width.equals(of.itemsize)):
            yield Vectors(of, DOUBLES.count * of.itemsize)


@operation()
def load(a: Strided, tensor: Strided, rows: Value, columns: Value, width: Value) -> None:
    """Copy a tensor's matrix into scratch memory. The rest of each row's last vector is 0."""
    for lanes in _each_width(width):
        with when(tensor.steps[1].equals(width)):
            for i in span(rows):
                for j in span(columns, lanes.count):
                    a[i][j] = DOUBLES.converted(lanes.load_first(tensor[i][j].address, columns - j))
        with when(tensor.steps[1].equals(width).otherwise()):
            for i in span(rows):
                a[i][(columns - 1) & -lanes.count] = DOUBLES.zero(rows)
                for j in span(columns):
                    a[i][j] = DOUBLES.converted(lanes.one(tensor[i][j].address))


@operation()
def store(tensor: Strided, a: Strided, rows: Value, columns: Value, width: Value) -> None:
    """The reverse, into contiguous rows."""
    for lanes in _each_width(width):
        with when(a.steps[1].equals(DOUBLES.width)):
            for i in span(rows):
                whole = columns & -lanes.count
                for j in span(whole, lanes.count):
                    tensor[i][j] = lanes.converted(DOUBLES.load(a[i][j].address))
                with when(whole < columns):
                    rest = lanes.converted(DOUBLES.load(a[i][whole].address))
                    lanes.store_first(tensor[i][whole].address, rest, columns - whole)
        with when(a.steps[1].equals(DOUBLES.width).otherwise()):
            for i in span(rows):
                for j in span(columns):
                    tensor[i][j] = lanes.converted(DOUBLES.one(a[i][j].address))


@operation()
def store_number(address: Value, index: Value, number: Value, width: Value) -> None:
    for lanes in _each_width(width):
        (address + index * width).store(lanes.converted(number))


def task(method: Any, reuses_matrix: bool = False) -> Any:
    """The task that calls `method(m, unit, a, b, operands, is_new)` for each unit of a batch.

    `m` is the program's body. The first operand's matrix has been loaded into `a`, and the rest of
    the scratch memory lies below it. `b` is the second operand's matrix, in its tensor. With
    `reuses_matrix`, a matrix that is repeated stays as the method left it, and `is_new` is false.

    The method gives the matrix's status. The fifth operand is an array of int32 zeros. It takes
    first a 1 if any status is not `DONE`, and then each unit's status.
    """

    @njit(**KERNEL)
    def task(job: int, start: int, stop: int, scratch: int) -> int:
        program, operands = fields(Job, job).program, words(job + OPERANDS_AT)
        m, loaded = fields(Matrices, program + BODY_AT), 0
        a = matrix(scratch, m.pitch, 8)
        for unit in range(start, stop):
            first, second, _ = locate(unit, program + _DIMS_AT, m.ndim)
            source, b = operands[1] + first, matrix(operands[2] + second, m.step, m.across)
            is_new = source != loaded or not reuses_matrix
            if is_new:
                load(a, matrix(source, m.down, m.along), m.rows, m.columns, m.width)
            status = method(m, unit, a, b, operands, is_new)
            if status != DONE:
                _write_status(operands[4], 0, 1)
                _write_status(operands[4], 1 + unit, status)
            loaded = source
        return 0

    return task
