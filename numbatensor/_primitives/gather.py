"""Gathers. Each comes down to one index along one dimension, whose values the kernel checks.

Several index tensors first become one, which counts elements through memory.
"""

import struct
from collections.abc import Sequence
from functools import cache
from typing import Any

from .._backends.interface import Launch, Prepare, skip
from .._core import caches, dtypes, formats
from .._core.arguments import Ints, picker, wrap_dim
from .._core.layout import NUMBER, Layout, row_major, strided
from .._core.tensor_types import TensorType, same_device
from .._dispatch import elementwise_plans as elementwise
from .._planner import nest
from .._scalar.table import ADD_OFFSET
from .legacy import Plan

bounds, _word = struct.Struct("2q").pack, struct.Struct("q").pack


@cache
def _prepare(ttype: TensorType, index_width: int) -> Prepare:
    return ttype.backend.prepare_gather(ttype.width, index_width)


def _gather(
    ttype: TensorType,
    index_width: int,
    layout: Layout,
    source: Ints,
    index: Ints,
    size: int,
    step: int,
) -> Plan:
    """Given the strides over the result of the source and the index, and the indexed dimension."""
    if not layout.numel:
        return skip, layout, ttype, b""
    launch = _prepare(ttype, index_width)(nest.merge(layout.shape, None, layout, source, index))
    return launch, layout, ttype, bounds(size, step * ttype.width if size > 1 else 0)


def _check_index(op: str, ttype: TensorType, index: TensorType, any_dtype: bool = False) -> None:
    same_device(op, (ttype, index))
    if index.dtype not in (dtypes.int64, dtypes.int32) and not any_dtype:
        raise RuntimeError(f"{op}(): Expected dtype int32 or int64 for index, got {index.dtype}")


def by_element(dim: int, ttype: TensorType, source: Layout, of: TensorType, index: Layout) -> Plan:
    """For `gather`."""
    dim, shape = wrap_dim(dim, source.ndim, "gather"), source.shape or (1,)
    if index.numel and len(shape) != (index.ndim or 1):
        raise RuntimeError(
            "gather(): Index tensor must have the same number of dimensions as input tensor, "
            f"got shapes {list(index.shape)} and {list(source.shape)}"
        )
    for other, size in enumerate(index.shape if index.numel else ()):
        if size > shape[other] and other != dim:
            raise RuntimeError(
                f"gather(): Size does not match at dimension {other}: expected index "
                f"{list(index.shape)} to be no larger than input {list(shape)} apart from {dim}"
            )
    if of is not ttype.siblings[dtypes.int64]:
        _check_index("gather", ttype, of, any_dtype=not index.numel)
    strides = source.strides or (0,)
    still, layout = strides[:dim] + (0,) + strides[dim + 1 :], row_major(index.shape)
    return _gather(ttype, of.width, layout, still, index.strides, shape[dim], strides[dim])


def by_slice(dim: int, ttype: TensorType, source: Layout, of: TensorType, index: Layout) -> Plan:
    """For `index_select`."""
    dim = wrap_dim(dim, source.ndim, "index_select")
    if index.ndim > 1:
        raise IndexError(f"index_select(): Index is supposed to be a vector, got {index.shape}")
    if not source.ndim and index.numel != 1:
        raise RuntimeError(f"index_select(): a 0-d tensor takes 1 index, got {index.numel}")
    if of is not ttype.siblings[dtypes.int64]:
        _check_index("index_select", ttype, of)
    if not source.ndim:
        return _gather(ttype, of.width, row_major(()), (), (), 1, 0)
    shape, strides, after = source.shape, source.strides, dim + 1
    layout = row_major(shape[:dim] + (index.numel,) + shape[after:])
    places = (index.strides or (0,)) + (0,) * (source.ndim - after)
    still = strides[:dim] + (0,) + strides[after:]
    return _gather(ttype, of.width, layout, still, places, shape[dim], strides[dim])


