"""Fourier transforms. NumPy computes them, on the tensors' own memory."""

import warnings
from typing import Any

import numpy as np

from .._backends.cpu.runtime.threads import over_rows
from .._backends.interface import Array
from .._core import dtypes
from .._core.arguments import existing_dim, integer
from .._core.layout import row_major
from .._dispatch.results import copy_to_out, host_only, require_host
from .._tensor.tensor import Tensor, allocate, host_array
from .conversion import cast
from .padding import pad
from .products import quietly
from .shaping import view_as_real

__all__ = ["stft"]


def _by_numpy(op: str, points: int, norm: Any, given: Array, target: Array) -> None:
    """Where it scales by 1, `np.fft` takes float32 through float64, at a third of the speed.

    The ufuncs behind it do not, but they are private, so a release of NumPy may lack them.
    """
    name = f"rfft_n_{'odd' if points % 2 else 'even'}" if op == "rfft" else op
    ufunc = getattr(getattr(np.fft, "_pocketfft_umath", None), name, None)
    if ufunc and (norm or "backward") == ("forward" if op.startswith("i") else "backward"):
        ufunc(given, target.real.dtype.type(1), out=target)
    else:
        getattr(np.fft, op)(given, points, -1, norm, target)


def _transform(op: str, input: Tensor, n: Any, dim: int, norm: Any, out: Tensor | None) -> Tensor:
    require_host(op, input)
    if norm not in (None, "backward", "forward", "ortho"):
        raise RuntimeError(f"{op}(): norm must be 'backward', 'forward' or 'ortho', got {norm!r}")
    if input.dtype._category < dtypes.Category.FLOAT:
        input = cast(input, dtypes.get_default_dtype())
    if input.dtype in dtypes.HALVES or (op == "rfft" and input.dtype.is_complex):
        raise RuntimeError(f"{op}(): Unsupported dtype {input.dtype}")
    dim, shape = existing_dim(integer(dim, op), input.ndim, op), list(input.shape)
    usual = 2 * (shape[dim] - 1) if op == "irfft" else shape[dim]
    points = usual if n is None else integer(n, op)
    if points < 1:
        raise RuntimeError(f"{op}(): Invalid number of data points ({points}) specified")
    shape[dim] = points // 2 + 1 if op == "rfft" else points
    of = input.dtype.to_complex()
    source = input if op == "rfft" else cast(input, of)
    # As in PyTorch, the transformed dimension is the fastest.
    shape.append(shape.pop(dim))
    lines = allocate(
        row_major(tuple(shape)), input._type.siblings[of.to_real() if op == "irfft" else of]
    )
    if not source.numel():
        lines.zero_()
    else:
        given, target = host_array(source.movedim(dim, -1)), host_array(lines)
        over_rows(lambda *rows: quietly().run(_by_numpy, op, points, norm, *rows), given, target)
    return copy_to_out(op, lines.movedim(-1, dim), out, casting=True)


@host_only
def fft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The discrete Fourier transform along a dimension, cut or padded to `n` points."""
    return _transform("fft", input, n, dim, norm, out)


@host_only
def ifft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The inverse of `fft`."""
    return _transform("ifft", input, n, dim, norm, out)


@host_only
def rfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`fft` of real numbers, without the redundant negative frequencies."""
    return _transform("rfft", input, n, dim, norm, out)


@host_only
def irfft(
    input: Tensor,
    n: int | None = None,
    dim: int = -1,
    norm: str | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The inverse of `rfft`, giving `n` real numbers."""
    return _transform("irfft", input, n, dim, norm, out)


@host_only
def stft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    return_complex: bool | None = None,
    align_to_window: bool | None = None,
) -> Tensor:
    """The transforms of windowed frames of a signal or a batch of them: frequencies by frames."""
    op = "stft"
    require_host(op, input, *([] if window is None else [window]))
    size = integer(n_fft, op)
    hop = size // 4 if hop_length is None else integer(hop_length, op)
    width = size if win_length is None else integer(win_length, op)
    is_complex = input.dtype.is_complex or (window is not None and window.dtype.is_complex)
    if input.ndim not in (1, 2) or input.dtype._category < dtypes.Category.FLOAT:
        raise RuntimeError(
            f"{op}(): expected a 1-d or 2-d float tensor, got {input.dtype} {input.shape}"
        )
    if return_complex is None and not is_complex:
        raise RuntimeError(f"{op}() of a real input needs the argument return_complex")
    if align_to_window is not None and center:
        raise RuntimeError(f"{op}(): align_to_window needs center=False")
    if is_complex and onesided:
        raise RuntimeError(f"{op}(): a complex input or window has no onesided transform")
    if hop < 1 or not 0 < width <= size or (window is not None and window.shape != (width,)):
        raise RuntimeError(
            f"{op}(): expected hop_length > 0, and a window of win_length <= n_fft; "
            f"got {hop}, {width} and {size}"
        )
    left = (size - width) // 2
    if center or align_to_window:
        margin = size // 2 if center else left
        input = pad(input[None], (margin, margin), pad_mode if center else "constant")[0]
    if size > input.shape[-1]:
        raise RuntimeError(f"{op}(): n_fft is {size}, for only {input.shape[-1]} samples")
    frames = input.unfold(-1, size, hop)
    if window is None:
        warnings.warn(f"{op}(): no window was given, so a rectangular one is used", stacklevel=2)
        window = input.new_ones(width)
    frames = frames * (window if width == size else pad(window, (left, size - width - left)))
    transform = fft if is_complex or onesided is False else rfft
    result = transform(frames, norm="ortho" if normalized else None).transpose(-1, -2)
    return view_as_real(result) if return_complex is False else result
