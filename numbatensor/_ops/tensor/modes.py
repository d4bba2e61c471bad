"""The switches of autograd. There is none, so they do nothing."""

from collections.abc import Callable
from typing import Any, TypeVar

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
