"""The stages of a Fourier transform. Each works in place on *slots*: complex numbers, as a vector
of real parts and then one of imaginary parts, with a lane for each line."""

import math
from functools import partial
from typing import NamedTuple

from ..legacy.abi import RADICES, SLOT, VECTOR
from ..legacy.emitting import Total, Value, Vectors, span, when


class Complex(NamedTuple):
    re: Value
    im: Value

    def plus(self, other: "Complex") -> "Complex":
        return Complex(self.re + other.re, self.im + other.im)

    def minus(self, other: "Complex") -> "Complex":
        return Complex(self.re - other.re, self.im - other.im)

    def times(self, re: Value | float, im: Value | float) -> "Complex":
        return Complex(self.re * re - self.im * im, self.re * im + self.im * re)

    def scaled(self, factor: Value | float) -> "Complex":
        return Complex(self.re * factor, self.im * factor)

    def either_side(self, other: "Complex") -> tuple["Complex", "Complex"]:
        """`self - i * other` and `self + i * other`."""
        (a, b), (c, d) = self, other
        return Complex(a + d, b - c), Complex(a - d, b + c)


def _read(lanes: Vectors, slot: Value) -> Complex:
    return Complex(lanes.load(slot), lanes.load(slot + VECTOR))


def _write(slot: Value, z: Complex) -> None:
    slot.store(z.re)
    (slot + VECTOR).store(z.im)


def _factor(lanes: Vectors, table: Value, index: Value | int) -> tuple[Value, Value]:
    at = table + index * (2 * lanes.width)
    return lanes.repeat(at), lanes.repeat(at + lanes.width)


def _dft(xs: list[Complex]) -> list[Complex]:
    """Of an even length by halving, and of an odd one from opposites' sums and differences."""
    n, half, ys = len(xs), len(xs) // 2, list(xs)
    if n % 2 == 0:
        for k, (even, odd) in enumerate(zip(_dft(xs[::2]), _dft(xs[1::2]))):
            if 4 * k == n:
                ys[k], ys[k + half] = even.either_side(odd)
                continue
            if k:
                odd = odd.times(math.cos(math.tau * k / n), -math.sin(math.tau * k / n))
            ys[k], ys[k + half] = even.plus(odd), even.minus(odd)
        return ys
    pairs = [(xs[j].plus(xs[-j]), xs[j].minus(xs[-j])) for j in range(1, half + 1)]
    for k in range(1, half + 1):
        ys[0], even = ys[0].plus(pairs[k - 1][0]), xs[0]
        for j, (total, difference) in enumerate(pairs, 1):
            even = even.plus(total.scaled(math.cos(math.tau * j * k / n)))
            term = difference.scaled(math.sin(math.tau * j * k / n))
            odd = term if j == 1 else odd.plus(term)
        ys[k], ys[-k] = even.either_side(odd)
    return ys


def join(
    lanes: Vectors, radix: Value, slots: Value, count: Value, part: Value, turns: Value
) -> None:
    """Join each `radix` consecutive transforms of `part` points into one: decimation in time."""
    for known in RADICES:
        with when(radix.equals(known)):
            butterfly = partial(_butterfly, lanes, known)
            with when(part.equals(1)):
                for first in span(slots + count * SLOT, known * SLOT, slots):
                    butterfly(first, SLOT, None)
            with when(part > 1):
                for first in span(slots + count * SLOT, part * (known * SLOT), slots):
                    for k in span(part):
                        own = turns + k * (2 * lanes.width * (known - 1))
                        butterfly(first + k * SLOT, part * SLOT, own)


def _butterfly(
    lanes: Vectors, radix: int, first: Value, gap: Value | int, turns: Value | None
) -> None:
    places = [first + gap * k for k in range(radix)]
    xs = [_read(lanes, place) for place in places]
    if turns is not None:
        xs[1:] = [x.times(*_factor(lanes, turns, k)) for k, x in enumerate(xs[1:])]
    for place, y in zip(places, _dft(xs)):
        _write(place, y)


def join_prime(
    lanes: Vectors, half: Value, slots: Value, count: Value, part: Value, turns: Value, pairs: Value
) -> None:
    """`join` for any radix `2 * half + 1`. A square of cosines and sines follows the turns."""
    gap, radix, zero = part * SLOT, half * 2 + 1, lanes.zero(half)
    square = turns + part * half * (4 * lanes.width)
    for block in span(slots + count * SLOT, gap * radix, slots):
        for point in span(part):
            first, own = block + point * SLOT, turns + point * half * (4 * lanes.width)
            start = _read(lanes, first)
            whole = [Total(each) for each in start]
            for j in span(half):
                a, b = (
                    _read(lanes, first + gap * (k + 1)).times(*_factor(lanes, own, k))
                    for k in (j, half * 2 - 1 - j)
                )
                _write(pairs + j * (2 * SLOT), a.plus(b))
                _write(pairs + j * (2 * SLOT) + SLOT, a.minus(b))
                for total, term in zip(whole, a.plus(b)):
                    total.add(term)
            _write(first, Complex(whole[0].value, whole[1].value))
            for next_two in span(half, 2):  # two at a time share their loads
                ks = [next_two.at_most(half - 2) + each for each in (0, 1)]
                totals = [[Total(each) for each in (*start, zero, zero)] for _ in ks]
                for j in span(half):
                    parts = [lanes.load(pairs + j * (2 * SLOT) + VECTOR * n) for n in range(4)]
                    for k, four in zip(ks, totals):
                        cos, sin = _factor(lanes, square, k * half + j)
                        for total, x, weight in zip(four, parts, (cos, cos, sin, sin)):
                            total.add(x * weight)
                for k, (a_re, a_im, b_re, b_im) in zip(ks, totals):
                    even, odd = Complex(a_re.value, a_im.value), Complex(b_re.value, b_im.value)
                    for place, y in zip((k + 1, half * 2 - k), even.either_side(odd)):
                        _write(first + gap * place, y)


def multiply(lanes: Vectors, slots: Value, count: Value, places: Value, factors: Value) -> None:
    """Each entry names a slot to read, and one for its product with a factor."""
    for k in span(count):
        z = _read(lanes, slots + places.word(k * 2))
        _write(slots + places.word(k * 2 + 1), z.times(*_factor(lanes, factors, k)))


def untangle(lanes: Vectors, slots: Value, count: Value, places: Value, factors: Value) -> None:
    """Between the transform of real numbers and that of their pairs, taken as complex ones.

    Each entry names the slots of two opposite frequencies, and where the second one goes.
    """
    for k in span(count):
        low, high, moved = (slots + places.word(k * 3 + each) for each in range(3))
        a, b = _read(lanes, low), _read(lanes, high)
        even = Complex(a.re + b.re, a.im - b.im)
        odd = Complex(a.re - b.re, a.im + b.im).times(*_factor(lanes, factors, k))
        _write(low, even.plus(odd))
        _write(moved, Complex(even.re - odd.re, odd.im - even.im))


def clear(lanes: Vectors, slots: Value, count: Value, places: Value) -> None:
    for k in span(count):
        (slots + places.word(k)).store(lanes.zero(k))
