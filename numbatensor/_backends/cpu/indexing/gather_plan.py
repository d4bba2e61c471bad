"""The implementations of gathers."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from ...._core import caches, dtypes
from ...._core.arguments import Ints
from ...._core.integers import ceil_div
from ...._core.layout import Layout
from ...._core.records import pack_words
from ...._jit.kernel import Kernel
from ...._planner import nest
from ...._planner.nest import Loops, Nest
from ...._primitives.indexing.gather import (
    Gather,
    Index,
    IndexSelect,
    LinearIndex,
    Take,
    broadcast_indices,
    linear_range,
)
from ...._primitives.spec import Operand, Spec
from ...._scalar.op import TypedOp
from ...._scalar.rules import Signature
from ...._scalar.table import ADD_OFFSET
from ...interface import Backend, Launch
from ...registry import loop_on
from .. import implements, kernel
from ..loops import records, routines
from ..loops.records import Window
from ..loops.walkers import Walker, by_hand
from ..movement.plan import widen_elements
from ..runtime import memory
from ..runtime.abi import LANE, LINE
from ..runtime.launcher import bind, launch_on, launcher

_ADD_OFFSET = TypedOp(ADD_OFFSET, Signature(dtypes.int64, (dtypes.int64,) * 4), (dtypes.int64,) * 5)
_PICK_TRAFFIC = 8
"""Picking one element takes as long as moving so many more bytes would."""
_SMALL_BLOCK = 256
"""A block of fewer elements does not repay the cost of visiting it."""
_LEAST_BLOCKS = 16
"""Blocks are made small enough for the threads to have so many."""
_LEAST_BLOCK_BYTES = 16 << 10
_MOST_BLOCK_BYTES = 512 << 10
"""A step cannot read indices beyond its block, so a large one is prefetched more of the time."""
_LONGEST_RUN_BYTES = 16 << 10
"""Longer runs are cut, so that the prefetch of the next one is not too early."""
STREAM_FROM_ROW_BYTES = 1024
"""In a row of this length, the partial lines at its ends do not matter to streaming."""
_PANEL_BYTES = 256 << 10
"""The most of the source that is copied together, to stay in the second-level cache."""
_PANEL_ROW_BYTES = 256
"""Memory gives pieces of this size at nearly its full speed."""
_PANEL_COLUMNS_STEP = LANE
"""A panel has a multiple of so many columns, which fill whole lanes at any width."""
_LEAST_PICKS_PER_ELEMENT = 4
"""A panel repays its copy if the indices pick at least one in so many of its elements."""
_BROADCAST_AT_ONCE_MAX = 1 << 14
"""The elements of a linear index. With more, it pays to add small indices before they broadcast."""


class GatherOperands(NamedTuple):
    """They are the step's windows too. The last two are numbers, in place of a window's address."""

    out: Operand
    source: Operand
    index: Operand
    size: Operand
    stride: Operand
    """In bytes, along the dimension that the index runs over."""


class PanelWindows(NamedTuple):
    """`GatherOperands`, and a buffer."""

    out: Window
    source: Window
    indices: Window
    size: Window
    stride: Window
    panel: Window


class Blocks(NamedTuple):
    """The step of a large gather, and the blocks that suit it."""

    step: Kernel
    columns: int
    rows: int
    streaming: int
    panel_elements: int = 0


Offsets = tuple[bytes, tuple[tuple[Launch, bytes, bytes], ...]]
"""How to make a linear index: a number to start from, and a launch that adds each index's offsets,
with the size and the stride of its dimension."""


class _Stages(NamedTuple):
    """A gather by several indices, which first become one linear index."""

    offsets: Offsets
    gather: Launch
    picks: int
    """The elements of the linear index."""
    shift: int
    """The bytes from the source's first element to the lowest that the indices can reach."""


def _routine(width: int, index_width: int) -> routines.Routine:
    step = kernel("movement.strided_gather", "indexed_gather", width, index_width)
    return routines.single(step, (width, width, index_width, 1, 1))


@cache
def _walker(width: int, index_width: int, counted_width: int) -> Walker:
    """Its launch counts elements of `counted_width`, of which one index may pick several."""
    routine = _routine(width, index_width)
    traffic = _traffic(counted_width, index_width if width == counted_width else 0)
    return Walker(records.GATHERING, lambda _: routine, (), width, traffic)


