"""Arithmetic, comparisons and `where`."""

from typing import Any, Literal, overload

from .._core import dtypes
from .._core.dtypes import Category, dtype
from .._core.numbers import Number, as_number, pack_checked
from .._core.promotion import common_dtype
from .._plan import table
from .._tensor import Tensor, checked
from .derive import binary, unary, unary_in_place
from .engine import Operand, apply, apply_binary, apply_into, apply_out, as_operand, update
from .masks import all_nonzero, flat_nonzero
from .outputs import produce
from .recipes import flat_recipe, term

neg, neg_ = unary(table.NEG), unary_in_place(table.NEG)
mul = binary(table.MUL)
eq, ne = binary(table.EQ), binary(table.NE)
lt, le = binary(table.LT), binary(table.LE)
gt, ge = binary(table.GT), binary(table.GE)

_DIVISIONS = {None: table.DIV, "trunc": table.TRUNC_DIVIDE, "floor": table.FLOOR_DIVIDE}
Rounding = Literal["trunc", "floor"] | None


def result_type(tensor: Operand, other: Operand) -> dtype:
    """The dtype of `tensor + other`."""
    terms = []
    for value in (tensor, other):
        operand = as_operand(value)
        if isinstance(operand, Tensor):
            terms.append(term(operand._kind, not operand._layout.ndim))
        elif operand is not None:
            terms.append(term(type(operand), False))
        else:
            raise TypeError(f"expected a Tensor or a number, got {type(value).__name__}")
    return common_dtype(terms)


def _factor(op: table.Op, input: Operand, other: Operand, alpha: Any) -> Number:
    """Check `alpha`, and give the factor of `other` in a sum."""
    result = result_type(input, other)
    if op is table.SUB and dtypes.bool_ in (result_type(input, input), result_type(other, other)):
        raise RuntimeError("sub(): bool operands are not supported")
    number = as_number(alpha.item() if isinstance(alpha, Tensor) else alpha)
    if number is None:
        raise TypeError(f"{op.name}(): alpha must be a number, got {type(alpha).__name__}")
    category = term(type(number), False).dtype._category
    if category > max(result._category, Category.INTEGER) or (
        category is Category.BOOL and result is not dtypes.bool_
    ):
        raise RuntimeError(f"{op.name}(): alpha={number!r} does not suit a result of {result}")
    factor = -number if op is table.SUB else number
    pack_checked(op.name, factor, result)
    return factor


def add(input: Operand, other: Operand, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """`input + alpha * other`."""
    if type(alpha) is not int or alpha != 1:
        factor = _factor(table.ADD, input, other, alpha)
        return apply_out(table.ADD_SCALED, out, input, other, factor)
    if out is None:
        return apply_binary(table.ADD, input, other)
    return apply_out(table.ADD, out, input, other)


def sub(input: Operand, other: Operand, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """`input - alpha * other`."""
    if type(alpha) is not int or alpha != 1:
        factor = _factor(table.SUB, input, other, alpha)
        return apply_out(table.ADD_SCALED, out, input, other, factor)
    if out is None:
        return apply_binary(table.SUB, input, other)
    return apply_out(table.SUB, out, input, other)


def add_(self: Tensor, other: Operand, *, alpha: Number = 1) -> Tensor:
    """`add`, in place."""
    if type(alpha) is int and alpha == 1:
        return update(table.ADD, self, other)
    return apply_into(table.ADD_SCALED, self, self, other, _factor(table.ADD, self, other, alpha))


def sub_(self: Tensor, other: Operand, *, alpha: Number = 1) -> Tensor:
    """`sub`, in place."""
    if type(alpha) is int and alpha == 1:
        return update(table.SUB, self, other)
    return apply_into(table.ADD_SCALED, self, self, other, _factor(table.SUB, self, other, alpha))


def _division(input: Operand, other: Operand, mode: Rounding) -> tuple[table.Op, Operand, Operand]:
    if mode not in _DIVISIONS:
        raise RuntimeError(f"div(): rounding_mode must be None, 'trunc' or 'floor', got {mode!r}")
    if (
        mode == "trunc"
        and getattr(other, "shape", None)
        and result_type(input, other) in dtypes.HALVES
    ):
        # PyTorch rounds the quotient to 16 bits before it truncates.
        return table.TRUNC_DIVIDE, apply(table.DIV, input, other), 1
    return _DIVISIONS[mode], input, other


def div(
    input: Operand, other: Operand, *, rounding_mode: Rounding = None, out: Tensor | None = None
) -> Tensor:
    """`input / other`: a true quotient, or one rounded toward zero or down."""
    op, a, b = _division(input, other, rounding_mode)
    return apply_binary(op, a, b) if out is None else apply_out(op, out, a, b)


def div_(self: Tensor, other: Operand, *, rounding_mode: Rounding = None) -> Tensor:
    """`div`, in place."""
    op, a, b = _division(self, other, rounding_mode)
    return update(op, self, b) if a is self else apply_into(op, self, a, b)


def reflected_div(self: Tensor, other: Any) -> Tensor:
    """`other / self`, rounded as in PyTorch, which multiplies by the reciprocal."""
    if as_operand(other) is None:
        return NotImplemented
    return mul(apply(table.DIV, 1, self), other)


def equal(input: Tensor, other: Tensor) -> bool:
    """Whether two tensors have the same shape and the same values."""
    same_shape = checked(input, "equal").shape == checked(other, "equal", "other").shape
    return same_shape and all_nonzero(eq(input, other))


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
    layout = checked(condition, "where", "condition")._layout
    if input is None and other is None and out is None:
        return _unravel(flat_nonzero(condition), layout.shape)
    mask_kind = condition._kind
    if mask_kind.dtype is not dtypes.bool_ and mask_kind.dtype is not dtypes.uint8:
        raise RuntimeError(
            f"where expected condition to be a boolean tensor, but got {mask_kind.dtype}; "
            "use `condition != 0`"
        )
    if (
        out is None
        and type(input) is type(other) is Tensor
        and layout is input._layout is other._layout
        and layout.is_standard
        and (flat := flat_recipe(table.WHERE, mask_kind, input._kind, other._kind))
    ):
        return produce(flat[0], layout, flat[1], condition._address, input._address, other._address)
    return apply_out(table.WHERE, out, condition, input, other)


def _unravel(flat: Tensor, shape: tuple[int, ...]) -> tuple[Tensor, ...]:
    indices = []
    for size in shape[:0:-1]:
        outer = div(flat, size, rounding_mode="floor")
        indices.append(sub(flat, outer, alpha=size))
        flat = outer
    return (flat, *reversed(indices))


def where_method(self: Tensor, condition: Tensor, other: Operand) -> Tensor:
    """This tensor where `condition` holds, and `other` elsewhere."""
    return where(condition, self, other)
