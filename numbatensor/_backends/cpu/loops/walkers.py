"""From a routine and a nest to the launch of a walk. What Python keeps of one holds no sizes."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ...._core import caches
from ...._core.arguments import Ints
from ...._core.integers import round_up
from ...._core.records import Record, pack_words, unpack
from ...._core.tracing import one_step
from ...._planner.nest import Loops, Nest, numel_of
from ...._scalar.op import TypedOp
from ...interface import Launch, Prepare
from .. import kernel
from ..runtime import abi
from ..runtime.launcher import bind, launch_on, launcher, program
from . import records, routines
from .records import SMALL
from .routines import Movers, Routine

_HALVE_BLOCKS_ABOVE_OPERANDS = 6
"""Two buffers for each operand must fit in the scratch memory."""


class Walker(dict[bytes, bytes]):
    """The walks of one typed op, on any nest.

    `choose(nest)` is the kernel that chooses the blocks and the movers, and gives the program. As a
    dict, this keeps the packed routine for each choice of movers. `movable` has the width of each
    operand that may be moved, and 0 for any other. The other arguments are fields of the `Demand`.
    """

    __slots__ = ("choose", "demand", "movable", "routine")

    def __init__(
        self,
        method: int,
        routine: Callable[[Movers], Routine],
        movable: Sequence[int],
        width: int,
        traffic: int,
        **limits: int,
    ) -> None:
        plain = routine([records.MOVE_NOT] * len(movable))
        self.demand = records.Demand(
            task=0,
            method=method,
            operands=plain.operands,
            buffers=plain.buffers,
            widest=max(plain.widths),
            width=width,
            traffic=traffic,
            out_width=plain.widths[0],
            **limits,
        )
        self.routine = routine
        self.movable = (*movable, *[0] * plain.operands)
        self.choose: Callable[[Nest], bytes] = self._load

    def _load(self, nest: Nest) -> bytes:
        """The first `choose`. Kernels wait until now, since a special one may serve every call."""
        if self.demand.method >= records.REDUCING:
            task = kernel("loops.walk", "walk_lines")
            chooser = kernel("loops.line_blocks", "choose_lines")
        else:
            task = kernel("loops.walk", "walk_blocks")
            chooser = kernel("loops.blocks", "choose_blocks")
        demand = pack_words((*self.demand._replace(task=task.address), *self.movable))
        self.choose = one_step(bind(chooser.builtin(), (demand, self.__getitem__)))
        return self.choose(nest)

    def __missing__(self, movers: bytes) -> bytes:
        packed = self[movers] = self.routine(memoryview(movers).cast("q")).pack()
        return packed

    def launch(self, nest: Nest, operands: Record | None = None, chosen: bytes = b"") -> Launch:
        """The launch of a walk over a nest.

        `operands` has a field for each of the first windows, as for `launch_of`. By default they
        are the launch's arguments. `chosen` is what `choose` gave, if the caller had to see that.
        """
        packed = chosen or self.choose(nest)
        if not packed:
            raise AssertionError("more scratch memory than a worker has")
        return launch_on(packed, operands) if operands else bind(launcher(), packed)

    def or_else(self, large: Callable[[Nest], Any]) -> Prepare:
        """`launch` for small nests, and another way for the rest."""
        return lambda nest: self.launch(nest) if numel_of(nest) < SMALL else large(nest)


def read_choice(chosen: bytes) -> tuple[abi.Head, records.Walk]:
    """Two of the records that `Walker.choose` has written."""
    return unpack(abi.Head, chosen), unpack(records.Walk, chosen, records.WALK_AT)


def by_hand(
    task: str, routine: Routine, walk: records.Walk, elements: int, traffic: int, units: int = 0
) -> bytes:
    """The program of a walk that Python chose, but for its nest. A buffer has so many elements."""
    widest = max([routine.widths[0], *routine.widths[routine.operands :]])
    buffer_bytes = round_up(elements * widest, abi.LINE)
    windows_at = (routine.buffers + (walk.streaming == records.STREAM_FROM_BUFFER)) * buffer_bytes
    scratch = windows_at + records.WINDOW_BYTES * len(routine.widths) + records.ODOMETER_BYTES
    body = (
        *records.Scratch(routine.operands, buffer_bytes, windows_at),
        *walk,
        *[0] * routine.operands,
    )
    return (
        program(kernel("loops.walk", task), body, traffic=traffic, scratch=scratch, units=units)
        + routine.pack()
    )


def _effort(typed: TypedOp) -> int:
    """Roughly how many times longer an element takes than memory needs to move it."""
    op = typed.op
    return 12 if op.calls else 3 if op.is_long or op.shortcut_for(typed.signature) else 1


@caches.small
def flat(typed: TypedOp, strides: Ints) -> Launch:
    """A walk over any number of elements, where each operand's stride is 1 or 0."""
    movable = zip(strides, (1, *routines.movable(typed)))
    movers = [records.MOVE_REPEAT if width and not stride else 0 for stride, width in movable]
    routine = routines.elementwise(typed, movers)
    length = records.BLOCK_BYTES // routines.block_width(typed, max(routine.widths))
    repeats = all(source and not strides[source] for _, source, _ in routine.steps[:-1])
    walk = records.Walk(
        length, 1 + repeats, streaming=records.STREAM_FROM_BUFFER, effort=_effort(typed)
    )
    traffic = sum([of.itemsize * stride for of, stride in zip(typed.stored, strides)])
    nest = Loops((1,), tuple(zip(strides))).packed()
    return bind(
        launcher(), by_hand("walk_flat", routine, walk, length, traffic * walk.effort) + nest
    )


@caches.small
def elementwise(typed: TypedOp, traffic: int = 0) -> Walker:
    """The walker of an elementwise op or a copy. By default the traffic is that of one element."""
    width = max([of.itemsize for of in typed.stored + typed.signature.inputs])
    return Walker(
        records.COPYING if typed.is_plain_copy else records.COMPUTING,
        partial(routines.elementwise, typed),
        [typed.stored[0].itemsize, *routines.movable(typed)],
        routines.block_width(
            typed, width if len(typed.stored) <= _HALVE_BLOCKS_ABOVE_OPERANDS else 2 * width
        ),
        traffic or sum([of.itemsize for of in typed.stored]),
    )
