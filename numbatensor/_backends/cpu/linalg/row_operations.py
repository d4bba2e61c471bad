"""The inner loops of the factorisations: operations on whole rows in scratch memory, in vectors.

A single row is given by its address. Rows range from `top` to `bottom`, and columns from `first` to
`stop`. An operation may also change the columns from `stop` to the end of their vector.
"""

from collections.abc import Iterator

from ..simd.flow import Variable, as_integer, loop
from ..simd.lanes import select, sum_lanes
from ..simd.tracing import unrolled
from ..simd.value import Value, fused_multiply_adds
from .matrix import DOUBLES, LANES, Matrix, address_at, row
from .plan import DOUBLE

_MODERATE_ABOVE = 1e-100
_MODERATE_BELOW = 1e100
"""Between these sizes, sums of squares stay far from underflow and overflow."""


def _vectors(first: Value, stop: Value) -> Iterator[Value]:
    """A loop over the column at which each vector starts."""
    return loop(first & -LANES, stop, LANES)


def _strips(first: Value, stop: Value) -> Iterator[list[Value]]:
    """Loops over groups of 4, 2 and 1 vectors, whose sums need not wait for each other."""
    start = first & -LANES
    for size in 4, 2, 1:
        end = start + ((stop - start + LANES - 1) & -size * LANES)
        for column in loop(start, end, size * LANES):
            yield [column + k * LANES for k in range(size)]
        start = end


def _load(x: Value, column: Value) -> Value:
    return DOUBLES.load(x + column * DOUBLE)


def _store(x: Value, column: Value, vector: Value) -> None:
    DOUBLES.store(x + column * DOUBLE, vector)


def _broadcast(a: Matrix, i: Value, j: Value) -> Value:
    return DOUBLES.broadcast(address_at(a, i, j))


def _combine_rows(
    a: Matrix, weights: Matrix, k: Value, top: Value, bottom: Value, strip: list[Value]
) -> list[Value]:
    """A strip of the product `weights[k, top:bottom] @ a[top:bottom]`."""
    totals = [Variable(DOUBLES.zeros()) for _ in strip]
    for i in loop(top, bottom):
        weight = _broadcast(weights, k, i)
        for total, column in zip(totals, strip):
            total.value += weight * _load(row(a, i), column)
    return [total.value for total in totals]


@unrolled
def zero_vectors(x: Value, stop: Value) -> None:
    for j in loop(0, stop, LANES):
        _store(x, j, DOUBLES.zeros())


@unrolled
def zero_before(x: Value, stop: Value) -> None:
    """Zero the start of a row, and change no column from `stop` on."""
    for j in loop(0, stop, LANES):
        _store(x, j, select(DOUBLES.first_lanes(stop - j), 0, _load(x, j)))


@unrolled
def set_identity(a: Matrix, rows: Value, columns: Value, first: Value) -> None:
    """Write the columns of the identity from `first` on, so the ones are at `a[first + j, j]`."""
    for i in loop(rows):
        for j in loop(0, columns, LANES):
            lane = i - first - j
            is_diagonal = DOUBLES.first_lanes(lane + 1) & ~DOUBLES.first_lanes(lane)
            _store(row(a, i), j, select(is_diagonal, 1, DOUBLES.zeros()))


@unrolled
def copy_row(target: Value, source: Value, first: Value, stop: Value) -> None:
    for j in _vectors(first, stop):
        _store(target, j, _load(source, j))


@unrolled
def swap_rows(x: Value, y: Value, stop: Value) -> None:
    for j in loop(0, stop, LANES):
        old = _load(x, j)
        _store(x, j, _load(y, j))
        _store(y, j, old)


@unrolled
@fused_multiply_adds()
def rotate_rows(x: Value, y: Value, cosine: Value, sine: Value, stop: Value) -> None:
    """Apply a Givens rotation to two rows."""
    for j in loop(0, stop, LANES):
        u = _load(x, j)
        v = _load(y, j)
        _store(x, j, cosine * u + sine * v)
        _store(y, j, cosine * v - sine * u)


