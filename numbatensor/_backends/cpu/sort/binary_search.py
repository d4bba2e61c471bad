"""Binary search in sorted rows, for many values at once. NaN is the largest value."""

import math
from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._scalar.table import REAL
from ..loops.elements import reader, writer
from ..runtime.jobs import operands_of
from ..simd.lanes import select_unpredictably
from .plan import SEARCHES_AT_ONCE, SearchOperands

_write_bool = writer(dtypes.bool_)


@registered(lambda wanted: [(of._name,) for of in wanted.dtypes if of in REAL], ops=["gather"])
def binary_search(element: str) -> Any:
    """A search's span halves whichever way it goes, so no branch depends on the data."""
    of = dtypes.BY_NAME[element]
    is_float = of.is_floating_point
    width = of.itemsize
    read = reader(of)

    @inlined
    def halve(cursors: Any, sought: int, count: int, span: int, right: bool) -> None:
        """Move each cursor past the middle of its span, if the value belongs beyond that."""
        half = span >> 1
        for j in range(count):
            middle = read(cursors[j], half)
            is_beyond = middle <= read(sought, j) if right else middle < read(sought, j)
            onward = cursors[j] + (span - half) * width
            cursors[j] = select_unpredictably(is_beyond, onward, cursors[j])

    @inlined
    def count_numbers(row: int, span: int) -> int:
        """The elements before a row's first NaN."""
        found = 0
        while span:
            found += (span - (span >> 1)) * (read(row, found + (span >> 1)) <= math.inf)
            span >>= 1
        return found

    @inlined
    def write_indices(
        out: Any, rows: Any, cursors: Any, sought: int, count: int, ops: SearchOperands
    ) -> None:
        has_nan = False
        for j in range(count):
            out[j] = (cursors[j] - rows[j]) // width
            has_nan |= read(sought, j) != read(sought, j)
        if is_float and has_nan:
            for j in range(count):
                if read(sought, j) != read(sought, j):
                    length = ops.row_length
                    out[j] = length if ops.right else count_numbers(rows[j], length)

    @njit(**KERNEL)
    def binary_search(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(SearchOperands, job)
        rows = words(scratch)
        cursors = words(scratch + 8 * SEARCHES_AT_ONCE)
        length, per_row = ops.row_length, ops.sought_per_row
        row = ops.rows + start // per_row * length * width
        left = per_row - start % per_row  # to be sought in this row
        for first in range(start, stop, SEARCHES_AT_ONCE):
            count = min(stop - first, SEARCHES_AT_ONCE)
            sought = ops.sought + first * width
            if left > count:
                for j in range(count):
                    rows[j] = cursors[j] = row
                left -= count
            else:
                for j in range(count):
                    rows[j] = cursors[j] = row
                    row, left = (row + length * width, per_row) if left == 1 else (row, left - 1)

            span = length
            while span:
                if ops.right:  # each side gets a loop of its own
                    halve(cursors, sought, count, span, True)
                else:
                    halve(cursors, sought, count, span, False)
                span >>= 1

            if ops.finds_equal:
                for j in range(count):
                    nearest = min(cursors[j], rows[j] + (length - 1) * width)
                    _write_bool(ops.out, first + j, read(nearest, 0) == read(sought, j))
            else:
                write_indices(words(ops.out + 8 * first), rows, cursors, sought, count, ops)
        return 0

    return binary_search
