"""From the twister's words to each distribution, in just the way that PyTorch goes on the CPU.

Each distribution is a function from a dtype to `fill(out, count, state, settings, scratch)`.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._core.dtypes import dtype, float32, float64
from ...._core.stream import Twister
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, barrier, fields, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ...._primitives.random import IntegerSettings, MeanSettings, NormalSettings, UniformSettings
from ...._scalar.library.exponential import log
from ...._scalar.library.intrinsics import (
    floor,
    fma,
    library_cos,
    library_lgamma,
    library_sin,
    sqrt,
    trunc,
)
from ...._scalar.library.trigonometric import quick_cos, quick_sin
from ...._scalar.table import REAL
from ..loops.elements import reader, rounder, writer
from ..runtime.jobs import operands_of
from ..simd.moves import move, prefetch
from .mersenne_twister import next_words
from .plan import BATCH, BATCH_BYTES, DrawOperands

_NORMAL_BLOCK = 16
"""Normal numbers are made in blocks of this many: radii from the first half, angles the second."""
_PREFETCH_SWAPS = 16
"""A shuffle fetches the elements of so many swaps ahead."""
_POISSON_REJECTION_MIN_MEAN = 10
"""The least for which Hormann's constants hold."""
_HAS_SPARE, _SPARE = map(Twister._fields.index, ("has_spare", "spare"))
_word = reader(dtypes.uint32)
_double, _set_double = reader(float64, rewritten=True), writer(float64)


@inlined
def _unit_float32(at: int, j: int) -> Any:
    return np.float32(np.int32(_word(at, j) & 0xFFFFFF)) * np.float32(2.0**-24)


@inlined
def _unit_float64(at: int, j: int) -> Any:
    high, low = np.int32(_word(at, 2 * j) & 0x1FFFFF), _word(at, 2 * j + 1)
    return np.float64(high) * 2.0**-21 + np.float64(low) * 2.0**-53


def _unit_reader(of: dtype) -> tuple[Any, int]:
    """What reads a number from 0 up to 1 from some words, and how many words it takes."""
    return (_unit_float64, 2) if of is float64 else (_unit_float32, 1)


def _elementwise(of: dtype, words_each: int, settings_record: Any, number: Any) -> Any:
    """The `fill` for numbers that are each `number(words, index, settings)`."""
    write = writer(of)

    def fill(out: int, count: int, state: int, settings_at: int, scratch: int) -> None:
        settings = fields(settings_record, settings_at)
        for done in range(0, count, BATCH):
            batch = min(count - done, BATCH)
            next_words(state, scratch, batch * words_each)
            for j in range(batch):
                write(out, done + j, number(scratch, j, settings))

    return fill


def _uniform(of: dtype) -> Any:
    unit, words_each = _unit_reader(of)
    real = value_type(of)
    rounded = rounder(of)

    @inlined
    def number(at: int, j: int, settings: UniformSettings) -> Any:
        low, high = real(settings.low), real(settings.high)
        drawn = real(np.float64(unit(at, j)) * np.float64(high - low) + np.float64(low))
        # What is rounded up to the end wraps to the start.
        return rounded(low if rounded(drawn) == rounded(high) else drawn)

    return _elementwise(of, words_each, UniformSettings, number)


def _unit(of: dtype) -> Any:
    if of in dtypes.HALVES:  # which can round up to 1
        return _uniform(of)
    unit, words_each = _unit_reader(of)
    return _elementwise(of, words_each, UniformSettings, inlined(lambda at, j, _: unit(at, j)))


def _exponential(of: dtype) -> Any:
    @inlined
    def number(at: int, j: int, settings: MeanSettings) -> Any:
        return (0 - log(1 - _unit_float64(at, j))) * settings.mean

    return _elementwise(of, 2, MeanSettings, number)


def _bernoulli(of: dtype) -> Any:
    number = inlined(lambda at, j, settings: _unit_float64(at, j) < settings.mean)
    return _elementwise(of, 2, MeanSettings, number)


def _bernoulli_of(probability: dtype, of: dtype) -> Any:
    unit, words_each = _unit_reader(probability)
    read, write = reader(probability), writer(of)

    def fill(out: int, count: int, state: int, probabilities: int, scratch: int) -> None:
        for done in range(0, count, BATCH):
            batch = min(count - done, BATCH)
            next_words(state, scratch, batch * words_each)
            for j in range(batch):
                write(out, done + j, unit(scratch, j) < read(probabilities, done + j))

    return fill


