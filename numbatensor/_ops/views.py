"""Views: tensors that share another's memory. The arithmetic is all in `_core`."""

from collections.abc import Callable, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar, overload

from .._core import reshaping, views
from .._core.arguments import integer, integers, spread
from .._core.dtypes import dtype as DType
from .._core.layout import Layout, row_major
from .._core.overlap import extent
from .._tensor import Tensor, assemble, checked, view_of
from .copying import contiguous, copied
from .derive import named

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")
Sizes = int | Sequence[int]


def _by(rule: Callable[..., Result], input: Tensor, *args: Any) -> Result:
    """Apply a memoised rule. Only if it refuses are the arguments examined, and made constant."""
    try:
        return rule(input._layout, *args)
    except (AttributeError, TypeError):
        pass
    op = rule.__name__
    return rule(checked(input, op)._layout, *integers(args, op))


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
    return view_of(input, checked(input, "detach")._layout)


def transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    """A view with two dimensions swapped."""
    return view_of(input, _by(views.transpose, input, dim0, dim1))


def swapaxes(input: Tensor, axis0: int, axis1: int) -> Tensor:
    """`transpose`, by NumPy's name."""
    return transpose(input, axis0, axis1)


def t(input: Tensor) -> Tensor:
    """The transposed view of a tensor of at most two dimensions."""
    return view_of(input, _by(views.t, input))


def reversed_dims(self: Tensor) -> Tensor:
    """A view with the dimensions in reverse order."""
    return view_of(self, views.reverse_dims(self._layout))


def matrix_transpose(self: Tensor) -> Tensor:
    """A view with the last two dimensions swapped."""
    return view_of(self, views.matrix_transpose(self._layout))


def permute(input: Tensor, *order: Sizes, dims: Sequence[int] | None = None) -> Tensor:
    """A view whose k-th dimension is the tensor's `dims[k]`."""
    return view_of(input, _by(views.permute, input, *spread(order, dims, "permute")))


def movedim(input: Tensor, source: Sizes, destination: Sizes) -> Tensor:
    """A view with dimensions moved to new places; the others keep their order."""
    moved, places = (
        integers(dims if isinstance(dims, tuple | list) else (dims,), "movedim")
        for dims in (source, destination)
    )
    return view_of(input, views.movedim(checked(input, "movedim")._layout, moved, places))


def unsqueeze(input: Tensor, dim: int) -> Tensor:
    """A view with a new dimension of size 1."""
    return view_of(input, _by(views.unsqueeze, input, dim))


def squeeze(input: Tensor, *dims: Sizes, dim: Sizes | None = None) -> Tensor:
    """A view without the dimensions of size 1: all of them, or those among the ones named."""
    named_dims = dims if dim is None else (*dims, dim)
    if not named_dims:
        return view_of(input, _by(views.squeeze_all, input))
    return view_of(input, _by(views.squeeze, input, *spread(named_dims, None, "squeeze")))


def expand(self: Tensor, *sizes: Sizes, size: Sequence[int] | None = None) -> Tensor:
    """A view that repeats dimensions of size 1, and adds new ones in front. -1 keeps a size."""
    return view_of(self, _by(views.expand, self, *spread(sizes, size, "expand")))


def expand_as(self: Tensor, other: Tensor) -> Tensor:
    """`expand` to another tensor's shape."""
    return expand(self, checked(other, "expand_as", "other")._layout.shape)


def broadcast_to(input: Tensor, *sizes: Sizes, size: Sequence[int] | None = None) -> Tensor:
    """`expand`, by NumPy's name."""
    return expand(input, *sizes, size=size)


def narrow(input: Tensor, dim: int, start: int | Tensor, length: int) -> Tensor:
    """A view of `length` elements along a dimension, from `start`."""
    if not type(dim) is type(start) is type(length) is int:
        dim, start, length = integers((dim, start, length), "narrow")
    layout, shift = views.narrow(checked(input, "narrow")._layout, dim, start, length)
    return view_of(input, layout, shift)


def select(input: Tensor, dim: int, index: int) -> Tensor:
    """The view at one index of a dimension, without that dimension."""
    layout, size, stride = _by(views.select, input, dim)
    if type(index) is not int:
        index = integer(index, "select")
    if not -size <= index < size:
        raise views.out_of_range(index, dim, size)
    return view_of(input, layout, index % size * stride)


