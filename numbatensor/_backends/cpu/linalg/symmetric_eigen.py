"""The kernel for eigenvalues and eigenvectors of symmetric matrices.

Reflections make a matrix tridiagonal, and implicit QR steps with Wilkinson's shift then diagonal.
Wherever a sign is free, it is chosen as LAPACK chooses it, so the eigenvectors are LAPACK's too.

The tridiagonal matrix `t` is in band storage: only `t[k, k]` and `t[k, k + 1]` exist. The
eigenvectors are the rows of `vectors`. Those have `length` elements, which is 0 if none are wanted.
"""

import math

from numba import njit

from ...._jit.codegen.machine import KERNEL, helper
from ...._jit.registry import registered
from ...._primitives.linalg import DECLINED, SUCCEEDED
from ..runtime.jobs import operands_of, params_of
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
from .plan import DOUBLE, MatrixOperands, MatrixParams
from .qr import NEGLIGIBLE, make_reflector
from .row_operations import (
    divide_row,
    dot,
    is_moderate,
    reflect_both_sides,
    reflect_columns,
    rotate_rows,
    set_identity,
    swap_rows,
    zero_vectors,
)

_EPSILON = 2.0**-53
_MAX_STEPS_PER_EIGENVALUE = 30
"""LAPACK's iteration gives up after as many."""
_LAPACK_HALVES_ABOVE_ORDER = 25
"""LAPACK takes a larger matrix by halves, so that each eigenvector has a negative product with the
vector that joins them."""


@helper
def _tridiagonalise(a: Matrix, t: Matrix, vs: Matrix, taus: Matrix, spare: int, order: int) -> None:
    """Reduce `a` to `t`, by the reflections `I - taus[0, k] vs[k] vs[k]'`."""
    for k in range(order - 1):
        t[k, k] = a[k, k]
        zero_vectors(row(vs, k), order)
        t[k, k + 1], taus[0, k] = make_reflector(a, vs, k, k + 1, order)
        reflect_both_sides(a, vs, k, taus[0, k], spare, order)
    t[order - 1, order - 1] = a[order - 1, order - 1]


@helper
def _accumulate_reflections(vectors: Matrix, vs: Matrix, taus: Matrix, order: int) -> None:
    """Form the product of the reflections, with its columns as the rows of `vectors`."""
    set_identity(vectors, order, order, 0)
    for k in range(order - 2, -1, -1):
        reflect_columns(vectors, vs, k, taus[0, k], k + 1, order, k + 1, order)
    for i in range(order):
        for j in range(i):
            vectors[i, j], vectors[j, i] = vectors[j, i], vectors[i, j]


@helper
def _qr_step(t: Matrix, vectors: Matrix, first: int, last: int, length: int) -> bool:
    """Chase a bulge down a block by Givens rotations. It fails if the bulge vanishes."""
    half_gap = (t[last - 1, last - 1] - t[last, last]) / 2
    corner = t[last - 1, last]
    root = math.copysign(math.sqrt(half_gap * half_gap + corner * corner), half_gap)
    x = t[first, first] - t[last, last] + corner * corner / (half_gap + root)
    cosine = sine = 1.0
    moved = 0.0
    for k in range(first, last):
        bulge = sine * t[k, k + 1]
        off_diagonal = cosine * t[k, k + 1]
        squares = x * x + bulge * bulge
        if squares < 1e-300:
            return False
        # The root and the quotient need not wait for each other.
        norm = math.copysign(math.sqrt(squares), x)
        reciprocal = 1 / squares
        cosine = x * reciprocal * norm
        sine = bulge * reciprocal * norm
        if k > first:
            t[k - 1, k] = norm
        diagonal = t[k, k] - moved
        mixed = (t[k + 1, k + 1] - diagonal) * sine + 2 * off_diagonal * cosine
        moved = sine * mixed
        x = cosine * mixed - off_diagonal
        t[k, k] = diagonal + moved
        rotate_rows(row(vectors, k), row(vectors, k + 1), cosine, sine, length)
    t[last, last] -= moved
    t[last - 1, last] = x
    return True


@helper
def _diagonalise_pair(t: Matrix, vectors: Matrix, i: int, j: int, length: int) -> None:
    """One rotation makes a block of two diagonal. The eigenvalue of the larger size goes to `i`."""
    off_diagonal = t[min(i, j), max(i, j)]
    half_gap = (t[i, i] - t[j, j]) / 2 + 0.0  # the sum turns -0.0 into 0.0
    root = math.copysign(math.sqrt(half_gap * half_gap + off_diagonal * off_diagonal), half_gap)
    tangent = off_diagonal / (half_gap + root)
    cosine = (-1 if tangent == 1 else 1) / math.sqrt(1 + tangent * tangent)
    first = t[i, i] + tangent * off_diagonal
    second = t[j, j] - tangent * off_diagonal
    if (t[i, i] + t[j, j] < 0) == (half_gap < 0):
        t[i, i], t[j, j] = first, second
        cosine, sine = -cosine, -tangent * cosine
    else:
        t[i, i], t[j, j] = second, first
        cosine, sine = -tangent * cosine, cosine
    rotate_rows(row(vectors, i), row(vectors, j), cosine, sine, length)


