"""Arithmetic, comparisons and `where`."""

from typing import Any, Literal, overload

from .._core import dtypes
from .._core.arguments import type_name
from .._core.dtypes import Category, dtype
from .._core.numbers import UNPACKERS, Number, pack_checked
from .._core.promotion import common_dtype
from .._dispatch.derive import binary
from .._dispatch.elementwise import Operand, apply, apply_binary, apply_out, as_operand, update
from .._dispatch.masks import all_nonzero
from .._dispatch.outputs import produce
from .._dispatch.recipes import flat_recipe, term
from .._scalar import table
from .._scalar.op import Op
from .._tensor.tensor import Tensor, check_tensor, recorders
from .._tensor.types import same_device
from .factories import number

__all__ = [
    *("add", "div", "eq", "equal", "ge", "gt", "le", "lt", "mul", "ne", "result_type", "sub"),
    "where",
]

mul = binary(table.MUL)
eq, ne = binary(table.EQ), binary(table.NE)
lt, le = binary(table.LT), binary(table.LE)
gt, ge = binary(table.GT), binary(table.GE)

_ONE = 1
"""The default `alpha`: the short cut tests for this very object, which is quick."""
_DIVISIONS = {None: table.DIV, "trunc": table.TRUNC_DIVIDE, "floor": table.FLOOR_DIVIDE}
Rounding = Literal["trunc", "floor"] | None


def result_type(tensor: Operand, other: Operand) -> dtype:
    """The dtype of `tensor + other`."""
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


def _factor(op: Op, input: Operand, other: Operand, alpha: Any) -> Number:
    """Check `alpha`, and give the factor of `other` in a sum."""
    result = result_type(input, other)
    if op is table.SUB and dtypes.bool_ in (result_type(input, input), result_type(other, other)):
        raise RuntimeError("sub(): bool operands are not supported")
    alpha = number(op.name, alpha)
    category = term(type(alpha), False).dtype._category
    if category > max(result._category, Category.INTEGER) or (
        category is Category.BOOL and result is not dtypes.bool_
    ):
        raise RuntimeError(f"{op.name}(): alpha={alpha!r} does not suit a result of {result}")
    factor = -alpha if op is table.SUB else alpha
    pack_checked(op.name, factor, result)
    return factor


def _sum(op: Op, input: Operand, other: Operand, alpha: Any, out: Tensor | None) -> Tensor:
    """`add` or `sub` with any `alpha` and `out`."""
    if type(alpha) is int and alpha == 1:
        return apply_out(op, out, input, other)
    return apply_out(table.ADD_SCALED, out, input, other, _factor(op, input, other, alpha))


def add(
    input: Operand, other: Operand, *, alpha: Number = _ONE, out: Tensor | None = None
) -> Tensor:
    """`input + alpha * other`."""
    if alpha is _ONE and out is None:
        return apply_binary(table.ADD, input, other)
    return _sum(table.ADD, input, other, alpha, out)


def sub(
    input: Operand, other: Operand, *, alpha: Number = _ONE, out: Tensor | None = None
) -> Tensor:
    """`input - alpha * other`."""
    if alpha is _ONE and out is None:
        return apply_binary(table.SUB, input, other)
    return _sum(table.SUB, input, other, alpha, out)


def add_(self: Tensor, other: Operand, *, alpha: Number = _ONE) -> Tensor:
    """`add`, in place."""
    return (
        update(table.ADD, self, other)
        if alpha is _ONE
        else _sum(table.ADD, self, other, alpha, self)
    )


def sub_(self: Tensor, other: Operand, *, alpha: Number = _ONE) -> Tensor:
    """`sub`, in place."""
    return (
        update(table.SUB, self, other)
        if alpha is _ONE
        else _sum(table.SUB, self, other, alpha, self)
    )


def div(
    input: Operand, other: Operand, *, rounding_mode: Rounding = None, out: Tensor | None = None
) -> Tensor:
    """`input / other`: a true quotient, or one rounded toward zero or down."""
    if rounding_mode not in _DIVISIONS:
        raise RuntimeError(
            f"div(): rounding_mode must be None, 'trunc' or 'floor', got {rounding_mode!r}"
        )
    op = _DIVISIONS[rounding_mode]
    by_tensor = isinstance(other, Tensor) and other._layout.ndim > 0
    if rounding_mode == "trunc" and by_tensor and result_type(input, other) in dtypes.HALVES:
        # PyTorch rounds this quotient to 16 bits before it truncates.
        quotient = apply_out(table.DIV, out, input, other)
        return update(op, quotient, 1)
    return apply_binary(op, input, other) if out is None else apply_out(op, out, input, other)


def div_(self: Tensor, other: Operand, *, rounding_mode: Rounding = None) -> Tensor:
    """`div`, in place."""
    if rounding_mode is None:
        return update(table.DIV, self, other)
    return div(self, other, rounding_mode=rounding_mode, out=self)


def positive(self: Tensor) -> Tensor:
    if self.dtype is dtypes.bool_:
        raise RuntimeError("the `+` operator is not supported on a bool tensor")
    return self


def contains(self: Tensor, element: Operand) -> bool:
    if as_operand(element) is None:
        raise RuntimeError(f"`in` expects a Tensor or a number, got {type_name(element)}")
    return not all_nonzero(ne(self, element))


def reflected_div(self: Tensor, other: Any) -> Tensor:
    """`other / self`, rounded as in PyTorch, which multiplies by the reciprocal."""
    if as_operand(other) is None:
        return NotImplemented
    return mul(apply(table.DIV, 1, self), other)


def equal(input: Tensor, other: Tensor) -> bool:
    """Whether two tensors have the same shape and the same values."""
    same_device(
        "equal", (check_tensor(input, "equal")._type, check_tensor(other, "equal", "other")._type)
    )
    return input.shape == other.shape and all_nonzero(eq(input, other))


@overload
def where(condition: Tensor) -> tuple[Tensor, ...]: ...
@overload
def where(
    condition: Tensor, input: Operand, other: Operand, *, out: Tensor | None = None
) -> Tensor: ...
def where(condition: Tensor, input: Any = None, other: Any = None, *, out: Any = None) -> Any:
    """`input` where `condition` holds and `other` elsewhere, all three broadcast together.

    With the condition alone: the indices of its true elements, one tensor for each dimension.
    """
    layout = check_tensor(condition, "where", "condition")._layout
    if input is None and other is None and out is None:
        return condition.nonzero(as_tuple=True)
    mask_type = condition._type
    if mask_type.dtype is not dtypes.bool_ and mask_type.dtype is not dtypes.uint8:
        raise RuntimeError(
            f"where expected condition to be a boolean tensor, but got {mask_type.dtype}; "
            "use `condition != 0`"
        )
    if (
        out is None
        and not recorders
        and type(input) is type(other) is Tensor
        and layout is input._layout is other._layout
        and layout.is_standard
        and (flat := flat_recipe(table.WHERE, mask_type, input._type, other._type))
    ):
        return produce(flat[0], layout, flat[1], condition._address, input._address, other._address)
    return apply_out(table.WHERE, out, condition, input, other)


def scaled(op: str, tensor: Tensor, factor: Number) -> Tensor:
    """`factor * tensor`, in the tensor's dtype; for 1, the tensor itself."""
    if type(factor) is int and factor == 1:
        return tensor
    of = tensor.dtype
    return mul(tensor, UNPACKERS[of](pack_checked(op, number(op, factor), of)))


def where_method(self: Tensor, condition: Tensor, other: Operand) -> Tensor:
    """This tensor where `condition` holds, and `other` elsewhere."""
    return where(condition, self, other)
