"""What typed and untyped storages have in common: each is a flat run of elements."""

import copy
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self

from ..._core import dtypes
from ..._core.arguments import integer, type_name
from ..._core.devices import DeviceLike
from ..._core.devices import device as Device
from ..._core.dtypes import dtype as DType
from ..._core.layout import check_bytes, row_major
from ..._core.numbers import as_number, pack_checked
from ..._dispatch.copying import clone_of, convert, copy_into, fill
from ..._dispatch.host import item, readable
from ..._dispatch.relocation import is_resizable, length_of, resize_storage
from ..._tensor.sharing import piece_of
from ..._tensor.tensor import Tensor, assemble, view_of
from ..._tensor.types import types_on

if TYPE_CHECKING:
    from .classes import UntypedStorage

_ELEMENTS_PER_READ = 1 << 16
"""Iteration reads so many at a time, and so holds little however large the storage is."""


class StorageBase:
    _anchor: Tensor
    """An empty uint8 tensor on the memory. Like any tensor, it follows when that is moved."""
    _dtype: DType

    def untyped(self) -> "UntypedStorage":
        """The same memory, as bytes."""
        raise NotImplementedError

    def _like(self, tensor: Tensor) -> Self:
        """The storage of a tensor, with the class and the dtype of this one."""
        raise NotImplementedError

    def _as_tensor(self, of: DType | None = None) -> Tensor:
        """A vector on the memory. Bytes at the end that make no whole element are left out."""
        storage, of = self._anchor._storage, of or self._dtype
        if self.device.type == "cuda" and storage.address % of.itemsize:  # a slice can be
            raise RuntimeError(f"a GPU cannot read {of} from a misaligned storage; clone() it")
        layout = row_major((length_of(storage) // of.itemsize,))
        return assemble(storage, storage.address, layout, self._anchor._type.siblings[of])

    def _for_tensor(self, of: DType, op: str) -> Tensor:
        """`_as_tensor` for a program, which may not read a typed storage as another dtype."""
        if self.untyped() is not self and of is not self._dtype:
            raise RuntimeError(
                f"{op}(): Expected a Storage of type {of} or an UntypedStorage, got one of "
                f"{self._dtype}; call .untyped() to reinterpret its bytes"
            )
        return self._as_tensor(of)

    @property
    def device(self) -> Device:
        """Where the memory is."""
        return self._anchor.device

    @property
    def is_cuda(self) -> bool:
        """Whether the memory is on a GPU."""
        return self.device.type == "cuda"

    is_sparse = False

    @property
    def filename(self) -> str | None:
        """The file that writes reach, if `from_file` made this with `shared=True`."""
        piece = piece_of(self._anchor._storage)
        return piece.segment.filename if piece else None

    @property
    def _cdata(self) -> int:
        """A number that only storages of the same memory have in common, to key a dict by."""
        return id(self._anchor._storage)

    def get_device(self) -> int | None:
        """The index of the GPU, or None."""
        return self.device.index

    def data_ptr(self) -> int:
        """The address of the first byte; 0 if there is none."""
        return self._as_tensor(dtypes.uint8).data_ptr()

    def nbytes(self) -> int:
        """The number of bytes."""
        return length_of(self._anchor._storage)

    def element_size(self) -> int:
        """The size of one element in bytes."""
        return self._dtype.itemsize

    def size(self) -> int:
        """The number of elements."""
        return self.nbytes() // self._dtype.itemsize

    __len__ = size

    def __sizeof__(self) -> int:
        return object.__sizeof__(self) + self.nbytes()

    # Elements

    def _values(self) -> Tensor:
        if self._anchor.is_meta:
            raise NotImplementedError("a storage on the device 'meta' has a size but no elements")
        return self._as_tensor()

    def _part(self, key: Any) -> Tensor:
        """The view of one element, or of a slice."""
        whole, size = self._values(), self.size()
        if isinstance(key, slice):
            start, stop, step = key.indices(size)
            if step != 1:
                raise RuntimeError(f"a slice of a storage needs a step of 1, got {step}")
            return view_of(whole, row_major((max(stop - start, 0),)), start)
        index = integer(key, "storage[]")
        if not -size <= index < size:
            raise IndexError(f"index {index} out of range for storage of size {size}")
        return view_of(whole, row_major(()), index % size)

    def _element(self, value: Any, op: str) -> bytes:
        """The bytes of a number."""
        plain = as_number(item(value) if isinstance(value, Tensor) else value)
        if plain is None:
            raise RuntimeError(f"{op}(): cannot set items of a storage to a {type_name(value)}")
        return pack_checked(op, plain, self._dtype, True)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            raise RuntimeError("only an UntypedStorage has slices; call .untyped() first")
        return item(self._part(key))

    def __setitem__(self, key: int | slice, value: Any) -> None:
        element = self._element(value, "setitem")
        if (part := self._part(key))._layout.numel:
            fill(part, element)

    def __iter__(self) -> Iterator[Any]:
        for start in range(0, self.size(), _ELEMENTS_PER_READ):
            yield from readable(self._part(slice(start, start + _ELEMENTS_PER_READ))).tolist()

    def tolist(self) -> list[Any]:
        """The elements as Python numbers."""
        return list(readable(self._values()).tolist())

    def fill_(self, value: Any) -> Self:
        """Set every element to one number."""
        element = self._element(value, "fill_")
        if self.size():
            fill(self._as_tensor(), element)
        return self

    def copy_(self, source: "StorageBase", non_blocking: bool | None = None) -> Self:
        """Take the bytes of another storage of the same size, whatever its dtype and device."""
        if not isinstance(source, StorageBase):
            raise TypeError(f"copy_(): expected a storage, got {type_name(source)}")
        if source.nbytes() != self.nbytes():
            raise RuntimeError(
                f"copy_(): size does not match: this storage has {self.nbytes()} bytes, and the "
                f"source {source.nbytes()}; resize_() one of them"
            )
        copy_into(self._as_tensor(dtypes.uint8), source._as_tensor(dtypes.uint8))
        return self

    def _listing(self, title: str) -> str:
        lines = "..." if self._anchor.is_meta else " " + "\n ".join(map(str, self))
        return f"{lines}\n[torch.storage.{title} of size {self.size()}]"

    # Copies

    def clone(self) -> Self:
        """A copy in new memory."""
        return self._like(clone_of(self._as_tensor(dtypes.uint8)))

    __copy__ = clone

    def __deepcopy__(self, memo: dict[Any, Any]) -> Self:
        """Tensors that are copied along with it view the copy."""
        return self._like(copy.deepcopy(self._anchor, memo))

    def to(self, *, device: DeviceLike, non_blocking: bool = False) -> Self:
        """The storage on a device: itself if it is there, and otherwise a copy."""
        raw = self._as_tensor(dtypes.uint8)
        moved = convert(raw, types_on(device)[dtypes.uint8])
        return self if moved is raw else self._like(moved)

    def cpu(self) -> Self:
        """The storage in host memory."""
        return self.to(device="cpu")

    def cuda(self, device: DeviceLike | None = None, non_blocking: bool = False) -> Self:
        """The storage in the memory of a GPU."""
        raw = self._as_tensor(dtypes.uint8)
        moved = raw.cuda(device)
        return self if moved is raw else self._like(moved)

    def is_pinned(self, device: object = None) -> bool:
        """Always False: there is no pinned memory."""
        return False

    def pin_memory(self, device: DeviceLike | None = None) -> Self:
        """A copy of a storage of the host, in ordinary memory."""
        return self._like(self._as_tensor(dtypes.uint8).pin_memory())

    # Moves, which every tensor on the storage follows

    def resizable(self) -> bool:
        """False if the memory is borrowed from another library, mapped or shared."""
        return is_resizable(self._anchor._storage)

    def resize_(self, size: int) -> Self:
        """Take another number of elements. New ones, and any that are cut off, lose their values.

        A tensor that reaches beyond the new end stays safe to use, and is whole again once the
        storage has grown back.
        """
        nbytes = integer(size, "resize_") * self._dtype.itemsize
        if nbytes < 0:
            raise RuntimeError(f"resize_(): the size of a storage cannot be negative, got {size}")
        check_bytes(nbytes)
        resize_storage(self._anchor, nbytes, "resize_")
        return self

    def is_shared(self) -> bool:
        """Whether other processes can be given the memory itself."""
        return self._anchor.is_shared()

    def share_memory_(self) -> Self:
        """Move to memory that other processes can share, as `Tensor.share_memory_` does."""
        self._anchor.share_memory_()
        return self
