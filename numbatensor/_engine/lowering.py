"""Turn a chain of values into loops that read only what is in memory.

A loop runs over a *box*: a shape, with strides into the memory of the chain's result. Walking up the
chain, each view is composed with those strides, until they are strides into stored tensors. Two
things can stand in the way, and both are met by changing the box and starting again:

- One of its dimensions runs through several of a value's, as after `flatten`. It is factored.
- It spans several pieces of a `cat`. It is cut in two, and each half gets its own loop.

What neither can mend, the caller must store first.
"""

import math
from typing import NamedTuple

from .._core.arguments import Ints
from .._core.broadcasting import broadcast_strides
from .._core.dtypes import dtype
from .._core.layout import Layout, strided
from .._plan import table
from .._plan.graph import Graph, Node, fused
from .._plan.op import Work
from .._plan.rules import Signature
from .._tensor import Tensor
from .values import Argument, Value, Window

MOST_COST, MOST_TENSORS, MOST_LOOPS = 40, 8, 16
"""Of one kernel's ops and of its inputs, and of the loops for one value."""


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
    work: Work
    layouts: list[Layout]
    operands: list[int | bytes]
    names: list[str]
    """Of the ops that went into it."""


class MustStore(Exception):
    """The chain has to be cut at a value."""

    def __init__(self, value: Value, reason: str) -> None:
        self.value, self.reason = value, reason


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


def _indices(value: Value, box: Box, place: Place) -> _Indices:
    sizes, strides = value.layout.shape, value.layout.strides
    slowest_first = sorted(
        [d for d in range(len(sizes)) if sizes[d] > 1], key=lambda d: -strides[d]
    )
    starts, rest = [0] * len(sizes), place.shift
    for dim in slowest_first:
        starts[dim], rest = divmod(rest, strides[dim])
    moves = []
    for position, (size, stride) in enumerate(zip(box.shape, place.strides)):
        if size == 1:
            moves.append((0, 0))
            continue
        if not stride:
            raise MustStore(value, "it is broadcast, and would be computed many times over")
        dim = next(dim for dim in slowest_first if strides[dim] <= abs(stride))
        step, left_over = divmod(stride, strides[dim])
        inner, uneven = divmod(sizes[dim], abs(step))
        if left_over:
            raise MustStore(value, _TANGLED)
        if size > inner > 1 and not (uneven or size % inner):
            raise _Again(box.factored(position, inner))
        moves.append((dim, step))
    found = _Indices(starts, moves)
    for dim in slowest_first:
        low, high = found.reach(box.shape, dim)
        if low < 0 or high >= sizes[dim]:
            raise MustStore(value, _TANGLED)
    return found


_TANGLED = "a view of it runs unevenly across its dimensions"


class _Builder:
    """One box's graph. Inputs are numbered from 0 up, and nodes for now from -1 down."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.inputs: list[tuple[dtype, Ints, int | bytes]] = []
        self.nodes: list[Node] = []
        self.names: list[str] = []
        self.cost = 0
        self.known: dict[tuple[Value, Place], int] = {}

    def argument(self, arg: Argument, of: dtype, over: Ints, indices: _Indices) -> int:
        if isinstance(arg, bytes):
            self.inputs.append((of, (0,) * len(self.box.shape), arg))
            return len(self.inputs) - 1
        if isinstance(arg, Tensor):
            return self.tensor(arg, indices.place(broadcast_strides(arg._layout, over), 0))
        return self.value(arg.value, indices.place(broadcast_strides(arg.layout, over), arg.shift))

    def tensor(self, tensor: Tensor, place: Place) -> int:
        entry = tensor.dtype, place.strides, tensor._address + place.shift * tensor._kind.width
        if entry not in self.inputs:
            self.inputs.append(entry)
        return self.inputs.index(entry)

    def value(self, value: Value, place: Place) -> int:
        if value.stored is not None:
            return self.tensor(value.stored, place)
        if (value, place) not in self.known:
            indices, work = _indices(value, self.box, place), value.work
            if work is None:
                found = self.piece(value, indices)
            else:
                self.cost += value.cost
                if self.cost > 2 * MOST_COST:  # views of one value each need their own copy of it
                    raise MustStore(value, TOO_LONG)
                shape, stored = value.layout.shape, work.stored[1:]
                args = [self.argument(*each, shape, indices) for each in zip(value.args, stored)]
                found = (
                    args[0]
                    if work.op is table.COPY
                    else self.node(Node(work.op, work.signature, tuple(args)))
                )
            self.known[value, place] = self.cast(found, value.kind.dtype)
            self.names.append(value.name)
        return self.known[value, place]

    def piece(self, value: Value, indices: _Indices) -> int:
        dim, start = value.dim, 0
        low, high = indices.reach(self.box.shape, dim)
        for arg in value.args:
            assert not isinstance(arg, bytes)
            shape = (arg.layout if isinstance(arg, Window) else arg._layout).shape
            end = start + shape[dim]
            if high < end:
                indices.starts[dim] -= start
                return self.argument(arg, value.kind.dtype, shape, indices)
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

    def dtype(self, number: int) -> dtype:
        return self.inputs[number][0] if number >= 0 else self.nodes[-1 - number].signature.result

    def node(self, node: Node) -> int:
        self.nodes.append(node)
        return -len(self.nodes)

    def cast(self, number: int, to: dtype) -> int:
        of = self.dtype(number)
        return number if of is to else self.node(Node(table.COPY, Signature(to, (of,)), (number,)))

    def loop(self, result: int) -> Loop:
        inputs, strides, operands = zip(*self.inputs)
        if result >= 0:
            work = table.copy_work(inputs[0], inputs[0])
        else:
            nodes = [
                node._replace(args=tuple([k if k >= 0 else len(inputs) - 1 - k for k in node.args]))
                for node in self.nodes
            ]
            numbers = tuple([k for k, each in enumerate(strides) if not any(each)])
            work = fused(Graph(inputs, tuple(nodes), numbers))
        layouts = [strided(self.box.shape, each) for each in strides]
        return Loop(self.box, work, layouts, list(operands), self.names)


TOO_LONG = "the chain is too long for one kernel"


def loops(result: Window, to: dtype) -> list[Loop]:
    """The loops that together give a view of a value, cast to a dtype."""
    value, layout, shift = result
    todo, done = [Box(layout.shape, Place(layout.strides, shift))], []
    while todo:
        builder = _Builder(todo.pop(0))
        try:
            found = builder.cast(builder.value(value, builder.box.place), to)
        except _Again as again:
            todo += again.boxes
        else:
            done.append(builder.loop(found))
        tensors = sum([any(strides) for _, strides, _ in builder.inputs])
        if tensors > MOST_TENSORS or len(todo) + len(done) > MOST_LOOPS:
            _cut_somewhere(value, "the chain has too many inputs or pieces for one kernel")
    return done


def _cut_somewhere(value: Value, reason: str) -> None:
    """Store the value that comes nearest to halving the chain. One op by itself always fits."""
    chain = value.chain()
    if len(chain) > 1:
        raise MustStore(
            min(chain[1:], key=lambda each: abs(2 * len(each.chain()) - len(chain))), reason
        )
