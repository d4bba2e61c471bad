"""What an unrolled function leaves until run time: loops, branches and variables."""

from collections.abc import Iterator
from typing import Any

from numba.core import cgutils

from ...._jit.codegen.loop_hints import keep_rolled
from ...._jit.codegen.machine import I64
from .value import Operand, Value, builder


def as_integer(number: Operand) -> Value:
    """A run-time integer, from one or from a Python int."""
    return number if isinstance(number, Value) else Value(I64(number))


def loop(first: Operand, stop: Operand | None = None, step: Operand = 1) -> Iterator[Value]:
    """`range` at run time, with a positive step. The body runs once, and must not be left early."""
    limits = (0, first, step) if stop is None else (first, stop, step)
    with cgutils.for_range_slice(builder(), *[as_integer(x).raw for x in limits]) as (index, _):
        yield Value(index)
        latch = builder().block
    keep_rolled(latch)  # its body is wide already, and it often has few turns


def when(condition: Value) -> Any:
    """`with when(condition):` is an `if` at run time."""
    return builder().if_then(condition.raw)


class Variable:
    """A value that a `loop` or a `when` can change. It stays in a register."""

    def __init__(self, initial: Value) -> None:
        self._slot = cgutils.alloca_once_value(builder(), initial.raw)

    @property
    def value(self) -> Value:
        return Value(builder().load(self._slot))

    @value.setter
    def value(self, new: Value) -> None:
        builder().store(new.raw, self._slot)
