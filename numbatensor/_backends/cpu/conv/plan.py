"""The program for `kernels/convolution.py`: the size of a patch, and where each tap lies in it."""

import math
from collections.abc import Sequence
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from ...._core.arguments import Ints
from ...._core.dtypes import dtype
from ...._core.layout import Layout
from ...._planner.nest import words
from ...interface import Launch
from .. import kernel
from ..legacy import abi
from ..legacy.abi import FILTERS
from ..runtime.abi import LINE
from ..runtime.launcher import bind, launcher, program

_CACHED_BYTES, _LEAST_PLACES, _BAND = 32 << 10, 256, 8
"""A patch and its results should fit in so much, unless that leaves it fewer places. So many rows
of them repay the rows that two patches share."""
_OVERRUN = 2 * LINE
"""A tile may pass the last place by up to two vectors."""
_ENOUGH_UNITS = 16


class Course(NamedTuple):
    """Along one dimension, a phase's nth output is `n * len(phases) + phase`. Its taps are each an
    offset from `n * stride` in the source, and an index into the weights."""

    new: int
    stride: int
    phases: list[list[tuple[int, int]]]

    @property
    def places(self) -> int:
        return -(-self.new // len(self.phases))


class _Packing(NamedTuple):
    """Along one dimension, a patch has a piece from each of some offsets, a stride at a time."""

    extent: int
    packed: int
    starts: list[int]
    found: dict[int, tuple[int, int]]
    """For a tap's offset, its piece and its index there."""


def _packing(course: Course, extent: int, most_waste: float) -> _Packing:
    """Taps that are whole strides apart share a piece, if that is smaller than their own.

    Along a row, a tile also computes the places that sharing adds, so those must be few.
    """
    offsets = sorted({offset for phase in course.phases for offset, _ in phase}) or [0]
    firsts = {offset % course.stride: offset for offset in offsets[::-1]}
    own = {offset: firsts[offset % course.stride] for offset in offsets}
    more = max([(offset - start) // course.stride for offset, start in own.items()])
    if len(firsts) * (extent + more) >= len(offsets) * extent or more > most_waste * extent:
        own, more = dict(zip(offsets, offsets)), 0
    pieces = {start: k for k, start in enumerate(sorted(set(own.values())))}
    found = {at: (pieces[start], (at - start) // course.stride) for at, start in own.items()}
    return _Packing(extent, extent + more, list(pieces), found)


def _even(count: int, most: int) -> int:
    """The size of the fewest equal parts that are no larger than `most`."""
    return -(-count // -(-count // max(most, 1)))


def _patch(courses: Sequence[Course], places: int) -> list[_Packing]:
    _, down, across = courses
    columns = _even(across.places, max(places // min(down.places, _BAND), min(places, 128)))
    extents = 1, _even(down.places, places // columns), columns
    return list(map(_packing, courses, extents, (0, math.inf, 1)))


def convolution(
    of: dtype, courses: Sequence[Course], source: Layout, weights: Layout
) -> Launch | None:
    """For volumes, and weights of groups x outs x ins x taps. None if no patch would fit."""
    width, (groups, outs, ins, *_) = of.itemsize, weights.shape
    planes = ins * math.prod([len(each.starts) for each in _patch(courses, _LEAST_PLACES)])
    places = max(_CACHED_BYTES // width // (planes + min(outs, FILTERS)), _LEAST_PLACES)
    while True:
        _, down, across = packings = _patch(courses, places)
        starts = list(product(*[each.starts for each in packings]))
        plane_bytes = (-(-down.packed * across.packed * width // LINE) | 1) * LINE
        staged_bytes = plane_bytes + _OVERRUN
        scratch = LINE + FILTERS * staged_bytes + len(starts) * ins * plane_bytes + _OVERRUN
        if scratch <= abi.MAX_SCRATCH:
            break
        if (places := places * 3 // 4) < _LEAST_PLACES // 8:
            return None

    steps: Ints = tuple([step * width for step in weights.strides])
    by_piece = [math.prod([len(each.starts) for each in packings[k:]]) for k in (1, 2, 3)]
    by_index, phases, taps = (0, across.packed * width, width), [], 0
    for phase in product(*[range(len(each.phases)) for each in courses]):
        table = np.arange(ins)[:, None] * [plane_bytes, steps[2]]
        for dim, (course, packing) in enumerate(zip(courses, packings)):
            own = [(*packing.found[offset], k) for offset, k in course.phases[phase[dim]]]
            scales = [by_piece[dim] * ins * plane_bytes, 0], [by_index[dim], 0], [0, steps[3 + dim]]
            table = table[..., None, :] + np.array(own, np.int64).reshape(-1, 3) @ scales
        phases.append(words(abi.Phase._make((*phase, table.size // 2))) + table.tobytes())
        taps += table.size // 2

    counts = [-(-course.places // each.extent) for course, each in zip(courses, packings)]
    patches = source.shape[0] * groups * math.prod(counts)
    block = max(_even(outs, outs * patches // _ENOUGH_UNITS) + FILTERS - 1 & -FILTERS, 2 * FILTERS)
    blocks, (by_image, by_channel, *moves) = -(-outs // block), [n * width for n in source.strides]
    sizes = groups, ins, outs, block, blocks, len(starts), len(phases)
    body = abi.Convolution(
        *sizes, by_image, by_channel, steps[0], steps[1], plane_bytes, staged_bytes
    )
    dims = [
        abi.Patch(length, move, course.stride, course.new, len(course.phases), count, *each[:2])
        for length, move, course, count, each in zip(
            source.shape[2:], moves, courses, counts, packings
        )
    ]
    traffic = width * (4 + taps // len(phases) // min(outs, 4))
    task, rest = kernel("conv.convolution", "convolve", of._name), chain(body, *dims, *starts)
    head = program(task, rest, traffic=traffic, scratch=scratch, units=patches * blocks)
    return bind(launcher(), head + b"".join(phases))
