"""Linear systems, inverses and determinants."""

import math
from typing import NamedTuple

import numpy as np

from ..._core.arguments import Array
from ..._core.layout import row_major
from ..._dispatch.copying import cast, clone_of, copy_as
from ..._dispatch.host import readable, values
from ..._dispatch.runner import run
from ..._primitives.linalg import Det, Invert, LogDet, SignedLogDet, Solve
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor, host_array
from ..declaration import function, op
from ..results import named
from .lapack import (
    ROUTINES,
    are_finite,
    check_matrices,
    check_status,
    first_zero_pivot,
    in_double,
    lapack,
    no_failures,
    replace_matrices,
    select_matrices,
)
from .lu import lu_factor_ex, lu_solve
from .systems import System, are_vectors, identity

_SOLVE = Solve()
_INVERT = Invert()
_DET = Det()
_LOG_DET = LogDet()
_SIGNED_LOG_DET = SignedLogDet()
_SINGULAR = "is singular: its pivot {} is zero"


class Solution(NamedTuple):
    result: Tensor
    info: Tensor


class Inverse(NamedTuple):
    inverse: Tensor
    info: Tensor


class Determinant(NamedTuple):
    sign: Tensor
    logabsdet: Tensor


_SolveEx = named(Solution, "linalg_solve_ex")
_InvEx = named(Inverse, "linalg_inv_ex")
_Slogdet = named(Determinant, "linalg_slogdet")


def _solve_by_own_lu(A: Tensor, B: Tensor) -> tuple[Tensor, Tensor]:
    """The solutions and statuses of a flat batch. NumPy hides both when a matrix is singular."""
    LU, pivots, info = lu_factor_ex(A)
    # Our own rounding can leave a trace of a pivot that LAPACK found to be 0.
    unexplained = np.flatnonzero((values(info) == 0) & are_finite(values(A)))
    signs, _ = lapack("linalg.solve", np.linalg.slogdet, select_matrices(A, unexplained))
    singular = unexplained[values(signs) == 0]
    least = abs(values(LU).diagonal(0, -2, -1)[singular]).argmin(-1)
    host_array(LU)[singular, least, least] = 0
    return lu_solve(LU, pivots, B), first_zero_pivot(LU)


def _solve_by_lapack(A: Tensor, B: Tensor) -> tuple[Tensor, Tensor]:
    (X,) = lapack("linalg.solve", ROUTINES.solve, A, B)
    status = no_failures(A)
    # OpenBLAS skips a pivot of NaN, and so can make finite numbers out of such a matrix.
    failed = np.asarray(np.isnan(readable(X)).all((-2, -1)) | ~are_finite(readable(A)))
    if failed.any() and A.numel():
        operands = [in_double(select_matrices(each, failed)) for each in (A, B)]
        for result, redone in zip((X, status), _solve_by_own_lu(*operands)):
            replace_matrices(result, failed, redone)
    return X, status


@decomposes(Solve, host_only=True)
def _decompose_solve(solve: Solve, A: Tensor, B: Tensor) -> tuple[Tensor, Tensor]:
    system = System("linalg.solve", A, B)
    if system.has_shared_matrices:  # now that each comes once, a kernel may take them
        X, status = run(solve, system.A, system.B)
    else:
        X, status = _solve_by_lapack(system.A, system.B)
    return system.restore_solutions(X), system.restore_batch(status)


@decomposes(Invert, host_only=True)
def _solve_for_identity(_: Invert, A: Tensor) -> tuple[Tensor, Tensor]:
    return run(_SOLVE, A, identity(A))


def _solve(A: Tensor, B: Tensor, left: bool, check_errors: bool) -> tuple[Tensor, Tensor]:
    name = "linalg.solve"
    check_matrices(name, A, square=True)
    sides = B.unsqueeze(-1) if are_vectors(A, B) else B
    if left:
        X, status = run(_SOLVE, A, sides)
    else:
        X, status = run(_SOLVE, A.mT, sides.mT)
        X = X.mT
    if check_errors:
        check_status(name, status, _SINGULAR)
    return X if sides is B else X.select(-1, 0), status


