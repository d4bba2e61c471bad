"""Gathers. Each comes down to one index along one dimension, whose values the kernel checks.

Several index tensors first become one *linear index*, which counts elements through memory.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..._core import caches, dtypes, formats
from ..._core.arguments import Ints, picker, wrap_dim
from ..._core.broadcasting import broadcast_shape
from ..._core.layout import NUMBER, Layout, row_major, strided
from ..._core.tensor_types import same_device
from ..spec import Spec


class Lookup(NamedTuple):
    """Where a gather finds each element. Strides run over the last dimensions of the result."""

    source_strides: Ints
    """0 wherever the index gives the position."""
    index_strides: Ints
    size: int
    """Every index must be below this, and not negative."""
    stride: int
    """The elements of the source from one index to the next."""


class Gather(NamedTuple):
    """For each element of the index, the source's element at the same place, but for `dim`."""

    dim: int

    def results(self, source: Spec, index: Spec) -> tuple[Spec]:
        shape = source.layout.shape or (1,)
        picks = index.layout
        dim = wrap_dim(self.dim, source.layout.ndim, "gather")
        if picks.numel:
            if len(shape) != (picks.ndim or 1):
                raise RuntimeError(
                    "gather(): Index tensor must have the same number of dimensions as input "
                    f"tensor, got shapes {list(picks.shape)} and {list(source.shape)}"
                )
            for other, size in enumerate(picks.shape):
                if size > shape[other] and other != dim:
                    raise RuntimeError(
                        f"gather(): Size does not match at dimension {other}: expected index "
                        f"{list(picks.shape)} to be no larger than input {list(shape)} apart "
                        f"from {dim}"
                    )
        if index.ttype is not source.ttype.siblings[dtypes.int64]:
            _check_index_type("gather", source, index, any_dtype=not picks.numel)
        return (Spec(source.ttype, picks if picks.is_standard else row_major(picks.shape)),)

    def lookup(self, source: Layout, index: Layout) -> Lookup:
        if not source.ndim:
            return Lookup((), index.strides, 1, 0)
        dim = self.dim % source.ndim
        strides = source.strides
        others = strides[:dim] + (0,) + strides[dim + 1 :]
        return Lookup(others, index.strides, source.shape[dim], strides[dim])


class IndexSelect(NamedTuple):
    """The source's slices along `dim`, at the positions in a vector."""

    dim: int

    def results(self, source: Spec, index: Spec) -> tuple[Spec]:
        shape = source.layout.shape
        count = index.layout.numel
        dim = wrap_dim(self.dim, len(shape), "index_select")
        if index.layout.ndim > 1:
            raise IndexError(f"index_select(): Index is supposed to be a vector, got {index.shape}")
        if not shape and count != 1:
            raise RuntimeError(f"index_select(): a 0-d tensor takes 1 index, got {count}")
        if index.ttype is not source.ttype.siblings[dtypes.int64]:
            _check_index_type("index_select", source, index)
        return (Spec(source.ttype, row_major(shape and shape[:dim] + (count,) + shape[dim + 1 :])),)

    def lookup(self, source: Layout, index: Layout) -> Lookup:
        if not source.ndim:
            return Lookup((), (), 1, 0)
        dim = self.dim % source.ndim
        strides = source.strides
        after = strides[dim + 1 :]
        index_strides = (index.strides or (0,)) + (0,) * len(after)
        return Lookup(strides[:dim] + (0,) + after, index_strides, source.shape[dim], strides[dim])


def _check_index_type(op: str, source: Spec, index: Spec, any_dtype: bool = False) -> None:
    same_device(op, (source.ttype, index.ttype))
    if index.dtype not in (dtypes.int64, dtypes.int32) and not any_dtype:
        raise RuntimeError(f"{op}(): Expected dtype int32 or int64 for index, got {index.dtype}")


