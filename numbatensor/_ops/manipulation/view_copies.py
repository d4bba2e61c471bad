"""For each view, a function that gives its elements in new, contiguous memory."""

from collections.abc import Sequence

from ..._core.arguments import Ints, existing_dim, integers
from ..._core.dtypes import dtype as DType
from ..._core.layout import row_major
from ..._dispatch.copying import copy_as
from ..._tensor.tensor import Tensor, alias_of
from ..arguments import OneOrMore, Tensors
from ..declaration import function, op
from ..elementwise.complex_numbers import view_as_complex, view_as_real
from .splitting import split, split_with_sizes, unbind


def _copied(view: Tensor) -> Tensor:
    return copy_as(view, row_major(view._layout.shape), view._type)


def _all_copied(views: Tensors) -> Tensors:
    return tuple(map(_copied, views))


@function(aliases="detach_copy", out="copy")
def alias_copy(input: Tensor) -> Tensor:
    """A contiguous copy."""
    return _copied(input)


@function(out="copy")
def as_strided_copy(
    input: Tensor, size: Ints, stride: Ints, storage_offset: int | None = None
) -> Tensor:
    """A contiguous copy of what `as_strided` gives."""
    return _copied(input.as_strided(size, stride, storage_offset))


@function(out="copy")
def diagonal_copy(input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    """A contiguous copy of what `diagonal` gives."""
    return _copied(input.diagonal(offset, dim1, dim2))


@function(out="copy")
def expand_copy(input: Tensor, size: Ints, *, implicit: bool = False) -> Tensor:
    """A contiguous copy of what `expand` gives. `implicit` changes nothing."""
    return _copied(input.expand(size))


@op(out="copy")
def narrow_copy(input: Tensor, dim: int, start: int, length: int) -> Tensor:
    """A contiguous copy of what `narrow` gives."""
    return _copied(input.narrow(dim, start, length))


@function(out="copy")
def permute_copy(input: Tensor, dims: Ints) -> Tensor:
    """A contiguous copy of what `permute` gives."""
    return _copied(input.permute(dims))


@function(out="copy")
def select_copy(input: Tensor, dim: int, index: int) -> Tensor:
    """A contiguous copy of what `select` gives."""
    return _copied(input.select(dim, index))


@function(out="copy")
def slice_copy(
    input: Tensor, dim: int = 0, start: int | None = None, end: int | None = None, step: int = 1
) -> Tensor:
    """A contiguous copy of a slice along a dimension."""
    before = (slice(None),) * existing_dim(dim, input.ndim, "slice_copy")
    return _copied(input[*before, start:end:step])


@function(out="copy")
def split_copy(input: Tensor, split_size: int, dim: int = 0) -> Tensors:
    """Contiguous copies of what `split` gives."""
    return _all_copied(split(input, split_size, dim))


@function(out="copy")
def split_with_sizes_copy(input: Tensor, split_sizes: Ints, dim: int = 0) -> Tensors:
    """Contiguous copies of what `split_with_sizes` gives."""
    return _all_copied(split_with_sizes(input, split_sizes, dim))


@function(out="copy")
def squeeze_copy(input: Tensor, dim: OneOrMore | None = None) -> Tensor:
    """A contiguous copy of what `squeeze` gives."""
    return _copied(input.squeeze(dim=dim))


@function(out="copy")
def t_copy(input: Tensor) -> Tensor:
    """A contiguous copy of what `t` gives."""
    return _copied(input.t())


@function(out="copy")
def transpose_copy(input: Tensor, dim0: int, dim1: int) -> Tensor:
    """A contiguous copy of what `transpose` gives."""
    return _copied(input.transpose(dim0, dim1))


@function(out="copy")
def unbind_copy(input: Tensor, dim: int = 0) -> Tensors:
    """Contiguous copies of what `unbind` gives."""
    return _all_copied(unbind(input, dim))


@function(out="copy")
def unfold_copy(input: Tensor, dimension: int, size: int, step: int) -> Tensor:
    """A contiguous copy of what `unfold` gives."""
    return _copied(input.unfold(dimension, size, step))


@function(out="copy")
def unsqueeze_copy(input: Tensor, dim: int) -> Tensor:
    """A contiguous copy of what `unsqueeze` gives."""
    return _copied(input.unsqueeze(dim))


@function(out="copy")
def view_as_complex_copy(input: Tensor) -> Tensor:
    """A contiguous copy of what `view_as_complex` gives."""
    return _copied(view_as_complex(input))


@function(out="copy")
def view_as_real_copy(input: Tensor) -> Tensor:
    """A contiguous copy of what `view_as_real` gives."""
    return _copied(view_as_real(input))


@function(out="copy")
def view_copy(
    input: Tensor, size: Sequence[int] | DType | None = None, *, dtype: DType | None = None
) -> Tensor:
    """A contiguous copy in another shape, whatever the strides, or of the bytes as a dtype."""
    if (size is None) == (dtype is None):
        raise TypeError("view_copy(): expected either a size or a dtype")
    if isinstance(target := dtype or size, DType):
        return _copied(input.view(target))
    return alias_of(_copied(input).view(integers(target, "view_copy")))
