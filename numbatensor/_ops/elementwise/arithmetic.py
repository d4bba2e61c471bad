"""Sums, products, quotients and powers."""

import operator
from functools import cache, partial
from typing import Any, Literal

from ..._core import dtypes
from ..._core.arguments import type_name
from ..._core.dtypes import Category
from ..._core.dtypes import dtype as DType
from ..._core.numbers import NUMBER_TYPES, UNPACKERS, Number, as_number, pack_checked
from ..._core.promotion import common_dtype, number_dtype
from ..._core.tensor_types import same_dtype
from ..._dispatch.copying import cast, clone_of
from ..._dispatch.elementwise import apply, apply_all, as_operand
from ..._dispatch.elementwise_plans import term
from ..._dispatch.outputs import copy_to_out
from ..._primitives.errors import UnsupportedDtype
from ..._scalar import rules
from ..._scalar.library import arithmetic, complexes, exponential, intrinsics, special
from ..._scalar.op import Op, Shortcut
from ..._scalar.rules import common, floating
from ..._scalar.table import ANY, FLOATS, INEXACT, NUMBERS, REAL, REAL_NUMBERS, STORED, WIDE_FLOATS
from ..._tensor.tensor import Tensor, check_tensor
from ..arguments import Operand
from ..declaration import function, method, op
from .transcendental import RECIPROCAL, RSQRT, SQRT

_multiplied, _divided = rules.keeping_factor(common), rules.keeping_factor(floating)
_of_remainder = partial(Shortcut, arithmetic.has_small_quotient)
_of_small = partial(Shortcut, arithmetic.are_small)

# fmt: off
NEG = op(Op("neg", 1, operator.neg, common, NUMBERS, "`-input`.", refuses_masks=True,
            exact_out=True, common=True), inplace="function", operator="neg", aliases="negative")
ABS = op(Op("abs", 1, abs, rules.magnitude, (*NUMBERS, *dtypes.FLOAT8), "The absolute value.",
            for_complex=complexes.magnitude, common=True), inplace="function", operator="abs")
op(ABS, name="absolute", inplace="method")
SIGN = op(Op("sign", 1, arithmetic.sign, common, REAL, "-1, 0 or 1; NaN gives 0.", exact_out=True),
          inplace="method")
COPYSIGN = op(Op("copysign", 2, intrinsics.copysign, floating, FLOATS,
                 "The size of `input`, with the sign of `other`."),
              inplace="method", numbers="right")
SQUARE = op(Op("square", 1, arithmetic.square, rules.counting, NUMBERS, "`input * input`."),
            inplace="function")
MUL = op(Op("mul", 2, operator.mul, _multiplied, STORED, "`input * other`.", common=True),
         inplace="method", operator="mul", aliases="multiply")
DIV = op(Op("div", 2, operator.truediv, _divided, ANY, "`input / other`.",
            for_complex=complexes.divide, common=True),
         name="true_divide", inplace="method", operator="truediv")
FLOOR_DIVIDE = op(Op("floor_divide", 2, arithmetic.floor_divide, _multiplied, REAL_NUMBERS,
                     "`input / other`, rounded down.", divides=True, common=True,
                     for_integers=arithmetic.floor_divide_integers,
                     shortcut=_of_remainder(arithmetic.quick_floor_divide),
                     integer_shortcut=_of_small(arithmetic.quick_floor_divide_integers)),
                  inplace="method", operator="floordiv")
REMAINDER = op(Op("remainder", 2, arithmetic.remainder, common, REAL_NUMBERS,
                  "`input % other`, with the sign of `other`.", divides=True, needs_tensor=True,
                  for_integers=arithmetic.remainder_of_integers,
                  shortcut=_of_remainder(arithmetic.quick_remainder),
                  integer_shortcut=_of_small(arithmetic.quick_remainder_of_integers)),
               inplace="method", operator="mod")
FMOD = op(Op("fmod", 2, arithmetic.fmod, common, REAL_NUMBERS,
             "The remainder of `input / other`, with the sign of `input`.", divides=True,
             for_integers=arithmetic.fmod_of_integers,
             shortcut=_of_remainder(arithmetic.quick_fmod)),
          inplace="method", numbers="right")
HYPOT = op(Op("hypot", 2, arithmetic.hypot, common, FLOATS,
              "`sqrt(input**2 + other**2)`, without overflow.", for_doubles=arithmetic.hypot_double,
              shortcut=Shortcut(arithmetic.are_moderate, arithmetic.hypot_of_moderate)),
           inplace="method", numbers="none")
