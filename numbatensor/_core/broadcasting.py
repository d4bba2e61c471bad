"""Broadcasting: shapes line up at their last dimension, and a size of 1 stretches."""

from collections.abc import Sequence

from .arguments import Ints
from .layout import Layout


def broadcast_shape(layouts: Sequence[Layout], op: str) -> Ints:
    """The shape to which all the layouts stretch."""
    shape = layouts[0].shape
    for layout in layouts:
        other = layout.shape
        if other is not shape and other and other != shape[-layout.ndim :]:
            shape = _broadcast_pair(shape, other, op) if shape else other
    return shape


def _broadcast_pair(a: Ints, b: Ints, op: str) -> Ints:
    sizes, dim = list(b[: -len(a)] + a), 0
    for size in b[::-1]:
        dim -= 1
        if sizes[dim] == 1:
            sizes[dim] = size
        elif size != 1 and size != sizes[dim]:
            raise RuntimeError(
                f"{op}(): The size of tensor a ({sizes[dim]}) must match the size of tensor b "
                f"({size}) at non-singleton dimension {len(sizes) + dim}: "
                f"shapes {list(a)} and {list(b)}"
            )
    return tuple(sizes)


def broadcast_strides(layout: Layout, shape: Ints) -> Ints:
    """The strides with which a layout covers a shape that it is known to broadcast to."""
    missing = len(shape) - layout.ndim
    if layout.shape == shape[missing:]:
        return (0,) * missing + layout.strides
    kept = zip(layout.shape, shape[missing:], layout.strides)
    return (0,) * missing + tuple([stride if old == new else 0 for old, new, stride in kept])
