"""The kernel for square systems and inverses, by forward and back substitution."""

from numba import njit

from ...._core.dtypes import int32
from ...._jit.codegen.machine import KERNEL, helper
from ...._jit.registry import registered
from ..loops.batches import locate
from ..loops.elements import reader
from ..runtime.jobs import operands_of, params_of
from .lu import factor_lu, first_zero_pivot
from .matrix import (
    Matrix,
    flip_both,
    flip_rows,
    input_matrices,
    load_matrix,
    output_matrix,
    row,
    store_matrix,
    submatrix,
    transpose,
    write_int32,
)
from .plan import DOUBLE, MatrixOperands, MatrixParams, SolveMode
from .row_operations import divide_row, set_identity, subtract_rows_above, swap_rows

_read_int32 = reader(int32)
_STATUS_BYTES = int32.itemsize


@helper
def forward_substitute(lower: Matrix, x: Matrix, order: int, sides: int, is_unit: bool) -> None:
    """Solve with a lower triangle, in place. A 0 on its diagonal gives infinities or NaN."""
    for i in range(order):
        subtract_rows_above(x, i, lower, 0, sides)
        if not is_unit:
            divide_row(row(x, i), lower[i, i], 0, sides)


@helper
def back_substitute(upper: Matrix, x: Matrix, order: int, sides: int, is_unit: bool) -> None:
    """Solve with an upper triangle, which is a lower one with its rows and columns reversed."""
    forward_substitute(flip_both(upper, order), flip_rows(x, order), order, sides, is_unit)


@registered(ops=["solve"])
@njit(**KERNEL)
def solve(job: int, start: int, stop: int, scratch: int) -> int:
    """The task for a matrix of any `SolveMode`. Without right sides, it inverts.

    The scratch memory holds the matrix, a row of pivots, and a panel of the right sides. A matrix
    that several consecutive systems share is loaded and factored once.
    """
    ops = operands_of(MatrixOperands, job)
    p = params_of(MatrixParams, job)
    mode = p.mode
    order = p.rows
    has_pivots = mode == SolveMode.GENERAL or mode == SolveMode.LU_FACTORS
    a = Matrix(scratch, p.pitch, DOUBLE)
    upper = transpose(a) if mode == SolveMode.CHOLESKY_FACTOR else a
    x = submatrix(a, order + 1, 0)
    panel = p.pitch // DOUBLE
    last_source = 0
    last_status = 0
    for index in range(start, stop):
        source, b = input_matrices(p, ops, index)
        if source.address != last_source:
            last_source = source.address
            load_matrix(a, source, order, order, p.width)
            if mode == SolveMode.GENERAL:
                factor_lu(a, order, order)
        if mode == SolveMode.LU_FACTORS:
            for k in range(order):
                pivot = _read_int32(ops.pivots, index * order + k) - 1
                if not 0 <= pivot < order:
                    return 1
                a[order, k] = float(pivot)

        out = output_matrix(ops.out, index, order, p.sides, p.width)
        for first in range(0, p.sides, panel):
            sides = min(panel, p.sides - first)
            if ops.b:
                load_matrix(x, submatrix(b, 0, first), order, sides, p.width)
            else:
                set_identity(x, order, sides, first)
            if has_pivots:
                for k in range(order):
                    swap_rows(row(x, k), row(x, int(a[order, k])), sides)
            if mode != SolveMode.UPPER:
                forward_substitute(a, x, order, sides, has_pivots or p.unit_diagonal != 0)
            if mode != SolveMode.LOWER:
                back_substitute(upper, x, order, sides, p.unit_diagonal != 0)
            store_matrix(submatrix(out, 0, first), x, order, sides, p.width)

        status = ops.status + index * _STATUS_BYTES
        if ops.status_dims:
            status = ops.status + locate(index, ops.status_dims, p.status_ndim)[0]
        if ops.status and status != last_status:  # or threads would fight over a shared one
            last_status = status
            write_int32(status, 0, first_zero_pivot(a, order))
    return 0
