"""A queue of memory to prefetch, which tiles work off while they compute.

A patch or a block of filters is many short runs, far apart, which the CPU does not foresee. So the
runs of the next step are listed before each step. Each entry is the address of a few cache lines.
The word before them has the address of the last, or its own if there are none.
"""

from ...._core import dtypes
from ..runtime.abi import LINE
from ..simd.flow import Variable, loop
from ..simd.formats import Simd
from ..simd.lanes import minimum
from ..simd.moves import load_word, prefetch, store
from ..simd.tracing import unrolled
from ..simd.value import Value
from .records import QUEUE_BYTES, WORD


def _entry_span(simd: Simd) -> int:
    """The bytes that an entry stands for. Narrower tiles make more turns, so they take fewer."""
    return 4 * max(simd.nbytes, LINE // 2)


@unrolled
def enqueue(queue: Value, first: Value, runs: Value, run_stride: Value, run_bytes: Value) -> None:
    """Add some runs of memory, as far as there is room."""
    simd = Simd(dtypes.int64)
    span = _entry_span(simd)
    last = Variable(load_word(queue))
    for run in loop(runs):
        address = first + run * run_stride
        start = address & -LINE
        entries = (address + run_bytes - start + span - 1) // span
        end = minimum(last.value + entries * WORD, queue + QUEUE_BYTES)
        addresses = Variable(simd.ramp() * span + start)
        for before in loop(last.value, end, simd.nbytes):
            simd.store(before + WORD, addresses.value)
            addresses.value += simd.lanes * span
        last.value = end
    store(queue, last.value)


class Lookahead:
    """A cursor in the queue, for an unrolled function."""

    def __init__(self, simd: Simd, queue: Value) -> None:
        self._span = _entry_span(simd)
        self._cursor = Variable(queue + WORD)
        self._last = load_word(queue)

    def prefetch(self) -> None:
        """Start loading the next entry's lines. At the end of the queue, it repeats the last."""
        entry = minimum(self._cursor.value, self._last)
        for offset in range(0, self._span, LINE):
            prefetch(load_word(entry) + offset)
        self._cursor.value += WORD
