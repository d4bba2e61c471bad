"""Binary search, in each of many sorted rows."""

from typing import Any, NamedTuple

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, fields, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ..abi import OPERANDS_AT
from .typed import reader


class _Operands(NamedTuple):
    out: int
    rows: int
    sought: int
    length: int
    per_row: int
    right: int


@registered(
    lambda wanted: [(of._name,) for of in wanted.dtypes if not of.is_complex], ops=["gather"]
)
def search(element: str) -> Any:
    """The task that finds where values would go. NaN is the largest value."""
    read = reader(dtypes.BY_NAME[element])

    @inlined
    def precedes(a: Any, b: Any, right: Any) -> Any:
        return (a <= b) | (b != b) if right else (a == a) & ((a < b) | (b != b))

    @njit(**KERNEL)
    def search(job: int, start: int, stop: int, scratch: int) -> int:
        out, rows, sought, length, per_row, right = fields(_Operands, job + OPERANDS_AT)
        for row in range(start // per_row, (stop - 1) // per_row + 1):
            for k in range(max(start, row * per_row), min(stop, (row + 1) * per_row)):
                value, low, span = read(sought, k), row * length, length
                while span:
                    # The span shrinks alike either way, so that no branch depends on the data.
                    half = span >> 1
                    low += (span - half) * precedes(read(rows, low + half), value, right != 0)
                    span = half
                words(out)[k] = low - row * length
        return 0

    return search
