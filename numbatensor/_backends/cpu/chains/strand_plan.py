"""From a chain's pieces to strands, and from those to the streams and the form of one loop."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ...._core.arguments import Ints
from ...._core.dtypes import dtype
from ...._jit import frozen, levels
from ...._jit.kernel import Kernel
from ...._planner.nest import MAX_CHANNELS
from ...._scalar.graph import Graph, Node, fused
from ...._scalar.op import Op, TypedOp
from ...._scalar.rules import Signature
from ...._scalar.table import COPY
from .. import kernel
from ..loops.routines import loop_kernel
from ..runtime.abi import LINE

MAX_STEP = 8
"""Lanes that lie further apart are cheaper to move one by one than to shuffle."""
MAX_NODES = 160
"""The ops in all the strands of a loop, which bound its time to compile."""
MIN_LANES = 4
"""Shorter rows are not worth a vector."""
_MAX_LANES = 64
_LONG_ROW = 128
"""All rows of at least this length share one kernel."""


class Access(NamedTuple):
    """Where a strand reads or writes one element for each index of its shape."""

    argument: int
    """The argument of the launch that is its address, or that of another channel."""
    shift: int
    """The elements from that address to its own."""
    memory: tuple[int, int]
    """An operand, and the bytes from its address to the argument's. This tells neighbours."""
    of: dtype
    strides: Ints

    @property
    def start(self) -> int:
        """The bytes from its operand's address to its own."""
        return self.memory[1] + self.shift * self.of.itemsize

    def nbytes(self, shape: Ints) -> int:
        """The size of all its elements, counting once those that are broadcast."""
        sizes = [size for size, stride in zip(shape, self.strides) if stride]
        return math.prod(sizes) * self.of.itemsize


class Strand(NamedTuple):
    op: Op
    """A fused op."""
    shape: Ints
    """It has no dimension of size 1."""
    out: Access
    inputs: tuple[Access, ...]

    @property
    def nodes(self) -> int:
        return len(graph_of(self.op).nodes)


class Stream(NamedTuple):
    """How a loop moves the vectors of some accesses, which are its channels."""

    of: dtype
    step: int | None
    """The elements from one lane to the next, or None if only the program says."""
    channels: int
    """The elements from the first channel to just past the last."""
    is_number: bool
    """It is one value for the whole loop."""
    is_prefetched: bool
    """It is read in order, and no earlier stream reads nearly the same lines, as in a stencil."""


Channel = tuple[int, int]
"""The number of a stream, and of one of its channels."""


class Form(NamedTuple):
    """All that a kernel is compiled for."""

    lanes: int
    streams: tuple[Stream, ...]
    """The outputs come first."""
    strands: tuple[tuple[Op, Channel, tuple[Channel, ...]], ...]
    """Each one's op, output and inputs."""
    fold: str = ""
    """The name of the reduction that joins the strands, and then a tile's columns or rows."""
    folds_columns: bool = False


FORMS: dict[str, Form] = {}
"""By name, those that this process has asked a kernel for."""


def graph_of(op: Op) -> Graph:
    assert op.graph
    return op.graph


@cache
def fused_op(typed: TypedOp, to: dtype) -> Op | None:
    """An op and a cast of its result as one fused op; or None, if no vector holds its numbers."""
    op, signature, stored = typed
    graph = op.graph or Graph(stored[1:], (Node(op, signature, tuple(range(op.arity))),))
    if to is not graph.result or not op.graph:
        last = len(graph.inputs) + len(graph.nodes) - 1
        cast = Node(COPY, Signature(to, (graph.result,)), (last,))
        graph = graph._replace(nodes=(*graph.nodes, cast))
    return None if any(of.is_complex for of in _dtypes_in(graph)) else fused(graph).op


def _dtypes_in(graph: Graph) -> set[dtype]:
    signatures = [node.signature for node in graph.nodes]
    return {*graph.inputs, *[of for result, inputs in signatures for of in (result, *inputs)]}


def unroll(op: Op, shape: Ints, accesses: Sequence[Access], folds: bool = False) -> list[Strand]:
    """The strands of a piece whose output is the first access: one, or one for each channel.

    A loop that `folds` joins all its strands, so they must be channels of one line.
    """
    dims = [dim for dim, size in enumerate(shape) if size > 1]
    short = _channel_dim(shape, dims, accesses)
    if folds and short is not None and accesses[0].strides[short]:
        short = None
    kept = [dim for dim in dims if dim != short]
    narrowed = [each._replace(strides=_picked(each.strides, kept)) for each in accesses]
    if short is None:
        return [Strand(op, _picked(shape, kept), narrowed[0], tuple(narrowed[1:]))]
    strands = []
    for index in range(shape[short]):
        out, *inputs = (
            each._replace(shift=index * whole.strides[short])
            for each, whole in zip(narrowed, accesses)
        )
        strands.append(Strand(op, _picked(shape, kept), out, tuple(inputs)))
    return strands


