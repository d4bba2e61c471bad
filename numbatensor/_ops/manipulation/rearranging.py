"""Copies in another arrangement: flipped, rolled, repeated or cut to a triangle."""

from collections.abc import Sequence

import numpy as np

from ..._core import caches, dtypes, formats, views
from ..._core.arguments import Array, Ints, distinct_dims, existing_dim, integer, picker
from ..._core.formats import contiguous_format
from ..._core.layout import MAX_DIMS, Layout, row_major, strided
from ..._core.tensor_types import TensorType
from ..._dispatch.copying import clone_of, convert, copy_as, copy_into, fill
from ..._dispatch.host import from_numpy, values
from ..._dispatch.movement import may_fuse, run_pad
from ..._dispatch.producing import empty
from ..._dispatch.runner import run_flat
from ..._primitives.movement.pad import Pad, Roll, Triangle, blocks_of
from ..._primitives.spec import Spec, decomposes
from ..._tensor.tensor import Tensor, alias_of, allocate, relaid, view_of
from ..arguments import OneOrMore, Shape
from ..creation.ranges import counting
from ..declaration import method, op
from ..indexing.masks import fill_where
from .embedding import diag_embed

_roll_by = caches.small(Roll)
"""Finding a primitive again is quicker than making it."""
_LOWER = Triangle(is_lower=True)
_UPPER = Triangle(is_lower=False)
_TRIANGLE_BY_ROWS_MIN = 64
"""The elements of a matrix. The rows of a smaller one are too short to beat a mask."""
_CACHED_MASK_MAX = 1 << 14
"""The elements of a triangle's mask. Making a larger one costs little beside using it."""
_ROLLED_AT_ONCE = 3
"""Dimensions. Each doubles the number of blocks to copy."""


@op
def flip(input: Tensor, dims: Shape) -> Tensor:
    """A copy with the order reversed along some dimensions."""
    backward = view_of(input, *views.flip(input._layout, dims))
    return copy_as(backward, formats.like(input._layout, None, "flip"), input._type)


def _with_dims(name: str, input: Tensor, fewest: int) -> Tensor:
    if input._layout.ndim < fewest:
        raise RuntimeError(
            f"{name}(): input must have at least {fewest} dimensions, got {input.ndim}"
        )
    return input


@op
def flipud(input: Tensor) -> Tensor:
    """`flip` of dimension 0."""
    return flip(_with_dims("flipud", input, 1), (0,))


@op
def fliplr(input: Tensor) -> Tensor:
    """`flip` of dimension 1."""
    return flip(_with_dims("fliplr", input, 2), (1,))


@method
def __reversed__(self: Tensor) -> Tensor:
    """A copy with the first dimension in reverse order."""
    return clone_of(self[::-1]) if self._layout.ndim else self


@caches.small
def _plane(ndim: int, dims: Ints) -> Sequence[int]:
    if len(dims) != 2 or not all(-ndim <= dim < ndim for dim in dims):
        raise RuntimeError(f"rot90(): expected two of the {ndim} dimensions, got {list(dims)}")
    return distinct_dims(dims, ndim, "rot90")


@op
def rot90(input: Tensor, k: int = 1, dims: Ints = (0, 1)) -> Tensor:
    """A copy, turned `k` right angles from the first of two dimensions toward the second."""
    a, b = _plane(_with_dims("rot90", input, 2)._layout.ndim, dims)
    if k % 2:
        flipped = flip(input, (b if k % 4 == 1 else a,))
        return relaid(flipped, views.transpose(flipped._layout, a, b))
    return flip(input, (a, b)) if k % 4 else input.clone(memory_format=contiguous_format)


