"""A caching allocator. Asking the driver for memory is slow, and freeing it waits for the device.

A freed block can be reused at once, even if kernels that use it have not run yet: they are ahead of
any new ones in the stream.
"""

import gc
from contextlib import suppress

from .._core.layout import check_bytes
from .driver import Driver

SMALLEST, _COARSEST_STEP = 512, 2 << 20


class OutOfMemoryError(MemoryError, RuntimeError):
    """The device has no room for a tensor, even after the cached blocks were released."""


OutOfMemoryError.__module__ = "numbatensor.cuda"


class DeviceStorage:
    __slots__ = ("_free_list", "address", "nbytes")
    writable = True

    def __init__(self, address: int, nbytes: int, free_list: list[int]) -> None:
        self.address = address
        self.nbytes = nbytes
        self._free_list = free_list

    def __del__(self) -> None:
        self._free_list.append(self.address)


class Allocator:
    """It takes no lock, since a finaliser may run while Numba holds one of its own.

    Each step is one atomic operation on a list or dict, and a block belongs to whoever pops it.
    """

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._free: dict[int, list[int]] = {}
        """Addresses, by capacity."""
        self._blocks: dict[int, tuple[int, object]] = {}
        """The capacity and the owner of every block, free or not. If a storage held its owner, a
        collected reference cycle would have Numba free the memory as it came back to us."""

    def allocate(self, nbytes: int) -> DeviceStorage:
        check_bytes(nbytes)
        step = min(max(1 << nbytes.bit_length() >> 4, SMALLEST), _COARSEST_STEP)
        capacity = max(nbytes + -nbytes % step, SMALLEST)
        free = self._free.setdefault(capacity, [])
        try:
            address = free.pop()
        except IndexError:
            address, owner = self._new_block(capacity)
            self._blocks[address] = capacity, owner
        return DeviceStorage(address, nbytes, free)

    def _new_block(self, capacity: int) -> tuple[int, object]:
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
        held = sum(capacity for capacity, _ in [*self._blocks.values()])
        return held - sum(capacity * len(free) for capacity, free in [*self._free.items()])

    def release(self) -> None:
        """Give every cached block back to the driver."""
        with self._driver.current():
            for free in [*self._free.values()]:
                with suppress(IndexError):
                    while True:
                        del self._blocks[free.pop()]
            self._driver.release()
