"""The task for the singular value decomposition of matrices that are not wide.

Reflections make a matrix bidiagonal, and Demmel and Kahan's QR steps then diagonal. The tolerances
and the free signs are those of LAPACK, so the vectors are LAPACK's too.
"""

import math
from typing import Any

from ...._jit.codegen.machine import Words, helper
from ...._jit.registry import registered
from .. import abi
from ..abi import Matrices
from .householder import EPSILON, MOST_STEPS, NEGLIGIBLE, reflector
from .matrices import backwards, below, beside, result, store, task, transposed, upside_down
from .row_operations import (
    divide,
    identity,
    is_moderate,
    reflect_columns,
    reflect_rows,
    rotate,
    swap,
    zero,
)

_TOLERANCE = EPSILON ** (7 / 8)


@helper
def _rotation(x: float, y: float) -> tuple[float, float, float]:
    """The cosine and sine that turn `(x, y)` onto the first axis, and where it ends up."""
    squares = x * x + y * y
    if x == 0:
        return (0.0, math.copysign(1, y), abs(y)) if y else (1.0, 0.0, 0.0)
    scale = 1.0
    if squares < 1e-290:
        scale = max(abs(x), abs(y))
        x, y = x / scale, y / scale
        squares = x * x + y * y
    length, inverse = math.copysign(math.sqrt(squares), x), 1 / squares
    return x * inverse * length, y * inverse * length, length * scale


@helper
def _pair(f: float, g: float, h: float) -> tuple[float, float, float, float, float, float]:
    """Of `[[f, g], [0, h]]`: both values with signs, and the left and the right rotation."""
    is_swapped = abs(h) > abs(f)
    f, h = (h, f) if is_swapped else (f, h)
    if abs(f) < EPSILON * abs(g):
        large, small, left, right = g, f * h / g, (1.0, h / g), (f / g, 1.0)
    else:
        gap, slope = (abs(f) - abs(h)) / abs(f), g / f
        far = math.sqrt((2 - gap) * (2 - gap) + slope * slope)
        near = math.sqrt(gap * gap + slope * slope) if gap else abs(slope)
        growth = (far + near) / 2
        cosine, sine, _ = _rotation(
            2.0, (slope / (far + 2 - gap) + slope / (near + gap)) * (1 + growth)
        )
        large, small = f * growth, h / growth
        left, right = ((cosine + sine * slope) / growth, h / f * sine / growth), (cosine, sine)
    if is_swapped:
        return large, small, right[1], right[0], left[1], left[0]
    return large, small, left[0], left[1], right[0], right[1]


@helper
def _step(d: Any, e: Any, last: int, order: int, us: Any, vs: Any, high: int, wide: int) -> None:
    """One step down a block, unless a neighbour of the diagonal turns out not to count."""
    if abs(e[last - 1]) <= _TOLERANCE * abs(d[last]):
        e[last - 1] = 0
        return
    bound = least = largest = abs(d[0])
    for k in range(last):
        if abs(e[k]) <= _TOLERANCE * bound:
            e[k] = 0
            return
        bound = abs(d[k + 1]) * (bound / (bound + abs(e[k])))
        least, largest = min(least, bound), max(largest, max(abs(d[k + 1]), abs(e[k])))
    shift = abs(_pair(d[last - 1], e[last - 1], d[last])[1])
    if 100 * order * least <= largest or shift * shift < EPSILON * d[0] * d[0]:
        # A shift would cost the smallest value its digits.
        cosine, left_cosine, left_sine = 1.0, 1.0, 0.0
        for k in range(last):
            cosine, sine, length = _rotation(d[k] * cosine, e[k])
            if k:
                e[k - 1] = left_sine * length
            left_cosine, left_sine, d[k] = _rotation(left_cosine * length, d[k + 1] * sine)
            rotate(vs[k], vs[k + 1], cosine, sine, wide)
            rotate(us[k], us[k + 1], left_cosine, left_sine, high)
        d[last], e[last - 1] = d[last] * cosine * left_cosine, d[last] * cosine * left_sine
        return
    x, y = (abs(d[0]) - shift) * (math.copysign(1, d[0]) + shift / d[0]), e[0]
    for k in range(last):
        cosine, sine, length = _rotation(x, y)
        if k:
            e[k - 1] = length
        rotate(vs[k], vs[k + 1], cosine, sine, wide)
        side, lower = cosine * e[k] - sine * d[k], cosine * d[k + 1]
        cosine, sine, d[k] = _rotation(cosine * d[k] + sine * e[k], sine * d[k + 1])
        rotate(us[k], us[k + 1], cosine, sine, high)
        x, d[k + 1] = cosine * side + sine * lower, cosine * lower - sine * side
        if k + 1 < last:
            y, e[k + 1] = sine * e[k + 1], cosine * e[k + 1]
    e[last - 1] = x


