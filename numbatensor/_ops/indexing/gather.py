"""Read the places that an index gives."""

from ..._core import dtypes
from ..._core.arguments import wrap_dim
from ..._core.broadcasting import broadcast_shape
from ..._core.layout import row_major
from ..._core.tensor_types import same_device
from ..._dispatch.copying import in_rows
from ..._dispatch.indexing import along, gathered, wrapped
from ..._primitives import gather as gathers
from ..._tensor.tensor import Tensor
from ..declaration import op


@op
def gather(
    input: Tensor, dim: int, index: Tensor, *, sparse_grad: bool = False, out: Tensor | None = None
) -> Tensor:
    """For each element of `index`, the element of `input` at its place, but for `dim`.

    In two dimensions with `dim=1`, `result[i, j]` is `input[i, index[i, j]]`.
    """
    return gathered("gather", gathers.by_element, input, dim, index, out)


@op
def index_select(input: Tensor, dim: int, index: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The slices of `input` along `dim` at the positions in a 1-d `index`."""
    return gathered("index_select", gathers.by_slice, input, dim, index, out)


def _check_int64(name: str, input: Tensor, index: Tensor) -> None:
    same_device(name, (input._type, index._type))
    if index._type.dtype is not dtypes.int64:
        raise RuntimeError(f"{name}(): Expected a long tensor for index, but got {index.dtype}")


@op(out="copy")
def take(input: Tensor, index: Tensor) -> Tensor:
    """The elements at these positions of the flattened tensor, in the shape of `index`."""
    _check_int64("take", input, index)
    return along(input.reshape(-1), 0, in_rows(index))


@op(axis=True)
def take_along_dim(
    input: Tensor, indices: Tensor, dim: int | None = None, *, out: Tensor | None = None
) -> Tensor:
    """`gather` with broadcasting, for the indices that `argmax` and `argsort` give."""
    name = "take_along_dim"
    _check_int64(name, input, indices)
    if dim is None:
        input, indices, dim = input.reshape(-1), indices.reshape(-1), 0
    if input.ndim != indices.ndim:
        raise RuntimeError(f"{name}(): input and indices must have the same number of dimensions")
    dim = wrap_dim(dim, input.ndim, name)
    if not input.ndim:
        return gather(input, dim, indices, out=out)
    if input._layout.shape == indices._layout.shape:
        return gather(input, dim, wrapped(name, indices, dim, input._layout.shape[dim]), out=out)
    others = [row_major((*x.shape[:dim], 1, *x.shape[dim + 1 :])) for x in (input, indices)]
    shape = broadcast_shape(others, name)
    sizes = (*shape[:dim], -1, *shape[dim + 1 :])
    places = wrapped(name, indices, dim, input.shape[dim])
    return gather(input.expand(sizes), dim, places.expand(sizes), out=out)
