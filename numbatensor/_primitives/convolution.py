"""Convolutions and their transposes in float32 or float64, on the CPU."""

import math
from typing import NamedTuple

from .._backends.cpu.conv import plan as launches
from .._backends.cpu.conv.plan import Course
from .._backends.interface import Launch
from .._core.arguments import Ints
from .._core.dtypes import dtype
from .._core.layout import Layout, strided

_MOST_TAPS = 1 << 16
"""Of a filter, or phases of a transposed one. Each takes words in a table."""
_FARTHEST = 1 << 31
"""Of a tap from the source, so that no sum of offsets can overflow."""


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


class Convolution(NamedTuple):
    window: Window
    padding: Ints
    """Before each dimension. A transposed convolution cuts that from its result."""
    groups: int
    is_transposed: bool


def convolution(
    how: Convolution, of: dtype, shape: Ints, source: Layout, weights: Layout
) -> Launch | None:
    """The result is contiguous and not empty. None if the filters are too large for the kernel."""
    window, padding, groups, is_transposed = how
    taps = weights.numel // shape[1] + math.prod(window.stride) * is_transposed
    if taps > _MOST_TAPS or max(*window.reach, *window.stride, *padding) > _FARTHEST:
        return None
    course, flat = _backward if is_transposed else _forward, 5 - len(shape)
    courses = [_forward(1, 1, 1, 1, 0)] * flat + list(map(course, shape[2:], *window, padding))
    each, (by_each, *steps) = weights.shape[0] // groups, weights.strides
    dims = [(groups, each * by_each), (each, by_each), *zip(weights.shape[1:], steps)]
    if is_transposed:
        dims[1:3] = dims[2], dims[1]
    volumes = _with_flat_dims(list(zip(source.shape, source.strides)), 2, flat)
    return launches.convolution(of, courses, volumes, _with_flat_dims(dims, 3, flat))


def _with_flat_dims(dims: list[tuple[int, int]], place: int, count: int) -> Layout:
    dims = dims[:place] + [(1, 0)] * count + dims[place:]
    return strided(*zip(*[(size, stride * (size > 1)) for size, stride in dims]))


def _forward(new: int, size: int, stride: int, gap: int, before: int) -> Course:
    return Course(new, stride, [[(k * gap - before, k) for k in range(size)]])


def _backward(new: int, size: int, stride: int, gap: int, cut: int) -> Course:
    """Tap k of the source's element i goes to the output `i * stride + k * gap - cut`."""
    phases: list[list[tuple[int, int]]] = [[] for _ in range(stride)]
    for k in range(size):
        ahead, phase = divmod(k * gap - cut, stride)
        phases[phase].append((-ahead, k))
    return Course(new, 1, phases)
