"""The kernel of `cummax` and `cummin`, which store an index beside each running value."""

from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ...._scalar.library import arithmetic
from ...._scalar.library.intrinsics import larger
from ...._scalar.reductions import Form
from ..loops.elements import reader, writer
from ..runtime.abi import OPERANDS_AT

_STRIP = 256


def _variants(wanted: Wanted) -> list[tuple[str, str]]:
    scans = wanted.reductions(Form.SCAN)
    return [(each.reduction.name, each.out._name) for each in scans if each.reduction.selects]


@inlined
def _boundary(element: int, length: int, gap: int) -> int:
    """The line at which to cut there. Threads should not share the cache lines of each row."""
    line = -(-element // length)
    return line - line % gap % _STRIP


@registered(_variants)
def running_extreme(name: str, element: str) -> Any:
    """The task over the lines that go with its range of elements.

    The operands are contiguous: the values, the indices and the input. Then come the length of a
    line, and the number of elements between its neighbours.
    """
    of, seeks_largest = dtypes.BY_NAME[element], name == "cummax"
    read, reread, write, width = reader(of), reader(of, rewritten=True), writer(of), of.itemsize

    extreme = arithmetic.maximum if seeks_largest else arithmetic.minimum

    @inlined
    def takes_over(value: Any, best: Any) -> Any:
        """The later of two equals wins, and NaN beats any number."""
        return (value >= best if seeks_largest else value <= best) | (value != value)

    @inlined
    def along(values: int, indices: Any, at: int, length: int) -> None:
        best, place = read(at, 0), 0
        for k in range(length):
            value = read(at, k)
            # A loser's index is made negative: a choice would become a branch, and mispredict.
            place = larger(place, k - (int(not takes_over(value, best)) << 62))
            best = extreme(best, value)
            write(values, k, read(at, place))
            indices[k] = place

    @inlined
    def across(values: int, indices: int, at: int, length: int, gap: int, lines: int) -> None:
        for k in range(lines):
            write(values, k, read(at, k))
            words(indices)[k] = 0
        for row in range(1, length):
            before, places = values, words(indices)
            values, indices, at = values + gap * width, indices + gap * 8, at + gap * width
            for k in range(lines):
                value, best, place = read(at, k), reread(before, k), places[k]
                wins = takes_over(value, best)
                write(values, k, value if wins else best)
                words(indices)[k] = row if wins else place

    @njit(**KERNEL)
    def running_extreme(job: int, start: int, stop: int, scratch: int) -> int:
        operands = words(job + OPERANDS_AT)
        length, gap = operands[3], operands[4]
        line, end = _boundary(start, length, gap), _boundary(stop, length, gap)
        block, column = divmod(line, gap)
        while line < end:
            first, lines = block * length * gap + column, min(gap - column, end - line)
            values, indices = operands[0] + first * width, operands[1] + first * 8
            if gap == 1:
                along(values, words(indices), operands[2] + first * width, length)
            else:
                across(values, indices, operands[2] + first * width, length, gap, lines)
            line, block, column = line + lines, block + 1, 0
        return 0

    return running_extreme
