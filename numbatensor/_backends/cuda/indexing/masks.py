"""Count and pick a mask's true elements. Each thread takes a stretch of `length` elements."""

from typing import Any

from ...._jit.registry import registered
from ..loops.access import cuda, device, load, store
from ..loops.offsets import Int


@registered(ops=["where"])
def count_true() -> Any:
    @cuda.jit
    def count_true(counts: Int, mask: Int, count: Int, length: Int) -> None:
        for stretch in range(cuda.grid(1), (count + length - 1) // length, cuda.gridsize(1)):
            found = 0
            for at in range(stretch * length, min((stretch + 1) * length, count)):
                found += 1 if load(mask + at, 1) else 0
            store(counts + 8 * stretch, 8, found)

    return count_true


@registered(lambda wanted: zip((0, *wanted.widths())), ops=["where"])
def select_true(width: int) -> Any:
    """Pick the source's elements of this width; or, if it is 0, their positions."""
    size = width or 8
    pick = device(lambda source, at: load(source + at * size, size) if width else at)

    @cuda.jit
    def select_true(
        found: Int, starts: Int, mask: Int, count: Int, length: Int, source: Int
    ) -> None:
        for stretch in range(cuda.grid(1), (count + length - 1) // length, cuda.gridsize(1)):
            place, end = load(starts + 8 * stretch, 8), load(starts + 8 * stretch + 8, 8)
            for at in range(stretch * length, min((stretch + 1) * length, count)):
                if load(mask + at, 1) and place < end:
                    store(found + size * place, size, pick(source, at))
                    place += 1

    return select_true
