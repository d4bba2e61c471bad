"""Sort keys, which are signed integers in the order of the elements, and vectors of them."""

from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ...._core import dtypes
from ...._core.dtypes import dtype
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import I64, WORDS, call_llvm
from ...._jit.codegen.scalars import inlined
from ..legacy.lanes import Vector
from ..legacy.vectors import load, store
from ..runtime.abi import LINE


def key_dtype(of: dtype) -> dtype:
    return dtypes.int32 if of.itemsize == 4 else dtypes.int64


@cache
def keyer(of: dtype) -> Any:
    """`key(bits, flip)`, turned over if `flip` is -1. Both zeros are equal; NaN is the largest."""
    word, largest = value_type(key_dtype(of)), (1 << 8 * of.itemsize - 1) - 1
    if not of.is_floating_point:
        return inlined(lambda bits, flip: word(bits ^ flip))
    infinity = of._encoding.overflow

    @inlined
    def key(bits: Any, flip: int) -> Any:
        size = word(bits & largest)
        signed = word(-size) if bits < 0 else size
        return word((word(largest) if size > infinity else signed) ^ word(flip))

    return key


def _keys(width: Any) -> Vector:
    return Vector(WORDS[width.literal_value], LINE // width.literal_value)


@intrinsic(prefer_literal=True)
def keys_at(_: Any, address: Any, width: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return load(builder, args[0], context.get_value_type(signature.return_type))

    return _keys(width)(types.int64, width), emit


@intrinsic
def store_keys(_: Any, address: Any, keys: Any) -> Any:
    return types.void(types.int64, keys), lambda _, builder, __, args: store(builder, *args)


@intrinsic(prefer_literal=True)
def splat(_: Any, value: Any, width: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.cast(builder, args[0], types.int64, signature.return_type)

    return _keys(width)(types.int64, width), emit


@intrinsic
def count_less(_: Any, counts: Any, a: Any, b: Any) -> Any:
    """Add 1 in the lanes where `a < b`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        less = builder.icmp_signed("<", args[1], args[2])
        return builder.sub(args[0], builder.sext(less, args[0].type))

    return counts(counts, a, b), emit


@intrinsic
def minus(_: Any, a: Any, b: Any) -> Any:
    return a(a, b), lambda _, builder, __, args: builder.sub(*args)


@intrinsic
def least(_: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.icmp_signed("<", *args), *args)

    return a(a, b), emit


@intrinsic
def total(_: Any, counts: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes, word = counts.count, args[0].type.element
        summed = call_llvm(builder, f"llvm.vector.reduce.add.v{lanes}{word}", word, *args)
        return builder.zext(summed, I64)

    return types.int64(counts), emit


@intrinsic
def bits_between(_: Any, keys: Any, low: Any, high: Any) -> Any:
    """A bit for each lane: whether `low <= key <= high`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        keys, low, high = args
        both = builder.and_(
            builder.icmp_signed(">=", keys, low), builder.icmp_signed("<=", keys, high)
        )
        return builder.zext(builder.bitcast(both, ir.IntType(both.type.count)), I64)

    return types.int64(keys, low, high), emit