def cut(strand: Strand, width: int) -> list[Strand]:
    """Strands for each run of so many elements along the dimension in which the output is dense."""
    dim = strand.out.strides.index(1)
    shape = (*strand.shape[:dim], width, *strand.shape[dim + 1 :])
    strands = []
    for start in range(0, strand.shape[dim], width):
        out, *inputs = (
            each._replace(shift=each.shift + start * each.strides[dim])
            for each in (strand.out, *strand.inputs)
        )
        strands.append(Strand(strand.op, shape, out, tuple(inputs)))
    return strands


def _picked(values: Ints, dims: list[int]) -> Ints:
    return tuple([values[dim] for dim in dims])


def _channel_dim(shape: Ints, dims: list[int], accesses: Sequence[Access]) -> int | None:
    """A short dimension that is some operand's fastest, and would be left over as its rows."""
    short = [dim for dim in dims if shape[dim] <= MAX_CHANNELS]
    for position, access in enumerate(accesses if short else ()):
        has_pixels = any(1 < abs(access.strides[dim]) <= MAX_STEP for dim in dims)
        for dim in short:
            if abs(access.strides[dim]) == 1 and (has_pixels or position == 0):
                merges = any(
                    all(each.strides[other] == each.strides[dim] * shape[dim] for each in accesses)
                    for other in dims
                )
                if not merges:
                    return dim
    return None


def gather_streams(
    accesses: Sequence[Access], steps: Sequence[int], are_written: bool
) -> tuple[list[tuple[Stream, int]], list[Channel]]:
    """The streams for some accesses, each with the position of its first; and each one's channel.

    `steps` has their strides along a vector. A stream that is written must leave no gaps.
    """
    groups: list[list[int]] = []
    for k in sorted(range(len(accesses)), key=lambda k: accesses[k].start):
        reach = abs(steps[k]) if 0 < abs(steps[k]) <= MAX_STEP else 1
        group = next((x for x in groups if _is_within(accesses[k], accesses[x[0]], reach)), None)
        if group is None:
            groups.append([k])
        else:
            group.append(k)
    if are_written:
        whole = [group for group in groups if len(group) == steps[group[0]]]
        groups = whole + [[k] for group in groups if group not in whole for k in group]

    streams: list[tuple[Stream, int]] = []
    channels = [(0, 0)] * len(accesses)
    for group in sorted(groups, key=min):  # so that the form does not depend on the offsets
        first, step = accesses[group[0]], steps[group[0]]
        for k in group:
            channels[k] = len(streams), (accesses[k].start - first.start) // first.of.itemsize
        is_shuffled = len(group) == step if are_written else abs(step) <= MAX_STEP
        stream = Stream(
            of=first.of,
            step=step if is_shuffled else None,
            channels=channels[group[-1]][1] + 1,
            is_number=not (are_written or any(first.strides)),
            is_prefetched=not are_written
            and 0 < step <= MAX_STEP
            and not any(_is_beside(first, accesses[k]) for _, k in streams),
        )
        streams.append((stream, group[0]))
    return streams, channels


def _is_within(access: Access, first: Access, reach: int) -> bool:
    """Whether an access goes in step with another, and fewer than so many elements after it."""
    channel, misaligned = divmod(access.start - first.start, access.of.itemsize)
    return (
        access.memory[0] == first.memory[0]
        and access.of is first.of
        and access.strides == first.strides
        and channel < reach
        and not misaligned
    )


def _is_beside(access: Access, other: Access) -> bool:
    """Whether two accesses go in step through nearly the same cache lines."""
    is_near = abs(access.start - other.start) < MAX_STEP * access.of.itemsize
    return is_near and access.memory[0] == other.memory[0] and access.strides == other.strides


def lanes_for(strands: Sequence[Strand], columns: int) -> int:
    """Enough for a cache line of the widest dtype, or as many as a short row has room for.

    On a long row a lone strand takes two lines, so that one's ops fill the waits of the other's.
    """
    lanes = LINE // max([_widest(strand.op) for strand in strands])
    if columns < _LONG_ROW:
        return min(lanes, 1 << columns.bit_length() - 1)
    return min(2 * lanes if len(strands) == 1 else lanes, _MAX_LANES)


@cache
def _widest(op: Op) -> int:
    return max([of._opmath.itemsize for of in _dtypes_in(graph_of(op))])


@cache
def kernel_for(form: Form) -> Kernel | None:
    """A form's task; or None, in a frozen package that was made without it."""
    import hashlib  # it is slow to import

    name = f"fused_{hashlib.sha256(repr(form).encode()).hexdigest()[:24]}"
    FORMS[name] = form
    ops = dict.fromkeys([op for op, _, _ in form.strands])
    task = kernel("chains.tasks", "chain", name, *[op.name for op in ops])
    if frozen.IS_FROZEN and not frozen.has(task.symbol):
        return None
    for op in ops if levels.ahead() else ():  # once frozen, other forms will need a walk
        graph = graph_of(op)
        loop_kernel(op, graph.result, *graph.inputs).address  # noqa: B018
    return task
