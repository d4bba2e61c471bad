"""Conversions between an element as it is stored and the number that a scalar function sees.

Numba has no 16-bit floats, so they are stored as words and computed as float32. The CUDA kernels
use these too, so both devices round alike.
"""

from typing import Any

from llvmlite import ir
from numba import types

from ..._core import dtypes
from ..._core.dtypes import Category, dtype
from ..._core.numbers import BFLOAT16_NAN
from ..target import converts_float16
from .machine import I32

I16, F32 = ir.IntType(16), ir.FloatType()


def stored_type(of: dtype) -> Any:
    return types.uint8 if of is dtypes.bool_ else getattr(types, _name(of, "uint16"))


def value_type(of: dtype) -> Any:
    return getattr(types, _name(of, "float32"))


def _name(of: dtype, for_halves: str) -> str:
    return for_halves if of in dtypes.HALVES else of._name


def on_gpu(builder: Any) -> bool:
    return builder.module.triple.startswith("nvptx")


def decode(builder: Any, stored: Any, of: dtype) -> Any:
    """Emit the conversion from `stored_type(of)` to `value_type(of)`."""
    if of is dtypes.bool_:
        return builder.icmp_unsigned("!=", stored, stored.type(0))
    if of is dtypes.bfloat16:
        return builder.bitcast(builder.shl(builder.zext(stored, I32), I32(16)), F32)
    if of is dtypes.float16:
        if on_gpu(builder):
            return builder.asm(
                ir.FunctionType(F32, [I16]), "cvt.f32.f16 $0, $1;", "=f,h", [stored], False
            )
        if converts_float16():
            return builder.fpext(builder.bitcast(stored, ir.HalfType()), F32)
        return _widen_float16(builder, builder.zext(stored, I32))
    return stored


def encode(context: Any, builder: Any, value: Any, source: Any, to: dtype) -> Any:
    """Emit the conversion of a number of Numba type `source` to `stored_type(to)`."""
    if to is dtypes.bool_:
        return builder.zext(context.is_true(builder, source, value), ir.IntType(8))
    if isinstance(source, types.Complex) and not to.is_complex:
        value, source = builder.extract_value(value, 0), source.underlying_float
    if isinstance(source, types.Boolean):
        value, source = builder.zext(value, I32), types.int32
    if isinstance(source, types.Float) and to._category is Category.INTEGER:
        value, source = _truncate(builder, value, to)
    value = context.cast(builder, value, source, value_type(to))
    if to is dtypes.bfloat16:
        return builder.trunc(_narrow_bfloat16(builder, value), I16)
    if to is dtypes.float16:
        if on_gpu(builder):
            return builder.asm(
                ir.FunctionType(I16, [F32]), "cvt.rn.f16.f32 $0, $1;", "=h,f", [value], False
            )
        if converts_float16():
            return builder.bitcast(builder.fptrunc(value, ir.HalfType()), I16)
        return builder.trunc(_narrow_float16(builder, builder.bitcast(value, I32)), I16)
    return value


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


def _narrow_bfloat16(builder: Any, value: Any) -> Any:
    rounded = _round_off(builder, builder.bitcast(value, I32), 16)
    return builder.select(builder.fcmp_unordered("uno", value, value), I32(BFLOAT16_NAN), rounded)


# Without the instruction, LLVM calls a runtime function that may be missing. These two do the same
# with integers. Subnormal float16 values are multiples of 2^-24, which is the spacing of float32
# just above 0.5: adding or subtracting 0.5 does their rounding and their normalising.
_REBIAS = (127 - 15) << 23
_HALF_BITS = 0x3F000000


def _widen_float16(builder: Any, bits: Any) -> Any:
    magnitude = builder.and_(bits, I32(0x7FFF))
    special = builder.icmp_unsigned(">=", magnitude, I32(0x7C00))
    rebias = builder.select(special, I32(2 * _REBIAS), I32(_REBIAS))
    normal = builder.add(builder.shl(magnitude, I32(13)), rebias)
    above_half = builder.bitcast(builder.or_(magnitude, I32(_HALF_BITS)), F32)
    subnormal = builder.bitcast(builder.fsub(above_half, F32(0.5)), I32)
    result = builder.select(builder.icmp_unsigned("<", magnitude, I32(0x400)), subnormal, normal)
    sign = builder.shl(builder.and_(bits, I32(0x8000)), I32(16))
    return builder.bitcast(builder.or_(result, sign), F32)


def _narrow_float16(builder: Any, bits: Any) -> Any:
    magnitude = builder.and_(bits, I32(0x7FFFFFFF))
    above_half = builder.bitcast(builder.fadd(builder.bitcast(magnitude, F32), F32(0.5)), I32)
    result = builder.sub(above_half, I32(_HALF_BITS))
    for lowest, value in (
        (0x38800000, _round_off(builder, builder.sub(magnitude, I32(_REBIAS)), 13)),
        (0x47800000, I32(0x7C00)),  # 65536 and up
        (0x7F800001, I32(0x7E00)),  # NaN
    ):
        result = builder.select(builder.icmp_unsigned(">=", magnitude, I32(lowest)), value, result)
    return builder.or_(result, builder.and_(builder.lshr(bits, I32(16)), I32(0x8000)))