@op
def roll(input: Tensor, shifts: OneOrMore, dims: OneOrMore | None = ()) -> Tensor:
    """A copy, shifted round along some dimensions, or as if it were flattened."""
    dims = dims or ()
    if not dims and len(shifts) == 1:
        return alias_of(roll(input.reshape(-1), shifts, (0,)).view(input.shape))
    if len(shifts) != len(dims) or not shifts:
        raise RuntimeError(f"roll(): shifts {list(shifts)} and dims {list(dims)} must align")
    if not input._layout.numel:
        return clone_of(input)
    if len(dims) <= _ROLLED_AT_ONCE:
        return run_pad(_roll_by(shifts, dims), input)
    some, rest = slice(_ROLLED_AT_ONCE), slice(_ROLLED_AT_ONCE, None)
    return roll(roll(input, shifts[some], dims[some]), shifts[rest], dims[rest])


@decomposes(Roll)
def copy_blocks(primitive: Pad | Roll, input: Tensor, constant: bytes) -> Tensor:
    """A pad or a roll, by one copy or fill for each block."""
    (result,) = primitive.results(Spec(input._type, input._layout))
    out = allocate(result.layout, result.ttype)
    for block in blocks_of(primitive.runs(input._layout.shape), result.layout, input._layout):
        window = view_of(out, strided(block.shape, result.strides), block.out_offset)
        if block.input_strides is None:
            fill(window, constant)
        else:
            part = strided(block.shape, block.input_strides)
            copy_into(window, view_of(input, part, block.input_offset))
    return out


def _copy_repeats(input: Tensor, view: Layout, dense: Layout, merged: Layout) -> Tensor:
    """A contiguous copy of a view with repeating dimensions, in a shape that merges them."""
    return relaid(copy_as(view_of(input, view), dense, input._type), merged)


def _repeat_layouts(shape: Ints, strides: Ints, merged: Ints) -> tuple[Layout, Layout, Layout]:
    """The three layouts that `_copy_repeats` takes."""
    if len(shape) > MAX_DIMS:
        pick = picker([dim for dim, size in enumerate(shape) if size != 1])
        shape, strides = pick(shape), pick(strides)
    return strided(shape, strides), row_major(shape), row_major(merged)


@method
def repeat(self: Tensor, repeats: Shape) -> Tensor:
    """A copy with the whole tensor repeated so many times along each dimension."""
    return _copy_repeats(self, *_tiling_layouts(self._layout, repeats))


@caches.small
def _tiling_layouts(layout: Layout, repeats: Ints) -> tuple[Layout, Layout, Layout]:
    added = len(repeats) - layout.ndim
    if added < 0 or (repeats and min(repeats) < 0):
        raise RuntimeError(
            f"repeat(): expected a count of 0 or more for each dimension of {list(layout.shape)}, "
            f"got {list(repeats)}"
        )
    shape: Ints = ()
    strides = merged = shape
    for count, size, stride in zip(
        repeats, (1,) * added + layout.shape, (0,) * added + layout.strides
    ):
        shape += count, size
        strides += 0, stride
        merged += (count * size,)
    return _repeat_layouts(shape, strides, merged)


@op
def tile(input: Tensor, dims: Shape) -> Tensor:
    """As `Tensor.repeat`, but leading counts of 1 may be left out."""
    return repeat(input, (1,) * (input.ndim - len(dims)) + dims)


@op
def repeat_interleave(
    input: Tensor,
    repeats: int | Tensor | None = None,
    dim: int | None = None,
    *,
    output_size: int | None = None,
) -> Tensor:
    """Repeat each slice along a dimension, or each element. With only counts, it gives indices."""
    if repeats is None:
        input, repeats = counting(input.numel(), input._type), input
    if dim is None:
        input, dim = input.reshape(-1), 0
    dim = existing_dim(dim, input.ndim, "repeat_interleave")
    shape, strides, after = input._layout.shape, input._layout.strides, dim + 1
    counts = _counts(repeats, shape[dim])
    total = counts * shape[dim] if isinstance(counts, int) else int(counts.sum())
    if output_size not in (None, total):
        raise RuntimeError(
            f"repeat_interleave(): output_size is {output_size}, but the repeats make {total}"
        )
    if not isinstance(counts, int):
        index = from_numpy(np.repeat(np.arange(len(counts)), counts))
        return input.index_select(dim, convert(index, input._type.siblings[dtypes.int64]))
    layouts = _repeat_layouts(
        (*shape[:after], counts, *shape[after:]),
        (*strides[:after], 0, *strides[after:]),
        (*shape[:dim], total, *shape[after:]),
    )
    return _copy_repeats(input, *layouts)


