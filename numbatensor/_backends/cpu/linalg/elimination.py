"""The tasks for triangular factors, determinants and linear systems, by Gaussian elimination."""

import math
from typing import Any

from ...._core.dtypes import int32
from ...._jit.codegen.machine import Words, helper
from ...._jit.registry import registered
from ...._scalar.library.exponential import exp, log
from ..legacy import abi
from ..legacy.abi import Matrices
from ..loops.elements import reader, writer
from .matrices import (
    DECLINED,
    DONE,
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
from .row_operations import clear, copy, divide, eliminate_below, identity, subtract_above, swap

_read_pivot, _write_pivot = reader(int32), writer(int32)
_LEAST_NORMAL = 2.0**-1022


@helper
def _eliminate(a: Any, rows: int, columns: int) -> float:
    """LU with partial pivoting, in place. The row below gets the row with which each was swapped.

    It gives the sign of that permutation. As in LAPACK, it goes on past a pivot of 0.
    """
    sign = 1.0
    for k in range(min(rows, columns)):
        best, largest = k, abs(a[k, k])
        for i in range(k + 1, rows):
            size = abs(a[i, k])
            best, largest = (i, size) if size > largest else (best, largest)
        a[rows, k], pivot = best, a[best, k]
        if best != k:
            swap(a[k], a[best], columns)
            sign = -sign
        if pivot != 0:
            for i in range(k + 1, rows):
                a[i, k] /= pivot
        eliminate_below(a, k, rows, columns)
    return sign


@helper
def _first_zero_pivot(a: Any, steps: int) -> int:
    """Its place on the diagonal, from 1, or else `DONE`."""
    for k in range(steps):
        if a[k, k] == 0:
            return k + 1
    return DONE


@helper
def substitute(lower: Any, x: Any, order: int, sides: int, is_unit: bool) -> None:
    """Solve with a lower triangle, in place. A 0 on its diagonal gives infinities or NaN."""
    for i in range(order):
        subtract_above(x, i, lower[i], 0, sides)
        if not is_unit:
            divide(x[i], lower[i, i], 0, sides)


@helper
def back_substitute(upper: Any, x: Any, order: int, sides: int, is_unit: bool) -> None:
    """Solve with an upper triangle, which is a lower one with its rows and columns reversed."""
    lower = transposed(upside_down(transposed(upside_down(upper, order)), order))
    substitute(lower, upside_down(x, order), order, sides, is_unit)


@helper
def _lu(m: Matrices, unit: int, a: Any, b: Any, operands: Words, is_new: bool) -> int:
    sign, steps = _eliminate(a, m.rows, m.columns), min(m.rows, m.columns)
    if m.mode == abi.FACTORS:
        store(result(operands[0], unit, m.rows, m.columns, m.width), a, m.rows, m.columns, m.width)
        for k in range(steps):
            _write_pivot(operands[3], unit * steps + k, int(a[m.rows, k]) + 1)
        return _first_zero_pivot(a, steps)
    if m.mode == abi.DETERMINANT:
        product = sign
        has_underflowed = False
        for k in range(steps):
            product *= a[k, k]
            has_underflowed |= abs(product) < _LEAST_NORMAL
        # A partial product can leave the range of floats although the whole one is within it.
        if abs(product) < math.inf and not has_underflowed:
            store_number(operands[0], unit, product, m.width)
            return DONE
    logarithm = 0.0
    for k in range(steps):
        sign = -sign if a[k, k] < 0 else sign
        logarithm += log(abs(a[k, k]))
    if not logarithm > -math.inf:  # PyTorch's sign of NaN is 0 too
        sign = 0.0
    if m.mode == abi.DETERMINANT:
        store_number(operands[0], unit, sign * exp(logarithm), m.width)
    elif m.mode == abi.LOGARITHM:
        store_number(operands[0], unit, math.nan if sign < 0 else logarithm, m.width)
    else:
        store_number(operands[0], unit, logarithm, m.width)
        store_number(operands[3], unit, sign, m.width)
    return DONE


@registered(ops=["solve"])
def lu() -> Any:
    """The factors and pivots, or the determinant, or its logarithm with or without the sign."""
    return task(_lu)


@helper
def _cholesky(m: Matrices, unit: int, a: Any, b: Any, operands: Words, is_new: bool) -> int:
    order = m.rows
    original = a[order]
    status = DONE
    for k in range(order):
        copy(original, a[k], k, order)
        subtract_above(a, k, transposed(a)[k], k, order)
        if not a[k, k] > 0:
            # As in LAPACK, the result shows this pivot, and after it the matrix as it was given.
            original[k] = a[k, k]
            copy(a[k], original, k, order)
            for i in range(k, order):
                clear(a[i], i)
            status = k + 1
            break
        root = math.sqrt(a[k, k])
        divide(a[k], root, k, order)
        clear(a[k], k)
        a[k, k] = root
    factor = transposed(a) if m.mode else a
    store(result(operands[0], unit, order, order, m.width), factor, order, order, m.width)
    return status


@registered(ops=["solve"])
def cholesky() -> Any:
    """It reads the upper triangle, and gives the upper factor, or with a mode the lower one."""
    return task(_cholesky)


@helper
def _solve(m: Matrices, unit: int, a: Any, b: Any, operands: Words, is_new: bool) -> int:
    order, mode, pivots, x = m.rows, m.mode, a[m.rows], below(a, m.rows + 1)
    if mode & abi.ELIMINATE and is_new:
        _eliminate(a, order, order)
    for k in range(order if mode & abi.READ_PIVOTS else 0):
        pivots[k] = _read_pivot(operands[3], unit * order + k) - 1
        if not 0 <= pivots[k] < order:
            return DECLINED
    upper = transposed(a) if mode & abi.SYMMETRIC else a
    out = result(operands[0], unit, order, m.sides, m.width)
    for first in range(0, m.sides, m.pitch // 8):
        sides = min(m.pitch // 8, m.sides - first)
        if operands[2]:
            load(x, beside(b, first), order, sides, m.width)
        else:
            identity(x, order, sides, first)
        for k in range(order if mode & (abi.ELIMINATE | abi.READ_PIVOTS) else 0):
            swap(x[k], x[int(pivots[k])], sides)
        if mode & abi.LOWER:
            substitute(a, x, order, sides, mode & abi.UNIT_LOWER > 0)
        if mode & abi.UPPER:
            back_substitute(upper, x, order, sides, mode & abi.UNIT_UPPER > 0)
        store(beside(out, first), x, order, sides, m.width)
    # As in LAPACK, a 0 in factors that the caller made is reported only by an inversion.
    return _first_zero_pivot(a, order) if mode & abi.ELIMINATE or not operands[2] else DONE


@registered(ops=["solve"])
def solve() -> Any:
    """The mode says which steps to take. If the right sides' address is 0, it inverts."""
    return task(_solve, reuses_matrix=True)
