"""Means and maxima of sliding windows, on the CPU."""

from typing import NamedTuple

from .._backends.cpu.launches import stencil as launches
from .._backends.interface import Launch
from .._core.arguments import Ints
from .._core.dtypes import dtype
from .._core.layout import Layout
from .._planner import nest


class Window(NamedTuple):
    """For each of the dimensions after the batch and the channels."""

    size: Ints
    stride: Ints
    dilation: Ints

    @property
    def reach(self) -> Ints:
        return tuple([(size - 1) * gap + 1 for size, gap in zip(self.size, self.dilation)])

    def places(self, lengths: Ints) -> Ints:
        """How many fit."""
        return tuple([(n - r) // s + 1 for n, r, s in zip(lengths, self.reach, self.stride)])


def stencil(join: str, of: dtype, layout: Layout, source: Layout, window: Window) -> Launch:
    """The source is padded already."""
    offsets, steps = [0], source.strides[2:]
    for size, gap, step in zip(window.size, window.dilation, steps):
        offsets = [offset + k * gap * step for offset in offsets for k in range(size)]
    moves = [n * step * (new > 1) for n, step, new in zip(window.stride, steps, layout.shape[2:])]
    loops = nest.merge(layout.shape, None, layout, (*source.strides[:2], *moves), (0,))
    return launches.stencil(of, join, loops, offsets)
