"""The tasks for triangular factors, determinants and linear systems, by Gaussian elimination."""

import math
from typing import Any

from ...._core.dtypes import int32
from ...._jit.codegen.machine import Words, helper
from ...._jit.registry import registered
from ...._scalar.library.exponential import log
from .. import abi
from ..abi import Matrices
from .matrices import (
    below,
    beside,
    load,
    result,
    store,
    store_number,
    task,
    transposed,
    upside_down,
)
from .row_operations import clear, divide, eliminate_below, identity, subtract_above, swap
from .typed import reader, writer

_read_pivot, _write_pivot = reader(int32), writer(int32)


@helper
def _eliminate(a: Any, rows: int, columns: int) -> float:
    """LU with partial pivoting, in place. The row below gets the row with which each was swapped.

    It gives the sign of that permutation, or 0 as soon as a pivot is 0.
    """
    sign = 1.0
    for k in range(min(rows, columns)):
        best, largest = k, abs(a[k, k])
        for i in range(k + 1, rows):
            size = abs(a[i, k])
            best, largest = (i, size) if size > largest else (best, largest)
        if largest == 0:
            return 0.0
        a[rows, k], pivot = best, a[best, k]
        if best != k:
            swap(a[k], a[best], columns)
            sign = -sign
        for i in range(k + 1, rows):
            a[i, k] /= pivot
        eliminate_below(a, k, rows, columns)
    return sign


@helper
def substitute(lower: Any, x: Any, order: int, sides: int, is_unit: bool) -> bool:
    """Solve with a lower triangle, in place. It fails on a diagonal with a 0."""
    for i in range(order):
        subtract_above(x, i, lower[i], 0, sides)
        if not is_unit:
            if lower[i, i] == 0:
                return False
            divide(x[i], lower[i, i], 0, sides)
    return True


@helper
def _lu(m: Matrices, unit: int, a: Any, b: Any, operands: Words, is_new: bool) -> bool:
    sign, steps = _eliminate(a, m.rows, m.columns), min(m.rows, m.columns)
    if m.mode == abi.FACTORS:
        store(result(operands[0], unit, m.rows, m.columns, m.width), a, m.rows, m.columns, m.width)
        for k in range(steps if sign else 0):
            _write_pivot(operands[3], unit * steps + k, int(a[m.rows, k]) + 1)
        return sign != 0
    total = 0.0
    if m.mode == abi.DETERMINANT:
        total = sign
        for k in range(steps):
            total *= a[k, k]
        store_number(operands[0], unit, total + 0.0, m.width)
        return True
    for k in range(steps):
        sign, total = -sign if a[k, k] < 0 else sign, total + log(abs(a[k, k]))
    if m.mode == abi.SIGN_AND_LOGARITHM:
        store_number(operands[3], unit, sign + 0.0, m.width)
    store_number(operands[0], unit, math.nan if sign < 0 and not operands[3] else total, m.width)
    return total == total


@registered(ops=["solve"])
def lu() -> Any:
    """The factors and pivots, or the determinant, or its logarithm with or without the sign."""
    return task(_lu)


@helper
def _cholesky(m: Matrices, unit: int, a: Any, b: Any, operands: Words, is_new: bool) -> bool:
    order = m.rows
    for k in range(order):
        subtract_above(a, k, transposed(a)[k], k, order)
        if not 0 < a[k, k] < math.inf:
            return False
        root = math.sqrt(a[k, k])
        divide(a[k], root, k, order)
        clear(a[k], k)
        a[k, k] = root
    factor = transposed(a) if m.mode else a
    store(result(operands[0], unit, order, order, m.width), factor, order, order, m.width)
    return True


@registered(ops=["solve"])
def cholesky() -> Any:
    """It reads the upper triangle, and gives the upper factor, or with a mode the lower one."""
    return task(_cholesky)


@helper
def _solve(m: Matrices, unit: int, a: Any, b: Any, operands: Words, is_new: bool) -> bool:
    order, mode, pivots, x = m.rows, m.mode, a[m.rows], below(a, m.rows + 1)
    if mode & abi.ELIMINATE and is_new and not _eliminate(a, order, order):
        return False
    for k in range(order if mode & abi.READ_PIVOTS else 0):
        pivots[k] = _read_pivot(operands[3], unit * order + k) - 1
        if not 0 <= pivots[k] < order:
            return False
    # With both its rows and its columns reversed, an upper triangle is a lower one.
    upper = upside_down(transposed(a) if mode & abi.SYMMETRIC else a, order)
    upper = transposed(upside_down(transposed(upper), order))
    out = result(operands[0], unit, order, m.sides, m.width)
    for first in range(0, m.sides, m.pitch // 8):
        sides = min(m.pitch // 8, m.sides - first)
        if operands[2]:
            load(x, beside(b, first), order, sides, m.width)
        else:
            identity(x, order, sides, first)
        for k in range(order if mode & (abi.ELIMINATE | abi.READ_PIVOTS) else 0):
            swap(x[k], x[int(pivots[k])], sides)
        if mode & abi.LOWER and not substitute(a, x, order, sides, mode & abi.UNIT_LOWER > 0):
            return False
        rising = upside_down(x, order)
        if mode & abi.UPPER and not substitute(
            upper, rising, order, sides, mode & abi.UNIT_UPPER > 0
        ):
            return False
        store(beside(out, first), x, order, sides, m.width)
    return True


@registered(ops=["solve"])
def solve() -> Any:
    """The mode says which steps to take. If the right sides' address is 0, it inverts."""
    return task(_solve)
