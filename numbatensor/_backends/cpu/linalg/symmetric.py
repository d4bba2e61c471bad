"""The task for eigenvalues and eigenvectors of symmetric matrices.

Reflections make a matrix tridiagonal, and implicit QR steps with Wilkinson's shift then diagonal.
Wherever a sign is free, it is chosen as LAPACK chooses it, so the eigenvectors are LAPACK's too.
"""

import math
from typing import Any

from ...._jit.codegen.machine import Words, helper
from ...._jit.registry import registered
from ..legacy.abi import Matrices
from .householder import NEGLIGIBLE, reflector
from .matrices import (
    DECLINED,
    DONE,
    backwards,
    below,
    beside,
    result,
    store,
    task,
    transposed,
    upside_down,
)
from .row_operations import (
    divide,
    dot,
    identity,
    is_moderate,
    reflect_both,
    reflect_columns,
    rotate,
    swap,
    zero,
)

_EPSILON = 2.0**-53
_MOST_STEPS = 30
"""The iteration gives up after so many steps for each eigenvalue."""
_UNDIVIDED = 25
"""LAPACK takes a larger matrix by halves, so that each eigenvector has a negative product with the
vector that joins them."""


@helper
def _step(d: Any, e: Any, vectors: Any, first: int, last: int, columns: int) -> bool:
    """Chase a bulge down a block of the diagonal `d` and its neighbours `e`, unless it vanishes."""
    half, corner = (d[last - 1] - d[last]) / 2, e[last - 1]
    root = math.copysign(math.sqrt(half * half + corner * corner), half)
    x = d[first] - d[last] + corner * corner / (half + root)
    cosine, sine, moved = 1.0, 1.0, 0.0
    for k in range(first, last):
        bulge, side = sine * e[k], cosine * e[k]
        squares = x * x + bulge * bulge
        if squares < 1e-300:
            return False
        # The root and the quotient need not wait for each other.
        length, inverse = math.copysign(math.sqrt(squares), x), 1 / squares
        cosine, sine = x * inverse * length, bulge * inverse * length
        if k > first:
            e[k - 1] = length
        here = d[k] - moved
        mixed = (d[k + 1] - here) * sine + 2 * side * cosine
        moved, x = sine * mixed, cosine * mixed - side
        d[k] = here + moved
        rotate(vectors[k], vectors[k + 1], cosine, sine, columns)
    d[last], e[last - 1] = d[last] - moved, x
    return True


@helper
def _solve_pair(d: Any, vectors: Any, i: int, j: int, side: float, columns: int) -> None:
    """One rotation makes a block of two diagonal. The eigenvalue of the larger size comes first."""
    half = (d[i] - d[j]) / 2 + 0.0
    tangent = side / (half + math.copysign(math.sqrt(half * half + side * side), half))
    cosine = (-1 if tangent == 1 else 1) / math.sqrt(1 + tangent * tangent)
    first, second = d[i] + tangent * side, d[j] - tangent * side
    if (d[i] + d[j] < 0) == (half < 0):
        d[i], d[j], cosine, sine = first, second, -cosine, -tangent * cosine
    else:
        d[i], d[j], cosine, sine = second, first, -tangent * cosine, cosine
    rotate(vectors[i], vectors[j], cosine, sine, columns)


@helper
def _block_start(d: Any, e: Any, last: int) -> int:
    """After the nearest neighbour that no longer counts, which becomes 0."""
    for k in range(last - 1, -1, -1):
        if e[k] * e[k] <= _EPSILON**2 * abs(d[k] * d[k + 1]) + NEGLIGIBLE**2:
            e[k] = 0
            return k + 1
    return 0


@helper
def _diagonalise(d: Any, e: Any, vectors: Any, order: int, columns: int) -> bool:
    """Small eigenvalues keep their digits if the steps run towards the smaller end."""
    last, steps, is_reversed = order - 1, _MOST_STEPS * order, abs(d[0]) <= abs(d[order - 1])
    if is_reversed:
        d, e, vectors = backwards(d, order), backwards(e, last), upside_down(vectors, order)
    while last > 0:
        first = _block_start(d, e, last)
        if last - first > 1:
            steps -= 1
            if not (steps and _step(d, e, vectors, first, last, columns)):
                return False
            continue
        if first < last:
            i, j = (last, first) if is_reversed else (first, last)
            _solve_pair(d, vectors, i, j, e[first], columns)
        last = first - 1
    return True


@helper
def _eigen(m: Matrices, unit: int, a: Any, b: Any, operands: Words, is_new: bool) -> int:
    order, columns = m.rows, m.rows if m.mode else 0
    lines, vs, middle = below(a, order), below(a, order + 4), order // 2
    d, e, taus, spare = lines[0], lines[1], lines[2], lines[3]
    for i in range(order):
        for j in range(i):
            a[j, i] = a[i, j]
    if not is_moderate(a, order, order):
        return DECLINED
    for k in range(order):
        d[k] = a[k, k]
        if k + 1 < order:
            zero(vs[k], order)
            e[k], taus[k] = reflector(a[k], vs[k], k + 1, order)
            reflect_both(a, vs[k], taus[k], spare, k + 1, order)
    identity(a, columns, columns, 0)
    for k in range(columns - 2, -1, -1):
        reflect_columns(a, vs[k], taus[k], k + 1, order, k + 1, order)
    for i in range(columns):  # from here, the rows of `a` are the vectors
        for j in range(i):
            a[i, j], a[j, i] = a[j, i], a[i, j]
    zero(spare, order)
    for j in range(columns if order > _UNDIVIDED else 0):
        spare[j] = a[middle - 1, j] + math.copysign(1, e[middle - 1]) * a[middle, j]
    stop = order
    while stop:
        first = _block_start(d, e, stop - 1)
        block = beside(lines, first)
        if not _diagonalise(block[0], block[1], below(a, first), stop - first, columns):
            return DECLINED
        stop = first
    for i in range(order):
        least = i
        for j in range(i + 1, order):
            least = j if d[j] < d[least] else least
        d[i], d[least] = d[least], d[i]
        swap(a[i], a[least], columns)
        if dot(a[i], spare, 0, columns) > 0:
            divide(a[i], -1.0, 0, columns)
    store(result(operands[0], unit, 1, order, m.width), lines, 1, order, m.width)
    store(result(operands[3], unit, order, order, m.width), transposed(a), columns, order, m.width)
    return DONE


@registered(ops=["solve"])
def eigen() -> Any:
    """It reads the lower triangle, and gives the eigenvalues, and with a mode the eigenvectors."""
    return task(_eigen)
