"""Views: tensors that share another's memory. The arithmetic is all in `_core`."""

from collections.abc import Sequence
from typing import Any, overload

from ..._core import reshaping, views
from ..._core.arguments import Ints, spread
from ..._core.dtypes import as_dtype
from ..._core.dtypes import dtype as DType
from ..._core.overlap import extent
from ..._dispatch.copying import in_rows
from ..._tensor.tensor import Tensor, alias_of, assemble, check_tensor, relaid, view_at, view_of
from ..arguments import OneOrMore, Position, Shape, Sizes
from ..declaration import attribute, function, method, op

_DTYPE_CLASSES = frozenset((DType, type))
"""Python's `float` and its like stand for dtypes too."""


def _take_over(tensor: Tensor, other: Tensor) -> None:
    """`tensor.data = other`: the tensor becomes a view of the other."""
    fields = check_tensor(other, "data", "value")._storage, other._address
    tensor._storage, tensor._address = fields
    tensor._layout, tensor._type, tensor._base = other._layout, other._type, None


@op(inplace="function", view=True)
@attribute(name="data", setter=_take_over)
def detach(input: Tensor) -> Tensor:
    """A view of the whole tensor. There is no autograd to detach from."""
    return alias_of(input)


@op(inplace="method", view=True, aliases="swapdims")
def transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    """A view with two dimensions swapped."""
    return view_of(input, views.transpose(input._layout, dim0, dim1))


@op(inplace="method", view=True)
def swapaxes(input: Tensor, axis0: int, axis1: int) -> Tensor:
    """`transpose`, by NumPy's name."""
    return transpose(input, axis0, axis1)


@op(inplace="method", view=True)
def t(input: Tensor) -> Tensor:
    """The transposed view of a tensor of at most two dimensions."""
    return view_of(input, views.t(input._layout))


@attribute
def T(self: Tensor) -> Tensor:
    """A view with the dimensions in reverse order."""
    return view_of(self, views.reverse_dims(self._layout))


@attribute
def mT(self: Tensor) -> Tensor:
    """A view with the last two dimensions swapped."""
    if self._layout.ndim == 1:
        raise RuntimeError("mT is only supported on matrices or batches of matrices, got 1-D")
    return transpose(self, -2, -1) if self._layout.ndim else T(self)


@op
def permute(input: Tensor, dims: Shape) -> Tensor:
    """A view whose k-th dimension is the tensor's `dims[k]`."""
    return view_of(input, views.permute(input._layout, dims))


@op(aliases="moveaxis")
def movedim(input: Tensor, source: OneOrMore, destination: OneOrMore) -> Tensor:
    """A view with dimensions moved to new places; the others keep their order."""
    return view_of(input, views.movedim(input._layout, source, destination))


@op(inplace="method", view=True)
def unsqueeze(input: Tensor, dim: int) -> Tensor:
    """A view with a new dimension of size 1."""
    return view_of(input, views.unsqueeze(input._layout, dim))


@op(inplace="method", view=True)
def squeeze(input: Tensor, *dims: Any, dim: Sizes | None = None) -> Tensor:
    """A view without the dimensions of size 1: all of them, or those among the ones named."""
    if dim is not None:
        dims += (dim,)
    if dims and not (len(dims) == 1 and type(dims[0]) is int):
        return view_of(input, views.squeeze(input._layout, spread(dims, None, "squeeze")))
    return view_of(input, views.squeeze(input._layout, dims or None))


@method
@op(name="broadcast_to")
def expand(input: Tensor, size: Shape) -> Tensor:
    """A view that repeats dimensions of size 1, and adds new ones in front. -1 keeps a size."""
    return view_of(input, views.expand(input._layout, size))


@method
def expand_as(self: Tensor, other: Tensor) -> Tensor:
    """`expand` to another tensor's shape."""
    return expand(self, other._layout.shape)


@op
def narrow(input: Tensor, dim: int, start: Position, length: int) -> Tensor:
    """A view of `length` elements along a dimension, from `start`."""
    return view_of(input, *views.narrow(input._layout, dim, start, length))


@op
def select(input: Tensor, dim: int, index: int) -> Tensor:
    """The view at one index of a dimension, without that dimension."""
    layout, size, stride = views.select(input._layout, dim)
    if not -size <= index < size:
        raise views.out_of_range(index, dim, size)
    return view_of(input, layout, index % size * stride)


