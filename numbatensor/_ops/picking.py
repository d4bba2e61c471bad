"""Advanced indexing: read and write the elements that index tensors and masks pick.

Every case comes down to one index along one dimension. Masks become their true positions, and
several indices become one that counts elements through memory.
"""

import math
import struct
import warnings
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from .._backends.interface import Launch
from .._core import dtypes, formats
from .._core.arguments import Ints, dim_or_axis, integer, wrap_dim
from .._core.broadcasting import broadcast_shape, broadcast_strides
from .._core.layout import CACHE_SIZE, Layout, row_major, strided
from .._core.numbers import PACKERS
from .._core.overlap import extent
from .._dispatch.copying import clone
from .._dispatch.indices import IndexOutOfRange, all_below, check_range, wrapped
from .._dispatch.masks import flat_nonzero
from .._dispatch.outputs import check_writable, produce
from .._dispatch.recipes import recipe, skip
from .._dispatch.results import copy_to_out
from .._planner import nest as planner
from .._scalar import table
from .._tensor.tensor import Tensor, check_tensor, view_of
from .._tensor.types import HOST, TensorType, same_device
from .conversion import convert
from .gathering import gather
from .masking import coordinates, masked_fill_
from .scattering import by_slice, put

__all__ = ["index_put", "index_put_", "take", "take_along_dim"]

Picks = list[tuple[int, Tensor]]
"""Index tensors or masks, each with the first dimension that it applies to."""
MASKS = dtypes.bool_, dtypes.uint8


def _as_indices(source: Tensor, picks: Picks) -> tuple[Ints, list[Tensor]]:
    """The indexed dimensions, and an int64 tensor on the source's device for each."""
    dims: list[int] = []
    indices: list[Tensor] = []
    ttype = source._type.siblings[dtypes.int64]
    for dim, pick in picks:
        if pick._type is ttype:
            found: Sequence[Tensor] = (pick,)
        else:
            if pick._type.backend is not HOST:
                same_device("index", (ttype, pick._type))
            if pick.dtype in MASKS:
                _check_mask(source, dim, pick)
                found = coordinates(convert(flat_nonzero(pick), ttype), pick._layout.shape).unbind(
                    1
                )
            elif pick.dtype in (dtypes.int32, dtypes.int64):
                found = (convert(pick, ttype),)
            else:
                raise IndexError(
                    f"tensors used as indices must be long, int, byte or bool, got {pick.dtype}"
                )
        dims += range(dim, dim + len(found))
        indices += found
    return tuple(dims), indices


def _check_mask(source: Tensor, dim: int, mask: Tensor) -> None:
    if mask.dtype is dtypes.uint8:
        warnings.warn("indexing with dtype torch.uint8 is deprecated; use torch.bool", stacklevel=5)
    if mask._layout.shape != source._layout.shape[dim : dim + mask._layout.ndim]:
        raise IndexError(
            f"The shape of the mask {list(mask.shape)} does not match the shape of the indexed "
            f"tensor {list(source.shape)} from dimension {dim}"
        )


class _Geometry(NamedTuple):
    """The dimensions that are not indexed lie before and after those of the indices."""

    before: Layout
    picked: Ints
    after: Layout
    size: int
    step: int
    shift: int
    """The one index is below `size`, and counts `step` elements from `shift` on."""

    @property
    def shape(self) -> Ints:
        return self.before.shape + self.picked + self.after.shape


@lru_cache(CACHE_SIZE)
def _geometry(source: Layout, dims: Ints, *indices: Layout) -> _Geometry:
    try:
        picked = broadcast_shape(indices, "index")
    except RuntimeError:
        shapes = ", ".join(str(list(each.shape)) for each in indices)
        raise IndexError(
            f"shape mismatch: indexing tensors could not be broadcast together with shapes {shapes}"
        ) from None

    def only(chosen: Sequence[int]) -> Layout:
        shape, strides = source.shape, source.strides
        return strided(tuple([shape[k] for k in chosen]), tuple([strides[k] for k in chosen]))

    rest = [dim for dim in range(source.ndim) if dim not in dims]
    place = dims[0] if dims[-1] - dims[0] < len(dims) else 0  # apart, they go to the front
    before, after = only(rest[:place]), only(rest[place:])
    if len(dims) == 1:
        return _Geometry(before, picked, after, source.shape[dims[0]], source.strides[dims[0]], 0)
    low, high = extent(only(dims))
    return _Geometry(before, picked, after, high - low, 1, low)


_Term = tuple[Launch, Layout, bytes, bytes]
"""What adds one index to the offsets so far, the layout of the sum, and a size and a stride."""


@lru_cache(CACHE_SIZE)
def _terms(
    source: Layout, ttype: TensorType, dims: Ints, *indices: Layout
) -> tuple[bytes, list[_Term]]:
    """The offset to start from, and a term for each index."""
    shift, pack = _geometry(source, dims, *indices).shift, PACKERS[dtypes.int64]
    of, number = ttype.siblings[dtypes.int64], (int, None)
    so_far: tuple[Any, Any] = number
    terms = []
    for dim, index in zip(dims, indices):
        launch, layout, _, _ = recipe(table.ADD_OFFSET, *so_far, of, index, *number, *number)
        terms.append((launch, layout, pack(source.shape[dim]), pack(source.strides[dim])))
        so_far = of, layout
    return pack(-shift), terms


