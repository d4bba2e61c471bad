"""Host memory: the three kinds of storage, and a bounded pool of large blocks.

Touching fresh pages costs several times more than copying into them, so a large block that is no
longer used is kept for the next result of about its size.
"""

import ctypes
import os
import threading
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


class _Block(NamedTuple):
    capacity: int
    address: int
    memory: Array


class _Pool:
    """Free blocks, oldest first.

    Finalisers can run at any point of any thread, so nothing waits for the lock: whoever cannot
    have it does without the pool.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.clear()

    def clear(self) -> None:
        self.blocks: list[_Block] = []
        self.lock = threading.Lock()

    def take(self, nbytes: int) -> _Block | None:
        lock, blocks = self.lock, self.blocks
        if not lock.acquire(False):
            return None
        try:
            for position in range(len(blocks) - 1, -1, -1):
                if nbytes <= blocks[position].capacity <= nbytes + nbytes // 4:
                    return blocks.pop(position)
            return None
        finally:
            lock.release()

    def give(self, block: _Block) -> None:
        lock, blocks = self.lock, self.blocks
        if block.capacity <= self.limit and lock.acquire(False):
            try:
                blocks.append(block)
                while sum(map(_CAPACITY, blocks)) > self.limit or len(blocks) > _MOST_BLOCKS:
                    del blocks[0]
            finally:
                lock.release()


def _pool_limit() -> int:
    setting = os.environ.get("NUMBATENSOR_POOL_MIB") or "512"
    if not setting.isdecimal():
        raise ValueError(f"NUMBATENSOR_POOL_MIB must be a whole number of MiB, got {setting!r}")
    return int(setting) << 20


_pool = _Pool(_pool_limit())
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.clear)


def empty_cache() -> None:
    """Give the memory that is kept for future results back to the system."""
    _pool.clear()


class PooledStorage:
    """A large storage, aligned to a cache line. Its block returns to the pool with it."""

    __slots__ = ("_block", "address", "nbytes")
    writable = True

    def __init__(self, block: _Block, nbytes: int) -> None:
        self._block = block
        self.address = block.address
        self.nbytes = nbytes

    def __del__(self, give: Any = _pool.give) -> None:  # bound early: it also runs at exit
        give(self._block)


class AllocationError(MemoryError, RuntimeError):
    """Python code expects a MemoryError, and PyTorch code a RuntimeError."""


def allocate(nbytes: int, zeroed: bool = False) -> Storage:
    if nbytes <= INLINE_BYTES:
        return InlineStorage(nbytes)
    block = None if zeroed else _pool.take(nbytes)
    return PooledStorage(block or _new_block(nbytes, zeroed), nbytes)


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
            return _Block(capacity, start + -start % LINE, memory)
    raise AllocationError(f"not enough memory: you tried to allocate {nbytes} bytes")
