"""Bind the functions of `kernels/dispatch.py` to the objects that they work with."""

from collections.abc import Callable
from typing import Any

from .._backends.cpu import abi
from .._backends.cpu.kernels import kernel
from .._backends.cpu.runtime import memory
from .._backends.interface import Storage
from .._core import native
from .._core.layout import FLAT, NUMBER, SCALAR, Layout
from .._planner.nest import words
from .._tensor.tensor import Tensor, recorders
from .._tensor.types import TensorType


def _allocate(ttype: TensorType, count: int) -> Storage:
    return ttype.backend.allocate(count * ttype.width)


_OBJECTS = {
    "none": None,
    "true": True,
    "zero": 0,
    "number": NUMBER,
    "scalar": SCALAR,
    "flat": FLAT,
    "tensor": Tensor,
    "inline_storage": memory.InlineStorage,
    "pooled_storage": memory.PooledStorage,
    "pop_block": memory.pop_block,
    "return_block": memory.return_block,
    "allocate": _allocate,
    "recorders": recorders,
    "address_name": "address",
    "writable_name": "writable",
}
_SLOTS = {
    "storage_at": (Tensor, "_storage"),
    "address_at": (Tensor, "_address"),
    "layout_at": (Tensor, "_layout"),
    "type_at": (Tensor, "_type"),
    "numel_at": (Layout, "numel"),
    "is_standard_at": (Layout, "is_standard"),
    "width_at": (TensorType, "width"),
    "inline_bytes_at": (TensorType, "inline_bytes"),
    "capacity_at": (memory.Block, "capacity"),
    "places_at": (memory.Block, "places"),
    "block_address_at": (memory.Block, "address"),
    "finaliser_at": (memory.PooledStorage, "__del__"),
    "block_at": (memory.PooledStorage, "_block"),
    "pooled_address_at": (memory.PooledStorage, "address"),
    "nbytes_at": (memory.PooledStorage, "nbytes"),
}
_OFFSETS = {field: native.slot_offset(*slot) for field, slot in _SLOTS.items()}


def compiled(name: str, **more: object) -> Callable[..., Any]:
    """One of those functions. `more` has the fields of `Objects` that only it reads."""
    objects = _OBJECTS | more
    known = abi.Objects(**_OFFSETS, **{field: id(each) for field, each in objects.items()})
    entry = kernel("dispatch", name)
    return native.lazy_builtin(name.encode(), lambda: entry.address, words(known), objects)
