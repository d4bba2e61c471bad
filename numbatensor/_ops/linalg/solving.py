"""Linear systems, inverses and determinants."""

import math
import struct
from typing import Any, NamedTuple

import numpy as np

from ..._core import dtypes
from ..._core.layout import row_major
from ..._core.limits import finfo
from ..._dispatch.copying import cast, cloned, copied
from ..._dispatch.linalg import by_kernel
from ..._tensor.tensor import Tensor
from ..creation.factories import eye
from ..declaration import function, op
from ..manipulation.joining import cat
from ..results import named
from .decompositions import svd, svdvals
from .lapack import LinAlgError, check_decomposable, check_matrices, lapack, solved

Tolerance = float | Tensor | None
_PLAIN, _TALL = float | int | None, 1024
REALS, BLOCK = (dtypes.float32, dtypes.float64), 64
"""What the kernels take; and an order that is not worth cutting in halves for them."""


class Solution(NamedTuple):
    result: Tensor
    info: Tensor


class Inverse(NamedTuple):
    inverse: Tensor
    info: Tensor


class Determinant(NamedTuple):
    sign: Tensor
    logabsdet: Tensor


class Fit(NamedTuple):
    solution: Tensor
    residuals: Tensor
    rank: Tensor
    singular_values: Tensor


_SolveEx, _InvEx = named(Solution, "linalg_solve_ex"), named(Inverse, "linalg_inv_ex")
_Slogdet, _Lstsq = named(Determinant, "linalg_slogdet"), named(Fit, "linalg_lstsq")


def identity(A: Tensor) -> Tensor:
    return eye(A.shape[-1], ttype=A._type).expand(A.shape)


def _are_vectors(A: Tensor, B: Tensor) -> bool:
    return B._layout.ndim == 1 or B._layout.shape == A._layout.shape[:-1]


def _solve(name: str, A: Tensor, B: Tensor, left: bool, checked: bool) -> tuple[Tensor, Any]:
    """The solutions, and LAPACK's `info` or else None."""
    check_matrices(name, A, square=True)
    if not left:
        result, info = _solve(name, A.mT, B.mT, True, checked)
        return result.mT, info
    if (small := by_kernel("solve", A, B)) is not None:
        return small, None
    if B.ndim < 2 or B.shape[-2] != A.shape[-1]:
        raise RuntimeError(f"{name}(): Incompatible shapes of A and B, {A.shape} and {B.shape}")
    result, info = lapack(name, solved, A, B)
    if checked and info.any():
        place = f"batch element {int(info.flatten().ne(0).byte().argmax())}" * bool(info.ndim)
        raise LinAlgError(f"{name}(): {place or 'the input matrix'} is singular")
    return result, info


def _solve_any(A: Tensor, B: Tensor, left: bool, checked: bool) -> tuple[Tensor, Any]:
    if not _are_vectors(A, B):
        return _solve("linalg.solve", A, B, left, checked)
    result, info = _solve("linalg.solve", A, B.unsqueeze(-1), left, checked)
    return result.select(-1, 0), info


def _invert(A: Tensor, checked: bool) -> tuple[Tensor, Any]:
    if (small := by_kernel("solve", A)) is not None:
        return small, None
    check_matrices("linalg.inv", A, square=True)
    return _solve("linalg.inv", A, identity(A), True, checked)


def with_info(A: Tensor, result: Tensor, info: Tensor | None = None) -> tuple[Tensor, Tensor]:
    return result, A.new_zeros(A.shape[:-2], dtype=dtypes.int32) if info is None else info


@function(namespace="linalg", out="cast", host_only=True)
def solve_ex(A: Tensor, B: Tensor, *, left: bool = True, check_errors: bool = False) -> Solution:
    """`solve`, which for a singular matrix gives NaN and an `info` above 0."""
    return _SolveEx(*with_info(A, *_solve_any(A, B, left, check_errors)))


@function(namespace="linalg", out="cast", host_only=True)
def solve(A: Tensor, B: Tensor, *, left: bool = True) -> Tensor:
    """The X for which `A @ X` is `B`, or without `left` for which `X @ A` is."""
    return _solve_any(A, B, left, True)[0]


