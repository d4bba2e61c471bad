"""Make indices: of triangles, of choices, and from flat positions."""

import math
from collections.abc import Sequence

import numpy as np

from ..._core import caches, dtypes
from ..._core.arguments import Array, one_or_more
from ..._core.dtypes import dtype as DType
from ..._core.layout import row_major
from ..._core.tensor_types import TensorType
from ..._dispatch.copying import cast, convert
from ..._dispatch.host import from_numpy
from ..._dispatch.runner import run
from ..._primitives.creation import TriangleIndices
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor, allocate
from ..arguments import New, Tensors
from ..declaration import function
from ..manipulation.broadcasting import meshgrid
from ..manipulation.joining import stack


@caches.small
def _triangle(row: int, col: int, offset: int, is_upper: bool, like: TensorType) -> TriangleIndices:
    offset = min(max(offset, -row), col)
    return TriangleIndices(row, col, offset, is_upper, like.siblings[dtypes.int64])


@decomposes(TriangleIndices)
def _triangle_by_mask(triangle: TriangleIndices) -> Tensor:
    layout = row_major((triangle.rows, triangle.columns))
    matrix = allocate(layout, triangle.ttype.siblings[dtypes.bool_]).fill_(True)
    mask = matrix.triu(triangle.offset) if triangle.is_upper else matrix.tril(triangle.offset)
    return mask.nonzero().T


@function
def tril_indices(row: int, col: int, offset: int = 0, *, ttype: New, dtype: DType | None) -> Tensor:
    """The rows and then the columns of the elements that `tril` keeps."""
    return cast(run(_triangle(row, col, offset, False, ttype)), dtype or dtypes.int64)


@function
def triu_indices(row: int, col: int, offset: int = 0, *, ttype: New, dtype: DType | None) -> Tensor:
    """The rows and then the columns of the elements that `triu` keeps."""
    return cast(run(_triangle(row, col, offset, True, ttype)), dtype or dtypes.int64)


@function
def unravel_index(indices: Tensor, shape: int | Sequence[int]) -> Tensors:
    """For positions in a flattened tensor of a shape, their indices along each dimension."""
    sizes = one_or_more(shape, "unravel_index")
    if indices.dtype not in dtypes.INTEGERS:
        raise TypeError(f"unravel_index(): expected integer indices, got {indices.dtype}")
    if min(sizes, default=0) < 0:
        raise ValueError(f"unravel_index(): the shape {sizes} has a negative size")
    flat = cast(indices, dtypes.int64)
    return tuple([flat // math.prod(sizes[k + 1 :]) % size for k, size in enumerate(sizes)])


def _check_vectors(name: str, tensors: Sequence[Tensor]) -> None:
    for each in tensors:
        if isinstance(each, Tensor) and each.ndim != 1:
            raise RuntimeError(f"{name}(): Expect a 1D vector, but got shape {list(each.shape)}")


@function
def cartesian_prod(*tensors: Tensor) -> Tensor:
    """A row for each way to take one element from every vector."""
    _check_vectors("cartesian_prod", tensors)
    grids = [each.flatten() for each in meshgrid(*tensors, indexing="ij")]
    return stack(grids, 1) if len(grids) > 1 else tensors[0]


@function
def combinations(input: Tensor, r: int = 2, with_replacement: bool = False) -> Tensor:
    """A row for each way to choose `r` of a vector's elements."""
    _check_vectors("combinations", [input])
    if r < 0:
        raise RuntimeError(f"combinations(): r must not be negative, got {r}")
    if not r:
        return input.new_empty(0)
    return input[
        convert(
            from_numpy(_choices(len(input), r, with_replacement)),
            input._type.siblings[dtypes.int64],
        )
    ]


def _choices(count: int, r: int, may_repeat: bool) -> Array:
    """A row of rising indices for each choice. Each column extends the rows of those before it."""
    chosen, first = np.empty((1, 0), np.int64), np.zeros(1, np.int64)
    for column in range(r):
        ways = np.maximum(count - (0 if may_repeat else r - 1 - column) - first, 0)
        picks = np.arange(ways.sum()) + np.repeat(first + ways - ways.cumsum(), ways)
        chosen, first = (
            np.hstack([np.repeat(chosen, ways, 0), picks[:, None]]),
            picks + (not may_repeat),
        )
    return chosen
