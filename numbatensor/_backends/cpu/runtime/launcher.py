"""The launcher and its thread pool, as Python sees them."""

import ctypes
import os
from collections.abc import Callable, Iterable
from functools import cache, partial
from types import MethodType
from typing import Any

from ...._core import caches, native, system
from ...._core.arguments import integer
from ...._core.records import Record, pack, pack_words
from ...._jit.kernel import Kernel
from ...._primitives.spec import Spec
from ...interface import Launch
from .. import kernel
from . import abi, memory

bind: Callable[[Any, Any], Any] = MethodType
"""`partial` for one argument, such as a launcher's program, at a third of the cost."""
WORKSPACE = Spec(None, None, slot=-1)  # type: ignore[arg-type]
"""In a record of operands, this stands for the memory that `launch_of` was asked for."""
_argument = caches.small(partial(Spec, None, None))  # type: ignore[arg-type]
_MOST_CACHE = 32 << 20
"""A server's cache is larger than this, but other cores and tenants have their share."""


def _default_threads() -> int:
    for name in ("NUMBATENSOR_NUM_THREADS", "OMP_NUM_THREADS"):
        if (value := os.environ.get(name, "")).isdecimal() and int(value) > 0:
            return min(int(value), abi.MAX_THREADS)
    return min(system.usable_cores(), abi.MAX_THREADS)


_pool = native.immortal_words(abi.POOL_WORKERS + abi.MAX_THREADS)
_pool[abi.POOL_THREADS] = _default_threads()
THREAD_COUNT_AT = ctypes.addressof(_pool) + 8 * abi.POOL_THREADS


def _forget_workers() -> None:
    """A forked child has none of the parent's threads, nor the job that they were on."""
    _pool[abi.POOL_HIRED] = _pool[abi.POOL_TAKEN] = _pool[abi.POOL_UNCLAIMED] = 0


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_workers)


def get_num_threads() -> int:
    """How many threads a large kernel uses: by default, the cores that this process may use."""
    return int(_pool[abi.POOL_THREADS])


def set_num_threads(count: int, /) -> None:
    """Set how many threads a large kernel uses, and BLAS and LAPACK within our own calls."""
    count = integer(count, "set_num_threads")
    if not 0 < count <= abi.MAX_THREADS:
        raise RuntimeError(f"set_num_threads(): expected 1 to {abi.MAX_THREADS}, got {count}")
    _pool[abi.POOL_THREADS] = count


@cache
def launcher() -> Launch:
    """`launcher()(program, count, *operands)`."""
    _pool[abi.POOL_SERVE] = kernel("runtime.thread_pool", "serve").address
    # Below this, much of a result stays in the cache, where the next op is glad to find it.
    _pool[abi.POOL_STREAM_ABOVE] = min(system.cache_bytes(), _MOST_CACHE) * 3 // 2
    state = abi.LauncherState(
        pool=ctypes.addressof(_pool),
        none=id(None),
        bytes_class=id(bytes),
        spec_class=id(Spec),
        class_at=native.CLASS_AT,
    )
    return kernel("runtime.launch", "launch").builtin(pack(state))


def stream_above() -> int:
    """The traffic, in bytes read and written, that is too much for the cache."""
    launcher()
    return int(_pool[abi.POOL_STREAM_ABOVE])


def launch_of(
    task: Kernel,
    operands: Record,
    params: Record | None = None,
    *,
    traffic: int,
    scratch: int = 0,
    units: int = 0,
    workspace: int = 0,
) -> Launch:
    """The launch of a task, which reads the two records with `operands_of` and `params_of`.

    A field of `operands` is a `Spec`, for what each call gives in its place; a table, as bytes; an
    int; or None. `traffic`, `scratch` and `units` are those of `abi.Head`. Each thread has its own
    scratch memory, but all share the `workspace`: so many bytes, new for each call, whose first
    cache line is zeros.
    """
    packed = program(task, traffic=traffic, scratch=scratch, units=units)
    for each in operands:
        if type(each) is bytes:
            caches.charge(len(each))
    launch = launch_on(packed + pack(params) if params else packed, operands)
    return partial(with_workspace, launch, workspace) if workspace else launch


def launch_on(program: bytes, operands: Record) -> Launch:
    """The launch of a packed program. Of a spec it keeps only the slot, which holds no sizes."""
    kept = [_argument(each.slot) if type(each) is Spec else each for each in operands]
    launch: Launch = bind(launcher(), (program, tuple(kept)))
    return launch


def with_workspace(launch: Launch, nbytes: int, *arguments: Any) -> object:
    """Call a launch with one more argument: new memory, whose first cache line is zeros."""
    if nbytes <= memory.INLINE_BYTES:
        return launch(*arguments, bytearray(nbytes))
    storage = memory.allocate(nbytes)
    ctypes.memset(storage.address, 0, abi.LINE)
    return launch(*arguments, storage.address)


def program(
    task: Kernel, body: Iterable[int] = (), *, traffic: int, scratch: int = 0, units: int = 0
) -> bytes:
    if scratch > abi.MAX_SCRATCH:  # no `assert`, which -O would remove
        raise AssertionError("more scratch memory than a worker has")
    return pack_words((*abi.Head(units, task.address, traffic, scratch), *body))
