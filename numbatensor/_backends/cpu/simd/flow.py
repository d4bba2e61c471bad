"""What an unrolled function leaves until run time: loops, branches and variables."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from ...._jit import levels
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


@contextmanager
def exits() -> Iterator[Callable[[Value], None]]:
    """`with exits() as leave_if:` is a block that `leave_if(condition)` may leave early."""
    end = builder().append_basic_block()

    def leave_if(condition: Value) -> None:
        with builder().if_then(condition.raw, likely=False):
            builder().branch(end)

    yield leave_if
    builder().branch(end)
    builder().position_at_end(end)


def keep_apart() -> None:
    """End a branch so that LLVM cannot merge its stores with another's, and drop their hints."""
    builder().asm(ir.FunctionType(ir.VoidType(), []), "", "~{memory}", [], True)


def compute_now(vector: Value) -> None:
    """Have a vector of up to 16 bytes in a register at this point.

    LLVM puts work off until after a branch, even if it must spill the operands to do so.
    """
    function = ir.FunctionType(ir.VoidType(), [vector.raw.type])
    builder().asm(function, "", "x" if levels.IS_X86 else "w", [vector.raw], True)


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