@helper
def _diagonalise(lines: Any, order: int, us: Any, vs: Any, high: int, wide: int) -> bool:
    """The lines are the diagonal and its neighbours. `us` and `vs` have a vector in each row."""
    d, e = lines[0], lines[1]
    bound = least = abs(d[0])
    for k in range(order - 1):
        bound = bound and abs(d[k + 1]) * (bound / (bound + abs(e[k])))
        least = min(least, bound)
    floor = max(_TOLERANCE * least / math.sqrt(order), NEGLIGIBLE)
    last, before, is_reversed = order - 1, order, False
    for _ in range(MOST_STEPS * order):
        first = last
        while first > 0 and abs(e[first - 1]) > floor:
            first -= 1
        count, block = last - first + 1, beside(lines, first)
        if count == 2:
            d[first], d[last], cosine, sine, right_cosine, right_sine = _pair(
                d[first], e[first], d[last]
            )
            rotate(us[first], us[last], cosine, sine, high)
            rotate(vs[first], vs[last], right_cosine, right_sine, wide)
        if count <= 2:
            last = first - 1
            if last <= 0:
                return True
            continue
        if last < before:  # in a new block, the steps run towards the smaller end
            is_reversed = abs(d[first]) < abs(d[last])
        before, ds, es = first, block[0], block[1]
        left, right, by_left, by_right = below(us, first), below(vs, first), high, wide
        if is_reversed:
            ds, es, by_left, by_right = backwards(ds, count), backwards(es, count - 1), wide, high
            left, right = upside_down(right, count), upside_down(left, count)
        _step(ds, es, count - 1, order, left, right, by_left, by_right)
    return False


@helper
def _svd(m: Matrices, unit: int, a: Any, b: Any, operands: Words, is_new: bool) -> bool:
    rows, order, lines = m.rows, m.columns, below(a, m.rows)
    high, wide = (rows, order) if m.mode else (0, 0)
    kept = rows if m.mode == abi.COMPLETE else wide
    d, e, left_taus, right_taus = lines[0], lines[1], lines[2], lines[3]
    lefts, rights, vs = below(lines, 4), below(lines, 4 + rows), below(lines, 4 + 2 * rows)
    lefts = lefts if m.mode else transposed(lefts)  # the rows are then no longer than the matrix's
    if not is_moderate(a, rows, order):
        return False
    for k in range(order):
        zero(lefts[k], high)
        d[k], left_taus[k] = reflector(transposed(a)[k], lefts[k], k, rows)
        if k + 1 < order:
            reflect_columns(a, lefts[k], left_taus[k], k, rows, k + 1, order)
            v = rights[k if m.mode else 0]
            zero(v, order)
            e[k], right_taus[k] = reflector(a[k], v, k + 1, order)
            reflect_rows(a, v, right_taus[k], k + 1, rows, k + 1, order)
    identity(a, kept, high, 0)
    identity(vs, wide, wide, 0)
    for k in range(wide - 1, -1, -1):
        reflect_rows(a, lefts[k], left_taus[k], k, kept, k, rows)
        reflect_rows(vs, rights[k], right_taus[k], k + 1, order, k + 1, order)
    if not _diagonalise(lines, order, a, vs, high, wide):
        return False
    for k in range(order):
        divide(vs[k], -1.0 if d[k] < 0 else 1.0, 0, wide)
        d[k] = abs(d[k])
    for last in range(order - 1, 0, -1):
        least = 0
        for k in range(1, last + 1):
            least = k if d[k] <= d[least] else least
        d[last], d[least] = d[least], d[last]
        swap(a[last], a[least], high)
        swap(vs[last], vs[least], wide)
    store(result(operands[0], unit, 1, order, m.width), lines, 1, order, m.width)
    if m.mode:
        store(result(operands[3], unit, rows, kept, m.width), transposed(a), rows, kept, m.width)
        store(result(operands[4], unit, order, order, m.width), vs, order, order, m.width)
    return True


@registered(ops=["solve"])
def svd() -> Any:
    """The singular values, and with a mode U and the transpose of V."""
    return task(_svd)
