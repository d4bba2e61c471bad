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
    fuse_from = 300_000  # eager ops on fewer stay in the cache, and take no longer than recording
    allocate = staticmethod(memory.allocate)

    def receive(self, dst: int, source: Backend, src: int, nbytes: int) -> None:
        source.download(dst, src, nbytes)

    def download(self, dst: int, src: int, nbytes: int) -> None:
        ctypes.memmove(dst, src, nbytes)

    def read(self, address: int, nbytes: int) -> Any:
        return _ELEMENT.from_address(address)

    def write(self, address: int, element: bytes) -> None:
        _ELEMENT.from_address(address).raw = element