GCD = op(Op("gcd", 2, arithmetic.gcd, common, dtypes.INTEGERS, "The greatest common divisor.",
            calls=True), inplace="function", numbers="none")
LCM = op(Op("lcm", 2, arithmetic.lcm, common, dtypes.INTEGERS, "The least common multiple.",
            calls=True), inplace="function", numbers="none")

_DIRECTION = Op("sgn", 1, complexes.direction, common, dtypes.COMPLEXES, exact_out=True)
_HEAVISIDE = Op("heaviside", 2, arithmetic.heaviside, common, REAL, exact_out=True)
_NEXTAFTER = Op("nextafter", 2, special.nextafter, common, WIDE_FLOATS)
_LDEXP = Op("ldexp", 2, special.ldexp, rules.first, (dtypes.float32,), is_step=True)
ADD = Op("add", 2, operator.add, common, ANY, common=True)
SUB = Op("sub", 2, operator.sub, common, NUMBERS, refuses_masks=True, common=True)
_ADD_SCALED = Op("add_scaled", 3, arithmetic.add_scaled, rules.scaled, ANY, called="add",
                 common=True)
_TRUNC_DIVIDE = Op("trunc_divide", 2, arithmetic.trunc_divide, _multiplied, REAL_NUMBERS,
                   for_integers=arithmetic.trunc_divide_integers, divides=True, called="div",
                   integer_shortcut=_of_small(arithmetic.quick_trunc_divide_integers), common=True)
_POW = Op("pow", 2, exponential.power, common, NUMBERS, for_integers=arithmetic.power_of_integers,
          for_doubles=intrinsics.library_pow, for_complex=complexes.power, calls=True, is_long=True,
          needs_tensor=True)
_CUBE = Op("cube", 1, arithmetic.cube, common, NUMBERS, called="pow")
_ADDCMUL = Op("addcmul", 4, arithmetic.add_product, rules.finely_scaled, NUMBERS)
_ADDCDIV = Op("addcdiv", 4, arithmetic.add_quotient, rules.finely_scaled, INEXACT,
              for_complex=complexes.add_quotient)
_UNSCALED = {
    _ADDCMUL: Op("add_product", 3, arithmetic.plus_product, common, WIDE_FLOATS, called="addcmul"),
    _ADDCDIV: Op("add_quotient", 3, arithmetic.plus_quotient, common, WIDE_FLOATS,
                 called="addcdiv"),
}
_LERP = Op("lerp", 3, arithmetic.lerp, rules.finely_scaled, INEXACT)
_LERP_EACH = Op("lerp_each", 3, arithmetic.lerp, common, INEXACT, called="lerp")
# fmt: on

_ONE = 1
"""The default `alpha`. Testing for this very object is quick, and tells it from 1.0 and True."""
_DIVISIONS = {None: DIV, "trunc": _TRUNC_DIVIDE, "floor": FLOOR_DIVIDE}
_POWERS: dict[Number, Op] = {2: SQUARE, 3: _CUBE, 0.5: SQRT, -0.5: RSQRT, -1: RECIPROCAL}


@function
def result_type(tensor: Operand, other: Operand) -> DType:
    """The dtype of `tensor + other`."""
    if isinstance(tensor, Tensor) and isinstance(other, Tensor) and tensor._type is other._type:
        return tensor._type.dtype
    terms = []
    for value in (tensor, other):
        operand = as_operand(value)
        if isinstance(operand, Tensor):
            terms.append(term(operand._type, not operand._layout.ndim))
        elif operand is not None:
            terms.append(term(type(operand), False))
        else:
            raise TypeError(f"expected a Tensor or a number, got {type_name(value)}")
    return common_dtype(terms)


@cache
def _suits(category: Category, result: DType) -> bool:
    if category is Category.BOOL:
        return result is dtypes.bool_
    return category <= max(result._category, Category.INTEGER)


def _scaled_sum(
    how: Op, out: Tensor | None, input: Operand, other: Operand, alpha: Number
) -> Tensor:
    result = result_type(input, other)
    if how is SUB and dtypes.bool_ in (result_type(input, input), result_type(other, other)):
        raise RuntimeError("sub(): bool operands are not supported")
    if not _suits(number_dtype(type(alpha))._category, result):
        raise RuntimeError(f"{how.name}(): alpha={alpha!r} does not suit a result of {result}")
    factor = -alpha if how is SUB else alpha
    pack_checked(how.name, factor, result)
    return apply(_ADD_SCALED, out, input, other, factor)


