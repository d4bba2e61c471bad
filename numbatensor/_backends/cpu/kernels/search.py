"""Binary search, in each of many sorted rows."""

from typing import Any, NamedTuple

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, fields, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._scalar.table import REAL
from ..abi import OPERANDS_AT
from .typed import reader

_ABREAST = 32
"""Searches that take each step together, so that their cache misses overlap."""


class _Operands(NamedTuple):
    out: int
    rows: int
    sought: int
    length: int
    per_row: int
    right: int


@registered(lambda wanted: [(of._name,) for of in wanted.dtypes if of in REAL], ops=["gather"])
def search(element: str) -> Any:
    """The task that finds where values would go. NaN is the largest value."""
    read = reader(dtypes.BY_NAME[element])

    @inlined
    def precedes(a: Any, b: Any, right: Any) -> Any:
        return (a <= b) | (b != b) if right else (a == a) & ((a < b) | (b != b))

    @njit(**KERNEL)
    def search(job: int, start: int, stop: int, scratch: int) -> int:
        at, rows, sought, length, per_row, right = fields(_Operands, job + OPERANDS_AT)
        out = words(at)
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
                    out[k] += (span - half) * precedes(middle, read(sought, k), right != 0)
                span = half
            start = end
        return 0

    return search
