"""The launcher and its thread pool, as Python sees them."""

import ctypes
import os
import struct
from collections.abc import Iterable, Sequence
from functools import cache, partial

from ...._core import native, system
from ...._core.arguments import integer
from ...._jit.kernel import Kernel, address, builtin
from ...interface import Launch
from .. import abi

LAUNCH, SERVE = Kernel("launch", "launch"), Kernel("pool", "serve")

_MOST_CACHE = 32 << 20
"""A server's cache is larger than this, but other cores and tenants have their share."""
_WORD = struct.Struct("q").pack


def _default_threads() -> int:
    for name in ("NUMBATENSOR_NUM_THREADS", "OMP_NUM_THREADS"):
        if (value := os.environ.get(name, "")).isdecimal() and int(value) > 0:
            return min(int(value), abi.MAX_THREADS)
    return min(system.usable_cores(), abi.MAX_THREADS)


_pool = native.immortal_words(abi.POOL_WORKERS + abi.MAX_THREADS)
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
def launcher() -> Launch:
    """`launcher()(program, count, *operands)`."""
    _pool[abi.POOL_SERVE] = address(SERVE.module, SERVE.function)
    _pool[abi.POOL_STREAM_ABOVE] = min(system.cache_bytes(), _MOST_CACHE) * 3 // 2
    return builtin(LAUNCH.module, LAUNCH.function, ctypes.addressof(_pool))


def has_started() -> bool:
    """Whether this process has run a kernel."""
    return bool(_pool[abi.POOL_SERVE])


class Program:
    """A task and the start of its description. Shapes, which change more often, complete it."""

    __slots__ = ("_launcher", "_start")

    def __init__(self, task: int, body: Iterable[int], *, traffic: int, scratch: int = 0) -> None:
        if scratch > abi.MAX_SCRATCH:  # no `assert`, which -O would remove
            raise AssertionError("more scratch memory than a worker has")
        self._launcher = launcher()
        self._start = b"".join(map(_WORD, (task, traffic, scratch, *body)))

    def completed(self, rest: Sequence[int] = (), units: int = 0) -> Launch:
        """The launch. Its threads share out `units` of work, or else the output's elements."""
        words = _WORD(units) + self._start + struct.pack(f"{len(rest)}q", *rest)
        return partial(self._launcher, words)
