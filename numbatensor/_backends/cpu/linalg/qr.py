"""The kernel for QR, by Householder's reflections with LAPACK's signs.

For a tall matrix of full rank, the factors also give the rank, the pseudoinverse and least squares.
The kernel declines a matrix unless they prove that every singular value exceeds the tolerances.
"""

import math
from typing import NamedTuple

from numba import njit

from ...._jit.codegen.machine import KERNEL, helper, words
from ...._jit.registry import registered
from ...._primitives.linalg import DECLINED, SUCCEEDED
from ..runtime.jobs import operands_of, params_of
from .matrix import (
    Matrix,
    input_matrices,
    load_matrix,
    output_matrix,
    row,
    store_matrix,
    submatrix,
    transpose,
    write_int32,
)
from .plan import DOUBLE, MatrixOperands, MatrixParams, QrMode
from .row_operations import (
    dot,
    is_moderate,
    reflect_columns,
    set_identity,
    zero_before,
    zero_vectors,
)
from .substitution import back_substitute, forward_substitute

NEGLIGIBLE = 1e-130
"""A size that is nothing beside any element that `is_moderate`, but whose square is normal."""
_ROUNDING = 2.0**-49
"""For each row, a bound on how far rounding moves a singular value, relative to the norm."""


class _Factors(NamedTuple):
    """R, and Q as the product of the reflections `I - taus[0, k] vs[k] vs[k]'`."""

    r: Matrix
    taus: Matrix
    vs: Matrix


@helper
def make_reflector(xs: Matrix, vs: Matrix, k: int, first: int, stop: int) -> tuple[float, float]:
    """Find the `I - tau v v'` that zeroes row `k` of `xs` after `first`.

    It writes v to row `k` of `vs`, and gives what the reflection leaves at `first`, and tau.
    """
    head = xs[k, first]
    squares = 0.0
    for i in range(first + 1, stop):
        squares += xs[k, i] * xs[k, i]
    norm = -math.copysign(math.sqrt(head * head + squares), head)
    is_done = squares == 0 or abs(norm) < NEGLIGIBLE
    scale = 0.0 if is_done else 1 / (head - norm)
    for i in range(first + 1, stop):
        vs[k, i] = xs[k, i] * scale
    vs[k, first] = 1.0
    return (head, 0.0) if is_done else (norm, (norm - head) / norm)


@helper
def _factor(factors: _Factors, rows: int, columns: int) -> None:
    """Turn the matrix that is in the place of R into R, and keep the reflections."""
    a, taus, vs = factors
    for k in range(min(rows, columns)):
        diagonal, tau = make_reflector(transpose(a), vs, k, k, rows)
        taus[0, k] = tau
        reflect_columns(a, vs, k, tau, k, rows, k + 1, columns)
        zero_before(row(a, k), k)
        a[k, k] = diagonal


@helper
def _multiply_by_q(
    factors: _Factors, x: Matrix, rows: int, steps: int, columns: int, is_identity: bool
) -> None:
    """`x = Q x`. If `x` is the identity, reflection `k` can skip the first `k` columns."""
    for k in range(steps - 1, -1, -1):
        first = k if is_identity else 0
        reflect_columns(x, factors.vs, k, factors.taus[0, k], k, rows, first, columns)


@helper
def _frobenius_norm(a: Matrix, order: int) -> float:
    squares = 0.0
    for i in range(order):
        squares += dot(row(a, i), row(a, i), 0, order)
    return math.sqrt(squares)


@helper
def _has_full_rank(p: MatrixParams, r: Matrix, inverse: Matrix) -> bool:
    """Whether the singular values surely exceed the tolerances. `inverse` gets that of R'.

    None is above the norm of R, or below the reciprocal of its inverse's norm.
    """
    order = p.columns
    largest = _frobenius_norm(r, order)
    tolerance = max(p.atol, p.rtol * largest)
    with_margin = 1.001 * tolerance + _ROUNDING * p.rows * largest
    set_identity(inverse, p.rows, order, 0)
    forward_substitute(transpose(r), inverse, order, order, False)
    return with_margin * _frobenius_norm(inverse, order) < 1


@helper
def _fit(p: MatrixParams, factors: _Factors, b: Matrix, x: Matrix, out: int, index: int) -> None:
    """Solve for the right sides `b`, given the factors of a tall matrix or a wide one's transpose.

    The reflections act on `b` itself: a product with the pseudoinverse would lose digits.
    """
    is_wide = p.is_transposed
    equations = p.columns if is_wide else p.rows
    unknowns = p.rows if is_wide else p.columns
    solution = output_matrix(out, index, unknowns, p.sides, p.width)
    panel = p.pitch // DOUBLE
    for first in range(0, p.sides, panel):
        sides = min(panel, p.sides - first)
        load_matrix(x, submatrix(b, 0, first), equations, sides, p.width)
        if is_wide:
            forward_substitute(transpose(factors.r), x, p.columns, sides, False)
            for i in range(p.columns, p.rows):
                zero_vectors(row(x, i), sides)
            _multiply_by_q(factors, x, p.rows, p.columns, sides, False)
        else:
            for k in range(p.columns):
                reflect_columns(x, factors.vs, k, factors.taus[0, k], k, p.rows, 0, sides)
            back_substitute(factors.r, x, p.columns, sides, False)
        store_matrix(submatrix(solution, 0, first), x, unknowns, sides, p.width)


@helper
def _store(out: int, index: int, a: Matrix, rows: int, columns: int, width: int) -> None:
    store_matrix(output_matrix(out, index, rows, columns, width), a, rows, columns, width)


@registered(ops=["solve"])
@njit(**KERNEL)
def qr(job: int, start: int, stop: int, scratch: int) -> int:
    """The task that gives what its `QrMode` says."""
    ops = operands_of(MatrixOperands, job)
    p = params_of(MatrixParams, job)
    mode = p.mode
    rows, columns = p.rows, p.columns
    steps = min(rows, columns)
    a = Matrix(scratch, p.pitch, DOUBLE)
    factors = _Factors(a, submatrix(a, rows, 0), transpose(submatrix(a, rows + 1, 0)))
    x = submatrix(a, 2 * rows + 1, 0)
    for index in range(start, stop):
        source, b = input_matrices(p, ops, index)
        load_matrix(a, source, rows, columns, p.width)
        write_int32(ops.status, index, DECLINED)
        if not is_moderate(a, rows, columns):
            continue
        _factor(factors, rows, columns)
        if mode == QrMode.REDUCED or mode == QrMode.COMPLETE:
            inner = rows if mode == QrMode.COMPLETE else steps
            for i in range(steps, inner):
                zero_before(row(a, i), columns)
            _store(ops.out, index, a, inner, columns, p.width)
            if ops.second_out:
                set_identity(x, rows, inner, 0)
                _multiply_by_q(factors, x, rows, steps, inner, True)
                _store(ops.second_out, index, x, rows, inner, p.width)
        elif not _has_full_rank(p, a, x):
            continue
        elif mode == QrMode.RANK:
            words(ops.out)[index] = steps
        elif mode == QrMode.PSEUDOINVERSE:
            _multiply_by_q(factors, x, rows, steps, columns, False)  # which gives its transpose
            if p.is_transposed:
                _store(ops.out, index, x, rows, columns, p.width)
            else:
                _store(ops.out, index, transpose(x), columns, rows, p.width)
        else:
            _fit(p, factors, b, x, ops.out, index)
            if ops.second_out:
                words(ops.second_out)[index] = steps
        write_int32(ops.status, index, SUCCEEDED)
    return 0
