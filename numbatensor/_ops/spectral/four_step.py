"""The decomposition of a Fourier transform, for lines too long for the kernel.

If the length has good factors, Bailey's four-step method takes a line as a matrix: it transforms
the columns, multiplies by twiddles, transforms the rows, and transposes. Those transforms are
shorter, so the recursion ends. NumPy takes any other length.
"""

import math

import numpy as np

from ..._core import caches
from ..._core.arguments import Array
from ..._core.dtypes import dtype
from ..._core.layout import row_major
from ..._dispatch.copying import copy_into
from ..._dispatch.host import by_rows, from_values
from ..._dispatch.runner import results_of, run
from ..._primitives.fft import FFT
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor, allocate
from ..nn.padding import pad

_FOUR_STEP_MIN_ROWS = 8
"""Fewer would not fill a vector."""
_FOUR_STEP_MAX_POINTS = 1 << 22
"""More would keep too large a table of twiddles."""


@decomposes(FFT, host_only=True)
def decompose_fft(fft: FFT, input: Tensor, window: Tensor | None) -> Tensor:
    (spec,) = results_of(fft, input, window)
    result = allocate(spec.layout, spec.ttype)
    if not input.numel():
        return result.zero_()
    lines = (input if window is None else input * window).movedim(fft.dim, -1)
    out = result.movedim(fft.dim, -1)
    points = fft.points(lines.shape[-1])
    rows = next(each for each in range(math.isqrt(points), 0, -1) if points % each == 0)
    if rows >= _FOUR_STEP_MIN_ROWS and points <= _FOUR_STEP_MAX_POINTS:
        _by_four_steps(fft, lines, out, points, rows)
    else:
        _by_numpy(fft, lines, out, points)
    return result


def _by_four_steps(fft: FFT, lines: Tensor, out: Tensor, points: int, rows: int) -> None:
    lines = _one_sided_spectra(lines, points) if fft.kind == "irfft" else _resize(lines, points)
    complex_kind = "ifft" if fft.is_inverse else "fft"
    column_kind = "rfft" if fft.kind == "rfft" else complex_kind
    matrix = run(FFT(column_kind, None, -2, fft.norm), lines.unflatten(-1, (rows, -1)), None)
    matrix.mT.mul_(
        _twiddles(matrix.dtype, matrix.shape[-2], points // rows, points, fft.is_inverse)
    )
    matrix = run(FFT(complex_kind, None, -1, fft.norm), matrix, None).mT
    if fft.kind == "rfft":
        _store_half_spectra(out, matrix, rows)
    else:
        copy_into(out.unflatten(-1, (-1, rows)), matrix.real if fft.kind == "irfft" else matrix)


def _resize(lines: Tensor, length: int) -> Tensor:
    """Cut lines, or pad them with zeros."""
    missing = length - lines.shape[-1]
    return pad(lines, (0, missing)) if missing > 0 else lines[..., :length]


def _one_sided_spectra(halves: Tensor, points: int) -> Tensor:
    """Spectra with no negative frequencies, whose inverses have `irfft(halves)` as real parts."""
    halves = halves[..., : points // 2 + 1]
    spectra = pad(halves, (0, points - halves.shape[-1]))
    spectra[..., 1 : (points + 1) // 2].mul_(2)
    if spectra.is_complex():  # the lowest and the highest frequency are real, whatever is there
        spectra.imag[..., :: points if points % 2 else points // 2] = 0
    return spectra


def _store_half_spectra(out: Tensor, matrix: Tensor, run_length: int) -> None:
    """Write the results of `rfft`, from a matrix with the first half of each run of frequencies.

    The other frequencies are the conjugates of their opposites.
    """
    runs, rest = divmod(out.shape[-1], run_length)
    known = matrix.shape[-1]
    opposites = matrix[..., ::-1, run_length - known : 0 : -1]
    body = out[..., : runs * run_length].unflatten(-1, (runs, run_length))
    copy_into(body[..., :known], matrix[..., :runs, :])
    copy_into(body[..., known:], opposites[..., :runs, :].conj())
    copy_into(out[..., runs * run_length :], matrix[..., runs, :rest])


@caches.tables
def _twiddles(of: dtype, rows: int, columns: int, points: int, is_inverse: bool) -> Tensor:
    """The twiddles for the transpose of a matrix of this shape."""
    angles = np.outer(np.arange(columns), np.arange(rows)) * (math.tau / points)
    return from_values(np.exp(angles * (1j if is_inverse else -1j)), row_major(angles.shape), of)


def _by_numpy(fft: FFT, lines: Tensor, out: Tensor, points: int) -> None:
    # Where it scales by 1, NumPy takes float32 through float64, at a third of the speed.
    rescales = fft.scale(points) == 1 and out.dtype.to_real().itemsize == 4

    def transform(given: Array, target: Array) -> None:
        getattr(np.fft, fft.kind)(given, points, -1, "ortho" if rescales else fft.norm, target)
        if rescales:
            parts = target.view(np.float32)
            parts *= math.sqrt(points)

    by_rows(transform, lines, out)
