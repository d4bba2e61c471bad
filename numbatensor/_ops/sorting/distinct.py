"""The distinct values of a tensor."""

from array import array
from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array, Ints, existing_dim
from ..._core.layout import row_major
from ..._dispatch.copying import cast, clone_of, in_rows
from ..._dispatch.producing import empty
from ..._dispatch.runner import run, run_flat
from ..._primitives.sort import CountRuns, EncodeRuns, Sort
from ..._primitives.spec import decomposes
from ..._scalar.table import REAL
from ..._tensor.tensor import Tensor, transient_array, view_of
from ..declaration import op
from ..indexing.gather import index_select
from ..indexing.masks import flat_nonzero
from .histograms import count_integers, integer_range
from .ordering import as_keys, check_ordered, from_keys, index_tensor, sortable_array

_COUNT_RUNS = CountRuns()
_ENCODE_RUNS = EncodeRuns()
_ASCENDING = Sort(dim=0, descending=False, with_values=True)
_COUNTING_MIN_NUMEL = 1 << 11
"""From so many integers, those of a narrow range are counted rather than sorted."""
_PREFIX_COLUMNS = 64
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
        results = _unique_keys(in_rows(as_keys(input)), return_inverse, return_counts)
        results[0] = from_keys(results[0], input._type.dtype)
        return tuple(results) if len(results) > 1 else results[0]
    source = input.reshape(-1) if dim is None else input
    axis = existing_dim(dim or 0, source.ndim, "unique")
    if not source.numel() and (source.shape[axis] or source.shape.count(0) > 1):
        raise RuntimeError(f"unique(): only `dim` may have size 0, got the shape {input.shape}")
    # `np.unique` makes a field of each column, which takes far longer.
    order, is_first = _runs_of_rows(source.movedim(axis, 0)[..., None].flatten(1))
    results = [index_select(source, axis, index_tensor(order[is_first])).contiguous()]
    if return_inverse:
        inverse = np.empty_like(order)
        inverse[order] = is_first.cumsum() - 1
        results.append(
            index_tensor(inverse.reshape(input._layout.shape) if dim is None else inverse)
        )
    if return_counts:
        results.append(index_tensor(np.diff(np.flatnonzero(is_first), append=len(is_first))))
    return tuple(results) if len(results) > 1 else results[0]


def _unique_keys(keys: Tensor, with_inverse: bool, with_counts: bool) -> list[Tensor]:
    count = keys._layout.numel
    if count >= _COUNTING_MIN_NUMEL and not keys._type.dtype.is_floating_point:
        low, high = integer_range(keys)
        if high - low < count:
            return _unique_by_counting(keys, low, high, with_inverse, with_counts)
    flat = view_of(keys, row_major((count,)))
    if not with_inverse:  # with no indices to carry, NumPy's vectorised sort is the quicker
        line = clone_of(flat)
        transient_array(line).sort()
        return _encode_runs(line, None, with_counts)
    order, line = run(_ASCENDING, flat)
    return _encode_runs(line, keys._layout.shape, with_counts, order)


def _unique_by_counting(
    keys: Tensor, low: int, high: int, with_inverse: bool, with_counts: bool
) -> list[Tensor]:
    counts = count_integers("unique", keys, high - low + 1, low)
    is_present = cast(counts, dtypes.bool_)
    present = flat_nonzero(is_present)
    results = [present + low]
    if with_inverse:
        bins = cast(keys - low if low else keys, dtypes.int64)
        results.append((is_present.cumsum(0) - 1).take(bins))
    return [*results, counts.take(present)] if with_counts else results


