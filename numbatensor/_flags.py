"""Questions and decorators that concern machinery which numbatensor does not have."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def named(function: Function, module: str, name: str) -> Function:
    """So that it prints and pickles as a member of the module."""
    function.__module__, function.__name__, function.__qualname__ = module, name, name
    return function


def never(module: str, name: str) -> Callable[..., bool]:
    def flag(*args: Any, **kwargs: Any) -> bool:
        """Always False."""
        return False

    return named(flag, module, name)


def unchanged(module: str, name: str) -> Callable[..., Any]:
    def decorator(obj: Any = None, *args: Any, **options: Any) -> Any:
        """A decorator, with or without options, that changes nothing."""
        obj = options.get("fn") if obj is None else obj
        is_option = obj is None or isinstance(obj, bool)  # as in `jit.ignore(True)`
        return decorator if is_option else obj

    return named(decorator, module, name)
