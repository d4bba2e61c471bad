"""The `cat` kernel: one launch, however many inputs there are."""

from itertools import product
from typing import Any

from ...._jit.registry import WORDS, registered
from ..loops.access import cuda, device, load
from ..loops.offsets import Int, indexer, thread_loop
from ..loops.sweeps import NARROW

_ENTRY_BYTES = 24
"""For each input, the table has the column where it starts, its address and its row stride."""


@registered(lambda wanted: product(WORDS, [NARROW]), ops=["cat"])
def cat(word: int, mode: str) -> Any:
    """Threads share out the output's words, and each looks up which input its word is from."""
    split = indexer(mode).split

    @device
    def fetch(index: Any, dst: Any, row_words: Any, table: Any, inputs: Any) -> Any:
        row, column = split(index, row_words)
        entry = table
        left = inputs
        while left > 1:
            half = left >> 1
            if load(entry + half * _ENTRY_BYTES, 8) <= column:
                entry += half * _ENTRY_BYTES
            left -= half
        start, src, row_stride = load(entry, 8), load(entry + 8, 8), load(entry + 16, 8)
        return dst + index * word, load(src + row * row_stride + (column - start) * word, word)

    sweep = thread_loop(fetch, word)

    @cuda.jit
    def cat(dst: Int, count: Int, row_words: Int, table: Int, inputs: Int) -> None:
        sweep(cuda.grid(1), cuda.gridsize(1), count, (dst, row_words, table, inputs))

    return cat
