"""The stages of a transform. Each works in place on the slots, and has a `StageKind` of its name.

A `stage` is a `Stage` of run-time values. `twiddles`, `factors` and `listed` are the addresses of
its own parts of the tables.
"""

import math
from dataclasses import dataclass
from typing import Any

from ..simd.flow import Variable, loop, when
from ..simd.formats import Simd
from ..simd.lanes import minimum
from ..simd.moves import load_word
from ..simd.value import Operand, Value, fused_multiply_adds
from .radix_plan import UNROLLED_RADICES
from .stages_plan import SLOT, VECTOR


@dataclass
class Complex:
    """A complex number in each lane."""

    re: Value
    im: Value

    def __add__(self, other: "Complex") -> "Complex":
        return Complex(self.re + other.re, self.im + other.im)

    def __sub__(self, other: "Complex") -> "Complex":
        return Complex(self.re - other.re, self.im - other.im)

    def __mul__(self, other: "Complex | complex") -> "Complex":
        re, im = (other.re, other.im) if isinstance(other, Complex) else (other.real, other.imag)
        return Complex(self.re * re - self.im * im, self.re * im + self.im * re)

    def scale(self, factor: Operand) -> "Complex":
        return Complex(self.re * factor, self.im * factor)

    def minus_i(self, other: "Complex") -> "Complex":
        """`self - i * other`."""
        return Complex(self.re + other.im, self.im - other.re)

    def plus_i(self, other: "Complex") -> "Complex":
        """`self + i * other`."""
        return Complex(self.re - other.im, self.im + other.re)


class _Sum:
    """A complex total that a loop adds to."""

    def __init__(self, initial: Complex) -> None:
        self._re = Variable(initial.re)
        self._im = Variable(initial.im)

    def add(self, term: Complex) -> None:
        self._re.value += term.re
        self._im.value += term.im

    @property
    def value(self) -> Complex:
        return Complex(self._re.value, self._im.value)


def _load(simd: Simd, slot: Value) -> Complex:
    return Complex(simd.load(slot), simd.load(slot + VECTOR))


def _store(simd: Simd, slot: Value, z: Complex) -> None:
    simd.store(slot, z.re)
    simd.store(slot + VECTOR, z.im)


def _factor(simd: Simd, factors: Value, index: Operand) -> Complex:
    """One complex number of a table, in every lane."""
    address = factors + index * (2 * simd.width)
    return Complex(simd.broadcast(address), simd.broadcast(address + simd.width))


def _dft(xs: list[Complex]) -> list[Complex]:
    """The transform of a few points, written out."""
    return _odd_dft(xs) if len(xs) % 2 else _even_dft(xs)


