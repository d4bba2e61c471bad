"""A loop nest: the simplest loops that visit a shape, given the strides of some operands.

`merge` makes one in compiled code, so a shape that was never seen costs about as much as any other.
It holds no addresses and no dtypes. It is a bytes object of 64-bit words: a `Header`, and then a
row for each dimension, the innermost first, with its size, its speed and each operand's stride.
"""

import math
from enum import IntEnum
from itertools import chain
from typing import NamedTuple, NewType

from .._core.arguments import Ints
from .._core.layout import Layout
from .._core.native import slot_offset
from .._core.records import pack, pack_words, size_of, unpack, unpack_words
from .._core.tracing import one_step
from .._jit.kernel import Kernel

Nest = NewType("Nest", bytes)
SIZE, SPEED, STRIDES = range(3)
"""The columns of a row. The dimension of the lowest speed is the fastest through memory."""

MAX_CHANNELS = 4
"""A transposition with a side no longer than this is an interleaving, as between RGB and planes."""


class Pattern(IntEnum):
    FLAT = 0
    """One run, in which each operand is contiguous or one repeated value."""
    ROWS = 1
    """All operands run fastest along the first dimension."""
    TILES = 2
    """An input runs fastest along the second dimension."""
    INTERLEAVE = 3
    """Like tiles, with only a few elements along one of the two."""


class Header(NamedTuple):
    pattern: int
    numel: int
    ndim: int
    depth: int
    """In a nest along axes, the dimensions that those have become. They come first."""
    operands: int


class Slots(NamedTuple):
    """Where a layout has two of its fields, which differs between Pythons."""

    shape: int
    strides: int


HEADER_BYTES = size_of(Header)
_NUMEL_AT = 8 * Header._fields.index("numel")
_MERGE = Kernel(f"{__package__}.merging", "merge")


def merge(shape: Ints, axes: int | None, *operands: Layout | Ints | int) -> Nest:
    """The nest over a shape that is not empty. It has at least two dimensions.

    An operand is a layout that broadcasts to the shape; or its strides over the last dimensions; or
    a bit mask of dimensions, through which it counts as a contiguous tensor would. The output
    is first. If a layout does not broadcast, the nest is empty.

    `axes` is None for an elementwise op. Otherwise it is a bit mask of the dimensions to reduce or
    scan, and before the output comes one more operand, which only decides the order of the loops.
    """
    slots = Slots(shape=slot_offset(Layout, "shape"), strides=slot_offset(Layout, "strides"))
    compiled = globals()["merge"] = one_step(_MERGE.builtin(pack(slots)))
    return compiled(shape, axes, *operands)


def numel_of(nest: Nest) -> int:
    return unpack_words(nest, _NUMEL_AT, 1)[0]


class Loops(NamedTuple):
    """A nest as Python reads it."""

    shape: Ints
    strides: tuple[Ints, ...]
    pattern: Pattern = Pattern.ROWS
    depth: int = 0
    speeds: Ints = ()

    @classmethod
    def of(cls, nest: Nest) -> "Loops":
        header = unpack(Header, nest)
        pitch = STRIDES + int(header.operands)
        table = unpack_words(nest, HEADER_BYTES, int(header.ndim) * pitch)
        shape, speeds, *strides = [table[column::pitch] for column in range(pitch)]
        return cls(shape, tuple(strides), Pattern(int(header.pattern)), int(header.depth), speeds)

    @property
    def inner_strides(self) -> Ints:
        """Each operand's stride along the innermost dimension."""
        return tuple([int(each[0]) for each in self.strides])

    def packed(self) -> Nest:
        """As a kernel reads it. Only the choice of a walk along lines needs the speeds."""
        header = Header(
            self.pattern, math.prod(self.shape), len(self.shape), self.depth, len(self.strides)
        )
        rows = zip(self.shape, self.speeds or self.shape, *self.strides)
        return Nest(pack_words(chain(header, *rows)))
