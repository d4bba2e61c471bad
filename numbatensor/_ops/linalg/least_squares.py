"""Least squares, by QR where a matrix has full rank and otherwise by the SVD.

The factors are applied to the right sides one after the other. To multiply them into a
pseudoinverse first would leave a residual that grows with the matrix's condition number.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array
from ..._core.layout import row_major
from ..._core.limits import finfo
from ..._dispatch.copying import cast
from ..._dispatch.host import holding, values
from ..._dispatch.linalg import by_kernel
from ..._tensor.tensor import Tensor
from ..declaration import function
from ..results import named
from .decompositions import qr
from .lapack import (
    REALS,
    check_status,
    error_unless_finite,
    in_double,
    lapack,
    members,
    replace_members,
)
from .lu import first_zero_pivot
from .pseudoinverse import default_rtol, kernel_tolerances
from .systems import System, are_vectors
from .triangular import solve_triangular

_NAME = "linalg.lstsq"
_SHORTEN_MIN_ROWS = 1024
_SHORTEN_MAX_COLUMNS = 64
_SCALE_ON_OVERFLOW = 2.0**-64
_BLOCK_ROWS = 256
"""A block of a tall system has so many rows, so that the QR kernel can hold it."""


class Fit(NamedTuple):
    solution: Tensor
    residuals: Tensor
    rank: Tensor
    singular_values: Tensor


_Lstsq = named(Fit, "linalg_lstsq")


def _shorten(A: Tensor, B: Tensor) -> tuple[Tensor, Tensor]:
    """A system with the same solutions and singular values, but few rows.

    A tall one is cut into blocks, which threads share, and each gives way to the top of its R.
    """
    *batch, rows, columns = A.shape
    width = columns + B.shape[-1]
    if rows < _SHORTEN_MIN_ROWS or width > _SHORTEN_MAX_COLUMNS or A.dtype not in REALS:
        return A, B
    while (rows := A.shape[-2]) > _BLOCK_ROWS:
        blocks = -(-rows // _BLOCK_ROWS)
        both = A.new_zeros((*batch, blocks * _BLOCK_ROWS, width), dtype=dtypes.float64)
        both[..., :rows, :columns] = A
        both[..., :rows, columns:] = B
        R = qr(both.view(*batch, blocks, _BLOCK_ROWS, width), "r").R
        A, B = R[..., :columns, :].flatten(-3, -2).tensor_split([columns], -1)
    return A, B


def _cutoff(A: Tensor, rcond: float | None, driver: str) -> float:
    """The share of the largest singular value up to which others count as 0."""
    if driver == "gels":
        return 0.0
    if rcond is None:
        return default_rtol(A)
    # Each of LAPACK's drivers has its own reading of a value that is out of range.
    if driver == "gelsd" and not 0 < rcond < 1:
        return finfo(A.dtype).eps / 2
    if driver == "gelss":
        return finfo(A.dtype).eps if rcond < 0 else rcond
    return min(max(rcond, 0.0), 1 - finfo(A.dtype).eps)


def _fit_by_svd(cutoff: float, a: Array, b: Array) -> tuple[Array, Array, Array]:
    """The solutions, ranks and singular values."""
    u, sizes, vh = error_unless_finite(partial(np.linalg.svd, full_matrices=False), a)
    if np.isinf(sizes).any():  # every other value would count as 0 beside it
        scale = np.where(np.isinf(sizes[..., :1, None]), _SCALE_ON_OVERFLOW, 1)
        x, rank, _ = _fit_by_svd(cutoff, a * scale, b * scale)
        return x, rank, sizes
    is_kept = sizes > cutoff * sizes[..., :1]
    weights = np.where(is_kept[..., None], (u.conj().mT @ b) / sizes[..., None], 0)
    return vh.conj().mT @ weights, is_kept.sum(-1), sizes


def _fit_by_qr(A: Tensor, B: Tensor) -> tuple[Tensor, Array]:
    """The solutions of the driver `gels`, which assumes full rank, and each matrix's status."""
    is_wide = A.shape[-2] < A.shape[-1]
    tall = in_double(A.mH if is_wide else A)
    Q, R = lapack(_NAME, partial(error_unless_finite, np.linalg.qr), tall)
    if is_wide:
        X = Q @ solve_triangular(R.mH, in_double(B), upper=False)
    else:
        X = solve_triangular(R, Q.mH @ in_double(B), upper=True)
    is_zero = np.asarray(~values(R).any((-2, -1)))  # LAPACK's solution for such a matrix is 0
    replace_members(X, is_zero, X.new_zeros(()))
    return X, np.where(is_zero, 0, first_zero_pivot(values(R)))


def _fit_without_kernel(A: Tensor, B: Tensor, driver: str, cutoff: float) -> tuple[Tensor, Array]:
    if driver == "gels":
        return _fit_by_qr(A, B)
    X, rank, _ = lapack(_NAME, partial(_fit_by_svd, cutoff), A, B)
    return X, values(rank)


def _fit(A: Tensor, B: Tensor, driver: str, cutoff: float) -> tuple[Tensor, Array]:
    """The solutions, and for each matrix its status under `gels` or its rank under `gelsy`."""
    found = by_kernel("least_squares_solve", A, B, kernel_tolerances(0, cutoff))
    if found is None:
        return _fit_without_kernel(A, B, driver, cutoff)
    X, status = found
    outcomes = np.full(A.shape[:-2], 0 if driver == "gels" else min(A.shape[-2:]), np.int64)
    if status is not None:
        is_declined = status != 0
        operands = members(A, is_declined), members(B, is_declined)
        solutions, outcomes[is_declined] = _fit_without_kernel(*operands, driver, cutoff)
        replace_members(X, is_declined, solutions)
    return X, outcomes


def _as_tensor(array: Array, of: dtypes.dtype) -> Tensor:
    return holding(array, row_major(array.shape), of)


@function(namespace="linalg", host_only=True)
def lstsq(input: Tensor, b: Tensor, rcond: float | None = None, *, driver: Any = None) -> Fit:
    """The shortest X that brings `input @ X` nearest to `b`. `"gels"` assumes full rank."""
    driver = driver or "gelsy"
    if driver not in ("gels", "gelsy", "gelsd", "gelss"):
        raise RuntimeError(f"lstsq(): driver must be gels, gelsy, gelsd or gelss, got {driver!r}")
    wanted = b.unsqueeze(-1) if are_vectors(input, b) else b
    system = System(_NAME, input, wanted)
    A, B = _shorten(system.A, system.B)
    cutoff = _cutoff(input, rcond, driver)
    rows, columns = input.shape[-2:]
    real = input.dtype.to_real()
    sizes = residuals = input.new_empty(0, dtype=real)
    if driver == "gels":
        X, status = _fit(A, B, driver, cutoff)
        check_status(_NAME, system.restore_batch(status), "does not have full rank; use gelsd")
        ranks = np.empty(0, np.int64)
    elif driver == "gelsy":
        X, ranks = _fit(A, B, driver, cutoff)
        ranks = system.restore_batch(ranks)
    else:
        X, rank, sizes = lapack(_NAME, partial(_fit_by_svd, cutoff), A, B)
        ranks = system.restore_batch(values(rank))
        sizes = _as_tensor(system.restore_batch(values(sizes)), real)
    solution = system.restore_solutions(cast(X, input.dtype))
    if driver != "gelsy" and rows > columns and (ranks == columns).all():
        residuals = (input @ solution - wanted).abs().square().sum(-2)
    solution = solution if wanted is b else solution.select(-1, 0)
    return _Lstsq(solution, residuals, _as_tensor(ranks, dtypes.int64), sizes)