@unrolled
def divide_row(x: Value, divisor: Value, first: Value, stop: Value) -> None:
    for j in _vectors(first, stop):
        _store(x, j, _load(x, j) / divisor)


@unrolled
@fused_multiply_adds()
def subtract_rows_above(a: Matrix, k: Value, weights: Matrix, first: Value, stop: Value) -> None:
    """`a[k] -= weights[k, :k] @ a[:k]`. Columns before `first` may change too."""
    for strip in _strips(first, stop):
        for column, total in zip(strip, _combine_rows(a, weights, k, as_integer(0), k, strip)):
            _store(row(a, k), column, _load(row(a, k), column) - total)


@unrolled
def eliminate_below(a: Matrix, k: Value, bottom: Value, stop: Value) -> None:
    """To the right of column `k`, subtract row `k` from those below, times what that column holds.

    No product is fused with its subtraction, so proportional rows cancel.
    """
    for strip in _strips(k + 1, stop):
        pivot_row = [_load(row(a, k), column) for column in strip]
        for i in loop(k + 1, bottom):
            multiplier = _broadcast(a, i, k)
            for column, pivots in zip(strip, pivot_row):
                old = _load(row(a, i), column)
                new = old - multiplier * pivots
                if column is strip[0]:
                    new = select(DOUBLES.first_lanes(k + 1 - column), old, new)
                _store(row(a, i), column, new)


@unrolled
@fused_multiply_adds()
def reflect_columns(
    a: Matrix,
    vs: Matrix,
    k: Value,
    tau: Value,
    top: Value,
    bottom: Value,
    first: Value,
    stop: Value,
) -> None:
    """`a = (I - tau v v') a`, where v is row `k` of `vs`. Columns before `first` may change too."""
    for strip in _strips(first, stop):
        products = [total * tau for total in _combine_rows(a, vs, k, top, bottom, strip)]
        for i in loop(top, bottom):
            weight = _broadcast(vs, k, i)
            for column, product in zip(strip, products):
                _store(row(a, i), column, _load(row(a, i), column) - weight * product)


@unrolled
@fused_multiply_adds()
def dot(x: Value, y: Value, first: Value, stop: Value) -> Value:
    """The inner product of two rows, over the whole vectors that hold these columns."""
    total = Variable(DOUBLES.zeros())
    for j in _vectors(first, stop):
        total.value += _load(x, j) * _load(y, j)
    return sum_lanes(total.value)


@unrolled
@fused_multiply_adds()
def reflect_both_sides(a: Matrix, vs: Matrix, k: Value, tau: Value, w: Value, stop: Value) -> None:
    """`a = (I - tau v v') a (I - tau v v')` in the symmetric block after row and column `k`.

    v is row `k` of `vs`, and `w` is a spare row. The product is the update `a -= v w' + w v'`.
    """
    first = k + 1
    v = row(vs, k)
    for strip in _strips(first, stop):
        for column, total in zip(strip, _combine_rows(a, vs, k, first, stop, strip)):
            _store(w, column, total * tau)
    correction = dot(v, w, first, stop) * tau * 0.5
    for j in _vectors(first, stop):
        _store(w, j, _load(w, j) - correction * _load(v, j))
    for strip in _strips(first, stop):
        pairs = [(_load(v, column), _load(w, column)) for column in strip]
        for i in loop(first, stop):
            w_i = DOUBLES.broadcast(w + i * DOUBLE)
            v_i = _broadcast(vs, k, i)
            for column, (v_j, w_j) in zip(strip, pairs):
                _store(row(a, i), column, _load(row(a, i), column) - w_i * v_j - v_i * w_j)


@unrolled
def is_moderate(a: Matrix, rows: Value, columns: Value) -> Value:
    """Whether the elements are finite, and their squares far from overflow and underflow."""
    faults = Variable(DOUBLES.zeros())
    for i in loop(rows):
        for j in loop(0, columns, LANES):
            size = abs(_load(row(a, i), j))
            is_fine = (size == 0) | ((size > _MODERATE_ABOVE) & (size < _MODERATE_BELOW))
            faults.value += select(is_fine, DOUBLES.zeros(), 1)
    return sum_lanes(faults.value) == 0