@helper
def _deflate(t: Matrix, last: int) -> int:
    """Zero the nearest negligible element off the diagonal, and give the block's start after it."""
    for k in range(last - 1, -1, -1):
        square = t[k, k + 1] * t[k, k + 1]
        if square <= _EPSILON**2 * abs(t[k, k] * t[k + 1, k + 1]) + NEGLIGIBLE**2:
            t[k, k + 1] = 0.0
            return k + 1
    return 0


@helper
def _diagonalise_block(t: Matrix, vectors: Matrix, order: int, length: int) -> bool:
    """Take QR steps towards the block's smaller end, so small eigenvalues keep their digits."""
    last = order - 1
    steps_left = _MAX_STEPS_PER_EIGENVALUE * order
    is_reversed = abs(t[0, 0]) <= abs(t[last, last])
    if is_reversed:
        t = transpose(flip_both(t, order))
        vectors = flip_rows(vectors, order)
    while last > 0:
        first = _deflate(t, last)
        if last - first > 1:
            steps_left -= 1
            if not (steps_left and _qr_step(t, vectors, first, last, length)):
                return False
            continue
        if first < last:
            i, j = (last, first) if is_reversed else (first, last)
            _diagonalise_pair(t, vectors, i, j, length)
        last = first - 1
    return True


@helper
def _diagonalise(t: Matrix, vectors: Matrix, order: int, length: int) -> bool:
    """Diagonalise each block into which `t` splits, and say whether all converged."""
    stop = order
    while stop:
        first = _deflate(t, stop - 1)
        block = submatrix(t, first, first)
        if not _diagonalise_block(block, submatrix(vectors, first, 0), stop - first, length):
            return False
        stop = first
    return True


@helper
def _sort_and_orient(t: Matrix, vectors: Matrix, joint: int, order: int, length: int) -> None:
    """Sort by ascending eigenvalue, and leave no eigenvector a positive product with `joint`."""
    for i in range(order):
        least = i
        for j in range(i + 1, order):
            least = j if t[j, j] < t[least, least] else least
        t[i, i], t[least, least] = t[least, least], t[i, i]
        swap_rows(row(vectors, i), row(vectors, least), length)
        if dot(row(vectors, i), joint, 0, length) > 0:
            divide_row(row(vectors, i), -1.0, 0, length)


@registered(ops=["solve"])
@njit(**KERNEL)
def eigen(job: int, start: int, stop: int, scratch: int) -> int:
    """The task for the eigenvalues, and the eigenvectors if wanted. It reads the lower triangle."""
    ops = operands_of(MatrixOperands, job)
    p = params_of(MatrixParams, job)
    order = p.rows
    length = order if ops.second_out else 0
    a = Matrix(scratch, p.pitch, DOUBLE)
    bands = submatrix(a, order, 0)
    t = Matrix(bands.address, DOUBLE - p.pitch, p.pitch)
    taus = submatrix(a, order + 2, 0)
    spare = submatrix(a, order + 3, 0)
    vs = submatrix(a, order + 4, 0)
    for index in range(start, stop):
        source, _ = input_matrices(p, ops, index)
        load_matrix(a, source, order, order, p.width)
        for i in range(order):
            for j in range(i):
                a[j, i] = a[i, j]
        write_int32(ops.status, index, DECLINED)
        if not is_moderate(a, order, order):
            continue
        _tridiagonalise(a, t, vs, taus, spare.address, order)

        vectors = a
        _accumulate_reflections(vectors, vs, taus, length)
        zero_vectors(spare.address, order)
        if length > _LAPACK_HALVES_ABOVE_ORDER:
            middle = order // 2
            sign = math.copysign(1, t[middle - 1, middle])
            for j in range(length):
                spare[0, j] = vectors[middle - 1, j] + sign * vectors[middle, j]
        if not _diagonalise(t, vectors, order, length):
            continue
        _sort_and_orient(t, vectors, spare.address, order, length)

        store_matrix(output_matrix(ops.out, index, 1, order, p.width), bands, 1, order, p.width)
        out = output_matrix(ops.second_out, index, order, order, p.width)
        store_matrix(out, transpose(vectors), length, order, p.width)
        write_int32(ops.status, index, SUCCEEDED)
    return 0
