"""Fourier transforms over several dimensions, one after another."""

from ..._core import dtypes
from ..._core.arguments import Ints, distinct_dims
from ..._core.promotion import promote_types
from ..._tensor.tensor import Tensor
from ..arguments import OneOrMore
from ..declaration import function
from .fourier import transform


def transform_dims(
    name: str, input: Tensor, sizes: Ints | None, dim: Ints | None, norm: str | None
) -> Tensor:
    last_dims = range(-len(input.shape if sizes is None else sizes), 0)
    dims = distinct_dims(last_dims if dim is None else dim, input.ndim, f"{name}n")
    if sizes is not None and len(sizes) != len(dims):
        raise RuntimeError(f"{name}n(): s and dim must have one length, got {sizes} and {dim}")
    if not dims:
        if "r" in name:
            raise RuntimeError(f"{name}n(): there must be a dimension to transform")
        return input.to(promote_types(input.dtype, dtypes.complex64), copy=True)
    # Only the last dimension is real. It goes first into a spectrum, and last out of one.
    kinds = [name.replace("r", "")] * (len(dims) - 1) + [name]
    steps = list(zip(kinds, sizes or [-1] * len(dims), dims))
    for kind, size, axis in steps if name == "irfft" else steps[::-1]:
        input = transform(kind, input, None if size == -1 else size, axis, norm)
    return input


@function(namespace="fft", out="cast")
def fft2(
    input: Tensor, s: Ints | None = None, dim: OneOrMore | None = (-2, -1), norm: str | None = None
) -> Tensor:
    """`fftn` over the last two dimensions."""
    return transform_dims("fft", input, s, dim, norm)


@function(namespace="fft", out="cast")
def fftn(
    input: Tensor, s: Ints | None = None, dim: OneOrMore | None = None, norm: str | None = None
) -> Tensor:
    """`fft` over several dimensions, by default all, cut or padded to the sizes `s`."""
    return transform_dims("fft", input, s, dim, norm)


@function(namespace="fft", out="cast")
def ifft2(
    input: Tensor, s: Ints | None = None, dim: OneOrMore | None = (-2, -1), norm: str | None = None
) -> Tensor:
    """`ifftn` over the last two dimensions."""
    return transform_dims("ifft", input, s, dim, norm)


@function(namespace="fft", out="cast")
def ifftn(
    input: Tensor, s: Ints | None = None, dim: OneOrMore | None = None, norm: str | None = None
) -> Tensor:
    """The inverse of `fftn`."""
    return transform_dims("ifft", input, s, dim, norm)


@function(namespace="fft", out="cast")
def rfft2(
    input: Tensor, s: Ints | None = None, dim: OneOrMore | None = (-2, -1), norm: str | None = None
) -> Tensor:
    """`rfftn` over the last two dimensions."""
    return transform_dims("rfft", input, s, dim, norm)


@function(namespace="fft", out="cast")
def rfftn(
    input: Tensor, s: Ints | None = None, dim: OneOrMore | None = None, norm: str | None = None
) -> Tensor:
    """`fftn` of real numbers, without the negative frequencies of the last dimension."""
    return transform_dims("rfft", input, s, dim, norm)


@function(namespace="fft", out="cast")
def irfft2(
    input: Tensor, s: Ints | None = None, dim: OneOrMore | None = (-2, -1), norm: str | None = None
) -> Tensor:
    """`irfftn` over the last two dimensions."""
    return transform_dims("irfft", input, s, dim, norm)


@function(namespace="fft", out="cast")
def irfftn(
    input: Tensor, s: Ints | None = None, dim: OneOrMore | None = None, norm: str | None = None
) -> Tensor:
    """The inverse of `rfftn`."""
    return transform_dims("irfft", input, s, dim, norm)
