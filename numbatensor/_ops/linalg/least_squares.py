"""Least squares, by QR where a matrix has full rank and otherwise by the SVD.

The factors are applied to the right sides one after the other. To multiply them into a
pseudoinverse first would leave a residual that grows with the matrix's condition number.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array
from ..._core.integers import ceil_div
from ..._core.limits import finfo
from ..._dispatch.copying import cast
from ..._dispatch.host import values
from ..._primitives.linalg import LeastSquares, check_system, default_rtol
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor
from ..declaration import function
from ..results import named
from .decompositions import qr
from .lapack import (
    as_status,
    check_status,
    error_unless_finite,
    first_zero_pivot,
    in_double,
    lapack,
    no_failures,
    replace_matrices,
    run_and_complete,
    spec_of,
)
from .systems import System, are_vectors
from .triangular import solve_triangular

_NAME = "linalg.lstsq"
_BLOCK_ROWS = 256
"""A block of a tall system has so many rows, so that the QR kernel can hold it."""
_SHORTEN_MIN_ROWS = 4 * _BLOCK_ROWS
"""A system with fewer rows has too few blocks to share out."""
_SHORTEN_MAX_COLUMNS = 64
"""The most columns, of A and B together, with which a block still fits in the QR kernel."""
_SCALE_ON_OVERFLOW = 2.0**-64
"""A power of two, so that scaling by it is exact."""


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
    if rows < _SHORTEN_MIN_ROWS or width > _SHORTEN_MAX_COLUMNS or A.dtype.is_complex:
        return A, B
    while (rows := A.shape[-2]) > _BLOCK_ROWS:
        blocks = ceil_div(rows, _BLOCK_ROWS)
        both = A.new_zeros((*batch, blocks * _BLOCK_ROWS, width), dtype=dtypes.float64)
        both[..., :rows, :columns] = A
        both[..., :rows, columns:] = B
        R = qr(both.view(*batch, blocks, _BLOCK_ROWS, width), "r").R
        A, B = R[..., :columns, :].flatten(-3, -2).tensor_split([columns], -1)
    return A, B


def _cutoff(A: Tensor, rcond: float | None, driver: str) -> float:
    """The share of the largest singular value up to which others count as 0."""
    if rcond is None:
        return default_rtol(A.dtype, A.shape)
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


def _fit_by_qr(A: Tensor, B: Tensor) -> tuple[Tensor, Tensor]:
    """The solutions of the driver `gels`, which assumes full rank, and each matrix's status."""
    is_wide = A.shape[-2] < A.shape[-1]
    tall = in_double(A.mH if is_wide else A)
    Q, R = lapack(_NAME, partial(error_unless_finite, np.linalg.qr), tall)
    if is_wide:
        X = Q @ solve_triangular(R.mH, in_double(B), upper=False)
    else:
        X = solve_triangular(R, Q.mH @ in_double(B), upper=True)
    is_zero = np.asarray(~values(R).any((-2, -1)))  # LAPACK's solution for such a matrix is 0
    replace_matrices(X, is_zero, X.new_zeros(()))
    return X, as_status(np.where(is_zero, 0, values(first_zero_pivot(R))))


@decomposes(LeastSquares, host_only=True)
def _decompose_least_squares(
    fit: LeastSquares, A: Tensor, B: Tensor
) -> tuple[Tensor, Tensor | None, Tensor]:
    if fit.rtol is None:
        X, status = _fit_by_qr(A, B)
        return X, None, status
    X, rank, _ = lapack(_NAME, partial(_fit_by_svd, fit.rtol), A, B)
    return X, rank, no_failures(A)


@function(namespace="linalg", host_only=True)
def lstsq(input: Tensor, b: Tensor, rcond: float | None = None, *, driver: Any = None) -> Fit:
    """The shortest X that brings `input @ X` nearest to `b`. `"gels"` assumes full rank."""
    driver = driver or "gelsy"
    if driver not in ("gels", "gelsy", "gelsd", "gelss"):
        raise RuntimeError(f"lstsq(): driver must be gels, gelsy, gelsd or gelss, got {driver!r}")
    sides = b.unsqueeze(-1) if are_vectors(input, b) else b
    check_system(_NAME, spec_of(input), spec_of(sides))
    system = System(_NAME, input, sides)
    A, B = _shorten(system.A, system.B)
    sizes = residuals = input.new_empty(0, dtype=input.dtype.to_real())
    if driver == "gels":
        X, _, status = run_and_complete(LeastSquares(rtol=None), A, B)
        check_status(_NAME, system.restore_batch(status), "does not have full rank; use gelsd")
        rank = input.new_empty(0, dtype=dtypes.int64)
    elif driver == "gelsy":
        X, rank, _ = run_and_complete(LeastSquares(_cutoff(input, rcond, driver)), A, B)
        rank = system.restore_batch(rank)
    else:
        X, rank, sizes = lapack(_NAME, partial(_fit_by_svd, _cutoff(input, rcond, driver)), A, B)
        rank = system.restore_batch(rank)
        sizes = system.restore_batch(cast(sizes, residuals.dtype))
    solution = system.restore_solutions(cast(X, input.dtype))
    rows, columns = input.shape[-2:]
    if driver != "gelsy" and rows > columns and (values(rank) == columns).all():
        residuals = (input @ solution - sides).abs().square().sum(-2)
    return _Lstsq(solution if sides is b else solution.select(-1, 0), residuals, rank, sizes)
