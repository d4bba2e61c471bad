"""Cholesky's factors, and the systems that they solve."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..._core.arguments import Array
from ..._dispatch.runner import run
from ..._primitives.linalg import Cholesky, CholeskyInvert, CholeskySolve
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor
from ..declaration import function, op
from ..results import named
from .lapack import ROUTINES, check_matrices, check_status, first_zero_pivot, lapack
from .systems import identity
from .triangular import solve_triangular

_SOLVE = CholeskySolve()
_INVERT = CholeskyInvert()
_PANEL_COLUMNS = 32
"""The columns that one matrix product brings up to date."""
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


@decomposes(Cholesky, host_only=True)
def _decompose_cholesky(cholesky: Cholesky, A: Tensor) -> tuple[Tensor, ...]:
    return lapack(cholesky.op, partial(_factor_by_lapack, cholesky.upper), A)


@decomposes(CholeskySolve, host_only=True)
def _solve_with_both_triangles(_: CholeskySolve, L: Tensor, B: Tensor) -> Tensor:
    return solve_triangular(L.mH, solve_triangular(L, B, upper=False), upper=True)


@decomposes(CholeskyInvert, host_only=True)
def _solve_for_identity(_: CholeskyInvert, L: Tensor) -> tuple[Tensor, Tensor]:
    return run(_SOLVE, L, identity(L)), first_zero_pivot(L)


def _factor(name: str, A: Tensor, upper: bool, check_errors: bool) -> tuple[Tensor, Tensor]:
    factors, status = run(Cholesky(name, bool(upper)), A)
    if check_errors:
        check_status(name, status, _INDEFINITE)
    return factors, status


@function(namespace="linalg", out="cast")
def cholesky(input: Tensor, *, upper: bool = False) -> Tensor:
    """The triangular `L` for which `L @ L.mH` is a positive definite matrix, or else `L.mH`."""
    return _factor("linalg.cholesky", input, upper, check_errors=True)[0]


@function(namespace="linalg", out="cast")
def cholesky_ex(
    input: Tensor, *, upper: bool = False, check_errors: bool = False
) -> CheckedCholesky:
    """`cholesky`, which stops at a minor that is not positive definite, and gives its order."""
    return _CholeskyEx(*_factor("linalg.cholesky_ex", input, upper, check_errors))


@op(name="cholesky", out="cast")
def classic_cholesky(input: Tensor, upper: bool = False) -> Tensor:
    """`linalg.cholesky`."""
    return cholesky(input, upper=upper)


@op(out="cast")
def cholesky_solve(input: Tensor, input2: Tensor, upper: bool = False) -> Tensor:
    """The X for which `A @ X` is `input`, given the Cholesky factor of `A`."""
    check_matrices("cholesky_solve", input2, square=True)
    return run(_SOLVE, input2.mH if upper else input2, input)


@op(out="cast")
def cholesky_inverse(input: Tensor, upper: bool = False) -> Tensor:
    """The inverse of each matrix, given its Cholesky factor."""
    check_matrices("cholesky_inverse", input, square=True)
    inverse, status = run(_INVERT, input.mH if upper else input)
    check_status("cholesky_inverse", status, "has a zero on its diagonal, in row {}")
    return inverse
