"""Put one tensor's elements into a part of another: a slice, a diagonal or a block."""

from functools import reduce

from ..._core.arguments import distinct_dims, existing_dim
from ..._core.layout import strided
from ..._core.numbers import Number
from ..._core.promotion import promote_types
from ..._dispatch.copying import cloned, copy_into
from ..._tensor.tensor import Tensor, check_tensor, view_of
from ..._tensor.types import same_device
from ..creation.data import as_tensor
from ..declaration import function, method, op
from .broadcasting import atleast_2d


def _put(name: str, whole: Tensor, part: Tensor, source: Tensor) -> Tensor:
    if part.shape != source.shape:
        raise RuntimeError(
            f"{name}(): src must have the shape {list(part.shape)}, got {list(source.shape)}"
        )
    copy_into(part, source)
    return whole


@op
def select_scatter(input: Tensor, src: Tensor, dim: int, index: int) -> Tensor:
    """A copy with `src` in place of `select(dim, index)`."""
    result = cloned(input)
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
    result, before = cloned(input), (slice(None),) * existing_dim(dim, input.ndim, "slice_scatter")
    return _put("slice_scatter", result, result[*before, start:end:step], src)


@op
def diagonal_scatter(
    input: Tensor, src: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1
) -> Tensor:
    """A copy with `src` in place of `diagonal(offset, dim1, dim2)`."""
    result = cloned(input)
    return _put("diagonal_scatter", result, result.diagonal(offset, dim1, dim2), src)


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
    side = input.size(-1) + abs(offset)
    shape = list(input.shape[:-1])
    for dim in sorted(distinct_dims((dim1, dim2), input.ndim + 1, "diag_embed")):
        shape.insert(dim, side)
    result = input.new_zeros(shape)
    return _put("diag_embed", result, result.diagonal(offset, dim1, dim2), input)


@op
def diagflat(input: Tensor, offset: int = 0) -> Tensor:
    """The matrix that has all the elements on a diagonal."""
    return diag_embed(input.reshape(-1), offset)


@function
def block_diag(*tensors: Tensor) -> Tensor:
    """The matrix that has these matrices along its diagonal."""
    blocks = [atleast_2d(check_tensor(each, "block_diag", "tensors")) for each in tensors]
    if not blocks:
        return as_tensor([[]])
    if any(each.ndim > 2 for each in blocks):
        raise RuntimeError("block_diag(): Input tensors must have 2 or fewer dimensions")
    same_device("block_diag", [each._type for each in blocks])
    of = reduce(promote_types, [each.dtype for each in blocks])
    shape = [sum(each.shape[dim] for each in blocks) for dim in (0, 1)]
    result = rest = blocks[0].new_zeros(shape, dtype=of)
    for each in blocks:
        rows, columns = each.shape
        copy_into(rest[:rows, :columns], each)
        rest = rest[rows:, columns:]
    return result
