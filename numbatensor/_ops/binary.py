"""Elementwise functions of two tensors and more, beyond the four of arithmetic."""

import builtins
from typing import Any

from .._core import dtypes
from .._core.numbers import NUMBER_TYPES, Number, as_number
from .._dispatch.copying import clone
from .._dispatch.derive import binary, binary_in_place, in_place, require_tensors
from .._dispatch.elementwise import (
    Operand,
    apply,
    apply_binary,
    apply_out,
    apply_unary,
    apply_with_numbers,
    as_operand,
    update,
    update_with_numbers,
)
from .._dispatch.masks import all_nonzero
from .._dispatch.results import copy_to_out, same_dtype
from .._scalar import table
from .._scalar.op import Op
from .._tensor.tensor import Tensor, check_tensor
from .arithmetic import result_type
from .conversion import cast
from .factories import number

# fmt: off
__all__ = [
    "addcdiv", "addcmul", "allclose", "atan2", "bitwise_and", "bitwise_left_shift", "bitwise_or",
    "bitwise_right_shift", "bitwise_xor", "clamp", "clamp_", "clamp_max", "clamp_max_", "clamp_min",
    "clamp_min_", "clip", "clip_", "complex", "floor_divide", "fmod", "hypot", "isclose", "lerp",
    "logical_and", "logical_or", "logical_xor", "maximum", "minimum", "polar", "pow", "remainder",
    "true_divide",
]
# fmt: on

true_divide = binary(table.DIV, "true_divide")
true_divide_ = binary_in_place(table.DIV, "true_divide")
floor_divide = binary(table.FLOOR_DIVIDE)
floor_divide_ = binary_in_place(table.FLOOR_DIVIDE)
remainder = binary(table.REMAINDER, numbers="one")
remainder_ = binary_in_place(table.REMAINDER)
fmod = binary(table.FMOD, numbers="right")
fmod_ = binary_in_place(table.FMOD)
atan2 = binary(table.ATAN2, numbers="none")
atan2_ = binary_in_place(table.ATAN2)
hypot = binary(table.HYPOT, numbers="none")
hypot_ = binary_in_place(table.HYPOT)
maximum = binary(table.MAXIMUM, numbers="none")
minimum = binary(table.MINIMUM, numbers="none")
logical_and = binary(table.LOGICAL_AND, numbers="none")
logical_and_ = binary_in_place(table.LOGICAL_AND)
logical_or = binary(table.LOGICAL_OR, numbers="none")
logical_or_ = binary_in_place(table.LOGICAL_OR)
logical_xor = binary(table.LOGICAL_XOR, numbers="none")
logical_xor_ = binary_in_place(table.LOGICAL_XOR)
bitwise_and = binary(table.BITWISE_AND, numbers="one")
bitwise_and_ = binary_in_place(table.BITWISE_AND)
bitwise_or = binary(table.BITWISE_OR, numbers="one")
bitwise_or_ = binary_in_place(table.BITWISE_OR)
bitwise_xor = binary(table.BITWISE_XOR, numbers="one")
bitwise_xor_ = binary_in_place(table.BITWISE_XOR)
bitwise_left_shift = binary(table.LEFT_SHIFT, numbers="one")
bitwise_right_shift = binary(table.RIGHT_SHIFT, numbers="one")
bitwise_left_shift_ = binary_in_place(table.LEFT_SHIFT)
bitwise_right_shift_ = binary_in_place(table.RIGHT_SHIFT)

_POWERS: dict[Number, Op] = {
    2: table.SQUARE,
    3: table.CUBE,
    0.5: table.SQRT,
    -0.5: table.RSQRT,
    -1: table.RECIPROCAL,
}


