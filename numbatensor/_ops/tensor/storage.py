"""A tensor's storage, and the methods that give it another window or other memory."""

import os
from typing import Any

import numpy as np

from ..._core import dtypes, formats
from ..._core.arguments import Ints, integer, type_name
from ..._core.devices import DeviceLike
from ..._core.devices import device as Device
from ..._core.formats import memory_format as MemoryFormat
from ..._core.layout import row_major
from ..._core.tensor_types import same_device, same_dtype
from ..._dispatch.host import borrow, from_numpy
from ..._dispatch.outputs import grow_view
from ..._tensor.sharing import Lease
from ..._tensor.tensor import Tensor, allocate, storage_bytes
from ..._tensor.types import types_on
from ..arguments import Shape
from ..declaration import method, op
from ..manipulation.views import as_strided


class UntypedStorage:
    """The bytes that tensors view. Two are equal if they are the same memory."""

    def __init__(self, size: int = 0, /, *, device: DeviceLike | None = None) -> None:
        layout = row_major((integer(size, "UntypedStorage"),))
        self._bytes = allocate(layout, types_on(device)[dtypes.uint8])

    @classmethod
    def _on(cls, raw: Tensor) -> "UntypedStorage":
        storage = object.__new__(cls)
        storage._bytes = raw
        return storage

    @classmethod
    def from_file(cls, filename: str, shared: bool = False, nbytes: int = 0) -> "UntypedStorage":
        """The first bytes of a file, mapped. Writes reach the file only if it is `shared`."""
        if not 0 <= integer(nbytes, "from_file") <= os.path.getsize(filename):
            raise RuntimeError(f"from_file(): {filename} does not hold {nbytes} bytes")
        mode: Any = "r+" if shared else "c"
        return (
            cls._on(from_numpy(np.memmap(filename, mode=mode, shape=nbytes))) if nbytes else cls()
        )

    def __getitem__(self, key: int | slice) -> "int | UntypedStorage":
        """A byte; or a storage that shares a range of this one's memory."""
        if not isinstance(key, slice):
            return int(self._bytes[integer(key, "UntypedStorage")])
        if key.step not in (None, 1):
            raise RuntimeError(f"a slice of a storage needs a step of 1, got {key.step}")
        part, whole = self._bytes[key], self._bytes._storage
        return self._on(
            borrow(Lease(whole), part._address, part.shape, (1,), part._type, whole.writable)
        )

    @property
    def device(self) -> Device:
        """Where the memory is."""
        return self._bytes.device

    def untyped(self) -> "UntypedStorage":
        """Itself."""
        return self

    def data_ptr(self) -> int:
        """The address of the first byte; 0 if there is none."""
        return self._bytes.data_ptr()

    def nbytes(self) -> int:
        """The number of bytes."""
        return self._bytes.nbytes

    size = __len__ = nbytes

    def element_size(self) -> int:
        """Always 1."""
        return 1

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UntypedStorage) and other._bytes._storage is self._bytes._storage

    def __hash__(self) -> int:
        return id(self._bytes._storage)

    def __repr__(self) -> str:
        return f"[torch.storage.UntypedStorage(device={self.device}) of size {len(self)}]"


UntypedStorage.__module__ = "numbatensor"


@method
def untyped_storage(self: Tensor) -> UntypedStorage:
    """All the memory that this tensor shares with its views."""
    return UntypedStorage._on(storage_bytes(self))


def _become(tensor: Tensor, other: Tensor) -> Tensor:
    tensor._storage, tensor._address, tensor._layout = other._storage, other._address, other._layout
    return tensor


@method
def resize_(self: Tensor, size: Shape, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """Take a dense shape, from the same place in the storage. New elements are not initialised.

    If the storage is too small, the tensor gets a larger copy, which earlier views do not follow.
    """
    if memory_format is None and size == self._layout.shape:
        return self
    layout = formats.in_format(size, memory_format or formats.contiguous_format, "resize_")
    return _become(self, grow_view(self, layout, "resize_"))


@op
def resize_as_(
    input: Tensor, the_template: Tensor, *, memory_format: MemoryFormat | None = None
) -> Tensor:
    """`resize_` to another tensor's shape."""
    if memory_format is formats.preserve_format:
        memory_format = formats.suggested_format(the_template._layout)
    return resize_(input, the_template._layout.shape, memory_format=memory_format)


@method
def set_(
    self: Tensor,
    source: Tensor | UntypedStorage | None = None,
    storage_offset: int = 0,
    size: Ints | None = None,
    stride: Ints | None = None,
) -> Tensor:
    """Become a view of another tensor, of a storage or of a part of either; or else empty."""
    ttype = self._type
    if isinstance(source, UntypedStorage):
        raw = source._bytes
        same_device("set_", (ttype, raw._type))
        source = raw[: len(raw) - len(raw) % ttype.width].view(ttype.dtype)
    elif source is None:
        source = allocate(row_major((0,)), ttype)
    elif not isinstance(source, Tensor):
        raise TypeError(f"set_(): expected a Tensor or an UntypedStorage, got {type_name(source)}")
    same_device("set_", (ttype, source._type))
    same_dtype("set_", ttype, source._type)
    if size is None:
        if storage_offset or stride is not None:
            raise TypeError("set_(): an offset or strides need a size")
        return _become(self, source)
    if storage_offset < 0 or not source.is_contiguous():
        raise RuntimeError("set_(): a size needs a contiguous source, and an offset from 0")
    start = source.storage_offset() + storage_offset
    strides = row_major(size).strides if stride is None else stride
    return _become(self, as_strided(source, size, strides, start))


@method
def is_set_to(self: Tensor, tensor: Tensor) -> bool:
    """Whether both are the same window onto the same storage."""
    mine, theirs = ((x._address, x._layout.shape, x._layout.strides) for x in (self, tensor))
    return self._storage is tensor._storage and mine == theirs
