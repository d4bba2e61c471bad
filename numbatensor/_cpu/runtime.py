"""The launcher and its thread pool, as Python sees them."""

import ctypes
import os
import struct
from collections.abc import Iterable
from functools import cache, partial

from .._core.arguments import integer
from .._plan.backend import Launch
from . import abi, system
from .jit.kernel import Kernel

LAUNCH, SERVE = Kernel("launch", "launch"), Kernel("pool", "serve")

_MOST_CACHE = 32 << 20
"""A server's cache is larger than this, but other cores and tenants have their share."""
_FAST_CALL = 0x80  # METH_FASTCALL


def _default_threads() -> int:
    for name in ("NUMBATENSOR_NUM_THREADS", "OMP_NUM_THREADS"):
        if (value := os.environ.get(name, "")).isdecimal() and int(value) > 0:
            return min(int(value), abi.MAX_THREADS)
    return min(system.usable_cores(), abi.MAX_THREADS)


def _immortal_words(count: int) -> "ctypes.Array[ctypes.c_int64]":
    """Zeroed words on a cache line, never freed: workers still read them while Python exits."""
    calloc = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t)
    memory = calloc(("PyMem_RawCalloc", ctypes.pythonapi))(8 * count + abi.LINE, 1)
    return (ctypes.c_int64 * count).from_address(memory + -memory % abi.LINE)


_pool = _immortal_words(abi.POOL_WORKERS + abi.MAX_THREADS)
_pool[abi.POOL_THREADS] = _default_threads()


def _forget_workers() -> None:
    """A forked child has none of the parent's threads, nor the job that they were on."""
    _pool[abi.POOL_HIRED] = _pool[abi.POOL_TAKEN] = _pool[abi.POOL_UNCLAIMED] = 0


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_workers)


def get_num_threads() -> int:
    """How many threads a large kernel uses: by default, the cores that this process may use."""
    return int(_pool[abi.POOL_THREADS])


def set_num_threads(count: int, /) -> None:
    """Set how many threads a large kernel uses. Other libraries' thread counts do not change."""
    count = integer(count, "set_num_threads")
    if not 0 < count <= abi.MAX_THREADS:
        raise RuntimeError(f"set_num_threads(): expected 1 to {abi.MAX_THREADS}, got {count}")
    _pool[abi.POOL_THREADS] = count


@cache
def address(module: str, function: str, *constants: int | str) -> int:
    """The address of a kernel's machine code."""
    from .jit import loader  # LLVM takes 0.1 s to import, and views never need it

    return loader.address(Kernel(module, function, constants))


_NAME = ctypes.create_string_buffer(b"launch")


@cache
def _launcher() -> Launch:
    """`kernels.launch.launch` as a built-in function. A call through ctypes takes 5x as long."""
    _pool[abi.POOL_SERVE] = address(SERVE.module, SERVE.function)
    _pool[abi.POOL_STREAM_ABOVE] = min(system.cache_bytes(), _MOST_CACHE) * 3 // 4
    definition = _immortal_words(4)  # a PyMethodDef
    definition[:3] = ctypes.addressof(_NAME), address(LAUNCH.module, LAUNCH.function), _FAST_CALL
    prototype = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p)
    new_function = prototype(("PyCFunction_NewEx", ctypes.pythonapi))
    launcher: Launch = new_function(ctypes.addressof(definition), ctypes.addressof(_pool), None)
    return launcher


def program(
    task: int, body: Iterable[int], *, traffic: int, units: int = 0, scratch: int = 0
) -> Launch:
    """A launch of the task at this address. Without `units`, threads share out elements."""
    words = (task, 1 if units else abi.LINE, traffic, scratch, units, *body)
    return partial(_launcher(), struct.pack(f"{len(words)}q", *words))
