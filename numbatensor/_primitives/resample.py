"""Weighted sums of neighbours along one dimension, by a table."""

from .._backends.interface import Launch
from .._core.layout import Layout
from .._planner import nest
from .._tensor.types import TensorType


def resample(
    dim: int, words: int, taps: int, shift: int, ttype: TensorType, layout: Layout, source: Layout
) -> Launch:
    """The table has a row of so many int64 words for each index of the result along `dim`."""
    still = source.strides[:dim] + (0,) + source.strides[dim + 1 :]
    loops = nest.merge(layout.shape, None, layout, still, (words,) + (0,) * (layout.ndim - dim - 1))
    return ttype.backend.prepare_resample(ttype.dtype, loops, taps, source.strides[dim], shift)
