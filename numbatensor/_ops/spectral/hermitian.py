"""Transforms of signals with Hermitian symmetry, whose spectra are real.

Each is the conjugate of a real transform in the other direction, and so is scaled the other way.
"""

from ..._core.arguments import Ints
from ..._tensor.tensor import Tensor
from ..arguments import OneOrMore
from ..declaration import function
from .fourier import transform
from .multidimensional import transform_dims


def _opposite(norm: str | None) -> str:
    return "forward" if norm in (None, "backward") else "backward" if norm == "forward" else norm


@function(namespace="fft", out="cast")
def hfft(input: Tensor, n: int | None = None, dim: int = -1, norm: str | None = None) -> Tensor:
    """`fft` of a Hermitian signal given by its first half, as `n` real numbers."""
    return transform("irfft", input.conj(), n, dim, _opposite(norm))


@function(namespace="fft", out="cast")
def ihfft(input: Tensor, n: int | None = None, dim: int = -1, norm: str | None = None) -> Tensor:
    """The inverse of `hfft`."""
    return transform("rfft", input, n, dim, _opposite(norm)).conj_physical_()


@function(namespace="fft", out="cast")
def hfft2(
    input: Tensor, s: Ints | None = None, dim: OneOrMore | None = (-2, -1), norm: str | None = None
) -> Tensor:
    """`hfftn` over the last two dimensions."""
    return hfftn(input, s, dim, norm)


@function(namespace="fft", out="cast")
def hfftn(
    input: Tensor, s: Ints | None = None, dim: OneOrMore | None = None, norm: str | None = None
) -> Tensor:
    """`fftn` of a Hermitian signal given by the first half of the last dimension."""
    return transform_dims("irfft", input.conj(), s, dim, _opposite(norm))


@function(namespace="fft", out="cast")
def ihfft2(
    input: Tensor, s: Ints | None = None, dim: OneOrMore | None = (-2, -1), norm: str | None = None
) -> Tensor:
    """`ihfftn` over the last two dimensions."""
    return ihfftn(input, s, dim, norm)


@function(namespace="fft", out="cast")
def ihfftn(
    input: Tensor, s: Ints | None = None, dim: OneOrMore | None = None, norm: str | None = None
) -> Tensor:
    """The inverse of `hfftn`."""
    return transform_dims("rfft", input, s, dim, _opposite(norm)).conj_physical_()
