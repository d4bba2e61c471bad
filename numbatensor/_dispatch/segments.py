"""Memory that processes share: a mapped file, which has no name unless the program gave one.

A forked child inherits the mapping. To any other process, `multiprocessing` sends the file's
descriptor in place of the bytes. The system frees the memory when the last process lets go of it.
"""

import ctypes
import mmap
import os
import tempfile
import weakref
from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate
from multiprocessing import reduction
from typing import Any

from .._backends.cpu.runtime.abi import LINE
from .._core import dtypes
from .._core.layout import strided
from .._tensor.sharing import SharedPiece, piece_of
from .._tensor.tensor import Tensor, assemble
from .._tensor.types import HOST_TYPES
from .host import borrow
from .relocation import find_viewers, move


class Segment:
    """The start of a file, mapped so that writes reach it. It owns the descriptor."""

    __slots__ = ("__del__", "__weakref__", "address", "descriptor", "filename", "memory")
    __del__: Callable[[], None]

    def __init__(self, descriptor: int, nbytes: int, filename: str | None) -> None:
        self.__del__ = partial(os.close, descriptor)
        self.descriptor = descriptor
        self.filename = filename
        self.memory = mmap.mmap(descriptor, nbytes)
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self.memory))


_mapped: dict[tuple[int, int, int], "weakref.ref[Segment]"] = {}
"""By file and size. Overlap is judged by address, so the same bytes should have only one."""


def segment_of(descriptor: int, nbytes: int, filename: str | None = None) -> Segment:
    """Map a file, and make it longer if it is too short. The caller still closes its descriptor."""
    status = os.fstat(descriptor)
    if status.st_size < nbytes:
        os.ftruncate(descriptor, nbytes)
    key = status.st_dev, status.st_ino, nbytes
    reference = _mapped.get(key)
    if reference is None or (segment := reference()) is None:
        segment = Segment(os.dup(descriptor), nbytes, filename)
        _mapped[key] = weakref.ref(segment, partial(_mapped.pop, key))
    return segment


def _new_segment(nbytes: int) -> Segment:
    """Linux has files that are only memory, and that a container's small /dev/shm cannot limit."""
    in_memory = hasattr(os, "memfd_create")
    with open(os.memfd_create("tensors"), "r+b") if in_memory else tempfile.TemporaryFile() as file:
        return segment_of(file.fileno(), max(nbytes, 1))


def bytes_in(segment: Segment, start: int, nbytes: int, writable: bool = True) -> Tensor:
    """A part of a segment, as a uint8 tensor with a storage of its own."""
    piece = SharedPiece(segment, start, nbytes, writable)
    address = segment.address + start
    return borrow(piece, address, (nbytes,), (1,), HOST_TYPES[dtypes.uint8], writable)


def share(tensors: Iterable[Tensor]) -> None:
    """Move the storages of host tensors into one new segment, unless they are shared already."""
    groups = find_viewers(each for each in tensors if piece_of(each._storage) is None)
    if not groups:
        return
    sizes = [viewers[0]._storage.nbytes for viewers in groups]
    *starts, total = accumulate([size + -size % LINE for size in sizes], initial=0)
    segment = _new_segment(total)
    for viewers, start, size in zip(groups, starts, sizes):
        piece = bytes_in(segment, start, size, viewers[0]._storage.writable)
        move(viewers, piece._storage, size)


class SharedElements:
    """What a pickle holds of a shared tensor: a copy, unless `multiprocessing` is sending it."""

    def __init__(self, tensor: Tensor, copy: Callable[[], bytes]) -> None:
        self.tensor = tensor
        self.copy = copy

    def __reduce__(self) -> tuple[Any, ...]:
        return bytearray, (self.copy(),)


def _send_elements(elements: SharedElements) -> tuple[Any, ...]:
    tensor, layout = elements.tensor, elements.tensor._layout
    piece, offset = piece_of(tensor._storage), tensor._address - tensor._storage.address
    return _receive_elements, (piece, offset, layout.shape, layout.strides, tensor.dtype)


def _receive_elements(raw: Tensor, offset: int, shape: Any, strides: Any, of: Any) -> Tensor:
    return assemble(raw._storage, raw._address + offset, strided(shape, strides), HOST_TYPES[of])


def _send_segment(segment: Segment) -> tuple[Any, ...]:
    ticket = reduction.DupFd(segment.descriptor)
    return _receive_segment, (ticket, len(segment.memory), segment.filename)


def _receive_segment(ticket: Any, nbytes: int, filename: str | None) -> Segment:
    with open(ticket.detach(), "r+b") as file:
        return segment_of(file.fileno(), nbytes, filename)


if hasattr(reduction, "DupFd"):  # Windows cannot send a descriptor, and so sends a copy
    reduction.register(SharedElements, _send_elements)
    reduction.register(SharedPiece, lambda piece: (bytes_in, tuple(piece)))
    reduction.register(Segment, _send_segment)
