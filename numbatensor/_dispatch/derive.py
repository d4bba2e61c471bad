"""The forms of an op, derived from its row in the table."""

import inspect
from collections.abc import Callable
from typing import Any, Concatenate, Literal, ParamSpec, Protocol, TypeVar, overload

from .._core.numbers import NUMBER_TYPES, as_number
from .._scalar.op import Op
from .._tensor.tensor import Tensor, check_tensor, recorders
from .elementwise import (
    Operand,
    apply,
    apply_binary,
    apply_out,
    apply_unary,
    as_operand,
    update,
    update_unary,
)
from .outputs import produce
from .recipes import flat_recipe

Arguments = ParamSpec("Arguments")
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
        if type(input) is not Tensor:
            check_tensor(input, op.name)
        return apply_unary(op, input) if out is None else apply_out(op, out, input)

    return named(function, op.name, op.summary)


def unary_in_place(op: Op) -> Callable[[Tensor], Tensor]:
    def function(input: Tensor) -> Tensor:
        return update_unary(op, input if type(input) is Tensor else check_tensor(input, op.name))

    return named(function, f"{op.name}_", f"`{op.name}`, in place.")


def binary(
    op: Op, name: str = "", numbers: Literal["any", "one", "right", "none"] = "any"
) -> Binary:
    """`numbers` says which of the operands may be Python numbers."""

    def function(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
        if type(input) is not Tensor or (numbers == "none" and type(other) is not Tensor):
            require_tensors(op.name, numbers, input, other)
        return apply_binary(op, input, other) if out is None else apply_out(op, out, input, other)

    return named(function, name or op.name, op.summary)


def require_tensors(op: str, numbers: str, input: Any, other: Any) -> None:
    if numbers in ("right", "none") or (numbers == "one" and as_number(other) is not None):
        check_tensor(as_operand(input), op)
    if numbers == "none":
        check_tensor(as_operand(other), op, "other")


def binary_in_place(op: Op, name: str = "") -> Callable[[Tensor, Operand], Tensor]:
    def method(self: Tensor, other: Operand) -> Tensor:
        return update(op, self, other)

    return named(method, f"{name or op.name}_", f"`{name or op.name}`, in place.")


def in_place(
    function: Callable[Concatenate[Tensor, Arguments], Tensor],
) -> Callable[Concatenate[Tensor, Arguments], Tensor]:
    """The form of a function that has `out=` which writes to its first argument."""

    def method(input: Tensor, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Tensor:
        return function(input, *args, out=input, **kwargs)  # type: ignore[arg-type]

    signature = inspect.signature(function)
    kept = [each for each in signature.parameters.values() if each.name != "out"]
    method.__signature__ = signature.replace(parameters=kept)  # type: ignore[attr-defined]
    return named(method, f"{function.__name__}_", f"`{function.__name__}`, in place.")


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
            if (
                self._layout.is_standard
                and not recorders
                and (flat := flat_recipe(op, type(other), self._type))
            ):
                return produce(flat[0], self._layout, flat[1], flat[2](other), self._address)
        elif as_operand(other) is None:
            return NotImplemented
        return apply(op, other, self)

    return named(method, op.name, op.summary)
