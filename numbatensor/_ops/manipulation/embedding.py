"""Put one tensor's elements into a part of another: a slice, a diagonal or a block."""

from functools import reduce

from ..._core import caches, views
from ..._core.arguments import Ints, distinct_dims, existing_dim
from ..._core.layout import Layout, row_major, strided
from ..._core.numbers import Number
from ..._core.promotion import promote_types
from ..._core.tensor_types import same_device
from ..._dispatch.copying import clone_of, copy_into
from ..._tensor.tensor import Tensor, assemble, check_tensor, storage_bytes, view_of
from ..creation.data import as_tensor
from ..creation.factories import filled
from ..declaration import function, method, op
from .broadcasting import atleast_2d


def _put(name: str, whole: Tensor, part: Tensor, source: Tensor) -> Tensor:
    if part._layout.shape != source._layout.shape:
        raise RuntimeError(
            f"{name}(): src must have the shape {list(part.shape)}, got {list(source.shape)}"
        )
    copy_into(part, source)
    return whole


@op
def select_scatter(input: Tensor, src: Tensor, dim: int, index: int) -> Tensor:
    """A copy with `src` in place of `select(dim, index)`."""
    result = clone_of(input)
    return _put("select_scatter", result, result.select(dim, index), src)


@op(out="copy")
def slice_scatter(
    input: Tensor,
    src: Tensor,
    dim: int = 0,
    start: int | None = None,
    end: int | None = None,
    step: int = 1,
) -> Tensor:
    """A copy with `src` in place of a slice along a dimension."""
    result, before = (
        clone_of(input),
        (slice(None),) * existing_dim(dim, input.ndim, "slice_scatter"),
    )
    return _put("slice_scatter", result, result[*before, start:end:step], src)


@op
def diagonal_scatter(
    input: Tensor, src: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1
) -> Tensor:
    """A copy with `src` in place of `diagonal(offset, dim1, dim2)`."""
    result = clone_of(input)
    return _put("diagonal_scatter", result, result.diagonal(offset, dim1, dim2), src)


@op
def as_strided_scatter(
    input: Tensor, src: Tensor, size: Ints, stride: Ints, storage_offset: int | None = None
) -> Tensor:
    """A copy with `src` in place of `as_strided(size, stride, storage_offset)`.

    Those count in the storage, so all of that is copied, unless the tensor is an expanded one.
    """
    layout = input._layout
    if any(length > 1 and not step for length, step in zip(layout.shape, layout.strides)):
        result = clone_of(input)
    else:
        whole = storage_bytes(input)
        copy = clone_of(whole)
        start = copy._address + input._address - whole._address
        result = assemble(copy._storage, start, layout, input._type)
    return _put("as_strided_scatter", result, result.as_strided(size, stride, storage_offset), src)


@method
def fill_diagonal_(self: Tensor, fill_value: Number, wrap: bool = False) -> Tensor:
    """Set the elements whose indices are all equal. With `wrap`, a tall matrix starts again."""
    shape, strides = self._layout.shape, self._layout.strides
    if self.ndim < 2 or (self.ndim > 2 and len(set(shape)) > 1):
        raise RuntimeError(f"fill_diagonal_(): expected a matrix or equal sizes, got {list(shape)}")
    for row in range(0, shape[0], shape[1] + 1) if wrap else (0,):
        diagonal = strided((min(shape[0] - row, shape[1]),), (sum(strides),))
        view_of(self, diagonal, row * strides[0]).fill_(fill_value)
    return self


@op
def diag_embed(input: Tensor, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """Matrices that have the last dimension on a diagonal."""
    layout, diagonal, shift = _embedding(input._layout, offset, dim1, dim2)
    result = filled("diag_embed", layout, input._type, 0)
    copy_into(view_of(result, diagonal, shift), input)
    return result


@caches.small
def _embedding(layout: Layout, offset: int, dim1: int, dim2: int) -> tuple[Layout, Layout, int]:
    shape, length = [*layout.shape[:-1]], layout.shape[existing_dim(-1, layout.ndim, "diag_embed")]
    for dim in sorted(distinct_dims((dim1, dim2), layout.ndim + 1, "diag_embed")):
        shape.insert(dim, length + abs(offset))
    result = row_major(tuple(shape))
    return result, *views.diagonal(result, offset, dim1, dim2)


@op
def diagflat(input: Tensor, offset: int = 0) -> Tensor:
    """The matrix that has all the elements on a diagonal."""
    return diag_embed(input if input._layout.ndim == 1 else input.reshape(-1), offset, -2, -1)


@function
def block_diag(*tensors: Tensor) -> Tensor:
    """The matrix that has these matrices along its diagonal."""
    blocks = [atleast_2d(check_tensor(each, "block_diag", "tensors")) for each in tensors]
    if not blocks:
        return as_tensor([[]])
    height = width = 0
    for each in blocks:
        if each._layout.ndim > 2:
            raise RuntimeError("block_diag(): Input tensors must have 2 or fewer dimensions")
        height, width = height + each._layout.shape[0], width + each._layout.shape[1]
    ttype, *others = types = dict.fromkeys([each._type for each in blocks])
    if others:
        same_device("block_diag", types)
        ttype = ttype.siblings[reduce(promote_types, [each.dtype for each in types])]
    result, corner = filled("block_diag", row_major((height, width)), ttype, 0), 0
    for each in blocks:
        rows, columns = shape = each._layout.shape
        copy_into(view_of(result, strided(shape, (width, 1)), corner), each)
        corner += rows * width + columns
    return result
