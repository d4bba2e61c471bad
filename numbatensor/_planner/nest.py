"""Turn a shape and the strides of some operands into the simplest loop nest that visits them.

1. Drop the dimensions of size 1.
2. Order the rest by the output's strides, so that writes go forward through memory.
3. Merge neighbours that are evenly spaced in every operand.
4. Look for an input that runs fastest along another dimension than the output does. That dimension
   goes second, so that a 2-D block of the first two is compact in both.

A plan holds no addresses and no dtypes.
"""

import math
from collections.abc import Collection, Sequence
from enum import Enum
from typing import NamedTuple

from .._core.arguments import Ints

MAX_CHANNELS = 4
"""A transposition with a side no longer than this is an interleaving, as between RGB and planes."""
TINY = 1024
"""Up to this many elements, planning would take longer than it can save."""
_FEW_MATRICES = 8


class Pattern(Enum):
    TINY = "too few elements to matter: the dimensions as they came"
    FLAT = "one run, in which each operand is contiguous or one repeated value"
    ROWS = "all operands run fastest along the first dimension"
    TILES = "an input runs fastest along the second dimension"
    INTERLEAVE = "like tiles, with only a few elements along one of the two"

    def __repr__(self) -> str:
        return self.name


class Plan(NamedTuple):
    """A loop nest of two or more dimensions, the innermost first; the output is operand 0."""

    pattern: Pattern
    shape: Ints
    strides: tuple[Ints, ...]


def plan(shape: Ints, strides: Sequence[Ints], thorough: bool = False) -> Plan:
    """Plan a pass over a non-empty shape, given each operand's strides over it."""
    if not thorough and _is_tiny(shape):
        if len(shape) == 1:
            return Plan(Pattern.TINY, (*shape, 1), tuple([(*each, 0) for each in strides]))
        return Plan(Pattern.TINY, shape[::-1], tuple([each[::-1] for each in strides]))
    # Each dimension is its size, and the stride of every operand along it.
    dims = [dim for dim in zip(shape, zip(*strides)) if dim[0] != 1]
    dims.sort(key=lambda dim: abs(dim[1][0]))
    dims = _merged(dims)
    pattern = Pattern.ROWS
    if len(dims) < 2:
        if not dims or (dims[0][1][0] == 1 and {0, 1}.issuperset(dims[0][1])):
            pattern = Pattern.FLAT
        dims += [(1, (1,) * len(strides))] * (2 - len(dims))
    elif second := _contested(dims):
        dims.insert(1, dims.pop(second))
        few = min(dims[0][0], dims[1][0]) <= MAX_CHANNELS
        pattern = Pattern.INTERLEAVE if few else Pattern.TILES
    sizes, steps = zip(*dims)
    return Plan(pattern, sizes, tuple(zip(*steps)))


def _is_tiny(shape: Ints) -> bool:
    if (
        len(shape) == 2 and shape[1] <= MAX_CHANNELS
    ):  # lists of points or boxes, which keep changing
        return shape[0] <= TINY
    if len(shape) <= 2:
        return len(shape) > 0 and math.prod(shape) <= TINY
    return len(shape) <= 4 and math.prod(shape) <= min(TINY, _FEW_MATRICES * shape[-1] * shape[-2])


class Lines(NamedTuple):
    """A loop nest whose first `depth` dimensions run along a line, and the rest from line to line.

    There is at least one of each. `speeds` ranks them: the lowest is the fastest through memory.
    """

    shape: Ints
    strides: tuple[Ints, ...]
    depth: int
    speeds: Ints


def lines(shape: Ints, along: Collection[int], strides: Sequence[Ints], lead: Ints) -> Lines:
    """Plan a pass along some dimensions, in the order that suits the strides `lead`."""
    groups: tuple[list[tuple[int, Ints]], ...] = [], []
    for dim, steps in enumerate(zip(lead, *strides)):
        if shape[dim] != 1:
            groups[dim not in along].append((shape[dim], steps))
    inner, outer = (
        _merged(sorted(group, key=_speed)) or [(1, (0,) * (len(strides) + 1))] for group in groups
    )
    sizes, steps_by_dim = zip(*inner, *outer)
    return Lines(
        sizes, tuple(zip(*steps_by_dim))[1:], len(inner), tuple(map(_speed, inner + outer))
    )


def contiguous_lines(outer: int, length: int, inner: int, strides: tuple[Ints, ...]) -> Lines:
    """The plan for one dimension of a contiguous tensor, with strides along, inside and outside."""
    if inner == 1:
        return Lines((length, outer), tuple([each[::2] for each in strides]), 1, (1, length + 1))
    return Lines((length, inner, outer), strides, 1, (inner, 1, length * inner + 1))


def _speed(dim: tuple[int, Ints]) -> int:
    return abs(dim[1][0]) or 1 << 63


def _merged(dims: list[tuple[int, Ints]]) -> list[tuple[int, Ints]]:
    merged = dims[:1]
    for dim in dims[1:]:
        size, steps = merged[-1]
        for inner, outer in zip(steps, dim[1]):
            if inner * size != outer:
                merged.append(dim)
                break
        else:
            merged[-1] = size * dim[0], steps
    return merged


def _contested(dims: list[tuple[int, Ints]]) -> int:
    """The fastest dimension of the first input that disagrees with the output, or 0."""
    for operand, smallest in enumerate(dims[0][1]):
        if operand and abs(smallest) > 1:
            fastest = 0
            for position, (_, steps) in enumerate(dims):
                if 0 < abs(steps[operand]) < abs(smallest):
                    fastest, smallest = position, steps[operand]
            if fastest:
                return fastest
    return 0
