"""A caching allocator. Asking the driver for memory is slow, and freeing it waits for the device.

A freed block can be reused at once, even if kernels that use it have not run yet: they are ahead of
any new ones in the stream.
"""

import gc
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ...._core.layout import check_bytes
from ...._core.native import hide_from_collector
from .driver import Driver

SMALLEST, _COARSEST_STEP = 512, 2 << 20


class OutOfMemoryError(MemoryError, RuntimeError):
    """The device has no room for a tensor, even after the cached blocks were released."""


OutOfMemoryError.__module__ = "numbatensor.cuda"


class DeviceStorage:
    """Its finaliser is a built-in, because Python discards a Ctrl-C that lands in a Python one."""

    __slots__ = ("__del__", "__weakref__", "address", "nbytes")
    writable = True
    __del__: Callable[[], None]

    def __init__(self, address: int, nbytes: int, free_list: list[int]) -> None:
        hide_from_collector(self)
        self.__del__ = partial(free_list.append, address)
        self.address = address
        self.nbytes = nbytes


class Allocator:
    """It takes no lock, since a block can come back at any point of any thread.

    Each step is one operation on a list or dict, which is atomic even without the GIL, and a block
    belongs to whoever pops it.
    """

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._free: dict[int, list[int]] = {}
        """Addresses, by capacity."""
        self._capacities: dict[int, int] = {}
        """The size of every block, free or not, by address."""

    def allocate(self, nbytes: int) -> DeviceStorage:
        check_bytes(nbytes)
        step = min(max(1 << nbytes.bit_length() >> 4, SMALLEST), _COARSEST_STEP)
        capacity = max(nbytes + -nbytes % step, SMALLEST)
        free = self._free.setdefault(capacity, [])
        try:
            address = free.pop()
        except IndexError:
            address = self._new_block(capacity)
            self._capacities[address] = capacity
        return DeviceStorage(address, nbytes, free)

    def _new_block(self, capacity: int) -> int:
        try:
            return self._driver.allocate(capacity)
        except MemoryError:
            gc.collect()  # tensors in reference cycles hold blocks too
            self.release()
        try:
            return self._driver.allocate(capacity)
        except MemoryError:
            raise OutOfMemoryError(
                f"CUDA out of memory: tried to allocate {capacity} bytes "
                f"on cuda:{self._driver.index}, where tensors hold {self.in_use()}"
            ) from None

    def in_use(self) -> int:
        cached = sum(capacity * len(free) for capacity, free in self._free.copy().items())
        return self.reserved() - cached

    def reserved(self) -> int:
        return sum(self._capacities.copy().values())

    def release(self) -> None:
        """Give every cached block back to the driver."""
        for free in self._free.copy().values():
            with suppress(IndexError):
                while True:
                    address = free.pop()
                    del self._capacities[address]
                    self._driver.free(address)
