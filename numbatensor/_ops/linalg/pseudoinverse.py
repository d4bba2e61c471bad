"""Ranks and pseudoinverses.

QR is far quicker than the SVD, and can show that every singular value is significant. So a kernel
tries that first, and the SVD takes the matrices that it declines.
"""

import math
import struct
from collections.abc import Callable

from ..._core.limits import finfo
from ..._dispatch.copying import cast
from ..._dispatch.host import values
from ..._tensor.tensor import Tensor
from ..declaration import function, op
from .decompositions import svd, svdvals
from .lapack import REALS, LinAlgError, are_finite, by_kernel_or, check_decomposable, in_double

Tolerance = float | Tensor | None
_PLAIN = float | int | None


def default_rtol(A: Tensor) -> float:
    """The size, relative to the largest singular value, of those that rounding alone can make."""
    return finfo(A.dtype).eps * max(A.shape[-2:], default=0)


def kernel_tolerances(atol: float, rtol: float) -> bytes:
    """The setting of the QR kernel, which declines a matrix that may not have full rank."""
    return struct.pack("2d", atol, max(rtol, 0))


def _significant(A: Tensor, sizes: Tensor, atol: Tolerance, rtol: Tolerance) -> Tensor:
    """Which singular values count as more than rounding error."""
    absolute = sizes.new_tensor(0 if atol is None else atol)
    default = sizes.new_tensor(default_rtol(A)).where(absolute <= 0, 0)
    relative = default if rtol is None else sizes.new_tensor(rtol)
    return sizes > absolute[..., None].maximum(relative[..., None] * sizes[..., :1])


def _rank_by_svd(A: Tensor, atol: Tolerance, rtol: Tolerance) -> Tensor:
    check_decomposable("linalg.matrix_rank", A)
    sizes = svdvals(in_double(A))
    if not are_finite(values(sizes)[..., None]).all():
        raise LinAlgError("linalg.matrix_rank(): a matrix with non-finite values has no rank")
    return _significant(A, sizes, atol, rtol).sum(-1)


def _pinv_by_svd(A: Tensor, atol: Tolerance, rtol: Tolerance) -> Tensor:
    check_decomposable("linalg.pinv", A)
    U, S, Vh = svd(in_double(A), False)
    reciprocals = S.reciprocal().where(_significant(A, S, atol, rtol), 0)
    return cast((Vh.mH * cast(reciprocals, U.dtype)[..., None, :]) @ U.mH, A.dtype)


def _by_qr_or(
    by_svd: Callable[..., Tensor], method: str, A: Tensor, atol: Tolerance, rtol: Tolerance
) -> Tensor:
    if not (isinstance(atol, _PLAIN) and isinstance(rtol, _PLAIN) and A.dtype in REALS):
        return by_svd(A, atol, rtol)
    absolute = atol or 0
    relative = rtol if rtol is not None else 0 if absolute > 0 else default_rtol(A)
    if math.isnan(absolute + relative):
        return by_svd(A, atol, rtol)
    setting = kernel_tolerances(absolute, relative)
    return by_kernel_or(lambda some: (by_svd(some, atol, rtol),), method, A, setting)[0]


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
    return _by_qr_or(_rank_by_svd, "rank", _whole(input, hermitian), atol, rtol)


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
    rtol = rtol if rcond is None else rcond
    return _by_qr_or(_pinv_by_svd, "pinv", _whole(input, hermitian), atol, rtol)


@op(host_only=True)
def pinverse(input: Tensor, rcond: float = 1e-15) -> Tensor:
    """The pseudoinverse of each matrix."""
    return pinv(input, rcond)
