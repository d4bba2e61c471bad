"""Select, fill and find by a mask."""

from array import array
from typing import Any

from ..._core import dtypes
from ..._core.arguments import Ints
from ..._core.broadcasting import broadcast_shape
from ..._core.layout import row_major, strided
from ..._core.numbers import NUMBER_TYPES, Number
from ..._core.records import pack_words
from ..._core.tensor_types import same_device, same_dtype
from ..._dispatch.copying import convert, copy_into, from_bytes, in_rows
from ..._dispatch.elementwise import apply
from ..._dispatch.masks import as_mask, count_true
from ..._dispatch.outputs import copy_to_out
from ..._dispatch.producing import empty
from ..._dispatch.runner import run_flat
from ..._primitives.errors import UnusableValue
from ..._primitives.indexing.masks import FindTrue, ReplaceTrue, SelectTrue, UnravelTrue
from ..._primitives.indexing.scatter import ScatterSlices
from ..._primitives.spec import decomposes
from ..._scalar import rules
from ..._scalar.library import arithmetic, parts
from ..._scalar.op import Op, Shortcut
from ..._scalar.table import COPY, STORED
from ..._tensor.tensor import Tensor, allocate, view_of
from ..declaration import method, op
from .gather import index_one
from .scatter import fill_value, put

_MASKED_FILL = Op("masked_fill", 3, arithmetic.select, rules.filling, STORED, numbers_must_fit=True,
                  halves_must_fit=True, row_major=True)  # fmt: skip
_DIGIT = Op("digit", 3, parts.digit, rules.wide_integer, (dtypes.int64,), common=True, is_step=True,
            integer_shortcut=Shortcut(parts.has_small_digit, parts.small_digit))  # fmt: skip
_FIND_TRUE = FindTrue()
_SELECT_TRUE = SelectTrue()
_UNRAVEL_TRUE = UnravelTrue()
_REPLACE_TRUE = ReplaceTrue()
_UNRAVEL_AT_ONCE_MAX = 4096
"""The elements of a mask. With more, divisions in vector lanes repay a launch of their own."""


def _compact(primitive: Any, mask: Tensor, counts: bytearray, out: Tensor, *more: Any) -> Tensor:
    """Run one of the primitives that follow a count of the mask."""
    try:
        if out._layout.numel:
            run_flat(primitive, mask, counts, out, *more)
    except UnusableValue:
        raise RuntimeError("the mask changed while it was being read") from None
    return out


def _find_true(mask: Tensor, counts: bytearray, found: int) -> Tensor:
    positions = empty(row_major((found,)), mask._type.siblings[dtypes.int64])
    return _compact(_FIND_TRUE, mask, counts, positions)


def flat_nonzero(tensor: Tensor) -> Tensor:
    """The positions of the elements that are not zero, as if the tensor were flattened."""
    mask = as_mask(tensor)
    return _find_true(mask, *count_true(mask))


def select_true(source: Tensor, mask: Tensor) -> Tensor:
    """The elements at which a bool mask of the same shape is true."""
    mask = in_rows(mask)
    counts, found = count_true(mask)
    out = empty(row_major((found,)), source._type)
    return _compact(_SELECT_TRUE, mask, counts, out, in_rows(source))


def _flat_view(dense: Tensor) -> Tensor:
    return view_of(dense, row_major((dense._layout.numel,)))


@decomposes(SelectTrue)
def _take_true(
    _: SelectTrue, mask: Tensor, counts: bytearray, out: Tensor, source: Tensor
) -> Tensor:
    positions = _find_true(mask, counts, out._layout.numel)
    return copy_into(out, index_one(_flat_view(source), 0, positions))


@decomposes(UnravelTrue)
def _find_then_unravel(
    _: UnravelTrue, mask: Tensor, counts: bytearray, out: Tensor, *shape: Any
) -> Tensor:
    positions = _find_true(mask, counts, out._layout.shape[0])
    return copy_into(out, coordinates(positions, mask._layout.shape))


@decomposes(ReplaceTrue)
def _scatter_to_true(
    _: ReplaceTrue, mask: Tensor, counts: bytearray, out: Tensor, input: Tensor, source: Tensor
) -> Tensor:
    found = sum(memoryview(counts).cast("q"))
    positions = _find_true(mask, counts, found)
    target = _flat_view(copy_into(out, input))
    taken = view_of(source, row_major((found,)))
    return put(ScatterSlices("masked_scatter", COPY, 0), target, positions, taken, is_vetted=True)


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


def _broadcast(name: str, input: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    _check_mask(name, input, mask)
    if input._layout.shape == mask._layout.shape:
        return input, mask
    shape = broadcast_shape((input._layout, mask._layout), name)
    return input.expand(shape), mask.expand(shape)


@op(out="copy")
def masked_select(input: Tensor, mask: Tensor) -> Tensor:
    """The elements where the mask is true, as a vector. The two broadcast together."""
    return select_true(*_broadcast("masked_select", input, mask))


@op
def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """A copy with the source's elements, in order, wherever the mask is true."""
    same_dtype("masked_scatter", input._type, source._type)
    input, mask = _broadcast("masked_scatter", input, mask)
    mask = in_rows(mask)
    counts, found = count_true(mask)
    if source._layout.numel < found:
        raise RuntimeError(
            f"masked_scatter(): the mask has {found} true elements, "
            f"and the source only {source.numel()}"
        )
    same_device("masked_scatter", (input._type, source._type))
    out = empty(row_major(input._layout.shape), input._type)
    return _compact(_REPLACE_TRUE, mask, counts, out, in_rows(input), in_rows(source))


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
    strides, sizes = (
        convert(from_bytes(pack_words(each), row_major((ndim, 1)), dtypes.int64), flat._type)
        for each in (row_major(shape).strides, shape)
    )
    return view_of(apply(_DIGIT, None, flat, strides, sizes), rows)


@op
def nonzero(input: Tensor, *, as_tuple: bool = False, out: Tensor | None = None) -> Any:
    """The indices of the elements that are not zero: a row for each, or a vector for each dim."""
    layout = input._layout
    if as_tuple and out is not None:
        raise RuntimeError("nonzero(): as_tuple=True does not take out")
    if as_tuple and layout.ndim < 2:
        return (flat_nonzero(input),)
    if layout.ndim > 1 and layout.numel <= _UNRAVEL_AT_ONCE_MAX:
        mask = as_mask(input)
        counts, found = count_true(mask)
        rows = empty(strided((found, layout.ndim), (1, found)), input._type.siblings[dtypes.int64])
        _compact(_UNRAVEL_TRUE, mask, counts, rows, array("q", layout.shape), layout.ndim)
    else:
        rows = coordinates(flat_nonzero(input), layout.shape)
    return rows.unbind(1) if as_tuple else copy_to_out("nonzero", rows, out)


@op(out="copy")
def nonzero_static(input: Tensor, *, size: int, fill_value: int = -1) -> Tensor:
    """`nonzero`, cut to `size` rows, or padded to that many with `fill_value`."""
    if size < 0:
        raise RuntimeError(f"nonzero_static(): size must not be negative, got {size}")
    found = coordinates(flat_nonzero(input)[:size], input._layout.shape)
    result = found.new_full((size, input.ndim), fill_value)
    copy_into(result[: len(found)], found)
    return result


@op
def argwhere(input: Tensor) -> Tensor:
    """The indices of the elements that are not zero, a row for each."""
    return nonzero(input)
