"""Conversions between an element as it is stored and the number that a scalar function sees.

Numba has no narrow floats, so they are stored as words and computed as float32. The CUDA kernels
use these too, so both devices round alike.
"""

from typing import Any

from llvmlite import ir
from numba import types

from ..._core import dtypes
from ..._core.dtypes import Category, dtype
from ..._core.numbers import quiet_nan
from ..target import converts_float16
from .machine import I32

I16, F32 = ir.IntType(16), ir.FloatType()


def stored_type(of: dtype) -> Any:
    in_words = of._is_narrow or of is dtypes.bool_
    return getattr(types, f"uint{8 * of.itemsize}" if in_words else of._name)


def value_type(of: dtype) -> Any:
    return getattr(types, of._opmath._name)


def on_gpu(builder: Any) -> bool:
    return builder.module.triple.startswith("nvptx")


def decode(builder: Any, stored: Any, of: dtype) -> Any:
    """Emit the conversion from `stored_type(of)` to `value_type(of)`."""
    if of is dtypes.bool_:
        return builder.icmp_unsigned("!=", stored, stored.type(0))
    if of is dtypes.float16 and on_gpu(builder):
        return _ptx(builder, "cvt.f32.f16 $0, $1;", "=f,h", F32, stored)
    if of is dtypes.float16 and converts_float16():
        return builder.fpext(builder.bitcast(stored, ir.HalfType()), F32)
    if of._is_narrow:
        return builder.bitcast(_widen(builder, builder.zext(stored, I32), of), F32)
    return stored


def encode(
    context: Any, builder: Any, value: Any, source: Any, to: dtype, was_double: bool = False
) -> Any:
    """Emit the conversion of a number of Numba type `source` to `stored_type(to)`.

    LLVM can join two roundings, from float64 to float16, into a call that nothing provides. So
    what is or `was_double` is narrowed with integers.
    """
    if to is dtypes.bool_:
        return builder.zext(context.is_true(builder, source, value), ir.IntType(8))
    if isinstance(source, types.Complex) and not to.is_complex:
        value, source = builder.extract_value(value, 0), source.underlying_float
    if isinstance(source, types.Boolean):
        value, source = builder.zext(value, I32), types.int32
    if isinstance(source, types.Float) and to._category is Category.INTEGER:
        value, source = _truncate(builder, value, to)
    value = context.cast(builder, value, source, value_type(to))
    if to is dtypes.float16 and on_gpu(builder):
        return _ptx(builder, "cvt.rn.f16.f32 $0, $1;", "=h,f", I16, value)
    if to is dtypes.float16 and converts_float16() and not (was_double or source == types.float64):
        return builder.bitcast(builder.fptrunc(value, ir.HalfType()), I16)
    if to._is_narrow:
        return builder.trunc(_narrow(builder, value, to), ir.IntType(8 * to.itemsize))
    return value


def _ptx(builder: Any, instruction: str, registers: str, result: Any, value: Any) -> Any:
    signature = ir.FunctionType(result, [value.type])
    return builder.asm(signature, instruction, registers, [value], False)


def _truncate(builder: Any, value: Any, to: dtype) -> tuple[Any, Any]:
    """Toward zero. NaN and all that does not fit give the most negative integer, on any CPU."""
    signed = types.int64 if to.itemsize == 8 or to is dtypes.uint32 else types.int32
    integer, limit = ir.IntType(signed.bitwidth), 1 << (signed.bitwidth - 1)

    def between(low: int, high: int) -> Any:
        above = builder.fcmp_ordered(">", value, value.type(float(low)))
        return builder.and_(above, builder.fcmp_ordered("<", value, value.type(float(high))))

    whole = builder.select(between(-limit, limit), builder.fptosi(value, integer), integer(-limit))
    if to is dtypes.uint64:
        whole = builder.select(between(limit, 2 * limit), builder.fptoui(value, integer), whole)
    return whole, signed


def _round_off(builder: Any, bits: Any, count: int) -> Any:
    """Drop the low bits, rounding to nearest and ties to even."""
    odd = builder.and_(builder.lshr(bits, I32(count)), I32(1))
    rounded = builder.add(builder.add(bits, I32((1 << (count - 1)) - 1)), odd)
    return builder.lshr(rounded, I32(count))


# Without an instruction, LLVM calls a runtime function that may be missing, so these convert with
# integers. A format's subnormal values are spaced as float32 is just above some power of two, the
# *anchor* (0.5 for float16): adding or subtracting that does their rounding and their normalising.


def _format(of: dtype) -> tuple[int, int, int, int]:
    """The fraction bits that a float lacks; what float32 adds to its exponent; the anchor's bits;
    and its own bits for infinity."""
    shift, rebias = 23 - of._fraction_bits, (128 - (1 << (of._exponent_bits - 1))) << 23
    infinity = ((1 << of._exponent_bits) - 1) << of._fraction_bits
    return shift, rebias, rebias + ((shift + 1) << 23), infinity


def _widen(builder: Any, bits: Any, of: dtype) -> Any:
    (shift, rebias, anchor, infinity), sign = _format(of), 1 << (8 * of.itemsize - 1)
    if not rebias:
        return builder.shl(bits, I32(shift))
    magnitude = builder.and_(bits, I32(sign - 1))
    special = builder.icmp_unsigned(">=", magnitude, I32(infinity))
    exponent = builder.select(special, I32(2 * rebias), I32(rebias))
    normal = builder.add(builder.shl(magnitude, I32(shift)), exponent)
    anchored = builder.bitcast(builder.or_(magnitude, I32(anchor)), F32)
    subnormal = builder.bitcast(builder.fsub(anchored, builder.bitcast(I32(anchor), F32)), I32)
    tiny = builder.icmp_unsigned("<", magnitude, I32(1 << of._fraction_bits))
    signed = builder.shl(builder.and_(bits, I32(sign)), I32(32 - 8 * of.itemsize))
    return builder.or_(builder.select(tiny, subnormal, normal), signed)


def _narrow(builder: Any, value: Any, to: dtype) -> Any:
    (shift, rebias, anchor, infinity), bits = _format(to), builder.bitcast(value, I32)
    if not rebias:
        is_nan = builder.fcmp_unordered("uno", value, value)
        return builder.select(is_nan, I32(quiet_nan(to)), _round_off(builder, bits, shift))
    magnitude = builder.and_(bits, I32(0x7FFFFFFF))
    anchored = builder.fadd(builder.bitcast(magnitude, F32), builder.bitcast(I32(anchor), F32))
    result = builder.sub(builder.bitcast(anchored, I32), I32(anchor))
    for lowest, above in (
        (rebias + (1 << 23), _round_off(builder, builder.sub(magnitude, I32(rebias)), shift)),
        (rebias + (infinity << shift), I32(infinity)),
        (0x7F800001, I32(quiet_nan(to))),
    ):
        result = builder.select(builder.icmp_unsigned(">=", magnitude, I32(lowest)), above, result)
    sign = builder.lshr(bits, I32(32 - 8 * to.itemsize))
    return builder.or_(result, builder.and_(sign, I32(1 << (8 * to.itemsize - 1))))
