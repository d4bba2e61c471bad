"""Host memory: the three sorts of storage, and a bounded pool of large blocks.

Touching fresh pages costs several times more than copying into them, so a large block that is no
longer used is kept for the next result of about its size. Freeing runs no Python code,
because Python discards a Ctrl-C that lands in a finaliser.
"""

import ctypes
import os
import struct
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from types import MethodType
from typing import NamedTuple

import numpy as np

from ...._core import caches
from ...._core.integers import ceil_div
from ...._core.layout import check_bytes
from ...._core.native import hide_from_collector
from ...interface import Array, Storage
from .abi import LINE

INLINE_BYTES = 16 << 10
SLACK_SHIFT = 2
"""A block of the pool serves a request that it exceeds by up to a quarter."""

_PLACES = 32
_RELEASE_FROM_BYTES = 8 << 20
"""A smaller new block adds little to the peak."""
_RECENT_BLOCKS = 8
"""A loop may be taking turns with so many, of different sizes."""
_address_of, _first_byte = ctypes.addressof, ctypes.c_char.from_buffer
_COARSEST_SIZE_STEP = 512 << 10


address_space = memoryview((ctypes.c_char * (sys.maxsize - 1)).from_address(1))
"""All of host memory from address 1, for reading by address at the cost of no foreign call."""
_word_at, _START_AT = struct.Struct("P").unpack_from, object.__basicsize__ + 3 * 8 - 1
"""Where `PyByteArray_AS_STRING` finds a bytearray's address. ctypes takes three times as long."""


class InlineStorage(bytearray):
    """A small storage that is its own memory: one allocation, and no Python code to make it."""

    __slots__ = ("__weakref__",)
    writable = True

    @property
    def address(self) -> int:
        # An empty one has no buffer; any address of its own will do.
        return _word_at(address_space, id(self) + _START_AT)[0] if self else id(self)

    @property
    def nbytes(self) -> int:
        return len(self)


class BorrowedStorage(NamedTuple):
    """Memory that belongs to another object, such as a NumPy array."""

    address: int
    nbytes: int
    writable: bool
    owner: object


def _pool_limit() -> int:
    setting = os.environ.get("NUMBATENSOR_POOL_MIB") or "512"
    if not setting.isdecimal():
        raise ValueError(f"NUMBATENSOR_POOL_MIB must be a whole number of MiB, got {setting!r}")
    return int(setting) << 20


_LIMIT = _pool_limit()


class Block:
    __slots__ = ("address", "capacity", "memory", "places")

    def __init__(self, memory: Array) -> None:
        start = _address_of(_first_byte(memory.data))
        self.memory, self.address = memory, start + -start % LINE
        self.capacity = len(memory) - LINE
        self.places = ceil_div(self.capacity * _PLACES, _LIMIT) if self.capacity <= _LIMIT else 0


_pool: deque[Block | None] = deque(maxlen=_PLACES)
"""Free blocks, oldest first. Each takes places in proportion to its size, the first with itself
and the rest with None, so the deque keeps the limit by itself. A block belongs to whoever removes
it, so there is no lock."""
pop_block, return_block = _pool.pop, _pool.append
free_blocks, remove_block = _pool, _pool.remove


def empty_cache() -> None:
    """Give the memory that is kept for future results and for plans back to the system."""
    caches.forget_plans()  # first, since their tables go to the pool
    _pool.clear()


def _take(nbytes: int) -> Block | None:
    most = nbytes + (nbytes >> SLACK_SHIFT)
    try:  # the block freed last is the likeliest to fit, and to be in the cache
        if (block := pop_block()) and block.places == 1 and nbytes <= block.capacity <= most:
            return block
    except IndexError:
        return None
    return_block(block)
    for block in reversed(_pool.copy()):
        if block is not None and nbytes <= block.capacity <= most and _claim(block):
            return block
    return None


def _claim(block: Block) -> bool:
    """Remove a block from the pool, unless another thread is quicker."""
    try:
        _pool.remove(block)
    except ValueError:
        return False
    with suppress(ValueError):  # its other places have been pushed out since
        for _ in range(1, block.places):
            _pool.remove(None)
    return True


def _release_stale(nbytes: int) -> None:
    """Free about so many bytes of the oldest blocks, so that they do not add to a new peak."""
    for block in [each for each in _pool.copy() if each][:-_RECENT_BLOCKS]:
        if nbytes > 0 and _claim(block):
            nbytes -= block.capacity


class PooledStorage:
    """A large storage, aligned to a cache line. Its block returns to the pool with it."""

    __slots__ = ("__del__", "__weakref__", "_block", "address", "nbytes")
    writable = True
    __del__: Callable[[], None]
    address: int
    nbytes: int
    _block: Block


def _lend(block: Block, nbytes: int) -> PooledStorage:
    storage = PooledStorage()  # an `__init__` would double the cost
    hide_from_collector(storage)
    storage._block = block
    storage.address = block.address
    storage.nbytes = nbytes
    if block.places == 1:
        storage.__del__ = MethodType(return_block, block)
    else:
        places = [block] + [None] * (block.places - 1) if block.places else []
        storage.__del__ = MethodType(_pool.extend, places)
    return storage


class AllocationError(MemoryError, RuntimeError):
    """Python code expects a MemoryError, and PyTorch code a RuntimeError."""


def allocate(nbytes: int) -> Storage:
    if nbytes <= INLINE_BYTES:
        return InlineStorage(nbytes)
    return _lend(_take(nbytes) or _new_block(nbytes, False), nbytes)


def allocate_maybe_zeros(nbytes: int) -> tuple[Storage, bool]:
    """A block from the pool, which is quicker to clear than fresh pages are to touch; or else
    fresh zeros, and True."""
    block = _take(nbytes)
    return _lend(block or _new_block(nbytes, True), nbytes), block is None


def _new_block(nbytes: int, zeroed: bool) -> Block:
    check_bytes(nbytes)
    if nbytes >= _RELEASE_FROM_BYTES:
        _release_stale(nbytes)
    # Some slack lets a tensor that grows a little, call by call, find a block to reuse.
    capacity = nbytes + -nbytes % min(1 << (nbytes.bit_length() - 4), _COARSEST_SIZE_STEP)
    for _ in range(2):
        try:
            # NumPy asks the system for huge pages, and its zeros are lazy.
            return Block((np.zeros if zeroed else np.empty)(capacity + LINE, np.uint8))
        except (MemoryError, ValueError):
            empty_cache()
    raise AllocationError(f"not enough memory: you tried to allocate {nbytes} bytes")
