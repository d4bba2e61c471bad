"""Singular values, eigenvalues and QR."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..._core.arguments import Array
from ..._dispatch.copying import cast
from ..._tensor.tensor import Tensor
from ..declaration import function, op
from ..results import named
from .lapack import by_kernel_or, check_matrices, error_unless_finite, lapack, nan_unless_finite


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


def _singular(function: Callable[[Array], Any], a: Array) -> Any:
    """Call one of NumPy's SVDs. As in PyTorch, NaN is an error, and an infinity gives NaN."""
    guard = error_unless_finite if np.isnan(a).any() else nan_unless_finite
    return guard(function, a)


@function(namespace="linalg", out="cast", host_only=True)
def svd(A: Tensor, full_matrices: bool = True, *, driver: None = None) -> Singular:
    """The singular value decomposition: `A` is `U @ diag(S) @ Vh`."""
    decompose = partial(np.linalg.svd, full_matrices=full_matrices)
    return _Svd(*lapack("linalg.svd", partial(_singular, decompose), A))


@function(namespace="linalg", out="cast", host_only=True)
def svdvals(A: Tensor, *, driver: None = None) -> Tensor:
    """The singular values, the largest first."""
    return lapack("linalg.svdvals", partial(_singular, np.linalg.svdvals), A)[0]


@op(name="svd", out="cast", host_only=True)
def classic_svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> ClassicSingular:
    """`linalg.svd`, by default reduced, and with `V` in place of `Vh`."""
    U, S, Vh = svd(input, not (some and compute_uv))
    return _ClassicSvd(U, S, Vh.mH) if compute_uv else _ClassicSvd(U.zero_(), S, Vh.zero_())


def _hermitian_by_lapack(method: str, triangle: str, A: Tensor) -> tuple[Tensor, ...]:
    def decompose(a: Array) -> Any:
        routine = partial(getattr(np.linalg, method), UPLO=triangle)
        if a.shape[-1] == 1:  # the element is the eigenvalue, even if it is infinite
            return routine(a)
        # What LAPACK does not read need not be finite.
        read = np.tril(a) if triangle in "Ll" else np.triu(a)
        if A.dtype.is_complex:
            np.einsum("...ii->...i", read).imag = 0
        return nan_unless_finite(routine, read)

    return lapack(f"linalg.{method}", decompose, A)


def _hermitian(method: str, A: Tensor, triangle: str) -> tuple[Tensor, ...]:
    name = f"linalg.{method}"
    if triangle.upper() not in ("L", "U"):
        raise RuntimeError(f"{name}(): UPLO must be 'L' or 'U', got {triangle!r}")
    check_matrices(name, A, square=True)
    if triangle in "Uu" and method == "eigh":  # the kernel's vectors would have other signs
        return _hermitian_by_lapack(method, triangle, A)
    lower = A if triangle in "Ll" else A.mT
    return by_kernel_or(partial(_hermitian_by_lapack, method, "L"), method, lower)


@function(namespace="linalg", out="cast", host_only=True)
def eigh(input: Tensor, UPLO: str = "L") -> Eigen:
    """The eigenvalues, ascending, and eigenvectors of Hermitian matrices given by one triangle."""
    return _Eigh(*_hermitian("eigh", input, UPLO))


@function(namespace="linalg", out="cast", host_only=True)
def eigvalsh(input: Tensor, UPLO: str = "L") -> Tensor:
    """The eigenvalues that `eigh` gives."""
    return _hermitian("eigvalsh", input, UPLO)[0]


@function(namespace="linalg", out="cast", host_only=True)
def eig(input: Tensor) -> Eigen:
    """The eigenvalues and eigenvectors of each matrix, as complex numbers."""
    parts = lapack("linalg.eig", partial(error_unless_finite, np.linalg.eig), input, square=True)
    return _Eig(*[cast(each, input.dtype.to_complex()) for each in parts])


@function(namespace="linalg", out="cast", host_only=True)
def eigvals(input: Tensor) -> Tensor:
    """The eigenvalues that `eig` gives, perhaps in another order."""
    decompose = partial(nan_unless_finite, np.linalg.eigvals)
    (found,) = lapack("linalg.eigvals", decompose, input, square=True)
    return cast(found, input.dtype.to_complex())


def _qr_by_lapack(mode: str, A: Tensor) -> tuple[Tensor, ...]:
    """R, and then Q if the mode has one, which is the kernel's order."""
    return lapack("linalg.qr", partial(np.linalg.qr, mode=mode), A)[::-1]


@function(namespace="linalg", out="cast", host_only=True)
def qr(A: Tensor, mode: str = "reduced") -> Orthogonal:
    """`A` as an orthogonal `Q` times a triangular `R`. With the mode `"r"`, `Q` is empty."""
    if mode not in ("reduced", "complete", "r"):
        raise RuntimeError(f"linalg.qr(): mode must be reduced, complete or r, got {mode!r}")
    parts = by_kernel_or(partial(_qr_by_lapack, mode), mode, A)
    return _Qr(A.new_empty(0) if mode == "r" else parts[1], parts[0])
