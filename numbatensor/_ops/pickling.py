"""Pickle and copy. A pickle holds a tensor's own elements, never the rest of its storage."""

import copy
from pickle import PickleBuffer
from typing import Any

import numpy as np

from .._backends.cpu.runtime.memory import BorrowedStorage
from .._core import dtypes, formats
from .._core.layout import row_major, strided
from .._dispatch.copying import clone
from .._tensor.tensor import Tensor, allocate, assemble, host_array
from .._tensor.types import HOST_TYPES, types_on
from .classic import new_tensor
from .conversion import convert, cpu


def _bytes_of(tensor: Tensor, address: int, nbytes: int) -> Tensor:
    return assemble(
        tensor._storage, address, row_major((nbytes,)), tensor._type.siblings[dtypes.uint8]
    )


def reduce(self: Tensor, protocol: Any) -> tuple[Any, ...]:
    dense = cpu(self if formats.is_dense(self._layout) else clone(self))
    raw = host_array(_bytes_of(dense, dense._address, dense.nbytes))
    data = PickleBuffer(raw) if protocol >= 5 else raw.tobytes()  # type: ignore[arg-type]
    layout = dense._layout
    arguments = self.dtype._name, layout.shape, layout.strides, str(self.device), data
    if type(self) is not Tensor:
        return _rebuild_tensor_v1, (*arguments, type(self)), vars(self) or None
    return _rebuild_tensor_v1, arguments, vars(self) or None


def _rebuild_tensor_v1(
    dtype: str, shape: Any, strides: Any, device: str, data: Any, cls: type[Tensor] = Tensor
) -> Tensor:
    """Stored pickles call this by name, so its name and arguments can never change.

    `data` holds the elements without gaps, little-endian. A writable buffer is used as it is.
    """
    layout, ttype = strided(tuple(shape), tuple(strides)), HOST_TYPES[dtypes.BY_NAME[dtype]]
    raw = np.frombuffer(data, np.uint8)
    if (
        min(shape, default=0) < 0
        or not formats.is_dense(layout)
        or len(raw) != layout.numel * ttype.width
    ):
        raise ValueError(f"a pickled tensor is damaged: {len(raw)} bytes for {dtype} in {layout}")
    if raw.flags.writeable and len(raw):
        storage = BorrowedStorage(raw.ctypes.data, len(raw), True, raw)
        tensor = assemble(storage, storage.address, layout, ttype)
    else:
        tensor = allocate(layout, ttype)
        host_array(_bytes_of(tensor, tensor._address, len(raw)))[:] = raw
    return new_tensor(cls, convert(tensor, types_on(device)[ttype.dtype]))


_rebuild_tensor_v1.__module__ = "numbatensor"


def shallow_copy(self: Tensor) -> Tensor:
    result = new_tensor(type(self), self)
    vars(result).update(vars(self))
    return result


def deep_copy(self: Tensor, memo: dict[Any, Any]) -> Tensor:
    """It copies the whole storage, once, so that tensors which shared memory still do."""
    storage = self._storage
    key = "storage", id(storage)
    if key not in memo:
        memo[key] = clone(_bytes_of(self, storage.address, storage.nbytes)), storage
    twin = memo[key][0]
    result = memo[id(self)] = shallow_copy(self)
    result._storage = twin._storage
    result._address = twin._address + self._address - storage.address
    vars(result).update(copy.deepcopy(vars(self), memo))
    return result
