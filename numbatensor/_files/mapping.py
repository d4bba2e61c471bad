"""A file mapped copy-on-write, whose pages go back to the system storage by storage.

It calls the C library because Python's `mmap` holds a file descriptor for as long as it lives.
"""

import ctypes
import mmap
import os
import sys
from typing import Any

from .._cpu.memory import BorrowedStorage

_POINTER, _SIZE, _INT = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int
_libc = ctypes.CDLL(None, use_errno=True)
_libc.mmap.restype = _POINTER
_libc.mmap.argtypes = _POINTER, _SIZE, _INT, _INT, _INT, ctypes.c_int64
_libc.munmap.argtypes = _POINTER, _SIZE
_libc.madvise.argtypes = _POINTER, _SIZE, _INT

_FAILED = _POINTER(-1).value
_NO_RESERVE = getattr(mmap, "MAP_NORESERVE", 0x4000 if sys.platform == "linux" else 0)
"""Without it, Linux refuses a writable private mapping that is larger than memory."""


class MappedFile:
    """It is unmapped when the last of its storages is dropped."""

    nbytes = 0

    def __init__(self, descriptor: int, nbytes: int) -> None:
        protection, flags = mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_PRIVATE | _NO_RESERVE
        self.address: int = _libc.mmap(None, nbytes, protection, flags, descriptor, 0)
        if self.address == _FAILED:
            code = ctypes.get_errno()
            raise OSError(code, f"cannot map the file ({os.strerror(code)}); load it unmapped")
        self.nbytes = nbytes

    def storage(self, offset: int, nbytes: int) -> BorrowedStorage:
        """Storages must not overlap: dropping one discards what was written to its pages."""
        address = self.address + offset
        return BorrowedStorage(address, nbytes, True, _Pages(self, address, address + nbytes))

    def __del__(self, unmap: Any = _libc.munmap) -> None:  # bound early: it also runs at exit
        if self.nbytes:
            unmap(self.address, self.nbytes)


class _Pages:
    """The pages that lie wholly inside one storage. Those at its ends are its neighbours' too."""

    __slots__ = ("file", "start", "stop")

    def __init__(self, file: MappedFile, start: int, stop: int) -> None:
        self.file = file
        self.start = start + -start % mmap.PAGESIZE
        self.stop = stop - stop % mmap.PAGESIZE

    def __del__(self, advise: Any = _libc.madvise, discard: int = mmap.MADV_DONTNEED) -> None:
        if self.start < self.stop:
            advise(self.start, self.stop - self.start, discard)
