"""Sorting and selection, by NumPy.

Its vectorised sort has no stable form that gives indices. So a value of up to 32 bits is packed
with its position into one int64, and those keys are sorted: that is stable, and many times faster.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, overload

import numpy as np

from ..._core import dtypes, formats
from ..._core.arguments import Array, wrap_dim
from ..._core.dtypes import dtype as DType
from ..._core.layout import SCALAR, row_major
from ..._dispatch.copying import cast, copied, in_rows
from ..._dispatch.elementwise import apply
from ..._dispatch.host import by_rows, holding, readable, values
from ..._dispatch.outputs import copy_to_out
from ..._primitives.plans import UnsupportedDtype, refuse_float8
from ..._scalar import rules
from ..._scalar.library import parts
from ..._scalar.op import Op
from ..._tensor.tensor import Tensor, allocate
from ..._tensor.types import HOST_TYPES
from ..creation.factories import filled
from ..creation.ranges import counting
from ..declaration import op
from ..indexing.gather import gather
from ..manipulation.joining import cat
from ..results import Median, Selected, Sort, Topk

_FEW = 512
"""Fewer elements do not repay the packing."""
_MANY, _GROUP = 1 << 15, 32
"""From so many elements, `topk` looks at groups of this size first."""
_INT64 = HOST_TYPES[dtypes.int64]
_SORT_KEY = Op("sort_key", 3, parts.sort_key, rules.keying, (dtypes.int64,), is_step=True)
_FLOAT_SORT_KEY = Op(
    "float_sort_key", 3, parts.float_sort_key, rules.keying, (dtypes.int64,), is_step=True
)


def held(array: Array, of: DType = dtypes.int64) -> Tensor:
    return holding(array, row_major(array.shape), of)


def check_ordered(name: str, input: Tensor) -> None:
    refuse_float8(name, input._type.dtype)
    if input._type.dtype.is_complex:
        raise UnsupportedDtype(f"{name}(): complex numbers have no order")


def order_of(
    name: str, input: Tensor, dim: int, descending: bool, count: int | None = None
) -> Tensor:
    """The first `count` indices of the stable order along a dimension. NaN is the largest value."""
    check_ordered(name, input)
    layout, of = input._layout, input._type.dtype
    dim = wrap_dim(dim, layout.ndim, name)
    if not layout.ndim:
        return input.new_zeros((), dtype=dtypes.int64)
    last = dim == layout.ndim - 1
    lines, length = input if last else input.movedim(dim, -1), layout.shape[dim]
    if layout.numel < _FEW or length >> 31:
        array = values(lines) if of is dtypes.bool_ else readable(lines)
        order = _stable_order(array, descending)[..., :count]
        indices = held(order)
    else:
        keys = allocate(row_major(lines._layout.shape), _INT64)
        if of is dtypes.int64 and -(1 << 31) <= int(lines.amin()) <= int(lines.amax()) < 1 << 31:
            of = dtypes.int32
        if of.itemsize > 4 or of is dtypes.uint32:
            by_rows(partial(_rank, descending), values(lines), keys)
        else:
            packing = _FLOAT_SORT_KEY if of.is_floating_point else _SORT_KEY
            bits = cast(lines, dtypes.float32).view(dtypes.int32) if of.is_floating_point else lines
            apply(packing, keys, bits, counting(length, _INT64), -descending)
        by_rows(partial(_sort_first, count), keys)
        indices = keys[..., :count] & 0xFFFFFFFF
    return indices if last else indices.movedim(-1, dim)


def _rank(descending: bool, lines: Array, keys: Array) -> None:
    """Keys for wide values: an unstable sort ranks them, and the ranks stand in for them."""
    order = lines.argsort()
    run = np.take_along_axis(lines, order, -1)
    earlier = run[..., :-1]
    keys[..., 0] = 0
    np.cumsum((run[..., 1:] != earlier) & (earlier == earlier), -1, out=keys[..., 1:])
    keys *= -(1 << 32) if descending else 1 << 32
    keys |= order


def _sort_first(count: int | None, keys: Array) -> None:
    if count is not None and 0 < count < keys.shape[-1]:
        keys.partition(count - 1)
    keys[..., :count].sort()


def sortable(tensor: Tensor) -> Array:
    """With AVX-512, NumPy 2.4 can leave float16 unsorted, so that is widened."""
    return values(cast(tensor, tensor.dtype._opmath))


def _stable_order(lines: Array, descending: bool) -> Array:
    if descending:
        return (lines.shape[-1] - 1) - lines[..., ::-1].argsort(kind="stable")[..., ::-1]
    return lines.argsort(kind="stable")


def _like(input: Tensor, result: Tensor) -> Tensor:
    """A sort's results have the input's strides, if those leave no gaps."""
    layout = input._layout if formats.is_dense(input._layout) else row_major(input._layout.shape)
    same = result._layout.strides == layout.strides
    return result if same else copied(result, layout, result._type)


@op(axis=True, host_only=True)
def argsort(
    input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool | None = False
) -> Tensor:
    """The indices that sort along a dimension. Equal values always keep their order."""
    return _like(input, order_of("argsort", input, dim, bool(descending)))


@op(axis=True, out="copy", host_only=True)
def sort(
    input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool | None = False
) -> Selected:
    """The values in order along a dimension, and their indices. It is always stable."""
    indices = order_of("sort", input, dim, bool(descending))
    return Sort(_like(input, gather(input, dim, indices)), _like(input, indices))


@op(out="copy", host_only=True)
def msort(input: Tensor) -> Tensor:
    """The values in order along dimension 0."""
    return sort(input, 0).values


def _leaders(input: Tensor, dim: int, largest: bool, count: int) -> Tensor:
    """As `order_of`, but a long line is cut into groups first. Its best `count` values lie in the
    `count` groups with the best extremes, or in the few that are left over: only those are sorted.
    """
    check_ordered("topk", input)
    length = input._layout.shape[dim] if input._layout.numel >= _MANY else 0
    if not 0 < count * _GROUP * 4 <= length or input.dtype in dtypes.WIDE_UNSIGNED:
        return order_of("topk", input, dim, largest, count)
    lines, grouped = input.movedim(dim, -1), length - length % _GROUP
    groups = lines[..., :grouped].unflatten(-1, (-1, _GROUP))
    extremes = groups.amax(-1) if largest else groups.amin(-1)
    if not largest and (extremes != extremes).any():  # a NaN hides its group's smallest value
        return order_of("topk", input, dim, largest, count)
    # Back in their own order, so that equal values keep theirs.
    best = sort(_leaders(extremes, -1, largest, count)).values
    left_over = counting(length - grouped, _INT64, grouped).expand(*lines.shape[:-1], -1)
    places = cat([(best[..., None] * _GROUP + counting(_GROUP, _INT64)).flatten(-2), left_over], -1)
    order = order_of("topk", gather(lines, -1, places), -1, largest, count)
    return gather(places, -1, order).movedim(-1, dim)


@op(axis=True, out="copy", host_only=True)
def topk(
    input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True
) -> Selected:
    """The `k` largest or smallest values along a dimension, always in order, and their indices."""
    length = (input._layout.shape or (1,))[wrap_dim(dim, input._layout.ndim, "topk")]
    if not 0 <= k <= length:
        raise RuntimeError(f"topk(): k must be from 0 to {length}, got {k}")
    indices = in_rows(_leaders(input, dim, bool(largest), k))
    return Topk(gather(input, dim, indices), indices)


@overload
def median(input: Tensor) -> Tensor: ...
@overload
def median(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> Selected: ...
@op(axis=True, host_only=True)
def median(input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Any = None) -> Any:
    """The lower middle value, or NaN if there is one; along a dimension, with its index."""
    check_ordered("median", input)
    if dim is None:
        if keepdim or out is not None:
            raise TypeError("median(): keepdim and out need the argument dim")
        return _median_of_all(input)
    highest, place = input.max(dim, True)
    middle = (input.shape[dim] - 1) // 2 if input.ndim else 0
    order = order_of("median", input, dim, False, middle + 1)
    indices = place.where(highest != highest, order.narrow(dim, middle, 1) if input.ndim else order)
    found = gather(input, dim, indices.contiguous()), indices.contiguous()
    return copy_to_out("median", Median(*[x if keepdim else x.squeeze(dim) for x in found]), out)


def _median_of_all(input: Tensor) -> Tensor:
    flat = sortable(input).flatten()
    if not len(flat) or (input.dtype.is_floating_point and np.isnan(flat).any()):
        return cast(filled("median", SCALAR, HOST_TYPES[dtypes.float32], math.nan), input.dtype)
    flat.partition((len(flat) - 1) // 2)
    return holding(np.array(flat[(len(flat) - 1) // 2]), SCALAR, input.dtype)
