"""Keep threads, forks and Ctrl-C away from LLVM and Numba while they import, compile or load."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.RLock()

# A child forked in mid-compilation would inherit the compilers' locks, held for ever.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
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
