"""The implementations of the primitives that work by a mask."""

from itertools import accumulate
from typing import Any

from ...._core.integers import ceil_div
from ...._core.records import pack_words
from ...._primitives.indexing.masks import CountTrue, FindTrue, SelectTrue
from ...._primitives.spec import Spec
from ...interface import Launch
from .. import implements, kernel

_MIN_STRETCH = 256
_USUAL_STRETCHES = 1 << 14
"""A thread takes one stretch, and the host adds up their counts. This bounds that work."""


def _stretch_of(length: int) -> int:
    return max(length // _USUAL_STRETCHES, _MIN_STRETCH)


@implements(CountTrue)
def plan_count(_: CountTrue, mask: Spec, counts: Spec) -> Launch:
    gpu: Any = mask.ttype.backend
    task = kernel("indexing.masks", "count_true")

    def launch(length: int, address: int, host_counts: bytearray) -> bool:
        stretch = _stretch_of(length)
        stretches = ceil_div(length, stretch)
        found = gpu.allocate(8 * stretches)
        gpu.run(task, stretches, found.address, address, length, stretch)
        host_counts[:] = gpu.read(found.address, 8 * stretches).raw
        return True

    return launch


@implements(FindTrue)
@implements(SelectTrue)
def plan_select(
    _: FindTrue | SelectTrue, mask: Spec, counts: Spec, out: Spec, source: Spec | None = None
) -> Launch:
    gpu: Any = mask.ttype.backend
    task = kernel("indexing.masks", "select_true", source.width if source else 0)

    def launch(length: int, address: int, host_counts: bytearray, dst: int, src: int = 0) -> bool:
        each = memoryview(host_counts).cast("q")
        starts = gpu.copy_in(pack_words(accumulate(each, initial=0)))
        gpu.run(task, len(each), dst, starts.address, address, length, _stretch_of(length), src)
        return True

    return launch
