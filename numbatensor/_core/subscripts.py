"""Basic indexing (integers, slices, `None` and `...`), as a pure function of a layout."""

from typing import Any

from .layout import MAX_INT64, Layout, strided
from .views import out_of_range


class NotBasic(Exception):
    """The key holds something other than plain ints, slices, `None` and `...`."""


def subscript(layout: Layout, key: tuple[Any, ...]) -> tuple[Layout, int]:
    """The layout of `x[key]`, and how many elements on from `x`'s first it starts."""
    shape, strides = [*layout.shape], [*layout.strides]
    shift = dim = 0  # `dim` counts the result's dimensions
    unused, has_skipped = layout.ndim, False
    for item in key:
        kind = type(item)
        if kind is slice and unused:
            if not item.start is item.stop is item.step is None:
                start, stop, step = item.indices(shape[dim])
                if start > 0:
                    shift += start * strides[dim]
                if step == 1:
                    shape[dim] = stop - start if stop > start else 0
                else:
                    shape[dim] = len(range(start, stop, step))
                    # A step such as sys.maxsize takes one element, whose stride does not matter.
                    if abs(strides[dim] * step) <= MAX_INT64:
                        strides[dim] *= step
            dim, unused = dim + 1, unused - 1
        elif kind is int and unused:
            size = shape.pop(dim)
            if not -size <= item < size:
                raise out_of_range(item, layout.ndim - unused, size)
            shift += item % size * strides.pop(dim)
            unused -= 1
        elif item is None:
            strides.insert(dim, shape[dim] * strides[dim] if unused else 1)
            shape.insert(dim, 1)
            dim += 1
        elif item is Ellipsis:
            skipped = layout.ndim - _consumed(key)
            if skipped > 0 and not has_skipped:
                dim, unused, has_skipped = dim + skipped, unused - skipped, True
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
