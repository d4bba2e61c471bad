"""The methods that give a tensor another window, or other memory."""

from ..._core import formats
from ..._core.arguments import Ints, type_name
from ..._core.formats import memory_format as MemoryFormat
from ..._core.layout import row_major
from ..._core.tensor_types import same_device, same_dtype
from ..._dispatch.relocation import is_resizable, length_of, resize_storage
from ..._tensor.tensor import Tensor, allocate, assemble
from ..arguments import Shape
from ..declaration import method, op
from ..manipulation.views import as_strided
from ..storage.base import StorageBase
from .modes import uninitialised


def _become(tensor: Tensor, other: Tensor) -> Tensor:
    tensor._storage, tensor._address, tensor._layout = other._storage, other._address, other._layout
    tensor._base = None
    return tensor


@method
def resize_(self: Tensor, size: Shape, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """Take a dense shape, from the same place in the storage. New elements are not initialised.

    If the storage is too small, it grows, and the tensor's views follow it to its new memory.
    """
    if memory_format is None and size == self._layout.shape:
        return self
    layout = formats.in_format(size, memory_format or formats.contiguous_format, "resize_")
    width, length = self._type.width, length_of(self._storage)
    start = max(self._address - self._storage.address, 0)  # an empty view may lie before it
    end = start + layout.numel * width
    if layout.numel and end > length:
        if not (self._layout.numel or is_resizable(self._storage)):  # it has nothing to lose
            return _become(self, uninitialised(allocate(layout, self._type)))
        resize_storage(self, end, "resize_")
        added = (end - max(length, start)) // width
        first_added = self._storage.address + end - added * width
        uninitialised(assemble(self._storage, first_added, row_major((added,)), self._type))
    self._address, self._layout = self._storage.address + start, layout
    return self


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
    source: Tensor | StorageBase | None = None,
    storage_offset: int = 0,
    size: Ints | None = None,
    stride: Ints | None = None,
) -> Tensor:
    """Become a view of another tensor, of a storage or of a part of either; or else empty."""
    ttype = self._type
    if isinstance(source, StorageBase):
        source = source._for_tensor(ttype.dtype, "set_")
    elif source is None:
        source = allocate(row_major((0,)), ttype)
    elif not isinstance(source, Tensor):
        raise TypeError(f"set_(): expected a Tensor or a storage, got {type_name(source)}")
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
