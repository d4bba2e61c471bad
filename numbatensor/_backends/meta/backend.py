"""The meta device's answers to `interface.py`."""

from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from ..._core.devices import META
from ..._core.layout import MAX_INT64, check_bytes
from ..._primitives.elementwise import Elementwise
from ..._primitives.indexing.masks import CountTrue
from ..._primitives.movement.copy import Copy
from ..._primitives.sort import CountRuns, IntegerRange, NonMaximumSuppression
from ..interface import Backend, Loop, skip
from ..registry import Implementations

_NO_LOOP = Loop(strided=lambda nest: skip, flat=lambda strides: skip)
_MEASURING = CountRuns, CountTrue, IntegerRange, NonMaximumSuppression
"""These give the host a number, which becomes the size of a result."""


class NoMemory(NamedTuple):
    """A storage that has only a size."""

    nbytes: int
    address: int = 0
    writable: bool = True


def _refuse_values(*arguments: Any) -> NoReturn:
    raise NotImplementedError(
        "Cannot copy out of meta tensor; no data! A tensor on the device 'meta' has a shape and a "
        "dtype but no values; load real ones in its place, or call to_empty() on its module"
    )


class _AcceptAll(Implementations):
    def of(self, primitive: type) -> tuple[Callable[..., Any], ...]:
        if primitive in (Elementwise, Copy):
            return (lambda *_: _NO_LOOP,)
        return (_refuse_values if primitive in _MEASURING else lambda *_: skip,)


class MetaBackend:
    device = META
    implementations: Implementations = _AcceptAll(__name__)
    inline_bytes = -1
    fuse_from = MAX_INT64

    def allocate(self, nbytes: int) -> NoMemory:
        check_bytes(nbytes)
        return NoMemory(nbytes)

    def receive(self, dst: int, source: Backend, src: int, nbytes: int) -> None:
        pass

    def write(self, address: int, element: bytes) -> None:
        pass

    download = read = _refuse_values


BACKEND: Backend = MetaBackend()
