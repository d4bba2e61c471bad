"""A layout: the shape and strides that say where each element lies, relative to the first.

Layouts are immutable and interned, so caches key on them by identity. The intern table is bounded:
equal layouts are nearly always one object, and nothing may depend on that except speed.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, SupportsIndex, overload

from .arguments import Ints, integer

MAX_DIMS = 64
MAX_INT64 = (1 << 63) - 1
CACHE_SIZE = 2048
"""Entries in each of the caches that are keyed on layouts."""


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
        item = tuple.__getitem__(self, key)
        return tuple.__new__(Size, item) if type(key) is slice else item

    def __add__(self, other: Ints, /) -> "Size":  # type: ignore[override]
        return Size((*self, *other)) if isinstance(other, tuple) else NotImplemented

    def __radd__(self, other: Ints, /) -> "Size":
        return Size((*other, *self)) if isinstance(other, tuple) else NotImplemented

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

    def __init__(self, shape: Ints, strides: Ints) -> None:
        ndim = dim = len(shape)
        numel = 1
        contiguous = standard = True
        while dim:
            dim -= 1
            if strides[dim] != numel:
                standard = False
                contiguous = contiguous and shape[dim] == 1
            numel *= shape[dim]
        if ndim > MAX_DIMS:
            raise RuntimeError(f"a tensor can have at most {MAX_DIMS} dimensions, got {ndim}")
        if (numel or max(shape)) > MAX_INT64:
            raise RuntimeError(f"the shape {list(shape)} overflows: the limit is 2^63-1 elements")
        if not (standard and numel) and (max(strides) > MAX_INT64 or min(strides) < -MAX_INT64):
            raise RuntimeError(f"the strides {list(strides)} overflow 64 bits")
        self.shape = shape
        self.strides = strides
        self.ndim = ndim
        self.numel = numel
        self.is_contiguous = contiguous or not numel
        self.is_standard = standard and numel > 0
        self._size: Size | None = None

    def size(self) -> Size:
        if self._size is None:
            self._size = tuple.__new__(Size, self.shape)
        return self._size

    def __repr__(self) -> str:
        return f"Layout(shape={self.shape}, strides={self.strides})"


# Whatever is cached under a layout is lost with it, and a loop over shrinking tensors makes many.
strided = lru_cache(4 * CACHE_SIZE)(Layout)
"""The layout with this shape and these strides: tuples of plain ints, already validated."""


@lru_cache(CACHE_SIZE)
def row_major(shape: Ints) -> Layout:
    """The layout of a new contiguous tensor."""
    strides: Ints = ()
    step = 1
    for size in reversed(shape):
        strides = (step,) + strides
        step *= size or 1
    return strided(shape, strides)


def ordered(shape: Ints, fastest_first: Iterable[int], skip_empty: bool = False) -> Layout:
    """The gapless layout whose dimensions lie in memory in the given order."""
    strides = [0] * len(shape)
    step = 1
    for dim in fastest_first:
        strides[dim] = step
        step *= shape[dim] or skip_empty
    return strided(shape, tuple(strides))


SCALAR = row_major(())


def check_bytes(nbytes: int) -> None:
    if nbytes > MAX_INT64:
        raise RuntimeError(f"Storage size calculation overflowed: {nbytes} is over 2^63-1 bytes")
