"""Copies in another arrangement: stacked, flipped, rolled, repeated or cut to a triangle."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from .._core import dtypes, formats
from .._core.arguments import (
    Ints,
    dim_or_axis,
    distinct_dims,
    existing_dim,
    integer,
    integers,
    spread,
)
from .._core.devices import device
from .._core.layout import CACHE_SIZE, Layout, row_major, strided
from .._dispatch.copying import clone, copied, copy_
from .._dispatch.derive import in_place
from .._dispatch.host import from_numpy, values
from .._dispatch.piecing import Piecing, Run, pieced, plan_pieces
from .._dispatch.results import copy_to_out
from .._tensor.tensor import Tensor, check_tensor, view_of
from .._tensor.types import TensorType
from .conversion import convert
from .factories import arange, zeros
from .gathering import index_select
from .joining import cat
from .masking import masked_fill
from .shaping import atleast_1d, atleast_2d, atleast_3d

# fmt: off
__all__ = [
    "column_stack", "diag", "dstack", "flip", "fliplr", "flipud", "hstack", "repeat_interleave",
    "roll", "rot90", "tile", "tril", "triu", "vstack",
]
# fmt: on

Sizes = int | Sequence[int]
_SMALL_MASK = 1 << 14
_ROLLED_AT_ONCE = 3
"""Dimensions. Each doubles the number of blocks to copy."""


def _some(op: str, tensors: Sequence[Tensor]) -> list[Tensor]:
    if not isinstance(tensors, tuple | list):
        raise TypeError(f"{op}(): expected a list of Tensors, not {type(tensors).__name__}")
    if not tensors:
        raise RuntimeError(f"{op}(): expected a non-empty list of Tensors")
    return [check_tensor(each, op) for each in tensors]


def vstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 0, with vectors as rows."""
    return cat(atleast_2d(_some("vstack", tensors)), 0, out=out)


def hstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 1, or vectors end to end."""
    parts = atleast_1d(_some("hstack", tensors))
    return cat(parts, int(parts[0].ndim > 1), out=out)


def dstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 2, with matrices as planes."""
    return cat(atleast_3d(_some("dstack", tensors)), 2, out=out)


