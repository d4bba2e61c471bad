"""A layout: the shape and strides that say where each element lies, relative to the first.

Layouts are immutable and come from caches, so other caches key on them by identity. Equal layouts
are usually one object, but nothing except speed may depend on that, other than for `SCALAR`.
"""

import math
from collections.abc import Iterable
from typing import Any, SupportsIndex, overload

from . import caches
from .arguments import Ints, integer, integers
from .native import allocator
from .tracing import Untraceable, tape_of

MAX_DIMS = 64
MAX_INT64 = (1 << 63) - 1
_MIN_STRIDE = -MAX_INT64
_new_tuple, _item = tuple.__new__, tuple.__getitem__


class Size(tuple[int, ...]):
    """A tensor's shape: a tuple of ints that prints as PyTorch's does."""

    __slots__ = ()

    def __new__(cls, sizes: Iterable[SupportsIndex] = (), /) -> "Size":
        return super().__new__(cls, [integer(size, "Size") for size in sizes])

    def numel(self) -> int:
        """The number of elements in a tensor of this shape."""
        return math.prod(self)

    @overload
    def __getitem__(self, key: SupportsIndex, /) -> int: ...
    @overload
    def __getitem__(self, key: slice, /) -> "Size": ...
    def __getitem__(self, key: Any, /) -> Any:
        return _new_tuple(Size, _item(self, key)) if type(key) is slice else _item(self, key)

    def __add__(self, other: Ints, /) -> "Size":  # type: ignore[override]
        if not isinstance(other, tuple):
            return NotImplemented
        return _new_tuple(Size, (*self, *integers(other, "Size")))

    def __radd__(self, other: Ints, /) -> "Size":
        if not isinstance(other, tuple):
            return NotImplemented
        return _new_tuple(Size, (*integers(other, "Size"), *self))

    def __mul__(self, times: SupportsIndex, /) -> "Size":
        return Size(tuple(self) * times)

    __rmul__ = __mul__

    def __repr__(self) -> str:
        return f"torch.Size({list(self)})"


Size.__module__ = "numbatensor"


class Layout:
    """Make one with `strided` or `row_major`. Strides count elements and may be negative.

    `is_contiguous` is PyTorch's notion, which ignores the strides of size-1 dimensions.
    `is_standard` is stricter: not empty, and exactly the strides that a new tensor gets.
    """

    __slots__ = ("_size", "is_contiguous", "is_standard", "ndim", "numel", "shape", "strides")

    shape: Ints
    strides: Ints
    ndim: int
    numel: int
    is_contiguous: bool
    is_standard: bool
    _size: Size | None

    def size(self) -> Size:
        if self._size is None:
            self._size = _new_tuple(Size, self.shape)
        return self._size

    def __repr__(self) -> str:
        return f"Layout(shape={self.shape}, strides={self.strides})"


_blank = allocator(Layout)


def _new(shape: Ints, strides: Ints, numel: int, contiguous: bool, standard: bool) -> Layout:
    layout = _blank()
    layout.shape = shape
    layout.strides = strides
    layout.ndim = ndim = len(shape)
    layout.numel = numel
    layout.is_contiguous = contiguous
    layout.is_standard = standard
    layout._size = None
    if ndim > MAX_DIMS:
        raise RuntimeError(f"a tensor can have at most {MAX_DIMS} dimensions, got {ndim}")
    if (numel or max(shape)) > MAX_INT64:
        raise RuntimeError(f"the shape {list(shape)} overflows: the limit is 2^63-1 elements")
    return layout


def rearranged(shape: Ints, strides: Ints) -> Layout:
    """`fresh` for strides that are sure to fit in 64 bits, such as those of another layout."""
    dim, step, standard = len(shape), 1, True
    while dim:
        dim -= 1
        if strides[dim] != step:
            if shape[dim] != 1:
                numel = math.prod(shape)
                return _new(shape, strides, numel, not numel, False)
            standard = False
        step *= shape[dim]
    if standard and step:
        return row_major(shape, strides, step)
    return _new(shape, strides, step, True, False)


def fresh(shape: Ints, strides: Ints) -> Layout:
    """`strided` for a caller that keeps its own results, so that a new shape pays for one cache."""
    layout = rearranged(shape, strides)
    if not layout.is_standard:
        for stride in strides:
            if not _MIN_STRIDE <= stride <= MAX_INT64:
                raise RuntimeError(f"the strides {list(strides)} overflow 64 bits")
    return layout


strided = caches.small(fresh)
"""The layout with this shape and these strides: tuples of plain ints, already validated."""
_row_majors = caches.Interned()


def row_major(shape: Ints, strides: Ints = (), numel: int = 1) -> Layout:
    """The layout of a new contiguous tensor. A caller that knows the rest may spare it the work."""
    known: Any = _row_majors
    try:
        layout: Layout | None = known.recent.get(shape)
    except Untraceable:
        known = tape_of(shape).layouts
        layout = known.get(shape)
    if layout:
        return layout
    if not strides:
        for size in reversed(shape):
            if size <= 0:
                return known.add(shape, _empty(shape))
            strides = (numel,) + strides
            numel *= size
    return known.add(shape, _new(shape, strides, numel, True, True) if shape else SCALAR)


def _empty(shape: Ints) -> Layout:
    if min(shape) < 0:
        size = [size for size in shape if size < 0][-1]
        raise RuntimeError(f"Trying to create tensor with negative dimension {size}: {list(shape)}")
    return ordered(shape, range(len(shape))[::-1], skip_empty=True)


def ordered(shape: Ints, fastest_first: Iterable[int], skip_empty: bool = False) -> Layout:
    """The gapless layout whose dimensions lie in memory in the given order."""
    strides = [0] * len(shape)
    step = 1
    for dim in fastest_first:
        strides[dim] = step
        step *= shape[dim] or skip_empty
    try:
        return strided(shape, tuple(strides))
    except Untraceable:
        return fresh(shape, tuple(strides))


SCALAR = _new((), (), 1, True, True)
"""The one layout of every 0-d tensor."""
NUMBER = _new((), (), 1, True, False)
"""Stands for the layout of a Python number."""
FLAT = _new((), (), 1, True, True)
"""Stands for any standard layout with dimensions, in a plan that depends on no size."""


def check_bytes(nbytes: int) -> None:
    if nbytes > MAX_INT64:
        raise RuntimeError(f"Storage size calculation overflowed: {nbytes} is over 2^63-1 bytes")
