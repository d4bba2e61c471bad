"""Select, fill and find by a mask."""

from functools import lru_cache
from typing import Any

from .._backends.cpu.runtime.memory import InlineStorage
from .._backends.interface import Launch
from .._core import dtypes, views
from .._core.arguments import Ints
from .._core.broadcasting import broadcast_shape
from .._core.layout import CACHE_SIZE, SCALAR, Layout, row_major, strided
from .._core.numbers import Number, pack_checked
from .._dispatch.copying import clone, copied, copy_
from .._dispatch.host import readable
from .._dispatch.masks import flat_nonzero, picked
from .._dispatch.outputs import check_writable, produce
from .._dispatch.recipes import prepare, recipe
from .._dispatch.results import copy_to_out, same_dtype
from .._fusion import recording
from .._scalar import table
from .._scalar.op import TypedOp
from .._scalar.rules import Signature
from .._tensor.tensor import (
    Tensor,
    allocate,
    assemble,
    check_tensor,
    may_overlap,
    recorders,
    view_of,
)
from .._tensor.types import HOST, HOST_TYPES, TensorType, same_device
from .data import tensor
from .factories import number
from .scattering import index_copy_

__all__ = ["argwhere", "masked_fill", "masked_scatter", "masked_select", "nonzero"]

_INT64 = HOST_TYPES[dtypes.int64]
_FEW = 256
"""NumPy finds the indices of this many elements in less time than three launches take."""


def _check_mask(op: str, ttype: TensorType, mask: TensorType) -> None:
    if mask.dtype is not dtypes.bool_:
        raise RuntimeError(f"{op}(): the mask must be bool, got {mask.dtype}; use `mask != 0`")
    if mask.backend is not ttype.backend:
        same_device(op, (ttype, mask))


@lru_cache(CACHE_SIZE)
def _filling(
    layout: Layout, ttype: TensorType, mask: Layout, mask_type: TensorType, in_place: bool
) -> tuple[Launch, Layout]:
    _check_mask("masked_fill", ttype, mask_type)
    if in_place:
        views.expand(mask, *layout.shape)  # raises unless it broadcasts
    out = layout if in_place else row_major(broadcast_shape((layout, mask), "masked_fill"))
    return prepare(ttype.backend, _choosing(ttype.dtype), out, (mask, SCALAR, layout)), out


def _choosing(of: dtypes.dtype) -> TypedOp:
    return TypedOp(table.WHERE, Signature(of, (dtypes.bool_, of, of)), (of, dtypes.bool_, of, of))


def _element(value: Tensor | Number, ttype: TensorType) -> bytes:
    if isinstance(value, Tensor) and value.ndim:
        raise RuntimeError(f"masked_fill() only supports a 0-d value tensor, got {value.shape}")
    return pack_checked("masked_fill", number("masked_fill", value), ttype.dtype)


def masked_fill(input: Tensor, mask: Tensor, value: Tensor | Number) -> Tensor:
    """A copy with one value wherever the mask, which broadcasts, is true."""
    if type(input) is not Tensor or type(mask) is not Tensor:
        input, mask = check_tensor(input, "masked_fill"), check_tensor(mask, "masked_fill", "mask")
    ttype = input._type
    launch, layout = _filling(input._layout, ttype, mask._layout, mask._type, False)
    if recorders and recording.wants(layout.numel, ttype):
        operands = mask, _element(value, ttype), input
        return recording.defer("masked_fill", _choosing(ttype.dtype), operands, layout, ttype)
    return produce(launch, layout, ttype, mask._address, _element(value, ttype), input._address)


def masked_fill_(input: Tensor, mask: Tensor, value: Tensor | Number) -> Tensor:
    """`masked_fill`, in place."""
    mask, ttype = check_tensor(mask, "masked_fill_", "mask"), input._type
    mask = clone(mask) if may_overlap(input, mask) else mask
    launch, layout = _filling(input._layout, ttype, mask._layout, mask._type, True)
    element = _element(value, ttype)
    check_writable(input, "masked_fill_")
    launch(layout.numel, input._address, mask._address, element, input._address)
    return input


def _stretched(op: str, input: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    _check_mask(op, check_tensor(input, op)._type, check_tensor(mask, op, "mask")._type)
    if input._layout.shape == mask._layout.shape:
        return input, mask
    shape = broadcast_shape((input._layout, mask._layout), op)
    return input.expand(shape), mask.expand(shape)


def masked_select(input: Tensor, mask: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The elements where the mask is true, as a vector. The two broadcast together."""
    return copy_to_out("masked_select", picked(*_stretched("masked_select", input, mask)), out)


def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """A copy with the source's elements, in order, wherever the mask is true."""
    same_dtype("masked_scatter", input, source)
    input, mask = _stretched("masked_scatter", input, mask)
    places = flat_nonzero(mask)
    if source.numel() < len(places):
        raise RuntimeError(
            f"masked_scatter(): the mask has {len(places)} true elements, "
            f"and the source only {source.numel()}"
        )
    result = copied(input, row_major(input._layout.shape), input._type)
    index_copy_(result.view(-1), 0, places, source.reshape(-1)[: len(places)])
    return result


def masked_scatter_(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """`masked_scatter`, in place."""
    stretched = check_tensor(mask, "masked_scatter_", "mask").expand(input.shape)
    return copy_(input, masked_scatter(input, stretched, source))


@lru_cache(CACHE_SIZE)
def _radices(shape: Ints, ttype: TensorType) -> list[Tensor]:
    """The strides and the sizes by which to take a flat position apart, as columns."""
    columns = row_major(shape).strides, shape
    return [tensor(each, device=ttype.backend.device).view(-1, 1) for each in columns]


@lru_cache(CACHE_SIZE)
def _rows(count: int, ndim: int) -> Layout:
    return strided((count, ndim), (1, count))


def coordinates(flat: Tensor, shape: Ints) -> Tensor:
    """For each position in a flattened tensor, a row of its indices. Columns are contiguous."""
    count, ttype = flat._layout.numel, flat._type
    rows = _rows(count, len(shape))
    if not rows.numel:
        return allocate(rows, ttype)
    if len(shape) == 1:
        return view_of(flat, rows)
    steps, sizes = _radices(shape, ttype)
    launch = recipe(table.DIGIT, ttype, flat._layout, ttype, steps._layout, ttype, sizes._layout)[0]
    return produce(launch, rows, ttype, flat._address, steps._address, sizes._address)


def _few_coordinates(input: Tensor) -> Tensor:
    storage = InlineStorage()
    for column in readable(input).nonzero():
        storage += column.tobytes()
    return assemble(storage, storage.address, _rows(len(column), input._layout.ndim), _INT64)


def nonzero(input: Tensor, *, as_tuple: bool = False, out: Tensor | None = None) -> Any:
    """The indices of the elements that are not zero: a row for each, or a vector for each dim."""
    layout = check_tensor(input, "nonzero")._layout
    if as_tuple and out is not None:
        raise TypeError("nonzero(): as_tuple=True does not take out")
    if as_tuple and layout.ndim < 2:
        return (flat_nonzero(input),)
    if layout.ndim > 1 and layout.numel <= _FEW and input._type.backend is HOST:
        found = _few_coordinates(input)
    else:
        found = coordinates(flat_nonzero(input), layout.shape)
    return found.unbind(1) if as_tuple else copy_to_out("nonzero", found, out)


def argwhere(input: Tensor) -> Tensor:
    """The indices of the elements that are not zero, a row for each."""
    return nonzero(input)
