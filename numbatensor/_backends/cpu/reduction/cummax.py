"""The kernel of `cummax` and `cummin`, which store an index beside each running value."""

from typing import Any

from numba import njit

from ...._core import dtypes
from ...._core.integers import ceil_div
from ...._jit.codegen.machine import KERNEL, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ...._scalar.library import arithmetic
from ...._scalar.library.intrinsics import larger
from ...._scalar.reductions import Form
from ..loops.elements import reader, writer
from ..runtime.jobs import operands_of, params_of
from .plan import ExtremeOperands, ExtremeParams

_LINES_PER_STRIP = 256
"""Lines that lie side by side go to a thread in strips, so that no two share a cache line."""


def _variants(wanted: Wanted) -> list[tuple[str, str]]:
    scans = wanted.reductions(Form.SCAN)
    return [(each.reduction.name, each.out._name) for each in scans if each.reduction.selects]


@inlined
def _first_line_from(element: int, params: ExtremeParams) -> int:
    """The line at which the work is cut, for a range that starts or ends at this element."""
    line = ceil_div(element, params.length)
    return line - line % params.stride % _LINES_PER_STRIP


@registered(_variants)
def running_extreme(name: str, element: str) -> Any:
    """The task over the lines that go with its range of elements. All operands are contiguous."""
    of = dtypes.BY_NAME[element]
    seeks_largest = name == "cummax"
    extreme = arithmetic.maximum if seeks_largest else arithmetic.minimum
    read, reread, write = reader(of), reader(of, rewritten=True), writer(of)
    width = of.itemsize

    @inlined
    def takes_over(value: Any, best: Any) -> Any:
        """The later of two equals wins, and NaN beats any number."""
        return (value >= best if seeks_largest else value <= best) | (value != value)

    @inlined
    def scan_row(values: int, indices: int, at: int, length: int) -> None:
        best = read(at, 0)
        place = 0
        for k in range(length):
            value = read(at, k)
            # A loser's index is made negative: a choice would become a branch, and mispredict.
            place = larger(place, k - (int(not takes_over(value, best)) << 62))
            best = extreme(best, value)
            write(values, k, read(at, place))
            words(indices)[k] = place

    @inlined
    def scan_columns(values: int, indices: int, at: int, params: ExtremeParams, lines: int) -> None:
        for k in range(lines):
            write(values, k, read(at, k))
            words(indices)[k] = 0
        for row in range(1, params.length):
            last_values, last_indices = values, words(indices)
            values += params.stride * width
            indices += params.stride * 8
            at += params.stride * width
            for k in range(lines):
                value = read(at, k)
                best, place = reread(last_values, k), last_indices[k]
                wins = takes_over(value, best)
                write(values, k, value if wins else best)
                words(indices)[k] = row if wins else place

    @njit(**KERNEL)
    def running_extreme(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(ExtremeOperands, job)
        params = params_of(ExtremeParams, job)
        line, end = _first_line_from(start, params), _first_line_from(stop, params)
        matrix, column = divmod(line, params.stride)
        while line < end:
            first = matrix * params.length * params.stride + column
            lines = min(params.stride - column, end - line)
            values = ops.values + first * width
            indices = ops.indices + first * 8
            if params.stride == 1:
                scan_row(values, indices, ops.input + first * width, params.length)
            else:
                scan_columns(values, indices, ops.input + first * width, params, lines)
            line += lines
            matrix += 1
            column = 0
        return 0

    return running_extreme