def _offsets(start: Any, terms: list[_Term], indices: Sequence[Tensor]) -> Tensor:
    """Several indices as one, which is negative where any is out of range."""
    so_far = None
    for (launch, layout, size, stride), index in zip(terms, indices):
        if layout is so_far:
            launch(layout.numel, start, start, index._address, size, stride)
        else:
            offsets = produce(launch, layout, index._type, start, index._address, size, stride)
            start, so_far = offsets._address, layout
    return offsets


def _refuse(source: Layout, dims: Ints, indices: Sequence[Tensor]) -> Exception:
    for dim, index in zip(dims, indices):
        check_range("index", index, dim, source.shape[dim], negatives=True)
    return IndexOutOfRange("index(): an index tensor changed during the call")


_bounds = struct.Struct("2q").pack


@lru_cache(CACHE_SIZE)
def _reading(geometry: _Geometry, ttype: TensorType, index: Layout) -> tuple[Launch, Layout, bytes]:
    before, picked, after, size, step, _ = geometry
    shape = geometry.shape
    source = before.strides + (0,) * len(picked) + after.strides
    places = (0,) * before.ndim + broadcast_strides(index, picked) + (0,) * after.ndim
    layout = formats.following(shape, (source, places))
    if not layout.numel:
        return skip, layout, b""
    launch = ttype.backend.prepare_gather(
        ttype.width, 8, planner.merge(shape, None, layout, source, places)
    )
    return launch, layout, _bounds(size, step * ttype.width if size > 1 else 0)


@lru_cache(CACHE_SIZE)
def _along(
    source: Layout, ttype: TensorType, dim: int, index: Layout
) -> tuple[Launch, Layout, bytes]:
    return _reading(_geometry(source, (dim,), index), ttype, index)


def along(source: Tensor, dim: int, index: Tensor) -> Tensor:
    """`read` for one int64 index on the source's device."""
    layout, ttype = source._layout, source._type
    size = layout.shape[dim]
    launch, result_layout, bounds = _along(layout, ttype, dim, index._layout)
    result = produce(launch, result_layout, ttype, source._address, index._address, bounds)
    if result._address and (size or not index._layout.numel):
        return result
    return along(source, dim, _from_the_start(index, dim, size))


def read(source: Tensor, picks: Picks) -> Tensor:
    if len(picks) == 1 and picks[0][1]._type is source._type.siblings[dtypes.int64]:
        return along(source, *picks[0])
    dims, indices = _as_indices(source, picks)
    if len(dims) == 1:
        return along(source, dims[0], indices[0])
    return across(source, dims, indices, *[index._layout for index in indices])


@lru_cache(CACHE_SIZE)
def _across(source: Layout, ttype: TensorType, dims: Ints, *indices: Layout) -> tuple[Any, ...]:
    geometry = _geometry(source, dims, *indices)
    start, terms = _terms(source, ttype, dims, *indices)
    return start, terms, geometry.shift, geometry.size, *_reading(geometry, ttype, terms[-1][1])


def across(source: Tensor, dims: Ints, indices: Sequence[Tensor], *layouts: Layout) -> Tensor:
    """`read` for several int64 indices on the source's device, given their layouts."""
    given, ttype = source._layout, source._type
    start, terms, shift, size, launch, layout, bounds = _across(given, ttype, dims, *layouts)
    index, first = _offsets(start, terms, indices), source._address + shift * ttype.width
    result = produce(launch, layout, ttype, first, index._address, bounds)
    if not result._address or (index._layout.numel and not size):
        raise _refuse(given, dims, indices)
    return result


def _from_the_start(index: Tensor, dim: int, size: int) -> Tensor:
    """The kernel refused the index: negative values, which are rare, get a second try."""
    result = wrapped("index", index, dim, size)
    return clone(result) if result is index else result


