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
_ABREAST = 32
"""Searches that take each step together, so that their cache misses overlap."""


def search(element: str) -> Any:
    """The task that finds where values would go. NaN is the largest value."""
    read = reader(dtypes.BY_NAME[element])

    @inlined
    def precedes(a: Any, b: Any, right: Any) -> Any:
        return (a <= b) | (b != b) if right else (a == a) & ((a < b) | (b != b))

    @njit(**KERNEL)
    def search(job: Words, start: int, stop: int, scratch: int) -> int:
        rows, length, per_row, right = job[ROWS], job[LENGTH], job[PER_ROW], job[RIGHT] != 0
        out, sought = words(job[OUT]), job[SOUGHT]
        while start < stop:
            row, span = start // per_row, length
            end = min(start + _ABREAST, (row + 1) * per_row, stop)
            for k in range(start, end):
                out[k] = 0
            while span:
                # The span shrinks alike either way, so that no branch depends on the data.
                half = span >> 1
                for k in range(start, end):
                    middle = read(rows, row * length + out[k] + half)
                    out[k] += (span - half) * precedes(middle, read(sought, k), right)
                span = half
            start = end
        return 0

    return search
