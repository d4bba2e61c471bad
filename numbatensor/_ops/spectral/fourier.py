"""Fourier transforms along one dimension."""

from typing import Any

from ..._core import dtypes
from ..._core.callers import warn
from ..._dispatch.copying import cast
from ..._dispatch.runner import run
from ..._primitives.errors import refuse_float8
from ..._primitives.fft import FFT
from ..._tensor.tensor import Tensor, alias_of
from ..declaration import function, op
from ..elementwise.complex_numbers import view_as_real
from ..nn.padding import pad
from . import four_step  # noqa: F401 (it registers the decomposition)

_DTYPES = dtypes.float32, dtypes.float64, *dtypes.COMPLEXES
_LEAST_ENVELOPE = 1e-11
"""As in PyTorch, windows whose squares sum to less at some sample leave a gap there."""


def transform(
    name: str, input: Tensor, n: int | None, dim: int, norm: Any, window: Tensor | None = None
) -> Tensor:
    """Run `FFT`. Integers and bools are first cast to the default dtype."""
    if norm not in (None, "backward", "forward", "ortho"):
        raise RuntimeError(f"{name}(): norm must be 'backward', 'forward' or 'ortho', got {norm!r}")
    if input._type.dtype not in _DTYPES or (name == "rfft" and input._type.dtype.is_complex):
        refuse_float8(name, input.dtype)
        if input.dtype._category >= dtypes.Category.FLOAT:
            raise RuntimeError(f"{name}(): Unsupported dtype {input.dtype}")
        return transform(name, cast(input, dtypes.get_default_dtype()), n, dim, norm)
    return run(FFT(name, n, dim, norm), input, window)


@function(namespace="fft", out="cast")
def fft(input: Tensor, n: int | None = None, dim: int = -1, norm: str | None = None) -> Tensor:
    """The discrete Fourier transform along a dimension, cut or padded to `n` points."""
    return transform("fft", input, n, dim, norm)


@function(namespace="fft", out="cast")
def ifft(input: Tensor, n: int | None = None, dim: int = -1, norm: str | None = None) -> Tensor:
    """The inverse of `fft`."""
    return transform("ifft", input, n, dim, norm)


@function(namespace="fft", out="cast")
def rfft(input: Tensor, n: int | None = None, dim: int = -1, norm: str | None = None) -> Tensor:
    """`fft` of real numbers, without the redundant negative frequencies."""
    return transform("rfft", input, n, dim, norm)


@function(namespace="fft", out="cast")
def irfft(input: Tensor, n: int | None = None, dim: int = -1, norm: str | None = None) -> Tensor:
    """The inverse of `rfft`, giving `n` real numbers."""
    return transform("irfft", input, n, dim, norm)


@op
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
    hop = n_fft // 4 if hop_length is None else hop_length
    width = n_fft if win_length is None else win_length
    is_complex = input.dtype.is_complex or (window is not None and window.dtype.is_complex)
    if input.ndim not in (1, 2) or input.dtype._category < dtypes.Category.FLOAT:
        raise RuntimeError(
            f"stft(): expected a 1-d or 2-d float tensor, got {input.dtype} {input.shape}"
        )
    if return_complex is None and not is_complex:
        raise RuntimeError("stft() of a real input needs the argument return_complex")
    if align_to_window is not None and center:
        raise RuntimeError("stft(): align_to_window needs center=False")
    if is_complex and onesided:
        raise RuntimeError("stft(): a complex input or window has no onesided transform")
    if hop < 1 or not 0 < width <= n_fft or (window is not None and window.shape != (width,)):
        raise RuntimeError(
            f"stft(): expected hop_length > 0, and a window of win_length <= n_fft; "
            f"got {hop}, {width} and {n_fft}"
        )
    left = (n_fft - width) // 2
    if center or align_to_window:
        margin = n_fft // 2 if center else left
        input = pad(input[None], (margin, margin), pad_mode if center else "constant")[0]
    if n_fft > input.shape[-1]:
        raise RuntimeError(f"stft(): n_fft is {n_fft}, for only {input.shape[-1]} samples")
    frames = input.unfold(-1, n_fft, hop)
    if window is None:
        warn("stft(): no window was given, so a rectangular one is used")
        window = input.new_ones(width)
    window = window if width == n_fft else pad(window, (left, n_fft - width - left))
    if is_complex or window._type is not frames._type:
        frames = frames * window
        window = None
    name = "fft" if is_complex or onesided is False else "rfft"
    result = transform(name, frames, None, -1, "ortho" if normalized else None, window).mT
    return view_as_real(result) if return_complex is False else alias_of(result)


def _overlap_add(frames: Tensor, hop: int) -> Tensor:
    """The sum of frames that start `hop` apart, made a piece of that length at a time."""
    *batch, count, length = frames.shape
    pieces = frames.split(hop, -1)
    total = frames.new_zeros(*batch, count + len(pieces) - 1, hop)
    for k, piece in enumerate(pieces):
        total[..., k : k + count, : piece.shape[-1]].add_(piece)
    return total.flatten(-2)[..., : length + hop * (count - 1)]


@op
def istft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool | None = None,
    length: int | None = None,
    return_complex: bool = False,
) -> Tensor:
    """The inverse of `stft`, cut or padded to `length` if that is given."""
    hop = n_fft // 4 if hop_length is None else hop_length
    width = n_fft if win_length is None else win_length
    if input.ndim not in (2, 3) or not (input.dtype.is_complex and input.numel()):
        raise RuntimeError(
            f"istft(): expected a 2-d or 3-d complex tensor, got {input.dtype} {input.shape}"
        )
    is_onesided = input.shape[-2] != n_fft if onesided is None else onesided
    if input.shape[-2] != (n_fft // 2 + 1 if is_onesided else n_fft):
        raise RuntimeError(f"istft(): {input.shape[-2]} frequencies do not suit n_fft={n_fft}")
    if not 0 < hop <= width <= n_fft or (window is not None and window.shape != (width,)):
        raise RuntimeError(
            "istft(): expected 0 < hop_length <= win_length <= n_fft, and a window of "
            f"win_length; got {hop}, {width} and {n_fft}"
        )
    if window is None:
        warn("istft(): no window was given, so a rectangular one is used")
        window = input.real.new_ones(width)
    if (return_complex and is_onesided) or (window.dtype.is_complex and not return_complex):
        raise RuntimeError("istft(): a complex window needs return_complex, and that both sides")
    left = (n_fft - width) // 2
    to_signal = ifft if return_complex else irfft
    window = pad(window, (left, n_fft - width - left))
    frames = to_signal(input.mT, n_fft, -1, "ortho" if normalized else None) * window
    envelope = _overlap_add(window.square().expand(input.shape[-1], n_fft), hop)
    start = n_fft // 2 if center else 0
    kept = slice(start, len(envelope) - start if length is None else start + length)
    if envelope[kept].abs().amin() < _LEAST_ENVELOPE:
        raise RuntimeError("istft(): the windows leave gaps, where the signal is not determined")
    result = _overlap_add(frames, hop)[..., kept] / envelope[kept]
    return result if length is None else pad(result, (0, length - result.shape[-1]))