def _encode_runs(
    keys: Tensor, inverse_shape: Ints | None, with_counts: bool, order: Tensor | None = None
) -> list[Tensor]:
    """The first key of each run of equals, and then the inverse and the counts if they are wanted.

    The keys are contiguous. If they have been sorted, `order` has the index that each came from.
    """
    length = keys._layout.numel
    found = array("q", [0])
    run_flat(_COUNT_RUNS, keys, length, found)
    layout = row_major((found[0],))
    int64 = keys._type.siblings[dtypes.int64]
    values = empty(layout, keys._type)
    inverse = None if inverse_shape is None else empty(row_major(inverse_shape), int64)
    counts = empty(layout, int64) if with_counts else None
    run_flat(_ENCODE_RUNS, keys, length, found[0], values, counts, inverse, order)
    return [each for each in (values, inverse, counts) if each is not None]


def _begins_run(rows: Tensor) -> Tensor:
    """Whether each row of a matrix differs from the one before."""
    begins = rows.new_ones(len(rows), dtype=dtypes.bool_)
    begins[1:] = (rows[1:] != rows[:-1]).any(1).bool()
    return begins


def _run_lengths(starts: Tensor, length: int) -> Tensor:
    return starts.diff(append=starts.new_full((1,), length))


@decomposes(CountRuns)
def _count_runs(_: CountRuns, input: Tensor, length: int, found: Any) -> None:
    found[0] = int(_begins_run(input.view(length, 1)).sum())


@decomposes(EncodeRuns)
def _encode_runs_by_masks(
    _: EncodeRuns,
    input: Tensor,
    length: int,
    runs: int,
    values: Tensor,
    counts: Tensor | None,
    inverse: Tensor | None,
    order: Tensor | None,
) -> None:
    begins = _begins_run(input.view(length, 1))
    starts = flat_nonzero(begins)
    values.copy_(input.take(starts))
    if counts is not None:
        counts.copy_(_run_lengths(starts, length))
    if inverse is not None:
        inverse.view(-1)[... if order is None else order] = begins.cumsum(0) - 1


@op
def unique_consecutive(
    input: Tensor, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
) -> Any:
    """One of each run of equal values or slices. It can also give the rest that `unique` does."""
    of = input._type.dtype
    layout = input._layout
    if dim is None and layout.numel and of in REAL:
        inverse_shape = layout.shape if return_inverse else None
        results = _encode_runs(in_rows(as_keys(input)), inverse_shape, return_counts)
        results[0] = from_keys(results[0], of)
        return tuple(results) if len(results) > 1 else results[0]
    axis = 0 if dim is None else existing_dim(dim, input.ndim, "unique_consecutive")
    source = input.reshape(-1) if dim is None else input
    if not source.numel() and (source.shape[axis] or source.shape.count(0) > 1):
        raise RuntimeError(f"unique_consecutive(): only `dim` may have size 0, got {input.shape}")
    slices = source.movedim(axis, 0)[..., None].flatten(1)
    is_first = _begins_run(slices)
    starts = flat_nonzero(is_first)
    results = [index_select(source, axis, starts)]
    if return_inverse:
        results.append((is_first.cumsum(0) - 1).view(input.shape if dim is None else len(slices)))
    if return_counts:
        results.append(_run_lengths(starts, len(slices)))
    return tuple(results) if len(results) > 1 else results[0]


def _order_of_rows(rows: Array) -> Array:
    """The stable lexicographic order. Each row becomes a string of bytes that sorts as it does."""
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
    count, columns = matrix.shape
    order = np.arange(count)
    is_first = np.ones(count, bool)
    if not count:
        return order, is_first
    # A prefix settles the order, unless rows that tie in it differ further on.
    for width in sorted({min(_PREFIX_COLUMNS, columns), columns}):
        rows = sortable_array(matrix[:, :width])
        order = _order_of_rows(rows)
        in_order = rows[order]
        tied = np.flatnonzero(~(in_order[1:] != in_order[:-1]).any(1, out=is_first[1:]))
        earlier, later = (index_select(matrix, 0, index_tensor(order[k])) for k in (tied, tied + 1))
        if earlier.equal(later) and not (in_order != in_order).any():
            break
    return order, is_first