def _counts(repeats: int | Tensor, size: int) -> int | Array:
    """An int if all are the same."""
    name = "repeat_interleave"
    if not isinstance(repeats, Tensor):
        counts = least = total = integer(repeats, name)
    elif repeats.dtype not in (dtypes.int32, dtypes.int64):
        raise NotImplementedError(f"{name}(): repeats must be int32 or int64, got {repeats.dtype}")
    elif repeats.ndim > 1 or repeats.numel() not in (1, size):
        raise RuntimeError(f"{name}(): expected 1 or {size} repeats, got the shape {repeats.shape}")
    elif repeats.numel() == 1:
        counts = least = total = repeats.item()
    else:
        counts = array = values(repeats)  # type: ignore[assignment]
        least, total = array.min(initial=0), array.sum(dtype=float)
    if least < 0 or total >= 1 << 62:
        raise RuntimeError(f"{name}(): repeats can not be negative, or add up past 64 bits")
    return counts


def _triangle(name: str, triangle: Triangle, input: Tensor, diagonal: int) -> Tensor:
    layout = _with_dims(name, input, 2)._layout
    rows, columns = layout.shape[-2], layout.shape[-1]
    if not -rows <= diagonal <= columns:
        diagonal = -rows if diagonal < 0 else columns
    if layout.is_standard and rows * columns >= _TRIANGLE_BY_ROWS_MIN and not may_fuse((input,)):
        return run_flat(triangle, empty(layout, input._type), input, rows, columns, diagonal)
    return _mask_triangle(triangle, None, input, rows, columns, diagonal)


@decomposes(Triangle)
def _mask_triangle(
    triangle: Triangle, out: Tensor | None, input: Tensor, rows: int, columns: int, diagonal: int
) -> Tensor:
    make_mask = _cached_outside if rows * columns <= _CACHED_MASK_MAX else _outside
    ttype = input._type.siblings[dtypes.int64]
    return fill_where(out, input, make_mask(triangle.is_lower, rows, columns, diagonal, ttype), 0)


def _outside(is_lower: bool, rows: int, columns: int, diagonal: int, ttype: TensorType) -> Tensor:
    """The mask of the elements that a triangle leaves out."""
    edge = counting(rows, ttype, diagonal)[:, None]
    column = counting(columns, ttype)
    return column > edge if is_lower else column < edge


_cached_outside = caches.tables(_outside)


@op(inplace="method", out="copy")
def tril(input: Tensor, diagonal: int = 0) -> Tensor:
    """Each matrix, with zeros above a diagonal."""
    return _triangle("tril", _LOWER, input, diagonal)


@op(inplace="method", out="copy")
def triu(input: Tensor, diagonal: int = 0) -> Tensor:
    """Each matrix, with zeros below a diagonal."""
    return _triangle("triu", _UPPER, input, diagonal)


@op(out="cast")
def diag(input: Tensor, diagonal: int = 0) -> Tensor:
    """A copy of a matrix's diagonal, or the matrix that has a vector on its diagonal."""
    if input.ndim not in (1, 2):
        raise RuntimeError(f"diag(): Supports 1D or 2D tensors. Got {input.ndim}D")
    if input.ndim == 2:
        return input.diagonal(diagonal).clone(memory_format=contiguous_format)
    return diag_embed(input, diagonal)