def _even_dft(xs: list[Complex]) -> list[Complex]:
    """Join the transforms of the even points and of the odd ones."""
    n = len(xs)
    ys = list(xs)
    for k, (even, odd) in enumerate(zip(_dft(xs[::2]), _dft(xs[1::2]))):
        if 4 * k == n:
            ys[k], ys[k + n // 2] = even.minus_i(odd), even.plus_i(odd)
            continue
        if k:
            odd *= complex(math.cos(math.tau * k / n), -math.sin(math.tau * k / n))
        ys[k], ys[k + n // 2] = even + odd, even - odd
    return ys


def _odd_dft(xs: list[Complex]) -> list[Complex]:
    """Weigh the sums of opposite points by cosines, and their differences by sines."""
    n = len(xs)
    half = range(1, n // 2 + 1)
    sums = [xs[j] + xs[-j] for j in half]
    differences = [xs[j] - xs[-j] for j in half]
    ys = [sum(sums, xs[0]), *xs[1:]]
    for k in half:
        angles = [math.tau * j * k / n for j in half]
        cosine_terms = [z.scale(math.cos(angle)) for z, angle in zip(sums, angles)]
        sine_terms = [z.scale(math.sin(angle)) for z, angle in zip(differences, angles)]
        even = sum(cosine_terms, xs[0])
        odd = sum(sine_terms[1:], sine_terms[0])
        ys[k], ys[-k] = even.minus_i(odd), even.plus_i(odd)
    return ys


def _butterfly(
    simd: Simd, radix: int, first: Value, stride: Operand, twiddles: Value | None
) -> None:
    slots = [first + stride * k for k in range(radix)]
    xs = [_load(simd, slot) for slot in slots]
    if twiddles is not None:
        xs[1:] = [x * _factor(simd, twiddles, k) for k, x in enumerate(xs[1:])]
    for slot, y in zip(slots, _dft(xs)):
        _store(simd, slot, y)


@fused_multiply_adds()
def butterflies(simd: Simd, stage: Any, slots: Value, twiddles: Value) -> None:
    """Join each `radix` consecutive transforms of `span` points into one: decimation in time."""
    start = slots + stage.first_slot
    end = start + stage.size * SLOT
    for radix in UNROLLED_RADICES:
        with when(stage.radix == radix):
            with when(stage.span == 1):
                for block in loop(start, end, radix * SLOT):
                    _butterfly(simd, radix, block, SLOT, None)
            with when(stage.span > 1):
                for block in loop(start, end, stage.span * (radix * SLOT)):
                    for k in loop(stage.span):
                        own = twiddles + k * (2 * simd.width * (radix - 1))
                        _butterfly(simd, radix, block + k * SLOT, stage.span * SLOT, own)


def _prime_butterfly(
    simd: Simd,
    radix: Value,
    first: Value,
    stride: Value,
    twiddles: Value,
    roots: Value,
    spare: Value,
) -> None:
    """`_odd_dft` in loops. The sums and differences of opposite points alternate at `spare`."""
    half = radix >> 1
    x0 = _load(simd, first)
    y0 = _Sum(x0)
    for j in loop(half):
        a, b = (
            _load(simd, first + stride * (k + 1)) * _factor(simd, twiddles, k)
            for k in (j, half * 2 - 1 - j)
        )
        _store(simd, spare + j * (2 * SLOT), a + b)
        _store(simd, spare + j * (2 * SLOT) + SLOT, a - b)
        y0.add(a + b)
    _store(simd, first, y0.value)
    for next_two in loop(0, half, 2):  # two frequencies at a time share their loads
        ks = [minimum(next_two, half - 2) + each for each in (0, 1)]
        evens = [_Sum(x0) for _ in ks]
        odds = [_Sum(Complex(simd.zeros(), simd.zeros())) for _ in ks]
        for j in loop(half):
            total = _load(simd, spare + j * (2 * SLOT))
            difference = _load(simd, spare + j * (2 * SLOT) + SLOT)
            for k, even, odd in zip(ks, evens, odds):
                root = _factor(simd, roots, k * half + j)
                even.add(total.scale(root.re))
                odd.add(difference.scale(root.im))
        for k, even, odd in zip(ks, evens, odds):
            _store(simd, first + stride * (k + 1), even.value.minus_i(odd.value))
            _store(simd, first + stride * (half * 2 - k), even.value.plus_i(odd.value))


@fused_multiply_adds()
def prime_butterflies(simd: Simd, stage: Any, slots: Value, twiddles: Value, spare: Value) -> None:
    """`butterflies` for any odd radix. A square table of its roots of 1 follows the twiddles."""
    start = slots + stage.first_slot
    stride = stage.span * SLOT
    twiddle_bytes = (stage.radix - 1) * (2 * simd.width)
    roots = twiddles + stage.span * twiddle_bytes
    for block in loop(start, start + stage.size * SLOT, stride * stage.radix):
        for k in loop(stage.span):
            own = twiddles + k * twiddle_bytes
            _prime_butterfly(simd, stage.radix, block + k * SLOT, stride, own, roots, spare)


@fused_multiply_adds()
def multiply(simd: Simd, stage: Any, slots: Value, factors: Value, listed: Value) -> None:
    """Each entry of the list names a slot to read, and one for its product with a factor."""
    for k in loop(stage.size):
        source, target = (slots + load_word(listed, k * 2 + each) for each in range(2))
        _store(simd, target, _load(simd, source) * _factor(simd, factors, k))


@fused_multiply_adds()
def untangle(simd: Simd, stage: Any, slots: Value, factors: Value, listed: Value) -> None:
    """Convert between the spectrum of real numbers and that of their pairs, taken as complex ones.

    Each entry of the list names the slots of two opposite frequencies, and where the second goes.
    """
    for k in loop(stage.size):
        low, high, high_target = (slots + load_word(listed, k * 3 + each) for each in range(3))
        a = _load(simd, low)
        b = _load(simd, high)
        even = Complex(a.re + b.re, a.im - b.im)
        odd = Complex(a.re - b.re, a.im + b.im) * _factor(simd, factors, k)
        _store(simd, low, even + odd)
        _store(simd, high_target, Complex(even.re - odd.re, odd.im - even.im))


def zero(simd: Simd, stage: Any, slots: Value, listed: Value) -> None:
    """Each entry of the list names a vector, which becomes 0."""
    for k in loop(stage.size):
        simd.store(slots + load_word(listed, k), simd.zeros())
