"""The arithmetic of a mixed-radix transform: its radices, cost, twiddles and digit reversal."""

import math

import numpy as np

from ...._core.integers import ceil_div
from ...interface import Array

UNROLLED_RADICES = 2, 3, 4, 5, 7, 8
"""The radices whose butterflies are written out. Any other is a prime, and takes a loop."""
MAX_RADIX = 127
"""A prime's butterfly costs its square, so a larger factor needs Bluestein's method."""
_ODD_PARTS = 1, 3, 5, 7, 9, 15, 25, 45, 75
"""The length of Bluestein's convolution is one of these, times a power of two."""


def radices(n: int) -> list[int]:
    """The radix of each stage. The first needs no twiddles, so the largest goes there."""
    twos = (n & -n).bit_length() - 1
    fours = min(-twos % 3, twos // 2)  # two fours beat an eight and a two
    eights = (twos - 2 * fours) // 3
    found = [8] * eights + [4] * fours + [2] * (twos == 1)
    rest = n >> twos
    factor = 3
    while rest > 1 and factor <= MAX_RADIX:
        if rest % factor:
            factor += 2
        else:
            rest //= factor
            found.append(factor)
    if rest > 1:
        found.append(rest)
    return sorted(found, reverse=True)


def direct_cycles(n: int) -> float:
    """Roughly what the stages of a transform cost, for one vector of lines."""
    per_point = [
        1 + 0.7 * math.log2(radix) if radix in UNROLLED_RADICES else 2 + radix / 2
        for radix in radices(n)
    ]
    return n * sum(per_point)


def bluestein_cycles(length: int) -> float:
    """Roughly what a convolution of this length costs: two transforms, and three products."""
    return 2 * direct_cycles(length) + 8 * length


def bluestein_length(n: int, least: int) -> int:
    """The best length of at least `least` for a convolution, or 0 if `n` points need none."""
    largest = max(radices(n), default=2)
    if largest in UNROLLED_RADICES:
        return 0
    lengths = [odd << (ceil_div(least, odd) - 1).bit_length() for odd in _ODD_PARTS]
    best = min(lengths, key=direct_cycles)
    return best if largest > MAX_RADIX or bluestein_cycles(best) < direct_cycles(n) else 0


def twiddles(k: Array, n: int) -> Array:
    """`exp(-2 pi i k / n)`, which is exact at the quarter turns."""
    quarters, rest = np.divmod(8 * k + n, 2 * n)
    return np.array([1, -1j, -1, 1j])[quarters % 4] * np.exp((rest - n) * (-0.25j * np.pi / n))


def digit_reversal(n: int) -> Array:
    """The place in which each point must start, for the transform to end in order."""
    places = np.zeros(1, np.int64)
    for radix in radices(n):
        places = (places[:, None] + len(places) * np.arange(radix)).ravel()
    return places
