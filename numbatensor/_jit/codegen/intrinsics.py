"""The machine code of `_scalar/library/intrinsics.py`, for the CPU and for CUDA."""

import math
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from ..._scalar.library import intrinsics
from ..._scalar.library.intrinsics import Scalar
from .. import symbols
from .convert import on_gpu
from .machine import call_llvm

Emitter = Callable[..., Any]
"""`emit(context, builder, type, *values)`, where `type` is the first operand's."""

DEFINED: set[Scalar] = set()
"""The functions whose Python bodies Numba must not compile."""

_NOT_IN_LLVM = ("erfc", "hypot", "lgamma")
_CALLED = ("cos", "fmod", "pow", "sin", *_NOT_IN_LLVM)
_FREE = ("reassoc",)
_LIBERTIES = {
    **dict.fromkeys(("maximum", "minimum"), ("nsz",)),
    **dict.fromkeys(("maxnum", "minnum"), ("nsz", "nnan")),
}


def _intrinsic(function: Scalar, result: Callable[[Any], Any] = lambda of: of) -> Any:
    """The operands all take the first one's type, from which `result` gives the result's."""

    def register(emit: Emitter) -> None:
        def typer(a: Any, b: Any = None, c: Any = None) -> Any:
            return result(types.unliteral(a))

        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            of = types.unliteral(signature.args[0])
            values = [context.cast(builder, *each, of) for each in zip(args, signature.args)]
            return emit(context, builder, of, *values)

        DEFINED.add(function)
        type_callable(function)(lambda context: typer)
        lower_builtin(function, types.VarArg(types.Any))(lower)

    return register


def _native(builder: Any, name: str, *values: Any) -> Any:
    real = values[0].type
    suffix = "f" * isinstance(real, ir.FloatType)
    if on_gpu(builder):
        return call_llvm(builder, f"__nv_{name}{suffix}", real, *values)
    if name in _CALLED:
        symbols.require([name + suffix])  # Numba links its own copy before the loader can look
    if name == "fmod":
        return builder.frem(*values)
    if name in _NOT_IN_LLVM:
        return call_llvm(builder, name + suffix, real, *values)
    lanes = f"v{real.count}" if isinstance(real, ir.VectorType) else ""
    kind = lanes + (real.element if lanes else real).intrinsic_name
    result = call_llvm(builder, f"llvm.{name}.{kind}", real, *values)
    result.fastmath.update(_LIBERTIES.get(name, ()))
    return result


def _from_library(function: Scalar, name: str) -> None:
    @_intrinsic(function)
    def emit(context: Any, builder: Any, of: Any, *values: Any) -> Any:
        if not isinstance(of, types.Integer | types.Complex | types.Boolean):
            return _native(builder, name, *values)
        assert function is intrinsics.fma
        return context.compile_internal(builder, lambda a, b, c: a * b + c, of(of, of, of), values)


def _from_coefficients(function: Scalar, single: Any, double: Any) -> None:
    @_intrinsic(function)
    def emit(context: Any, builder: Any, of: Any, x: Any) -> Any:
        *lower, total = map(x.type, map(float, single if of == types.float32 else double))
        for coefficient in reversed(lower):
            total = _native(builder, "fma", total, x, coefficient)
        return total


class _Format(NamedTuple):
    integer: Any
    fraction_bits: int
    bias: int

    def bits(self, number: float) -> Any:
        packed = struct.pack("f" if self.integer.width == 32 else "d", number)
        return self.integer(int.from_bytes(packed, "little", signed=True))

    @property
    def shifter(self) -> float:
        """Added to a whole float, this leaves it in the low bits as an integer."""
        return 1.5 * 2**self.fraction_bits

    def whole(self, builder: Any, n: Any, plus: int = 0) -> Any:
        return builder.bitcast(builder.fadd(n, n.type(self.shifter + plus)), self.integer)

    def with_exponent(self, builder: Any, biased: Any, real: Any) -> Any:
        return builder.bitcast(builder.shl(biased, self.integer(self.fraction_bits)), real)


_FORMATS = {
    types.float32: _Format(ir.IntType(32), 23, 127),
    types.float64: _Format(ir.IntType(64), 52, 1023),
}


@_intrinsic(intrinsics.power_of_two)
def _power_of_two(context: Any, builder: Any, of: Any, n: Any) -> Any:
    form = _FORMATS[of]
    return form.with_exponent(builder, form.whole(builder, n, form.bias), n.type)


