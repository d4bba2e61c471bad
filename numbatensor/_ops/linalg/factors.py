"""Triangular factors, Cholesky's and LU, and the systems that they solve."""

import math
from bisect import bisect_left
from functools import partial
from typing import NamedTuple

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array
from ..._dispatch.host import from_numpy, values
from ..._tensor.tensor import Tensor
from ..declaration import function, op
from ..manipulation.broadcasting import broadcast_tensors
from ..results import named
from .decompositions import cholesky
from .lapack import LinAlgError, check_matrices, lapack
from .solving import identity, solve_triangular


class CheckedCholesky(NamedTuple):
    L: Tensor
    info: Tensor


class Factors(NamedTuple):
    LU: Tensor
    pivots: Tensor


class CheckedFactors(NamedTuple):
    LU: Tensor
    pivots: Tensor
    info: Tensor


_CholeskyEx = named(CheckedCholesky, "linalg_cholesky_ex")
_Lu, _LuEx = named(Factors, "linalg_lu_factor"), named(CheckedFactors, "linalg_lu_factor_ex")


def _factor_if_definite(matrices: Array, upper: bool) -> Array | None:
    try:
        factor = np.linalg.cholesky(matrices, upper=upper)
    except np.linalg.LinAlgError:
        return None
    return None if np.isnan(factor.diagonal(0, -2, -1)).any() else factor


def _checked_cholesky(matrices: Array, upper: bool) -> tuple[Array, Array]:
    info = np.zeros(matrices.shape[:-2], np.int32)
    if (factors := _factor_if_definite(matrices, upper)) is not None:
        return factors, info
    if matrices.ndim > 2:
        parts, counts = zip(*[_checked_cholesky(each, upper) for each in matrices])
        return np.stack(parts), np.stack(counts)

    def fails(order: int) -> bool:
        return _factor_if_definite(matrices[:order, :order], upper) is None

    info[...] = bisect_left(range(len(matrices)), True, 1, key=fails)
    return np.full_like(matrices, np.nan), info


@function(namespace="linalg", out="cast", host_only=True)
def cholesky_ex(
    input: Tensor, *, upper: bool = False, check_errors: bool = False
) -> CheckedCholesky:
    """`cholesky`, which gives NaN and the order of a minor that is not positive definite."""
    name = "linalg.cholesky_ex"
    L, info = lapack(name, partial(_checked_cholesky, upper=upper), input, square=True)
    if check_errors and info.any():
        raise LinAlgError(f"{name}(): Matrix is not positive definite")
    return _CholeskyEx(L, info)


@op(name="cholesky", out="cast", host_only=True)
def classic_cholesky(input: Tensor, upper: bool = False) -> Tensor:
    """`linalg.cholesky`."""
    return cholesky(input, upper=upper)


@op(out="cast", host_only=True)
def cholesky_solve(input: Tensor, input2: Tensor, upper: bool = False) -> Tensor:
    """The X for which `A @ X` is `input`, given the Cholesky factor of `A`."""
    check_matrices("cholesky_solve", input2, square=True)
    L = input2.mH if upper else input2
    return solve_triangular(L.mH, solve_triangular(L, input, upper=False), upper=True)


@op(out="cast", host_only=True)
def cholesky_inverse(input: Tensor, upper: bool = False) -> Tensor:
    """The inverse of each matrix, given its Cholesky factor."""
    check_matrices("cholesky_inverse", input, square=True)
    inverse = cholesky_solve(identity(input), input, upper)
    if (input.diagonal(0, -2, -1) == 0).any():
        raise LinAlgError("cholesky_inverse(): a factor has a zero on its diagonal")
    return inverse


def _swap_rows(rows: Array, k: int, others: Array) -> None:
    """In each of a batch, row `k` with another."""
    batch = np.arange(len(rows))
    rows[batch, others], rows[:, k] = rows[:, k].copy(), rows[batch, others]


