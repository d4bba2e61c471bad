"""PyTorch's zip checkpoint: a pickle whose tensors are views of storages, each a member."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.layout import row_major, strided
from .._core.overlap import extent
from .._dispatch.copying import convert
from .._tensor.tensor import Tensor, assemble, host_array
from .._tensor.types import HOST_TYPES
from . import allowed
from .allowed import expect
from .limits import BadFile, counts, quoted
from .source import Source
from .unpickler import Builder, Unpickler
from .zip_reader import ZipReader

Place = Callable[[Tensor, str], Tensor]
"""Given a storage as a flat host tensor, and the device it was saved from, the one to use."""


def read(source: Source, place: Place, encoding: str) -> Any:
    archive = ZipReader(source)
    if "constants.pkl" in archive:
        raise BadFile("it is a TorchScript program; save its state_dict() with torch.save")
    if "byteorder" in archive and (order := archive.read("byteorder")) != b"little":
        raise BadFile(f"its byte order is {quoted(order)}; save it on a little-endian machine")
    tensors = _Tensors(archive, place)
    return Unpickler(archive.read("data.pkl"), tensors.find, tensors.fetch, encoding).load()


class _Tensors:
    """A checkpoint's storages, each a flat tensor, and the only way to make a view of one."""

    def __init__(self, archive: ZipReader, place: Place) -> None:
        self._archive, self._place = archive, place
        self._by_key: dict[str, Tensor] = {}
        self._identities: set[int] = set()
        self._resolved: dict[tuple[int, dtypes.dtype, bool, bool], Tensor] = {}

    def find(self, name: str) -> Any:
        if name in ("torch._utils._rebuild_tensor", "torch._utils._rebuild_tensor_v2"):
            return Builder(name, self._typed)
        if name == "torch._utils._rebuild_tensor_v3":
            return Builder(name, self._untyped)
        return allowed.find(name)

    def fetch(self, identity: Any) -> Tensor:
        tag, cls, key, location, count = expect(identity, tuple)
        if expect(tag, str) != "storage" or expect(cls, Builder).name not in allowed.STORAGE_DTYPES:
            raise BadFile("its pickle refers to something outside itself that is not a storage")
        of = allowed.STORAGE_DTYPES[cls.name]
        (count,) = counts([count], "a storage's size")
        if expect(key, str) not in self._by_key:
            storage = self._archive.storage(f"data/{key}", count * of.itemsize)
            flat = assemble(storage, storage.address, row_major((count,)), HOST_TYPES[of])
            self._by_key[key] = flat = self._place(flat, expect(location, str))
            self._identities.add(id(flat))
        flat = self._by_key[key]
        if flat.dtype is of and flat._layout.numel == count:
            return flat
        if count or flat.nbytes:
            raise BadFile(f"the storage {quoted(key)} is given two different types or sizes")
        # PyTorch lets an empty storage have several dtypes.
        return assemble(flat._storage, flat._address, flat._layout, flat._type.siblings[of])

    def _typed(self, flat: Any, offset: Any, shape: Any, strides: Any, *rest: Any) -> Tensor:
        """The rest are `requires_grad`, the backward hooks, and perhaps flags."""
        return self._view(flat, expect(flat, Tensor).dtype, offset, shape, strides, *rest[2:4])

    def _untyped(self, flat: Any, offset: Any, shape: Any, strides: Any, *rest: Any) -> Tensor:
        """The rest are `requires_grad`, the backward hooks, the dtype, and perhaps flags."""
        return self._view(flat, expect(rest[2], dtypes.dtype), offset, shape, strides, *rest[3:5])

    def _view(
        self, flat: Any, of: dtypes.dtype, offset: Any, shape: Any, strides: Any, flags: Any = None
    ) -> Tensor:
        if expect(flat, Tensor).nbytes and id(flat) not in self._identities:
            raise BadFile("its pickle has a tensor where a storage belongs")
        (offset,) = counts([offset], "a storage offset")
        shape, strides = counts(shape, "a shape"), counts(strides, "strides")
        if len(shape) != len(strides):
            raise BadFile(f"a tensor has the shape {list(shape)} and the strides {list(strides)}")
        try:
            layout = strided(shape, strides)
        except RuntimeError as error:
            raise BadFile(str(error)) from None
        if flags is not None and expect(flags, dict) and flat.nbytes:
            flat = self._resolve(flat, of, flags)
        if (offset + extent(layout)[1]) * of.itemsize > flat.nbytes:
            if layout.numel:
                raise BadFile(
                    f"a {of} tensor at offset {offset} with {layout} reaches outside its storage "
                    f"of {flat.nbytes} bytes"
                )
            offset = 0
        address = flat._address + offset * of.itemsize
        return assemble(flat._storage, address, layout, flat._type.siblings[of])

    def _resolve(self, flat: Tensor, of: dtypes.dtype, flags: dict[Any, Any]) -> Tensor:
        """PyTorch conjugates and negates lazily, and saves a flag in place of the result."""
        if flags.keys() - {"conj", "neg"} or not of.is_signed:
            raise BadFile(f"a {of} tensor has flags that are not supported")
        conjugate, negate = (expect(flags.get(name, False), bool) for name in ("conj", "neg"))
        key = id(flat), of, conjugate, negate
        if key not in self._resolved:
            layout, ttype = row_major((flat.nbytes // of.itemsize,)), flat._type.siblings[of]
            whole = assemble(flat._storage, flat._address, layout, ttype)
            result = convert(-whole if negate else whole, HOST_TYPES[of], copy=not negate)
            if conjugate and of.is_complex:
                np.conjugate(host_array(result), out=host_array(result))
            self._resolved[key] = convert(result, ttype)
        return self._resolved[key]
