"""Which storages other libraries can reach, and so can write to without our knowing.

Borrowed memory always can be reached. Our own can for as long as someone holds a `Lease` on it. A
lease has a weak reference to its storage, and nothing else makes one, so Python does the counting:
there is no table to keep, and no code runs when a lease ends.
"""

import weakref
from functools import partial
from typing import Any, NamedTuple

from .._backends.cpu.runtime.memory import BorrowedStorage
from .._backends.interface import Storage

_given_as_pointers: dict[int, "weakref.ref[Storage]"] = {}
"""By the storage's `id`. Each entry removes itself when its storage goes."""


class Lease:
    """It keeps a storage alive, and marks it as shared, for an array of another library."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._mark = None if type(storage) is BorrowedStorage else weakref.ref(storage)


def share_for_life(storage: Storage) -> None:
    """Mark a storage whose bare address is given out, since nothing tells when that is dropped."""
    key = id(storage)
    if type(storage) is not BorrowedStorage and key not in _given_as_pointers:
        _given_as_pointers[key] = weakref.ref(storage, partial(_given_as_pointers.pop, key))


def is_shared(storage: Storage) -> bool:
    """Whether code outside this library may be able to write to a storage."""
    return type(storage) is BorrowedStorage or weakref.getweakrefcount(storage) > 0


class SharedPiece(NamedTuple):
    """The owner of a storage that processes share: its place in a `segments.Segment`."""

    segment: Any
    start: int
    nbytes: int
    writable: bool


def piece_of(storage: Storage) -> SharedPiece | None:
    """Where a storage lies in shared memory, if it does."""
    owner = storage.owner if type(storage) is BorrowedStorage else None
    return owner if type(owner) is SharedPiece else None
