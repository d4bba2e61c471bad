"""Count and list a mask's true elements. Each thread takes a stretch of `length` elements."""

from typing import Any

from .access import cuda, load, store
from .indexing import Int


def count_true() -> Any:
    @cuda.jit
    def count_true(counts: Int, mask: Int, count: Int, length: Int) -> None:
        for stretch in range(cuda.grid(1), (count + length - 1) // length, cuda.gridsize(1)):
            found = 0
            for at in range(stretch * length, min((stretch + 1) * length, count)):
                found += 1 if load(mask + at, 1) else 0
            store(counts + 8 * stretch, 8, found)

    return count_true


def list_true() -> Any:
    @cuda.jit
    def list_true(found: Int, starts: Int, mask: Int, count: Int, length: Int) -> None:
        for stretch in range(cuda.grid(1), (count + length - 1) // length, cuda.gridsize(1)):
            place, end = load(starts + 8 * stretch, 8), load(starts + 8 * stretch + 8, 8)
            for at in range(stretch * length, min((stretch + 1) * length, count)):
                if load(mask + at, 1) and place < end:
                    store(found + 8 * place, 8, at)
                    place += 1

    return list_true
