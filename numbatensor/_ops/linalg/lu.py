"""LU factors with partial pivoting, and the systems that they solve. NumPy has neither."""

import math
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
from .lapack import (
    Status,
    as_info,
    check_decomposable,
    check_matrices,
    check_status,
    in_double,
    lapack,
)
from .systems import check_system
from .triangular import solve_triangular

_HALVE_ABOVE_COLUMNS = 8
"""A wider matrix is cut in halves, which leaves most of the work to matrix products."""
_FEW = 64
"""Python swaps the rows of so many matrices in the time that NumPy takes for one."""


class Factors(NamedTuple):
    LU: Tensor
    pivots: Tensor


class CheckedFactors(NamedTuple):
    LU: Tensor
    pivots: Tensor
    info: Tensor


_Lu, _LuEx = named(Factors, "linalg_lu_factor"), named(CheckedFactors, "linalg_lu_factor_ex")


def first_zero_pivot(factors: Array) -> Array:
    """For each matrix, the place from 1 of the first 0 on its diagonal, or else 0."""
    is_zero = factors.diagonal(0, -2, -1) == 0
    before = np.logical_and.accumulate(~is_zero, -1).sum(-1)
    return np.where(is_zero.any(-1), before + 1, 0)


def _swap_rows(rows: Array, k: int, others: Array) -> None:
    """In each of a batch, row `k` with another."""
    batch = np.arange(len(rows))
    rows[batch, others], rows[:, k] = rows[:, k].copy(), rows[batch, others]


def _eliminate(matrices: Array) -> tuple[Array, Array]:
    """The factors and LAPACK's pivots, found a column at a time for the whole batch."""
    *batch, rows, columns = matrices.shape
    LU, steps = matrices.reshape(math.prod(batch), rows, columns).copy(), min(rows, columns)
    pivots = np.empty((len(LU), steps), np.int32)
    for k in range(steps):
        pivots[:, k] = k + (abs(LU[:, k:, k].real) + abs(LU[:, k:, k].imag)).argmax(1)
        _swap_rows(LU, k, pivots[:, k])
        pivot, below = LU[:, k, k, None, None], LU[:, k + 1 :, k, None]
        np.divide(below, pivot, out=below, where=pivot != 0)
        LU[:, k + 1 :, k + 1 :] -= below * LU[:, k, None, k + 1 :]
    return LU.reshape(matrices.shape), pivots.reshape(*batch, steps) + 1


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


def _apply_pivots(A: Tensor, pivots: Tensor) -> Tensor:
    return A.gather(-2, _order_after(values(pivots) - 1, A.shape[-2]).expand(A.shape))


def _factor_in_halves(A: Tensor) -> tuple[Tensor, Tensor]:
    """Factor the left columns, subtract their part from the right ones, and factor the rest."""
    if found := by_kernel("lu", A):
        return found[:2]
    steps = min(A.shape[-2:])
    if steps <= _HALVE_ABOVE_COLUMNS:
        LU, pivots = lapack("linalg.lu_factor", _eliminate, A)
        return LU, pivots
    half = steps // 2
    left, left_pivots = _factor_in_halves(A[..., :half])
    corner, L = left.tensor_split([half], -2)
    right = _apply_pivots(A[..., half:], left_pivots)
    U = solve_triangular(corner, right[..., :half, :], upper=False, unitriangular=True)
    rest, rest_pivots = _factor_in_halves(right[..., half:, :] - L @ U)
    LU = cat([cat([corner, U], -1), cat([_apply_pivots(L, rest_pivots), rest], -1)], -2)
    return LU, cat([left_pivots, rest_pivots + half], -1)


def _factor(A: Tensor, pivot: bool, checks: bool) -> tuple[Tensor, Tensor, Status]:
    name = "linalg.lu_factor"
    if not pivot:
        raise RuntimeError(f"{name}(): as in PyTorch on the CPU, pivot must be True")
    found = by_kernel("lu", A)
    if found is None:
        check_decomposable(name, A)
        LU, pivots = _factor_in_halves(in_double(A))
        found = cast(LU, A.dtype), pivots, first_zero_pivot(values(LU))
    if checks:
        check_status(name, found[2], "gives a U with a zero on its diagonal; use lu_factor_ex")
    return found


@function(namespace="linalg", out="cast", host_only=True)
def lu_factor_ex(A: Tensor, *, pivot: bool = True, check_errors: bool = False) -> CheckedFactors:
    """`lu_factor`, which for a singular matrix gives an `info` above 0."""
    LU, pivots, status = _factor(A, pivot, check_errors)
    return _LuEx(LU, pivots, as_info(A, status))


@function(namespace="linalg", out="cast", host_only=True)
def lu_factor(A: Tensor, *, pivot: bool = True) -> Factors:
    """Both triangular factors in one matrix, and the row, from 1, with which each was swapped."""
    return _Lu(*_factor(A, pivot, True)[:2])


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
    found = by_kernel("lu_solve", LU, B, in_rows(pivots)) if is_plain else None
    if found and found[1] is None:  # the kernel declines pivots that are out of range
        return found[0]
    check_system(name, LU, B)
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
