"""Views that are short compositions of other views."""

from collections.abc import Callable, Sequence
from typing import Any, overload

from .._core import dtypes
from .._core.arguments import integer, integers
from .._core.broadcasting import broadcast_shape
from .._core.layout import SCALAR, Size, row_major, strided
from .._dispatch.results import same_dtype
from .._tensor.tensor import Tensor, assemble, check_tensor
from .._tensor.types import same_device
from .splitting import Tensors, tensor_split
from .views import expand

# fmt: off
__all__ = [
    "atleast_1d", "atleast_2d", "atleast_3d", "broadcast_shapes", "broadcast_tensors", "dsplit",
    "hsplit", "imag", "meshgrid", "real", "view_as_complex", "view_as_real", "vsplit",
]
# fmt: on


def _listed(args: Sequence[Any], op: str) -> list[Tensor]:
    """The tensors of a call that takes `f(a, b)` or `f([a, b])`."""
    tensors = args[0] if len(args) == 1 and isinstance(args[0], tuple | list) else args
    return [check_tensor(each, op) for each in tensors]


def _each(op: str, args: Sequence[Any], change: Callable[[Tensor], Tensor]) -> Any:
    if len(args) == 1 and isinstance(args[0], Tensor):
        return change(args[0])
    return tuple(map(change, _listed(args, op)))


def _as_matrix(tensor: Tensor) -> Tensor:
    return tensor if tensor.ndim > 1 else tensor[(None,) * (2 - tensor.ndim)]


@overload
def atleast_1d(tensor: Tensor, /) -> Tensor: ...
@overload
def atleast_1d(first: Tensor, second: Tensor, /, *others: Tensor) -> Tensors: ...
@overload
def atleast_1d(tensors: Sequence[Tensor], /) -> Tensors: ...
def atleast_1d(*tensors: Any) -> Any:
    """Each tensor, with a 0-d one seen as a vector."""
    return _each("atleast_1d", tensors, lambda each: each if each.ndim else each[None])


@overload
def atleast_2d(tensor: Tensor, /) -> Tensor: ...
@overload
def atleast_2d(first: Tensor, second: Tensor, /, *others: Tensor) -> Tensors: ...
@overload
def atleast_2d(tensors: Sequence[Tensor], /) -> Tensors: ...
def atleast_2d(*tensors: Any) -> Any:
    """Each tensor, with a vector seen as one row."""
    return _each("atleast_2d", tensors, _as_matrix)


@overload
def atleast_3d(tensor: Tensor, /) -> Tensor: ...
@overload
def atleast_3d(first: Tensor, second: Tensor, /, *others: Tensor) -> Tensors: ...
@overload
def atleast_3d(tensors: Sequence[Tensor], /) -> Tensors: ...
def atleast_3d(*tensors: Any) -> Any:
    """Each tensor, with a matrix given a last dimension of size 1."""
    return _each("atleast_3d", tensors, lambda x: x if x.ndim > 2 else _as_matrix(x)[..., None])


def broadcast_shapes(*shapes: int | Sequence[int]) -> Size:
    """The shape to which all of these broadcast."""
    op = "broadcast_shapes"
    sizes = [integers(each if isinstance(each, tuple | list) else (each,), op) for each in shapes]
    if any(size < 0 for each in sizes for size in each):
        raise _BadShape(f"{op}(): sizes must not be negative, got {list(shapes)}")
    return Size(broadcast_shape([SCALAR, *map(row_major, sizes)], op))


class _BadShape(ValueError, RuntimeError):
    """PyTorch raises one or the other, depending on where the size is."""


def broadcast_tensors(*tensors: Tensor) -> Tensors:
    """Views of the tensors, expanded to one shape."""
    op = "broadcast_tensors"
    shape = broadcast_shape([SCALAR, *[check_tensor(each, op)._layout for each in tensors]], op)
    return tuple([expand(each, shape) for each in tensors])


