"""The kernel for LU factors and determinants, by Gaussian elimination with partial pivoting."""

import math

from numba import njit

from ...._jit.codegen.machine import KERNEL, helper
from ...._jit.registry import registered
from ...._primitives.linalg import SUCCEEDED
from ...._scalar.library.exponential import exp, log
from ..runtime.jobs import operands_of, params_of
from .matrix import (
    Matrix,
    input_matrices,
    load_matrix,
    output_matrix,
    row,
    store_matrix,
    store_number,
    write_int32,
)
from .plan import DOUBLE, LuMode, MatrixOperands, MatrixParams
from .row_operations import eliminate_below, swap_rows

_LEAST_NORMAL = 2.0**-1022


@helper
def factor_lu(a: Matrix, rows: int, columns: int) -> float:
    """Factor in place, and give the sign of the permutation. As in LAPACK, a 0 does not stop it.

    The row below the matrix gets the pivots: for each row, the one with which it was swapped.
    """
    sign = 1.0
    for k in range(min(rows, columns)):
        best, largest = k, abs(a[k, k])
        for i in range(k + 1, rows):
            size = abs(a[i, k])
            best, largest = (i, size) if size > largest else (best, largest)
        a[rows, k] = float(best)
        pivot = a[best, k]
        if best != k:
            swap_rows(row(a, k), row(a, best), columns)
            sign = -sign
        if pivot != 0:
            for i in range(k + 1, rows):
                a[i, k] /= pivot
        eliminate_below(a, k, rows, columns)
    return sign


@helper
def first_zero_pivot(a: Matrix, order: int) -> int:
    """The status of a triangular factor: the place, from 1, of the first 0 on its diagonal."""
    for k in range(order):
        if a[k, k] == 0:
            return k + 1
    return SUCCEEDED


@helper
def _sign_and_logarithm(a: Matrix, order: int, sign: float) -> tuple[float, float]:
    """The determinant in two parts, from the LU factors and the sign of their permutation."""
    logarithm = 0.0
    for k in range(order):
        sign = -sign if a[k, k] < 0 else sign
        logarithm += log(abs(a[k, k]))
    return sign if logarithm > -math.inf else 0.0, logarithm  # PyTorch's sign of NaN is 0 too


@helper
def _determinant(a: Matrix, order: int, sign: float) -> float:
    """The determinant, from the LU factors and the sign of their permutation."""
    product = sign
    has_underflowed = False
    for k in range(order):
        product *= a[k, k]
        has_underflowed |= abs(product) < _LEAST_NORMAL
    if abs(product) < math.inf and not has_underflowed:
        return product
    # A partial product can leave the range of floats although the whole one is within it.
    sign, logarithm = _sign_and_logarithm(a, order, sign)
    return float(sign * exp(logarithm))


@registered(ops=["solve"])
@njit(**KERNEL)
def lu(job: int, start: int, stop: int, scratch: int) -> int:
    """The task that gives what its `LuMode` says."""
    ops = operands_of(MatrixOperands, job)
    p = params_of(MatrixParams, job)
    mode = p.mode
    steps = min(p.rows, p.columns)
    a = Matrix(scratch, p.pitch, DOUBLE)
    for index in range(start, stop):
        source, _ = input_matrices(p, ops, index)
        load_matrix(a, source, p.rows, p.columns, p.width)
        sign = factor_lu(a, p.rows, p.columns)
        if mode == LuMode.FACTORS:
            out = output_matrix(ops.out, index, p.rows, p.columns, p.width)
            store_matrix(out, a, p.rows, p.columns, p.width)
            for k in range(steps):
                write_int32(ops.pivots, index * steps + k, int(a[p.rows, k]) + 1)
            write_int32(ops.status, index, first_zero_pivot(a, steps))
        elif mode == LuMode.DET:
            store_number(ops.out, index, _determinant(a, steps, sign), p.width)
        else:
            sign, logarithm = _sign_and_logarithm(a, steps, sign)
            if mode == LuMode.LOG_DET:
                store_number(ops.out, index, math.nan if sign < 0 else logarithm, p.width)
            else:
                store_number(ops.out, index, sign, p.width)
                store_number(ops.second_out, index, logarithm, p.width)
    return 0
