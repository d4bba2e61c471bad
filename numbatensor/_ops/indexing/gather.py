"""Read the places that an index gives."""

from collections.abc import Sequence
from typing import Any, NoReturn

from ..._core import caches, dtypes
from ..._core.arguments import Ints, wrap_dim
from ..._core.broadcasting import broadcast_shape
from ..._core.layout import row_major
from ..._core.tensor_types import same_device
from ..._dispatch.copying import apart, cast, copy_into, in_rows
from ..._dispatch.elementwise import apply_all
from ..._dispatch.outputs import write_out
from ..._dispatch.producing import empty
from ..._dispatch.runner import results_of, run, run_flat, run_into
from ..._primitives.errors import BadIndex, UnusableValue
from ..._primitives.indexing.gather import Gather, Index, IndexSelect, LinearIndex, Take, as_vector
from ..._primitives.spec import decomposes
from ..._scalar.table import ADD_OFFSET
from ..._tensor.tensor import Tensor, check_tensor, view_of
from ..declaration import op
from .bounds import all_below, check_range, wrap_indices, wrap_negatives

_TAKE = Take()
_FEW = 1 << 13
"""Taking fewer elements than this from a vector costs less than planning it would."""
_ROWS = Index((0,))
# Finding a primitive again is quicker than making it.
_gather_along = caches.small(Gather)
_select_along = caches.small(IndexSelect)
_index_along = caches.small(Index)


def _gather(name: str, gather: Gather | IndexSelect, input: Tensor, index: Tensor) -> Tensor:
    try:
        result: Tensor = run(gather, input, index)
    except UnusableValue:
        pass
    else:
        if not result._layout.numel:  # so no kernel has seen the indices
            _check_indices(name, input, gather.dim, index)
        return result
    _check_indices(name, input, gather.dim, index)
    raise RuntimeError(f"{name}(): the index tensor changed during the call")


def _gather_into(
    name: str, gather: Gather | IndexSelect, input: Tensor, index: Tensor, out: Tensor
) -> Tensor:
    (result,) = results_of(gather, input, index)
    if check_tensor(out, name, "out")._type is not result.ttype:
        raise RuntimeError(f"{name}(): expected out to be {result.ttype}, got {out._type}")

    def write(target: Tensor) -> None:
        if target._layout is not result.layout:
            copy_into(target, _gather(name, gather, input, index))
        else:
            _check_indices(name, input, gather.dim, index)  # the kernel would fail halfway
            run_into(gather, target, apart(input, target), apart(index, target))

    return write_out(out, result.layout, name, write)


def _check_indices(name: str, input: Tensor, dim: int, index: Tensor) -> None:
    dim = wrap_dim(dim, input._layout.ndim, name)
    size = (input._layout.shape or (1,))[dim]
    if index._layout.numel and not all_below(cast(index, dtypes.int64), size):
        check_range(name, index, dim, size, negatives=False)


def select_rows(name: str, table: Tensor, index: Tensor) -> Tensor:
    """The rows of a matrix that an index of any shape names, for an op whose name errors give."""
    is_plain = table._layout.is_standard and index._layout.is_standard and index._layout.ndim
    if is_plain and index._type is table._type.siblings[dtypes.int64]:
        try:  # this way has no views, which would each be a new layout
            rows: Tensor = run(_ROWS, table, index)
            return rows
        except UnusableValue:
            pass
    rows = _gather(name, _select_along(0), table, index.reshape(-1))
    return rows.view(*index._layout.shape, table._layout.shape[1])


def index_one(source: Tensor, dim: int, index: Tensor) -> Tensor:
    """Advanced indexing by one int64 index on the source's device."""
    layout = source._layout
    size = layout.shape[dim]
    result: Tensor
    try:
        if layout.ndim == 1 < size and index._layout.is_standard and index._layout.numel < _FEW:
            # A loop over a shrinking vector meets a new shape on every turn.
            result = empty(index._layout, source._type)
            run_flat(_TAKE, result, source, index, size, layout.strides[0] * source._type.width)
        else:
            result = run(_index_along((dim,)), source, index)
        if size or not index._layout.numel:
            return result
    except UnusableValue:
        pass
    # Negative indices, which are rare, get a second try.
    return index_one(source, dim, wrap_negatives("index", index, dim, size))


