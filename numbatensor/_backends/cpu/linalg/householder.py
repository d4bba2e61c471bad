"""The task for QR, by reflections with LAPACK's signs, and for what it gives at full rank."""

import math
from typing import Any

from ...._core.dtypes import float64
from ...._jit.codegen.machine import Words, helper, words
from ...._jit.registry import registered
from ..legacy import abi
from ..legacy.abi import Matrices
from ..loops.elements import reader
from .elimination import back_substitute, substitute
from .matrices import DECLINED, DONE, below, beside, load, result, store, task, transposed
from .row_operations import clear, dot, identity, is_moderate, reflect_columns, zero

NEGLIGIBLE = 1e-130
"""Beside any element that `is_moderate`. Its square is still a normal number."""
_ROUNDING = 2.0**-49
"""For each row, a bound on how far rounding moves a singular value, relative to the norm."""
_read = reader(float64)


@helper
def reflector(x: Any, v: Any, first: int, stop: int) -> tuple[float, float]:
    """Make the `v` for which `I - tau v v'` clears `x` after `first`. Give what stays, and tau."""
    head, squares = x[first], 0.0
    for i in range(first + 1, stop):
        squares += x[i] * x[i]
    norm = -math.copysign(math.sqrt(head * head + squares), head)
    is_done = squares == 0 or abs(norm) < NEGLIGIBLE
    scale = 0.0 if is_done else 1 / (head - norm)
    for i in range(first + 1, stop):
        v[i] = x[i] * scale
    v[first] = 1
    return (head, 0.0) if is_done else (norm, (norm - head) / norm)


@helper
def _norm(a: Any, order: int) -> float:
    squares = 0.0
    for i in range(order):
        squares += dot(a[i], a[i], 0, order)
    return math.sqrt(squares)


@helper
def _fit(m: Matrices, unit: int, r: Any, vs: Any, taus: Any, b: Any, x: Any, address: int) -> None:
    """Solve for the right sides `b`, given the factors of a tall matrix or a wide one's transpose.

    The reflections act on `b` itself: a product with the pseudoinverse would lose digits.
    """
    rows, columns = m.rows, m.columns
    is_wide = m.mode == abi.SHORTEST_SOLUTION
    equations = columns if is_wide else rows
    unknowns = rows if is_wide else columns
    out = result(address, unit, unknowns, m.sides, m.width)
    for first in range(0, m.sides, m.pitch // 8):
        sides = min(m.pitch // 8, m.sides - first)
        load(x, beside(b, first), equations, sides, m.width)
        if is_wide:
            substitute(transposed(r), x, columns, sides, False)
            for i in range(columns, rows):
                zero(x[i], sides)
        for step in range(columns):
            k = columns - 1 - step if is_wide else step
            reflect_columns(x, vs[k], taus[k], k, rows, 0, sides)
        if not is_wide:
            back_substitute(r, x, columns, sides, False)
        store(beside(out, first), x, unknowns, sides, m.width)


@helper
def _qr(m: Matrices, unit: int, a: Any, b: Any, operands: Words, is_new: bool) -> int:
    rows, columns, steps = m.rows, m.columns, min(m.rows, m.columns)
    taus, vs, q = a[rows], transposed(below(a, rows + 1)), below(a, 2 * rows + 1)
    if not is_moderate(a, rows, columns):
        return DECLINED
    for k in range(steps):
        head, taus[k] = reflector(transposed(a)[k], vs[k], k, rows)
        reflect_columns(a, vs[k], taus[k], k, rows, k + 1, columns)
        clear(a[k], k)
        a[k, k] = head
    kept = rows if m.mode == abi.COMPLETE else steps
    identity(q, rows, kept, 0)
    inverts = m.mode not in (abi.FACTORS, abi.REDUCED, abi.COMPLETE)
    if inverts:
        # No singular value is above the norm of R, or below the reciprocal of its inverse's norm.
        largest = _norm(a, steps)
        least = max(_read(operands[3], 0), _read(operands[3], 1) * largest)
        least = 1.001 * least + _ROUNDING * rows * largest
        substitute(transposed(a), q, steps, steps, False)
        if not least * _norm(q, steps) < 1:
            return DECLINED
        if m.mode == abi.RANK:
            words(operands[0])[unit] = steps
            return DONE
        if m.mode in (abi.LEAST_SQUARES, abi.SHORTEST_SOLUTION):
            _fit(m, unit, a, vs, taus, b, q, operands[0])
            return DONE
    else:
        for i in range(steps, kept):
            clear(a[i], columns)
        store(result(operands[0], unit, kept, columns, m.width), a, kept, columns, m.width)
        if m.mode == abi.FACTORS:
            return DONE
    for k in range(steps - 1, -1, -1):
        reflect_columns(q, vs[k], taus[k], k, rows, 0 if inverts else k, kept)
    if m.mode == abi.PSEUDOINVERSE:
        q, rows, kept = transposed(q), kept, rows
    store(result(operands[0 if inverts else 3], unit, rows, kept, m.width), q, rows, kept, m.width)
    return DONE


@registered(ops=["solve"])
def qr() -> Any:
    """R, with or without Q. Or else the rank, pseudoinverse or least squares of a tall matrix.

    For those, it declines a matrix unless its singular values are sure to exceed two tolerances,
    the absolute and the relative one.
    """
    return task(_qr)
