"""The CPU's answers to `interface.py`."""

import ctypes
from functools import partial
from typing import Any

from ..._core.arguments import Ints
from ..._core.devices import CPU
from ..._planner.nest import Loops, Nest, Pattern
from ..._scalar.op import TypedOp
from ..._scalar.table import COPY
from ..interface import Backend, Launch, Prepare
from .abi import LINE
from .kernels import kernel
from .launches import chains, copies, masks, pooling, reductions, walks
from .launches.cat import cat
from .runtime import memory
from .runtime.launcher import simple

_CONTIGUOUS_COPY = kernel("contiguous_copy", "contiguous_copy")
_FILL = kernel("fill", "fill")
_ELEMENT = ctypes.c_char * 16


class CpuBackend:
    device = CPU
    inline_bytes = memory.INLINE_BYTES
    fuse_from = 1 << 17
    allocate = staticmethod(memory.allocate)
    count_true = staticmethod(masks.count_true)
    select_true = staticmethod(masks.select_true)
    prepare_cat = staticmethod(cat)
    prepare_reduction = staticmethod(reductions.reduction)
    prepare_scatter = staticmethod(reductions.scatter)
    prepare_resample = staticmethod(walks.resample)
    prepare_pool = staticmethod(pooling.pool)

    def receive(self, dst: int, source: Backend, src: int, nbytes: int) -> None:
        source.download(dst, src, nbytes)

    def download(self, dst: int, src: int, nbytes: int) -> None:
        ctypes.memmove(dst, src, nbytes)

    def read(self, address: int, nbytes: int) -> Any:
        return _ELEMENT.from_address(address)

    def write(self, address: int, element: bytes) -> None:
        _ELEMENT.from_address(address).raw = element

    def prepare(self, typed: TypedOp) -> Prepare:
        walker = walks.elementwise(typed)

        def large(nest: Nest) -> Launch:
            if (loops := Loops.of(nest)).pattern is Pattern.FLAT:
                return self.prepare_flat(typed, next(zip(*loops.strides)))
            if typed.op is COPY and typed.is_plain_copy:
                return copies.strided(typed, nest)
            return chains.launch(typed.op.graph, nest) if typed.op.graph else walker.launch(nest)

        return walker.or_else(large)

    def prepare_flat(self, typed: TypedOp, strides: Ints) -> Launch:
        if strides == (1, 1) and typed.is_plain_copy:
            return simple(_CONTIGUOUS_COPY, 2 * typed.stored[0].itemsize)
        if strides == (1, 0) and typed.is_plain_copy:
            return simple(_FILL, typed.stored[0].itemsize, 2 * LINE)
        return walks.flat(typed, strides)

    def prepare_gather(self, width: int, index_width: int) -> Prepare:
        return walks.gather(width, index_width).or_else(partial(copies.indexed, width, index_width))