def along(dim: int, ttype: TensorType, source: Layout, index: Layout) -> Plan:
    """For advanced indexing by one int64 index."""
    shape, strides, after = source.shape, source.strides, dim + 1
    sides = shape[:dim], strides[:dim], shape[after:], strides[after:]
    return _picked(ttype, source, index, *sides, shape[dim], strides[dim])


def _picked(
    ttype: TensorType,
    source: Layout,
    index: Layout,
    before: Ints,
    outer: Ints,
    after: Ints,
    inner: Ints,
    size: int,
    step: int,
) -> Plan:
    """The index's dimensions come between two groups of the source's: shapes, each with strides."""
    shape, still = before + index.shape + after, outer + (0,) * index.ndim + inner
    places = index.strides + (0,) * len(after)
    if index.is_standard and (source.is_standard or formats.descends(source, source.shape)):
        layout = row_major(shape)
    else:
        layout = formats.following(shape, (still, (0,) * len(before) + places))
    return _gather(ttype, 8, layout, still, places, size, step)


@caches.plans
def _groups(dims: Ints, ndim: int) -> tuple[Any, Any]:
    """What picks the dimensions that go before the indices' own, and those that go after."""
    rest = [dim for dim in range(ndim) if dim not in dims]
    place = dims[0] if dims[-1] - dims[0] < len(dims) else 0  # apart, they go to the front
    return picker(rest[:place]), picker(rest[place:])


Term = tuple[Launch, Layout, bytes, bytes]
"""What adds one index to the offsets so far, the layout of the sum, and a size and a stride."""
Offsets = tuple[bytes, list[Term]]
"""The offset to start from, and a term for each index."""


def _as_one(
    dims: Ints, ttype: TensorType, source: Layout, indices: Sequence[Layout]
) -> tuple[Offsets, int, int]:
    """Several indices as one, which is below a size and counts elements from a shift on."""
    of, low, high, terms = ttype.siblings[dtypes.int64], 0, 1, []
    so_far: Any = int
    layout, is_empty = NUMBER, False
    for dim, index in zip(dims, indices):
        size, stride = source.shape[dim], source.strides[dim]
        if index.is_standard and (layout is NUMBER or layout is index):
            launch, layout = (
                elementwise.contiguous(ADD_OFFSET, None, so_far, of, int, int)[0],
                index,
            )
        else:
            described = so_far, layout, of, index, int, NUMBER, int, NUMBER
            try:
                launch, _, _, layout = elementwise.strided(ADD_OFFSET, None, NUMBER, *described)
            except RuntimeError:
                shapes = ", ".join(str(list(each.shape)) for each in indices)
                raise IndexError(
                    "shape mismatch: indexing tensors could not be broadcast together with "
                    f"shapes {shapes}"
                ) from None
        terms.append((launch, layout, _word(size), _word(stride)))
        so_far, span = of, (size - 1) * stride
        low, high = (low + span, high) if span < 0 else (low, high + span)
        is_empty = is_empty or not size
    return (_word(-low), terms), 0 if is_empty else high - low, low


def across(dims: Ints, ttype: TensorType, source: Layout, *indices: Layout) -> tuple[Any, ...]:
    """For advanced indexing by several: how they become one, its size and shift, and the plan."""
    offsets, size, shift = _as_one(dims, ttype, source, indices)
    (before, after), shape, strides = _groups(dims, source.ndim), source.shape, source.strides
    sides = before(shape), before(strides), after(shape), after(strides)
    return offsets, size, shift, _picked(ttype, source, offsets[1][-1][1], *sides, size, 1)


def target(dims: Ints, ttype: TensorType, source: Layout, *indices: Layout) -> tuple[Any, ...]:
    """For writing through any number: how they become one, the target as seen with one indexed
    dimension, its shift, which dimension that is, and the shape of the indices."""
    if len(dims) == 1:
        return None, source, 0, dims[0], indices[0].shape
    offsets, size, shift = _as_one(dims, ttype, source, indices)
    (before, after), shape, strides = _groups(dims, source.ndim), source.shape, source.strides
    vector = strided(
        before(shape) + (size,) + after(shape), before(strides) + (1,) + after(strides)
    )
    return offsets, vector, shift, len(before(shape)), offsets[1][-1][1].shape
