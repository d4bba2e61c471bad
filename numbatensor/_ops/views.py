"""Views: tensors that share another's memory. The arithmetic is all in `_core`."""

from collections.abc import Callable, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar, overload

from .._core import reshaping, views
from .._core.arguments import dim_or_axis, integer, integers, spread
from .._core.dtypes import dtype as DType
from .._core.layout import Layout, row_major
from .._core.overlap import extent
from .._dispatch.copying import contiguous, copied
from .._dispatch.derive import named
from .._tensor.tensor import Tensor, assemble, blank, check_tensor, recorders, view_of

# fmt: off
__all__ = [
    "as_strided", "as_strided_", "broadcast_to", "detach", "detach_", "diagonal", "flatten",
    "moveaxis", "movedim", "narrow", "permute", "ravel", "reshape", "select", "squeeze", "swapaxes",
    "swapdims", "t", "transpose", "unflatten", "unsqueeze",
]
# fmt: on

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")
Sizes = int | Sequence[int]


def _patiently(rule: Callable[..., Result], input: Tensor, *args: Any) -> Result:
    """Apply a memoised rule to arguments that may be wrong, or may be tensors standing for ints.

    The common views call their rule directly and come here only if it refuses: a Python call is a
    quarter of their time.
    """
    op = rule.__name__
    return rule(check_tensor(input, op)._layout, *integers(args, op))


_REFUSED = AttributeError, TypeError


