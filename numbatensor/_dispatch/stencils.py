"""Run a window over a batch of images, on the CPU, in float32 or float64."""

import math

from .._core.layout import Layout, row_major
from .._core.numbers import pack_checked
from .._primitives.stencil import Window, stencil
from .._tensor.tensor import Tensor, allocate
from .copying import copy_into, in_rows
from .runner import large_plan, produce

_FEW_CHANNELS = 8
"""Fewer than this, side by side in memory, do not fill a vector."""
_LINE = 16
"""Elements in a cache line, or in two."""


def slid(
    join: str, source: Tensor, window: Window, layout: Layout, groups: int, weights: Tensor | int
) -> Tensor:
    """Each window's "weighted" sum, "max" or "mean". The last has a divisor for its weights.

    The result has `layout` if the vectors can run along its channels, and is otherwise contiguous.
    """
    ttype, channels, stride = source._type, layout.shape[1], window.stride[-1]
    by_pixels = (
        join != "weighted" and layout.strides[1] == source._layout.strides[1] == 1 < channels
    )
    packed = stride == 1 and source._layout.strides[-1] == channels
    if not (by_pixels and (packed or channels >= _FEW_CHANNELS)):
        layout = row_major(layout.shape)
        uses = math.prod(window.size) * (channels // groups) / math.prod(window.stride)
        if stride > 1 and uses > 2 and layout.shape[-1] >= _FEW_CHANNELS:
            source = _in_phases(source, stride)
        elif source._layout.strides[-1] != 1 and uses > 1:
            source = in_rows(source)
    launch = large_plan(stencil, join, ttype.dtype, layout, source._layout, window, groups)
    if isinstance(weights, Tensor):
        weights = in_rows(weights)
        return produce(launch, layout, ttype, source._address, weights._address)
    return produce(launch, layout, ttype, source._address, pack_checked(join, weights, ttype.dtype))


def _in_phases(source: Tensor, stride: int) -> Tensor:
    """Each row as `stride` rows, so that a tap reads consecutive elements."""
    *outer, length = source._layout.shape
    whole, rest = divmod(length, stride)
    lines = (whole // _LINE + 1) | 1  # an odd number of them spreads the rows over the cache's sets
    phases = allocate(row_major((*outer, stride, lines * _LINE)), source._type)
    copy_into(phases.narrow(-1, 0, whole), source.unfold(-1, stride, stride).mT)
    if rest:
        copy_into(phases[..., :rest, whole], source[..., length - rest :])
    return phases
