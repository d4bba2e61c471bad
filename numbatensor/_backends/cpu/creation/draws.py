"""From the twister's words to each distribution, in just the way that PyTorch goes on the CPU.

Each distribution is a function from a dtype to `fill(out, count, state, settings, scratch)`.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._core.dtypes import dtype, float32, float64
from ...._core.stream import Twister
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, barrier, fields, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ...._scalar.library.exponential import log
from ...._scalar.library.intrinsics import fma, library_cos, library_sin, sqrt, trunc
from ...._scalar.library.trigonometric import quick_cos, quick_sin
from ...._scalar.table import REAL
from ..legacy.abi import DRAW_BATCH
from ..loops.elements import reader, rounder, writer
from ..runtime.abi import OPERANDS_AT
from ..simd.moves import move, prefetch
from .twister import next_words

_BLOCK = 16
"""Normal numbers are made in blocks of this many: radii from the first half, angles the second."""
_HAS_SPARE, _SPARE = map(Twister._fields.index, ("has_spare", "spare"))
_FORESIGHT = 16
"""A shuffle fetches the places of so many swaps ahead."""
_word, _double, _set_double = reader(dtypes.uint32), reader(float64, True), writer(float64)


class _Operands(NamedTuple):
    out: int
    state: int
    length: int
    settings: int


@inlined
def _unit_single(at: int, k: int) -> Any:
    return np.float32(np.int32(_word(at, k) & 0xFFFFFF)) * np.float32(2.0**-24)


@inlined
def _unit_double(at: int, k: int) -> Any:
    high, low = np.int32(_word(at, 2 * k) & 0x1FFFFF), _word(at, 2 * k + 1)
    return np.float64(high) * 2.0**-21 + np.float64(low) * 2.0**-53


def _units(of: dtype) -> tuple[Any, int]:
    """What reads a number from 0 up to 1, and the words that it takes."""
    return (_unit_double, 2) if of is float64 else (_unit_single, 1)


def _one_by_one(of: dtype, each: int, value: Any) -> Any:
    """`value(words, k, first, second)` takes `each` words and the two settings."""
    write = writer(of)

    def fill(out: int, count: int, state: int, settings: int, scratch: int) -> None:
        first, second = _double(settings, 0), _double(settings, 1)
        for done in range(0, count, DRAW_BATCH):
            batch = min(count - done, DRAW_BATCH)
            next_words(state, scratch, batch * each)
            for k in range(batch):
                write(out, done + k, value(scratch, k, first, second))

    return fill


def _uniform(of: dtype) -> Any:
    (unit, each), real, rounded = _units(of), value_type(of), rounder(of)

    @inlined
    def value(at: int, k: int, low: Any, high: Any) -> Any:
        span = np.float64(real(high) - real(low))
        number = real(np.float64(unit(at, k)) * span + np.float64(real(low)))
        # What is rounded up to the end wraps to the start.
        return rounded(real(low) if rounded(number) == rounded(real(high)) else number)

    return _one_by_one(of, each, value)


def _unit(of: dtype) -> Any:
    if of in dtypes.HALVES:
        return _uniform(of)
    unit, each = _units(of)
    return _one_by_one(of, each, inlined(lambda at, k, low, high: unit(at, k)))


def _exponential(of: dtype) -> Any:
    return _one_by_one(
        of, 2, inlined(lambda at, k, mean, _: (0 - log(1 - _unit_double(at, k))) * mean)
    )


def _coin(of: dtype) -> Any:
    return _one_by_one(of, 2, inlined(lambda at, k, chance, _: _unit_double(at, k) < chance))


def _coins(chances: dtype, of: dtype) -> Any:
    """The settings are a chance for each element."""
    (unit, each), chance, write = _units(chances), reader(chances), writer(of)

    def fill(out: int, count: int, state: int, settings: int, scratch: int) -> None:
        for done in range(0, count, DRAW_BATCH):
            batch = min(count - done, DRAW_BATCH)
            next_words(state, scratch, batch * each)
            for k in range(batch):
                write(out, done + k, unit(scratch, k) < chance(settings, done + k))

    return fill


def _integers(of: dtype) -> Any:
    """The settings are the first, how many there are (0 for 2^64), and the words for each."""
    write = writer(of)

    def fill(out: int, count: int, state: int, settings: int, scratch: int) -> None:
        first, span, each = words(settings)[0], np.uint64(words(settings)[1]), words(settings)[2]
        for done in range(0, count, DRAW_BATCH):
            batch = min(count - done, DRAW_BATCH)
            next_words(state, scratch, batch * each)
            if each == 1:
                # Floats divide in vectors. Adding a half keeps the quotient clear of rounding.
                divisor, inverse = np.float64(span), 1 / np.float64(span)
                for k in range(batch):
                    word = np.float64(_word(scratch, k))
                    rest = word - trunc((word + 0.5) * inverse) * divisor
                    write(out, done + k, first + np.int32(rest))
            else:
                for k in range(batch):
                    both = np.uint64(_word(scratch, 2 * k)) << 32 | _word(scratch, 2 * k + 1)
                    write(
                        out,
                        done + k,
                        first + np.int64(np.uint64(both) % span if span else np.uint64(both)),
                    )

    return fill


def _normal_singly(of: dtype) -> Any:
    """Box-Muller in float64, by the C library, since the spare number is part of a saved state."""
    write = writer(of)

    def fill(out: int, count: int, state: int, settings: int, scratch: int) -> None:
        mean, deviation = _double(settings, 0), _double(settings, 1)
        for k in range(count):
            number = _double(state, _SPARE)
            if not words(state)[_HAS_SPARE]:
                next_words(state, scratch, 4)
                angle = math.tau * _unit_double(scratch, 0)
                radius = sqrt(-2 * math.log1p(-_unit_double(scratch, 1)))
                number = radius * library_cos(angle)
                _set_double(state, _SPARE, radius * library_sin(angle))
            words(state)[_HAS_SPARE] ^= 1
            write(out, k, number * deviation + mean)

    return fill


def _normal_pairs(of: dtype) -> Any:
    """The same, with the whole pairs of a longer draw in vectors."""
    singly, write = inlined(_normal_singly(of)), writer(of)
    width = of.itemsize

    def fill(out: int, count: int, state: int, settings: int, scratch: int) -> None:
        mean, deviation = _double(settings, 0), _double(settings, 1)
        while count:
            taken = min(count, DRAW_BATCH) & -2
            if count < _BLOCK or words(state)[_HAS_SPARE]:
                taken = 1
                singly(out, 1, state, settings, scratch)
            else:
                next_words(state, scratch, 2 * taken)
                for k in range(taken >> 1):
                    angle = math.tau * _unit_double(scratch, 2 * k)
                    radius = sqrt(-2 * log(1 - _unit_double(scratch, 2 * k + 1)))
                    write(out, 2 * k, radius * quick_cos(angle) * deviation + mean)
                    write(out, 2 * k + 1, radius * quick_sin(angle) * deviation + mean)
            out, count = out + taken * width, count - taken

    return fill


def _normal(of: dtype) -> Any:
    (unit, each), real, write, width = _units(of), value_type(of), writer(of), of.itemsize
    singly, draws_rest = inlined(_normal_singly(of)), of not in dtypes.HALVES
    half_in, half_out, room = _BLOCK // 2 * 4 * each, _BLOCK // 2 * width, 4 * DRAW_BATCH

    def fill(out: int, count: int, state: int, settings: int, scratch: int) -> None:
        if count < _BLOCK:
            singly(out, count, state, settings, scratch)
            return
        mean, deviation = real(_double(settings, 0)), real(_double(settings, 1))
        depths, turns, cosines, sines = (
            scratch + 2 * room,
            scratch + 3 * room,
            scratch,
            scratch + room,
        )
        done = 0
        while done < count:
            if count - done < _BLOCK:
                # PyTorch draws the last block afresh, and for wide floats the rest before that.
                next_words(state, scratch, (count - done) * each * draws_rest)
                done = count - _BLOCK
            blocks = min(count - done, DRAW_BATCH) // _BLOCK
            next_words(state, scratch, blocks * _BLOCK * each)
            for k in range(blocks):
                move(depths + k * half_in, scratch + 2 * k * half_in, half_in)
                move(turns + k * half_in, scratch + (2 * k + 1) * half_in, half_in)
            barrier()
            for k in range(blocks * _BLOCK // 2):
                radius = sqrt(real(-2) * log(real(1) - unit(depths, k)))
                angle = real(math.tau) * unit(turns, k)
                write(cosines, k, radius * quick_cos(angle) * deviation + mean)
                write(sines, k, radius * quick_sin(angle) * deviation + mean)
            for k in range(blocks):
                move(out + done * width + 2 * k * half_out, cosines + k * half_out, half_out)
                move(out + done * width + (2 * k + 1) * half_out, sines + k * half_out, half_out)
            done += blocks * _BLOCK

    return fill


def _shuffle(of: dtype) -> Any:
    """Fisher and Yates: swap each element with one that lies a random distance ahead."""

    def fill(out: int, count: int, state: int, settings: int, scratch: int) -> None:
        order, distances = words(out), scratch + 8 * DRAW_BATCH
        for k in range(count):
            order[k] = k
        for done in range(0, count - 1, DRAW_BATCH):
            batch = min(count - 1 - done, DRAW_BATCH)
            next_words(state, scratch, batch)
            for k in range(batch):
                word, left = np.float64(_word(scratch, k)), count - done - np.float64(np.int32(k))
                _set_double(distances, k, fma(-trunc(word / left), left, word))
            for k in range(batch):
                ahead = min(k + _FORESIGHT, batch - 1)
                prefetch(out + 8 * (done + ahead + np.int64(_double(distances, ahead))))
                here, other = done + k, done + k + np.int64(_double(distances, k))
                order[here], order[other] = order[other], order[here]

    return fill


_OF_FLOATS: dict[str, Callable[[dtype], Any]] = {
    "unit": _unit,
    "uniform": _uniform,
    "normal": _normal,
    "normal_pairs": _normal_pairs,
    "exponential": _exponential,
}
_OF_REALS: dict[str, Callable[[dtype], Any]] = {
    "integers": _integers,
    "coin": _coin,
    "coins_float32": partial(_coins, float32),
    "coins_float64": partial(_coins, float64),
}


def _variants(wanted: Wanted) -> Iterator[tuple[str, str]]:
    yield from (("shuffle", "int64"), ("integers", "int64"))
    yield from (("unit", "float64"), ("normal_pairs", "float64"))  # `multinomial`, `log_normal_`
    for of in map(dtype.to_real, wanted.dtypes):
        names = [*_OF_FLOATS] * (of in dtypes.FLOATS) + [*_OF_REALS] * (of in REAL)
        yield from ((name, of._name) for name in names)


@registered(_variants, ops=["random"])
def draw(distribution: str, element: str) -> Any:
    builders = {**_OF_FLOATS, **_OF_REALS, "shuffle": _shuffle}
    fill = inlined(builders[distribution](dtypes.BY_NAME[element]))

    @njit(**KERNEL)
    def draw(job: int, start: int, stop: int, scratch: int) -> int:
        out, state, count, settings = fields(_Operands, job + OPERANDS_AT)
        fill(out, count, state, settings, scratch)
        return 0

    return draw
