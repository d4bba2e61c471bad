"""Where the windows of a pooling lie. Each device's kernel computes that, and needs no table."""

from typing import NamedTuple


class Slide(NamedTuple):
    """The windows along one dimension, which has `old` elements and gets `new`."""

    old: int
    new: int
    size: int
    stride: int
    dilation: int = 1
    padding: int = 0
    counted_padding: int = 0
    """How much of the padding on either side the divisor of a mean counts."""
    divisor: int = 0
    """If it is not 0, a mean divides by this in place of the window's length."""
    remainder: int = 0
    """Adaptive windows are `stride + remainder / new` apart, and cover every element they touch."""


def window_at(slide: Slide, index: int) -> tuple[int, int, int]:
    """A window's first element that is not padding, its number of those, and its mean's divisor."""
    start = index * slide.stride - slide.padding
    size = slide.size
    if slide.remainder:
        drift = index * slide.remainder // slide.new
        start += drift
        size += ((index + 1) * slide.remainder - 1) // slide.new + 1 - drift
    skipped = -(start // slide.dilation) if start < 0 else 0
    first = start + skipped * slide.dilation
    room = slide.old - first
    if slide.dilation > 1:
        room = (room - 1) // slide.dilation + 1
    count = max(min(size - skipped, room), 0)
    counted = slide.counted_padding
    length = min(slide.old + counted - start, size) - max(-counted - start, 0)
    return first, count, slide.divisor if slide.divisor else length


def truncated_quotient(total: int, divisor: int) -> int:
    """The mean of integers rounds toward zero."""
    quotient = total // divisor
    return quotient + 1 if quotient < 0 and quotient * divisor != total else quotient