def _substituted(A: Tensor, B: Tensor, upper: bool, is_unit: bool) -> Tensor | None:
    """By the kernel, which takes a large triangle in halves. None if that would not do."""
    found = by_kernel(f"{'unit_' * is_unit}{'upper' if upper else 'lower'}_solve", A, B)
    order = A._layout.shape[-1]
    if found is not None or order <= BLOCK:
        return found
    if not (A.is_cpu and A._type is B._type and A.dtype in REALS and B.shape[-2:-1] == (order,)):
        return None
    of, A, B = A.dtype, cast(A, dtypes.float64), cast(B, dtypes.float64)
    way = -1 if upper else 1
    first, second = (slice(order // 2), slice(order // 2, None))[::way]
    if (x := _substituted(A[..., first, first], B[..., first, :], upper, is_unit)) is None:
        return None
    rest = B[..., second, :] - A[..., second, first] @ x
    if (y := _substituted(A[..., second, second], rest, upper, is_unit)) is None:
        return None
    return cast(cat([x, y][::way], -2), of)


@function(namespace="linalg", out="cast", host_only=True)
def solve_triangular(
    input: Tensor, B: Tensor, *, upper: bool, left: bool = True, unitriangular: bool = False
) -> Tensor:
    """`solve` with one triangle of a matrix, whose diagonal may be taken for ones."""
    name, skipped = "linalg.solve_triangular", int(unitriangular)
    check_matrices(name, input, square=True)
    if not left:
        return solve_triangular(input.mT, B.mT, upper=not upper, unitriangular=unitriangular).mT
    if (found := _substituted(input, B, upper, bool(skipped))) is not None:
        return found
    triangle = input.triu(skipped) if upper else input.tril(-skipped)
    return _solve(name, triangle + identity(input) if skipped else triangle, B, True, False)[0]


@function(namespace="linalg", out="cast", host_only=True)
def inv_ex(A: Tensor, *, check_errors: bool = False) -> Inverse:
    """`inv`, which for a singular matrix gives NaN and an `info` above 0."""
    return _InvEx(*with_info(A, *_invert(A, check_errors)))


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


@function(namespace="linalg", name="det", out="cast", host_only=True)
def linalg_det(A: Tensor) -> Tensor:
    """The determinant of each matrix."""
    if (small := by_kernel("det", A)) is not None:
        return small
    return lapack("linalg.det", np.linalg.det, A, square=True)[0]


@op(host_only=True)
def det(input: Tensor) -> Tensor:
    """The determinant of each matrix."""
    return linalg_det(input)


@function(namespace="linalg", name="slogdet", out="cast", host_only=True)
def linalg_slogdet(A: Tensor) -> Determinant:
    """The sign of each determinant, and the logarithm of its size."""
    if found := by_kernel("slogdet", A):
        return _Slogdet(found[1], found[0])
    return _Slogdet(*lapack("linalg.slogdet", np.linalg.slogdet, A, square=True))


@op(out="cast", host_only=True)
def slogdet(input: Tensor) -> Determinant:
    """The sign of each determinant, and the logarithm of its size."""
    return linalg_slogdet(input)


@op(host_only=True)
def logdet(input: Tensor) -> Tensor:
    """The logarithm of each determinant: NaN if that is real and negative."""
    if (found := by_kernel("logdet", input)) is not None:
        return found
    sign, size = slogdet(input)
    if sign.dtype.is_complex:
        return sign.log() + cast(size, sign.dtype)
    return size.masked_fill(sign < 0, math.nan)


def _significant(A: Tensor, sizes: Tensor, atol: Tolerance, rtol: Tolerance) -> Tensor:
    """Which singular values count as more than rounding error."""
    absolute, usual = sizes.new_tensor(0 if atol is None else atol), finfo(A.dtype).eps
    default = sizes.new_tensor(usual * max(A.shape[-2:])).where(absolute <= 0, 0)
    relative = default if rtol is None else sizes.new_tensor(rtol)
    return sizes > absolute[..., None].maximum(relative[..., None] * sizes[..., :1])


def _of_full_rank(method: str, A: Tensor, atol: Tolerance, rtol: Tolerance) -> Tensor | None:
    """QR is far quicker than the SVD, and can show that every singular value is significant."""
    if not (isinstance(atol, _PLAIN) and isinstance(rtol, _PLAIN) and A.dtype in REALS):
        return None
    if rtol is None:
        rtol = 0 if atol and atol > 0 else finfo(A.dtype).eps * max(A.shape[-2:], default=0)
    if math.isnan((atol or 0) + rtol):
        return None
    return by_kernel(method, A, None, struct.pack("2d", atol or 0, max(rtol, 0)))


def _whole(A: Tensor, hermitian: bool) -> Tensor:
    """Of a Hermitian matrix, only the lower triangle is read."""
    if not hermitian:
        return A
    return A.tril(-1) + A.tril(-1).mH + cast(A.diagonal(0, -2, -1).real, A.dtype).diag_embed()


@function(namespace="linalg", out="cast", host_only=True)
def matrix_rank(
    input: Tensor,
    tol: Tolerance = None,
    hermitian: bool = False,
    *,
    atol: Tolerance = None,
    rtol: Tolerance = None,
) -> Tensor:
    """How many of each matrix's singular values exceed the tolerances."""
    atol, rtol = (atol, rtol) if tol is None else (tol, 0)
    A = _whole(input, hermitian)
    if (found := _of_full_rank("rank", A, atol, rtol)) is not None:
        return found
    return _significant(A, svdvals(A), atol, rtol).sum(-1)


@function(namespace="linalg", out="cast", host_only=True)
def pinv(
    input: Tensor,
    rcond: Tolerance = None,
    hermitian: bool = False,
    *,
    atol: Tolerance = None,
    rtol: Tolerance = None,
) -> Tensor:
    """The pseudoinverse of each matrix, without the singular values within the tolerances."""
    A, rtol = _whole(input, hermitian), rtol if rcond is None else rcond
    if (found := _of_full_rank("pinv", A, atol, rtol)) is not None:
        return found
    U, S, Vh = svd(A, False)
    return _pseudoinverse(U, S, Vh, _significant(A, S, atol, rtol))


def _pseudoinverse(U: Tensor, S: Tensor, Vh: Tensor, kept: Tensor) -> Tensor:
    return (Vh.mH * cast(S.reciprocal().where(kept, 0), U.dtype)[..., None, :]) @ U.mH


@op(host_only=True)
def pinverse(input: Tensor, rcond: float = 1e-15) -> Tensor:
    """The pseudoinverse of each matrix."""
    return pinv(input, rcond)


def _shortened(A: Tensor, B: Tensor) -> tuple[Tensor, Tensor]:
    """A system with the same solutions and singular values. A tall one is cut into blocks, which
    threads share, and each block gives way to the R of its QR."""
    if A.shape[-2] < _TALL or B.shape[:-1] != A.shape[:-1] or A._type is not B._type:
        return A, B
    (*batch, _, columns), height, of = A.shape, _TALL // 4, A.dtype
    if of not in REALS or (width := columns + B.shape[-1]) > height // 4:
        return A, B
    while (rows := A.shape[-2]) > height:
        blocks = -(-rows // height)
        both = A.new_zeros((*batch, blocks * height, width), dtype=dtypes.float64)
        both[..., :rows, :columns], both[..., :rows, columns:] = A, B
        if (R := by_kernel("r", both.view(*batch, blocks, height, width))) is None:
            break
        A, B = R.flatten(-3, -2).tensor_split([columns], -1)
    return cast(A, of), cast(B, of)


@function(namespace="linalg", host_only=True)
def lstsq(input: Tensor, b: Tensor, rcond: float | None = None, *, driver: Any = None) -> Fit:
    """The shortest X that brings `input @ X` nearest to `b`. `driver` says which parts to fill."""
    if (driver or "gelsy") not in ("gels", "gelsy", "gelsd", "gelss"):
        raise RuntimeError(f"lstsq(): driver must be gels, gelsy, gelsd or gelss, got {driver!r}")
    check_decomposable("linalg.lstsq", input)
    wanted, (rows, columns) = b[..., None] if _are_vectors(input, b) else b, input.shape[-2:]
    rcond = finfo(input.dtype).eps * max(rows, columns) if rcond is None else rcond
    (A, B), has_sizes = _shortened(input, wanted), driver in ("gelsd", "gelss")
    inverse = None if has_sizes else _of_full_rank("pinv", A, None, rcond)
    if inverse is None:
        U, sizes, Vh = svd(A, False)
        kept = _significant(A, sizes, None, rcond)
        inverse, rank = _pseudoinverse(U, sizes, Vh, kept), kept.sum(-1)
    else:
        rank = input.new_full(input.shape[:-2], min(rows, columns), dtype=dtypes.int64)
    solution, nothing = inverse @ B, input.new_empty(0, dtype=input.dtype.to_real())
    has_errors = driver not in (None, "gelsy") and rows > columns
    has_errors = has_errors and (driver == "gels" or bool((rank == columns).all()))
    return _Lstsq(
        solution if wanted is b else solution[..., 0],
        (input @ solution - wanted).abs().square().sum(-2) if has_errors else nothing,
        nothing.to(dtypes.int64) if driver == "gels" else rank,
        sizes if has_sizes else nothing,
    )
