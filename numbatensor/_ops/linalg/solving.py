"""Linear systems, inverses and determinants."""

import math
from typing import NamedTuple

import numpy as np

from ..._core.arguments import Array
from ..._core.layout import row_major
from ..._dispatch.copying import cast, cloned, copied
from ..._dispatch.host import values
from ..._dispatch.linalg import by_kernel
from ..._tensor.tensor import Tensor, host_array
from ..declaration import function, op
from ..results import named
from .lapack import (
    ROUTINES,
    Status,
    are_finite,
    as_info,
    check_matrices,
    check_status,
    in_double,
    lapack,
    members,
    replace_members,
)
from .lu import first_zero_pivot, lu_factor_ex, lu_solve
from .systems import System, are_vectors, identity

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


_SolveEx, _InvEx = named(Solution, "linalg_solve_ex"), named(Inverse, "linalg_inv_ex")
_Slogdet = named(Determinant, "linalg_slogdet")


def _solve_by_own_lu(name: str, A: Tensor, B: Tensor) -> tuple[Tensor, Array]:
    """The solutions and statuses of a flat batch. NumPy hides both when a matrix is singular."""
    LU, pivots, info = lu_factor_ex(A)
    # Our own rounding can leave a trace of a pivot that LAPACK found to be 0.
    unexplained = np.flatnonzero((values(info) == 0) & are_finite(values(A)))
    signs, _ = lapack(name, np.linalg.slogdet, members(A, unexplained))
    singular = unexplained[values(signs) == 0]
    least = abs(values(LU).diagonal(0, -2, -1)[singular]).argmin(-1)
    host_array(LU)[singular, least, least] = 0
    return lu_solve(LU, pivots, B), first_zero_pivot(values(LU))


def _solve_by_lapack(name: str, A: Tensor, B: Tensor) -> tuple[Tensor, Status]:
    (X,) = lapack(name, ROUTINES.solve, A, B)
    # OpenBLAS skips a pivot of NaN, and so can make finite numbers out of such a matrix.
    failed = np.asarray(np.isnan(values(X)).all((-2, -1)) | ~are_finite(values(A)))
    if not (failed.any() and A.numel()):
        return X, None
    status = np.zeros(failed.shape, np.int32)
    operands = [in_double(members(each, failed)) for each in (A, B)]
    solutions, status[failed] = _solve_by_own_lu(name, *operands)
    replace_members(X, failed, solutions)
    return X, status


def _solve_matrices(name: str, A: Tensor, B: Tensor) -> tuple[Tensor, Status]:
    if found := by_kernel("solve", A, B):
        X, status = found
        if status is None or status.shape == A.shape[:-2]:
            return X, status
        return X, values(lu_factor_ex(A).info)  # one for each matrix, not for each right side
    system = System(name, A, B)
    X, status = by_kernel("solve", system.A, system.B) or _solve_by_lapack(name, system.A, system.B)
    return system.restore_solutions(X), None if status is None else system.restore_batch(status)


def _solve(A: Tensor, B: Tensor, left: bool, checks: bool) -> tuple[Tensor, Status]:
    name = "linalg.solve"
    check_matrices(name, A, square=True)
    sides = B.unsqueeze(-1) if are_vectors(A, B) else B
    if left:
        X, status = _solve_matrices(name, A, sides)
    else:
        X, status = _solve_matrices(name, A.mT, sides.mT)
        X = X.mT
    if checks:
        check_status(name, status, _SINGULAR)
    return X if sides is B else X.select(-1, 0), status


def _invert(A: Tensor, checks: bool) -> tuple[Tensor, Status]:
    name = "linalg.inv"
    found = by_kernel("solve", A)
    if found is None:
        check_matrices(name, A, square=True)
        found = _solve_matrices(name, A, identity(A))
    if checks:
        check_status(name, found[1], _SINGULAR)
    return found


@function(namespace="linalg", out="cast", host_only=True)
def solve_ex(A: Tensor, B: Tensor, *, left: bool = True, check_errors: bool = False) -> Solution:
    """`solve`, which for a singular matrix divides by zero and gives an `info` above 0."""
    X, status = _solve(A, B, left, check_errors)
    return _SolveEx(X, as_info(A, status))


@function(namespace="linalg", out="cast", host_only=True)
def solve(A: Tensor, B: Tensor, *, left: bool = True) -> Tensor:
    """The X for which `A @ X` is `B`, or without `left` for which `X @ A` is."""
    return _solve(A, B, left, True)[0]


@function(namespace="linalg", out="cast", host_only=True)
def inv_ex(A: Tensor, *, check_errors: bool = False) -> Inverse:
    """`inv`, which for a singular matrix divides by zero and gives an `info` above 0."""
    inverses, status = _invert(A, check_errors)
    return _InvEx(inverses, as_info(A, status))


@function(namespace="linalg", out="cast", host_only=True)
def inv(A: Tensor) -> Tensor:
    """The inverse of each matrix."""
    return _invert(A, True)[0]


@op(out="cast", host_only=True)
def inverse(input: Tensor) -> Tensor:
    """The inverse of each matrix."""
    return inv(input)


@function(namespace="linalg", out="copy", host_only=True)
@op(out="copy", host_only=True)
def matrix_power(input: Tensor, n: int) -> Tensor:
    """Each matrix to a whole power, by repeated squaring."""
    check_matrices("matrix_power", input, square=True)
    if n < 0:
        return matrix_power(inv(input), -n)
    if n < 2:
        return (
            cloned(input)
            if n
            else copied(identity(input), row_major(input._layout.shape), input._type)
        )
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


@function(namespace="linalg", name="det", out="cast", host_only=True)
def linalg_det(A: Tensor) -> Tensor:
    """The determinant of each matrix."""
    if found := by_kernel("det", A):
        return found[0]
    return lapack("linalg.det", _determinant, A, square=True)[0]


@op(host_only=True)
def det(input: Tensor) -> Tensor:
    """The determinant of each matrix."""
    return linalg_det(input)


@function(namespace="linalg", name="slogdet", out="cast", host_only=True)
def linalg_slogdet(A: Tensor) -> Determinant:
    """The sign of each determinant, and the logarithm of its size."""
    if found := by_kernel("slogdet", A):
        return _Slogdet(found[1], found[0])
    return _Slogdet(*lapack("linalg.slogdet", _sign_and_logarithm, A, square=True))


@op(out="cast", host_only=True)
def slogdet(input: Tensor) -> Determinant:
    """The sign of each determinant, and the logarithm of its size."""
    return linalg_slogdet(input)


@op(host_only=True)
def logdet(input: Tensor) -> Tensor:
    """The logarithm of each determinant: NaN if that is real and negative."""
    if found := by_kernel("logdet", input):
        return found[0]
    sign, size = slogdet(input)
    if sign.dtype.is_complex:
        return sign.log() + cast(size, sign.dtype)
    return size.masked_fill(sign < 0, math.nan)
