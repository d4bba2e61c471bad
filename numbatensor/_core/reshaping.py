"""Views that give the same elements, in the same order, another shape."""

import math

from . import caches
from .arguments import Ints, wrap_dim
from .layout import Layout, fresh, row_major


def infer_shape(sizes: Ints, numel: int, op: str) -> Ints:
    """Check that the sizes hold `numel` elements, working out the one that is -1."""
    known, unknown = 1, -1
    for size in sizes:
        if size >= 0:
            known *= size
        elif size == -1 and unknown < 0:
            unknown = sizes.index(-1)
        else:
            raise RuntimeError(f"{op}(): invalid shape {list(sizes)}: only one size can be -1")
    if unknown < 0:
        if known == numel:
            return sizes
    elif known and numel % known == 0:
        shape = [*sizes]
        shape[unknown] = numel // known
        return tuple(shape)
    elif not numel:
        raise RuntimeError(
            f"{op}(): cannot reshape tensor of 0 elements into shape {list(sizes)} "
            "because the unspecified dimension size -1 can be any value and is ambiguous"
        )
    raise RuntimeError(f"{op}(): shape '{list(sizes)}' is invalid for input of size {numel}")


def _restride(layout: Layout, shape: Ints) -> Layout | None:
    """The layout seen in another shape, or None if no strides can express that.

    The old dimensions fall into runs that are each evenly spaced in memory. A view exists when
    every new dimension lies within one run.
    """
    if layout.is_standard:
        return row_major(shape)
    if not layout.numel:
        return layout if shape == layout.shape else row_major(shape)
    strides = [0] * len(shape)
    new = len(shape) - 1
    run, spacing = 1, layout.strides[-1]
    for old in range(layout.ndim - 1, -1, -1):
        run *= layout.shape[old]
        if old and (layout.shape[old - 1] == 1 or layout.strides[old - 1] == run * spacing):
            continue
        covered = 1
        while new >= 0 and (covered < run or shape[new] == 1):
            strides[new] = covered * spacing
            covered *= shape[new]
            new -= 1
        if covered != run:
            return None
        run, spacing = 1, layout.strides[old - 1]
    return fresh(shape, tuple(strides))


@caches.small
def view(layout: Layout, sizes: Ints) -> Layout:
    shape = infer_shape(sizes, layout.numel, "view")
    result = _restride(layout, shape)
    if result is None:
        raise RuntimeError(
            "view size is not compatible with input tensor's size and stride: the input is not "
            f"contiguous. It has shape {list(layout.shape)} and strides {list(layout.strides)}, "
            f"and no strides show it as shape {list(shape)}. "
            "Use .reshape(...), or call .contiguous() first."
        )
    return result


@caches.small
def reshape(layout: Layout, sizes: Ints) -> Layout | None:
    """None if it takes a copy."""
    return _restride(layout, infer_shape(sizes, layout.numel, "reshape"))


@caches.small
def _flattened_dims(ndim: int, start_dim: int, end_dim: int) -> slice:
    start, end = wrap_dim(start_dim, ndim, "flatten"), wrap_dim(end_dim, ndim, "flatten")
    if start > end:
        raise RuntimeError(f"flatten(): start_dim {start_dim} cannot come after end_dim {end_dim}")
    return slice(start, end + 1)


@caches.small
def flatten(layout: Layout, start_dim: int, end_dim: int) -> Layout | None:
    """As `reshape`."""
    merged = _flattened_dims(layout.ndim, start_dim, end_dim)
    shape = [*layout.shape]
    shape[merged] = (math.prod(shape[merged]),)
    if len(shape) == layout.ndim:
        return layout
    return _restride(layout, tuple(shape))


@caches.small
def unflatten(layout: Layout, dim: int, sizes: Ints) -> Layout:
    at = wrap_dim(dim, layout.ndim, "unflatten")
    if not sizes or not layout.ndim:
        raise RuntimeError(
            f"unflatten(): cannot split a dimension of shape {list(layout.shape)} "
            f"into sizes {list(sizes)}"
        )
    shape = layout.shape
    return view(layout, shape[:at] + infer_shape(sizes, shape[at], "unflatten") + shape[at + 1 :])
