"""Binary search, in each of many sorted rows. NaN is the largest value."""

import math
from typing import Any, NamedTuple

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, fields, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._scalar.table import REAL
from ..legacy.abi import SEARCH_ABREAST
from ..legacy.vectors import choose
from ..loops.elements import reader
from ..runtime.abi import OPERANDS_AT


class _Operands(NamedTuple):
    out: int
    rows: int
    sought: int
    length: int
    per_row: int
    right: int


@registered(lambda wanted: [(of._name,) for of in wanted.dtypes if of in REAL], ops=["gather"])
def search(element: str) -> Any:
    """Searches take each step together, so that their loads overlap."""
    of = dtypes.BY_NAME[element]
    read, width, is_float = reader(of), of.itemsize, of.is_floating_point

    @inlined
    def advance(ends: Any, sought: int, count: int, half: int, span: int, right: bool) -> None:
        for k in range(count):
            middle, value = read(ends[k], half), read(sought, k)
            precedes = middle <= value if right else middle < value
            ends[k] = choose(precedes, ends[k] + (span - half) * width, ends[k])

    @inlined
    def count_numbers(row: int, span: int) -> int:
        found = 0
        while span:
            found += (span - (span >> 1)) * (read(row, found + (span >> 1)) <= math.inf)
            span >>= 1
        return found

    @njit(**KERNEL)
    def search(job: int, start: int, stop: int, scratch: int) -> int:
        out, row, sought, length, per_row, right = fields(_Operands, job + OPERANDS_AT)
        starts, ends = words(scratch), words(scratch + 8 * SEARCH_ABREAST)
        row, left = row + start // per_row * length * width, per_row - start % per_row
        for first in range(start, stop, SEARCH_ABREAST):
            count, span, values = min(stop - first, SEARCH_ABREAST), length, sought + first * width
            if left > count:
                for k in range(count):
                    starts[k] = ends[k] = row
                left -= count
            else:
                for k in range(count):
                    starts[k] = ends[k] = row
                    row, left = (row + length * width, per_row) if left == 1 else (row, left - 1)
            while span:
                # The span shrinks alike either way, so that no branch depends on the data.
                if right:
                    advance(ends, values, count, span >> 1, span, True)
                else:
                    advance(ends, values, count, span >> 1, span, False)
                span >>= 1
            has_nan = False
            for k in range(count):
                words(out)[first + k] = (ends[k] - starts[k]) // width
                has_nan |= read(values, k) != read(values, k)
            for k in range(count if is_float and has_nan else 0):
                if read(values, k) != read(values, k):
                    words(out)[first + k] = length if right else count_numbers(starts[k], length)
        return 0

    return search
