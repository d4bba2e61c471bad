"""Linear systems whose unknowns have several dimensions."""

import math

from ..._core.arguments import Ints, distinct_dims
from ..._tensor.tensor import Tensor
from ..declaration import function
from .solving import inv, solve


def _as_square(name: str, input: Tensor, row_dims: int) -> Tensor:
    """The matrix whose rows are counted by so many dimensions, and its columns by the rest."""
    rows, columns = input.shape[:row_dims], input.shape[row_dims:]
    if math.prod(rows) != math.prod(columns):
        raise RuntimeError(
            f"{name}(): the sizes {list(rows)} and {list(columns)} must have the same product"
        )
    return input.reshape(math.prod(rows), math.prod(columns))


@function(namespace="linalg", out="cast")
def tensorinv(input: Tensor, ind: int = 2) -> Tensor:
    """The inverse under `tensordot` over `ind` dimensions."""
    if not 0 < ind <= input.ndim:
        raise RuntimeError(f"linalg.tensorinv(): ind must be from 1 to {input.ndim}, got {ind}")
    inverse = inv(_as_square("linalg.tensorinv", input, ind))
    return inverse.reshape(input.shape[ind:] + input.shape[:ind])


@function(namespace="linalg", out="cast")
def tensorsolve(input: Tensor, other: Tensor, dims: Ints | None = None) -> Tensor:
    """The X for which `tensordot(input, X, X.ndim)` is `other`, with `dims` moved to the end."""
    name = "linalg.tensorsolve"
    if dims:
        input = input.movedim(distinct_dims(dims, input.ndim, name), tuple(range(-len(dims), 0)))
    solution = solve(_as_square(name, input, other.ndim), other.reshape(-1))
    return solution.reshape(input.shape[other.ndim :])