@_intrinsic(intrinsics.scale)
def _scale(context: Any, builder: Any, of: Any, a: Any, n: Any) -> Any:
    form = _FORMATS[of]
    both = form.whole(builder, n, 2 * form.bias)
    half = builder.lshr(both, form.integer(1))
    for biased in (half, builder.sub(both, half)):
        a = builder.fmul(a, form.with_exponent(builder, biased, a.type))
    return a


@_intrinsic(intrinsics.split_exponent, lambda of: types.UniTuple(of, 2))
def _split_exponent(context: Any, builder: Any, of: Any, a: Any) -> Any:
    form = _FORMATS[of]
    lowest, shift = form.bits(math.sqrt(0.5)), form.integer(form.fraction_bits)
    # Moved so that the exponent steps at sqrt(1/2) and not at 1.
    moved = builder.add(builder.bitcast(a, form.integer), builder.sub(form.bits(1), lowest))
    fraction = builder.and_(moved, form.integer((1 << form.fraction_bits) - 1))
    shifted = builder.or_(builder.lshr(moved, shift), form.bits(form.shifter))
    m = builder.bitcast(builder.add(fraction, lowest), a.type)
    n = builder.fsub(builder.bitcast(shifted, a.type), a.type(form.shifter + form.bias))
    return context.make_tuple(builder, types.UniTuple(of, 2), (m, n))


@_intrinsic(intrinsics.neighbour)
def _neighbour(context: Any, builder: Any, of: Any, a: Any, outward: Any) -> Any:
    integer = _FORMATS[of].integer  # a float's bits count its size
    step = builder.select(context.is_true(builder, of, outward), integer(1), integer(-1))
    return builder.bitcast(builder.add(builder.bitcast(a, integer), step), a.type)


@_intrinsic(intrinsics.has_bit, lambda of: types.boolean)
def _has_bit(context: Any, builder: Any, of: Any, n: Any, bit: Any) -> Any:
    form = _FORMATS[of]
    masked = builder.and_(form.whole(builder, n), builder.fptosi(bit, form.integer))
    return builder.icmp_unsigned("!=", masked, form.integer(0))


@_intrinsic(intrinsics.shift_left)
def _shift_left(context: Any, builder: Any, of: Any, a: Any, count: Any) -> Any:
    within = builder.icmp_unsigned("<", count, a.type(of.bitwidth))
    return builder.select(within, builder.shl(a, count), a.type(0))


@_intrinsic(intrinsics.shift_right)
def _shift_right(context: Any, builder: Any, of: Any, a: Any, count: Any) -> Any:
    within = builder.icmp_unsigned("<", count, a.type(of.bitwidth))
    if of.signed:
        return builder.ashr(a, builder.select(within, count, a.type(of.bitwidth - 1)))
    return builder.select(within, builder.lshr(a, count), a.type(0))


@_intrinsic(intrinsics.plus)
def _plus(context: Any, builder: Any, of: Any, a: Any, b: Any) -> Any:
    if isinstance(of, types.Complex):
        return context.compile_internal(builder, lambda a, b: a + b, of(of, of), (a, b))
    return builder.add(a, b) if isinstance(of, types.Integer) else builder.fadd(a, b, flags=_FREE)


@_intrinsic(intrinsics.times)
def _times(context: Any, builder: Any, of: Any, a: Any, b: Any) -> Any:
    if isinstance(of, types.Complex):
        return context.compile_internal(builder, lambda a, b: a * b, of(of, of), (a, b))
    return builder.mul(a, b) if isinstance(of, types.Integer) else builder.fmul(a, b, flags=_FREE)


def _extreme(function: Scalar, comparison: str, name: str) -> None:
    @_intrinsic(function)
    def emit(context: Any, builder: Any, of: Any, a: Any, b: Any) -> Any:
        if isinstance(of, types.Integer):
            compare = builder.icmp_signed if of.signed else builder.icmp_unsigned
            return builder.select(compare(comparison, a, b), a, b)
        if on_gpu(builder):
            ahead = builder.fcmp_ordered(comparison, a, b)
            return builder.select(builder.or_(ahead, builder.fcmp_unordered("!=", a, a)), a, b)
        return _native(builder, name, a, b)


_extreme(intrinsics.larger, ">", "maximum")
_extreme(intrinsics.smaller, "<", "minimum")
for _function, _name in intrinsics.NATIVE.items():
    _from_library(_function, _name)
for _function, _coefficients in intrinsics.POLYNOMIALS.items():
    _from_coefficients(_function, *_coefficients)