def index_several(source: Tensor, dims: Ints, indices: Sequence[Tensor]) -> Tensor:
    """Advanced indexing by an int64 index for each of several dimensions."""
    try:
        result: Tensor = run(_index_along(dims), source, *indices)
    except UnusableValue:
        pass
    else:
        shape = source._layout.shape
        if (
            result._layout.numel
            or all(shape[dim] for dim in dims)
            or not all(each._layout.numel for each in indices)
        ):
            return result
    refuse_indices(source, dims, indices)


def refuse_indices(source: Tensor, dims: Ints, indices: Sequence[Tensor]) -> NoReturn:
    """Raise for a linear index that is out of range."""
    for dim, index in zip(dims, indices):
        check_range("index", index, dim, source.shape[dim], negatives=True)
    raise BadIndex("index(): an index tensor changed during the call")


@decomposes(Take)
def _take_by_index(_: Take, out: Tensor, vector: Tensor, index: Tensor, *bounds: int) -> Tensor:
    return copy_into(out, run(Index((0,)), vector, index))


@decomposes(Index)
def _index_by_slices(primitive: Index, source: Tensor, *indices: Tensor) -> Tensor:
    dims = primitive.dims
    dim, index = dims[0], indices[0]
    if len(dims) > 1:
        index = run(LinearIndex(dims), source, *indices)
        vector = as_vector(dims, source._layout)
        source, dim = view_of(source, vector.layout, vector.offset), vector.dim
    slices = run(IndexSelect(dim), source, view_of(in_rows(index), row_major((index.numel(),))))
    shape = source._layout.shape
    return view_of(slices, row_major(shape[:dim] + index._layout.shape + shape[dim + 1 :]))


@decomposes(LinearIndex)
def _sum_offsets(primitive: LinearIndex, source: Tensor, *indices: Tensor) -> Tensor:
    layout = source._layout
    total: Any = -as_vector(primitive.dims, layout).offset
    for dim, index in zip(primitive.dims, indices):
        total = apply_all(ADD_OFFSET, None, total, index, layout.shape[dim], layout.strides[dim])
    return total


@op
def gather(
    input: Tensor, dim: int, index: Tensor, *, sparse_grad: bool = False, out: Tensor | None = None
) -> Tensor:
    """For each element of `index`, the element of `input` at its place, but for `dim`.

    In two dimensions with `dim=1`, `result[i, j]` is `input[i, index[i, j]]`.
    """
    if out is None:
        return _gather("gather", _gather_along(dim), input, index)
    return _gather_into("gather", _gather_along(dim), input, index, out)


@op
def index_select(input: Tensor, dim: int, index: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The slices of `input` along `dim` at the positions in a 1-d `index`."""
    if out is None:
        return _gather("index_select", _select_along(dim), input, index)
    return _gather_into("index_select", _select_along(dim), input, index, out)


def _check_int64(name: str, input: Tensor, index: Tensor) -> None:
    same_device(name, (input._type, index._type))
    if index._type.dtype is not dtypes.int64:
        raise RuntimeError(f"{name}(): Expected a long tensor for index, but got {index.dtype}")


@op(out="copy")
def take(input: Tensor, index: Tensor) -> Tensor:
    """The elements at these positions of the flattened tensor, in the shape of `index`."""
    _check_int64("take", input, index)
    return index_one(input.reshape(-1), 0, in_rows(index))


@op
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
        return gather(
            input, dim, wrap_indices(name, indices, dim, input._layout.shape[dim]), out=out
        )
    others = [row_major((*x.shape[:dim], 1, *x.shape[dim + 1 :])) for x in (input, indices)]
    shape = broadcast_shape(others, name)
    sizes = (*shape[:dim], -1, *shape[dim + 1 :])
    places = wrap_indices(name, indices, dim, input.shape[dim])
    return gather(input.expand(sizes), dim, places.expand(sizes), out=out)
