"""Views with more dimensions, or of one common shape."""

from collections.abc import Callable, Sequence
from typing import Any, overload

from ..._core import caches, reshaping, views
from ..._core.arguments import one_or_more
from ..._core.broadcasting import broadcast_shape
from ..._core.layout import SCALAR, Layout, Size, row_major
from ..._core.tensor_types import same_device, same_dtype
from ..._tensor.tensor import Tensor, check_tensor, view_of
from ..arguments import Tensors
from ..declaration import function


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
@function
def atleast_1d(*tensors: Tensor | Any) -> Any:
    """Each tensor, with a 0-d one seen as a vector."""
    return _each("atleast_1d", tensors, lambda each: each if each.ndim else each[None])


@overload
def atleast_2d(tensor: Tensor, /) -> Tensor: ...
@overload
def atleast_2d(first: Tensor, second: Tensor, /, *others: Tensor) -> Tensors: ...
@overload
def atleast_2d(tensors: Sequence[Tensor], /) -> Tensors: ...
@function
def atleast_2d(*tensors: Tensor | Any) -> Any:
    """Each tensor, with a vector seen as one row."""
    return _each("atleast_2d", tensors, _as_matrix)


@overload
def atleast_3d(tensor: Tensor, /) -> Tensor: ...
@overload
def atleast_3d(first: Tensor, second: Tensor, /, *others: Tensor) -> Tensors: ...
@overload
def atleast_3d(tensors: Sequence[Tensor], /) -> Tensors: ...
@function
def atleast_3d(*tensors: Tensor | Any) -> Any:
    """Each tensor, with a matrix given a last dimension of size 1."""
    return _each("atleast_3d", tensors, lambda x: x if x.ndim > 2 else _as_matrix(x)[..., None])


@function
def broadcast_shapes(*shapes: int | Sequence[int]) -> Size:
    """The shape to which all of these broadcast."""
    op = "broadcast_shapes"
    sizes = [one_or_more(each, op) for each in shapes]
    if any(size < 0 for each in sizes for size in each):
        raise _BadShape(f"{op}(): sizes must not be negative, got {list(shapes)}")
    return Size(broadcast_shape([SCALAR, *map(row_major, sizes)], op))


class _BadShape(ValueError, RuntimeError):
    """PyTorch raises one or the other, depending on where the size is."""


@function
def broadcast_tensors(*tensors: Tensor) -> Tensors:
    """Views of the tensors, expanded to one shape."""
    op = "broadcast_tensors"
    shape = broadcast_shape([SCALAR, *[check_tensor(each, op)._layout for each in tensors]], op)
    return tuple([each.expand(shape) for each in tensors])


@function
def meshgrid(*tensors: Tensor | Sequence[Tensor], indexing: str | None = None) -> Tensors:
    """Views of vectors, each expanded along all the others. `"xy"` swaps the first two."""
    vectors = _listed(tensors, "meshgrid")
    if indexing not in (None, "ij", "xy"):
        raise RuntimeError(f"meshgrid(): indexing must be 'xy' or 'ij', got {indexing!r}")
    if not vectors or max([each._layout.ndim for each in vectors]) > 1:
        raise RuntimeError("meshgrid(): expected one or more 0-d or 1-d tensors")
    if len(ttypes := dict.fromkeys([each._type for each in vectors])) > 1:
        same_dtype("meshgrid", *ttypes)
        same_device("meshgrid", ttypes)
    layouts = _grid(indexing == "xy", *[each._layout for each in vectors])
    return tuple(map(view_of, vectors, layouts))


@caches.small
def _grid(swapped: bool, *vectors: Layout) -> list[Layout]:
    places = list(range(len(vectors)))
    if swapped:
        places[:2] = places[1::-1]
    shape = tuple([vectors[place].numel for place in places])
    lines = [tuple([n if dim == place else 1 for dim, n in enumerate(shape)]) for place in places]
    return [views.expand(reshaping.view(*each), shape) for each in zip(vectors, lines)]
