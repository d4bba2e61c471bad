"""Cholesky's factors, and the systems that they solve."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..._core.arguments import Array
from ..._dispatch.host import values
from ..._dispatch.linalg import by_kernel
from ..._tensor.tensor import Tensor
from ..declaration import function, op
from ..results import named
from .lapack import ROUTINES, Status, as_info, check_matrices, check_status, lapack
from .lu import first_zero_pivot
from .systems import check_system, identity
from .triangular import solve_triangular

_PANEL_COLUMNS = 32
"""So many columns are brought up to date by one matrix product."""
_INDEFINITE = "is not positive definite: its leading minor of order {} is not"


class CheckedCholesky(NamedTuple):
    L: Tensor
    info: Tensor


_CholeskyEx = named(CheckedCholesky, "linalg_cholesky_ex")


def _factor_until_failure(a: Array) -> tuple[Array, Array]:
    """The lower factors and statuses of a flat batch. NumPy hides where LAPACK stopped.

    As in LAPACK, a result shows the first pivot that is not positive, and after it the matrix.
    """
    L = np.tril(a)
    status = np.zeros(len(a), np.int32)
    for k in range(a.shape[-1]):
        start = k - k % _PANEL_COLUMNS
        if k == start:
            stop = start + _PANEL_COLUMNS
            finished = L[:, start:, :start]
            panel = L[:, start:, start:stop] - finished @ finished[:, :_PANEL_COLUMNS].conj().mT
        earlier = L[:, k:, start:k] @ L[:, k, start:k, None].conj()
        column = panel[:, k - start :, k - start] - earlier[..., 0]
        pivot = column[:, 0].real
        if not (pivot > 0).all():
            fails = (status == 0) & ~(pivot > 0)
            status[fails] = k + 1
            L[fails, k, k] = pivot[fails]
            if status.all():
                break
        goes_on = status == 0
        root = np.sqrt(pivot)
        np.copyto(L[:, k, k], root, where=goes_on)
        np.copyto(L[:, k + 1 :, k], column[:, 1:] / root[:, None], where=goes_on[:, None])
    return L, status


def _factor_by_lapack(upper: bool, a: Array) -> tuple[Array, Array]:
    factors = ROUTINES.cholesky_up(a) if upper else ROUTINES.cholesky_lo(a)
    status = np.zeros(a.shape[:-2], np.int32)
    failed = ~np.isfinite(factors.diagonal(0, -2, -1)).all(-1)
    if failed.any():
        L, status[failed] = _factor_until_failure(a[failed].mT if upper else a[failed])
        factors[failed] = L.mT if upper else L
    return factors, status


def _factor(name: str, A: Tensor, upper: bool, checks: bool) -> tuple[Tensor, Status]:
    check_matrices(name, A, square=True)
    found = by_kernel("upper_cholesky", A) if upper else by_kernel("transposed_cholesky", A.mT)
    if found is None:
        factors, info = lapack(name, partial(_factor_by_lapack, upper), A)
        found = factors, values(info)
    if checks:
        check_status(name, found[1], _INDEFINITE)
    return found


@function(namespace="linalg", out="cast", host_only=True)
def cholesky(input: Tensor, *, upper: bool = False) -> Tensor:
    """The triangular `L` for which `L @ L.mH` is a positive definite matrix, or else `L.mH`."""
    return _factor("linalg.cholesky", input, upper, True)[0]


@function(namespace="linalg", out="cast", host_only=True)
def cholesky_ex(
    input: Tensor, *, upper: bool = False, check_errors: bool = False
) -> CheckedCholesky:
    """`cholesky`, which stops at a minor that is not positive definite, and gives its order."""
    factors, status = _factor("linalg.cholesky_ex", input, upper, check_errors)
    return _CholeskyEx(factors, as_info(input, status))


@op(name="cholesky", out="cast", host_only=True)
def classic_cholesky(input: Tensor, upper: bool = False) -> Tensor:
    """`linalg.cholesky`."""
    return cholesky(input, upper=upper)


@op(out="cast", host_only=True)
def cholesky_solve(input: Tensor, input2: Tensor, upper: bool = False) -> Tensor:
    """The X for which `A @ X` is `input`, given the Cholesky factor of `A`."""
    check_matrices("cholesky_solve", input2, square=True)
    L = input2.mH if upper else input2
    if found := by_kernel("cholesky_solve", L, input):
        return found[0]
    check_system("cholesky_solve", L, input)
    return solve_triangular(L.mH, solve_triangular(L, input, upper=False), upper=True)


@op(out="cast", host_only=True)
def cholesky_inverse(input: Tensor, upper: bool = False) -> Tensor:
    """The inverse of each matrix, given its Cholesky factor."""
    check_matrices("cholesky_inverse", input, square=True)
    found = by_kernel("cholesky_solve", input.mT if upper else input)
    if found is None:
        found = cholesky_solve(identity(input), input, upper), first_zero_pivot(values(input))
    check_status("cholesky_inverse", found[1], "has a zero on its diagonal, in row {}")
    return found[0]
