"""Conversions between an element as it is stored and the number that a scalar function sees.

Numba has no narrow floats, so they are stored as words and computed as float32. The CUDA kernels
use these too, so both devices round alike.
"""

from typing import Any

from llvmlite import ir
from numba import types

from ..._core import dtypes
from ..._core.dtypes import Category, dtype
from ..._core.encodings import Encoding
from ..target import converts_float16
from .machine import I32

I16, F32 = ir.IntType(16), ir.FloatType()
_SINGLE = dtypes.float32._encoding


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
        return builder.bitcast(_widen(builder, builder.zext(stored, I32), of._encoding), F32)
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
        return builder.trunc(_narrow(builder, value, to._encoding), ir.IntType(8 * to.itemsize))
    return value


def _ptx(builder: Any, instruction: str, registers: str, result: Any, value: Any) -> Any:
    signature = ir.FunctionType(result, [value.type])
    return builder.asm(signature, instruction, registers, [value], False)


class _Freeze(ir.Instruction):
    """Whatever the CPU computed for a value that LLVM calls undefined. llvmlite lacks this."""

    def __init__(self, builder: Any, value: Any) -> None:
        super().__init__(builder.block, value.type, "freeze", [value])
        builder._insert(self)


def _truncate(builder: Any, value: Any, to: dtype) -> tuple[Any, Any]:
    """Toward zero. NaN and all that does not fit give the most negative integer, on any CPU."""
    signed = types.int64 if to.itemsize == 8 or to is dtypes.uint32 else types.int32
    integer, limit = ir.IntType(signed.bitwidth), 1 << (signed.bitwidth - 1)

    def between(low: int, high: int) -> Any:
        above = builder.fcmp_ordered(">", value, value.type(float(low)))
        return builder.and_(above, builder.fcmp_ordered("<", value, value.type(float(high))))

    whole = builder.fptosi(value, integer)
    # That is what x86 does anyway. But LLVM would skip a float64 between two integers.
    if builder.module.triple.startswith("x86") and value.type == F32:
        whole = _Freeze(builder, whole)
    else:
        whole = builder.select(between(-limit, limit), whole, integer(-limit))
    if to is dtypes.uint64:
        whole = builder.select(between(limit, 2 * limit), builder.fptoui(value, integer), whole)
    return whole, signed


def _round_off(builder: Any, bits: Any, form: Encoding) -> Any:
    """Drop the fraction bits that a format lacks, rounding to nearest and ties to even."""
    count = 23 - form.fraction_bits
    kept = builder.lshr(bits, I32(count))
    # With no fraction, the last digit is the leading one, which only a subnormal float32 lacks.
    odd = builder.and_(kept, I32(1)) if form.fraction_bits else _at_most(builder, kept, 1)
    rounded = builder.add(builder.add(bits, I32((1 << (count - 1)) - 1)), odd)
    return builder.lshr(rounded, I32(count))


def _if(builder: Any, bits: Any, comparison: str, limit: int, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.icmp_signed(comparison, bits, I32(limit)), then, otherwise)


def _at_most(builder: Any, bits: Any, limit: int) -> Any:
    return _if(builder, bits, "<", limit, bits, I32(limit))


# Without an instruction, LLVM calls a runtime function that may be missing, so these convert with
# integers. A format's subnormal values are spaced as float32 is just above some power of two, the
# *anchor* (0.5 for float16): adding or subtracting that does their rounding and their normalising.


def _placing(form: Encoding) -> tuple[int, int, int]:
    """The fraction bits that a format lacks, what float32 adds to its exponent, and the anchor."""
    shift, rebias = 23 - form.fraction_bits, (_SINGLE.bias - form.bias) << 23
    return shift, rebias, rebias + ((shift + 1) << 23)


def _widen(builder: Any, bits: Any, form: Encoding) -> Any:
    shift, rebias, anchor = _placing(form)
    if rebias:
        magnitude = builder.and_(bits, I32(form.sign - 1))
        wide = builder.add(builder.shl(magnitude, I32(shift)), I32(rebias))
        special = builder.or_(wide, I32(_SINGLE.overflow))
        wide = _if(builder, magnitude, ">", form.largest, special, wide)
        anchored = builder.bitcast(builder.or_(magnitude, I32(anchor)), F32)
        subnormal = builder.bitcast(builder.fsub(anchored, builder.bitcast(I32(anchor), F32)), I32)
        wide = _if(builder, magnitude, "<", 1 << form.fraction_bits, subnormal, wide)
        sign = builder.shl(builder.and_(bits, I32(form.sign)), I32(32 - form.sign.bit_length()))
        wide = builder.or_(wide, sign)
    else:
        wide = builder.shl(bits, I32(shift))
    if not form.fraction_bits:  # there is no zero, but one more power of two
        wide = _if(builder, bits, "==", 0, I32(1 << 22), wide)
    if form.nan == form.overflow:  # it has no fraction to show that it is NaN
        wide = _if(builder, bits, "==", form.nan, I32(_SINGLE.nan), wide)
    return wide


def _narrow(builder: Any, value: Any, form: Encoding) -> Any:
    (_, rebias, anchor), bits = _placing(form), builder.bitcast(value, I32)
    if form.sign and not rebias:  # the upper bits of a float32
        is_nan = builder.fcmp_unordered("uno", value, value)
        return builder.select(is_nan, I32(form.nan), _round_off(builder, bits, form))
    magnitude = builder.and_(bits, I32(_SINGLE.sign - 1))
    result = _round_off(builder, builder.sub(magnitude, I32(rebias)), form)
    if rebias:
        anchored = builder.fadd(builder.bitcast(magnitude, F32), builder.bitcast(I32(anchor), F32))
        subnormal = builder.sub(builder.bitcast(anchored, I32), I32(anchor))
        result = _if(builder, magnitude, "<", rebias + (1 << 23), subnormal, result)
    result = _at_most(builder, result, form.overflow)
    if form.nan != form.overflow:
        result = _if(builder, magnitude, ">", _SINGLE.overflow, I32(form.nan), result)
    if not form.sign:
        return result
    sign = builder.and_(builder.lshr(bits, I32(32 - form.sign.bit_length())), I32(form.sign))
    signed = builder.or_(result, sign)
    return _if(builder, result, "==", 0, result, signed) if form.nan == form.sign else signed
