"""Copies and fills."""

from ..._core import formats
from ..._core.arguments import type_name
from ..._core.dtypes import as_dtype
from ..._core.formats import contiguous_format
from ..._core.formats import memory_format as MemoryFormat
from ..._core.layout import SCALAR, row_major
from ..._core.numbers import NUMBER_TYPES, PACKERS, Number, as_number, pack_checked
from ..._dispatch.copying import copy_as, copy_into, fill, from_bytes
from ..._tensor.tensor import Tensor, allocate, check_tensor
from ..declaration import function, method, op


@op
def clone(input: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """A copy. Unless `memory_format` says otherwise, its dimensions keep their order in memory."""
    return copy_as(input, formats.like(input._layout, memory_format, "clone"), input._type)


@method
def contiguous(self: Tensor, *, memory_format: MemoryFormat = contiguous_format) -> Tensor:
    """The tensor itself if it is contiguous in this format, and otherwise a copy that is."""
    layout = self._layout
    if memory_format is contiguous_format:
        return self if layout.is_contiguous else copy_as(self, row_major(layout.shape), self._type)
    if formats.has_format(layout, formats.check_format(memory_format, "contiguous")):
        return self
    return copy_as(self, formats.in_format(layout.shape, memory_format, "contiguous"), self._type)


@method
def copy_(self: Tensor, other: Tensor | Number, non_blocking: bool = False) -> Tensor:
    """Overwrite the elements with those of `other`, broadcast and cast as needed."""
    return copy_into(self, other) if isinstance(other, Tensor) else _copy_number(self, other)


def _copy_number(out: Tensor, value: object) -> Tensor:
    """Unlike `fill_`, this casts: a number that does not fit wraps, or becomes infinite."""
    plain = as_number(value)
    if plain is None:
        raise TypeError(f"copy_(): expected a Tensor or a number, got {type_name(value)}")
    of = as_dtype(type(plain), "copy_")
    return fill(out, from_bytes(PACKERS[of](plain), SCALAR, of))


@op
def fill_(input: Tensor, value: Tensor | Number) -> Tensor:
    """Set every element to a number, or to the value of a 0-d tensor."""
    plain = value if type(value) in NUMBER_TYPES else as_number(value)
    if plain is not None:
        return fill(
            input, pack_checked("fill_", plain, input._type.dtype, input._layout.numel == 1)
        )
    if (given := check_tensor(value, "fill_", "value")).ndim:
        raise RuntimeError(f"fill_ only supports a 0-dimension value tensor, got {given.shape}")
    return fill(input, given)


@function(name="fill")
def filled_copy(input: Tensor, value: Tensor | Number) -> Tensor:
    """A tensor like `input`, with every element a number or the value of a 0-d tensor."""
    return fill_(allocate(formats.like(input._layout, None, "fill"), input._type), value)


@op
def zero_(input: Tensor) -> Tensor:
    """Set every element to zero."""
    return fill(input, bytes(input._type.width))
