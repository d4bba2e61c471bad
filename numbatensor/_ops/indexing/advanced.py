"""Advanced indexing: read and write the elements that index tensors and masks pick."""

import math
from collections.abc import Sequence
from typing import Any

from ..._core import dtypes
from ..._core.arguments import Ints
from ..._core.callers import warn
from ..._core.tensor_types import TensorType, same_device
from ..._dispatch.access import check_writable
from ..._dispatch.copying import convert
from ..._dispatch.runner import run
from ..._primitives.indexing.gather import LinearIndex, as_vector
from ..._scalar.table import COPY
from ..._tensor.tensor import Tensor, check_tensor, view_of
from ..._tensor.types import HOST
from ..declaration import op
from ..elementwise.arithmetic import ADD
from .bounds import all_below, wrap_indices
from .gather import index_one, index_several, refuse_indices
from .masks import coordinates, fill_where, flat_nonzero
from .scatter import by_slice, put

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
                positions = convert(flat_nonzero(pick), ttype)
                found = coordinates(positions, pick._layout.shape).unbind(1)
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
        warn("indexing with dtype torch.uint8 is deprecated; use torch.bool")
    if mask._layout.shape != source._layout.shape[dim : dim + mask._layout.ndim]:
        raise IndexError(
            f"The shape of the mask {list(mask.shape)} does not match the shape of the indexed "
            f"tensor {list(source.shape)} from dimension {dim}"
        )


def read(source: Tensor, picks: Picks) -> Tensor:
    if len(picks) == 1 and picks[0][1]._type is source._type.siblings[dtypes.int64]:
        return index_one(source, *picks[0])
    dims, indices = _as_indices(source, picks)
    if len(dims) == 1:
        return index_one(source, dims[0], indices[0])
    return index_several(source, dims, indices)


def write(target: Tensor, picks: Picks, value: Any, accumulate: bool = False) -> Tensor:
    """`value` is a number, or a tensor that broadcasts to what `read` would give."""
    layout, ttype = target._layout, target._type
    combine = ADD if accumulate else COPY
    is_number = not isinstance(value, Tensor)
    if len(picks) == 1:
        dim, pick = picks[0]
        of = pick._type.dtype if pick._type.backend is ttype.backend else None
        if of is dtypes.bool_ and not accumulate and (is_number or value._layout.numel == 1):
            _check_mask(target, dim, pick)
            trailing = layout.ndim - dim - pick._layout.ndim
            mask = pick[(..., *[None] * trailing)] if trailing else pick
            return fill_where(target, target, mask, value if is_number else value.reshape(()))
        if of is dtypes.int64 and pick._layout.ndim == 1 and layout.is_standard:
            shape = layout.shape
            if is_number or (
                value._type is ttype
                and value._layout.shape == shape[:dim] + pick._layout.shape + shape[dim + 1 :]
            ):
                index = wrap_indices("index", pick, dim, shape[dim])
                scatter = by_slice("index_put", combine, dim)
                return put(scatter, target, index, value, is_vetted=True)
    dims, indices = _as_indices(target, picks)
    check_writable(target, "index_put")
    vector, dim, index = target, dims[0], indices[0]
    if len(dims) > 1:
        index = run(LinearIndex(dims), target, *indices)
        merged, offset, dim = as_vector(dims, layout)
        vector = view_of(target, merged, offset)
    shape = vector._layout.shape
    if not is_number:
        value = _as_slices(value, shape[:dim], index._layout.shape, shape[dim + 1 :], ttype)
    if index._layout.numel and (vector._layout.numel or not shape[dim]):
        if len(dims) == 1:
            index = wrap_indices("index", index, dim, shape[dim])
        elif not all_below(index, shape[dim]):
            refuse_indices(target, dims, indices)
        index = index if index._layout.ndim == 1 else index.reshape(-1)
        put(by_slice("index_put", combine, dim), vector, index, value, is_vetted=True)
    return target


def _as_slices(value: Tensor, before: Ints, picked: Ints, after: Ints, ttype: TensorType) -> Tensor:
    """The value, broadcast, with the indices' dimensions made one."""
    if value.dtype is not ttype.dtype:
        raise RuntimeError(
            f"Index put requires the source and destination dtypes match, got {ttype.dtype} for "
            f"the destination and {value.dtype} for the source"
        )
    shape = before + picked + after
    try:
        stretched = (value if value.ndim else convert(value, ttype)).expand(shape)
    except RuntimeError:
        raise RuntimeError(
            f"shape mismatch: value tensor of shape {list(value.shape)} cannot be broadcast to "
            f"indexing result of shape {list(shape)}"
        ) from None
    return stretched.reshape((*before, math.prod(picked), *after))


@op(copying=True, inplace="function")
def index_put_(
    input: Tensor, indices: Sequence[Tensor | None], values: Tensor, accumulate: bool = False
) -> Tensor:
    """A copy with `[indices] = values`, or with `accumulate` a `+=` in which every index counts."""
    if not isinstance(indices, tuple | list):
        raise TypeError(
            f"index_put(): indices must be a tuple of Tensors, got {type(indices).__name__}"
        )
    picks, dim = [], 0
    for index in indices:
        if index is not None:
            picks.append((dim, check_tensor(index, "index_put", "indices")))
        dim += index.ndim if index is not None and index.dtype in MASKS else 1
    if dim > input.ndim:
        raise IndexError(f"too many indices for tensor of dimension {input.ndim} (got {dim})")
    if not picks:
        raise RuntimeError("index_put(): at least one index must be provided")
    return write(input, picks, values, accumulate)
