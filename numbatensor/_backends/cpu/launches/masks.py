"""Launches of `kernels/masks.py`, which need no plan."""

from functools import cache

from ...interface import Launch, Storage
from .. import abi
from ..kernels import kernel
from ..runtime import memory
from ..runtime.launcher import simple


@cache
def _task(function: str, traffic: int, *constants: int) -> Launch:
    return simple(kernel("masks", function, *constants), traffic)


def _tally(mask: int, count: int) -> tuple[bytearray, int]:
    """The true elements in each stretch, as int64, and in all."""
    counts = bytearray(-count // abi.MASK_STRETCH * -8)
    _task("count_true", 1)(count, counts, mask, count)
    if count <= abi.MASK_STRETCH:
        return counts, int.from_bytes(counts, "little")
    return counts, sum(memoryview(counts).cast("q"))


def count_true(mask: int, count: int) -> int:
    return _tally(mask, count)[1]


def select_true(mask: int, count: int, source: int, width: int) -> tuple[Storage, int, int]:
    counts, found = _tally(mask, count)
    result = memory.allocate(found * (width or 8))
    out = result if found and type(result) is memory.InlineStorage else result.address
    start = _task("select_true", 8, width)(count, out, mask, count, counts, source)
    if not start:
        raise RuntimeError("the mask changed while it was being read")
    return result, start, found
