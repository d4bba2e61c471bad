"""Keep a resource for as long as any code can reach it, finalisers included."""

from collections.abc import Callable

from .._core.native import hide_from_collector


class _Owner:
    """Its `__del__` is a value, so that it can be a C function."""

    __slots__ = ("__del__", "resource")
    __del__: Callable[[], object]
    resource: object


def keep_alive(resource: object) -> _Owner:
    """An owner that holds a resource out of the collector's sight."""
    owner = _Owner()
    hide_from_collector(owner)
    owner.resource = resource
    return owner


def call_when_freed(release: Callable[[], object]) -> object:
    """An owner that calls `release` when it is freed.

    `release` must be written in C, because Python swallows a Ctrl-C that lands in a finaliser. It
    must not refer to whatever holds the owner, because that cycle would never be collected.
    """
    owner = keep_alive(None)
    owner.__del__ = release
    return owner
