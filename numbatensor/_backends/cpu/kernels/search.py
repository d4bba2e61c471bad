"""Binary search, in each of many sorted rows."""

from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, Words, words
from ...._jit.codegen.scalars import inlined
from ..abi import JOB_OPERANDS
from .typed import reader

# The operands. The last three are numbers: a row's length, the values sought in it, and the side.
OUT, ROWS, SOUGHT, LENGTH, PER_ROW, RIGHT = range(JOB_OPERANDS, JOB_OPERANDS + 6)


def search(element: str) -> Any:
    """The task that finds where values would go. NaN is the largest value."""
    read = reader(dtypes.BY_NAME[element])

    @inlined
    def precedes(a: Any, b: Any, right: Any) -> Any:
        return (a <= b) | (b != b) if right else (a == a) & ((a < b) | (b != b))

    @njit(**KERNEL)
    def search(job: Words, start: int, stop: int, scratch: int) -> int:
        rows, length, per_row, right = job[ROWS], job[LENGTH], job[PER_ROW], job[RIGHT] != 0
        for row in range(start // per_row, (stop - 1) // per_row + 1):
            for k in range(max(start, row * per_row), min(stop, (row + 1) * per_row)):
                value, low, span = read(job[SOUGHT], k), row * length, length
                while span:
                    # The span shrinks alike either way, so that no branch depends on the data.
                    half = span >> 1
                    low += (span - half) * precedes(read(rows, low + half), value, right)
                    span = half
                words(job[OUT])[k] = low - row * length
        return 0

    return search
