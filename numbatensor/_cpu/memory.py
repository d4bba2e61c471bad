"""Host memory: the three kinds of storage, and a bounded pool of large blocks.

Touching fresh pages costs several times more than copying into them, so a large block that is no
longer used is kept for the next result of about its size.
"""

import atexit
import ctypes
import os
import sys
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from .._core.layout import check_bytes
from .._plan.backend import Array, Storage
from .abi import LINE

INLINE_BYTES = 16 << 10

_MOST_BLOCKS = 32
_address_of, _first_byte = ctypes.addressof, ctypes.c_char.from_buffer
_CAPACITY = itemgetter(0)
_COARSEST_SIZE_STEP = 512 << 10


address_space = memoryview((ctypes.c_char * (sys.maxsize - 1)).from_address(1))
"""All of host memory from address 1, for reading by address at the cost of no foreign call."""


class InlineStorage(bytearray):
    """A small storage that is its own memory: one allocation, and no Python code to make it."""

    __slots__ = ()
    writable = True

    @property
    def address(self) -> int:
        # An empty one has no buffer; any address of its own will do.
        return _address_of(_first_byte(self)) if self else id(self)

    @property
    def nbytes(self) -> int:
        return len(self)


class BorrowedStorage(NamedTuple):
    """Memory that belongs to another object, such as a NumPy array."""

    address: int
    nbytes: int
    writable: bool
    owner: object


_Block = tuple[int, int, Array]
"""Its capacity, its address, and the array that owns the memory."""


class _Pool:
    """Free blocks by address, oldest first.

    Finalisers can run at any point of any thread, so there is no lock. Each step is one atomic
    operation on the dict, and a block belongs to whoever pops it.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.blocks: dict[int, _Block] = {}

    def take(self, nbytes: int) -> _Block | None:
        most = nbytes + (nbytes >> 2)
        for block in [*self.blocks.values()][::-1]:
            # The snapshot keeps a block alive, so no other block can have its address.
            if nbytes <= block[0] <= most and self.blocks.pop(block[1], None) is not None:
                return block
        return None

    def give(self, block: _Block) -> None:
        blocks = self.blocks
        if block[0] > self.limit:
            return
        blocks[block[1]] = block
        while len(kept := [*blocks.values()]) > 1 and (
            len(kept) > _MOST_BLOCKS or sum(map(_CAPACITY, kept)) > self.limit
        ):
            blocks.pop(kept[0][1], None)


def _pool_limit() -> int:
    setting = os.environ.get("NUMBATENSOR_POOL_MIB") or "512"
    if not setting.isdecimal():
        raise ValueError(f"NUMBATENSOR_POOL_MIB must be a whole number of MiB, got {setting!r}")
    return int(setting) << 20


_pool = _Pool(_pool_limit())
atexit.register(setattr, _pool, "limit", -1)  # finalisers still run once this module is torn down


def empty_cache() -> None:
    """Give the memory that is kept for future results back to the system."""
    _pool.blocks.clear()


class PooledStorage:
    """A large storage, aligned to a cache line. Its block returns to the pool with it."""

    __slots__ = ("_block", "address", "nbytes")
    writable = True

    _block: _Block
    address: int
    nbytes: int

    def __del__(self, give: Any = _pool.give) -> None:  # bound early: it also runs at exit
        give(self._block)


class AllocationError(MemoryError, RuntimeError):
    """Python code expects a MemoryError, and PyTorch code a RuntimeError."""


def allocate(nbytes: int) -> Storage:
    if nbytes <= INLINE_BYTES:
        return InlineStorage(nbytes)
    return _pooled(_pool.take(nbytes) or _new_block(nbytes, False), nbytes)


def reused_or_zeroed(nbytes: int) -> tuple[Storage, bool]:
    """A block from the pool, which is quicker to clear than fresh pages are to touch; or else
    fresh zeros, and True."""
    block = _pool.take(nbytes)
    return _pooled(block or _new_block(nbytes, True), nbytes), block is None


def _pooled(block: _Block, nbytes: int) -> Storage:
    storage = PooledStorage()
    storage._block, storage.address, storage.nbytes = block, block[1], nbytes
    return storage


def _new_block(nbytes: int, zeroed: bool) -> _Block:
    check_bytes(nbytes)
    # Some slack lets a tensor that grows a little, call by call, find a block to reuse.
    capacity = nbytes + -nbytes % min(1 << (nbytes.bit_length() - 4), _COARSEST_SIZE_STEP)
    for _ in range(2):
        try:
            # NumPy asks the system for huge pages, and its zeros are lazy.
            memory = (np.zeros if zeroed else np.empty)(capacity + LINE, np.uint8)
        except (MemoryError, ValueError):
            empty_cache()
        else:
            start = _address_of(_first_byte(memory.data))
            return capacity, start + -start % LINE, memory
    raise AllocationError(f"not enough memory: you tried to allocate {nbytes} bytes")
