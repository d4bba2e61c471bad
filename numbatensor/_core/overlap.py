"""How far a layout reaches, and whether two of its elements coincide."""

import numpy as np

from . import caches
from .layout import Layout


def extent(layout: Layout) -> tuple[int, int]:
    """The half-open range of the offsets that the layout uses, relative to its first element."""
    if layout.is_contiguous:
        return 0, layout.numel
    low = high = 0
    for size, stride in zip(layout.shape, layout.strides):
        if stride < 0:
            low += (size - 1) * stride
        else:
            high += (size - 1) * stride
    return low, high + 1


def reach(a: Layout, a_width: int, b: Layout, b_width: int) -> int:
    """Two tensors whose first elements lie this many bytes apart, or more, cannot overlap."""
    (a_low, a_high), (b_low, b_high) = extent(a), extent(b)
    return max(a_high * a_width - b_low * b_width, b_high * b_width - a_low * a_width)


@caches.small
def overlaps_itself(layout: Layout) -> bool:
    """Whether two indices lead to one element, as they do after `expand` and often `unfold`."""
    if layout.is_contiguous or (layout.ndim == 1 and layout.strides[0]):
        return False
    dims = sorted((abs(step), size) for step, size in zip(layout.strides, layout.shape) if size > 1)

    # A dimension that steps over all that the faster ones reach cannot cause a collision.
    reached, count, tangled = 0, 1, 0
    for position, (stride, size) in enumerate(dims, 1):
        if stride <= reached:
            tangled = position
        reached += (size - 1) * stride
        count *= size
        if count > reached + 1:
            return True
    if not tangled:
        return False

    # Interwoven strides, which only `as_strided` and `unfold` make: list the offsets.
    offsets = np.zeros(1, np.int64)
    for stride, size in dims[:tangled]:
        offsets = np.add.outer(np.arange(size) * stride, offsets).ravel()
    return len(np.unique(offsets)) < len(offsets)
