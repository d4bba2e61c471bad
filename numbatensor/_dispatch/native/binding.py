"""Bind the compiled functions to the Python objects that they work with."""

import ctypes
import os
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from ..._backends.cpu.runtime import launcher, memory
from ..._backends.interface import Launch, Storage
from ..._core import caches, native
from ..._core.layout import FLAT, NUMBER, SCALAR, Layout
from ..._core.records import pack
from ..._core.tensor_types import TensorType
from ..._fusion.recorder import Pending
from ..._jit.kernel import in_package
from ..._primitives.errors import UnusableValue
from ..._primitives.spec import Spec
from ..._tensor.tensor import Tensor, recorders, scopes

VARIABLE = "NUMBATENSOR_NATIVE_DISPATCH"
IS_ENABLED = os.environ.get(VARIABLE) != "0"
KEY_HEAD = 3
"""A plan's key has the primitive's class, the primitive and the number of threads. Then it has each
operand's tensor type and layout."""
MOST_RESULTS = 8
"""No primitive has more."""
KEY_WORDS = 9
"""A route's key is an op, and the type and the layout of `out` and of three operands."""
ROUTES = 2048
"""A key's hash picks two neighbours among so many places for its route."""
SIGHTING_WORDS = 1024
"""The size of the filter in `sightings.py`."""

_sightings = native.immortal_words(SIGHTING_WORDS + 1)
caches.on_forgetting_plans(lambda: ctypes.memset(_sightings, 0, ctypes.sizeof(_sightings)))
kernel = in_package(__package__)


class Offsets(NamedTuple):
    """Where instances have their slots. Some differ between Pythons; one kernel serves them all."""

    class_of: int
    tuple_items: int
    tuple_hash: int
    """0 on a Python whose tuples do not keep their hash."""
    tensor_storage: int
    tensor_address: int
    tensor_layout: int
    tensor_type: int
    tensor_base: int
    layout_ndim: int
    layout_numel: int
    layout_is_standard: int
    type_backend: int
    type_width: int
    type_inline_bytes: int
    block_capacity: int
    block_places: int
    block_address: int
    pooled_finaliser: int
    pooled_block: int
    pooled_address: int
    pooled_nbytes: int


class Objects(NamedTuple):
    """The first argument of every compiled function: the addresses of objects that it uses."""

    offset: Offsets
    thread_count: int
    """The address of the word that `set_num_threads` writes."""
    sightings: int
    """The address of the filter's words."""
    none: int
    true: int
    zero: int
    number: int
    scalar: int
    flat: int
    int_class: int
    float_class: int
    layout_class: int
    tensor_class: int
    pending_class: int
    inline_storage_class: int
    pooled_storage_class: int
    free_blocks: int
    pop_block: int
    remove_block: int
    return_block: int
    allocate: int
    refuse: int
    scopes: int
    recorders: int
    fuse_from_name: int
    address_name: int
    tensor_address_name: int
    writable_name: int
    tree_name: int
    plans: int = 0
    """For `run`: the cache of plans, as a function of the key. With none, it is given the plan."""
    with_layouts: int = 0
    """For `run`: True, if the operands' layouts are part of the key."""
    planner: int = 0
    kinds: int = 0
    learn: int = 0
    """For `replay`: these three are as in `_dispatch/traces/kinds.py`, and so is `plans`."""
    routes: int = 0
    """For `apply`, as the rest are: the table of routes, and what makes one."""
    route: int = 0
    recorded: int = 0
    """What to call first if a compiled function may want the call to wait."""
    otherwise: int = 0
    """What to call if a route is closed."""


class Plan(NamedTuple):
    """Either a function of the primitive and its operands, or a launch and what to allocate."""

    function: Callable[..., Any] | None
    launch: Launch
    results: tuple[Spec | None, ...]


class Route(NamedTuple):
    """How `apply` runs one kind of call. In the table, these fields follow the key in one tuple."""

    launch: Any
    """None if the call is not for compiled code."""
    ttype: Any = None
    layout: Any = None
    reach: Any = None
    """How far from `out` an input is sure not to overlap it. For a flat key, per element."""
    check: Any = None
    """None, or what to call first."""
    arity: Any = None
    packers: Any = None
    singles: Any = None
    """A bit for each operand that is a number to be packed as float32."""


def _allocate(ttype: TensorType, count: int) -> Storage:
    return ttype.backend.allocate(count * ttype.width)


def refuse() -> NoReturn:
    """Raise for a launch that has failed."""
    raise UnusableValue("a kernel met a value that it cannot use, such as an index out of range")


_OFFSETS = Offsets(
    class_of=native.CLASS_AT,
    tuple_items=tuple.__basicsize__,
    tuple_hash=tuple.__basicsize__ - 8 if tuple.__basicsize__ > object.__basicsize__ + 8 else 0,
    tensor_storage=native.slot_offset(Tensor, "_storage"),
    tensor_address=native.slot_offset(Tensor, "_address"),
    tensor_layout=native.slot_offset(Tensor, "_layout"),
    tensor_type=native.slot_offset(Tensor, "_type"),
    tensor_base=native.slot_offset(Tensor, "_base"),
    layout_ndim=native.slot_offset(Layout, "ndim"),
    layout_numel=native.slot_offset(Layout, "numel"),
    layout_is_standard=native.slot_offset(Layout, "is_standard"),
    type_backend=native.slot_offset(TensorType, "backend"),
    type_width=native.slot_offset(TensorType, "width"),
    type_inline_bytes=native.slot_offset(TensorType, "inline_bytes"),
    block_capacity=native.slot_offset(memory.Block, "capacity"),
    block_places=native.slot_offset(memory.Block, "places"),
    block_address=native.slot_offset(memory.Block, "address"),
    pooled_finaliser=native.slot_offset(memory.PooledStorage, "__del__"),
    pooled_block=native.slot_offset(memory.PooledStorage, "_block"),
    pooled_address=native.slot_offset(memory.PooledStorage, "address"),
    pooled_nbytes=native.slot_offset(memory.PooledStorage, "nbytes"),
)
_SHARED = {
    "none": None,
    "true": True,
    "zero": 0,
    "number": NUMBER,
    "scalar": SCALAR,
    "flat": FLAT,
    "int_class": int,
    "float_class": float,
    "layout_class": Layout,
    "tensor_class": Tensor,
    "pending_class": Pending,
    "inline_storage_class": memory.InlineStorage,
    "pooled_storage_class": memory.PooledStorage,
    "free_blocks": memory.free_blocks,
    "pop_block": memory.pop_block,
    "remove_block": memory.remove_block,
    "return_block": memory.return_block,
    "allocate": _allocate,
    "refuse": refuse,
    "scopes": scopes,
    "recorders": recorders,
    "fuse_from_name": "fuse_from",
    "address_name": "address",
    "tensor_address_name": "_address",
    "writable_name": "writable",
    "tree_name": "tree",
}


def bind_kernel(
    module: str, function: str, definition: Callable[..., Any], **more: object
) -> Callable[..., Any]:
    """A kernel of this folder as a Python function; or its definition, if the switch is off.

    `more` has the fields of `Objects` that only this kernel reads.
    """
    if not IS_ENABLED:
        return definition
    objects = _SHARED | more
    addresses = {field: id(each) for field, each in objects.items()}
    known = Objects(
        offset=_OFFSETS,
        thread_count=launcher.THREAD_COUNT_AT,
        sightings=ctypes.addressof(_sightings),
        **addresses,
    )
    entry = kernel(module, function)
    return native.lazy_builtin(function.encode(), lambda: entry.address, pack(known), objects)
