"""The exponential of a matrix."""

import math
from functools import cache

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array
from ..._core.layout import row_major
from ..._dispatch.copying import cast
from ..._dispatch.host import from_numpy, from_values, values
from ..._tensor.tensor import Tensor
from ..declaration import function, op
from ..manipulation.joining import stack
from .lapack import check_decomposable, in_double, replace_matrices, select_matrices
from .systems import identity

_POWERS = 4
"""Paterson and Stockmeyer's method: the series is one in the fourth power, whose coefficients are
short series themselves. Each of those is a group of so many terms."""
_GROUPS_FOR_DOUBLE = 5
"""For a norm below 1, 20 terms reach float64's precision."""
_GROUPS_FOR_SINGLE = 4
"""For a norm below 1, 16 terms err by 1e-13."""


@cache
def _coefficients(of: dtypes.dtype, groups: int) -> Tensor:
    numbers = np.array([1 / math.factorial(k) for k in range(groups * _POWERS)])
    return from_values(numbers.reshape(groups, _POWERS), row_major((groups, _POWERS)), of)


def _taylor_series(A: Tensor, groups: int) -> Tensor:
    square = A @ A
    fourth = square @ square
    powers = stack([identity(A), A, square, square @ A])
    *lower, total = (_coefficients(A.dtype, groups) @ powers.flatten(1)).view(groups, *A.shape)
    for each in reversed(lower):
        total = (fourth @ total).add_(each)
    return total


def _exponential(A: Tensor, groups: int) -> Tensor:
    """Scaling and squaring: each matrix is halved until Taylor's series is short."""
    norms = values(A.abs().sum(-2, True).amax(-1, True))
    halvings = np.frexp(norms)[1].clip(0)
    factors = np.where(np.isfinite(norms), np.ldexp(1.0, -halvings), np.nan)
    result = _taylor_series(A * cast(from_numpy(factors), A.dtype), groups)
    return _square_repeatedly(result.view(-1, *A.shape[-2:]), halvings.ravel()).view(A.shape)


def _square_repeatedly(batch: Tensor, counts: Array) -> Tensor:
    """Square each matrix its own number of times, so that a large count costs the rest nothing."""
    fewest = counts.min()
    for _ in range(fewest):
        batch = batch @ batch
    unfinished = np.flatnonzero(counts > fewest)
    for done in range(fewest, counts.max()):
        unfinished = unfinished[counts[unfinished] > done]
        some = select_matrices(batch, unfinished)
        replace_matrices(batch, unfinished, some @ some)
    return batch


@function(namespace="linalg", host_only=True)
@op(host_only=True)
def matrix_exp(input: Tensor) -> Tensor:
    """The exponential of each square matrix."""
    A = cast(input, dtypes.float32) if input.dtype in dtypes.HALVES else input
    check_decomposable("matrix_exp", A, square=True)
    if A.shape[-1] == 1 or not A.numel():
        return input.exp()
    groups = _GROUPS_FOR_DOUBLE if A.dtype.to_real() is dtypes.float64 else _GROUPS_FOR_SINGLE
    return cast(_exponential(in_double(A), groups), input.dtype)