def _traffic(width: int, index_width: int) -> int:
    """For one element. The index has no width if each of its elements serves many."""
    return 2 * width + index_width + (_PICK_TRAFFIC if index_width else 0)


@implements(Gather)
@implements(IndexSelect)
def plan_gather(
    gather: Gather | IndexSelect | Index, out: Spec, source: Spec, index: Spec
) -> Launch:
    layout = out.layout
    width = given_width = out.ttype.width
    source_strides, index_strides, size, stride = gather.lookup(source.layout, index.layout)
    loops = nest.merge(layout.shape, None, layout, source_strides, index_strides)
    # The stride of a dimension of size 1 can be any number, even one too large for 64 bits.
    stride_bytes = stride * given_width if size > 1 else 0
    operands = GatherOperands(out=out, source=source, index=index, size=size, stride=stride_bytes)
    if layout.numel >= records.SMALL:
        loops, width = widen_elements(loops, width)
        if launch := _plan_large(loops, operands, width):
            return launch
    return _walker(width, index.ttype.width, given_width).launch(loops, operands)


def _plan_large(whole: Nest, operands: Any, width: int) -> Launch | None:
    """The launch of a step for large gathers, if one suits. The nest counts in `width`."""
    loops = Loops.of(whole)
    all_columns, all_rows, *batch = loops.shape
    given_width, index_width = operands.out.ttype.width, operands.index.ttype.width
    if loops.inner_strides[0] != 1 or all_columns * all_rows < _SMALL_BLOCK or not operands.size:
        return None
    blocks = _choose_blocks(loops, width, index_width, operands.size, operands.stride)
    if blocks is None:
        return None
    buffers = [width] if blocks.panel_elements else []
    routine = routines.single(blocks.step, (width, width, index_width, 1, 1), *buffers)
    walk = records.Walk(columns=blocks.columns, rows=blocks.rows, streaming=blocks.streaming)
    units = ceil_div(all_columns, blocks.columns) * ceil_div(all_rows, blocks.rows)
    index_columns, index_rows, *_ = loops.strides[2]
    traffic = _traffic(given_width, index_width if index_columns and index_rows else 0)
    program = by_hand(
        "walk_blocks", routine, walk, blocks.panel_elements, traffic, units * math.prod(batch)
    )
    return launch_on(program + whole, operands)


