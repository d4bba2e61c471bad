"""The program for `kernels/pooling.py`."""

import math
from collections.abc import Sequence
from itertools import chain

from ...._core.dtypes import dtype
from ...._core.layout import Layout
from ...interface import Launch
from ...windows import Slide
from .. import kernel
from ..legacy import abi
from ..runtime.launcher import bind, launcher, program

_ELEMENTS_IN_A_PIECE = 4096
"""A unit moves about so far along a row of the source, so that threads can share one long row."""
_MOST_TRAFFIC = 1 << 20
"""An output with more is worth a thread anyway, and the launcher's product must not overflow."""


def pool(of: dtype, join: str, slides: Sequence[Slide], layout: Layout, source: Layout) -> Launch:
    """See `Backend.prepare_pool`."""
    width, across = of.itemsize, slides[-1]
    by_image, by_channel, deep, down, by_pixel = [
        stride * width * (size > 1) for size, stride in zip(source.shape, source.strides)
    ]
    channels = 1 if layout.is_contiguous else layout.shape[1]
    planes = layout.shape[1] // channels
    piece = max(_ELEMENTS_IN_A_PIECE // (channels * max(across.stride, 1)), 1)
    whole = _whole_windows(across)
    body = abi.Pooling(
        planes, channels, by_image, by_channel, deep, down, by_pixel, piece, whole.start, whole.stop
    )
    rows = layout.numel // (across.new * channels)
    taps = math.prod([min(slide.size + bool(slide.remainder), slide.old) for slide in slides])
    task = program(
        kernel("pool.pooling", "pool", of._name, join),
        chain(body, *slides),
        traffic=min(width * (2 + taps), _MOST_TRAFFIC),
        scratch=abi.LINE,
        units=rows * -(-across.new // piece),
    )
    return bind(launcher(), task)


def _whole_windows(slide: Slide) -> range:
    """The outputs whose windows are evenly spaced and hold no padding."""
    if slide.remainder:
        return range(0)
    reach = (slide.size - 1) * slide.dilation + 1
    end = (slide.old + slide.padding - reach) // slide.stride + 1
    return range(-(-slide.padding // slide.stride), max(min(end, slide.new), 0))
