"""Vectors of floats as Numba values, and loops over rows that are written with them.

LLVM's own vector loops leave up to 31 elements to slower ones, which is most of a short row. These
end on one partial vector. The arithmetic operators take a vector on the left, and so do the
intrinsics of `_scalar/library`; a number on the right stands for itself in every lane.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.datamodel import models
from numba.core.imputils import lower_cast
from numba.extending import intrinsic, lower_builtin, register_model, type_callable

from ...._core.dtypes import dtype, float64
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import I32, I64, call_llvm
from ...._jit.codegen.scalars import emit_call, inlined
from ..runtime.abi import LINE
from .vectors import shuffle

BAND = 16
"""Rows that a fold down the columns takes at once."""


class Vector(types.Type):
    def __init__(self, element: Any, count: int) -> None:
        self.element, self.count = element, count
        super().__init__(f"{element}x{count}")


@register_model(Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, of: Vector) -> None:
        element = manager.lookup(of.element).get_value_type()
        super().__init__(manager, of, ir.VectorType(element, of.count))


def _everywhere(builder: Any, value: Any, count: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, count)(None), value, I32(0))
    return shuffle(builder, first, first, [0] * count)


@lower_cast(types.Number, Vector)
def _spread(context: Any, builder: Any, of: Any, to: Vector, value: Any) -> Any:
    return _everywhere(builder, context.cast(builder, value, of, to.element), to.count)


def _arithmetic(function: Any, instruction: str) -> None:
    type_callable(function)(lambda _: lambda a, b: a if isinstance(a, Vector) else None)

    @lower_builtin(function, Vector, types.Any)
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        right = context.cast(builder, args[1], signature.args[1], signature.return_type)
        return getattr(builder, instruction)(args[0], right)


for _function in operator.add, operator.sub, operator.mul:
    _arithmetic(_function, f"f{_function.__name__}")


class Lanes:
    """Vectors of so many bytes. They hold the numbers `near`, and are read from elements `of`.

    `load(address, count, idle)` reads only `count` lanes, and gives the others the value `idle`.
    `store(address, count, vector)` writes only so many. `spread(number)` fills every lane.
    """

    def __init__(self, of: dtype, near: Any = None, nbytes: int = 32) -> None:
        near = near or value_type(of)
        self.width, self.count = of.itemsize, 8 * nbytes // near.bitwidth
        vector, stored = Vector(near, self.count), Vector(value_type(of), self.count)
        place = ir.VectorType(ir.IntType(near.bitwidth), self.count)

        def access(builder: Any, address: Any, count: Any, data: Any) -> tuple[str, Any, Any]:
            limit = _everywhere(builder, builder.trunc(count, place.element), self.count)
            mask = builder.icmp_signed("<", place(list(range(self.count))), limit)
            name = f"v{data.count}{data.element.intrinsic_name}.p0"
            return name, builder.inttoptr(address, data.as_pointer()), mask

        def load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            idle = context.cast(builder, args[2], signature.args[2], stored)
            name, at, mask = access(builder, args[0], args[1], idle.type)
            found = call_llvm(
                builder, f"llvm.masked.load.{name}", idle.type, at, I32(1), mask, idle
            )
            return builder.fpext(found, context.get_value_type(vector))

        def store(context: Any, builder: Any, signature: Any, args: Any) -> None:
            name, at, mask = access(builder, args[0], args[1], args[2].type)
            call_llvm(
                builder, f"llvm.masked.store.{name}", ir.VoidType(), args[2], at, I32(1), mask
            )

        def spread(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return context.cast(builder, args[0], signature.args[0], vector)

        whole = types.int64
        self.load = intrinsic(lambda _, at, count, idle: (vector(whole, whole, near), load))
        self.store = intrinsic(lambda _, at, count, x: (types.void(whole, whole, vector), store))
        self.spread = intrinsic(lambda _, number: (vector(near), spread))


def _joining_lanes(join: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (value,), (of,) = args, signature.args
        while of.count > 1:
            of = Vector(of.element, of.count // 2)
            halves = [
                shuffle(builder, value, value, [*range(k, k + of.count)]) for k in (0, of.count)
            ]
            value, _ = emit_call(context, builder, join, halves, [of, of])
        return builder.extract_element(value, I64(0))

    return intrinsic(lambda _, vector: (vector.element(vector), emit))


@inlined
def itself(elements: Any, idle: Any) -> Any:
    return elements


@inlined
def offset_from(elements: Any, idle: Any) -> Any:
    return elements - idle


@inlined
def squared_from(elements: Any, idle: Any) -> Any:
    return (elements - idle) * (elements - idle)


def along_row(of: dtype, join: Any, term: Any = itself, near: Any = None) -> Any:
    """`fold(address, count, idle)` joins `term(element, idle)` of contiguous elements.

    `idle` is an element that would change nothing.
    """
    lanes, join_lanes = Lanes(of, near), _joining_lanes(join)
    load, full, step = lanes.load, lanes.count, lanes.count * lanes.width

    @inlined
    def fold(at: int, count: int, idle: Any) -> Any:
        rest = count & (full - 1)
        end = at + (count - rest) * (step // full)
        a = term(load(end if rest else at, rest, idle), idle)
        if count >= 8 * full:
            b = c = d = term(load(at, 0, idle), idle)
            while at + 4 * step <= end:
                a = join(a, term(load(at, full, idle), idle))
                b = join(b, term(load(at + step, full, idle), idle))
                c = join(c, term(load(at + 2 * step, full, idle), idle))
                d = join(d, term(load(at + 3 * step, full, idle), idle))
                at += 4 * step
            a = join(join(a, b), join(c, d))
        while at < end:
            a = join(a, term(load(at, full, idle), idle))
            at += step
        return join_lanes(a)

    return fold


def down_columns(of: dtype, join: Any, term: Any = itself, near: Any = None) -> Any:
    """`fold(totals, address, pitch, rows, columns, idle)` does so for each column of a block.

    The totals are written in whole cache lines.
    """
    lanes, size = Lanes(of, near, LINE), (near or value_type(of)).bitwidth // 8
    load, store, full, width = lanes.load, lanes.store, lanes.count, lanes.width
    reload = Lanes(of if size == width else float64, near, LINE).load

    @inlined
    def strip(to: int, at: int, pitch: int, rows: int, count: int, idle: Any, more: bool) -> None:
        total = term(load(at, count, idle), idle)
        for row in range(1, rows):
            total = join(total, term(load(at + row * pitch, count, idle), idle))
        store(to, full, join(reload(to, full, idle), total) if more else total)

    @inlined
    def fold(totals: int, at: int, pitch: int, rows: int, columns: int, idle: Any) -> None:
        for row in range(0, rows, BAND):
            band, height, k = at + row * pitch, min(rows - row, BAND), 0
            while k + full <= columns:
                strip(totals + k * size, band + k * width, pitch, height, full, idle, row > 0)
                k += full
            if k < columns:
                rest = columns - k
                strip(totals + k * size, band + k * width, pitch, height, rest, idle, row > 0)

    return fold


def over_row(lanes: Lanes, value: Any) -> Any:
    """`fill(address, count, args)` stores the vectors `value(offset, lanes, *args)` along a row.

    A partial store is slow, so the last vector overlaps the one before. It is computed first, since
    `value` may read the row.
    """
    store, full, width = lanes.store, lanes.count, lanes.width

    @inlined
    def fill(out: int, count: int, args: Any) -> None:
        if count < full:
            store(out, count, value(0, count, *args))
            return
        offset, end = 0, (count - full) * width
        last = value(end, full, *args)
        while offset < end:
            store(out + offset, full, value(offset, full, *args))
            offset += full * width
        store(out + end, full, last)

    return fill
