"""Weighted sums, means and maxima of sliding windows, on the CPU."""

from typing import NamedTuple

from .._backends.cpu.launches import stencil as launches
from .._backends.interface import Launch
from .._core.arguments import Ints
from .._core.dtypes import dtype
from .._core.layout import Layout, strided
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


def stencil(
    join: str, of: dtype, layout: Layout, source: Layout, window: Window, groups: int
) -> Launch:
    """The source is padded already. Weights are contiguous: out channels, in channels, window.

    A source with one dimension more has its rows split into phases, by the window's last stride.
    """
    (batch, channels, *places), (by_image, by_channel, *steps) = layout.shape, source.strides
    outs, ins, phases, by_phase = channels // groups, source.shape[1] // groups, 1, 0
    if source.ndim > layout.ndim:
        phases, by_phase = window.stride[-1], steps.pop(-2)
    offsets = [channel * by_channel for channel in range(ins)]
    moves = []
    for dim, (size, stride, gap, step) in enumerate(zip(*window, steps), 1):
        split = phases if dim == len(steps) else 1
        along = [k * gap // split * step + k * gap % split * by_phase for k in range(size)]
        offsets = [offset + each for offset in offsets for each in along]
        moves.append(stride // split * step * (places[dim - 1] > 1))
    shape, (image, channel, *rest) = (batch, groups, outs, *places), layout.strides
    out, first = (image, outs * channel, channel, *rest), (by_image, ins * by_channel, 0, *moves)
    each = len(offsets) * (join == "weighted")
    weights = (0, outs * each, each, *[0] * len(places))
    loops = nest.merge(shape, None, strided(shape, out), first, weights)
    return launches.stencil(of, join, loops, offsets)
