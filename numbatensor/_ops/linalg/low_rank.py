"""The largest singular values and their vectors, by Halko, Martinsson and Tropp's random sketch."""

from ..._core.layout import row_major
from ..._tensor.tensor import Tensor, allocate
from ..declaration import function
from .decompositions import qr, svd
from .lapack import check_decomposable


def _range_basis(A: Tensor, rank: int, rounds: int) -> Tensor:
    """Orthonormal columns that nearly span the matrix's. Each round sharpens its spectrum."""
    sketch = allocate(row_major((A.shape[-1], rank)), A._type).normal_()
    basis = qr(A @ sketch).Q
    for _ in range(rounds):
        basis = qr(A @ qr(A.mH @ basis).Q).Q
    return basis


@function(host_only=True)
def svd_lowrank(
    A: Tensor, q: int | None = 6, niter: int | None = 2, M: Tensor | None = None
) -> tuple[Tensor, Tensor, Tensor]:
    """`U`, `S` and `V` of rank `q`, for which `U @ diag(S) @ V.mH` is near `A`, less `M`."""
    check_decomposable("svd_lowrank", A)
    A = A if M is None else A - M.expand(A.shape)
    is_wide = A.shape[-2] < A.shape[-1]
    tall = A.mH if is_wide else A
    basis = _range_basis(tall, 6 if q is None else q, 2 if niter is None else niter)
    U, S, Vh = svd(basis.mH @ tall, full_matrices=False)
    return (Vh.mH, S, basis @ U) if is_wide else (basis @ U, S, Vh.mH)


@function(host_only=True)
def pca_lowrank(
    A: Tensor, q: int | None = None, center: bool = True, niter: int = 2
) -> tuple[Tensor, Tensor, Tensor]:
    """`svd_lowrank` of the rows less their mean. The columns of `V` are the principal axes."""
    check_decomposable("pca_lowrank", A)
    most = min(A.shape[-2:])
    q = min(6, most) if q is None else q
    if not 0 <= q <= most or niter < 0:
        raise ValueError(
            f"pca_lowrank(): expected q from 0 to {most} and niter >= 0, got {q} and {niter}"
        )
    return svd_lowrank(A, q, niter, A.mean(-2, True) if center else None)
