"""The base of a compiled function, which passes for the function that it wraps.

It is no closure, because `deepcopy` takes a closure for a constant: the copy of a module that holds
`compile(self.step)` would go on calling the original's `step`.
"""

import functools
import sys
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Any


class Wrapper:
    __wrapped__: Callable[..., Any]
    __qualname__: str
    __call__: Callable[..., Any]

    def __init__(self, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function, updated=())

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        """In a class it is a method."""
        return self if instance is None else MethodType(self, instance)

    def __repr__(self) -> str:
        return f"<compiled {self.__wrapped__!r}>"

    def _own_attributes(self) -> dict[str, Any]:
        """The attributes that the program gave it."""
        return {
            name: value
            for name, value in vars(self).items()
            if not name.startswith("__") and name != "_renamed_function"
        }

    @property
    def _picklable_function(self) -> Callable[..., Any]:
        """A pickle holds a function's name, and a decorator has taken that name for itself."""
        function = self.__wrapped__
        if not isinstance(function, FunctionType):
            return function
        named: Any = sys.modules.get(function.__module__)
        for part in function.__qualname__.split("."):
            named = getattr(named, part, None)
        if isinstance(named, Wrapper) and named.__wrapped__ is function:
            return named._renamed_function
        return function

    @functools.cached_property
    def _renamed_function(self) -> FunctionType:
        """A twin of the wrapped function, whose name leads here."""
        function: Any = self.__wrapped__
        twin = FunctionType(
            function.__code__,
            function.__globals__,
            argdefs=function.__defaults__,
            closure=function.__closure__,
        )
        functools.update_wrapper(twin, function, updated=())
        del twin.__wrapped__  # type: ignore[attr-defined]
        twin.__kwdefaults__ = function.__kwdefaults__
        twin.__qualname__ = f"{function.__qualname__}._renamed_function"
        return twin
