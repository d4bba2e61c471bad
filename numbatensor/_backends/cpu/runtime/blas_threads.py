"""Hold BLAS's own threads to a limit during our calls, and make a fork wait for those calls.

OpenBLAS usually has one pool of threads for the whole process. Its size is then the lowest limit
among our running calls, and goes back to what it was when the last of them ends. Other libraries
keep a count for each calling thread.

OpenBLAS stops its pool before a fork, and hangs if the pool is busy. So each call holds a lock of
its own while it runs, which costs the other calls nothing, and a fork takes them all.
"""

import os
from _thread import RLock, get_ident
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

_Result = TypeVar("_Result")


class _Count:
    """The number of threads of one library."""

    def __init__(self, get: Callable[[], int], set: Callable[[int], object]) -> None:
        self.get = get
        self.set = set
        self.usual: int | None = None
        """For a process-wide count that we have lowered, what it was before."""


class _Libraries(NamedTuple):
    process_wide: list[_Count]
    per_thread: list[_Count]


class _Call(NamedTuple):
    running: RLock
    limit: int


_gate = RLock()
"""It guards the calls and the process-wide counts. A fork holds it, so that no new call starts."""
_calls: dict[int, _Call] = {}
"""By thread."""


@cache
def _libraries() -> _Libraries:
    from .threadpools import ThreadpoolController

    found = _Libraries([], [])
    for library in ThreadpoolController().select(user_api="blas").lib_controllers:
        if library.internal_api == "openblas" and library.threading_layer != "openmp":
            found.process_wide.append(_openblas_count(library))
        elif library.get_num_threads():
            found.per_thread.append(_Count(library.get_num_threads, library.set_num_threads))
    return found


def _openblas_count(library: Any) -> _Count:
    """OpenBLAS's own two functions. threadpoolctl's setter obeys only one thread of a process."""
    getter = next(name for name in library.check_symbols if hasattr(library.dynlib, name))
    setter = getter.replace("_get_", "_set_")
    return _Count(getattr(library.dynlib, getter), getattr(library.dynlib, setter))


def can_limit() -> bool:
    """Whether the BLAS in use can be given a limit. Apple's cannot."""
    with _gate:  # a child that is forked during the first look would inherit half an import
        return any(_libraries())


def call(limit: int, function: Callable[..., _Result], *args: Any) -> _Result:
    """Call a function that uses BLAS or LAPACK, which get at most `limit` threads."""
    thread = get_ident()
    running = RLock()
    try:
        with running:
            with _gate:
                _calls[thread] = _Call(running, limit)
                _apply_lowest_limit()
            return call_within(limit, function, *args)
    finally:
        with _gate:
            _calls.pop(thread, None)
            _apply_lowest_limit()


def call_within(limit: int, function: Callable[..., _Result], *args: Any) -> _Result:
    """Run a part of the work of a `call`, on any thread, under the same limit."""
    counts = _libraries().per_thread
    lowered = [(count, usual) for count in counts if (usual := count.get()) > limit]
    try:
        for count, _ in lowered:
            count.set(limit)
        return function(*args)
    finally:
        for count, usual in lowered:
            count.set(usual)


def _apply_lowest_limit() -> None:
    for count in _libraries().process_wide:
        current = count.get()
        usual = count.usual or current
        wanted = min([usual, *[each.limit for each in _calls.values()]])
        count.usual = usual  # first, so that a Ctrl-C cannot lose it
        if wanted != current:
            count.set(wanted)
        if wanted == usual:
            count.usual = None


def _wait_for_calls() -> None:
    """Before a fork, let the running calls end, and leave the child BLAS's usual count."""
    _gate.acquire()
    for each in _calls.values():
        with each.running:
            pass
    if _calls:
        _calls.clear()
        _apply_lowest_limit()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_wait_for_calls, after_in_parent=_gate.release, after_in_child=_gate.release
    )
