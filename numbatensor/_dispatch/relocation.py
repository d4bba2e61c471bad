"""Move a storage to other memory, together with every tensor that views it.

A tensor holds the address of its elements, and no storage lists its tensors: anything else would
slow every view. So a move asks the cycle collector who refers to the storage. That search takes
milliseconds, and is spared when the reference count shows that there is nobody else.

What is no tensor, such as a NumPy array, keeps the old memory alive and stays behind on it. So does
a tensor that `gc.freeze` has hidden. As in PyTorch, no other thread may use the storage meanwhile.
"""

import gc
import sys
import weakref
from collections import deque
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

from .._backends.cpu.runtime.memory import BorrowedStorage
from .._backends.interface import Storage
from .._core import dtypes
from .._core.layout import MAX_INT64, row_major
from .._tensor.tensor import Tensor, allocate, assemble, byte_range, bytes_at, storage_bytes
from .._tensor.types import HOST_TYPES
from .access import hand_out
from .copying import copy_into

Handle = TypeVar("Handle")

_GROWTH = 1.5
"""A storage that took a search to move gets so much room, so that growing in steps takes few."""


class ResizedStorage:
    """A storage whose size, as programs see it, is less than its memory."""

    __slots__ = ("__weakref__", "address", "length", "memory", "nbytes")
    writable = True

    def __init__(self, memory: Storage, length: int, reach: int) -> None:
        self.memory = memory
        self.address = memory.address
        self.length = length
        """The size that was asked for."""
        self.nbytes = max(length, reach)
        """Kernels check no bounds, so this also covers the tensors that the length cuts off."""


def length_of(storage: Storage) -> int:
    """A storage's size in bytes, as programs see it."""
    return storage.length if type(storage) is ResizedStorage else storage.nbytes


def is_resizable(storage: Storage) -> bool:
    """Whether the memory is ours to replace: not borrowed, mapped or shared."""
    return type(storage) is not BorrowedStorage


_handles: dict[int, "weakref.ref[Any]"] = {}
"""The public object for a storage, by the storage's `id`. It has a tensor on that as `_anchor`."""


def handle_of(storage: Storage) -> Any:
    """The object that `register` was given for a storage, if the program still holds it."""
    reference = _handles.get(id(storage))
    handle = None if reference is None else reference()
    return handle if handle is not None and handle._anchor._storage is storage else None


def register(handle: Handle, storage: Storage) -> Handle:
    key = id(storage)
    _handles[key] = weakref.ref(handle, partial(_handles.pop, key))
    return handle


def _references(tensor: Tensor) -> int:
    return sys.getrefcount(tensor._storage)


_WHEN_ALONE = _references(allocate(row_major((0,)), HOST_TYPES[dtypes.uint8]))


def is_sole_holder(tensor: Tensor) -> bool:
    """Whether nothing else refers to a tensor's storage."""
    return _references(tensor) <= _WHEN_ALONE


def find_viewers(tensors: Iterable[Tensor]) -> list[list[Tensor]]:
    """For each storage that these tensors view, all the tensors that view it."""
    groups: dict[int, dict[int, Tensor]] = {}
    for tensor in tensors:
        group = groups.setdefault(id(tensor._storage), {})
        group[id(tensor)] = tensor
        if tensor._base is not None and tensor._base._storage is tensor._storage:
            group[id(tensor._base)] = tensor._base
    with_more_holders = []
    for group in groups.values():
        first, *others = group.values()
        if _references(first) > _WHEN_ALONE + len(others):
            with_more_holders.append(first._storage)
    for referrer in gc.get_referrers(*with_more_holders) if with_more_holders else ():
        if issubclass(type(referrer), Tensor) and id(referrer._storage) in groups:
            groups[id(referrer._storage)][id(referrer)] = referrer
    return [list(group.values()) for group in groups.values()]


def move(viewers: Sequence[Tensor], new: Storage, kept_bytes: int) -> None:
    """Copy the start of the viewers' storage to new memory, which has room for all of them."""
    first, old = viewers[0], viewers[0]._storage
    if old.nbytes:
        hand_out(storage_bytes(first))  # pending tensors read it as it is now
        kept = bytes_at(first, old.address, kept_bytes)
        # Memory that is to be read-only is written this once.
        target = new._replace(writable=True) if type(new) is BorrowedStorage else new
        copy_into(assemble(target, new.address, kept._layout, kept._type), kept)

    if (handle := handle_of(old)) is not None:
        register(handle, new)
    count = len(viewers)
    names = ["_storage"] * count + ["_address"] * count
    values = [new] * count + [each._address - old.address + new.address for each in viewers]
    # One call into C makes all the changes, so that no interrupt can come between them.
    deque(map(object.__setattr__, [*viewers, *viewers], names, values), maxlen=0)
    _handles.pop(id(old), None)


def resize_storage(tensor: Tensor, nbytes: int, op: str) -> None:
    """Give a tensor's storage another size. The bytes that both sizes have keep their values."""
    if not is_resizable(tensor._storage):
        raise RuntimeError(
            f"{op}(): the storage is not resizable to {nbytes} bytes, because its memory is "
            "borrowed, mapped or shared between processes; clone() it first"
        )
    length = length_of(tensor._storage)
    if nbytes == length or (nbytes > length and _grow_in_place(tensor._storage, nbytes)):
        return
    (viewers,) = find_viewers([tensor])
    start = tensor._storage.address
    reach = max([byte_range(each)[1] - start for each in viewers if each._layout.numel], default=0)
    roomy = min(int(length * _GROWTH), MAX_INT64) if len(viewers) > 1 and nbytes > length else 0
    new = tensor._type.backend.allocate(max(nbytes, reach, roomy))
    if new.nbytes > nbytes:
        new = ResizedStorage(new, nbytes, reach)
    move(viewers, new, min(length, nbytes))


def _grow_in_place(storage: Storage, nbytes: int) -> bool:
    if type(storage) is not ResizedStorage or nbytes > storage.memory.nbytes:
        return False
    storage.nbytes = max(storage.nbytes, nbytes)
    storage.length = nbytes
    return True
