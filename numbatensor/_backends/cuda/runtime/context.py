"""What launches need of one device: its memory, its constants, and a way to run a kernel."""

import ctypes
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ...._core.devices import device
from ...._core.integers import ceil_div
from ...._jit.kernel import Kernel
from ...interface import Backend, Storage
from . import loader
from .driver import Driver
from .memory import SMALLEST, Allocator

_KEPT_CONSTANTS = 256


class Context:
    def __init__(self, driver: Driver) -> None:
        self.device = device("cuda", driver.index)
        self.driver = driver
        self.allocator = Allocator(driver)
        # A scalar is an operand in device memory like any other, and needs no kernel of its own.
        self.constant = lru_cache(_KEPT_CONSTANTS)(self.copy_in)

    def allocate(self, nbytes: int) -> Storage:
        return self.allocator.allocate(nbytes)

    def held_by_tensors(self) -> int:
        return self.allocator.in_use() - self.constant.cache_info().currsize * SMALLEST

    def copy_in(self, data: bytes) -> Storage:
        storage = self.allocate(len(data))
        self.driver.send(storage.address, data)
        return storage

    def receive(self, dst: int, source: Backend, src: int, nbytes: int) -> None:
        if isinstance(source, Context):
            self.driver.copy_from(source.driver, dst, src, nbytes)
        else:
            self.driver.upload(dst, src, nbytes)

    def download(self, dst: int, src: int, nbytes: int) -> None:
        self.driver.download(dst, src, nbytes)

    def read(self, address: int, nbytes: int) -> Any:
        buffer = (ctypes.c_char * nbytes)()
        self.driver.download(ctypes.addressof(buffer), address, nbytes)
        return buffer

    def write(self, address: int, element: bytes) -> None:
        self.driver.send(address, element)

    def run(self, kernel: Kernel, threads: int, *args: Any) -> None:
        blocks = ceil_div(threads, self.driver.threads)
        self.driver.launch(loader.launchable(kernel, self.driver), blocks, *args)

    def addresses(self, operands: Sequence[int | bytes]) -> tuple[list[int], list[Storage]]:
        """Each operand's address, and the constants to hold on to until the launch is made."""
        held = {each: self.constant(each) for each in operands if isinstance(each, bytes)}
        addresses = [held[each].address if isinstance(each, bytes) else each for each in operands]
        return addresses, list(held.values())