def pow(input: Operand, exponent: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input ** exponent`."""
    plain = exponent if type(exponent) in NUMBER_TYPES else as_number(exponent)
    if plain is None or not isinstance(input, Tensor):
        require_tensors("pow", "one", input, exponent)
        return apply_out(table.POW, out, input, exponent)
    return _fixed_power(input, plain, out)  # type: ignore[arg-type]


def _fixed_power(input: Tensor, exponent: Number, out: Tensor | None) -> Tensor:
    of = input._type.dtype
    if not of.is_floating_point or isinstance(exponent, builtins.complex):
        of = result_type(input, exponent)
        if of._category <= dtypes.Category.INTEGER and exponent.real < 0:
            raise RuntimeError("pow(): Integers to negative integer powers are not allowed")
        if of is dtypes.bool_:
            return copy_to_out("pow", clone(input) if exponent else input | True, out)
    if (op := _POWERS.get(exponent)) is None:
        return apply_out(table.POW, out, input, exponent)
    base = cast(input, of)
    return apply_unary(op, base) if out is None else apply_out(op, out, base)


def pow_operator(self: Tensor, other: Any) -> Tensor:
    return pow(self, other) if as_operand(other) is not None else NotImplemented


def clamp(
    input: Tensor,
    min: Operand | None = None,
    max: Operand | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`input`, held between two limits, of which one may be missing. `max` has the last word."""
    if type(input) is not Tensor:
        check_tensor(input, "clamp")
    if max is None or min is None:
        if min is max:
            raise RuntimeError("clamp(): At least one of 'min' or 'max' must not be None")
        op, limit = (table.MAXIMUM, min) if max is None else (table.MINIMUM, max)
        return apply_binary(op, input, limit) if out is None else apply_out(op, out, input, limit)
    plain = type(min) in NUMBER_TYPES and type(max) in NUMBER_TYPES and min == min and max == max
    if plain and (out is None or out is input):
        run = apply_with_numbers if out is None else update_with_numbers
        return run(table.CLAMP_BETWEEN, input, min, max)  # type: ignore[arg-type]
    return apply_out(table.CLAMP_BETWEEN if plain else table.CLAMP, out, input, min, max)


def clamp_(input: Tensor, min: Operand | None = None, max: Operand | None = None) -> Tensor:
    """`clamp`, in place."""
    if type(input) is Tensor and (min is None) is not (max is None):  # one limit: a short cut
        op, limit = (table.MAXIMUM, min) if max is None else (table.MINIMUM, max)
        return update(op, input, limit)
    return clamp(input, min, max, out=input)


def clamp_min(input: Tensor, min: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input`, raised to a limit."""
    return clamp(input, min, None, out=out)


def clamp_max(input: Tensor, max: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input`, lowered to a limit."""
    return clamp(input, None, max, out=out)


def lerp(input: Tensor, end: Tensor, weight: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input + weight * (end - input)`."""
    by_element = isinstance(weight, Tensor) and weight.ndim > 0
    same_dtype("lerp", input, end, *[weight] * by_element)
    return apply_out(table.LERP_EACH if by_element else table.LERP, out, input, end, weight)


def addcmul(
    input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1, out: Tensor | None = None
) -> Tensor:
    """`input + value * tensor1 * tensor2`."""
    return _add_combined(table.ADDCMUL, out, value, input, tensor1, tensor2)


def addcdiv(
    input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1, out: Tensor | None = None
) -> Tensor:
    """`input + value * tensor1 / tensor2`."""
    if result_type(tensor1, tensor2)._category < dtypes.Category.FLOAT:
        raise RuntimeError("addcdiv(): integer division is not supported; convert with .float()")
    return _add_combined(table.ADDCDIV, out, value, input, tensor1, tensor2)


def _add_combined(op: Op, out: Tensor | None, value: Number, *tensors: Tensor) -> Tensor:
    highest = max(check_tensor(each, op.name).dtype._category for each in tensors)
    factor = number(op.name, value)
    if factor.imag and highest < dtypes.Category.COMPLEX:
        raise RuntimeError(f"{op.name}(): value={factor!r} does not suit real tensors")
    if highest < dtypes.Category.COMPLEX:
        factor = factor.real if highest is dtypes.Category.FLOAT else int(factor.real)
    return apply_out(op, out, *tensors, factor)


def isclose(
    input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> Tensor:
    """Whether `|input - other| <= atol + rtol * |other|`, or the two are equal."""
    same_dtype("isclose", input, other)
    limits = [float(number("isclose", each).real) for each in (rtol, atol)]
    if not all(each >= 0 for each in limits):
        raise RuntimeError(f"isclose(): rtol and atol must not be negative, got {rtol} and {atol}")
    return apply(table.ISCLOSE, input, other, *limits, float(bool(equal_nan)))


def allclose(
    input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> bool:
    """Whether `isclose` holds everywhere."""
    return all_nonzero(isclose(input, other, rtol, atol, equal_nan))


def complex(real: Tensor, imag: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The complex numbers with these parts."""
    same_dtype("complex", real, imag)
    return apply_out(table.COMPLEX, out, real, imag)


def polar(abs: Tensor, angle: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The complex numbers with these absolute values and angles."""
    same_dtype("polar", abs, angle)
    return apply_out(table.POLAR, out, abs, angle)


clip, clip_ = clamp, clamp_
clamp_min_, clamp_max_ = in_place(clamp_min), in_place(clamp_max)
pow_, lerp_, addcmul_, addcdiv_ = (
    in_place(pow),
    in_place(lerp),
    in_place(addcmul),
    in_place(addcdiv),
)
