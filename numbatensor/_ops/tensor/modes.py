"""The switches of autograd, autocasting and determinism. There is nothing for them to switch."""

from collections.abc import Callable
from typing import Any, TypeVar

from ..declaration import function

Function = TypeVar("Function", bound=Callable[..., Any])


class no_grad:
    """A context manager and a decorator that does nothing: no tensor has a gradient."""

    def __new__(cls, function: Any = None) -> Any:
        return function if callable(function) else super().__new__(cls)

    def __call__(self, function: Function) -> Function:
        return function

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        pass


class inference_mode(no_grad):
    """The same as `no_grad`, whatever the mode."""

    def __new__(cls, mode: Any = True) -> Any:
        return super().__new__(cls, mode)


class enable_grad(no_grad):
    """The same as `no_grad`."""


class set_grad_enabled(inference_mode):
    """The same as `no_grad`, whatever the mode."""


@function
def is_grad_enabled() -> bool:
    """Always False: there is no autograd."""
    return False


@function
def is_autocast_enabled(device_type: str = "cuda") -> bool:
    """Always False: no op changes its dtype unasked."""
    return False


@function
def are_deterministic_algorithms_enabled() -> bool:
    """Always False: there is no such mode."""
    return False
