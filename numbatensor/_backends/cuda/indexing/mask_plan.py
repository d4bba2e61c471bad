"""Launches of `kernels/masks.py`, which need no plan."""

import struct
from itertools import accumulate

from ...._planner.nest import words
from ...interface import Storage
from .. import kernel
from ..runtime.context import Context


def _tally(gpu: Context, mask: int, count: int) -> tuple[int, list[int]]:
    """Cut a mask into stretches: their length, and the true elements before each and in all."""
    length = max(count >> 14, 256)
    stretches = -(-count // length)
    counts = gpu.allocate(8 * stretches)
    gpu.run(kernel("indexing.masks", "count_true"), stretches, counts.address, mask, count, length)
    found = struct.unpack(f"{stretches}q", gpu.read(counts.address, 8 * stretches))
    return length, list(accumulate(found, initial=0))


def count_true(gpu: Context, mask: int, count: int) -> int:
    return _tally(gpu, mask, count)[1][-1]


def select_true(
    gpu: Context, mask: int, count: int, source: int, width: int
) -> tuple[Storage, int, int]:
    length, before = _tally(gpu, mask, count)
    starts = gpu.sent(words(before))
    found = gpu.allocate((width or 8) * before[-1])
    arguments = found.address, starts.address, mask, count, length, source
    gpu.run(kernel("indexing.masks", "select_true", width), len(before) - 1, *arguments)
    return found, found.address, before[-1]
