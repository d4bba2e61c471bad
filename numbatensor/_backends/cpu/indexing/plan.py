"""Launches of `kernels/masks.py`, which need no plan."""

import struct
from functools import cache

from ...._core.arguments import Ints
from ...._core.layout import MAX_DIMS
from ...interface import Launch, Storage
from .. import kernel
from ..legacy import abi
from ..runtime import memory
from ..runtime.launcher import simple

_SHAPES = [struct.Struct(f"{ndim}q").pack for ndim in range(MAX_DIMS + 1)]
_CHANGED = "the mask changed while it was being read"


@cache
def _task(function: str, traffic: int, *constants: int) -> Launch:
    return simple(kernel("indexing.masks", function, *constants), traffic)


def tally(mask: int, count: int) -> tuple[bytearray, int]:
    """The true elements in each stretch, as int64, and in all."""
    counts = bytearray(-count // abi.MASK_STRETCH * -8)
    _task("count_true", 1)(count, counts, mask, count)
    if count <= abi.MASK_STRETCH:
        return counts, int.from_bytes(counts, "little")
    return counts, sum(memoryview(counts).cast("q"))


def count_true(mask: int, count: int) -> int:
    return tally(mask, count)[1]


def select_true(mask: int, count: int, source: int, width: int) -> tuple[Storage, int, int]:
    counts, found = tally(mask, count)
    result = memory.allocate(found * (width or 8))
    out = result if found and type(result) is memory.InlineStorage else result.address
    start = _task("select_true", 8, width)(count, out, mask, count, counts, source)
    if not start:
        raise RuntimeError(_CHANGED)
    return result, result.address, found


def spread_true(width: int) -> Launch:
    """`launch(count, out, mask, count, counts, source, others)`, with the counts of `tally`."""
    return _task("spread_true", 8, width)


def unravel_true(mask: int, count: int, shape: Ints) -> tuple[Storage, int, int]:
    """`select_true` for a mask of one stretch, with an index for each dimension."""
    found, ndim = count_true(mask, count), len(shape)
    result, sizes = memory.allocate(8 * found * ndim), _SHAPES[ndim](*shape)
    out = result if found and type(result) is memory.InlineStorage else result.address
    start = _task("unravel_true", 1)(1, out, mask, count, found, ndim, sizes)
    if not start:
        raise RuntimeError(_CHANGED)
    return result, result.address, found