def _eliminated(matrices: Array) -> tuple[Array, Array, Array]:
    """NumPy has no LU. This chooses LAPACK's pivots, a column at a time for the whole batch."""
    *batch, rows, columns = matrices.shape
    LU, steps = matrices.reshape(math.prod(batch), rows, columns).copy(), min(rows, columns)
    pivots, info = np.empty((len(LU), steps), np.int32), np.zeros(len(LU), np.int32)
    for k in range(steps):
        pivots[:, k] = k + (abs(LU[:, k:, k].real) + abs(LU[:, k:, k].imag)).argmax(1)
        _swap_rows(LU, k, pivots[:, k])
        pivot, below = LU[:, k, k, None, None], LU[:, k + 1 :, k, None]
        info[(info == 0) & (LU[:, k, k] == 0)] = k + 1
        np.divide(below, pivot, out=below, where=pivot != 0)
        LU[:, k + 1 :, k + 1 :] -= below * LU[:, k, None, k + 1 :]
    return LU.reshape(matrices.shape), pivots.reshape(*batch, steps) + 1, info.reshape(batch)


@function(namespace="linalg", out="cast", host_only=True)
def lu_factor_ex(A: Tensor, *, pivot: bool = True, check_errors: bool = False) -> CheckedFactors:
    """`lu_factor`, which for a singular matrix gives an `info` above 0."""
    if not pivot:
        raise RuntimeError("linalg.lu_factor(): as in PyTorch on the CPU, pivot must be True")
    LU, pivots, info = lapack("linalg.lu_factor", _eliminated, A)
    if check_errors and info.any():
        raise LinAlgError("linalg.lu_factor(): U has a zero on its diagonal; use lu_factor_ex")
    return _LuEx(LU, pivots, info)


@function(namespace="linalg", out="cast", host_only=True)
def lu_factor(A: Tensor, *, pivot: bool = True) -> Factors:
    """Both triangular factors in one matrix, and the row, from 1, with which each was swapped."""
    return _Lu(*lu_factor_ex(A, pivot=pivot, check_errors=True)[:2])


def _row_order(name: str, LU: Tensor, pivots: Tensor) -> Tensor:
    """For each row of the factors' product, which row of the matrix it is."""
    size = LU.shape[-1]
    if pivots.dtype is not dtypes.int32 or pivots.shape != LU.shape[:-1]:
        raise RuntimeError(f"{name}(): pivots must be int32, of the shape {list(LU.shape[:-1])}")
    swaps = values(pivots).reshape(math.prod(LU.shape[:-2]), size) - 1
    if ((swaps < 0) | (swaps >= size)).any():
        raise RuntimeError(f"{name}(): pivots must be from 1 to {size}, as lu_factor gives them")
    order = np.tile(np.arange(size), (len(swaps), 1))
    for k in range(size):
        _swap_rows(order, k, swaps[:, k])
    return from_numpy(order.reshape(pivots.shape))


@function(namespace="linalg", out="cast", host_only=True)
def lu_solve(
    LU: Tensor, pivots: Tensor, B: Tensor, *, left: bool = True, adjoint: bool = False
) -> Tensor:
    """`solve`, given what `lu_factor` gave for the matrix, or with `adjoint` for its adjoint."""
    name = "linalg.lu_solve"
    check_matrices(name, LU, square=True)
    check_matrices(name, B)
    if not left:
        return lu_solve(LU, pivots, B.mH, adjoint=not adjoint).mH
    if B.shape[-2] != LU.shape[-1]:
        raise RuntimeError(f"{name}(): Incompatible shapes of LU and B, {LU.shape} and {B.shape}")
    order, B = broadcast_tensors(_row_order(name, LU, pivots)[..., None], B)
    if adjoint:
        halfway = solve_triangular(LU.mH, B, upper=False)
        shuffled = solve_triangular(LU.mH, halfway, upper=True, unitriangular=True)
        return shuffled.scatter(-2, order, shuffled)
    halfway = solve_triangular(LU, B.gather(-2, order), upper=False, unitriangular=True)
    return solve_triangular(LU, halfway, upper=True)


@op(name="lu_solve", out="cast", host_only=True)
def classic_lu_solve(input: Tensor, LU_data: Tensor, LU_pivots: Tensor) -> Tensor:
    """`linalg.lu_solve`, with the right side first."""
    return lu_solve(LU_data, LU_pivots, input)
