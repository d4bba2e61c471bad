"""Select, fill and find by a mask."""

import struct
from typing import Any

from ..._core import dtypes
from ..._core.arguments import Ints
from ..._core.broadcasting import broadcast_shape
from ..._core.layout import row_major, strided
from ..._core.numbers import NUMBER_TYPES, Number
from ..._core.tensor_types import same_device, same_dtype
from ..._dispatch.copying import convert, copied, copy_into, from_bytes, in_rows
from ..._dispatch.elementwise import apply
from ..._dispatch.indexing import scattered
from ..._dispatch.masks import few_coordinates, flat_nonzero, picked, replaced
from ..._dispatch.outputs import copy_to_out
from ..._primitives.scatter import by_slice
from ..._scalar import rules
from ..._scalar.library import arithmetic, parts
from ..._scalar.op import Op, Shortcut
from ..._scalar.table import COPY, STORED
from ..._tensor.tensor import Tensor, allocate, view_of
from ..declaration import method, op
from .scatter import fill_value

_MASKED_FILL = Op("masked_fill", 3, arithmetic.select, rules.filling, STORED, numbers_must_fit=True,
                  halves_must_fit=True, row_major=True)  # fmt: skip
_DIGIT = Op("digit", 3, parts.digit, rules.wide_integer, (dtypes.int64,), common=True, is_step=True,
            integer_shortcut=Shortcut(parts.has_small_digit, parts.small_digit))  # fmt: skip


def _check_mask(name: str, input: Tensor, mask: Tensor) -> None:
    if mask.dtype is not dtypes.bool_:
        raise RuntimeError(f"{name}(): the mask must be bool, got {mask.dtype}; use `mask != 0`")
    same_device(name, (input._type, mask._type))


def fill_where(out: Tensor | None, input: Tensor, mask: Tensor, value: Any) -> Tensor:
    if mask._type is not input._type.siblings[dtypes.bool_]:
        _check_mask("masked_fill", input, mask)
    plain = value if type(value) in NUMBER_TYPES else fill_value("masked_fill", value)
    return apply(_MASKED_FILL, out, mask, plain, input)


@op
def masked_fill(input: Tensor, mask: Tensor, value: Tensor | Number) -> Tensor:
    """A copy with one value wherever the mask, which broadcasts, is true."""
    return fill_where(None, input, mask, value)


@method
def masked_fill_(self: Tensor, mask: Tensor, value: Tensor | Number) -> Tensor:
    """`masked_fill`, in place."""
    return fill_where(self, self, mask, value)


def _stretched(name: str, input: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    _check_mask(name, input, mask)
    if input._layout.shape == mask._layout.shape:
        return input, mask
    shape = broadcast_shape((input._layout, mask._layout), name)
    return input.expand(shape), mask.expand(shape)


@op(out="copy")
def masked_select(input: Tensor, mask: Tensor) -> Tensor:
    """The elements where the mask is true, as a vector. The two broadcast together."""
    return picked(*_stretched("masked_select", input, mask))


@op
def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """A copy with the source's elements, in order, wherever the mask is true."""
    same_dtype("masked_scatter", input._type, source._type)
    input, mask = _stretched("masked_scatter", input, mask)
    if (done := replaced(input, mask, source)) is not None:
        return done
    places = flat_nonzero(mask)
    count, flat = places._layout.numel, row_major((input._layout.numel,))
    if source._layout.numel < count:
        raise RuntimeError(
            f"masked_scatter(): the mask has {count} true elements, "
            f"and the source only {source.numel()}"
        )
    result = copied(input, row_major(input._layout.shape), input._type)
    taken = view_of(in_rows(source), row_major((count,)))
    scattered("masked_scatter", by_slice, COPY, view_of(result, flat), 0, places, taken, True)
    return result


@method
def masked_scatter_(self: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """`masked_scatter`, in place."""
    return copy_into(self, masked_scatter(self, mask.expand(self.shape), source))


def coordinates(flat: Tensor, shape: Ints) -> Tensor:
    """For each position in a flattened tensor, a row of its indices. Columns are contiguous."""
    count, ndim = flat._layout.numel, len(shape)
    rows = strided((count, ndim), (1, count))
    if not rows.numel:
        return allocate(rows, flat._type)
    if ndim == 1:
        return view_of(flat, rows)
    # The strides and the sizes by which to take a position apart, as columns.
    column, pack = row_major((ndim, 1)), struct.Struct(f"{ndim}q").pack
    steps = convert(from_bytes(pack(*row_major(shape).strides), column, dtypes.int64), flat._type)
    sizes = convert(from_bytes(pack(*shape), column, dtypes.int64), flat._type)
    return view_of(apply(_DIGIT, None, flat, steps, sizes), rows)


@op
def nonzero(input: Tensor, *, as_tuple: bool = False, out: Tensor | None = None) -> Any:
    """The indices of the elements that are not zero: a row for each, or a vector for each dim."""
    layout = input._layout
    if as_tuple and out is not None:
        raise TypeError("nonzero(): as_tuple=True does not take out")
    if as_tuple and layout.ndim < 2:
        return (flat_nonzero(input),)
    found = few_coordinates(input) if layout.ndim > 1 else None
    if found is None:
        found = coordinates(flat_nonzero(input), layout.shape)
    return found.unbind(1) if as_tuple else copy_to_out("nonzero", found, out)


@op
def argwhere(input: Tensor) -> Tensor:
    """The indices of the elements that are not zero, a row for each."""
    return nonzero(input)