def _integers(of: dtype) -> Any:
    write = writer(of)

    def fill(out: int, count: int, state: int, settings_at: int, scratch: int) -> None:
        settings = fields(IntegerSettings, settings_at)
        span = np.uint64(settings.span)
        for done in range(0, count, BATCH):
            batch = min(count - done, BATCH)
            next_words(state, scratch, batch * settings.words)
            if settings.words == 1:
                # Floats divide in vectors. Adding a half keeps the quotient clear of rounding.
                divisor = np.float64(span)
                inverse = 1 / divisor
                for j in range(batch):
                    word = np.float64(_word(scratch, j))
                    remainder = word - trunc((word + 0.5) * inverse) * divisor
                    write(out, done + j, settings.low + np.int32(remainder))
            else:
                for j in range(batch):
                    high, low = _word(scratch, 2 * j), _word(scratch, 2 * j + 1)
                    both = np.uint64(np.uint64(high) << 32 | low)
                    write(out, done + j, settings.low + np.int64(both % span if span else both))

    return fill


def _normal_one_by_one(of: dtype) -> Any:
    """Box-Muller in float64, by the C library, since the spare number is part of a saved state."""
    write = writer(of)

    def fill(out: int, count: int, state: int, settings: int, scratch: int) -> None:
        mean, deviation = fields(NormalSettings, settings)
        for j in range(count):
            number = _double(state, _SPARE)
            if not words(state)[_HAS_SPARE]:
                next_words(state, scratch, 4)
                angle = math.tau * _unit_float64(scratch, 0)
                radius = sqrt(-2 * math.log1p(-_unit_float64(scratch, 1)))
                number = radius * library_cos(angle)
                _set_double(state, _SPARE, radius * library_sin(angle))
            words(state)[_HAS_SPARE] ^= 1
            write(out, j, number * deviation + mean)

    return fill


def _normal_pairs(of: dtype) -> Any:
    """Box-Muller in float64, with the whole pairs of a longer draw in vectors."""
    one_by_one = inlined(_normal_one_by_one(of))
    write = writer(of)
    width = of.itemsize

    def fill(out: int, count: int, state: int, settings: int, scratch: int) -> None:
        mean, deviation = fields(NormalSettings, settings)
        while count:
            taken = min(count, BATCH) & -2
            if count < _NORMAL_BLOCK or words(state)[_HAS_SPARE]:
                taken = 1
                one_by_one(out, 1, state, settings, scratch)
            else:
                next_words(state, scratch, 2 * taken)
                for j in range(taken >> 1):
                    angle = math.tau * _unit_float64(scratch, 2 * j)
                    radius = sqrt(-2 * log(1 - _unit_float64(scratch, 2 * j + 1)))
                    write(out, 2 * j, radius * quick_cos(angle) * deviation + mean)
                    write(out, 2 * j + 1, radius * quick_sin(angle) * deviation + mean)
            out += taken * width
            count -= taken

    return fill


def _normal(of: dtype) -> Any:
    """Box-Muller in blocks. The blocks' halves are drawn apart first, for one long vector loop."""
    unit, words_each = _unit_reader(of)
    one_by_one = inlined(_normal_one_by_one(of))
    real = value_type(of)
    write = writer(of)
    width = of.itemsize
    skips_tail = of not in dtypes.HALVES
    half_in = _NORMAL_BLOCK // 2 * 4 * words_each
    half_out = _NORMAL_BLOCK // 2 * width

    def fill(out: int, count: int, state: int, settings_at: int, scratch: int) -> None:
        if count < _NORMAL_BLOCK:
            one_by_one(out, count, state, settings_at, scratch)
            return
        settings = fields(NormalSettings, settings_at)
        mean, deviation = real(settings.mean), real(settings.deviation)
        radius_words = scratch + BATCH_BYTES
        angle_words = radius_words + BATCH_BYTES // 2
        # These take the place of the batch's words, once those have been drawn apart.
        cosines, sines = scratch, scratch + BATCH_BYTES // 2
        done = 0
        while done < count:
            if count - done < _NORMAL_BLOCK:
                # PyTorch draws the last block afresh, and for wide floats the tail before that.
                next_words(state, scratch, (count - done) * words_each * skips_tail)
                done = count - _NORMAL_BLOCK
            blocks = min(count - done, BATCH) // _NORMAL_BLOCK
            next_words(state, scratch, blocks * _NORMAL_BLOCK * words_each)
            for j in range(blocks):
                move(radius_words + j * half_in, scratch + 2 * j * half_in, half_in)
                move(angle_words + j * half_in, scratch + (2 * j + 1) * half_in, half_in)
            barrier()
            for j in range(blocks * _NORMAL_BLOCK // 2):
                radius = sqrt(real(-2) * log(real(1) - unit(radius_words, j)))
                angle = real(math.tau) * unit(angle_words, j)
                write(cosines, j, radius * quick_cos(angle) * deviation + mean)
                write(sines, j, radius * quick_sin(angle) * deviation + mean)
            target = out + done * width
            for j in range(blocks):
                move(target + 2 * j * half_out, cosines + j * half_out, half_out)
                move(target + (2 * j + 1) * half_out, sines + j * half_out, half_out)
            done += blocks * _NORMAL_BLOCK

    return fill


@inlined
def _next_unit(state: int, scratch: int) -> Any:
    next_words(state, scratch, 2)
    return _unit_float64(scratch, 0)


@inlined
def _poisson_by_products(mean: float, state: int, scratch: int) -> Any:
    """Knuth's method: how many uniform factors keep a product above exp(-mean)."""
    limit, count = math.exp(-mean), 0.0
    product = _next_unit(state, scratch)
    while product > limit:
        count += 1
        product *= _next_unit(state, scratch)
    return count


@inlined
def _poisson_by_rejection(mean: float, state: int, scratch: int) -> Any:
    """Hormann's transformed rejection with a squeeze (PTRS), in his letters and constants."""
    b = 0.931 + 2.53 * sqrt(mean)
    a = -0.059 + 0.02483 * b
    while True:
        u = _next_unit(state, scratch) - 0.5
        v = _next_unit(state, scratch)
        margin = 0.5 - abs(u)
        count = floor((2 * a / margin + b) * u + mean + 0.43)
        if margin >= 0.07 and v <= 0.9277 - 3.6224 / (b - 2):
            return count
        if count >= 0 and not (margin < 0.013 and v > margin):
            height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (margin * margin) + b)
            if math.log(height) <= count * math.log(mean) - mean - library_lgamma(count + 1):
                return count


