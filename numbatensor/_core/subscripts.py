"""Basic indexing (integers, slices, `None` and `...`), as a pure function of a layout."""

from typing import Any

from .arguments import Ints
from .layout import MAX_INT64, Layout, strided
from .views import out_of_range


class NotBasic(Exception):
    """The key holds something other than plain ints, slices, `None` and `...`."""


def subscript(layout: Layout, key: tuple[Any, ...]) -> tuple[Layout, int]:
    """The layout of `x[key]`, and how many elements on from `x`'s first it starts."""
    old_shape, old_strides, ndim = layout.shape, layout.strides, layout.ndim
    shape: Ints = ()
    strides: Ints = ()
    shift = dim = 0
    skipped = False
    for item in key:
        kind = type(item)
        if kind is slice and dim < ndim:
            start, stop, step = item.indices(old_shape[dim])
            stride = old_strides[dim]
            if start > 0:
                shift += start * stride
            if step == 1:
                shape += (stop - start if stop > start else 0,)
                strides += (stride,)
            else:
                shape += (len(range(start, stop, step)),)
                # A step such as sys.maxsize takes one element, whose stride does not matter.
                strides += (stride * step if abs(stride * step) <= MAX_INT64 else stride,)
            dim += 1
        elif kind is int and dim < ndim:
            size = old_shape[dim]
            if not -size <= item < size:
                raise out_of_range(item, dim, size)
            shift += item % size * old_strides[dim]
            dim += 1
        elif item is None:
            shape += (1,)
            strides += (old_shape[dim] * old_strides[dim] if dim < ndim else 1,)
        elif item is Ellipsis:
            stop = dim + ndim - _consumed(key)
            if stop > dim and not skipped:
                shape += old_shape[dim:stop]
                strides += old_strides[dim:stop]
                skipped, dim = True, stop
        elif kind is slice or kind is int:
            raise IndexError(f"too many indices for tensor of dimension {ndim}: got {key!r}")
        else:
            raise NotBasic
    if dim < ndim:
        return strided(shape + old_shape[dim:], strides + old_strides[dim:]), shift
    return strided(shape, strides), shift


def _consumed(key: tuple[Any, ...]) -> int:
    count = 0
    for item in key:
        if type(item) is int or type(item) is slice:
            count += 1
        elif item is not None and item is not Ellipsis:
            raise NotBasic
    return count
