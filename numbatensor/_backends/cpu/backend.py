"""The CPU's answers to `_plan/backend.py`."""

import ctypes
from collections.abc import Sequence
from functools import cache
from typing import Any

from ..._core.arguments import Ints
from ..._core.devices import CPU
from ..._planner.nest import MAX_CHANNELS, Loops, Nest, Pattern, numel
from ..._scalar.op import TypedOp
from ..._scalar.table import COPY
from ..interface import Backend, Launch
from . import abi
from .launches import copies, masks, reductions, walks
from .runtime import memory
from .runtime.launcher import Program, address

_LARGE = 4096
"""Fewer elements do not repay the search for a special kernel."""
_FLAT = Pattern.FLAT.value
_ONE_WORD = {1}, {2}, {4}, {8}
_ELEMENT = ctypes.c_char * 16


class CpuBackend:
    device = CPU
    inline_bytes = memory.INLINE_BYTES
    fuse_from = 1 << 17
    allocate = staticmethod(memory.allocate)
    count_true = staticmethod(masks.count_true)
    select_true = staticmethod(masks.select_true)
    prepare_reduction = staticmethod(reductions.reduction)
    prepare_scatter = staticmethod(reductions.scatter)
    prepare_resample = staticmethod(walks.resample)

    def receive(self, dst: int, source: Backend, src: int, nbytes: int) -> None:
        source.download(dst, src, nbytes)

    def download(self, dst: int, src: int, nbytes: int) -> None:
        ctypes.memmove(dst, src, nbytes)

    def read(self, address: int, nbytes: int) -> Any:
        return _ELEMENT.from_address(address)

    def write(self, address: int, element: bytes) -> None:
        _ELEMENT.from_address(address).raw = element

    def prepare(self, typed: TypedOp, nest: Nest) -> Launch:
        if nest[0] == _FLAT:
            return self.prepare_flat(typed, next(zip(*Loops.of(nest).strides)))
        if typed.op is COPY and typed.is_plain_copy and numel(nest) >= _LARGE:
            return copies.strided(typed, nest)
        return walks.elementwise(typed).launch(nest)

    def prepare_flat(self, typed: TypedOp, strides: Ints) -> Launch:
        if strides == (1, 1) and typed.is_plain_copy:
            return _contiguous_copy(typed.stored[0].itemsize)
        return walks.flat(typed, strides)

    def prepare_gather(self, width: int, index_width: int, nest: Nest) -> Launch:
        if numel(nest) < _LARGE:
            return walks.gather(width, index_width).launch(nest)
        return copies.indexed(width, index_width, nest)

    def prepare_cat(
        self, width: int, rows: int, pieces: Sequence[int], steps: Sequence[int]
    ) -> Launch:
        interleave = 0
        if rows >= _LARGE and 1 < len(pieces) <= MAX_CHANNELS and {*pieces, *steps} in _ONE_WORD:
            interleave = address("interleave", "interleave_inputs", pieces[0], len(pieces))
        return _cat(width, interleave).completed((sum(pieces), len(pieces), *pieces, *steps))


@cache
def _cat(width: int, interleave: int) -> Program:
    task = address("cat", "cat")
    return Program(task, (width, interleave), traffic=2 * width, scratch=abi.CAT_STAGE_BYTES)


@cache
def _contiguous_copy(width: int) -> Launch:
    return Program(address("contiguous_copy", "contiguous_copy"), (), traffic=2 * width).completed()
