"""The implementations of scatters, and of the check of their indices."""

import math
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ...._core.dtypes import dtype
from ...._core.layout import MAX_INT64
from ...._core.records import pack, pack_all, size_of
from ...._planner import nest
from ...._planner.nest import Loops, Nest
from ...._primitives.indexing.scatter import (
    CheckIndices,
    CopyAndScatter,
    Scatter,
    ScatterElements,
    ScatterSlices,
)
from ...._primitives.spec import Operand, Spec
from ...._scalar.op import Op
from ...interface import Launch, skip
from .. import implements, kernel
from ..loops import records, routines
from ..loops.records import Window
from ..loops.walkers import Walker, read_choice
from ..runtime.abi import LINE
from ..runtime.launcher import bind, get_num_threads, launch_of

_RANGES_FROM_BYTES = 1 << 20
"""Random writes to a larger target wait for memory, which a second thread can do too."""
_MAX_RANGES = 8
"""Every thread reads all the indices to find those in its range, so more would gain little."""
# A scatter's launch is bound to the count of the elements that it writes. The runner's own count,
# of the target, then comes first among the arguments.
_TARGET, _SOURCE, _INDEX = (Spec(None, None, slot) for slot in (1, 2, 3))  # type: ignore[arg-type]


class IndexRange(NamedTuple):
    """The indices that one block writes."""

    low: int
    length: int
    is_all: int
    stride: int
    """In bytes, along the target's indexed dimension."""


class ScatterOperands(NamedTuple):
    target: Operand
    source: Operand
    index: Operand
    ranges: Operand
    """A table of `IndexRange`."""


class ScatterWindows(NamedTuple):
    target: Window
    source: Window
    indices: Window
    range: Window
    spare: Window
    """The lines' state, which a scatter does not have. It takes writes that must go nowhere."""


class CopyAndScatterOperands(NamedTuple):
    out: Operand
    input: Operand
    source: Operand
    index: Operand
    input_length: Operand
    source_length: Operand


class CheckOperands(NamedTuple):
    index: Operand
    size: Operand


@cache
def _walker(combine: Op, of: dtype, by_ranges: bool) -> Walker:
    width = of.itemsize
    routine = routines.single(routines.scatter_kernel(combine, of), (width, width, 8, 8), 0, 0)
    return Walker(
        records.SCATTERING,
        lambda _: routine,
        (),
        width,
        4 * width + 16,
        short_line=0,
        few_lines=4,
        outer_dims=int(by_ranges),
    )


@implements(ScatterElements)
@implements(ScatterSlices)
def plan_scatter(scatter: Scatter, target: Spec, source: Spec, index: Spec) -> Launch:
    """The lines run along the indexed dimension, so a thread that owns a line owns its target."""
    of = target.ttype.dtype
    sizes = target.layout.shape or (1,)
    strides = target.layout.strides or (1,)
    dim = scatter.dim % len(sizes)
    shape, index_strides = scatter.written(sizes, dim, index.layout)
    count = math.prod(shape)
    if not count:
        return skip
    others = strides[:dim] + (0,) + strides[dim + 1 :]
    loops = nest.merge(shape, 1 << dim, strides, others, source.layout.strides, index_strides)
    walker = _walker(scatter.combine, of, False)
    size = sizes[dim]
    stride = strides[dim] * of.itemsize if size > 1 else 0  # then it can be any number
    if count >= records.SMALL and _wants_ranges(walker, loops, of.itemsize, size * abs(stride)):
        parts = min(get_num_threads(), _MAX_RANGES)
        cuts = pairwise([k * size // parts for k in range(parts + 1)])
        ranges = pack_all(
            IndexRange(low=low, length=high - low, is_all=False, stride=stride)
            for low, high in cuts
        )
        walker = _walker(scatter.combine, of, True)
        loops = _repeat_for_ranges(loops, parts)
    else:
        ranges = pack(IndexRange(low=0, length=size, is_all=True, stride=stride))
    operands = ScatterOperands(target=_TARGET, source=_SOURCE, index=_INDEX, ranges=ranges)
    return bind(walker.launch(loops, operands), count)


def _wants_ranges(walker: Walker, loops: Nest, width: int, line_bytes: int) -> bool:
    """Whether the lines are too few to share out, and threads would gain by ranges of each."""
    threads = get_num_threads()
    if threads == 1:
        return False
    _, walk = read_choice(walker.choose(loops))
    side_by_side = walk.column_dim != 0
    groups = math.prod(Loops.of(loops).shape[1:]) // (walk.columns if side_by_side else walk.rows)
    writes_whole_lines = side_by_side and walk.columns * width >= LINE
    return groups < threads and (writes_whole_lines or line_bytes > _RANGES_FROM_BYTES)


def _repeat_for_ranges(packed: Nest, parts: int) -> Nest:
    """The nest with one more dimension, outermost, along which only the table of ranges moves."""
    loops = Loops.of(packed)
    table = (0,) * len(loops.shape) + (size_of(IndexRange) // 8,)
    return loops._replace(
        shape=(*loops.shape, parts),
        strides=(*[(*each, 0) for each in loops.strides], table),
        speeds=(*loops.speeds, MAX_INT64),
    ).packed()


@implements(CopyAndScatter)
def plan_copy_and_scatter(
    primitive: CopyAndScatter,
    out: Spec,
    input: Spec,
    source: Spec,
    index: Spec,
    input_length: Spec,
    source_length: Spec,
) -> Launch | None:
    if out.dtype._is_narrow:  # those accumulate in a wider copy
        return None
    operands = CopyAndScatterOperands(
        out=out,
        input=input,
        source=source,
        index=index,
        input_length=input_length,
        source_length=source_length,
    )
    task = routines.scatter_kernel(primitive.combine, out.dtype, "copy_and_scatter")
    return launch_of(task, operands, traffic=6 * out.width + 8)


@implements(CheckIndices)
def plan_check(_: CheckIndices, index: Spec, size: Spec) -> Launch | None:
    if not index.layout.is_contiguous:
        return None
    operands = CheckOperands(index=index, size=size)
    return launch_of(kernel("indexing.scatter", "check_indices"), operands, traffic=4)