def _poisson(of: dtype) -> Any:
    """Each count takes as many words as it needs, so they are drawn one by one."""
    read, write = reader(float64), writer(of)

    def fill(out: int, count: int, state: int, means: int, scratch: int) -> None:
        for j in range(count):
            mean = read(means, j)
            if mean >= _POISSON_REJECTION_MIN_MEAN:
                write(out, j, _poisson_by_rejection(mean, state, scratch))
            else:
                write(out, j, _poisson_by_products(mean, state, scratch) if mean else 0.0)

    return fill


def _permutation(of: dtype) -> Any:
    """Fisher and Yates: swap each element with one that lies a random distance ahead."""

    def fill(out: int, count: int, state: int, settings: int, scratch: int) -> None:
        order = words(out)
        distances = scratch + BATCH_BYTES
        for j in range(count):
            order[j] = j
        for done in range(0, count - 1, BATCH):
            batch = min(count - 1 - done, BATCH)
            next_words(state, scratch, batch)
            for j in range(batch):  # each word modulo the elements left, in floats for vectors
                word = np.float64(_word(scratch, j))
                left = count - done - np.float64(np.int32(j))
                _set_double(distances, j, fma(-trunc(word / left), left, word))
            for j in range(batch):
                ahead = min(j + _PREFETCH_SWAPS, batch - 1)
                prefetch(out + 8 * (done + ahead + np.int64(_double(distances, ahead))))
                here = done + j
                other = here + np.int64(_double(distances, j))
                order[here], order[other] = order[other], order[here]

    return fill


_FOR_FLOATS: dict[str, Callable[[dtype], Any]] = {
    "unit": _unit,
    "uniform": _uniform,
    "normal": _normal,
    "normal_pairs": _normal_pairs,
    "exponential": _exponential,
}
_FOR_REALS: dict[str, Callable[[dtype], Any]] = {
    "integers": _integers,
    "bernoulli": _bernoulli,
    "bernoulli_of_float32": partial(_bernoulli_of, float32),
    "bernoulli_of_float64": partial(_bernoulli_of, float64),
}


def _distributions_and_dtypes(wanted: Wanted) -> Iterator[tuple[str, str]]:
    yield from (("permutation", "int64"), ("integers", "int64"))
    # Some ops draw in float64, whatever their dtype.
    yield from ((name, "float64") for name in ("unit", "normal_pairs", "poisson"))
    for of in map(dtype.to_real, wanted.dtypes):
        names = [*_FOR_FLOATS] * (of in dtypes.FLOATS) + [*_FOR_REALS] * (of in REAL)
        yield from ((name, of._name) for name in names)


@registered(_distributions_and_dtypes, ops=["random"])
def draw(distribution: str, element: str) -> Any:
    builders = {**_FOR_FLOATS, **_FOR_REALS, "permutation": _permutation, "poisson": _poisson}
    fill = inlined(builders[distribution](dtypes.BY_NAME[element]))

    @njit(**KERNEL)
    def draw(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(DrawOperands, job)
        fill(ops.out, ops.length, ops.state, ops.settings, scratch)
        return 0

    return draw