@op
def diagonal(input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    """A view of the diagonal of two dimensions, which becomes the last dimension."""
    return view_of(input, *views.diagonal(input._layout, offset, dim1, dim2))


@function(namespace="linalg", name="diagonal")
def last_diagonal(A: Tensor, *, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """`diagonal`, by default of the last two dimensions."""
    return diagonal(A, offset, dim1, dim2)


@method
def unfold(self: Tensor, dimension: int, size: int, step: int) -> Tensor:
    """A view of the windows of `size` elements, `step` apart, in a new last dimension."""
    return view_of(self, views.unfold(self._layout, dimension, size, step))


@op(inplace="function", view=True)
def as_strided(
    input: Tensor, size: Ints, stride: Ints, storage_offset: int | None = None
) -> Tensor:
    """A view of the storage with any sizes and strides that stay within it."""
    storage, width, layout = input._storage, input._type.width, views.as_strided(size, stride)
    base = storage.address
    start = input._address - base
    if storage_offset is not None:
        start = storage_offset * width + start % width
    if start < 0 or (layout.numel and start + extent(layout)[1] * width > storage.nbytes):
        raise RuntimeError(
            f"as_strided(): {layout} at offset {start // width} is out of bounds "
            f"for a storage of {storage.nbytes // width} elements"
        )
    return view_at(input, base + start, layout, input._type)


@overload
def view(self: Tensor, *sizes: Sizes, size: Sequence[int] | None = None) -> Tensor: ...
@overload
def view(self: Tensor, dtype: DType) -> Tensor: ...
@method
def view(self: Tensor, *sizes: Any, **keywords: Any) -> Tensor:
    """The same elements in another shape, or the same bytes as another dtype. It never copies."""
    for each in sizes or (None,):
        if type(each) is not int or keywords:
            is_alone = len(sizes) + len(keywords) == 1
            if is_alone and type(to := keywords.get("dtype", each)) in _DTYPE_CLASSES:
                return _reinterpret(self, as_dtype(to, "view"))
            sizes = spread(sizes, keywords.pop("size", None), "view")
            if keywords:
                raise TypeError(f"view(): unexpected arguments {keywords}")
            break
    return view_of(self, reshaping.view(self._layout, sizes))


def _reinterpret(tensor: Tensor, to: DType) -> Tensor:
    layout = views.reinterpret(tensor._layout, tensor._type.width, to.itemsize)
    # A GPU also needs the address itself aligned, which borrowed memory may not be.
    offsets = tensor._address - tensor._storage.address, tensor._address * tensor.is_cuda
    if to.itemsize > tensor._type.width and any(offset % to.itemsize for offset in offsets):
        raise RuntimeError(
            f"view(): the storage offset must be a whole number of {to} elements; clone() it first"
        )
    return assemble(tensor._storage, tensor._address, layout, tensor._type.siblings[to])


@method
def view_as(self: Tensor, other: Tensor) -> Tensor:
    """`view` in another tensor's shape."""
    return view_of(self, reshaping.view(self._layout, other._layout.shape))


@op
def reshape(input: Tensor, shape: Shape) -> Tensor:
    """The same elements in another shape: a view when strides allow it, and otherwise a copy."""
    return (
        view_of(input, layout)
        if (layout := reshaping.reshape(input._layout, shape))
        else relaid(copy := in_rows(input), reshaping.view(copy._layout, shape))
    )


@method
def reshape_as(self: Tensor, other: Tensor) -> Tensor:
    """`reshape` to another tensor's shape."""
    return reshape(self, other._layout.shape)


@op
def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    """`reshape` that merges a range of dimensions, both ends included."""
    layout = reshaping.flatten(input._layout, start_dim, end_dim)
    if layout is None:
        return relaid(copy := in_rows(input), flatten(copy, start_dim, end_dim)._layout)
    return input if layout is input._layout else view_of(input, layout)


@op
def unflatten(input: Tensor, dim: int, sizes: Ints) -> Tensor:
    """A view with one dimension split into several."""
    return view_of(input, reshaping.unflatten(input._layout, dim, sizes))


@op
def ravel(input: Tensor) -> Tensor:
    """The elements in one contiguous dimension: a view if they are contiguous already."""
    return reshape(in_rows(input), (-1,))
