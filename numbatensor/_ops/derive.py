"""The forms of an op, derived from its row in the table."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar, overload

from .._core.numbers import NUMBER_TYPES
from .._plan.table import Op
from .._tensor import Tensor, checked
from .engine import Operand, apply, apply_binary, apply_into, apply_out, as_operand, update
from .outputs import produce
from .recipes import flat_recipe

Function = TypeVar("Function", bound=Callable[..., Any])


class Unary(Protocol):
    """The type of a function of one tensor that is also a method."""

    def __call__(self, input: Tensor, *, out: Tensor | None = None) -> Tensor: ...
    @overload
    def __get__(self, instance: None, owner: type) -> "Unary": ...
    @overload
    def __get__(self, instance: object, owner: type) -> Callable[[], Tensor]: ...


class _BoundBinary(Protocol):
    def __call__(self, other: Operand) -> Tensor: ...


class Binary(Protocol):
    """The type of a function of two operands that is also a method."""

    def __call__(self, input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor: ...
    @overload
    def __get__(self, instance: None, owner: type) -> "Binary": ...
    @overload
    def __get__(self, instance: object, owner: type) -> _BoundBinary: ...


def named(function: Function, name: str, doc: str) -> Function:
    function.__name__ = function.__qualname__ = name
    function.__module__ = "numbatensor"
    function.__doc__ = doc
    return function


def unary(op: Op) -> Unary:
    def function(input: Tensor, *, out: Tensor | None = None) -> Tensor:
        layout = (input if type(input) is Tensor else checked(input, op.name))._layout
        if out is None and layout.is_standard and (flat := flat_recipe(op, input._kind)):
            return produce(flat[0], layout, flat[1], input._address)
        return apply_out(op, out, input)

    return named(function, op.name, op.summary)


def unary_in_place(op: Op) -> Callable[[Tensor], Tensor]:
    def function(input: Tensor) -> Tensor:
        return apply_into(op, checked(input, op.name), input)

    return named(function, f"{op.name}_", f"`{op.name}`, in place.")


def binary(op: Op) -> Binary:
    def function(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
        return apply_binary(op, input, other) if out is None else apply_out(op, out, input, other)

    return named(function, op.name, op.summary)


def binary_in_place(op: Op) -> Callable[[Tensor, Operand], Tensor]:
    def method(self: Tensor, other: Operand) -> Tensor:
        return update(op, self, other)

    return named(method, f"{op.name}_", f"`{op.name}`, in place.")


def operator(
    op: Op, run: Callable[[Op, Tensor, Any], Tensor] = apply_binary
) -> Callable[[Tensor, Any], Tensor]:
    """Such as `__add__`, or with `update` `__iadd__`. An unknown operand gets its own turn."""

    def method(self: Tensor, other: Any) -> Any:
        if type(other) is Tensor or type(other) in NUMBER_TYPES or as_operand(other) is not None:
            return run(op, self, other)
        return NotImplemented

    return named(method, op.name, op.summary)


def reflected(op: Op) -> Callable[[Tensor, Any], Tensor]:
    """Such as `__rsub__`."""

    def method(self: Tensor, other: Any) -> Any:
        if type(other) in NUMBER_TYPES:
            if self._layout.is_standard and (flat := flat_recipe(op, type(other), self._kind)):
                return produce(flat[0], self._layout, flat[1], flat[2](other), self._address)
        elif as_operand(other) is None:
            return NotImplemented
        return apply(op, other, self)

    return named(method, op.name, op.summary)
