"""What the decompositions do to whole rows of `matrices.py`, in vectors.

A range of rows is `top` and `bottom`, and one of columns `first` and `stop`. An operation may also
change the columns from `stop` to the end of their vector. `factors` can have any step.
"""

from collections.abc import Iterator

from numba import types

from ..legacy.emitting import Total, Value, span
from .matrices import DOUBLES, Strided, operation

_COUNT = DOUBLES.count
_LEAST, _MOST = 1e-100, 1e100


def _vectors(first: Value, stop: Value) -> Iterator[Value]:
    """The column at which each vector starts."""
    return span(stop, _COUNT, first & -_COUNT)


def _strips(first: Value, stop: Value) -> Iterator[list[Value]]:
    """The same in groups, whose sums need not wait for each other."""
    start = first & -_COUNT
    for size in 4, 2, 1:
        end = start + ((stop - start + _COUNT - 1) & -size * _COUNT)
        for column in span(end, size * _COUNT, start):
            yield [column + k * _COUNT for k in range(size)]
        start = end


def _vector(row: Strided, column: Value) -> Value:
    return DOUBLES.load(row.address + column * DOUBLES.width)


def _put(row: Strided, column: Value, vector: Value) -> None:
    (row.address + column * DOUBLES.width).store(vector)


def _sums(
    a: Strided, factors: Strided, top: Value, bottom: Value, strip: list[Value]
) -> list[Value]:
    totals = [Total(DOUBLES.zero(top)) for _ in strip]
    for i in span(bottom, 1, top):
        factor = DOUBLES.repeat(factors[i].address)
        for total, column in zip(totals, strip):
            total.add(factor * _vector(a[i], column))
    return [total.value for total in totals]


@operation()
def zero(row: Strided, stop: Value) -> None:
    for j in span(stop, _COUNT):
        _put(row, j, DOUBLES.zero(j))


@operation()
def clear(row: Strided, stop: Value) -> None:
    """The same, but no column from `stop` on changes."""
    for j in span(stop, _COUNT):
        _put(row, j, DOUBLES.spliced(DOUBLES.zero(j), _vector(row, j), stop - j))


@operation()
def identity(a: Strided, rows: Value, columns: Value, shift: Value) -> None:
    """The ones are at `a[shift + j, j]`."""
    zeros = DOUBLES.zero(rows)
    for i in span(rows):
        for j in span(columns, _COUNT):
            place = i - shift - j
            ones = DOUBLES.spliced(zeros + 1, zeros, place + 1)
            _put(a[i], j, DOUBLES.spliced(zeros, ones, place))


@operation()
def copy(target: Strided, source: Strided, first: Value, stop: Value) -> None:
    for j in _vectors(first, stop):
        _put(target, j, _vector(source, j))


@operation()
def swap(x: Strided, y: Strided, stop: Value) -> None:
    for j in span(stop, _COUNT):
        old = _vector(x, j)
        _put(x, j, _vector(y, j))
        _put(y, j, old)


@operation()
def rotate(x: Strided, y: Strided, cosine: Value, sine: Value, stop: Value) -> None:
    c, s = DOUBLES.spread(cosine), DOUBLES.spread(sine)
    for j in span(stop, _COUNT):
        u, v = _vector(x, j), _vector(y, j)
        _put(x, j, c * u + s * v)
        _put(y, j, c * v - s * u)


@operation()
def divide(row: Strided, divisor: Value, first: Value, stop: Value) -> None:
    for j in _vectors(first, stop):
        _put(row, j, _vector(row, j) / DOUBLES.spread(divisor))


@operation()
def subtract_above(a: Strided, row: Value, factors: Strided, first: Value, stop: Value) -> None:
    """From a row, the multiples of all those above it. Columns before `first` may change too."""
    for strip in _strips(first, stop):
        for column, total in zip(strip, _sums(a, factors, row.like(0), row, strip)):
            _put(a[row], column, _vector(a[row], column) - total)


@operation()
def eliminate_below(a: Strided, k: Value, bottom: Value, stop: Value) -> None:
    """To the right of column `k`, subtract row `k` from those below, times what that column holds.

    No product is fused with its subtraction, so proportional rows cancel.
    """
    for strip in _strips(k + 1, stop):
        pivots = [_vector(a[k], column) for column in strip]
        for i in span(bottom, 1, k + 1):
            factor = DOUBLES.repeat(a[i][k].address)
            for column, pivot in zip(strip, pivots):
                old = _vector(a[i], column)
                new = old - factor.rounded_product(pivot)
                is_first = column is strip[0]
                _put(a[i], column, DOUBLES.spliced(old, new, k + 1 - column) if is_first else new)


@operation()
def reflect_columns(
    a: Strided, v: Strided, tau: Value, top: Value, bottom: Value, first: Value, stop: Value
) -> None:
    """Multiply by `I - tau v v'` from the left. Columns before `first` may change too."""
    for strip in _strips(first, stop):
        scaled = [total * DOUBLES.spread(tau) for total in _sums(a, v, top, bottom, strip)]
        for i in span(bottom, 1, top):
            factor = DOUBLES.repeat(v[i].address)
            for column, total in zip(strip, scaled):
                _put(a[i], column, _vector(a[i], column) - factor * total)


def _dot(x: Strided, y: Strided, first: Value, stop: Value) -> Value:
    total = Total(DOUBLES.zero(stop))
    for j in _vectors(first, stop):
        total.add(_vector(x, j) * _vector(y, j))
    return DOUBLES.sum(total.value)


dot = operation(types.float64)(_dot)
"""Over whole vectors."""


@operation()
def reflect_both(a: Strided, v: Strided, tau: Value, w: Strided, first: Value, stop: Value) -> None:
    """From both sides at once, for a symmetric block. `w` is a spare row."""
    for strip in _strips(first, stop):
        for column, total in zip(strip, _sums(a, v, first, stop, strip)):
            _put(w, column, total * DOUBLES.spread(tau))
    share = DOUBLES.spread(_dot(v, w, first, stop) * tau * 0.5)
    for j in _vectors(first, stop):
        _put(w, j, _vector(w, j) - share * _vector(v, j))
    for strip in _strips(first, stop):
        pairs = [(_vector(v, column), _vector(w, column)) for column in strip]
        for i in span(stop, 1, first):
            by_w, by_v = DOUBLES.repeat(w[i].address), DOUBLES.repeat(v[i].address)
            for column, (vs, ws) in zip(strip, pairs):
                _put(a[i], column, _vector(a[i], column) - by_w * vs - by_v * ws)


@operation(types.boolean)
def is_moderate(a: Strided, rows: Value, columns: Value) -> Value:
    """Whether the elements are finite, and their squares far from overflow and underflow."""
    zeros = DOUBLES.zero(rows)
    faults = Total(zeros)
    for i in span(rows):
        for j in span(columns, _COUNT):
            size = abs(_vector(a[i], j))
            is_fine = size.equals(0).either((size > _LEAST).both(size < _MOST))
            faults.add(is_fine.choose(zeros, zeros + 1))
    return DOUBLES.sum(faults.value).equals(0)