def meshgrid(*tensors: Tensor | Sequence[Tensor], indexing: str | None = None) -> Tensors:
    """Views of vectors, each expanded along all the others. `"xy"` swaps the first two."""
    vectors = _listed(tensors, "meshgrid")
    if indexing not in (None, "ij", "xy"):
        raise RuntimeError(f"meshgrid(): indexing must be 'xy' or 'ij', got {indexing!r}")
    if not vectors or any(each.ndim > 1 for each in vectors):
        raise RuntimeError("meshgrid(): expected one or more 0-d or 1-d tensors")
    same_dtype("meshgrid", *vectors)
    same_device("meshgrid", [each._type for each in vectors])
    places = list(range(len(vectors)))
    if indexing == "xy":
        places[:2] = places[1::-1]
    shape = [vectors[place].numel() for place in places]
    return tuple(
        expand(vector.view([size if dim == place else 1 for dim, size in enumerate(shape)]), shape)
        for vector, place in zip(vectors, places)
    )


def _split(op: str, input: Tensor, cuts: Any, dim: int, fewest_dims: int) -> Tensors:
    if check_tensor(input, op).ndim < fewest_dims:
        raise RuntimeError(f"{op}() needs at least {fewest_dims} dimensions, got {input.shape}")
    dim = min(dim, input.ndim - 1)
    if not isinstance(cuts, tuple | list) and (not integer(cuts, op) or input.shape[dim] % cuts):
        raise RuntimeError(f"{op}(): a size of {input.shape[dim]} is not divisible by {cuts}")
    return tensor_split(input, cuts, dim)


def vsplit(input: Tensor, indices_or_sections: int | Sequence[int]) -> Tensors:
    """`tensor_split` along dimension 0. A number of sections must divide its size."""
    return _split("vsplit", input, indices_or_sections, 0, 2)


def hsplit(input: Tensor, indices_or_sections: int | Sequence[int]) -> Tensors:
    """`tensor_split` along dimension 1, or 0 of a vector. Sections must divide its size."""
    return _split("hsplit", input, indices_or_sections, 1, 1)


def dsplit(input: Tensor, indices_or_sections: int | Sequence[int]) -> Tensors:
    """`tensor_split` along dimension 2. A number of sections must divide its size."""
    return _split("dsplit", input, indices_or_sections, 2, 3)


def view_as_real(input: Tensor) -> Tensor:
    """A view of complex numbers as pairs, in a new last dimension."""
    layout, of = check_tensor(input, "view_as_real")._layout, input.dtype
    if not of.is_complex:
        raise RuntimeError(f"view_as_real() is only supported for complex tensors, got {of}")
    pairs = strided((*layout.shape, 2), (*[2 * stride for stride in layout.strides], 1))
    return assemble(input._storage, input._address, pairs, input._type.siblings[of.to_real()])


def view_as_complex(input: Tensor) -> Tensor:
    """A view of the pairs in the last dimension as complex numbers."""
    layout, of = check_tensor(input, "view_as_complex")._layout, input.dtype
    if of not in (dtypes.float32, dtypes.float64):
        raise RuntimeError(f"view_as_complex() takes float32 or float64, got {of}")
    dims = list(zip(layout.shape, layout.strides))
    odd = any(stride % 2 and size != 1 for size, stride in dims[:-1])
    misplaced = input.storage_offset() % 2 or (input.is_cuda and input._address % (2 * of.itemsize))
    if dims[-1:] != [(2, 1)] or odd or misplaced:
        raise RuntimeError(
            "view_as_complex(): the last dimension must have size 2 and stride 1, and the other "
            f"strides and the offset must be even; got {layout}"
        )
    numbers = strided(layout.shape[:-1], tuple([stride // 2 for stride in layout.strides[:-1]]))
    return assemble(input._storage, input._address, numbers, input._type.siblings[of.to_complex()])


def real(input: Tensor) -> Tensor:
    """A view of the real parts; a real tensor is returned as it is."""
    return view_as_real(input)[..., 0] if check_tensor(input, "real").dtype.is_complex else input


def imag(input: Tensor) -> Tensor:
    """A view of the imaginary parts."""
    if not check_tensor(input, "imag").dtype.is_complex:
        raise RuntimeError(f"imag is not implemented for tensors of {input.dtype}")
    return view_as_real(input)[..., 1]


def part(view: Callable[[Tensor], Tensor]) -> Any:
    """The property for `real` or `imag`, which can be assigned to."""
    return property(view, lambda self, value: view(self).__setitem__(..., value))
