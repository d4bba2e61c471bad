"""Turn a chain of values into loops that read only what is in memory.

A loop runs over a *box*: a shape, with strides into the memory of the chain's result. Up the
chain, each view is composed with those strides, until they are strides into stored tensors. Two
things can stand in the way, and both are met by changing the box and starting again:

- One of its dimensions runs through several of a value's, as after `flatten`. It is factored.
- It spans several pieces of a `cat`. It is cut in two, and each half gets its own loop.

What neither can mend, the caller must store first. It all works on a chain's outline, which has no
addresses, so a chain that comes again is found in a cache.
"""

import math
from typing import NamedTuple

from .._core import caches
from .._core.arguments import Ints
from .._core.broadcasting import broadcast_strides
from .._core.dtypes import dtype
from .._core.layout import Layout, strided
from .._planner.nest import MAX_CHANNELS
from .._scalar import table
from .._scalar.graph import Graph, Node, fused
from .._scalar.op import TypedOp
from .._scalar.rules import Signature
from .values import Operands, Outline

MOST_COST, MOST_TENSORS, MOST_LOOPS = 40, 12, 16
"""Of one kernel's ops and of its inputs, and of the loops for one value."""


TOO_LONG = "the chain is too long for one kernel"
TOO_WIDE = "the chain has too many inputs or pieces for one kernel"
_TANGLED = "a view of it runs unevenly across its dimensions"


class Link(NamedTuple):
    """An argument: a view of the step at `source` or, if that is negative, of operand `~source`."""

    source: int
    layout: Layout
    """None for a number."""
    shift: int
    of: dtype
    """None unless it is in memory."""


class Step(NamedTuple):
    """A `Value` in an outline. The first step is the result."""

    name: str
    typed: TypedOp | None
    layout: Layout
    of: dtype
    dim: int
    cost: int
    links: list[Link]


class Place(NamedTuple):
    """Where in some memory the elements of a box lie."""

    strides: Ints
    shift: int


