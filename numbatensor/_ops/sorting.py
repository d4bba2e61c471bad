"""Sorting and searching, by NumPy.

Its vectorised sort has no stable form that gives indices. So a value of up to 32 bits is packed
with its position into one int64, and those keys are sorted: that is stable, and many times faster.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, overload

import numpy as np

from .._core import dtypes, formats
from .._core.arguments import dim_or_axis, existing_dim, integer, wrap_dim
from .._core.layout import SCALAR, row_major
from .._cpu.threads import over_rows
from .._engine.copying import copied
from .._engine.elementwise import apply_into
from .._engine.host import holding, readable, values
from .._engine.recipes import UnsupportedDtype
from .._engine.results import Median, Selected, Sort, Topk, deliver_both, host_only, require_host
from .._kinds import HOST_KINDS
from .._plan import table
from .._plan.backend import Array
from .._plan.rules import at_least_single
from .._tensor import Tensor, allocate, checked, host_array
from . import reductions
from .conversion import cast
from .factories import arange, full
from .gathering import gather, index_select
from .joining import cat

__all__ = ["argsort", "median", "sort", "topk", "unique"]

_FEW = 512
"""Fewer elements do not repay the packing."""
_MANY, _GROUP = 1 << 15, 32
"""From so many elements, `topk` looks at groups of this size first."""
_PREFIX = 64
"""So many columns tell most long rows apart."""
_INT64 = HOST_KINDS[dtypes.int64]


def ordered(op: str, input: Tensor) -> None:
    require_host(op, input)
    if input._kind.dtype.is_complex:
        raise UnsupportedDtype(f"{op}(): complex numbers have no order")


def _order(op: str, input: Tensor, dim: Any, descending: bool, count: int | None = None) -> Tensor:
    """The first `count` indices of the stable order along a dimension. NaN is the largest value."""
    ordered(op, input)
    layout, of = input._layout, input._kind.dtype
    dim = wrap_dim(integer(dim, op), layout.ndim, op)
    if not layout.ndim:
        return full((), 0)
    last = dim == layout.ndim - 1
    lines, length = input if last else input.movedim(dim, -1), layout.shape[dim]
    if layout.numel < _FEW or length >> 31:
        array = values(lines) if of is dtypes.bool_ else readable(lines)
        order = _stable_order(array, descending)[..., :count]
        indices = _held(order)
    else:
        keys = allocate(row_major(lines._layout.shape), _INT64)
        if of is dtypes.int64 and -(1 << 31) <= int(lines.amin()) <= int(lines.amax()) < 1 << 31:
            of = dtypes.int32
        if of.itemsize > 4 or of is dtypes.uint32:
            over_rows(partial(_rank, descending), values(lines), host_array(keys))
        else:
            packing = table.FLOAT_SORT_KEY if of.is_floating_point else table.SORT_KEY
            bits = cast(lines, dtypes.float32).view(dtypes.int32) if of.is_floating_point else lines
            apply_into(packing, keys, bits, arange(length), -descending)
        over_rows(partial(_sort_first, count), host_array(keys))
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
    return values(cast(tensor, at_least_single(tensor.dtype)))


def _stable_order(lines: Array, descending: bool) -> Array:
    if descending:
        return (lines.shape[-1] - 1) - lines[..., ::-1].argsort(kind="stable")[..., ::-1]
    return lines.argsort(kind="stable")


def _like(input: Tensor, result: Tensor) -> Tensor:
    """A sort's results have the input's strides, if those leave no gaps."""
    if input._layout is result._layout:
        return result
    layout = input._layout if formats.is_dense(input._layout) else row_major(input._layout.shape)
    return result if result._layout is layout else copied(result, layout, result._kind)


@host_only
def argsort(
    input: Tensor,
    dim: int = -1,
    descending: bool = False,
    *,
    stable: bool | None = False,
    axis: int | None = None,
) -> Tensor:
    """The indices that sort along a dimension. Equal values always keep their order."""
    dim = dim if axis is None else dim_or_axis(dim, axis, -1, "argsort")
    return _like(input, _order("argsort", input, dim, bool(descending)))


@host_only
def sort(
    input: Tensor,
    dim: int = -1,
    descending: bool = False,
    *,
    stable: bool | None = False,
    axis: int | None = None,
    out: Sequence[Tensor] | None = None,
) -> Selected:
    """The values in order along a dimension, and their indices. It is always stable."""
    dim = dim if axis is None else dim_or_axis(dim, axis, -1, "sort")
    indices = _order("sort", input, dim, bool(descending))
    return deliver_both(Sort(_like(input, gather(input, dim, indices)), _like(input, indices)), out)


def _leaders(input: Tensor, dim: int, largest: bool, count: int) -> Tensor:
    """As `_order`, but a long line is cut into groups first. Its best `count` values lie in the
    `count` groups with the best extremes, or in the few that are left over: only those are sorted.
    """
    ordered("topk", input)
    length = input._layout.shape[dim] if input._layout.numel >= _MANY else 0
    if not 0 < count * _GROUP * 4 <= length or input.dtype in dtypes.WIDE_UNSIGNED:
        return _order("topk", input, dim, largest, count)
    lines, grouped = input.movedim(dim, -1), length - length % _GROUP
    groups = lines[..., :grouped].unflatten(-1, (-1, _GROUP))
    extremes = groups.amax(-1) if largest else groups.amin(-1)
    if not largest and (extremes != extremes).any():  # a NaN hides its group's smallest value
        return _order("topk", input, dim, largest, count)
    # Back in their own order, so that equal values keep theirs.
    best = sort(_leaders(extremes, -1, largest, count)).values
    left_over = arange(grouped, length).expand(*lines.shape[:-1], -1)
    places = cat([(best[..., None] * _GROUP + arange(_GROUP)).flatten(-2), left_over], -1)
    order = _order("topk", gather(lines, -1, places), -1, largest, count)
    return gather(places, -1, order).movedim(-1, dim)


@host_only
def topk(
    input: Tensor,
    k: int,
    dim: int = -1,
    largest: bool = True,
    sorted: bool = True,
    *,
    axis: int | None = None,
    out: Sequence[Tensor] | None = None,
) -> Selected:
    """The `k` largest or smallest values along a dimension, always in order, and their indices."""
    dim = integer(dim if axis is None else dim_or_axis(dim, axis, -1, "topk"), "topk")
    length = (checked(input, "topk").shape or (1,))[wrap_dim(dim, input.ndim, "topk")]
    if not 0 <= integer(k, "topk") <= length:
        raise RuntimeError(f"topk(): k must be from 0 to {length}, got {k}")
    indices = _leaders(input, dim, bool(largest), int(k)).contiguous()
    return deliver_both(Topk(gather(input, dim, indices), indices), out)


@overload
def median(input: Tensor) -> Tensor: ...
@overload
def median(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> Selected: ...
@host_only
def median(
    input: Tensor, dim: Any = None, keepdim: bool = False, *, out: Any = None, **names: Any
) -> Any:
    """The lower middle value, or NaN if there is one; along a dimension, with its index."""
    ordered("median", input)
    dim, keepdim = reductions.renamed("median", dim, keepdim, names)  # type: ignore[arg-type]
    if dim is None:
        if keepdim or out is not None:
            raise TypeError("median(): keepdim and out need the argument dim")
        return _median_of_all(input)
    highest, place = reductions.max(input, integer(dim, "median"), True)
    middle = (input.shape[dim] - 1) // 2 if input.ndim else 0
    order = _order("median", input, dim, False, middle + 1)
    indices = place.where(highest != highest, order.narrow(dim, middle, 1) if input.ndim else order)
    found = gather(input, dim, indices.contiguous()), indices.contiguous()
    return deliver_both(Median(*[x if keepdim else x.squeeze(dim) for x in found]), out)


def _median_of_all(input: Tensor) -> Tensor:
    flat = sortable(input).flatten()
    if not len(flat) or (input.dtype.is_floating_point and np.isnan(flat).any()):
        return cast(full((), np.nan), input.dtype)
    flat.partition((len(flat) - 1) // 2)
    return holding(np.array(flat[(len(flat) - 1) // 2]), SCALAR, input.dtype)


@host_only
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """The distinct values or slices, always in order. Every NaN is distinct.

    If asked, it also gives where each element went, and how many there were of each.
    """
    ordered("unique", input)
    if dim is not None:
        dim = existing_dim(integer(dim, "unique"), input.ndim, "unique")
        if not input.numel() and (input.shape[dim] or input.shape.count(0) > 1):
            raise RuntimeError(f"unique(): only `dim` may have size 0, got the shape {input.shape}")
    # `np.unique` hashes, sorts stably, or makes a field of each column. All take far longer.
    if dim is None:
        flat = sortable(input).reshape(-1)
        order = (
            values(_order("unique", input.reshape(-1), 0, False)) if return_inverse else flat[:0]
        )
        run = flat[order] if return_inverse else np.sort(flat)
        is_first = np.ones(len(run), bool)
        np.not_equal(run[1:], run[:-1], out=is_first[1:])
        results = [_held(run[is_first], input.dtype)]
    else:
        order, is_first = _runs_of_rows(input.movedim(dim, 0)[..., None].flatten(1))
        results = [index_select(input, dim, _held(order[is_first])).contiguous()]
    if return_inverse:
        places = np.empty_like(order)
        places[order] = is_first.cumsum() - 1
        results.append(_held(places.reshape(input._layout.shape) if dim is None else places))
    if return_counts:
        results.append(_held(np.diff(np.flatnonzero(is_first), append=len(is_first))))
    return tuple(results) if len(results) > 1 else results[0]


def _held(array: Array, of: dtypes.dtype = dtypes.int64) -> Tensor:
    return holding(array, row_major(array.shape), of)


def _order_of_rows(rows: Array) -> Array:
    """Lexicographic and stable. Each row becomes one string of bytes that sorts as it does."""
    top = 8 * rows.itemsize - 1
    if rows.dtype.kind == "f":
        keys = np.add(rows, 0, order="C")  # -0.0 becomes 0.0
        keys[keys != keys] = np.nan  # of one sign
        keys = keys.view(f"i{rows.itemsize}")
        keys ^= keys >> top | -1 << top
    else:
        keys = rows ^ -1 << top if rows.dtype.kind == "i" else rows
    strings = keys.astype(keys.dtype.newbyteorder(">"), order="C").view(f"V{rows[0].nbytes}")
    return strings[:, 0].argsort(kind="stable")


def _runs_of_rows(matrix: Tensor) -> tuple[Array, Array]:
    """The rows' order, and which in that order differ from the one before."""
    order, is_first = np.arange(len(matrix)), np.ones(len(matrix), bool)
    for width in sorted({min(_PREFIX, matrix.shape[1]), matrix.shape[1]}) if len(matrix) else ():
        rows = sortable(matrix[:, :width])
        order = _order_of_rows(rows)
        run = rows[order]
        tied = np.flatnonzero(~(run[1:] != run[:-1]).any(1, out=is_first[1:]))
        earlier, later = (index_select(matrix, 0, _held(order[k])) for k in (tied, tied + 1))
        if earlier.equal(later) and not (run != run).any():
            break
    return order, is_first
