"""The exponential of a matrix."""

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array
from ..._dispatch.copying import cast
from ..._tensor.tensor import Tensor
from ..declaration import function, op
from .lapack import lapack

_TERMS = 18
"""For a norm below 1, the rest of the series is below float64's precision."""


def _exponential(matrices: Array) -> Array:
    """Scaling and squaring: each matrix is halved until Taylor's series is short."""
    wide = matrices.astype(np.result_type(matrices, np.float64))
    if wide.shape[-1] == 1:
        return np.exp(matrices)
    norms = abs(wide).sum(-2, keepdims=True).max(-1, keepdims=True, initial=0)
    halvings = np.frexp(norms)[1].clip(0)
    small, identity = wide * 0.5**halvings, np.eye(wide.shape[-1])
    result: Array = identity
    for term in range(_TERMS, 0, -1):
        result = identity + small @ result / term
    for count in range(halvings.max(initial=0)):
        result = np.where(count < halvings, result @ result, result)
    return np.where(np.isfinite(norms), result, np.nan).astype(matrices.dtype)


@function(namespace="linalg", host_only=True)
@op(host_only=True)
def matrix_exp(input: Tensor) -> Tensor:
    """The exponential of each square matrix."""
    wide = cast(input, dtypes.float32) if input.dtype in dtypes.HALVES else input
    return cast(lapack("matrix_exp", _exponential, wide, square=True)[0], input.dtype)
