"""Fourier transforms along one dimension, on the CPU."""

from typing import NamedTuple

from .._backends.interface import Launch
from .._core.arguments import existing_dim
from .._core.layout import Layout, row_major, strided
from .._core.tensor_types import TensorType


class Fourier(NamedTuple):
    launch: Launch | None
    """None if there are no numbers, or if the lines are too long for the kernel."""
    layout: Layout
    """As in PyTorch, the transformed dimension is the fastest."""
    ttype: TensorType
    tables: bytes
    points: int
    scale: float


def fourier(
    name: str, n: int | None, dim: int, norm: str | None, ttype: TensorType, source: Layout
) -> Fourier:
    from .._backends.cpu.fft import plan as launches  # most programs never need it

    dim, of = existing_dim(dim, source.ndim, name), ttype.dtype
    batch, steps = list(source.shape), list(source.strides)
    length, step = batch.pop(dim), steps.pop(dim)
    points = (2 * (length - 1) if name == "irfft" else length) if n is None else n
    if points < 1:
        raise RuntimeError(f"{name}(): Invalid number of data points ({points}) specified")
    results = points // 2 + 1 if name == "rfft" else points
    strides = list(row_major((*batch, results)).strides)
    strides.insert(dim, strides.pop())
    layout = strided((*batch[:dim], results, *batch[dim:]), tuple(strides))
    divides = (norm == "forward") != name.startswith("i")
    scale = points**-0.5 if norm == "ortho" else 1 / points if divides else 1.0
    real, launch, data = of.to_real(), None, b""
    if source.numel and (
        found := launches.tables(name, real, points, length, 1 + of.is_complex, scale)
    ):
        lines = strided((*batch, length), (*steps, step))
        launch, data = launches.transforms(found, real, lines, of.itemsize), found.data
    to = ttype.siblings[real if name == "irfft" else of.to_complex()]
    return Fourier(launch, layout, to, data, points, scale)
