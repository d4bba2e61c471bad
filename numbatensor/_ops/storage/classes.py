"""`UntypedStorage`, which is bytes, and `TypedStorage`, which reads those as one dtype."""

import mmap
import os
import sys
from collections.abc import Sequence
from functools import partialmethod
from typing import Any, Self

import numpy as np

from ..._core import dtypes
from ..._core.arguments import integer, type_name
from ..._core.devices import DeviceLike
from ..._core.dtypes import as_dtype
from ..._core.dtypes import dtype as DType
from ..._core.layout import row_major
from ..._dispatch.copying import clone_of, convert, copy_into
from ..._dispatch.host import borrow, from_numpy, item
from ..._dispatch.relocation import handle_of, register
from ..._tensor.sharing import Lease
from ..._tensor.tensor import Tensor, allocate, bytes_at
from ..._tensor.types import HOST_TYPES, types_on
from ..creation.array_likes import is_integer
from ..creation.data import tensor as tensor_of
from .base import StorageBase

Path = str | os.PathLike[str]


class _Convertible(StorageBase):
    def _cast(self, to: DType) -> "TypedStorage":
        """A copy, with each element converted to a dtype."""
        elements = self._as_tensor()
        return typed_of(convert(elements, elements._type.siblings[to], copy=True))


# fmt: off
_CASTS = {
    "bool": dtypes.bool_, "byte": dtypes.uint8, "char": dtypes.int8, "short": dtypes.int16,
    "int": dtypes.int32, "long": dtypes.int64, "half": dtypes.float16, "bfloat16": dtypes.bfloat16,
    "float": dtypes.float32, "double": dtypes.float64, "complex_float": dtypes.complex64,
    "complex_double": dtypes.complex128, **{of._name: of for of in dtypes.FLOAT8},
}
# fmt: on
for _name, _dtype in _CASTS.items():
    setattr(_Convertible, _name, partialmethod(_Convertible._cast, _dtype))


def _new_elements(op: str, source: Any, of: DType, device: DeviceLike | None) -> Tensor:
    """A vector of so many uninitialised elements, or of a sequence's."""
    if is_integer(source):
        return allocate(row_major((integer(source, op),)), types_on(device)[of])
    if not isinstance(source, Sequence) or isinstance(source, str):
        raise TypeError(f"{op}(): expected a size or a sequence, got {type_name(source)}")
    elements = tensor_of(list(source), dtype=of, device=device)
    if elements.ndim != 1:
        raise TypeError(f"{op}(): expected a flat sequence, got the shape {list(elements.shape)}")
    return elements


def _low_byte(value: Any, op: str) -> int:
    if not hasattr(value, "__index__"):
        raise RuntimeError(f"{op}(): the elements are bytes, so expected an int, got {value!r}")
    return int(value.__index__()) & 0xFF


