"""The CPU's answers to `_plan/backend.py`."""

import ctypes
import math
import struct
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.arguments import Ints
from .._core.devices import CPU
from .._plan.backend import Array, Backend, Launch, Storage
from .._plan.planner import MAX_CHANNELS, Pattern, Plan, plan
from .._plan.table import Work, copy_work
from . import abi, memory, tiling, walks
from .runtime import Program, address

_WORDS = {2: dtypes.int16, 4: dtypes.int32, 8: dtypes.int64, 16: dtypes.complex128}
_LARGE = 4096
"""Fewer elements do not repay the search for a special kernel."""
_ONE_WORD = {1}, {2}, {4}, {8}
_SMALL_BLOCK, _MOST_OFFSETS = 128, 1024
_ELEMENT = ctypes.c_char * 16


class CpuBackend:
    device = CPU
    inline_bytes = memory.INLINE_BYTES
    allocate = staticmethod(memory.allocate)

    def receive(self, dst: int, source: Backend, src: int, nbytes: int) -> None:
        source.download(dst, src, nbytes)

    def download(self, dst: int, src: int, nbytes: int) -> None:
        ctypes.memmove(dst, src, nbytes)

    def count_true(self, mask: int, count: int) -> int:
        return int(np.count_nonzero(_mask(mask, count)))

    def find_true(self, mask: int, count: int) -> Storage:
        found = np.flatnonzero(_mask(mask, count))
        return memory.BorrowedStorage(found.ctypes.data, found.nbytes, True, found)

    def read(self, address: int, nbytes: int) -> Any:
        return _ELEMENT.from_address(address)

    def write(self, address: int, element: bytes) -> None:
        _ELEMENT.from_address(address).raw = element

    def prepare(self, work: Work, plan: Plan) -> Launch:
        if plan.pattern is Pattern.TINY:
            return walks.tiny(work, plan)
        if plan.pattern is Pattern.FLAT:
            return self.prepare_flat(work, tuple([strides[0] for strides in plan.strides]))
        if work.is_plain_copy and math.prod(plan.shape) >= _LARGE:
            return _large_copy(work, plan)
        return walks.blocks(work, plan)

    def prepare_flat(self, work: Work, strides: Ints) -> Launch:
        if strides == (1, 1) and work.is_plain_copy:
            return _contiguous_copy(work.stored[0].itemsize)
        return walks.flat(work, strides)

    def prepare_gather(self, width: int, index_width: int, plan: Plan) -> Launch:
        if plan.pattern is Pattern.TINY or math.prod(plan.shape) < _LARGE:
            return walks.gather(width, index_width, plan)
        plan, wide = _widened(plan, width)
        return walks.gather(wide, index_width, plan, 2 * width if wide != width else 0)

    def prepare_cat(
        self, width: int, rows: int, pieces: Sequence[int], steps: Sequence[int]
    ) -> Launch:
        interleave = 0
        if rows >= _LARGE and 1 < len(pieces) <= MAX_CHANNELS and {*pieces, *steps} in _ONE_WORD:
            interleave = address("interleave", "interleave_inputs", pieces[0], len(pieces))
        return _cat(width, interleave).completed((sum(pieces), len(pieces), *pieces, *steps))


def _mask(address: int, count: int) -> Array:
    return np.ctypeslib.as_array((ctypes.c_bool * count).from_address(address))


@cache
def _cat(width: int, interleave: int) -> Program:
    task = address("cat", "cat")
    return Program(task, (width, interleave), traffic=2 * width, scratch=abi.CAT_STAGE_BYTES)


@cache
def _contiguous_copy(width: int) -> Launch:
    return Program(address("contiguous_copy", "contiguous_copy"), (), traffic=2 * width).completed()


def _widened(given: Plan, width: int) -> tuple[Plan, int]:
    """A short run that stays together, such as an RGBA pixel, moves as one wider element."""
    run, (dst, src, *index) = given.shape[0], given.strides
    whole = all(each[0] == 1 and not any(step % run for step in each[1:]) for each in (dst, src))
    if run * width not in _WORDS or not whole or any(each[0] for each in index):
        return given, width
    strides = [tuple([step // run for step in each[1:]]) for each in (dst, src)]
    return plan(given.shape[1:], strides + [each[1:] for each in index], thorough=True), run * width


def _large_copy(work: Work, copy: Plan) -> Launch:
    width = work.stored[0].itemsize
    copy, wide = _widened(copy, width)
    if wide != width:
        work = copy_work(_WORDS[wide], _WORDS[wide])
    traffic = 2 * width
    return (
        tiling.transposition(copy, wide, traffic)
        or _by_table(copy, wide, traffic)
        or walks.blocks(work, copy, traffic)
    )


def _by_table(copy: Plan, width: int, traffic: int) -> Launch | None:
    """Where all the inner dimensions are short, list their offsets once and gather by that list."""
    if copy.shape[0] * copy.shape[1] > _SMALL_BLOCK or copy.strides[1][0] == 1:
        return None
    dims = sorted(zip(copy.shape, *copy.strides), key=lambda dim: abs(dim[1]))
    offsets = np.zeros(1, np.int64)
    while (
        dims
        and dims[0][1] == len(offsets)
        and dims[0][2] >= 0
        and len(offsets) * dims[0][0] <= _MOST_OFFSETS
    ):
        size, _, stride = dims.pop(0)
        offsets = np.add.outer(np.arange(size) * stride, offsets).ravel()
    if len(offsets) <= _SMALL_BLOCK or not dims:
        return None
    shape, dst, src = zip((len(offsets), 1, 0), *dims)
    gather = walks.gather(
        width, 8, Plan(Pattern.ROWS, shape, (dst, src, (1,) + (0,) * len(dims))), traffic
    )
    listed, bounds = offsets.tobytes(), struct.pack("2q", offsets.max() + 1, width)
    return lambda count, out, source: gather(count, out, source, listed, bounds)
