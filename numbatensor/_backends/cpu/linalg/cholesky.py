"""The kernel for Cholesky's factors."""

import math

from numba import njit

from ...._jit.codegen.machine import KERNEL, helper
from ...._jit.registry import registered
from ...._primitives.linalg import SUCCEEDED
from ..runtime.jobs import operands_of, params_of
from .matrix import (
    Matrix,
    input_matrices,
    load_matrix,
    output_matrix,
    row,
    store_matrix,
    transpose,
    write_int32,
)
from .plan import DOUBLE, MatrixOperands, MatrixParams
from .row_operations import copy_row, divide_row, subtract_rows_above, zero_before


@helper
def _factor_upper(a: Matrix, order: int) -> int:
    """Turn the upper triangle into the upper factor, a row at a time, and give the status."""
    original = row(a, order)
    for k in range(order):
        copy_row(original, row(a, k), k, order)
        subtract_rows_above(a, k, transpose(a), k, order)
        pivot = a[k, k]
        if not pivot > 0:
            # As in LAPACK, the result shows this pivot, and after it the matrix as it was given.
            copy_row(row(a, k), original, k, order)
            a[k, k] = pivot
            for i in range(k, order):
                zero_before(row(a, i), i)
            return k + 1
        root = math.sqrt(pivot)
        divide_row(row(a, k), root, k, order)
        zero_before(row(a, k), k)
        a[k, k] = root
    return SUCCEEDED


@registered(ops=["solve"])
@njit(**KERNEL)
def cholesky(job: int, start: int, stop: int, scratch: int) -> int:
    """The task for upper factors. For a lower one, it transposes the matrix and the result."""
    ops = operands_of(MatrixOperands, job)
    p = params_of(MatrixParams, job)
    order = p.rows
    a = Matrix(scratch, p.pitch, DOUBLE)
    factor = transpose(a) if p.is_transposed else a
    for index in range(start, stop):
        source, _ = input_matrices(p, ops, index)
        load_matrix(a, source, order, order, p.width)
        write_int32(ops.status, index, _factor_upper(a, order))
        out = output_matrix(ops.out, index, order, order, p.width)
        store_matrix(out, factor, order, order, p.width)
    return 0