def column_stack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dimension 1, with vectors as columns."""
    parts = _some("column_stack", tensors)
    return cat([x if x.ndim > 1 else x.reshape(x.numel(), 1) for x in parts], 1, out=out)


def _as_ints(value: Any, op: str) -> Ints:
    return integers(value if isinstance(value, tuple | list) else (value,), op)


def flip(input: Tensor, *flipped: Any, dims: Sequence[int] | None = None) -> Tensor:
    """A copy with the order reversed along some dimensions."""
    chosen = integers(spread(flipped, dims, "flip"), "flip")
    backward, shift, result = _flipping(check_tensor(input, "flip")._layout, chosen)
    return copied(view_of(input, backward, shift), result, input._type)


@lru_cache(CACHE_SIZE)
def _flipping(layout: Layout, dims: Ints) -> tuple[Layout, int, Layout]:
    """The reversed view with its shift, and the layout of its copy."""
    strides, shift = list(layout.strides), 0
    for dim in distinct_dims(dims, layout.ndim, "flip"):
        if layout.ndim and layout.numel:
            shift += (layout.shape[dim] - 1) * strides[dim]
            strides[dim] *= -1
    return strided(layout.shape, tuple(strides)), shift, formats.like(layout, None, "flip")


def _with_dims(op: str, input: Tensor, fewest: int) -> Tensor:
    if check_tensor(input, op).ndim < fewest:
        raise RuntimeError(
            f"{op}(): input must have at least {fewest} dimensions, got {input.ndim}"
        )
    return input


def flipud(input: Tensor) -> Tensor:
    """`flip` of dimension 0."""
    return flip(_with_dims("flipud", input, 1), 0)


def fliplr(input: Tensor) -> Tensor:
    """`flip` of dimension 1."""
    return flip(_with_dims("fliplr", input, 2), 1)


def rot90(input: Tensor, k: int = 1, dims: Sequence[int] = (0, 1)) -> Tensor:
    """A copy, turned `k` right angles from the first of two dimensions toward the second."""
    plane, ndim = integers(dims, "rot90"), _with_dims("rot90", input, 2).ndim
    if len(plane) != 2 or not all(-ndim <= dim < ndim for dim in plane):
        raise RuntimeError(f"rot90(): expected two of the {ndim} dimensions, got {list(plane)}")
    a, b = distinct_dims(plane, ndim, "rot90")
    turns = integer(k, "rot90") % 4
    if not turns:
        return clone(input, memory_format=formats.contiguous_format)
    return flip(input, a, b) if turns == 2 else flip(input, b if turns == 1 else a).transpose(a, b)


def roll(input: Tensor, shifts: Sizes, dims: Sizes | None = ()) -> Tensor:
    """A copy, shifted round along some dimensions, or as if it were flattened."""
    steps, axes = _as_ints(shifts, "roll"), _as_ints(() if dims is None else dims, "roll")
    if not axes and len(steps) == 1:
        return roll(check_tensor(input, "roll").reshape(-1), steps, 0).view(input.shape)
    if len(steps) != len(axes) or not steps:
        raise RuntimeError(f"roll(): shifts {list(steps)} and dims {list(axes)} must align")
    if not check_tensor(input, "roll")._layout.numel:
        return clone(input)
    for first in range(0, len(axes), _ROLLED_AT_ONCE):
        some = slice(first, first + _ROLLED_AT_ONCE)
        input = pieced(input, _rolling(input._layout, input._type, steps[some], axes[some]))
    return input


@lru_cache(CACHE_SIZE)
def _rolling(layout: Layout, ttype: TensorType, steps: Ints, axes: Ints) -> Piecing:
    totals: dict[int, int] = {}
    for step, axis in zip(steps, axes):
        dim = existing_dim(axis, layout.ndim, "roll")
        totals[dim] = (totals.get(dim, 0) + step) % layout.shape[dim]
    runs = {}
    for dim, step in totals.items():
        rest = layout.shape[dim] - step
        runs[dim] = Run(step, rest), Run(rest, 0)
    result = formats.in_format(layout.shape, formats.suggested_format(layout), "roll")
    return plan_pieces(layout, ttype, result, runs)


def _spread_out(input: Tensor, shape: Ints, strides: Ints, merged: Ints) -> Tensor:
    """A contiguous copy of a view with repeating dimensions, in a shape that merges them."""
    dims = [(size, stride) for size, stride in zip(shape, strides) if size != 1]
    view = view_of(input, strided(*map(tuple, zip(*dims))) if dims else row_major(()))
    return view_of(copied(view, row_major(view._layout.shape), input._type), row_major(merged))


def repeat(self: Tensor, *sizes: Any, repeats: Sequence[int] | None = None) -> Tensor:
    """A copy with the whole tensor repeated so many times along each dimension."""
    counts, layout = integers(spread(sizes, repeats, "repeat"), "repeat"), self._layout
    added = len(counts) - layout.ndim
    if added < 0 or min(counts, default=0) < 0:
        raise RuntimeError(
            f"repeat(): expected a count of 0 or more for each dimension of {list(layout.shape)}, "
            f"got {list(counts)}"
        )
    old, steps = (1,) * added + layout.shape, (0,) * added + layout.strides
    shape = tuple([size for pair in zip(counts, old) for size in pair])
    strides = tuple([stride for step in steps for stride in (0, step)])
    return _spread_out(self, shape, strides, tuple(map(math.prod, zip(counts, old))))


def tile(input: Tensor, *sizes: Any, dims: Sequence[int] | None = None) -> Tensor:
    """As `Tensor.repeat`, but leading counts of 1 may be left out."""
    counts = spread(sizes, dims, "tile")
    return repeat(input, (1,) * (check_tensor(input, "tile").ndim - len(counts)) + counts)


def repeat_interleave(
    input: Tensor,
    repeats: int | Tensor | None = None,
    dim: int | None = None,
    *,
    axis: int | None = None,
    output_size: int | None = None,
) -> Tensor:
    """Repeat each slice along a dimension, or each element. With only counts, it gives indices."""
    op = "repeat_interleave"
    dim = dim if axis is None else dim_or_axis(dim, axis, None, op)
    if repeats is None:
        input, repeats = (
            arange(check_tensor(input, op).numel(), dtype=input.dtype, device=input.device),
            input,
        )
    if dim is None:
        input, dim = check_tensor(input, op).reshape(-1), 0
    dim = existing_dim(integer(dim, op), check_tensor(input, op).ndim, op)
    shape, strides = input._layout.shape, input._layout.strides
    counts = _counts(repeats, shape[dim])
    total = int(counts.sum()) if counts.ndim else int(counts) * shape[dim]
    if output_size not in (None, total):
        raise RuntimeError(f"{op}(): output_size is {output_size}, but the repeats make {total}")
    if counts.ndim:
        index = from_numpy(np.repeat(np.arange(len(counts)), counts))
        return index_select(input, dim, convert(index, input._type.siblings[dtypes.int64]))
    after = dim + 1
    return _spread_out(
        input,
        (*shape[:after], int(counts), *shape[after:]),
        (*strides[:after], 0, *strides[after:]),
        (*shape[:dim], total, *shape[after:]),
    )


def _counts(repeats: int | Tensor, size: int) -> Any:
    """As an array, 0-d if all are the same."""
    op = "repeat_interleave"
    if not isinstance(repeats, Tensor):
        counts = np.array(integer(repeats, op))
    elif repeats.dtype not in (dtypes.int32, dtypes.int64):
        raise NotImplementedError(f"{op}(): repeats must be int32 or int64, got {repeats.dtype}")
    elif repeats.ndim > 1 or repeats.numel() not in (1, size):
        raise RuntimeError(f"{op}(): expected 1 or {size} repeats, got the shape {repeats.shape}")
    else:
        counts = values(repeats).reshape(() if repeats.numel() == 1 else -1)
    if counts.size and (counts.min() < 0 or counts.sum(dtype=float) >= 1 << 62):
        raise RuntimeError(f"{op}(): repeats can not be negative, or add up past 64 bits")
    return counts


def _triangle(op: str, input: Tensor, diagonal: int, out: Tensor | None) -> Tensor:
    rows, columns = _with_dims(op, input, 2).shape[-2:]
    first = min(max(integer(diagonal, op), -rows), columns)
    unwanted = _outside_of_small if rows * columns <= _SMALL_MASK else _outside
    mask = unwanted(op, rows, columns, first, input.device)
    return copy_to_out(op, masked_fill(input, mask, 0), out)


def _outside(op: str, rows: int, columns: int, first: int, place: device) -> Tensor:
    edge = arange(first, first + rows, device=place)[:, None]
    across = arange(columns, device=place)
    return across > edge if op == "tril" else across < edge


_outside_of_small = lru_cache(32)(_outside)


def tril(input: Tensor, diagonal: int = 0, *, out: Tensor | None = None) -> Tensor:
    """Each matrix, with zeros above a diagonal."""
    return _triangle("tril", input, diagonal, out)


def triu(input: Tensor, diagonal: int = 0, *, out: Tensor | None = None) -> Tensor:
    """Each matrix, with zeros below a diagonal."""
    return _triangle("triu", input, diagonal, out)


tril_, triu_ = in_place(tril), in_place(triu)


def diag(input: Tensor, diagonal: int = 0, *, out: Tensor | None = None) -> Tensor:
    """A copy of a matrix's diagonal, or the matrix that has a vector on its diagonal."""
    if check_tensor(input, "diag").ndim not in (1, 2):
        raise RuntimeError(f"diag(): Supports 1D or 2D tensors. Got {input.ndim}D")
    if input.ndim == 2:
        result = clone(input.diagonal(diagonal), memory_format=formats.contiguous_format)
    else:
        side = len(input) + abs(integer(diagonal, "diag"))
        result = zeros(side, side, dtype=input.dtype, device=input.device)
        copy_(result.diagonal(diagonal), input)
    return copy_to_out("diag", result, out, casting=True)
