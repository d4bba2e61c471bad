"""Programs and tables for `kernels/fourier.py`.

Every stage transforms forward: the inverse is the same, read backwards. A real line of even length
is taken as half as many complex numbers. A length with a large prime factor becomes a convolution
of a better length, by Bluestein's method.
"""

import math
from itertools import count
from typing import NamedTuple

import numpy as np

from ...._core import caches
from ...._core.dtypes import dtype
from ...._core.layout import Layout
from ...interface import Array, Launch
from .. import kernel
from ..legacy import abi
from ..legacy.abi import SLOT, VECTOR
from ..loops.batch_table import batch_words
from ..runtime.launcher import bind, launcher, program

_LARGEST_RADIX = 127
_MOST_SLOTS = (abi.MAX_SCRATCH - abi.SLOTS_AT) // SLOT - _LARGEST_RADIX


def _radices(n: int) -> list[int]:
    """The first needs no turns, so the largest goes there. Two fours beat an eight and a two."""
    found: list[int] = []
    twos, prime = (n & -n).bit_length() - 1, 3
    n >>= twos
    while n > 1 and prime <= _LARGEST_RADIX:
        if n % prime:
            prime += 2
        else:
            n, found = n // prime, [*found, prime]
    fours = min(-twos % 3, twos // 2)
    found += [8] * ((twos - 2 * fours) // 3) + [4] * fours + [2] * (twos == 1) + [n] * (n > 1)
    return sorted(found, reverse=True)


def _cost(n: int) -> float:
    """Roughly, in cycles for a vector of lines."""
    return n * sum(
        [
            max(1 + math.log2(radix) * 0.7, 2 + radix / 2 if radix > 8 else 0)
            for radix in _radices(n)
        ]
    )


def _roots(numerators: Array, n: int) -> Array:
    """`exp(-2 pi i k / n)`, which is exact at the quarter turns."""
    quarters, rest = np.divmod(8 * numerators + n, 2 * n)
    return np.array([1, -1j, -1, 1j])[quarters % 4] * np.exp((rest - n) * (-0.25j * np.pi / n))


def _order(n: int) -> Array:
    """The slot in which each point must start, for the transform to end in order."""
    order = np.zeros(1, np.int64)
    for radix in _radices(n):
        order = (order[:, None] + len(order) * np.arange(radix)).ravel()
    return order * SLOT


def _both_parts(slots: Array) -> Array:
    return (slots[:, None] + (0, VECTOR)).ravel()


class _Stages:
    """A list of stages, and the tables that they refer to."""

    def __init__(self, real: dtype) -> None:
        self.real, self.data = real, bytearray()
        self.stages: list[abi.Stage] = []

    def table(self, numbers: Array, of: object = np.int64) -> int:
        """Its offset, past the room for the list itself."""
        at = abi.TABLES_AT + len(self.data)
        self.data += numbers.astype(of).tobytes()  # type: ignore[call-overload]
        return at

    def add(self, kind: int, places: list[Array], factors: Array) -> None:
        tables = self.table(np.stack(places, 1)), self.table(factors, self.real.to_complex()._numpy)
        self.stages.append(abi.Stage(kind, len(places[0]), 0, 0, *tables))

    def clear(self, places: Array) -> None:
        if len(places):
            self.add(abi.CLEAR, [places], np.zeros(0))

    def transform(self, n: int, first: int = 0) -> None:
        part = 1
        for radix in _radices(n):
            factors = _roots(np.outer(np.arange(part), np.arange(1, radix)).ravel(), part * radix)
            if radix not in abi.RADICES:
                half = np.arange(1, radix // 2 + 1)
                factors = np.append(factors, _roots(-np.outer(half, half), radix))
            at = self.table(factors, self.real.to_complex()._numpy)
            self.stages.append(abi.Stage(radix, n, part, first, 0, at))
            part *= radix

    def convolve(self, n: int, size: int, given: Array, wanted: int) -> Array:
        """Bluestein's method, in two runs of `size` slots. It gives the slots of the results."""
        k, second = np.arange(n), size * SLOT
        chirp, filter_ = _roots(k * k % (2 * n), 2 * n), np.zeros(size, complex)
        filter_[:wanted], filter_[-k[1 : len(given)]] = chirp[:wanted], chirp[1 : len(given)]
        self.add(abi.MULTIPLY, [given, given], chirp[: len(given)])
        self.transform(size)
        spectrum = np.fft.fft(filter_.conj()) / size
        self.add(abi.MULTIPLY, [np.arange(size) * SLOT, second + _order(size)], spectrum)
        self.transform(size, second)
        results = second + -k[:wanted] % size * SLOT
        self.add(abi.MULTIPLY, [results, results], chirp[:wanted])
        return results


def _padded(n: int, least: int) -> int:
    """The length of a convolution that is cheaper than a transform of `n` points, or 0."""
    largest = max(_radices(n), default=1)
    if largest in (1, *abi.RADICES):
        return 0
    odd = (1, 3, 5, 7, 9, 15, 25, 45, 75)
    sizes = [next(each << k for k in count() if each << k >= least) for each in odd]
    size = min(sizes, key=_cost)
    return size if largest > _LARGEST_RADIX or 2 * _cost(size) + 8 * size < _cost(n) else 0


class Tables(NamedTuple):
    data: bytes
    scratch: int
    traffic: int
    """The bytes that could be copied in the time that one result takes."""


@caches.tables
def tables(
    name: str, real: dtype, points: int, length: int, parts: int, scale: float
) -> Tables | None:
    """For lines of `length` numbers, each of 1 or 2 `parts`. None if the slots would not fit."""
    halved, bins = name in ("rfft", "irfft") and points % 2 == 0, points // 2 + 1
    n, reads = points >> halved, min(length, bins if name == "irfft" else points)
    if n > _MOST_SLOTS:
        return None
    given, wanted = (n if halved else reads), bins if name == "rfft" and not halved else n
    size = _padded(n, max(given + wanted - 1, 2))
    extra = 2 * size or n  # the slot for the highest frequency of a real line
    if extra >= _MOST_SLOTS:
        return None
    plan, order, k = _Stages(real), _order(size or n), np.arange(n // 2 + 1)
    slots, turns = order[:given], -1j * _roots(k, points)
    if halved and name == "irfft":
        order = np.insert(order, n, extra * SLOT)
    if halved and name == "rfft":
        sources = _both_parts(order)[:reads]
    else:
        sources = _both_parts(order[:reads])[:: 3 - parts]
    filled = sources
    if name == "irfft":  # the lowest and the highest frequency are real
        filled = np.setdiff1d(sources, (VECTOR, extra * SLOT + VECTOR))
    plan.clear(np.setdiff1d(_both_parts(order), filled))
    if name == "irfft" and halved:
        plan.add(abi.UNTANGLE, [order[k], order[n - k], order[n - k]], turns.conj())
    elif name == "irfft":  # without the negative frequencies, the others count twice
        plan.add(abi.MULTIPLY, [order[:1], order[:1]], np.array([0.5]))
        scale *= 2
    if size:
        slots = plan.convolve(n, size, slots, wanted)
    else:
        plan.transform(n)
        slots = np.arange(wanted) * SLOT
    if name in ("ifft", "irfft"):
        slots = slots[-np.arange(n)]
    elif halved:
        ends = np.append(slots, extra * SLOT)
        plan.add(abi.UNTANGLE, [slots[k], slots[-k], ends[n - k]], turns)
        slots, scale = ends, scale / 2
    elif name == "rfft":
        plan.clear(slots[:1] + VECTOR)
    results = slots if name == "irfft" and not halved else _both_parts(slots)
    places = plan.table(sources), plan.table(results), plan.table(np.array(scale), real._numpy)
    head = abi.Transform(reads, parts, len(results), len(plan.stages), (extra + 1) * SLOT, *places)
    listed = np.array(sum(plan.stages, tuple(head)), np.int64).tobytes().ljust(abi.TABLES_AT)
    cycles = (2 * _cost(size) + 8 * size if size else _cost(n)) + 8 * n + 60
    traffic = int(cycles * real.itemsize * 2) // (points if name != "rfft" else bins)
    return Tables(listed + plan.data, abi.SLOTS_AT + (extra + _LARGEST_RADIX) * SLOT, traffic // 4)


def transforms(found: Tables, real: dtype, lines: Layout, width: int) -> Launch:
    """Along the last dimension. It takes the output, the input, the tables and a window."""
    (*batch, length), strides = lines.shape, lines.strides[:-1]
    dims, total = batch_words(tuple(batch), strides, strides, width), lines.numel // length
    body = *abi.Lines(total, lines.strides[-1] * width * (length > 1), len(dims) // 3), *dims
    task, units = (
        kernel("fft.fourier", "transform", real._name),
        -(-total * real.itemsize // VECTOR),
    )
    return bind(
        launcher(), program(task, body, traffic=found.traffic, scratch=found.scratch, units=units)
    )