class Box(NamedTuple):
    shape: Ints
    place: Place

    def factored(self, dim: int, inner: int) -> list["Box"]:
        shape, (strides, shift), after = self.shape, self.place, dim + 1
        strides = (*strides[:dim], strides[dim] * inner, *strides[dim:])
        return [
            Box((*shape[:dim], shape[dim] // inner, inner, *shape[after:]), Place(strides, shift))
        ]

    def cut(self, dim: int, at: int) -> list["Box"]:
        shape, (strides, shift), after = self.shape, self.place, dim + 1
        return [
            Box((*shape[:dim], size, *shape[after:]), Place(strides, shift + start * strides[dim]))
            for start, size in ((0, at), (at, shape[dim] - at))
        ]


class Loop(NamedTuple):
    box: Box
    typed: TypedOp
    layouts: list[Layout]
    reads: list[tuple[int, int]]
    """For each input: one of the chain's operands, and how many bytes past it to start."""
    names: list[str]
    """Of the ops that went into it."""


def bound(reads: list[tuple[int, int]], operands: Operands) -> Operands:
    return [operands[k] + offset if offset else operands[k] for k, offset in reads]  # type: ignore[operator]


class MustStore(Exception):
    """The chain has to be cut at a step."""

    def __init__(self, step: int, reason: str) -> None:
        self.step, self.reason = step, reason


class _Again(Exception):
    def __init__(self, boxes: list[Box]) -> None:
        self.boxes = boxes


class _Indices(NamedTuple):
    """Which elements of a value a box covers."""

    starts: list[int]
    """For each dimension of the value."""
    moves: list[tuple[int, int]]
    """For each dimension of the box: one of the value's, and the step along that."""

    def place(self, strides: Ints, shift: int) -> Place:
        """In an argument that has these strides over the value."""
        start = sum(map(math.prod, zip(self.starts, strides)))
        return Place(
            tuple([step and step * strides[dim] for dim, step in self.moves]), shift + start
        )

    def reach(self, shape: Ints, dim: int) -> tuple[int, int]:
        """The lowest and the highest index along a dimension of the value."""
        spans = [
            step * (size - 1) for size, (along, step) in zip(shape, self.moves) if along == dim
        ]
        start = self.starts[dim]
        return start + sum([min(span, 0) for span in spans]), start + sum(
            [max(span, 0) for span in spans]
        )


def _indices(number: int, layout: Layout, box: Box, place: Place) -> _Indices:
    sizes, strides = layout.shape, layout.strides
    slowest_first = sorted(
        [d for d in range(len(sizes)) if sizes[d] > 1], key=lambda d: -strides[d]
    )
    starts, rest = [0] * len(sizes), place.shift
    for dim in slowest_first:
        starts[dim], rest = divmod(rest, strides[dim])
    moves = []
    for position, (size, stride) in enumerate(zip(box.shape, place.strides)):
        # A loop computes all the channels of a pixel together, so they can share a value.
        is_channel = size <= MAX_CHANNELS and box.place.strides[position] == 1
        if size == 1 or (is_channel and not stride):
            moves.append((0, 0))
            continue
        if not stride:
            raise MustStore(number, "it is broadcast, and would be computed many times over")
        dim = next(dim for dim in slowest_first if strides[dim] <= abs(stride))
        step, left_over = divmod(stride, strides[dim])
        inner, uneven = divmod(sizes[dim], abs(step))
        if left_over:
            raise MustStore(number, _TANGLED)
        if size > inner > 1 and not (uneven or size % inner):
            raise _Again(box.factored(position, inner))
        moves.append((dim, step))
    found = _Indices(starts, moves)
    for dim in slowest_first:
        low, high = found.reach(box.shape, dim)
        if low < 0 or high >= sizes[dim]:
            raise MustStore(number, _TANGLED)
    return found


class _Builder:
    """One box's graph. Inputs are numbered from 0 up, and nodes for now from -1 down."""

    def __init__(self, steps: list[Step], box: Box) -> None:
        self.steps, self.box = steps, box
        self.inputs: list[tuple[dtype, Ints, tuple[int, int]]] = []
        self.nodes: list[Node] = []
        self.names: list[str] = []
        self.cost = 0
        self.known: dict[tuple[int, Place], int] = {}

    def argument(self, link: Link, wanted: dtype, over: Ints, indices: _Indices) -> int:
        source, layout, shift, of = link
        if layout is None:
            return self.input(wanted, Place((0,) * len(self.box.shape), 0), ~source)
        place = indices.place(broadcast_strides(layout, over), shift)
        return self.value(source, place) if source >= 0 else self.input(of, place, ~source)

    def input(self, of: dtype, place: Place, operand: int) -> int:
        entry = of, place.strides, (operand, place.shift * of.itemsize)
        if entry not in self.inputs:
            self.inputs.append(entry)
        return self.inputs.index(entry)

    def value(self, number: int, place: Place) -> int:
        if (number, place) not in self.known:
            step = self.steps[number]
            indices, typed = _indices(number, step.layout, self.box, place), step.typed
            if typed is None:
                found = self.piece(step, indices)
            else:
                self.cost += step.cost
                if self.cost > 2 * MOST_COST:  # views of one value each need their own copy of it
                    raise MustStore(number, TOO_LONG)
                shape, stored = step.layout.shape, typed.stored[1:]
                args = [self.argument(*each, shape, indices) for each in zip(step.links, stored)]
                found = args[0]
                if typed.op is not table.COPY:
                    found = self.node(Node(typed.op, typed.signature, tuple(args)))
            self.known[number, place] = self.cast(found, step.of)
            self.names.append(step.name)
        return self.known[number, place]

    def piece(self, joined: Step, indices: _Indices) -> int:
        dim, start = joined.dim, 0
        low, high = indices.reach(self.box.shape, dim)
        for link in joined.links:
            end = start + link.layout.shape[dim]
            if high < end:
                indices.starts[dim] -= start
                return self.argument(link, joined.of, link.layout.shape, indices)
            if low < end:
                break
            start = end
        step, position = max(
            (abs(step), k) for k, (along, step) in enumerate(indices.moves) if along == dim
        )
        size = self.box.shape[position]
        before = min(max((end - low) // step, 1), size - 1)
        raise _Again(
            self.box.cut(position, before if indices.moves[position][1] > 0 else size - before)
        )

    def dtype_of(self, number: int) -> dtype:
        return self.inputs[number][0] if number >= 0 else self.nodes[-1 - number].signature.result

    def node(self, node: Node) -> int:
        self.nodes.append(node)
        return -len(self.nodes)

    def cast(self, number: int, to: dtype) -> int:
        of = self.dtype_of(number)
        return number if of is to else self.node(Node(table.COPY, Signature(to, (of,)), (number,)))

    def loop(self, result: int) -> Loop:
        inputs, strides, reads = zip(*self.inputs)
        if result >= 0:
            typed = table.typed_copy(inputs[0], inputs[0])
        else:
            nodes = [
                node._replace(args=tuple([k if k >= 0 else len(inputs) - 1 - k for k in node.args]))
                for node in self.nodes
            ]
            numbers = tuple([k for k, each in enumerate(strides) if not any(each)])
            typed = fused(Graph(inputs, tuple(nodes), numbers))
        layouts = [strided(self.box.shape, each) for each in strides]
        return Loop(self.box, typed, layouts, list(reads), self.names)


@caches.plans
def loops(outline: Outline, layout: Layout, shift: int, to: dtype) -> list[Loop]:
    """The loops that together give a view of a chain's result, cast to a dtype."""
    steps = [Step._make([*each[:6], list(map(Link._make, each[6:]))]) for each in outline]
    todo, done = [Box(layout.shape, Place(layout.strides, shift))], []
    while todo:
        builder = _Builder(steps, todo.pop(0))
        try:
            found = builder.cast(builder.value(0, builder.box.place), to)
        except _Again as again:
            todo += again.boxes
        else:
            done.append(builder.loop(found))
        tensors = sum([any(strides) for _, strides, _ in builder.inputs])
        # One op by itself always fits.
        if len(steps) > 1 and (tensors > MOST_TENSORS or len(todo) + len(done) > MOST_LOOPS):
            middle = min(
                range(1, len(steps)), key=lambda k: abs(2 * len(_needs(steps, k)) - len(steps))
            )
            raise MustStore(middle, TOO_WIDE)
    return done


def _needs(steps: list[Step], number: int) -> list[int]:
    """A step and those that it waits for."""
    found = [number]
    for each in found:
        found += {link.source for link in steps[each].links if link.source >= 0} - {*found}
    return found
