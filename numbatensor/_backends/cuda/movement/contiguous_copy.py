"""Contiguous copy."""

from typing import Any

from ...._jit.registry import WORDS, registered
from ..loops.access import cuda, load, store
from ..loops.offsets import Int


@registered(lambda wanted: zip(WORDS))
def contiguous_copy(word: int) -> Any:
    """For addresses that are a multiple of `word` bytes apart: 16 for any two new tensors."""

    @cuda.jit
    def contiguous_copy(dst: Int, src: Int, nbytes: Int) -> None:
        thread, threads = cuda.grid(1), cuda.gridsize(1)
        head = min(-dst & (word - 1), nbytes)
        tail = nbytes - ((nbytes - head) & (word - 1))
        at = head + thread * word
        while at < tail:
            store(dst + at, word, load(src + at, word))
            at += threads * word
        while thread < head + nbytes - tail:  # the unaligned ends
            at = thread if thread < head else tail + thread - head
            store(dst + at, 1, load(src + at, 1))
            thread += threads

    return contiguous_copy
