"""Pickle and copy. A pickle holds a tensor's own elements, never the rest of its storage."""

import copy
from pickle import PickleBuffer
from typing import Any

import numpy as np

from .._backends.cpu.runtime.memory import BorrowedStorage
from .._core import dtypes, formats
from .._core.layout import Layout, strided
from .._dispatch.copying import clone_of, convert, on_host
from .._ops.creation.classic import construct
from .._ops.declaration import method
from .._tensor.sharing import piece_of
from .._tensor.tensor import Tensor, allocate, assemble, bytes_at, host_array, storage_bytes
from .._tensor.types import HOST_TYPES, types_on


@method
def __getstate__(self: Tensor) -> Any:
    """The attributes that the program added, in the form that `object.__getstate__` gives."""
    attributes = dict(vars(self)) or None
    if type(self) is Tensor:
        return attributes
    slots: dict[str, Any]
    _, slots = object.__getstate__(self)  # type: ignore[misc]
    added = {name: value for name, value in slots.items() if name not in Tensor.__slots__}
    return (attributes, added) if added else attributes


def restore_state(made: Any, state: Any) -> None:
    """Give a copy what `__getstate__` took from the original, as unpickling does."""
    if state is None:
        return
    if hasattr(type(made), "__setstate__"):
        made.__setstate__(state)
        return
    attributes, slots = state if isinstance(state, tuple) else (state, None)
    if attributes:
        vars(made).update(attributes)
    for name, value in (slots or {}).items():
        setattr(made, name, value)


@method
def __reduce_ex__(self: Tensor, protocol: Any) -> tuple[Any, ...]:
    layout = (
        self._layout if formats.is_dense(self._layout) else formats.like(self._layout, None, "")
    )
    data: Any
    if piece_of(self._storage) is not None:
        from .._dispatch.segments import SharedElements

        data = SharedElements(self, lambda: bytes(_elements(self, protocol)))
    else:
        data = None if self.is_meta else _elements(self, protocol)
    arguments = self.dtype._name, layout.shape, layout.strides, str(self.device), data
    if self.requires_grad:
        return _rebuild_tensor_v1, (*arguments, type(self), True), self.__getstate__()
    if type(self) is not Tensor:
        return _rebuild_tensor_v1, (*arguments, type(self)), self.__getstate__()
    return _rebuild_tensor_v1, arguments, vars(self) or None


def _elements(tensor: Tensor, protocol: int) -> PickleBuffer | bytes:
    dense = on_host(tensor if formats.is_dense(tensor._layout) else clone_of(tensor))
    raw = host_array(bytes_at(dense, dense._address, dense.nbytes))
    return PickleBuffer(raw) if protocol >= 5 else raw.tobytes()  # type: ignore[arg-type]


def _rebuild_tensor_v1(
    dtype: str,
    shape: Any,
    strides: Any,
    device: str,
    data: Any,
    cls: type[Tensor] = Tensor,
    requires_grad: bool = False,
) -> Tensor:
    """Stored pickles call this by name, so its name and the arguments that it has never change.

    `data` holds the elements without gaps, little-endian; on the meta device it is None. From
    `multiprocessing` it can be a tensor in shared memory.
    """
    layout, ttype = strided(tuple(shape), tuple(strides)), types_on(device)[dtypes.BY_NAME[dtype]]
    if min(shape, default=0) < 0 or not formats.is_dense(layout):
        raise ValueError(f"a pickled tensor is damaged: it has the layout {layout}")
    if isinstance(data, Tensor):
        held = data
    else:
        held = allocate(layout, ttype) if device == "meta" else _holding(data, layout, ttype.dtype)
    tensor = construct(cls, convert(held, ttype))
    return tensor.requires_grad_() if requires_grad else tensor


def _holding(data: Any, layout: Layout, of: dtypes.dtype) -> Tensor:
    """A host tensor with these bytes. A writable buffer is used as it is."""
    raw = np.frombuffer(data, np.uint8)
    if len(raw) != layout.numel * of.itemsize:
        raise ValueError(f"a pickled tensor is damaged: {len(raw)} bytes for {of} in {layout}")
    if raw.flags.writeable and len(raw):
        storage = BorrowedStorage(raw.ctypes.data, len(raw), True, raw)
        return assemble(storage, storage.address, layout, HOST_TYPES[of])
    tensor = allocate(layout, HOST_TYPES[of])
    host_array(bytes_at(tensor, tensor._address, len(raw)))[:] = raw
    return tensor


_rebuild_tensor_v1.__module__ = "numbatensor"


@method
def __copy__(self: Tensor) -> Tensor:
    result = construct(type(self), self)
    result._requires_grad = self.requires_grad
    restore_state(result, self.__getstate__())
    return result


@method
def __deepcopy__(self: Tensor, memo: dict[Any, Any]) -> Tensor:
    """It copies the whole storage, once, so that tensors which shared memory still do."""
    storage = self._storage
    key = "storage", id(storage)
    if key not in memo:
        memo[key] = clone_of(storage_bytes(self)), storage
    twin = memo[key][0]
    result = memo[id(self)] = construct(type(self), self)
    result._requires_grad = self.requires_grad
    result._storage = twin._storage
    result._address = twin._address + self._address - storage.address
    restore_state(result, copy.deepcopy(self.__getstate__(), memo))
    return result