@op(inplace="method", operator="add", plain=ADD)
def add(input: Operand, other: Operand, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """`input + alpha * other`."""
    return (
        apply(ADD, out, input, other)
        if alpha is _ONE
        else _scaled_sum(ADD, out, input, other, alpha)
    )


@op(inplace="method", operator="sub", plain=SUB, aliases="subtract")
def sub(input: Operand, other: Operand, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """`input - alpha * other`."""
    return (
        apply(SUB, out, input, other)
        if alpha is _ONE
        else _scaled_sum(SUB, out, input, other, alpha)
    )


@op(inplace="method", aliases="divide")
def div(
    input: Operand,
    other: Operand,
    *,
    rounding_mode: Literal["trunc", "floor"] | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """`input / other`: a true quotient, or one rounded toward zero or down."""
    return (
        apply(DIV, out, input, other)
        if rounding_mode is None
        else _rounded(out, input, other, rounding_mode)
    )


def _rounded(out: Tensor | None, input: Operand, other: Operand, mode: str) -> Tensor:
    if mode not in _DIVISIONS:
        raise RuntimeError(f"div(): rounding_mode must be None, 'trunc' or 'floor', got {mode!r}")
    by_tensor = isinstance(other, Tensor) and other._layout.ndim > 0
    if mode == "trunc" and by_tensor and result_type(input, other) in dtypes.HALVES:
        # PyTorch rounds this quotient to 16 bits before it truncates.
        quotient = apply(DIV, out, input, other)
        return apply(_TRUNC_DIVIDE, quotient, quotient, 1)
    return apply(_DIVISIONS[mode], out, input, other)


@method
def __rtruediv__(self: Tensor, other: Any) -> Tensor:
    """`other / self`, rounded as in PyTorch, which multiplies by the reciprocal."""
    if as_operand(other) is None:
        return NotImplemented
    reciprocal = apply(DIV, None, 1, self)
    if isinstance(other, Tensor) and other._type is self._type:
        other = cast(other, reciprocal.dtype)
    return apply(MUL, None, reciprocal, other)


@function
def rsub(input: Tensor, other: Operand, *, alpha: Number = 1) -> Tensor:
    """`other - alpha * input`."""
    return sub(other, input, alpha=alpha)


@op(aliases="Tensor.__pos__")
def positive(input: Tensor) -> Tensor:
    """The tensor itself."""
    if input.dtype is dtypes.bool_:
        raise RuntimeError("the `+` operator is not supported on a bool tensor")
    return input


@op(inplace="method", operator="pow")
def pow(input: Operand, exponent: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input ** exponent`."""
    plain: Any = exponent if type(exponent) in NUMBER_TYPES else as_number(exponent)
    if plain is None or not isinstance(input, Tensor):
        return apply(_POW, out, input, exponent)
    of = input._type.dtype
    if not of.is_floating_point or type(plain) is complex:
        of = result_type(input, plain)
        if of._category <= Category.INTEGER and plain.real < 0:
            raise RuntimeError("pow(): Integers to negative integer powers are not allowed")
        if of is dtypes.bool_:
            return copy_to_out("pow", clone_of(input) if plain else input | True, out)
    if (simpler := _POWERS.get(plain)) is None:
        return apply(_POW, out, input, plain)
    return apply(simpler, out, input if of is input._type.dtype else cast(input, of))


@op(inplace="method")
def float_power(input: Operand, exponent: Operand, *, out: Tensor | None = None) -> Tensor:
    """`pow`, in float64 or complex128."""
    of = dtypes.complex128 if result_type(input, exponent).is_complex else dtypes.float64
    if out is not None and check_tensor(out, "float_power", "out").dtype is not of:
        raise RuntimeError(f"float_power(): the result is {of}, and cannot go in {out.dtype}")
    base, power = (cast(x, of) if isinstance(x, Tensor) else x for x in (input, exponent))
    return pow(base, power, out=out)


@op(inplace="function", out="cast")
def ldexp(input: Tensor, other: Tensor) -> Tensor:
    """`input * 2 ** other`."""
    is_whole = other._type.dtype._category < Category.FLOAT
    if is_whole and input._type.dtype is dtypes.float32:
        return apply(_LDEXP, None, input, other)
    if not is_whole:
        return input * pow(2.0, other)
    of = input.dtype if input.dtype._category >= Category.FLOAT else dtypes.get_default_dtype()
    power = cast(other, dtypes.float64)  # in two steps, since 2 ** other alone may overflow
    half = (power / 2).floor_().clamp_(-1023, 1023)
    wide = cast(input, dtypes.complex128 if of.is_complex else dtypes.float64)
    first, second = (cast(x.exp2(), wide.dtype) for x in (half, (power - half).clamp_(-1074, 1023)))
    return cast(wide * first * second, of)


@op(inplace="method")
def sgn(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`sign`, which for a complex number is `input / abs(input)`."""
    return apply(_DIRECTION if input.dtype.is_complex else SIGN, out, input)


@op(inplace="method")
def heaviside(input: Tensor, values: Tensor, *, out: Tensor | None = None) -> Tensor:
    """0 where `input` is negative, 1 where it is positive, and `values` where it is zero."""
    same_dtype("heaviside", input._type, values._type)
    return apply(_HEAVISIDE, out, input, values)


@op(inplace="method", out="cast")
def nextafter(input: Tensor, other: Tensor) -> Tensor:
    """The float that follows `input`, on the way to `other`."""
    if input._type is other._type and input._type.dtype in WIDE_FLOATS:
        return apply(_NEXTAFTER, None, input, other)
    of = result_type(input, other)
    if not of.is_floating_point:
        raise UnsupportedDtype(f"nextafter() is not implemented for {of}")
    a, b = cast(input, of), cast(other, of)
    if of in WIDE_FLOATS:
        return apply(_NEXTAFTER, None, a, b)
    # A kernel would see these as float32. A float's bits count its size.
    # From a zero the step is outward, on the side of `b`.
    start = a.where(a != 0, a.copysign(b))
    outward = cast((a == 0) | ((a < b) == (a > 0)), dtypes.int32)
    word = dtypes.BY_NAME[f"int{8 * of.itemsize}"]
    stepped = cast(cast(start.view(word), dtypes.int32) + (2 * outward - 1), word).view(of)
    return stepped.where((a < b) | (a > b), b.where(a == a, a))


@op(inplace="method")
def lerp(input: Tensor, end: Tensor, weight: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input + weight * (end - input)`."""
    by_element = [weight._type] if isinstance(weight, Tensor) and weight.ndim else []
    same_dtype("lerp", input._type, end._type, *by_element)
    return apply(_LERP_EACH if by_element else _LERP, out, input, end, weight)


@op(inplace="method", factor="value")
def addcmul(
    input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1, out: Tensor | None = None
) -> Tensor:
    """`input + value * tensor1 * tensor2`."""
    return _add_combined(_ADDCMUL, out, value, input, tensor1, tensor2)


@op(inplace="method", factor="value")
def addcdiv(
    input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1, out: Tensor | None = None
) -> Tensor:
    """`input + value * tensor1 / tensor2`."""
    if result_type(tensor1, tensor2)._category < Category.FLOAT:
        raise RuntimeError("addcdiv(): integer division is not supported; convert with .float()")
    return _add_combined(_ADDCDIV, out, value, input, tensor1, tensor2)


def _add_combined(how: Op, out: Tensor | None, factor: Number, *tensors: Tensor) -> Tensor:
    if factor is _ONE and tensors[0]._type.dtype in WIDE_FLOATS:
        a, b, c = tensors
        if a._type is b._type is c._type:
            return apply(_UNSCALED[how], out, a, b, c)
    is_plain = type(factor) is int or (type(factor) is float and tensors[0]._type.dtype in FLOATS)
    if not is_plain and (highest := max([x.dtype._category for x in tensors])) < Category.COMPLEX:
        if factor.imag:
            raise RuntimeError(f"{how.name}(): value={factor!r} does not suit real tensors")
        factor = factor.real if highest is Category.FLOAT else int(factor.real)
    return apply_all(how, out, *tensors, factor)


def scaled(name: str, tensor: Tensor, factor: Number) -> Tensor:
    """`factor * tensor`, in the tensor's dtype; for 1, the tensor itself."""
    if factor is _ONE:
        return tensor
    return tensor * UNPACKERS[tensor.dtype](pack_checked(name, factor, tensor.dtype))
