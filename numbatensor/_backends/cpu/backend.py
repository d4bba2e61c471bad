"""The CPU's answers to `interface.py`."""

import ctypes
from typing import Any

from ..._core.devices import CPU
from ..interface import Backend
from . import implementations
from .runtime import memory

_ELEMENT = ctypes.c_char * 16


class CpuBackend:
    device = CPU
    implementations = implementations
    inline_bytes = memory.INLINE_BYTES
    fuse_from = 1 << 17
    allocate = staticmethod(memory.allocate)

    def receive(self, dst: int, source: Backend, src: int, nbytes: int) -> None:
        source.download(dst, src, nbytes)

    def download(self, dst: int, src: int, nbytes: int) -> None:
        ctypes.memmove(dst, src, nbytes)

    def read(self, address: int, nbytes: int) -> Any:
        return _ELEMENT.from_address(address)

    def write(self, address: int, element: bytes) -> None:
        _ELEMENT.from_address(address).raw = element

    def __getattr__(self, name: str) -> Any:  # TO BE DELETED
        from importlib import import_module

        module, function = _LEGACY[name].split(":")
        return getattr(import_module(f"{__package__}.{module}"), function)


_LEGACY = {
    "count_true": "indexing.plan:count_true",
    "select_true": "indexing.plan:select_true",
    "prepare_cat": "movement.cat_plan:cat",
    "prepare_reduction": "reduce.plan:reduction",
    "prepare_scatter": "indexing.scatter_plan:scatter",
    "prepare_gather": "indexing.gather_plan:prepare_gather",
    "prepare_resample": "resize.resample_plan:resample",
    "prepare_pool": "pool.plan:pool",
}