def write(target: Tensor, picks: Picks, value: Any, accumulate: bool = False) -> Tensor:
    """`value` is a number, or a tensor that broadcasts to what `read` would give."""
    layout, ttype = target._layout, target._type
    combine, is_number = table.ADD if accumulate else table.COPY, not isinstance(value, Tensor)
    if len(picks) == 1:
        dim, pick = picks[0]
        of = pick._type.dtype if pick._type.backend is ttype.backend else None
        if of is dtypes.bool_ and not accumulate and (is_number or value._layout.numel == 1):
            _check_mask(target, dim, pick)
            trailing = layout.ndim - dim - pick._layout.ndim
            mask = pick[(..., *[None] * trailing)] if trailing else pick
            return masked_fill_(target, mask, value if is_number else value.reshape(()))
        if of is dtypes.int64 and pick._layout.ndim == 1 and layout.is_standard:
            shape = layout.shape
            if is_number or (
                value._type is ttype
                and value._layout.shape == shape[:dim] + pick._layout.shape + shape[dim + 1 :]
            ):
                index = wrapped("index", pick, dim, shape[dim])
                return put("index_put", by_slice, combine, target, dim, index, value, vetted=True)
    check_writable(target, "index_put")
    dims, indices = _as_indices(target, picks)
    layouts = [index._layout for index in indices]
    geometry = _, _, _, size, _, shift = _geometry(layout, dims, *layouts)
    slices, dim, count = _as_vector(geometry)
    if isinstance(value, Tensor):
        value = _as_slices(value, geometry, ttype)
    if not count or (size and not slices.numel):
        return target
    if len(dims) == 1:
        index = wrapped("index", indices[0], dims[0], size)
    elif not all_below(index := _offsets(*_terms(layout, ttype, dims, *layouts), indices), size):
        raise _refuse(layout, dims, indices)
    index = index if index._layout.ndim == 1 else index.reshape(-1)
    vector = view_of(target, slices, shift)
    put("index_put", by_slice, combine, vector, dim, index, value, vetted=True)
    return target


@lru_cache(CACHE_SIZE)
def _as_vector(geometry: _Geometry) -> tuple[Layout, int, int]:
    """The target with one indexed dimension, which that is, and how many indices there are."""
    before, picked, after, size, step, _ = geometry
    shape, strides = (*before.shape, size, *after.shape), (*before.strides, step, *after.strides)
    return strided(shape, strides), before.ndim, math.prod(picked)


def _as_slices(value: Tensor, geometry: _Geometry, ttype: TensorType) -> Tensor:
    """The value, broadcast, with the indices' dimensions made one."""
    shape, first = geometry.shape, geometry.before.ndim
    if value.dtype is not ttype.dtype:
        raise RuntimeError(
            f"Index put requires the source and destination dtypes match, got {ttype.dtype} for the "
            f"destination and {value.dtype} for the source"
        )
    try:
        stretched = (value if value.ndim else convert(value, ttype)).expand(shape)
    except RuntimeError:
        raise RuntimeError(
            f"shape mismatch: value tensor of shape {list(value.shape)} cannot be broadcast to "
            f"indexing result of shape {list(shape)}"
        ) from None
    count = row_major(geometry.picked).numel
    return stretched.reshape((*shape[:first], count, *geometry.after.shape))


def index_put_(
    input: Tensor, indices: Sequence[Tensor | None], values: Tensor, accumulate: bool = False
) -> Tensor:
    """`input[indices] = values`, or with `accumulate` a `+=` in which every index counts."""
    if not isinstance(indices, tuple | list):
        raise TypeError(
            f"index_put(): indices must be a tuple of Tensors, got {type(indices).__name__}"
        )
    picks, dim = [], 0
    for index in indices:
        if index is not None:
            picks.append((dim, check_tensor(index, "index_put", "indices")))
        dim += index.ndim if index is not None and index.dtype in MASKS else 1
    if dim > check_tensor(input, "index_put").ndim:
        raise IndexError(f"too many indices for tensor of dimension {input.ndim} (got {dim})")
    if not picks:
        raise RuntimeError("index_put(): at least one index must be provided")
    return write(input, picks, check_tensor(values, "index_put", "values"), accumulate)


def index_put(
    input: Tensor, indices: Sequence[Tensor | None], values: Tensor, accumulate: bool = False
) -> Tensor:
    """`index_put_` on a copy."""
    return index_put_(clone(input), indices, values, accumulate)


def _int64(op: str, input: Tensor, index: Tensor) -> None:
    same_device(op, (check_tensor(input, op)._type, check_tensor(index, op, "index")._type))
    if index.dtype is not dtypes.int64:
        raise RuntimeError(f"{op}(): Expected a long tensor for index, but got {index.dtype}")


def take(input: Tensor, index: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The elements at these positions of the flattened tensor, in the shape of `index`."""
    _int64("take", input, index)
    return copy_to_out("take", read(input.reshape(-1), [(0, index.contiguous())]), out)


def take_along_dim(
    input: Tensor,
    indices: Tensor,
    dim: int | None = None,
    *,
    axis: int | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """`gather` with broadcasting, for the indices that `argmax` and `argsort` give."""
    op = "take_along_dim"
    dim = dim if axis is None else dim_or_axis(dim, axis, None, op)
    _int64(op, input, indices)
    if dim is None:
        input, indices, dim = input.reshape(-1), indices.reshape(-1), 0
    if input.ndim != indices.ndim:
        raise RuntimeError(f"{op}(): input and indices must have the same number of dimensions")
    dim = wrap_dim(integer(dim, op), input.ndim, op)
    if not input.ndim:
        return gather(input, dim, indices, out=out)
    others = [row_major((*x.shape[:dim], 1, *x.shape[dim + 1 :])) for x in (input, indices)]
    shape = broadcast_shape(others, op)
    sizes = (*shape[:dim], -1, *shape[dim + 1 :])
    places = wrapped(op, indices, dim, input.shape[dim])
    return gather(input.expand(sizes), dim, places.expand(sizes), out=out)
