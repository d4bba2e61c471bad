"""Broadcasting: shapes line up at their last dimension, and a size of 1 stretches."""

from collections.abc import Sequence

from .arguments import Ints
from .layout import Layout


def broadcast_shape(layouts: Sequence[Layout], op: str) -> Ints:
    """The shape to which all the layouts stretch."""
    shape = layouts[0].shape
    for layout in layouts:
        if layout.ndim and layout.shape != shape[-layout.ndim :]:
            shape = _broadcast_pair(shape, layout.shape, op)
    return shape


def _broadcast_pair(a: Ints, b: Ints, op: str) -> Ints:
    ndim = max(len(a), len(b))
    sizes = [1] * (ndim - len(a)) + list(a)
    for dim, size in enumerate(b, ndim - len(b)):
        if sizes[dim] == 1:
            sizes[dim] = size
        elif size != 1 and size != sizes[dim]:
            raise RuntimeError(
                f"{op}(): The size of tensor a ({sizes[dim]}) must match the size of tensor b "
                f"({size}) at non-singleton dimension {dim}: shapes {list(a)} and {list(b)}"
            )
    return tuple(sizes)


def broadcast_strides(layout: Layout, shape: Ints) -> Ints:
    """The strides with which a layout covers a shape that it is known to broadcast to."""
    missing = len(shape) - layout.ndim
    if layout.shape == shape[missing:]:
        return (0,) * missing + layout.strides
    kept = zip(layout.shape, shape[missing:], layout.strides)
    return (0,) * missing + tuple([stride if old == new else 0 for old, new, stride in kept])
