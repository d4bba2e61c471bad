"""Matrices as products of simpler ones."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..._dispatch.copying import cast
from ..._dispatch.linalg import by_kernel
from ..._tensor.tensor import Tensor
from ..declaration import function, op
from ..results import named
from .lapack import check_matrices, lapack


class Singular(NamedTuple):
    U: Tensor
    S: Tensor
    Vh: Tensor


class ClassicSingular(NamedTuple):
    U: Tensor
    S: Tensor
    V: Tensor


class Eigen(NamedTuple):
    eigenvalues: Tensor
    eigenvectors: Tensor


class Orthogonal(NamedTuple):
    Q: Tensor
    R: Tensor


_Svd, _ClassicSvd = named(Singular, "linalg_svd"), named(ClassicSingular, "svd")
_Eig, _Eigh = named(Eigen, "linalg_eig"), named(Eigen, "linalg_eigh")
_Qr = named(Orthogonal, "linalg_qr")


@function(namespace="linalg", out="cast", host_only=True)
def svd(A: Tensor, full_matrices: bool = True, *, driver: None = None) -> Singular:
    """The singular value decomposition: `A` is `U @ diag(S) @ Vh`."""
    return _Svd(*lapack("linalg.svd", lambda array: np.linalg.svd(array, full_matrices), A))


@function(namespace="linalg", out="cast", host_only=True)
def svdvals(A: Tensor, *, driver: None = None) -> Tensor:
    """The singular values, the largest first."""
    return lapack("linalg.svdvals", np.linalg.svdvals, A)[0]


@op(name="svd", out="cast", host_only=True)
def classic_svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> ClassicSingular:
    """`linalg.svd`, by default reduced, and with `V` in place of `Vh`."""
    U, S, Vh = svd(input, not (some and compute_uv))
    return _ClassicSvd(U, S, Vh.mH) if compute_uv else _ClassicSvd(U.zero_(), S, Vh.zero_())


def _hermitian(method: str, A: Tensor, triangle: str) -> Any:
    name = f"linalg.{method}"
    if triangle.upper() not in ("L", "U"):
        raise RuntimeError(f"{name}(): UPLO must be 'L' or 'U', got {triangle!r}")
    check_matrices(name, A, square=True)
    if triangle in "Ll" or method == "eigvalsh":  # for "U", LAPACK's vectors have other signs
        found = by_kernel(method, A if triangle in "Ll" else A.mT)
        if found is not None:
            return found
    parts = lapack(name, partial(getattr(np.linalg, method), UPLO=triangle), A)
    return parts if method == "eigh" else parts[0]


@function(namespace="linalg", out="cast", host_only=True)
def eigh(input: Tensor, UPLO: str = "L") -> Eigen:
    """The eigenvalues, ascending, and eigenvectors of Hermitian matrices given by one triangle."""
    return _Eigh(*_hermitian("eigh", input, UPLO))


@function(namespace="linalg", out="cast", host_only=True)
def eigvalsh(input: Tensor, UPLO: str = "L") -> Tensor:
    """The eigenvalues that `eigh` gives."""
    return _hermitian("eigvalsh", input, UPLO)


@function(namespace="linalg", out="cast", host_only=True)
def eig(input: Tensor) -> Eigen:
    """The eigenvalues and eigenvectors of each matrix, as complex numbers."""
    parts = lapack("linalg.eig", np.linalg.eig, input, square=True)
    return _Eig(*[cast(each, input.dtype.to_complex()) for each in parts])


@function(namespace="linalg", out="cast", host_only=True)
def eigvals(input: Tensor) -> Tensor:
    """The eigenvalues that `eig` gives, perhaps in another order."""
    (found,) = lapack("linalg.eigvals", np.linalg.eigvals, input, square=True)
    return cast(found, input.dtype.to_complex())


@function(namespace="linalg", out="cast", host_only=True)
def qr(A: Tensor, mode: str = "reduced") -> Orthogonal:
    """`A` as an orthogonal `Q` times a triangular `R`. With the mode `"r"`, `Q` is empty."""
    if mode not in ("reduced", "complete", "r"):
        raise RuntimeError(f"linalg.qr(): mode must be reduced, complete or r, got {mode!r}")
    if (found := by_kernel(mode, A)) is not None:
        return _Qr(A.new_empty(0), found) if mode == "r" else _Qr(found[1], found[0])
    *Q, R = lapack("linalg.qr", partial(np.linalg.qr, mode=mode), A)
    return _Qr(Q[0] if Q else A.new_empty(0), R)


def quick_cholesky(name: str, A: Tensor, upper: bool) -> Tensor | None:
    check_matrices(name, A, square=True)
    return by_kernel("upper_cholesky", A) if upper else by_kernel("transposed_cholesky", A.mT)


@function(namespace="linalg", out="cast", host_only=True)
def cholesky(input: Tensor, *, upper: bool = False) -> Tensor:
    """The triangular `L` for which `L @ L.mH` is a positive definite matrix, or else `L.mH`."""
    name = "linalg.cholesky"
    if (found := quick_cholesky(name, input, upper)) is not None:
        return found
    return lapack(name, partial(np.linalg.cholesky, upper=upper), input)[0]