class UntypedStorage(_Convertible):
    """The bytes that tensors view. It takes a number of bytes, or a sequence of them."""

    _dtype = dtypes.uint8

    def __init__(
        self, size: int | Sequence[int] = 0, /, *, device: DeviceLike | None = None
    ) -> None:
        if isinstance(size, Sequence):
            size = [_low_byte(each, "UntypedStorage") for each in size]
        self._hold(_new_elements("UntypedStorage", size, dtypes.uint8, device))

    def _hold(self, tensor: Tensor) -> Self:
        self._anchor = bytes_at(tensor, tensor._storage.address, 0)
        return register(self, tensor._storage)

    def _like(self, tensor: Tensor) -> Any:
        return untyped_of(tensor)

    def _element(self, value: Any, op: str) -> bytes:
        return bytes([_low_byte(value, op)])

    def untyped(self) -> "UntypedStorage":
        """Itself."""
        return self

    def type(self) -> str:
        """The name of the class."""
        return "torch.storage.UntypedStorage"

    def new(self) -> "UntypedStorage":
        """An empty storage on the same device."""
        return UntypedStorage(device=self.device)

    def __getitem__(self, key: Any) -> Any:
        """A byte; or a storage that shares a range of this one's memory."""
        part = self._part(key)
        if not isinstance(key, slice):
            return item(part)
        whole = part._storage
        return untyped_of(
            borrow(Lease(whole), part._address, part.shape, (1,), part._type, whole.writable)
        )

    def byteswap(self, dtype: DType) -> None:
        """Reverse the bytes of each number, in place, taking the elements to be of this dtype."""
        width = as_dtype(dtype, "byteswap").to_real().itemsize
        if self.nbytes() % width:
            raise RuntimeError(f"byteswap(): {self.nbytes()} bytes are not whole {dtype} elements")
        numbers = self._as_tensor().view(self.nbytes() // width, width)
        copy_into(numbers, numbers.flip(1))

    @staticmethod
    def from_buffer(
        buffer: Any,
        byte_order: str | None = None,
        count: int = -1,
        offset: int = 0,
        dtype: Any = None,
    ) -> "UntypedStorage":
        """A copy of `count` elements of a buffer, whose `byte_order` is native, big or little."""
        of = as_dtype(dtype, "from_buffer")
        if of.itemsize > 1 and byte_order not in ("native", "big", "little"):
            raise ValueError(
                f"from_buffer(): {of} needs the byte_order 'native', 'big' or 'little', "
                f"got {byte_order!r}"
            )
        raw = np.frombuffer(buffer, np.uint8)
        count, offset = integer(count, "from_buffer"), integer(offset, "from_buffer")
        room, odd = divmod(len(raw) - offset, of.itemsize)
        if not 0 <= offset <= len(raw) or count > room or (count < 0 and odd):
            raise ValueError(
                f"from_buffer(): a buffer of {len(raw)} bytes does not hold "
                f"{'whole' if count < 0 else count} elements of {of} from offset {offset}"
            )
        raw = raw[offset:][: (room if count < 0 else count) * of.itemsize]
        storage = untyped_of(clone_of(from_numpy(raw != 0 if of is dtypes.bool_ else raw)))
        if of.itemsize > 1 and byte_order not in ("native", sys.byteorder):
            storage.byteswap(of)
        return storage

    @staticmethod
    def from_file(filename: Path, shared: bool = False, nbytes: int = 0) -> "UntypedStorage":
        """The first bytes of a file, mapped.

        If it is `shared`, writes reach the file, which is made or lengthened as needed.
        """
        return untyped_of(map_file(os.fspath(filename), shared, integer(nbytes, "from_file")))

    def __reduce__(self) -> tuple[Any, ...]:
        return Tensor.untyped_storage, (self._as_tensor(),)

    def __repr__(self) -> str:
        return self._listing(f"UntypedStorage(device={self.device})")


def map_file(filename: str, shared: bool, nbytes: int) -> Tensor:
    """The start of a file, as a uint8 tensor."""
    if nbytes < 0:
        raise RuntimeError(f"from_file(): the size cannot be negative, got {nbytes} bytes")
    if not nbytes:
        return allocate(row_major((0,)), HOST_TYPES[dtypes.uint8])
    try:
        with open(
            filename, "r+b" if shared else "rb", opener=_creating if shared else None
        ) as file:
            if shared:
                from ..._dispatch.segments import bytes_in, segment_of

                return bytes_in(segment_of(file.fileno(), nbytes, filename), 0, nbytes)
            if os.fstat(file.fileno()).st_size < nbytes:
                raise RuntimeError(f"from_file(): {filename} does not hold {nbytes} bytes")
            pages = mmap.mmap(file.fileno(), nbytes, access=mmap.ACCESS_COPY)
    except OverflowError:
        raise RuntimeError(f"from_file(): no file can hold {nbytes} bytes") from None
    return from_numpy(np.frombuffer(pages, np.uint8))


def _creating(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT, 0o600)


class TypedStorage(_Convertible):
    """An `UntypedStorage`, read as elements of one dtype. It takes their number, or a sequence."""

    def __init__(
        self,
        *args: Any,
        wrap_storage: UntypedStorage | None = None,
        dtype: DType | None = None,
        device: DeviceLike | None = None,
        _internal: bool = False,  # PyTorch's switch for a warning, which some loaders pass
    ) -> None:
        if len(args) > 1:
            raise RuntimeError(f"TypedStorage(): expected one size or sequence, got {len(args)}")
        if wrap_storage is not None and (args or dtype is None or device is not None):
            raise RuntimeError("TypedStorage(): wrap_storage takes a dtype, and nothing else")
        if not isinstance(wrap_storage, UntypedStorage | None):
            raise TypeError(
                f"TypedStorage(): wrap_storage must be untyped, not {type_name(wrap_storage)}"
            )
        of = dtypes.get_default_dtype() if dtype is None else as_dtype(dtype, "TypedStorage")
        if wrap_storage is None:
            elements = _new_elements("TypedStorage", args[0] if args else 0, of, device)
            wrap_storage = untyped_of(elements)
        self.dtype = of
        self._untyped_storage = wrap_storage

    @property
    def _anchor(self) -> Tensor:  # type: ignore[override]
        return self._untyped_storage._anchor

    @property
    def _dtype(self) -> DType:  # type: ignore[override]
        return self.dtype

    def _like(self, tensor: Tensor) -> Any:
        return TypedStorage(wrap_storage=untyped_of(tensor), dtype=self.dtype)

    def untyped(self) -> UntypedStorage:
        """The same memory, as bytes."""
        return self._untyped_storage

    def type(self) -> str:
        """The name of the classic class for this dtype and device, as `'torch.FloatStorage'`."""
        if self.dtype not in dtypes.WITH_STORAGE_CLASS:
            return "torch.storage.TypedStorage"
        return f"torch.{'cuda.' * self.is_cuda}{self.dtype._classic_name}Storage"

    def __reduce__(self) -> tuple[Any, ...]:
        return Tensor.storage, (self._as_tensor(),)

    def __repr__(self) -> str:
        return self._listing(f"TypedStorage(dtype={self.dtype}, device={self.device})")


UntypedStorage.__module__ = TypedStorage.__module__ = "numbatensor"


def untyped_of(tensor: Tensor) -> UntypedStorage:
    """A tensor's storage. It is the same object for as long as the program holds it."""
    handle: UntypedStorage | None = handle_of(tensor._storage)
    return object.__new__(UntypedStorage)._hold(tensor) if handle is None else handle


def typed_of(tensor: Tensor) -> TypedStorage:
    return TypedStorage(wrap_storage=untyped_of(tensor), dtype=tensor._type.dtype)
