"""Keep a resource for as long as any code can reach it, finalisers included.

When the collector finds a garbage cycle, it calls all of its finalisers, in any order, before it
frees anything (PEP 442). A `__del__` that releases memory or closes a file could therefore run
before a generator's `finally` that still uses it. The collector cannot see into a NumPy array, so
what is kept in one is never part of a cycle, and is finalised only once the array has been freed.
"""

from collections.abc import Callable

import numpy as np


class _Finaliser:
    """Its `__del__` is a value, so that it can be a C function."""

    __slots__ = ("__del__",)
    __del__: Callable[[], object]


def keep_alive(resource: object) -> object:
    """An owner that holds a resource out of the collector's sight."""
    owner = np.empty(1, object)
    owner[0] = resource
    return owner


def call_when_freed(release: Callable[[], object]) -> object:
    """An owner that calls `release` when it is freed.

    `release` must be written in C, because Python swallows a Ctrl-C that lands in a finaliser. It
    must not refer to whatever holds the owner, because that cycle would never be collected.
    """
    finaliser = _Finaliser()
    finaliser.__del__ = release
    return keep_alive(finaliser)
