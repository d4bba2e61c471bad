"""Keep threads, forks and Ctrl-C away from LLVM and Numba while they import, compile or load."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_lock = threading.RLock()
_held_for_fork: list[Any] = []


def _before_fork() -> None:
    """A child forked in mid-compilation, ours or the user's, would inherit LLVM's lock for ever."""
    _lock.acquire()
    _held_for_fork.append(_lock)
    if numba_lock := getattr(
        sys.modules.get("numba.core.compiler_lock"), "global_compiler_lock", None
    ):
        numba_lock.acquire()
        _held_for_fork.append(numba_lock)


def _after_fork() -> None:
    for lock in [_held_for_fork.pop() for _ in range(len(_held_for_fork))]:
        lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork
    )


@contextmanager
def undisturbed() -> Iterator[None]:
    """Ctrl-C takes effect when the block ends: an import of Numba cut short cannot be resumed."""
    handler = signal.getsignal(signal.SIGINT)
    deferring = callable(handler) and threading.current_thread() is threading.main_thread()
    caught = []
    with _lock:
        if deferring:
            signal.signal(signal.SIGINT, lambda *args: caught.append(args))
        try:
            yield
        finally:
            if deferring:
                signal.signal(signal.SIGINT, handler)
    if caught and callable(handler):
        handler(*caught[0])
