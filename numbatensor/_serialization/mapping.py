"""A file mapped copy-on-write, whose pages go back to the system storage by storage."""

import ctypes
import mmap
import os
import sys
import weakref
from functools import partial

from .._backends.cpu.runtime.memory import BorrowedStorage
from .lifetime import call_when_freed, keep_alive

_live: dict["weakref.ref[mmap.mmap]", os.stat_result] = {}


def _address(memory: mmap.mmap) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


if sys.platform == "win32":

    def _map(descriptor: int, nbytes: int) -> mmap.mmap:
        return mmap.mmap(descriptor, nbytes, access=mmap.ACCESS_COPY)

    def _owner(memory: mmap.mmap, start: int, stop: int) -> object:
        return keep_alive(memory)  # Windows cannot discard a part of a view

else:
    _POINTER, _INT = ctypes.c_void_p, ctypes.c_int
    _mmap = ctypes.CDLL(None, use_errno=True).mmap
    _mmap.restype = _POINTER
    _mmap.argtypes = _POINTER, ctypes.c_size_t, _INT, _INT, _INT, ctypes.c_int64
    _FIXED, _NO_RESERVE = 0x10, 0x4000 if sys.platform == "linux" else 0
    """Without the second, Linux refuses a writable private mapping that is larger than memory."""

    def _map(descriptor: int, nbytes: int) -> mmap.mmap:
        """Python's mapping of a file holds a descriptor, so the file goes over an anonymous one."""
        protection, flags = mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_PRIVATE | _NO_RESERVE
        address = _address(memory := mmap.mmap(-1, nbytes, flags, protection))
        if _mmap(address, nbytes, protection, flags | _FIXED, descriptor, 0) != address:
            memory.close()
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return memory

    def _owner(memory: mmap.mmap, start: int, stop: int) -> object:
        """It discards the pages wholly inside a range. Those at the ends are a neighbour's too."""
        start, stop = start + -start % mmap.PAGESIZE, stop - stop % mmap.PAGESIZE
        if start >= stop:
            return keep_alive(memory)
        return call_when_freed(partial(memory.madvise, mmap.MADV_DONTNEED, start, stop - start))


class MappedFile:
    """It is unmapped when the last of its storages is dropped."""

    def __init__(self, descriptor: int, nbytes: int) -> None:
        try:
            self._memory = _map(descriptor, nbytes)
        except OSError as error:
            reason = f"cannot map the file ({error.strerror}); load it unmapped"
            raise OSError(error.errno, reason) from None
        self._address = _address(self._memory)
        _live[weakref.ref(self._memory, _live.pop)] = os.fstat(descriptor)

    def storage(self, offset: int, nbytes: int) -> BorrowedStorage:
        """Storages must not overlap: dropping one discards what was written to its pages."""
        owner = _owner(self._memory, offset, offset + nbytes)
        return BorrowedStorage(self._address + offset, nbytes, True, owner)


def is_mapped(file: os.stat_result) -> bool:
    """Whether tensors of this process lie in a file."""
    return any(os.path.samestat(file, each) for each in _live.copy().values())
