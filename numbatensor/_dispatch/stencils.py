"""Run a window over a batch of images, on the CPU, in float32 or float64."""

import math

from .._core.layout import Layout, row_major
from .._core.numbers import pack_checked
from .._primitives.convolution import Convolution, convolution
from .._primitives.stencil import Window, stencil
from .._tensor.tensor import Tensor
from .copying import in_rows
from .runner import large_plan, produce

_FEW_CHANNELS = 8
"""Fewer than this, side by side in memory, do not fill a vector."""
_CACHED_WEIGHTS = 8192
"""With more, each filter's must lie together, or they evict each other."""


def slid(join: str, source: Tensor, window: Window, layout: Layout, divisor: int) -> Tensor:
    """Each window's "max" or "mean".

    The result has `layout` if the vectors can run along its channels, and is otherwise contiguous.
    """
    ttype, channels, strides = source._type, layout.shape[1], source._layout.strides
    by_pixels = layout.strides[1] == strides[1] == 1 < channels
    packed = window.stride[-1] == 1 and strides[-1] == channels
    if not (by_pixels and (packed or channels >= _FEW_CHANNELS)):
        layout = row_major(layout.shape)
        if strides[-1] != 1 and math.prod(window.size) > math.prod(window.stride):
            source = in_rows(source)
    launch = large_plan(stencil, join, ttype.dtype, layout, source._layout, window)
    return produce(launch, layout, ttype, source._address, pack_checked(join, divisor, ttype.dtype))


def convolved(
    how: Convolution, layout: Layout, source: Tensor, weights: Tensor, bias: Tensor | None
) -> Tensor | None:
    """With a contiguous layout. None if the filters are too large for the kernel."""
    ttype = source._type
    if source._layout.strides[-1] != 1:
        source = in_rows(source)
    if how.is_transposed and weights._layout.numel > _CACHED_WEIGHTS:
        weights = in_rows(weights.transpose(0, 1)).transpose(0, 1)
    launch = large_plan(
        convolution, how, ttype.dtype, layout.shape, source._layout, weights._layout
    )
    if not launch:
        return None
    biases = None if bias is None else in_rows(bias)
    operands = source._address, weights._address, 0 if biases is None else biases._address
    return produce(launch, layout, ttype, *operands)
