"""Triangular factors, Cholesky's and LU, and the systems that they solve."""

import math
from bisect import bisect_left
from functools import partial
from typing import NamedTuple

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array
from ..._dispatch.copying import cast, in_rows
from ..._dispatch.host import from_numpy, values
from ..._dispatch.linalg import by_kernel
from ..._tensor.tensor import Tensor
from ..declaration import function, op
from ..manipulation.broadcasting import broadcast_tensors
from ..manipulation.joining import cat
from ..results import named
from .decompositions import cholesky, quick_cholesky
from .lapack import LinAlgError, check_matrices, lapack
from .solving import BLOCK, REALS, identity, solve_triangular, with_info

_FEW = 64
"""Python swaps the rows of so many matrices in the time that NumPy takes for one."""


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
    if (found := quick_cholesky(name, input, upper)) is not None:
        return _CholeskyEx(*with_info(input, found))
    L, info = lapack(name, partial(_checked_cholesky, upper=upper), input)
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
    if (found := by_kernel("cholesky_solve", L, input)) is not None:
        return found
    return solve_triangular(L.mH, solve_triangular(L, input, upper=False), upper=True)


@op(out="cast", host_only=True)
def cholesky_inverse(input: Tensor, upper: bool = False) -> Tensor:
    """The inverse of each matrix, given its Cholesky factor."""
    check_matrices("cholesky_inverse", input, square=True)
    if (found := by_kernel("cholesky_solve", input.mT if upper else input)) is not None:
        return found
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


def _order_after(swaps: Array, rows: int) -> Tensor:
    """Which row ends up in each place, as a column of indices. The swaps count from 0."""
    *batch, steps = swaps.shape
    order = np.tile(np.arange(rows), (math.prod(batch), 1))
    swaps = swaps.reshape(len(order), steps)
    if len(order) > _FEW:
        for k in range(steps):
            _swap_rows(order, k, swaps[:, k])
    else:
        for row, others in zip(order, swaps.tolist()):
            places = row.data
            for k, other in enumerate(others):
                places[k], places[other] = places[other], places[k]
    return from_numpy(order.reshape(*batch, rows, 1))


def _swapped(A: Tensor, pivots: Tensor) -> Tensor:
    return A.gather(-2, _order_after(values(pivots) - 1, A.shape[-2]).expand(A.shape))


def _regular_factors(A: Tensor) -> tuple[Tensor, Tensor] | None:
    """By the kernel, which takes a large matrix's columns in halves. None if a pivot is 0."""
    if found := by_kernel("lu", A):
        return found
    half = min(A.shape[-2:]) // 2
    if not (A.is_cpu and A.dtype in REALS and half > 1 and max(A.shape[-2:]) > BLOCK):
        return None
    wide = cast(A, dtypes.float64)
    if not (first := _regular_factors(wide[..., :half])):
        return None
    (corner, L), right = first[0].tensor_split([half], -2), _swapped(wide[..., half:], first[1])
    U = solve_triangular(corner, right[..., :half, :], upper=False, unitriangular=True)
    if not (second := _regular_factors(right[..., half:, :] - L @ U)):
        return None
    LU = cat([cat([corner, U], -1), cat([_swapped(L, second[1]), second[0]], -1)], -2)
    return cast(LU, A.dtype), cat([first[1], second[1] + half], -1)


def _factored(A: Tensor, pivot: bool, checked: bool) -> tuple[Tensor, Tensor, Tensor | None]:
    """The last is LAPACK's `info`, or else None."""
    name = "linalg.lu_factor"
    if not pivot:
        raise RuntimeError(f"{name}(): as in PyTorch on the CPU, pivot must be True")
    check_matrices(name, A)
    if found := _regular_factors(A):
        return *found, None
    LU, pivots, info = lapack(name, _eliminated, A)
    if checked and info.any():
        raise LinAlgError(f"{name}(): U has a zero on its diagonal; use lu_factor_ex")
    return LU, pivots, info


@function(namespace="linalg", out="cast", host_only=True)
def lu_factor_ex(A: Tensor, *, pivot: bool = True, check_errors: bool = False) -> CheckedFactors:
    """`lu_factor`, which for a singular matrix gives an `info` above 0."""
    LU, pivots, info = _factored(A, pivot, check_errors)
    return _LuEx(LU, *with_info(A, pivots, info))


@function(namespace="linalg", out="cast", host_only=True)
def lu_factor(A: Tensor, *, pivot: bool = True) -> Factors:
    """Both triangular factors in one matrix, and the row, from 1, with which each was swapped."""
    return _Lu(*_factored(A, pivot, True)[:2])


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
    shape = LU._layout.shape
    if pivots.dtype is not dtypes.int32 or pivots.shape != shape[:-1]:
        raise RuntimeError(f"{name}(): pivots must be int32, of the shape {list(shape[:-1])}")
    is_plain = not adjoint and pivots.is_cpu and B._layout.shape[:-2] in (shape[:-2], ())
    if is_plain and (found := by_kernel("lu_solve", LU, B, in_rows(pivots))) is not None:
        return found
    swaps = values(pivots) - 1
    if ((swaps < 0) | (swaps >= shape[-1])).any():
        raise RuntimeError(
            f"{name}(): pivots must be from 1 to {shape[-1]}, as lu_factor gives them"
        )
    order, B = broadcast_tensors(_order_after(swaps, shape[-1]), B)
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
