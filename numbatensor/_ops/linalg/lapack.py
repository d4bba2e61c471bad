"""The adapter for NumPy's LAPACK: batches of float32, float64 or complex matrices."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array
from ..._dispatch.host import from_numpy, readable, require_host
from ..._dispatch.linalg import decomposed
from ..._primitives.plans import UnsupportedDtype
from ..._tensor.tensor import Tensor
from ..._tensor.types import HOST, same_dtype

_DTYPES = dtypes.float32, dtypes.float64, *dtypes.COMPLEXES


class LinAlgError(RuntimeError):
    """A matrix is singular or not positive definite, or a method did not converge on it."""


def check_matrices(name: str, matrices: Tensor, square: bool = False) -> None:
    shape = matrices._layout.shape
    if len(shape) < 2 or (square and shape[-1] != shape[-2]):
        raise RuntimeError(
            f"{name}(): expected batches of {'square ' * square}matrices, "
            f"got the shape {list(matrices.shape)}"
        )


def check_decomposable(name: str, *matrices: Tensor, square: bool = False) -> None:
    """`square` is about the first operand."""
    first = matrices[0]
    for each in matrices:
        if each._type is not first._type or each._type.backend is not HOST:
            require_host(name, *matrices)
            same_dtype(name, first._type, each._type)
        check_matrices(name, each, square and each is first)
    if first._type.dtype not in _DTYPES:
        raise UnsupportedDtype(f"{name}() is not implemented for {first.dtype}; use .float()")


def lapack(
    name: str, function: Callable[..., Any], *matrices: Tensor, square: bool = False
) -> tuple[Tensor, ...]:
    """Each part of what a function of arrays gives."""
    check_decomposable(name, *matrices, square=square)
    try:
        results = decomposed(function, *map(readable, matrices))
    except np.linalg.LinAlgError as error:
        raise LinAlgError(f"{name}(): {error}") from None
    except ValueError as error:  # the batches do not broadcast
        raise RuntimeError(f"{name}(): {error}") from None
    return tuple([from_numpy(np.asarray(each)) for each in results])


def solved(a: Array, b: Array) -> tuple[Array, Array]:
    """The solutions, which for a singular matrix are NaN, and LAPACK's `info` for each matrix."""
    info = np.zeros(a.shape[:-2], np.int32)
    try:
        return np.linalg.solve(a, b), info
    except np.linalg.LinAlgError:
        singular = np.asarray(np.linalg.slogdet(a).sign == 0)
    info[singular] = [_zero_pivot(each) for each in a[singular]]
    singular = singular[..., None, None]
    solutions = np.linalg.solve(np.where(singular, np.eye(a.shape[-1], dtype=a.dtype), a), b)
    return np.where(singular, np.nan, solutions), info


def _zero_pivot(matrix: Array) -> int:
    """Counted from 1: the first column of a singular matrix that depends on those before it."""
    ranks = (np.linalg.matrix_rank(matrix[:, :count]) for count in range(1, len(matrix)))
    return next((count for count, rank in enumerate(ranks, 1) if rank < count), len(matrix))
