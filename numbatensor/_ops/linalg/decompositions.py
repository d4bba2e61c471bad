"""Singular values, eigenvalues and QR."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..._core.arguments import Array
from ..._dispatch.copying import cast
from ..._primitives.linalg import QR, SymmetricEigen
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor
from ..declaration import function, op
from ..results import named
from .lapack import (
    check_decomposable,
    check_matrices,
    error_unless_finite,
    lapack,
    nan_unless_finite,
    no_failures,
    run_and_complete,
)

_EIGENVALUES = SymmetricEigen(with_vectors=False)
_EIGENVECTORS_FROM_LOWER = SymmetricEigen(with_vectors=True)
_EIGENVECTORS_FROM_UPPER = SymmetricEigen(with_vectors=True, upper=True)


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


_Svd = named(Singular, "linalg_svd")
_ClassicSvd = named(ClassicSingular, "svd")
_Eig = named(Eigen, "linalg_eig")
_Eigh = named(Eigen, "linalg_eigh")
_Qr = named(Orthogonal, "linalg_qr")
_ClassicQr = named(Orthogonal, "qr")


def _call_svd(function: Callable[[Array], Any], a: Array) -> Any:
    """Call one of NumPy's SVDs. As in PyTorch, NaN is an error, and an infinity gives NaN."""
    guard = error_unless_finite if np.isnan(a).any() else nan_unless_finite
    return guard(function, a)


@function(namespace="linalg", out="cast", host_only=True)
def svd(A: Tensor, full_matrices: bool = True, *, driver: None = None) -> Singular:
    """The singular value decomposition: `A` is `U @ diag(S) @ Vh`."""
    check_decomposable("linalg.svd", A)
    decompose = partial(np.linalg.svd, full_matrices=full_matrices)
    return _Svd(*lapack("linalg.svd", partial(_call_svd, decompose), A))


@function(namespace="linalg", out="cast", host_only=True)
def svdvals(A: Tensor, *, driver: None = None) -> Tensor:
    """The singular values, the largest first."""
    check_decomposable("linalg.svdvals", A)
    return lapack("linalg.svdvals", partial(_call_svd, np.linalg.svdvals), A)[0]


@op(name="svd", out="cast", host_only=True)
def classic_svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> ClassicSingular:
    """`linalg.svd`, by default reduced, and with `V` in place of `Vh`."""
    U, S, Vh = svd(input, not (some and compute_uv))
    return _ClassicSvd(U, S, Vh.mH) if compute_uv else _ClassicSvd(U.zero_(), S, Vh.zero_())


def _eigh_by_lapack(eigen: SymmetricEigen, a: Array) -> Any:
    method = np.linalg.eigh if eigen.with_vectors else np.linalg.eigvalsh
    routine: Callable[[Array], Any] = partial(method, UPLO="U" if eigen.upper else "L")
    if a.shape[-1] == 1:  # the element is the eigenvalue, even if it is infinite
        return routine(a)
    # What LAPACK does not read need not be finite.
    triangle = np.triu(a) if eigen.upper else np.tril(a)
    if a.dtype.kind == "c":
        np.einsum("...ii->...i", triangle).imag = 0
    return nan_unless_finite(routine, triangle)


@decomposes(SymmetricEigen, host_only=True)
def _decompose_eigen(eigen: SymmetricEigen, A: Tensor) -> tuple[Tensor, Tensor | None, Tensor]:
    parts = lapack(eigen.op, partial(_eigh_by_lapack, eigen), A)
    return parts[0], parts[1] if eigen.with_vectors else None, no_failures(A)


def _is_upper(name: str, UPLO: str) -> bool:
    if UPLO.upper() not in ("L", "U"):
        raise RuntimeError(f"{name}(): UPLO must be 'L' or 'U', got {UPLO!r}")
    return UPLO in "Uu"


@function(namespace="linalg", out="cast", host_only=True)
def eigh(input: Tensor, UPLO: str = "L") -> Eigen:
    """The eigenvalues, ascending, and eigenvectors of Hermitian matrices given by one triangle."""
    eigen = _EIGENVECTORS_FROM_UPPER if _is_upper("linalg.eigh", UPLO) else _EIGENVECTORS_FROM_LOWER
    eigenvalues, eigenvectors, _ = run_and_complete(eigen, input)
    return _Eigh(eigenvalues, eigenvectors)


@function(namespace="linalg", out="cast", host_only=True)
def eigvalsh(input: Tensor, UPLO: str = "L") -> Tensor:
    """The eigenvalues that `eigh` gives."""
    if _is_upper("linalg.eigvalsh", UPLO):  # the transpose has the same eigenvalues
        check_matrices("linalg.eigvalsh", input, square=True)
        input = input.mT
    return run_and_complete(_EIGENVALUES, input)[0]


@function(namespace="linalg", out="cast", host_only=True)
def eig(input: Tensor) -> Eigen:
    """The eigenvalues and eigenvectors of each matrix, as complex numbers."""
    check_decomposable("linalg.eig", input, square=True)
    parts = lapack("linalg.eig", partial(error_unless_finite, np.linalg.eig), input)
    return _Eig(*[cast(each, input.dtype.to_complex()) for each in parts])


@function(namespace="linalg", out="cast", host_only=True)
def eigvals(input: Tensor) -> Tensor:
    """The eigenvalues that `eig` gives, perhaps in another order."""
    check_decomposable("linalg.eigvals", input, square=True)
    (found,) = lapack("linalg.eigvals", partial(nan_unless_finite, np.linalg.eigvals), input)
    return cast(found, input.dtype.to_complex())


@decomposes(QR, host_only=True)
def _decompose_qr(qr: QR, A: Tensor) -> tuple[Tensor, Tensor | None, Tensor]:
    routine: Callable[..., Any] = np.linalg.qr
    parts = lapack("linalg.qr", partial(routine, mode=qr.mode), A)
    return parts[-1], None if qr.mode == "r" else parts[0], no_failures(A)


@function(namespace="linalg", out="cast", host_only=True)
def qr(A: Tensor, mode: str = "reduced") -> Orthogonal:
    """`A` as an orthogonal `Q` times a triangular `R`. With the mode `"r"`, `Q` is empty."""
    if mode not in ("reduced", "complete", "r"):
        raise RuntimeError(f"linalg.qr(): mode must be reduced, complete or r, got {mode!r}")
    R, Q, _ = run_and_complete(QR(mode), A)
    return _Qr(A.new_empty(0) if Q is None else Q, R)


@op(name="qr", out="cast", host_only=True)
def classic_qr(input: Tensor, some: bool = True) -> Orthogonal:
    """`linalg.qr`, which is reduced with `some`, and otherwise complete."""
    return _ClassicQr(*qr(input, "reduced" if some else "complete"))
