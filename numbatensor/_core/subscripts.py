"""Basic indexing (integers, slices, `None` and `...`), as a pure function of a layout."""

from typing import Any

from .layout import MAX_INT64, Layout, strided
from .views import out_of_range


class NotBasic(Exception):
    """The key holds something other than plain ints, slices, `None` and `...`."""


def subscript(layout: Layout, key: tuple[Any, ...]) -> tuple[Layout, int]:
    """The layout of `x[key]`, and how many elements on from `x`'s first it starts."""
    old_shape, old_strides, ndim = layout.shape, layout.strides, layout.ndim
    shape, strides = [], []
    shift = dim = skipped = 0
    for item in key:
        if item is None:
            shape.append(1)
            strides.append(old_shape[dim] * old_strides[dim] if dim < ndim else 1)
            continue
        if item is Ellipsis:
            stop = ndim - _consumed(key) + dim
            if stop > dim and not skipped:
                shape += old_shape[dim:stop]
                strides += old_strides[dim:stop]
                skipped, dim = stop - dim, stop
            continue
        if type(item) is not slice and type(item) is not int:
            raise NotBasic
        if dim == ndim:
            raise IndexError(f"too many indices for tensor of dimension {ndim}: got {key!r}")
        size, stride = old_shape[dim], old_strides[dim]
        if type(item) is slice:
            start, stop, step = item.indices(size)
            if step == 1:
                shape.append(stop - start if stop > start else 0)
                strides.append(stride)
            else:
                shape.append(len(range(start, stop, step)))
                # A step such as sys.maxsize takes one element, whose stride does not matter.
                strides.append(stride * step if abs(stride * step) <= MAX_INT64 else stride)
            if start > 0:
                shift += start * stride
        else:
            if not -size <= item < size:
                raise out_of_range(item, dim, size)
            shift += item % size * stride
        dim += 1
    return strided(tuple(shape) + old_shape[dim:], tuple(strides) + old_strides[dim:]), shift


def _consumed(key: tuple[Any, ...]) -> int:
    count = 0
    for item in key:
        if item is not None and item is not Ellipsis:
            count += 1
    return count
