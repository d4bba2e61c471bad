"""The implementations of gathers."""

from functools import cache
from typing import Any, NamedTuple

from ...._core import caches, dtypes
from ...._core.layout import Layout
from ...._core.records import pack_words
from ...._planner import nest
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
from ..loops.walkers import Walker, by_hand
from ..movement.plan import widen_elements
from ..runtime import memory
from ..runtime.launcher import bind, launcher

_ADD_OFFSET = TypedOp(ADD_OFFSET, Signature(dtypes.int64, (dtypes.int64,) * 4), (dtypes.int64,) * 5)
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


def _routine(width: int, index_width: int) -> routines.Routine:
    step = kernel("movement.strided_gather", "indexed_gather", width, index_width)
    return routines.single(step, (width, width, index_width, 1, 1))


@cache
def _walker(width: int, index_width: int, counted_width: int) -> Walker:
    """Its launch counts elements of `counted_width`, of which one index may pick several."""
    routine = _routine(width, index_width)
    index_traffic = index_width if width == counted_width else 0
    return Walker(records.GATHERING, lambda _: routine, (), width, 2 * counted_width, index_traffic)


@implements(Gather)
@implements(IndexSelect)
def plan_gather(
    gather: Gather | IndexSelect | Index, out: Spec, source: Spec, index: Spec
) -> Launch:
    layout = out.layout
    width = given_width = out.ttype.width
    source_strides, index_strides, size, stride = gather.lookup(source.layout, index.layout)
    loops = nest.merge(layout.shape, None, layout, source_strides, index_strides)
    if layout.numel >= records.SMALL:
        loops, width = widen_elements(loops, width)
    # The stride of a dimension of size 1 can be any number, even one too large for 64 bits.
    stride_bytes = stride * given_width if size > 1 else 0
    operands = GatherOperands(out=out, source=source, index=index, size=size, stride=stride_bytes)
    return _walker(width, index.ttype.width, given_width).launch(loops, operands)


@implements(Index)
def plan_index(primitive: Index, out: Spec, source: Spec, *indices: Spec) -> Launch | None:
    if len(indices) == 1:
        return plan_gather(primitive, out, source, indices[0])
    linear = Spec(indices[0].ttype, broadcast_indices(indices), indices[0].slot)
    find_offsets = plan_linear_index(primitive, linear, source, *indices)
    if find_offsets is None:
        return None
    gather = plan_gather(primitive, out, source, linear)
    picks = linear.layout.numel
    shift = linear_range(primitive.dims, source.layout)[0] * source.ttype.width

    def launch(count: int, result: int, address: int, *index_addresses: int) -> object:
        held = memory.allocate(8 * picks)
        offsets = held.address
        find_offsets(picks, offsets, address, *index_addresses)
        return gather(count, result, address + shift, offsets)

    return launch


@implements(LinearIndex)
def plan_linear_index(
    primitive: LinearIndex | Index, out: Spec, source: Spec, *indices: Spec
) -> Launch | None:
    """One elementwise launch for each index, which adds its offsets to those so far."""
    layout = out.layout
    terms: list[tuple[Launch, bytes, bytes]] = []
    for dim, index in zip(primitive.dims, indices):
        if index.layout.numel < layout.numel > _BROADCAST_AT_ONCE_MAX:
            return None
        add = _plan_addition(out, index.layout, bool(terms))
        size, stride = source.layout.shape[dim], source.layout.strides[dim]
        terms.append((add, pack_words([size]), pack_words([stride])))
    start = pack_words([-linear_range(primitive.dims, source.layout)[0]])

    def launch(count: int, offsets: int, _: int, *index_addresses: int) -> bool:
        so_far: Any = start
        for (add, size, stride), index in zip(terms, index_addresses):
            add(count, offsets, so_far, index, size, stride)
            so_far = offsets
        return True

    return launch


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