def diagonal(input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    """A view of the diagonal of two dimensions, which becomes the last dimension."""
    layout, shift = _by(views.diagonal, input, offset, dim1, dim2)
    return view_of(input, layout, shift)


def unfold(self: Tensor, dimension: int, size: int, step: int) -> Tensor:
    """A view of the windows of `size` elements, `step` apart, in a new last dimension."""
    return view_of(self, _by(views.unfold, self, dimension, size, step))


def as_strided(
    input: Tensor, size: Sequence[int], stride: Sequence[int], storage_offset: int | None = None
) -> Tensor:
    """A view of the storage with any sizes and strides that stay within it."""
    op = "as_strided"
    storage, kind = checked(input, op)._storage, input._kind
    layout = views.as_strided(integers(size, op), integers(stride, op))
    start = input._address - storage.address
    if storage_offset is not None:
        start = integer(storage_offset, op) * kind.width + start % kind.width
    if start < 0 or (layout.numel and start + extent(layout)[1] * kind.width > storage.nbytes):
        raise RuntimeError(
            f"as_strided(): {layout} at offset {start // kind.width} is out of bounds "
            f"for a storage of {storage.nbytes // kind.width} elements"
        )
    return assemble(storage, storage.address + start, layout, kind)


@overload
def view(self: Tensor, *sizes: Sizes, size: Sequence[int] | None = None) -> Tensor: ...
@overload
def view(self: Tensor, dtype: DType) -> Tensor: ...
def view(self: Tensor, *sizes: Any, size: Any = None, dtype: Any = None) -> Tensor:  # type: ignore[misc]
    """The same elements in another shape, or the same bytes as another dtype. It never copies."""
    if dtype is not None:
        sizes += (dtype,)
    if len(sizes) == 1 and type(sizes[0]) is DType and size is None:
        return _reinterpret(self, sizes[0])
    return view_of(self, _by(reshaping.view, self, *spread(sizes, size, "view")))


def _reinterpret(tensor: Tensor, to: DType) -> Tensor:
    layout = views.reinterpret(tensor._layout, tensor._kind.width, to.itemsize)
    if to.itemsize > tensor._kind.width and (tensor._address - tensor._storage.address) % to.itemsize:
        raise RuntimeError(
            f"view(): the storage offset must be a whole number of {to} elements; clone() it first"
        )
    return assemble(tensor._storage, tensor._address, layout, tensor._kind.siblings[to])


def view_as(self: Tensor, other: Tensor) -> Tensor:
    """`view` in another tensor's shape."""
    return view(self, checked(other, "view_as", "other")._layout.shape)


def _copy_as(tensor: Tensor, layout: Layout) -> Tensor:
    result = copied(tensor, row_major(tensor._layout.shape), tensor._kind)
    result._layout = layout
    return result


def reshape(input: Tensor, *sizes: Sizes, shape: Sequence[int] | None = None) -> Tensor:
    """The same elements in another shape: a view when strides allow it, and otherwise a copy."""
    layout, is_view = _by(reshaping.reshape, input, *spread(sizes, shape, "reshape"))
    return view_of(input, layout) if is_view else _copy_as(input, layout)


def reshape_as(self: Tensor, other: Tensor) -> Tensor:
    """`reshape` to another tensor's shape."""
    return reshape(self, checked(other, "reshape_as", "other")._layout.shape)


def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    """`reshape` that merges a range of dimensions, both ends included."""
    merged = _by(reshaping.flatten, input, start_dim, end_dim)
    if merged is None:
        return input
    return view_of(input, merged[0]) if merged[1] else _copy_as(input, merged[0])


def unflatten(input: Tensor, dim: int, sizes: Sequence[int]) -> Tensor:
    """A view with one dimension split into several."""
    return view_of(input, _by(reshaping.unflatten, input, dim, *integers(sizes, "unflatten")))


def ravel(input: Tensor) -> Tensor:
    """The elements in one contiguous dimension: a view if they are contiguous already."""
    return view(contiguous(checked(input, "ravel")), -1)


swapdims, moveaxis = transpose, movedim
as_strided_, detach_ = in_place(as_strided), in_place(detach)
