"""Basic indexing (integers, slices, `None` and `...`), as a pure function of a layout."""

from typing import Any

from .layout import MAX_INT64, Layout, strided
from .views import out_of_range


class NotBasic(Exception):
    """The key holds something other than plain ints, slices, `None` and `...`."""


def subscript(layout: Layout, key: tuple[Any, ...]) -> tuple[Layout, int]:
    """The layout of `x[key]`, and how many elements on from `x`'s first it starts."""
    shape, strides = [*layout.shape], [*layout.strides]
    shift = dim = 0  # the dimensions from `dim` on are still as they were
    has_skipped = False
    for item in key:
        kind = type(item)
        if kind is slice and dim < len(shape):
            if not item.start is item.stop is item.step is None:
                start, stop, step = item.indices(shape[dim])
                if start > 0:
                    shift += start * strides[dim]
                if step == 1:
                    shape[dim] = stop - start if stop > start else 0
                else:
                    shape[dim] = len(range(start, stop, step))
                    # A step such as sys.maxsize takes one element, whose stride does not matter.
                    strides[dim] *= step if abs(strides[dim] * step) <= MAX_INT64 else 1
            dim += 1
        elif kind is int and dim < len(shape):
            size = shape.pop(dim)
            if not -size <= item < size:
                raise out_of_range(item, layout.ndim - len(shape[dim:]) - 1, size)
            shift += item % size * strides.pop(dim)
        elif item is None:
            strides.insert(dim, shape[dim] * strides[dim] if dim < len(shape) else 1)
            shape.insert(dim, 1)
            dim += 1
        elif item is Ellipsis:
            spare = layout.ndim - _consumed(key)
            if spare > 0 and not has_skipped:
                dim, has_skipped = dim + spare, True
        elif kind is slice or kind is int:
            raise IndexError(f"too many indices for tensor of dimension {layout.ndim}: got {key!r}")
        else:
            raise NotBasic
    return strided(tuple(shape), tuple(strides)), shift


def _consumed(key: tuple[Any, ...]) -> int:
    count = 0
    for item in key:
        if type(item) is int or type(item) is slice:
            count += 1
        elif item is not None and item is not Ellipsis:
            raise NotBasic
    return count
