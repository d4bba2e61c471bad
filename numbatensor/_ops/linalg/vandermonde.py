"""Matrices whose rows are the powers of a vector's elements."""

from ..._core import dtypes
from ..._core.promotion import promote_types
from ..._dispatch.copying import cast
from ..._primitives.errors import refuse_float8
from ..._tensor.tensor import Tensor
from ..declaration import function


def _powers(name: str, x: Tensor, count: int) -> Tensor:
    """The first `count` powers of each element, from the 0th, in a new last dimension."""
    refuse_float8(name, x.dtype)
    x = cast(x, promote_types(x.dtype, dtypes.int64))
    factors = x.new_ones(*x.shape, count)
    factors[..., 1:] = x.unsqueeze(-1)
    return factors.cumprod(-1)


@function
def vander(x: Tensor, N: int | None = None, increasing: bool = False) -> Tensor:
    """A row of `N` powers for each of a vector's elements, by default falling to the 0th."""
    if x.ndim != 1 or (N is not None and N < 0):
        raise RuntimeError(f"vander(): expected a vector and N >= 0, got {x.shape} and {N}")
    rising = _powers("vander", x, len(x) if N is None else N)
    return rising if increasing else rising.flip(1)


@function(namespace="linalg", name="vander")
def batched_vander(x: Tensor, *, N: int | None = None) -> Tensor:
    """`vander` with rising powers, for each vector of a batch."""
    vectors = x if x.ndim else x.unsqueeze(0)
    count = vectors.shape[-1] if N is None else N
    if count < 2:
        raise RuntimeError(f"linalg.vander(): N must be greater than 1, got {count}")
    return _powers("linalg.vander", vectors, count)
