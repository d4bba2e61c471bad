"""LU factors with partial pivoting, and the systems that they solve. NumPy has neither."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array
from ..._dispatch.host import from_numpy, values
from ..._dispatch.outputs import copy_to_out
from ..._dispatch.runner import run
from ..._primitives.errors import UnusableValue
from ..._primitives.linalg import LU, LUSolve
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor
from ..declaration import function, op
from ..manipulation.broadcasting import broadcast_tensors
from ..manipulation.joining import cat
from ..results import named
from .lapack import (
    check_decomposable,
    check_matrices,
    check_status,
    first_zero_pivot,
    in_double,
    lapack,
)
from .triangular import solve_triangular

_FACTOR = LU()
_HALVE_ABOVE_COLUMNS = 8
"""A wider matrix is cut in halves, which leaves most of the work to matrix products."""
_SWAP_BY_NUMPY_ABOVE_BATCH = 64
"""Python swaps the rows of so many matrices in the time that NumPy takes for one."""


class Factors(NamedTuple):
    LU: Tensor
    pivots: Tensor


class CheckedFactors(NamedTuple):
    LU: Tensor
    pivots: Tensor
    info: Tensor


class Triangles(NamedTuple):
    P: Tensor
    L: Tensor
    U: Tensor


_Plu = named(Triangles, "linalg_lu")
_Unpacked = named(Triangles, "lu_unpack")
_Lu = named(Factors, "linalg_lu_factor")
_LuEx = named(CheckedFactors, "linalg_lu_factor_ex")


def _swap_rows(rows: Array, k: int, others: Array) -> None:
    """In each matrix of a flat batch, swap row `k` with the row that `others` names for it."""
    batch = np.arange(len(rows))
    rows[batch, others], rows[:, k] = rows[:, k].copy(), rows[batch, others]


def _eliminate(matrices: Array) -> tuple[Array, Array]:
    """The factors and LAPACK's pivots, found a column at a time for the whole batch."""
    *batch, rows, columns = matrices.shape
    steps = min(rows, columns)
    a = matrices.reshape(math.prod(batch), rows, columns).copy()
    pivots = np.empty((len(a), steps), np.int32)
    for k in range(steps):
        pivots[:, k] = k + (abs(a[:, k:, k].real) + abs(a[:, k:, k].imag)).argmax(1)
        _swap_rows(a, k, pivots[:, k])
        pivot = a[:, k, k, None, None]
        below = a[:, k + 1 :, k, None]
        np.divide(below, pivot, out=below, where=pivot != 0)
        a[:, k + 1 :, k + 1 :] -= below * a[:, k, None, k + 1 :]
    return a.reshape(matrices.shape), pivots.reshape(*batch, steps) + 1


def _permutation(swaps: Array, rows: int) -> Tensor:
    """Which row ends up in each place, as a column of indices. The swaps count from 0."""
    *batch, steps = swaps.shape
    order = np.tile(np.arange(rows), (math.prod(batch), 1))
    swaps = swaps.reshape(len(order), steps)
    if len(order) > _SWAP_BY_NUMPY_ABOVE_BATCH:
        for k in range(steps):
            _swap_rows(order, k, swaps[:, k])
    else:
        for row, others in zip(order, swaps.tolist()):
            places = row.data
            for k, other in enumerate(others):
                places[k], places[other] = places[other], places[k]
    return from_numpy(order.reshape(*batch, rows, 1))


def _apply_pivots(A: Tensor, pivots: Tensor) -> Tensor:
    return A.gather(-2, _permutation(values(pivots) - 1, A.shape[-2]).expand(A.shape))


def _factor_in_halves(A: Tensor) -> tuple[Tensor, Tensor]:
    """Factor the left columns, subtract their part from the right ones, and factor the rest."""
    half = min(A.shape[-2:]) // 2
    left, left_pivots, _ = run(_FACTOR, A[..., :half])
    corner, L = left.tensor_split([half], -2)
    right = _apply_pivots(A[..., half:], left_pivots)
    U = solve_triangular(corner, right[..., :half, :], upper=False, unitriangular=True)
    rest, rest_pivots, _ = run(_FACTOR, right[..., half:, :] - L @ U)
    factors = cat([cat([corner, U], -1), cat([_apply_pivots(L, rest_pivots), rest], -1)], -2)
    return factors, cat([left_pivots, rest_pivots + half], -1)