def _invert(A: Tensor, check_errors: bool) -> tuple[Tensor, Tensor]:
    inverses, status = run(_INVERT, A)
    if check_errors:
        check_status("linalg.inv", status, _SINGULAR)
    return inverses, status


@function(namespace="linalg", out="cast")
def solve_ex(A: Tensor, B: Tensor, *, left: bool = True, check_errors: bool = False) -> Solution:
    """`solve`, which for a singular matrix divides by zero and gives an `info` above 0."""
    return _SolveEx(*_solve(A, B, left, check_errors))


@function(namespace="linalg", out="cast")
def solve(A: Tensor, B: Tensor, *, left: bool = True) -> Tensor:
    """The X for which `A @ X` is `B`, or without `left` for which `X @ A` is."""
    return _solve(A, B, left, check_errors=True)[0]


@function(namespace="linalg", out="cast")
def inv_ex(A: Tensor, *, check_errors: bool = False) -> Inverse:
    """`inv`, which for a singular matrix divides by zero and gives an `info` above 0."""
    return _InvEx(*_invert(A, check_errors))


@function(namespace="linalg", out="cast")
def inv(A: Tensor) -> Tensor:
    """The inverse of each matrix."""
    return _invert(A, check_errors=True)[0]


@op(out="cast")
def inverse(input: Tensor) -> Tensor:
    """The inverse of each matrix."""
    return inv(input)


@function(namespace="linalg", out="copy")
@op(out="copy")
def matrix_power(input: Tensor, n: int) -> Tensor:
    """Each matrix to a whole power, by repeated squaring."""
    check_matrices("matrix_power", input, square=True)
    if n < 0:
        return matrix_power(inv(input), -n)
    if n == 0:
        return copy_as(identity(input), row_major(input._layout.shape), input._type)
    if n == 1:
        return clone_of(input)
    squares = matrix_power(input @ input, n // 2)
    return squares @ input if n % 2 else squares


def _sign_and_logarithm(a: Array) -> tuple[Array, Array]:
    sign, logarithm = np.linalg.slogdet(a)
    # NumPy gives 0 for any pivot of 0, whatever else the matrix holds.
    is_undefined = np.isnan(a).any((-2, -1)) | np.isnan(logarithm) | ((sign == 0) & ~are_finite(a))
    undefined_sign = complex(math.nan, math.nan) if a.dtype.kind == "c" else 0  # as in PyTorch
    return np.where(is_undefined, undefined_sign, sign), np.where(is_undefined, np.nan, logarithm)


def _determinant(a: Array) -> Array:
    sign, logarithm = _sign_and_logarithm(a)
    return sign * np.exp(logarithm)


@decomposes(Det, host_only=True)
def _decompose_det(_: Det, A: Tensor) -> Tensor:
    return lapack("linalg.det", _determinant, A)[0]


@decomposes(SignedLogDet, host_only=True)
def _decompose_signed_log_det(_: SignedLogDet, A: Tensor) -> tuple[Tensor, ...]:
    return lapack("linalg.slogdet", _sign_and_logarithm, A)


@decomposes(LogDet, host_only=True)
def _decompose_log_det(_: LogDet, A: Tensor) -> Tensor:
    sign, logarithm = run(_SIGNED_LOG_DET, A)
    if sign.dtype.is_complex:
        return sign.log() + cast(logarithm, sign.dtype)
    return logarithm.masked_fill(sign < 0, math.nan)


@function(namespace="linalg", name="det", out="cast")
def linalg_det(A: Tensor) -> Tensor:
    """The determinant of each matrix."""
    return run(_DET, A)


@op
def det(input: Tensor) -> Tensor:
    """The determinant of each matrix."""
    return linalg_det(input)


@function(namespace="linalg", name="slogdet", out="cast")
def linalg_slogdet(A: Tensor) -> Determinant:
    """The sign of each determinant, and the logarithm of its size."""
    return _Slogdet(*run(_SIGNED_LOG_DET, A))


@op(out="cast")
def slogdet(input: Tensor) -> Determinant:
    """The sign of each determinant, and the logarithm of its size."""
    return linalg_slogdet(input)


@op
def logdet(input: Tensor) -> Tensor:
    """The logarithm of each determinant: NaN if that is real and negative."""
    return run(_LOG_DET, input)
