"""Routines: the steps that a walk runs on each block, and the stages that they pass through."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...._core.arguments import Ints
from ...._core.dtypes import dtype
from ...._core.layout import CACHE_SIZE
from ...._jit.kernel import Kernel
from ...._scalar import table
from ...._scalar.op import Op, TypedOp
from ...._scalar.reductions import Form, TypedReduction
from ...._scalar.rules import at_least_single
from ..runtime.launcher import address

Mover = tuple[str, str, Ints]
"""A step that moves a block: its kernel's module and name, and its constants after the width."""
Movers = tuple[Mover | None, ...]
"""For each operand that is not in rows already."""
GATHER: Mover = ("strided_gather", "strided_gather", ())
REPEAT: Mover = ("strided_gather", "strided_gather", (0,))
"""The same kernel, for an operand that has one value in each row, and long rows."""
TRANSPOSE: Mover = ("transpose", "transpose_block", ())


class Routine(NamedTuple):
    """The part of a walk that does not depend on sizes."""

    operands: int
    widths: Ints
    steps: tuple[Ints, ...]


def loop_kernel(op: Op, result: dtype, *inputs: dtype) -> Kernel:
    if op is table.WHERE:
        return Kernel("where", "where", (result.itemsize,))
    return Kernel("elementwise", "table_loop", (op.name, *[of._name for of in (result, *inputs)]))


def reduction_kernel(typed: TypedReduction) -> Kernel:
    reduction, of, to = typed.reduction, typed.element, typed.out
    if reduction.form is Form.NORMALISE:
        return Kernel(
            "softmax", reduction.form.value, (reduction.name, *[at_least_single(of)._name] * 2)
        )
    return Kernel("reductions", reduction.form.value, (reduction.name, of._name, to._name))


class _Builder:
    """Windows are numbers: the operands come first, and then the stages."""

    def __init__(self, widths: Sequence[int]) -> None:
        self.operands, self.widths = len(widths), list(widths)
        self.steps: list[Ints] = []

    def stage(self, width: int) -> int:
        self.widths.append(width)
        return len(self.widths) - 1

    def add(self, kernel: Kernel, source: int, *windows: int) -> int:
        """A step that writes to its first window. It prepares the operand `source`, if not 0."""
        code = address(kernel.module, kernel.function, *kernel.constants)
        self.steps.append((code, source, len(windows), *windows))
        return windows[0]

    def move(self, mover: Mover, source: int, target: int, window: int) -> int:
        module, function, constants = GATHER if mover is REPEAT else mover
        kernel = Kernel(module, function, (self.widths[window], *constants))
        return self.add(kernel, source, target, window)

    def cast(self, window: int, of: dtype, to: dtype, source: int = 0) -> int:
        if of is to:
            return window
        return self.add(loop_kernel(table.COPY, to, of), source, self.stage(to.itemsize), window)

    def inputs(self, typed: TypedOp, movers: Movers) -> list[int]:
        """Bring each input into rows, in the dtype that the op wants."""
        windows, numbers = [], typed.op.graph.numbers if typed.op.graph else ()
        for k, (stored, wanted) in enumerate(zip(typed.stored[1:], typed.signature.inputs), 1):
            mover = movers[k]
            in_register = mover is REPEAT and k == 2 and typed.op.may_repeat_right
            if (in_register and stored is wanted) or k - 1 in numbers:
                mover = None
            window = self.move(mover, k, self.stage(stored.itemsize), k) if mover else k
            windows.append(self.cast(window, stored, wanted, k))
        return windows

    def output(self, kernel: Kernel, of: dtype, to: dtype, mover: Mover | None, *args: int) -> None:
        """Run the kernel, and bring its rows of one dtype to the output, which has another."""
        target = self.stage(to.itemsize) if mover else 0
        if of is to:
            self.add(kernel, 0, target, *args)
        else:
            computed = self.add(kernel, 0, self.stage(of.itemsize), *args)
            self.add(loop_kernel(table.COPY, to, of), 0, target, computed)
        if mover:
            self.move(mover, 0, 0, target)

    def routine(self) -> Routine:
        return Routine(self.operands, tuple(self.widths), tuple(self.steps))


@lru_cache(CACHE_SIZE)
def elementwise(typed: TypedOp, movers: Movers) -> Routine:
    builder, (result, inputs) = _Builder([of.itemsize for of in typed.stored]), typed.signature
    if typed.is_plain_copy:
        builder.move(movers[1] or GATHER, 0, 0, 1)
    else:
        kernel, windows = loop_kernel(typed.op, result, *inputs), builder.inputs(typed, movers)
        builder.output(kernel, result, typed.stored[0], movers[0], *windows)
    return builder.routine()


@lru_cache(CACHE_SIZE)
def folding(typed: TypedReduction, movers: Movers) -> Routine:
    builder, (reduction, prologue, to), of = _Builder(typed.widths), typed, typed.element
    state, phase = builder.stage(1), builder.stage(1)
    windows = builder.inputs(prologue, movers)
    source = windows[0]
    if not prologue.is_plain_copy:
        kernel = loop_kernel(prologue.op, of, *prologue.signature.inputs)
        source = builder.add(kernel, 0, builder.stage(of.itemsize), *windows)
    made = to
    if reduction.form is Form.NORMALISE:
        made = at_least_single(of)
        source = builder.cast(source, of, made)
    settings = range(len(prologue.stored), builder.operands)
    builder.output(reduction_kernel(typed), made, to, movers[0], source, state, phase, *settings)
    return builder.routine()


def scatter_kernel(op: Op, of: dtype) -> Kernel:
    if op is table.COPY:
        return Kernel("scatter", "scatter", (of.itemsize,))
    return Kernel("scatter", "scatter_with", (op.name, of._name))


@lru_cache(CACHE_SIZE)
def scattering(op: Op, of: dtype) -> Routine:
    builder = _Builder([of.itemsize, of.itemsize, 8, 8])
    spare, _ = builder.stage(1), builder.stage(1)
    builder.add(scatter_kernel(op, of), 0, 0, 1, 2, 3, spare)
    return builder.routine()
