"""Transforms too long for the kernel: as a matrix of short ones if the length has good factors
(Bailey's four steps), and otherwise by NumPy."""

import math

import numpy as np

from ..._core import caches
from ..._core.arguments import Array
from ..._core.dtypes import dtype
from ..._core.layout import row_major
from ..._dispatch.copying import copy_into
from ..._dispatch.fourier import transformed
from ..._dispatch.host import by_rows, holding
from ..._primitives.fourier import Fourier
from ..._tensor.tensor import Tensor, allocate
from ..nn.padding import pad

_FEWEST_ROWS, _MOST_POINTS = 8, 1 << 22
"""Fewer would not fill a vector, and more would keep too large a table."""


def long_transform(name: str, input: Tensor, dim: int, norm: str | None, plan: Fourier) -> Tensor:
    result, points = allocate(plan.layout, plan.ttype), plan.points
    lines, out = input.movedim(dim, -1), result.movedim(dim, -1)
    rows = next(each for each in range(math.isqrt(points), 0, -1) if points % each == 0)
    if rows < _FEWEST_ROWS or points > _MOST_POINTS:
        _by_numpy(name, lines, out, norm, plan)
        return result
    lines = lines[..., : points // 2 + 1 if name == "irfft" else points]
    if name == "irfft":  # without the negative frequencies, their opposites count twice
        lines = pad(lines, (0, points - lines.shape[-1]))
        lines[..., 1 : (points + 1) // 2].mul_(2)
        if lines.is_complex():  # the lowest and the highest frequency are real, whatever is there
            lines.imag[..., :: points if points % 2 else points // 2] = 0
    elif lines.shape[-1] < points:
        lines = pad(lines, (0, points - lines.shape[-1]))
    across, columns = "ifft" if name.startswith("i") else "fft", points // rows
    matrix = _along(across if name == "irfft" else name, lines.unflatten(-1, (rows, -1)), -2, norm)
    matrix.mT.mul_(_turns(across, matrix.dtype, matrix.shape[-2], columns, points))
    matrix = _along(across, matrix, -1, norm).mT
    if name != "rfft":
        copy_into(out.unflatten(-1, (-1, rows)), matrix.real if name == "irfft" else matrix)
        return result
    # Each row has half of its frequencies. The others are the conjugates of their opposites.
    (whole, rest), known = divmod(out.shape[-1], rows), matrix.shape[-1]
    opposites = matrix[..., ::-1, rows - known : 0 : -1]
    body, tail = out[..., : whole * rows].unflatten(-1, (whole, rows)), out[..., whole * rows :]
    copy_into(body[..., :known], matrix[..., :whole, :])
    copy_into(body[..., known:], opposites[..., :whole, :].conj())
    copy_into(tail, matrix[..., whole, :rest])
    return result


def _along(name: str, input: Tensor, dim: int, norm: str | None) -> Tensor:
    found = transformed(name, input, None, dim, norm, None)
    return long_transform(name, input, dim, norm, found) if isinstance(found, Fourier) else found


@caches.tables
def _turns(name: str, of: dtype, rows: int, columns: int, points: int) -> Tensor:
    angles = np.outer(np.arange(columns), np.arange(rows)) * (math.tau / points)
    return holding(np.exp(angles * (1j if name == "ifft" else -1j)), row_major(angles.shape), of)


def _by_numpy(name: str, lines: Tensor, out: Tensor, norm: str | None, plan: Fourier) -> None:
    """Where it scales by 1, NumPy takes float32 through float64, at a third of the speed."""
    rescaled = plan.scale == 1 and out.dtype.to_real().itemsize == 4

    def transform(given: Array, target: Array) -> None:
        getattr(np.fft, name)(given, plan.points, -1, "ortho" if rescaled else norm, target)
        if rescaled:
            parts = target.view(np.float32)
            parts *= math.sqrt(plan.points)

    by_rows(transform, lines, out)
