"""The distinct values of a tensor."""

from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array, existing_dim
from ..._core.layout import row_major
from ..._dispatch.copying import cast, cloned, in_rows
from ..._dispatch.ordering import integer_range, runs, tallied
from ..._scalar.table import REAL
from ..._tensor.tensor import Tensor, allocate, transient_array, view_of
from ..._tensor.types import HOST, HOST_TYPES
from ..creation.factories import filled
from ..declaration import op
from ..indexing.gather import index_select
from ..indexing.masks import flat_nonzero
from .ordering import as_keys, check_ordered, from_keys, held, places, sortable

_INT64 = HOST_TYPES[dtypes.int64]
_MANY = 1 << 11
"""From so many integers, those of a narrow range are counted rather than sorted."""
_PREFIX = 64
"""So many columns tell most long rows apart."""


@op(host_only=True)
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
    check_ordered("unique", input)
    if dim is None and input._layout.numel:
        results = _distinct(in_rows(as_keys(input)), return_inverse, return_counts)
        results[0] = from_keys(results[0], input._type.dtype)
        return tuple(results) if len(results) > 1 else results[0]
    source = input.reshape(-1) if dim is None else input
    axis = existing_dim(dim or 0, source.ndim, "unique")
    if not source.numel() and (source.shape[axis] or source.shape.count(0) > 1):
        raise RuntimeError(f"unique(): only `dim` may have size 0, got the shape {input.shape}")
    # `np.unique` makes a field of each column, which takes far longer.
    order, is_first = _runs_of_rows(source.movedim(axis, 0)[..., None].flatten(1))
    results = [index_select(source, axis, held(order[is_first])).contiguous()]
    if return_inverse:
        inverse = np.empty_like(order)
        inverse[order] = is_first.cumsum() - 1
        results.append(held(inverse.reshape(input._layout.shape) if dim is None else inverse))
    if return_counts:
        results.append(held(np.diff(np.flatnonzero(is_first), append=len(is_first))))
    return tuple(results) if len(results) > 1 else results[0]


def _distinct(keys: Tensor, with_inverse: bool, with_counts: bool) -> list[Tensor]:
    count, ttype = keys._layout.numel, keys._type
    if count >= _MANY and not ttype.dtype.is_floating_point:
        low, high = integer_range(keys)
        if high - low < count:
            return _by_counting(keys, low, high, with_inverse, with_counts)
    flat = view_of(keys, row_major((count,)))
    if not with_inverse:  # with no positions to carry, NumPy's vectorised sort is the quicker
        line = cloned(flat)
        transient_array(line).sort()
        return runs(line, None, None, with_counts)
    line, order = places("unique", flat, 0, 0, count)
    return runs(line, allocate(row_major(keys._layout.shape), _INT64), order, with_counts)


def _by_counting(
    keys: Tensor, low: int, high: int, with_inverse: bool, with_counts: bool
) -> list[Tensor]:
    counts = tallied(filled("unique", row_major((high - low + 1,)), _INT64, 0), keys, low)
    is_present = cast(counts, dtypes.bool_)
    present = flat_nonzero(is_present)
    results = [present + low]
    if with_inverse:
        results.append(
            (is_present.cumsum(0) - 1).take(cast(keys - low if low else keys, dtypes.int64))
        )
    return [*results, counts.take(present)] if with_counts else results


@op
def unique_consecutive(
    input: Tensor, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
) -> Any:
    """One of each run of equal values or slices. It can also give the rest that `unique` does."""
    of, layout = input._type.dtype, input._layout
    if dim is None and layout.numel and input._type.backend is HOST and of in REAL:
        inverse = allocate(row_major(layout.shape), _INT64) if return_inverse else None
        results = runs(in_rows(as_keys(input)), inverse, None, return_counts)
        results[0] = from_keys(results[0], of)
        return tuple(results) if len(results) > 1 else results[0]
    axis = 0 if dim is None else existing_dim(dim, input.ndim, "unique_consecutive")
    source = input.reshape(-1) if dim is None else input
    if not source.numel() and (source.shape[axis] or source.shape.count(0) > 1):
        raise RuntimeError(f"unique_consecutive(): only `dim` may have size 0, got {input.shape}")
    slices = source.movedim(axis, 0)[..., None].flatten(1)
    is_first = slices.new_ones(len(slices), dtype=dtypes.bool_)
    is_first[1:] = (slices[1:] != slices[:-1]).any(1).bool()
    starts = flat_nonzero(is_first)
    results = [index_select(source, axis, starts)]
    if return_inverse:
        results.append((is_first.cumsum(0) - 1).view(input.shape if dim is None else len(slices)))
    if return_counts:
        results.append(starts.diff(append=starts.new_full((1,), len(slices))))
    return tuple(results) if len(results) > 1 else results[0]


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
        earlier, later = (index_select(matrix, 0, held(order[k])) for k in (tied, tied + 1))
        if earlier.equal(later) and not (run != run).any():
            break
    return order, is_first
