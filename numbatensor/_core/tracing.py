"""The little that a planner must know of being traced, which `_dispatch/traces` describes.

A planner may be given *traced* sizes and strides in place of ints. They add, multiply, divide and
compare as ints do. `int(size)` gives the value, and makes the trace hold only for that value. Any
other use, as in a `range` or as the key of a cache, raises `Untraceable`, which costs only speed.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

tapes: list[Any] = []
"""One for each planner that is being traced, on any thread. Nearly always there is none."""


class Untraceable(Exception):
    """A planner has done something with a traced value that a tape cannot record."""


def tape_of(values: Any) -> Any:
    """The tape of whatever is traced among some values, or None."""
    return next((tape for tape in tapes.copy() if tape.has(values)), None)


def one_step(function: Function) -> Function:
    """Have a tape record the call of a pure function, and not look inside it.

    The function gives bytes, or always the same class of named tuple, of bytes and ints. A kernel
    that a planner calls must be wrapped in this, since it cannot read a traced value.
    """

    def call(*arguments: Any) -> Any:
        if tapes and (tape := tape_of(arguments)):
            return tape.call(function, arguments)
        return function(*arguments)

    return call  # type: ignore[return-value]