def in_place(
    function: Callable[Concatenate[Tensor, Arguments], Tensor],
) -> Callable[Concatenate[Tensor, Arguments], Tensor]:
    """The form of a view that changes the tensor's own layout."""

    def method(input: Tensor, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Tensor:
        result = function(input, *args, **kwargs)
        input._layout, input._address = result._layout, result._address
        return input

    method.__wrapped__ = function  # type: ignore[attr-defined]
    return named(method, f"{function.__name__}_", f"`{function.__name__}`, in place.")


def detach(input: Tensor) -> Tensor:
    """A view of the whole tensor. There is no autograd to detach from."""
    return view_of(input, check_tensor(input, "detach")._layout)


def transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    """A view with two dimensions swapped."""
    try:
        layout = views.transpose(input._layout, dim0, dim1)
    except _REFUSED:
        layout = _patiently(views.transpose, input, dim0, dim1)
    return view_of(input, layout)


def swapaxes(input: Tensor, axis0: int, axis1: int) -> Tensor:
    """`transpose`, by NumPy's name."""
    return transpose(input, axis0, axis1)


def t(input: Tensor) -> Tensor:
    """The transposed view of a tensor of at most two dimensions."""
    return view_of(
        input, views.t((input if type(input) is Tensor else check_tensor(input, "t"))._layout)
    )


def reversed_dims(self: Tensor) -> Tensor:
    """A view with the dimensions in reverse order."""
    return view_of(self, views.reverse_dims(self._layout))


def matrix_transpose(self: Tensor) -> Tensor:
    """A view with the last two dimensions swapped."""
    return view_of(self, views.matrix_transpose(self._layout))


def permute(input: Tensor, *order: Any, dims: Sequence[int] | None = None) -> Tensor:
    """A view whose k-th dimension is the tensor's `dims[k]`."""
    if dims is not None or not order or type(order[0]) is not int:
        order = spread(order, dims, "permute")
    try:
        layout = views.permute(input._layout, *order)
    except _REFUSED:
        layout = _patiently(views.permute, input, *order)
    return view_of(input, layout)


def movedim(input: Tensor, source: Sizes, destination: Sizes) -> Tensor:
    """A view with dimensions moved to new places; the others keep their order."""
    moved, places = (
        integers(dims if isinstance(dims, tuple | list) else (dims,), "movedim")
        for dims in (source, destination)
    )
    return view_of(input, views.movedim(check_tensor(input, "movedim")._layout, moved, places))


def unsqueeze(input: Tensor, dim: int | None = None, *, axis: int | None = None) -> Tensor:
    """A view with a new dimension of size 1."""
    if axis is not None:
        dim = dim_or_axis(dim, axis, None, "unsqueeze")
    try:
        layout = views.unsqueeze(input._layout, dim)
    except _REFUSED:
        layout = _patiently(views.unsqueeze, input, dim)
    return view_of(input, layout)


def squeeze(
    input: Tensor, *dims: Any, dim: Sizes | None = None, axis: Sizes | None = None
) -> Tensor:
    """A view without the dimensions of size 1: all of them, or those among the ones named."""
    if axis is not None:
        dim = dim_or_axis(dim, axis, None, "squeeze")
    if dim is not None:
        dims += (dim,)
    if not dims:
        return view_of(input, views.squeeze_all(check_tensor(input, "squeeze")._layout))
    if type(dims[0]) is not int:
        dims = spread(dims, None, "squeeze")
    try:
        layout = views.squeeze(input._layout, *dims)
    except _REFUSED:
        layout = _patiently(views.squeeze, input, *dims)
    return view_of(input, layout)


def expand(self: Tensor, *sizes: Any, size: Sequence[int] | None = None) -> Tensor:
    """A view that repeats dimensions of size 1, and adds new ones in front. -1 keeps a size."""
    if size is not None or not sizes or type(sizes[0]) is not int:
        sizes = spread(sizes, size, "expand")
    try:
        layout = views.expand(self._layout, *sizes)
    except _REFUSED:
        layout = _patiently(views.expand, self, *sizes)
    return view_of(self, layout)


def expand_as(self: Tensor, other: Tensor) -> Tensor:
    """`expand` to another tensor's shape."""
    return expand(self, check_tensor(other, "expand_as", "other")._layout.shape)


def broadcast_to(input: Tensor, *sizes: Sizes, size: Sequence[int] | None = None) -> Tensor:
    """`expand`, by NumPy's name."""
    return expand(input, *sizes, size=size)


def narrow(input: Tensor, dim: int, start: int | Tensor, length: int) -> Tensor:
    """A view of `length` elements along a dimension, from `start`."""
    if not type(dim) is type(start) is type(length) is int:
        dim, start, length = integers((dim, start, length), "narrow")
    layout, shift = views.narrow(check_tensor(input, "narrow")._layout, dim, start, length)
    return view_of(input, layout, shift)


def select(input: Tensor, dim: int, index: int) -> Tensor:
    """The view at one index of a dimension, without that dimension."""
    if type(input) is not Tensor or not type(dim) is type(index) is int:
        input, (dim, index) = check_tensor(input, "select"), integers((dim, index), "select")
    layout, size, stride = views.select(input._layout, dim)
    if not -size <= index < size:
        raise views.out_of_range(index, dim, size)
    return view_of(input, layout, index % size * stride)


def diagonal(input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    """A view of the diagonal of two dimensions, which becomes the last dimension."""
    layout, shift = _patiently(views.diagonal, input, offset, dim1, dim2)
    return view_of(input, layout, shift)


def unfold(self: Tensor, dimension: int, size: int, step: int) -> Tensor:
    """A view of the windows of `size` elements, `step` apart, in a new last dimension."""
    return view_of(self, _patiently(views.unfold, self, dimension, size, step))


def as_strided(
    input: Tensor, size: Sequence[int], stride: Sequence[int], storage_offset: int | None = None
) -> Tensor:
    """A view of the storage with any sizes and strides that stay within it."""
    op = "as_strided"
    storage, ttype = check_tensor(input, op)._storage, input._type
    layout = views.as_strided(integers(size, op), integers(stride, op))
    start = input._address - storage.address
    if storage_offset is not None:
        start = integer(storage_offset, op) * ttype.width + start % ttype.width
    if start < 0 or (layout.numel and start + extent(layout)[1] * ttype.width > storage.nbytes):
        raise RuntimeError(
            f"as_strided(): {layout} at offset {start // ttype.width} is out of bounds "
            f"for a storage of {storage.nbytes // ttype.width} elements"
        )
    return assemble(storage, storage.address + start, layout, ttype)


@overload
def view(self: Tensor, *sizes: Sizes, size: Sequence[int] | None = None) -> Tensor: ...
@overload
def view(self: Tensor, dtype: DType) -> Tensor: ...
def view(self: Tensor, *sizes: Any, **keywords: Any) -> Tensor:
    """The same elements in another shape, or the same bytes as another dtype. It never copies."""
    if keywords or not sizes or type(sizes[0]) is not int:
        if (
            len(sizes) + len(keywords) == 1
            and type(to := keywords.get("dtype", *sizes[:1])) is DType
        ):
            return _reinterpret(self, to)
        sizes = spread(sizes, keywords.pop("size", None), "view")
        if keywords:
            raise TypeError(f"view(): unexpected arguments {keywords}")
    try:
        layout = reshaping.view(self._layout, *sizes)
    except _REFUSED:
        layout = _patiently(reshaping.view, self, *sizes)
    if recorders:
        return view_of(self, layout)
    result = blank()  # `view_of`, spelled out for the commonest view of all
    result._storage, result._type = self._storage, self._type
    result._address, result._layout = self._address, layout
    return result


def _reinterpret(tensor: Tensor, to: DType) -> Tensor:
    layout = views.reinterpret(tensor._layout, tensor._type.width, to.itemsize)
    # A GPU also needs the address itself aligned, which borrowed memory may not be.
    offsets = tensor._address - tensor._storage.address, tensor._address * tensor.is_cuda
    if to.itemsize > tensor._type.width and any(offset % to.itemsize for offset in offsets):
        raise RuntimeError(
            f"view(): the storage offset must be a whole number of {to} elements; clone() it first"
        )
    return assemble(tensor._storage, tensor._address, layout, tensor._type.siblings[to])


def view_as(self: Tensor, other: Tensor) -> Tensor:
    """`view` in another tensor's shape."""
    return view(self, check_tensor(other, "view_as", "other")._layout.shape)


def _copy_as(tensor: Tensor, layout: Layout) -> Tensor:
    result = copied(tensor, row_major(tensor._layout.shape), tensor._type)
    result._layout = layout
    return result


def reshape(input: Tensor, *sizes: Any, shape: Sequence[int] | None = None) -> Tensor:
    """The same elements in another shape: a view when strides allow it, and otherwise a copy."""
    if shape is not None or not sizes or type(sizes[0]) is not int:
        sizes = spread(sizes, shape, "reshape")
    try:
        layout, is_view = reshaping.reshape(input._layout, *sizes)
    except _REFUSED:
        layout, is_view = _patiently(reshaping.reshape, input, *sizes)
    return view_of(input, layout) if is_view else _copy_as(input, layout)


def reshape_as(self: Tensor, other: Tensor) -> Tensor:
    """`reshape` to another tensor's shape."""
    return reshape(self, check_tensor(other, "reshape_as", "other")._layout.shape)


def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    """`reshape` that merges a range of dimensions, both ends included."""
    try:
        merged = reshaping.flatten(input._layout, start_dim, end_dim)
    except _REFUSED:
        merged = _patiently(reshaping.flatten, input, start_dim, end_dim)
    if merged is None:
        return input
    return view_of(input, merged[0]) if merged[1] else _copy_as(input, merged[0])


def unflatten(input: Tensor, dim: int, sizes: Sequence[int]) -> Tensor:
    """A view with one dimension split into several."""
    return view_of(
        input, _patiently(reshaping.unflatten, input, dim, *integers(sizes, "unflatten"))
    )


def ravel(input: Tensor) -> Tensor:
    """The elements in one contiguous dimension: a view if they are contiguous already."""
    return view(contiguous(check_tensor(input, "ravel")), -1)


swapdims, moveaxis = transpose, movedim
as_strided_, detach_ = in_place(as_strided), in_place(detach)
