"""The distinct values of a tensor."""

from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array, existing_dim
from ..._dispatch.host import values
from ..._dispatch.masks import flat_nonzero
from ..._tensor.tensor import Tensor
from ..declaration import op
from ..indexing.gather import index_select
from .ordering import check_ordered, held, order_of, sortable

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
    if dim is not None:
        dim = existing_dim(dim, input.ndim, "unique")
        if not input.numel() and (input.shape[dim] or input.shape.count(0) > 1):
            raise RuntimeError(f"unique(): only `dim` may have size 0, got the shape {input.shape}")
    # `np.unique` hashes, sorts stably, or makes a field of each column. All take far longer.
    if dim is None:
        flat = sortable(input).reshape(-1)
        order = (
            values(order_of("unique", input.reshape(-1), 0, False)) if return_inverse else flat[:0]
        )
        run = flat[order] if return_inverse else np.sort(flat)
        is_first = np.ones(len(run), bool)
        np.not_equal(run[1:], run[:-1], out=is_first[1:])
        results = [held(run[is_first], input.dtype)]
    else:
        order, is_first = _runs_of_rows(input.movedim(dim, 0)[..., None].flatten(1))
        results = [index_select(input, dim, held(order[is_first])).contiguous()]
    if return_inverse:
        places = np.empty_like(order)
        places[order] = is_first.cumsum() - 1
        results.append(held(places.reshape(input._layout.shape) if dim is None else places))
    if return_counts:
        results.append(held(np.diff(np.flatnonzero(is_first), append=len(is_first))))
    return tuple(results) if len(results) > 1 else results[0]


@op
def unique_consecutive(
    input: Tensor, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
) -> Any:
    """One of each run of equal values or slices. It can also give the rest that `unique` does."""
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
