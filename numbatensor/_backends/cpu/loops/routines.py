"""Routines: the steps that a walk runs on each block, and the buffers that they pass through."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from ...._core.arguments import Ints
from ...._core.dtypes import dtype
from ...._core.records import pack_words
from ...._jit import frozen
from ...._jit.kernel import Kernel
from ...._scalar import table
from ...._scalar.graph import Graph
from ...._scalar.library.arithmetic import select
from ...._scalar.op import Op, TypedOp
from .. import kernel
from . import records

Movers = Sequence[int]
"""For each operand, what brings its block into rows."""


def loop_kernel(op: Op, result: dtype, *inputs: dtype) -> Kernel:
    """The step that computes an op on contiguous rows."""
    if op.function is select:
        return kernel("movement.where", "where", result.itemsize)
    return kernel(
        "elementwise.elementwise", "table_loop", op.name, *[of._name for of in (result, *inputs)]
    )


def runs_apart(typed: TypedOp) -> bool:
    """Whether this is a chain that has no kernel, in a package that cannot compile one."""
    op, (result, inputs), _ = typed
    if not (frozen.IS_FROZEN and op.graph):
        return False
    return not frozen.has(loop_kernel(op, result, *inputs).symbol)


def block_width(typed: TypedOp, usual: int) -> int:
    """The width by which blocks are sized. A chain that runs apart needs room for its values."""
    return 32 if runs_apart(typed) else usual


def scatter_kernel(op: Op, of: dtype, name: str = "scatter") -> Kernel:
    if op is table.COPY:
        return kernel("indexing.scatter", name, of.itemsize)
    return kernel("indexing.scatter", name, op.name, of._name)


def _mover_kernel(mover: int, width: int) -> Kernel:
    if mover >= records.MOVE_INTERLEAVE:
        name = "deinterleave" if mover >= records.MOVE_DEINTERLEAVE else "interleave"
        return kernel("movement.interleave", name, width, mover % records.MOVE_INTERLEAVE)
    if mover == records.MOVE_MIRROR:
        return kernel("movement.interleave", "mirror", width, records.RGB)
    if mover == records.MOVE_TRANSPOSE:
        return kernel("movement.transpose.squares", "transpose_block", width)
    return kernel("movement.strided_gather", "strided_gather", width)


class Routine:
    """A list of steps. It knows windows by number: first the operands, and then the buffers."""

    def __init__(self, widths: Sequence[int]) -> None:
        self.operands = len(widths)
        self.widths = list(widths)
        self.steps: list[tuple[Kernel, int, Ints]] = []

    @property
    def buffers(self) -> int:
        """The number of buffers that take up room."""
        return sum(map(bool, self.widths[self.operands :]))

    def pack(self) -> bytes:
        """The routine as a walk reads it. This loads its kernels."""
        steps = [
            (*records.Step(step.address, source, len(windows)), *windows)
            for step, source, windows in self.steps
        ]
        body = pack_words(chain(self.widths, *steps))
        head = records.Routine(len(self.widths), len(steps), records.ROUTINE_BYTES + len(body))
        return pack_words(head) + body

    def buffer(self, width: int) -> int:
        """Add a buffer for elements of this width, and give its window."""
        self.widths.append(width)
        return len(self.widths) - 1

    def add(self, step: Kernel, source: int, *windows: int) -> int:
        """Add a step that writes to its first window. It prepares the operand `source`, or 0."""
        self.steps.append((step, source, windows))
        # A walk has room for as many arguments as windows, and a step may name one twice.
        self.widths += [0] * (len(windows) - len(self.widths))
        return windows[0]

    def move(self, mover: int, source: int, target: int, window: int) -> int:
        return self.add(_mover_kernel(mover, self.widths[window]), source, target, window)

    def cast(self, window: int, of: dtype, to: dtype, source: int = 0) -> int:
        if of is to:
            return window
        return self.add(loop_kernel(table.COPY, to, of), source, self.buffer(to.itemsize), window)

    def inputs(self, typed: TypedOp, movers: Movers) -> list[int]:
        """Bring each input into rows, in the dtype that the op wants."""
        windows = []
        for k, (stored, wanted) in enumerate(zip(typed.stored[1:], typed.signature.inputs), 1):
            in_register = movers[k] == records.MOVE_REPEAT and k == 2 and typed.op.may_repeat_right
            window = k
            if movers[k] and not (in_register and stored is wanted):
                window = self.move(movers[k], k, self.buffer(stored.itemsize), k)
            windows.append(self.cast(window, stored, wanted, k))
        return windows

    def last_step(self, typed: TypedOp, windows: list[int]) -> tuple[Kernel, list[int]]:
        """The step that gives an op's result from these windows, and the windows that it reads."""
        op, (result, inputs), _ = typed
        if op.graph and runs_apart(typed):
            return self._one_by_one(op.graph, windows)
        return loop_kernel(op, result, *inputs), windows

    def _one_by_one(self, graph: Graph, inputs: list[int]) -> tuple[Kernel, list[int]]:
        """Each of a graph's ops is a step, with its eager kernel."""
        windows, dtypes = list(inputs), list(graph.inputs)
        for k in graph.numbers:
            room = self.buffer(dtypes[k].itemsize)
            windows[k] = self.move(records.MOVE_REPEAT, k + 1, room, windows[k])
        free: defaultdict[int, list[int]] = defaultdict(list)

        def add_step(step: Kernel, to: dtype, *args: int) -> int:
            spare = free[to.itemsize]
            return self.add(step, 0, spare.pop() if spare else self.buffer(to.itemsize), *args)

        for done, (op, (result, wanted), args) in enumerate(graph.nodes, 1):
            operands = [
                windows[k]
                if dtypes[k] is to
                else add_step(loop_kernel(table.COPY, to, dtypes[k]), to, windows[k])
                for k, to in zip(args, wanted)
            ]
            step = loop_kernel(op, result, *wanted)
            if later := graph.nodes[done:]:
                windows.append(add_step(step, result, *operands))
                dtypes.append(result)
                live = {*windows[: len(inputs)]}
                live |= {windows[k] for node in later for k in node.args if k < len(windows)}
                for window in {*operands, *[windows[k] for k in args]} - live:
                    free[self.widths[window]].append(window)
        return step, operands

    def output(self, step: Kernel, of: dtype, to: dtype, mover: int, *args: int) -> None:
        """Run the step, and bring its rows of one dtype to the output, which has another."""
        target = self.buffer(to.itemsize) if mover else 0
        if of is to:
            self.add(step, 0, target, *args)
        else:
            computed = self.add(step, 0, self.buffer(of.itemsize), *args)
            self.add(loop_kernel(table.COPY, to, of), 0, target, computed)
        if mover:
            self.move(mover, 0, 0, target)


def movable(typed: TypedOp) -> list[int]:
    """The width of each input, or 0 for a number that a fused loop reads just once."""
    numbers = typed.op.graph.numbers if typed.op.graph else ()
    return [0 if k in numbers else of.itemsize for k, of in enumerate(typed.stored[1:])]


def elementwise(typed: TypedOp, movers: Movers) -> Routine:
    """The steps of an elementwise op or a copy."""
    routine = Routine([of.itemsize for of in typed.stored])
    if typed.is_plain_copy:
        routine.move(movers[1], 0, 0, 1)
    else:
        step, windows = routine.last_step(typed, routine.inputs(typed, movers))
        routine.output(step, typed.signature.result, typed.stored[0], movers[0], *windows)
    return routine


def single(step: Kernel, operands: Sequence[int], *buffers: int) -> Routine:
    """One step, on operands and buffers of these widths."""
    routine = Routine(operands)
    routine.add(step, 0, *range(len(operands)), *map(routine.buffer, buffers))
    return routine
