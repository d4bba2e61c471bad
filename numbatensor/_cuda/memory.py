"""A caching allocator. Asking the driver for memory is slow, and freeing it waits for the device.

A freed block can be reused at once, even if kernels that use it have not run yet: they are ahead of
any new ones in the stream.
"""

import gc
import threading
from collections import defaultdict
from typing import NamedTuple

from .._core.layout import check_bytes
from .driver import Driver

_SMALLEST, _COARSEST_STEP = 512, 2 << 20


class OutOfMemoryError(MemoryError, RuntimeError):
    """The device has no room for a tensor, even after the cached blocks were released."""


OutOfMemoryError.__module__ = "numbatensor.cuda"


class _Block(NamedTuple):
    capacity: int
    address: int
    owner: object


class DeviceStorage:
    __slots__ = ("_allocator", "_block", "address", "nbytes")
    writable = True

    def __init__(self, allocator: "Allocator", block: _Block, nbytes: int) -> None:
        self._allocator = allocator
        self._block = block
        self.address = block.address
        self.nbytes = nbytes

    def __del__(self) -> None:
        self._allocator.give(self._block)


class Allocator:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._free: defaultdict[int, list[_Block]] = defaultdict(list)
        self._lock = threading.RLock()  # a finaliser can run while its own thread holds this
        self.in_use = 0

    def allocate(self, nbytes: int) -> DeviceStorage:
        check_bytes(nbytes)
        step = min(max(1 << nbytes.bit_length() >> 4, _SMALLEST), _COARSEST_STEP)
        capacity = max(nbytes + -nbytes % step, _SMALLEST)
        with self._lock:
            free = self._free.get(capacity)
            block = free.pop() if free else self._new_block(capacity)
            self.in_use += capacity
        return DeviceStorage(self, block, nbytes)

    def _new_block(self, capacity: int) -> _Block:
        try:
            return _Block(capacity, *self._driver.allocate(capacity))
        except MemoryError:
            gc.collect()  # tensors in reference cycles hold blocks too
            self.release()
        try:
            return _Block(capacity, *self._driver.allocate(capacity))
        except MemoryError:
            raise OutOfMemoryError(
                f"CUDA out of memory: tried to allocate {capacity} bytes "
                f"on cuda:{self._driver.index}, where tensors hold {self.in_use}"
            ) from None

    def give(self, block: _Block) -> None:
        with self._lock:
            self.in_use -= block.capacity
            self._free[block.capacity].append(block)

    def release(self) -> None:
        """Give every cached block back to the driver."""
        with self._lock:
            self._free = defaultdict(list)
            self._driver.release()
