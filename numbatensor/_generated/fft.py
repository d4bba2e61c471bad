"""The functions of `fft`. `tools/generate.py` writes this file from the declarations in `_ops`."""

# mypy: ignore-errors

from __future__ import annotations

from .._core.arguments import integer
from .._dispatch.host import require_host
from .._dispatch.outputs import copy_to_out
from .._dispatch.runner import make_room
from .._ops.spectral.fourier import _transform
from .._ops.spectral.fourier import fft as _fft
from .._ops.spectral.fourier import ifft as _ifft
from .._ops.spectral.fourier import irfft as _irfft
from .._ops.spectral.fourier import rfft as _rfft
from .._tensor.tensor import Tensor, check_tensor
from .._tensor.types import HOST


def fft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The discrete Fourier transform along a dimension, cut or padded to `n` points."""
    if type(input) is not Tensor:
        check_tensor(input, "fft", "input")
    if input._type.backend is not HOST:
        require_host("fft", input)
    if n is not None:
        if type(n) is not int:
            n = integer(n, "fft")
    if type(dim) is not int:
        dim = integer(dim, "fft")
    try:
        result = _transform("fft", input, n, dim, norm)
        return result if out is None else copy_to_out("fft", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _fft(input, n, dim, norm)
    return result if out is None else copy_to_out("fft", result, out, True)


def ifft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The inverse of `fft`."""
    if type(input) is not Tensor:
        check_tensor(input, "ifft", "input")
    if input._type.backend is not HOST:
        require_host("ifft", input)
    if n is not None:
        if type(n) is not int:
            n = integer(n, "ifft")
    if type(dim) is not int:
        dim = integer(dim, "ifft")
    try:
        result = _transform("ifft", input, n, dim, norm)
        return result if out is None else copy_to_out("ifft", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _ifft(input, n, dim, norm)
    return result if out is None else copy_to_out("ifft", result, out, True)


def rfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`fft` of real numbers, without the redundant negative frequencies."""
    if type(input) is not Tensor:
        check_tensor(input, "rfft", "input")
    if input._type.backend is not HOST:
        require_host("rfft", input)
    if n is not None:
        if type(n) is not int:
            n = integer(n, "rfft")
    if type(dim) is not int:
        dim = integer(dim, "rfft")
    try:
        result = _transform("rfft", input, n, dim, norm)
        return result if out is None else copy_to_out("rfft", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _rfft(input, n, dim, norm)
    return result if out is None else copy_to_out("rfft", result, out, True)


def irfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The inverse of `rfft`, giving `n` real numbers."""
    if type(input) is not Tensor:
        check_tensor(input, "irfft", "input")
    if input._type.backend is not HOST:
        require_host("irfft", input)
    if n is not None:
        if type(n) is not int:
            n = integer(n, "irfft")
    if type(dim) is not int:
        dim = integer(dim, "irfft")
    try:
        result = _transform("irfft", input, n, dim, norm)
        return result if out is None else copy_to_out("irfft", result, out, True)
    except MemoryError as error:
        make_room(error)
    result = _irfft(input, n, dim, norm)
    return result if out is None else copy_to_out("irfft", result, out, True)


__all__ = ["fft", "ifft", "irfft", "rfft"]
