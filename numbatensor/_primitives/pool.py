"""Means and maxima of sliding or adaptive windows, in any layout."""

import numpy as np

from .._backends import windows
from .._backends.interface import Launch
from .._core.dtypes import dtype, float32, float64, int32, int64
from .._core.layout import Layout, row_major, strided
from .._core.tensor_types import TensorType
from .separable import Spans


class Slide(windows.Slide):
    """The windows along one dimension. It is also a `Side` of a separable filter."""

    __slots__ = ()

    @classmethod
    def adaptive(cls, old: int, new: int) -> "Slide":
        stride, remainder = divmod(old, max(new, 1))
        return cls(old, new, stride, stride, remainder=remainder)

    @property
    def most_taps(self) -> int:
        return min(self.size + 2 * bool(self.remainder), self.old)

    def spans(self, of: dtype) -> Spans:
        """What `window_at` gives, for all the windows at once."""
        old, gap, counted = self.old, self.dilation, self.counted_padding
        if self.remainder:
            edges = np.arange(self.new + 1) * old
            first = edges[:-1] // self.new
            counts = -(-edges[1:] // self.new) - first
            return Spans(first, counts, 1, counts)
        starts = np.arange(self.new) * min(self.stride, old + self.padding) - self.padding
        skipped = np.maximum(-(starts // gap), 0)
        counts = np.maximum(np.minimum((old - 1 - starts) // gap + 1, self.size) - skipped, 0)
        lengths = np.minimum(old + counted - starts, self.size) - np.maximum(-counted - starts, 0)
        first = np.minimum(starts + skipped * gap, old - 1)
        divisors = np.full(self.new, self.divisor) if self.divisor else lengths
        return Spans(first, counts, min(gap, old), divisors)


def pooled_in(of: dtype) -> dtype:
    """The dtype in which to pool. Floats have vector loops, so they stand in for small integers."""
    if of.is_floating_point or of is int64:
        return of._opmath
    return float64 if of is int32 else float32


def pool(
    join: str, ttype: TensorType, source: Layout, slides: tuple[Slide, ...]
) -> tuple[Launch, Layout]:
    """For a batch that is not empty. The result's channels come last if the source's do."""
    shape = (*source.shape[:2], *[slide.new for slide in slides])
    layout = row_major(shape)
    if source.strides[1] == 1 < shape[1]:
        by_image, *steps, _ = row_major((shape[0], *shape[2:], shape[1])).strides
        layout = strided(shape, (by_image, 1, *steps))
    flat = (Slide(1, 1, 1, 1),) * (3 - len(slides))
    volumes = _as_volumes(layout), _as_volumes(source)
    return ttype.backend.prepare_pool(ttype.dtype, join, flat + slides, *volumes), layout


def _as_volumes(layout: Layout) -> Layout:
    shape, strides, flat = layout.shape, layout.strides, 5 - layout.ndim
    return strided(shape[:2] + (1,) * flat + shape[2:], strides[:2] + (0,) * flat + strides[2:])
