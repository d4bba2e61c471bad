"""Discrete Fourier transforms along one dimension."""

from typing import NamedTuple

from .._core.arguments import existing_dim
from .._core.layout import row_major, strided
from .spec import Spec


class FFT(NamedTuple):
    """A transform of float32, float64 or complex lines, with the arguments of `fft.fft`.

    A real input can have a window of its own dtype and length, by which each line is multiplied.
    """

    kind: str
    """`"fft"`, `"ifft"`, `"rfft"` or `"irfft"`."""
    n: int | None
    dim: int
    norm: str | None

    @property
    def is_inverse(self) -> bool:
        return self.kind in ("ifft", "irfft")

    def points(self, length: int) -> int:
        """The length of the transform, for an input whose lines have this length."""
        if self.n is not None:
            return self.n
        return 2 * (length - 1) if self.kind == "irfft" else length

    def scale(self, points: int) -> float:
        """The factor of the results."""
        if self.norm == "ortho":
            return points**-0.5
        return 1 / points if (self.norm == "forward") != self.is_inverse else 1.0

    def results(self, input: Spec, window: Spec | None) -> tuple[Spec]:
        shape = list(input.layout.shape)
        dim = existing_dim(self.dim, len(shape), self.kind)
        points = self.points(shape.pop(dim))
        if points < 1:
            raise RuntimeError(f"{self.kind}(): Invalid number of data points ({points}) specified")
        length = points // 2 + 1 if self.kind == "rfft" else points
        layout = row_major((*shape, length))
        if dim < len(shape):  # as in PyTorch, the transformed dimension stays the fastest
            strides = list(layout.strides)
            strides.insert(dim, strides.pop())
            shape.insert(dim, length)
            layout = strided(tuple(shape), tuple(strides))
        of = input.ttype.dtype
        to = of.to_real() if self.kind == "irfft" else of.to_complex()
        return (Spec(input.ttype.siblings[to], layout),)
