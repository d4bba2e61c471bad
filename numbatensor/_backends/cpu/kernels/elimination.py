"""The task for batches of small linear systems and determinants: Gaussian elimination with partial
pivoting, in float64. No product is fused with its subtraction, so proportional rows cancel."""

from itertools import product
from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, fields, helper, words
from ...._jit.registry import registered
from ..abi import BODY_AT, OPERANDS_AT, Job, Systems, size_of
from .batches import locate
from .typed import reader, writer

_DIMS_AT = BODY_AT + size_of(Systems)
_get, _put = reader(dtypes.float64, rewritten=True), writer(dtypes.float64)


@helper
def _subtract(row: int, other: int, factor: float, start: int, stop: int) -> None:
    for k in range(start, stop):
        _put(row, k, _get(row, k) - factor * _get(other, k))


@helper
def _eliminate(rows: int, order: int, columns: int) -> tuple[float, bool]:
    """Make a matrix upper triangular. It gives the determinant, and whether no pivot was 0."""
    determinant, pitch = 1.0, 8 * columns
    for k in range(order):
        row = best = rows + k * pitch
        for below in range(k + 1, order):
            if abs(_get(rows + below * pitch, k)) > abs(_get(best, k)):
                best = rows + below * pitch
        pivot = _get(best, k)
        if pivot == 0:
            return determinant * 0, False
        determinant *= pivot if best == row else -pivot
        for column in range(k, columns if best != row else 0):
            kept = _get(row, column)
            _put(row, column, _get(best, column))
            _put(best, column, kept)
        for below in range(k + 1, order):
            other = rows + below * pitch
            _subtract(other, row, _get(other, k) / pivot, k + 1, columns)
    return determinant, True


@registered(lambda wanted: product(wanted.computed()), ops=["solve"])
def solve(real: str) -> Any:
    """With no right sides it gives determinants, and if their address is 0 inverses.

    Otherwise than for a determinant, it fails on a singular matrix.
    """
    of = dtypes.BY_NAME[real]
    read, write, width = reader(of), writer(of), of.itemsize

    @njit(**KERNEL)
    def solve(job: int, start: int, stop: int, scratch: int) -> int:
        program, operands = fields(Job, job).program, words(job + OPERANDS_AT)
        s, dims = fields(Systems, program + BODY_AT), program + _DIMS_AT
        order, columns = s.order, s.order + s.sides
        for unit in range(start, stop):
            a, b, _ = locate(unit, dims, s.ndim)
            for i in range(order):
                row = scratch + 8 * i * columns
                for k in range(order):
                    _put(row, k, read(operands[1] + a + i * s.down + k * s.along, 0))
                for k in range(s.sides):
                    at = operands[2] + b + i * s.step + k * s.across
                    _put(row, order + k, read(at, 0) if operands[2] else i == k)
            determinant, is_regular = _eliminate(scratch, order, columns)
            if not s.sides:
                write(operands[0], unit, determinant + 0.0)
                continue
            if not is_regular:
                return 1
            for i in range(order - 1, -1, -1):
                row, out = (
                    scratch + 8 * i * columns,
                    operands[0] + (unit * order + i) * s.sides * width,
                )
                for k in range(i + 1, order):
                    _subtract(row, scratch + 8 * k * columns, _get(row, k), order, columns)
                pivot = _get(row, i)
                for k in range(s.sides):
                    found = _get(row, order + k) / pivot
                    _put(row, order + k, found)
                    write(out, k, found)
        return 0

    return solve
