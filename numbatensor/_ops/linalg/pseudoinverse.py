"""Ranks and pseudoinverses.

QR is far quicker than the SVD, and can show that every singular value is significant. So a kernel
tries that first, and the SVD takes the matrices that it declines.
"""

from ..._dispatch.copying import cast
from ..._dispatch.host import values
from ..._primitives.linalg import MatrixRank, Pseudoinverse, default_rtol
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor
from ..declaration import function, op
from .decompositions import svd, svdvals
from .lapack import (
    LinAlgError,
    are_finite,
    check_decomposable,
    in_double,
    no_failures,
    run_and_complete,
)

Tolerance = float | Tensor | None
_FOR_WHOLE_BATCH = float | int | None
"""The tolerances that a primitive can hold. A tensor may have another for each matrix."""


def _is_significant(A: Tensor, sizes: Tensor, atol: Tolerance, rtol: Tolerance) -> Tensor:
    """Which singular values count as more than rounding error."""
    absolute = sizes.new_tensor(0 if atol is None else atol)
    default = sizes.new_tensor(default_rtol(A.dtype, A.shape)).where(absolute <= 0, 0)
    relative = default if rtol is None else sizes.new_tensor(rtol)
    return sizes > absolute[..., None].maximum(relative[..., None] * sizes[..., :1])


def _rank_by_svd(A: Tensor, atol: Tolerance, rtol: Tolerance) -> Tensor:
    check_decomposable("linalg.matrix_rank", A)
    sizes = svdvals(in_double(A))
    if not are_finite(values(sizes)[..., None]).all():
        raise LinAlgError("linalg.matrix_rank(): a matrix with non-finite values has no rank")
    return _is_significant(A, sizes, atol, rtol).sum(-1)


def _pinv_by_svd(A: Tensor, atol: Tolerance, rtol: Tolerance) -> Tensor:
    check_decomposable("linalg.pinv", A)
    U, S, Vh = svd(in_double(A), False)
    reciprocals = S.reciprocal().where(_is_significant(A, S, atol, rtol), 0)
    return cast((Vh.mH * cast(reciprocals, U.dtype)[..., None, :]) @ U.mH, A.dtype)


@decomposes(MatrixRank, host_only=True)
def _decompose_rank(rank: MatrixRank, A: Tensor) -> tuple[Tensor, Tensor]:
    return _rank_by_svd(A, rank.atol, rank.rtol), no_failures(A)


@decomposes(Pseudoinverse, host_only=True)
def _decompose_pseudoinverse(inverse: Pseudoinverse, A: Tensor) -> tuple[Tensor, Tensor]:
    return _pinv_by_svd(A, inverse.atol, inverse.rtol), no_failures(A)


def _fill_upper(A: Tensor) -> Tensor:
    """The Hermitian matrices that have these lower triangles."""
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
    A = _fill_upper(input) if hermitian else input
    if isinstance(atol, _FOR_WHOLE_BATCH) and isinstance(rtol, _FOR_WHOLE_BATCH):
        return run_and_complete(MatrixRank(atol, rtol), A)[0]
    return _rank_by_svd(A, atol, rtol)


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
    A = _fill_upper(input) if hermitian else input
    if isinstance(atol, _FOR_WHOLE_BATCH) and isinstance(rtol, _FOR_WHOLE_BATCH):
        return run_and_complete(Pseudoinverse(atol, rtol), A)[0]
    return _pinv_by_svd(A, atol, rtol)


@op(host_only=True)
def pinverse(input: Tensor, rcond: float = 1e-15) -> Tensor:
    """The pseudoinverse of each matrix."""
    return pinv(input, rcond)