@decomposes(LU, host_only=True)
def _decompose_lu(_: LU, A: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    if min(A.shape[-2:]) > _HALVE_ABOVE_COLUMNS:
        factors, pivots = _factor_in_halves(in_double(A))
    else:
        factors, pivots = lapack("linalg.lu_factor", _eliminate, in_double(A))
    return factors, pivots, first_zero_pivot(factors)


def _check_pivots(pivots: Tensor, order: int, name: str = "linalg.lu_solve") -> None:
    rows = values(pivots)
    if ((rows < 1) | (rows > order)).any():
        raise RuntimeError(
            f"{name}(): pivots must be from 1 to {order}, as lu_factor gives them"
        ) from None


@decomposes(LUSolve, host_only=True)
def _solve_with_both_triangles(
    solve: LUSolve, factors: Tensor, pivots: Tensor, B: Tensor
) -> Tensor:
    _check_pivots(pivots, factors.shape[-1])
    rows, B = broadcast_tensors(_permutation(values(pivots) - 1, factors.shape[-1]), B)
    if solve.adjoint:
        halfway = solve_triangular(factors.mH, B, upper=False)
        permuted = solve_triangular(factors.mH, halfway, upper=True, unitriangular=True)
        return permuted.scatter(-2, rows, permuted)
    halfway = solve_triangular(factors, B.gather(-2, rows), upper=False, unitriangular=True)
    return solve_triangular(factors, halfway, upper=True)


def _factor(A: Tensor, pivot: bool, check_errors: bool) -> tuple[Tensor, Tensor, Tensor]:
    name = "linalg.lu_factor"
    if not pivot:
        raise RuntimeError(f"{name}(): as in PyTorch on the CPU, pivot must be True")
    factors, pivots, status = run(_FACTOR, A)
    if check_errors:
        check_status(name, status, "gives a U with a zero on its diagonal; use lu_factor_ex")
    return factors, pivots, status


@function(namespace="linalg", out="cast")
def lu_factor_ex(A: Tensor, *, pivot: bool = True, check_errors: bool = False) -> CheckedFactors:
    """`lu_factor`, which for a singular matrix gives an `info` above 0."""
    return _LuEx(*_factor(A, pivot, check_errors))


@function(namespace="linalg", out="cast")
def lu_factor(A: Tensor, *, pivot: bool = True) -> Factors:
    """Both triangular factors in one matrix, and the row, from 1, with which each was swapped."""
    return _Lu(*_factor(A, pivot, check_errors=True)[:2])


@op(name="lu")
def classic_lu(
    A: Tensor, pivot: bool = True, get_infos: bool = False, out: Sequence[Tensor] | None = None
) -> tuple[Tensor, ...]:
    """`linalg.lu_factor_ex`, whose `info` is left out unless it is asked for."""
    parts = _factor(A, pivot, check_errors=False)
    return copy_to_out("lu", parts if get_infos else parts[:2], out, True)


def _permutation_matrices(factors: Tensor, pivots: Tensor) -> Tensor:
    *batch, rows, columns = factors.shape
    if pivots.dtype is not dtypes.int32 or pivots.shape != (*batch, min(rows, columns)):
        raise RuntimeError(
            f"lu_unpack(): pivots must be int32 of the shape {[*batch, min(rows, columns)]}, "
            f"got {pivots.dtype} of {list(pivots.shape)}"
        )
    _check_pivots(pivots, rows, "lu_unpack")
    places = _permutation(values(pivots) - 1, rows).mT
    return factors.new_zeros(*batch, rows, rows).scatter_(-2, places, 1)


@function(out="cast", host_only=True)
def lu_unpack(
    LU_data: Tensor, LU_pivots: Tensor, unpack_data: bool = True, unpack_pivots: bool = True
) -> Triangles:
    """What `linalg.lu` gives, from what `linalg.lu_factor` gave. A part not asked for is empty."""
    check_decomposable("lu_unpack", LU_data)
    P = _permutation_matrices(LU_data, LU_pivots) if unpack_pivots else LU_data.new_empty(0)
    if not unpack_data:
        return _Unpacked(P, LU_data.new_empty(0), LU_data.new_empty(0))
    steps = min(LU_data.shape[-2:])
    L = LU_data[..., :steps].tril()
    L.diagonal(0, -2, -1).fill_(1)
    return _Unpacked(P, L, LU_data[..., :steps, :].triu())


@function(namespace="linalg", out="cast", host_only=True)
def lu(A: Tensor, *, pivot: bool = True) -> Triangles:
    """`A` as `P @ L @ U`: a permutation, a lower triangle with a diagonal of ones, and an upper."""
    return _Plu(*lu_unpack(*_factor(A, pivot, check_errors=False)[:2]))


@function(namespace="linalg", out="cast")
def lu_solve(
    LU: Tensor, pivots: Tensor, B: Tensor, *, left: bool = True, adjoint: bool = False
) -> Tensor:
    """`solve`, given what `lu_factor` gave for the matrix, or with `adjoint` for its adjoint."""
    name = "linalg.lu_solve"
    check_matrices(name, LU, square=True)
    check_matrices(name, B)
    if not left:
        return lu_solve(LU, pivots, B.mH, adjoint=not adjoint).mH
    try:
        X = run(LUSolve(bool(adjoint)), LU, pivots, B)
    except UnusableValue:
        _check_pivots(pivots, LU.shape[-1])
        raise
    if not X._layout.numel:  # then nothing has read them
        _check_pivots(pivots, LU.shape[-1])
    return X


@op(name="lu_solve", out="cast")
def classic_lu_solve(input: Tensor, LU_data: Tensor, LU_pivots: Tensor) -> Tensor:
    """`linalg.lu_solve`, with the right side first."""
    return lu_solve(LU_data, LU_pivots, input)
