"""Scatters. The index is int64, and the dispatcher checks its values before anything is written."""

import math
from collections.abc import Callable

from .._backends.interface import Launch, skip
from .._core.arguments import Ints, wrap_dim
from .._core.layout import NUMBER, Layout
from .._core.tensor_types import TensorType
from .._planner import nest
from .._scalar.op import Op
from .errors import BadIndex

Geometry = Callable[[str, Ints, int, Layout, Layout], tuple[Ints, Ints]]
"""From the target's shape, the dimension, the index and the source to the shape of what is
written, and the index's strides over that."""


def by_element(op: str, target: Ints, dim: int, index: Layout, source: Layout) -> tuple[Ints, Ints]:
    shape = index.shape or (1,)
    given = shape if source is NUMBER else source.shape or (1,)
    fits = len(shape) == len(target) == len(given)
    for other, size in enumerate(shape if fits else ()):
        fits = fits and size <= given[other] and (size <= target[other] or other == dim)
    if index.numel and not fits:
        raise RuntimeError(
            f"{op}(): Expected index {list(index.shape)} to have the dimensions of self "
            f"{list(target)}, and to be no larger than src {list(given)} or, apart from "
            f"dimension {dim}, than self"
        )
    return shape, index.strides


def by_slice(op: str, target: Ints, dim: int, index: Layout, source: Layout) -> tuple[Ints, Ints]:
    shape = target[:dim] + (index.numel,) + target[dim + 1 :]
    if index.ndim > 1:
        raise BadIndex(f"{op}(): Index is supposed to be a vector, got {list(index.shape)}")
    if source is not NUMBER and (source.shape or (1,)) != shape:
        raise BadIndex(
            f"{op}(): for {index.numel} indices into dimension {dim} of {list(target)}, the "
            f"source must have the shape {list(shape)}, got {list(source.shape)}"
        )
    return shape, (index.strides or (0,)) + (0,) * (len(target) - dim - 1)


def scatter(
    op: str,
    geometry: Geometry,
    combine: Op,
    dim: int,
    ttype: TensorType,
    target: Layout,
    index: Layout,
    source: Layout,
) -> tuple[Launch, int, int]:
    """The launch, the number of elements that it writes, and the indexed dimension's size."""
    dim = wrap_dim(dim, target.ndim, op)
    sizes, steps = target.shape or (1,), target.strides or (1,)
    shape, places = geometry(op, sizes, dim, index, source)
    count, size = math.prod(shape), sizes[dim]
    if not count:
        return skip, 0, size
    still = steps[:dim] + (0,) + steps[dim + 1 :]
    loops = nest.merge(shape, 1 << dim, steps, still, source.strides, places)
    return ttype.backend.prepare_scatter(combine, ttype.dtype, loops, size, steps[dim]), count, size