def _choose_blocks(
    loops: Loops, width: int, index_width: int, size: int, stride: int
) -> Blocks | None:
    all_columns, all_rows = loops.shape[:2]
    (_, out_row), (source_column, source_row), (index_column, index_row) = [
        each[:2] for each in loops.strides
    ]
    share = math.prod(loops.shape) * width // _LEAST_BLOCKS
    budget = min(max(share, _LEAST_BLOCK_BYTES), _MOST_BLOCK_BYTES) // width
    row_bytes = all_columns * width
    streams = row_bytes % LINE == 0 or row_bytes >= STREAM_FROM_ROW_BYTES
    streaming = records.STREAM_BY_STEP if streams else records.STREAM_NEVER

    if index_column == 0 and source_column == 1:
        step = kernel("indexing.gather_runs", "gather_runs", index_width)
        if out_row == all_columns:
            streaming = records.STREAM_BY_STEP
        columns = min(all_columns, _LONGEST_RUN_BYTES // width)
        return Blocks(step, columns, min(all_rows, budget // columns), streaming)

    if (
        source_column == index_row == 0
        and out_row == all_columns
        and row_bytes <= LANE
        and stride >= 0
        and (size - 1) * stride + width <= source_row * width <= LANE
    ):
        step = kernel("indexing.gather_runs", "shuffle_rows", index_width)
        return Blocks(step, all_columns, min(all_rows, budget // all_columns), records.STREAM_NEVER)

    if index_column != 1:
        return None
    if source_column == 0 and stride == width:
        step = kernel("indexing.gather_elements", "gather_along_rows", width, index_width)
        columns = min(all_columns, budget & -LINE)
        return Blocks(step, columns, min(all_rows, budget // columns), streaming)

    most = min(_PANEL_ROW_BYTES, _PANEL_BYTES // size) // width & -_PANEL_COLUMNS_STEP
    if (
        source_column == 1
        and source_row == 0
        and most
        and all_columns >= _PANEL_COLUMNS_STEP
        and size <= all_rows * _LEAST_PICKS_PER_ELEMENT
    ):
        step = kernel("indexing.gather_elements", "gather_down_columns", width, index_width)
        columns = min(all_columns, most)
        rows = min(all_rows, max(budget // columns, size * _LEAST_PICKS_PER_ELEMENT))
        return Blocks(step, columns, rows, records.STREAM_BY_STEP, size * columns)
    return None


@implements(Index)
def plan_index(primitive: Index, out: Spec, source: Spec, *indices: Spec) -> Launch | None:
    if len(indices) == 1:
        return plan_gather(primitive, out, source, indices[0])
    linear = Spec(indices[0].ttype, broadcast_indices(indices), indices[0].slot)
    offsets = _plan_offsets(primitive.dims, linear, source.layout, indices)
    if offsets is None:
        return None
    stages = _Stages(
        offsets=offsets,
        gather=plan_gather(primitive, out, source, linear),
        picks=linear.layout.numel,
        shift=linear_range(primitive.dims, source.layout)[0] * source.ttype.width,
    )
    launch: Launch = bind(_gather_in_stages, stages)
    return launch


def _gather_in_stages(stages: _Stages, count: int, out: int, source: int, *indices: int) -> object:
    offsets, gather, picks, shift = stages
    held = memory.allocate(8 * picks)
    linear = held if isinstance(held, bytearray) else held.address  # a launch takes either
    _add_offsets(offsets, picks, linear, indices)
    return gather(count, out, source + shift, linear)


@implements(LinearIndex)
def plan_linear_index(
    primitive: LinearIndex, out: Spec, source: Spec, *indices: Spec
) -> Launch | None:
    offsets = _plan_offsets(primitive.dims, out, source.layout, indices)
    if offsets is None:
        return None
    return lambda count, linear, _, *given: _add_offsets(offsets, count, linear, given)


def _plan_offsets(dims: Ints, out: Spec, source: Layout, indices: Sequence[Spec]) -> Offsets | None:
    terms: list[tuple[Launch, bytes, bytes]] = []
    for dim, index in zip(dims, indices):
        if index.layout.numel < out.layout.numel > _BROADCAST_AT_ONCE_MAX:
            return None
        add = _plan_addition(out, index.layout, bool(terms))
        terms.append((add, pack_words([source.shape[dim]]), pack_words([source.strides[dim]])))
    return pack_words([-linear_range(dims, source)[0]]), tuple(terms)


def _add_offsets(offsets: Offsets, count: int, linear: Any, indices: Ints) -> bool:
    so_far, terms = offsets
    for (add, size, stride), index in zip(terms, indices):
        add(count, linear, so_far, index, size, stride)
        so_far = linear
    return True


def _plan_addition(out: Spec, index: Layout, accumulates: bool) -> Launch:
    """Unless it `accumulates` in place, the offsets so far are one number."""
    layout = out.layout
    if index is layout:
        return _flat_addition(out.ttype.backend, accumulates)
    loops = nest.merge(layout.shape, None, layout, layout if accumulates else 0, index, 0, 0)
    return loop_on(out.ttype.backend, _ADD_OFFSET).strided(loops)


@caches.small
def _flat_addition(cpu: Backend, accumulates: bool) -> Launch:
    return loop_on(cpu, _ADD_OFFSET).flat((1, int(accumulates), 1, 0, 0))


@implements(Take)
def plan_take(_: Take, out: Spec, vector: Spec, index: Spec, size: Spec, stride: Spec) -> Launch:
    operands = GatherOperands(out=out, source=vector, index=index, size=size, stride=stride)
    strides = GatherOperands(out=(1,), source=(0,), index=(1,), size=(0,), stride=(0,))
    routine = _routine(out.width, index.width)
    walk = records.Walk(columns=records.SMALL, rows=1)
    program = by_hand("walk_flat", routine, walk, 0, 2 * out.width + index.width)
    return bind(launcher(), (program + nest.Loops((1,), strides).packed(), operands))
