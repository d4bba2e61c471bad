"""Tell someone at a terminal, once, why the program has paused."""

import math
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_PATIENCE, _RESPITE = 2.0, 1.0
"""Seconds. Kernels that compile with less than the second between them make one pause."""

_told = False
_paused, _resumed = 0.0, -math.inf
"""How long the latest pause has lasted, and when its last kernel was finished."""


def _tell(symbol: str) -> None:
    global _told
    _told = True
    with suppress(OSError, ValueError):
        print(
            f"numbatensor is compiling {symbol.removeprefix('kernel.')} and whatever else this "
            "program is the first to use, and will cache them. `numbatensor warmup --run "
            "script.py` does that ahead of time.",
            file=sys.stderr,
        )


def _is_watched() -> bool:
    with suppress(AttributeError, ValueError):  # there is no such stream, or it is closed
        return sys.stderr.isatty()
    return False


@contextmanager
def compiling(symbol: str) -> Iterator[None]:
    global _paused, _resumed
    if _told or not _is_watched():
        yield
        return
    start = time.monotonic()
    if start - _resumed > _RESPITE:
        _paused = 0
    timer = threading.Timer(_PATIENCE - _paused, _tell, [symbol])
    with suppress(RuntimeError):  # no thread can start while Python exits
        timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if timer.is_alive():
            timer.join()
        _resumed = time.monotonic()
        _paused += _resumed - start