class Index(NamedTuple):
    """Advanced indexing, by an int64 tensor for each of some dimensions, in rising order.

    Several indices broadcast together, and may count from the end. A single one may not.
    """

    dims: Ints

    def results(self, source: Spec, *indices: Spec) -> tuple[Spec]:
        layout = source.layout
        index = indices[0].layout if len(indices) == 1 else broadcast_indices(indices)
        before, after = _other_dims(self.dims, layout.ndim)
        shape = before(layout.shape) + index.shape + after(layout.shape)
        if index.is_standard and (layout.is_standard or formats.descends(layout, layout.shape)):
            return (Spec(source.ttype, row_major(shape)),)
        lookup = self.lookup(layout, index)
        index_strides = (0,) * len(before(layout.shape)) + lookup.index_strides
        result = formats.following(shape, (lookup.source_strides, index_strides))
        return (Spec(source.ttype, result),)

    def lookup(self, source: Layout, index: Layout) -> Lookup:
        """For several dimensions, `index` is the layout of the linear index."""
        dims = self.dims
        strides = source.strides
        before, after = _other_dims(dims, source.ndim)
        inner = after(strides)
        source_strides = before(strides) + (0,) * index.ndim + inner
        index_strides = index.strides + (0,) * len(inner)
        if len(dims) == 1:
            return Lookup(source_strides, index_strides, source.shape[dims[0]], strides[dims[0]])
        return Lookup(source_strides, index_strides, linear_range(dims, source)[1], 1)


class Take(NamedTuple):
    """`run_flat(Take(), out, vector, index, size, stride_bytes)`: `Index` of a vector.

    The index is contiguous. The vector need not be, since its size and its stride are operands.
    """


class LinearIndex(NamedTuple):
    """The operands of `Index`, as one index into `as_vector` of the source.

    It is negative wherever one of the indices is out of range. No element of the source is read.
    """

    dims: Ints

    def results(self, source: Spec, *indices: Spec) -> tuple[Spec]:
        return (Spec(indices[0].ttype, broadcast_indices(indices)),)


def broadcast_indices(indices: Sequence[Spec]) -> Layout:
    """The layout of the linear index, which is that of the indices' sum."""
    layout = NUMBER
    for each in indices:
        index = each.layout
        if index.is_standard and (layout is NUMBER or layout is index):
            layout = index
            continue
        try:
            shape = broadcast_shape((layout, index), "index")
        except RuntimeError:
            shapes = ", ".join(str(list(each.shape)) for each in indices)
            raise IndexError(
                "shape mismatch: indexing tensors could not be broadcast together with "
                f"shapes {shapes}"
            ) from None
        if index.is_standard and layout.is_standard:
            layout = row_major(shape)
        else:
            layout = formats.elementwise_layout(shape, (layout, index, NUMBER))
    return layout


def linear_range(dims: Ints, source: Layout) -> tuple[int, int]:
    """The lowest offset that indices along these dimensions reach, and how many they span."""
    low, high = 0, 1
    for dim in dims:
        size = source.shape[dim]
        if not size:
            return 0, 0
        reach = (size - 1) * source.strides[dim]
        if reach < 0:
            low += reach
        else:
            high += reach
    return low, high - low


class Vector(NamedTuple):
    """A view in which one dimension, that of a linear index, stands for several."""

    layout: Layout
    offset: int
    dim: int


@caches.small
def as_vector(dims: Ints, source: Layout) -> Vector:
    before, after = _other_dims(dims, source.ndim)
    low, size = linear_range(dims, source)
    shape = before(source.shape) + (size,) + after(source.shape)
    strides = before(source.strides) + (1,) + after(source.strides)
    return Vector(strided(shape, strides), low, len(before(source.shape)))


@caches.small
def _other_dims(dims: Ints, ndim: int) -> tuple[Callable[[Ints], Any], Callable[[Ints], Any]]:
    """What picks the dimensions that go before the indices' own, and those that go after."""
    others = [dim for dim in range(ndim) if dim not in dims]
    place = dims[0] if dims[-1] - dims[0] < len(dims) else 0  # apart, they go to the front
    return picker(others[:place]), picker(others[place:])
