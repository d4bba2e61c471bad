"""The Mersenne Twister, MT19937. A word depends on none of the 226 before it, so it vectorises."""

from typing import Any

import numpy as np

from ...._core import dtypes
from ...._core.stream import SEEDING_FACTOR, UNSEEDED, WORDS, Twister
from ...._jit.codegen.machine import barrier, fields, helper, words
from ...._jit.codegen.scalars import inlined
from ..legacy.abi import size_of
from ..loops.elements import reader, writer

_WORDS_AT, _AHEAD = size_of(Twister), 397
_word, _set_word = reader(dtypes.uint32, rewritten=True), writer(dtypes.uint32)


@inlined
def _twist(at: int, k: int, following: int, ahead: int) -> None:
    mixed = _word(at, k) & 0x80000000 | _word(at, following) & 0x7FFFFFFF
    _set_word(at, k, _word(at, ahead) ^ mixed >> 1 ^ -(mixed & 1) & 0x9908B0DF)


@inlined
def _tempered(word: Any) -> Any:
    word = np.uint32(word ^ word >> 11)
    word = np.uint32(word ^ word << 7 & 0x9D2C5680)
    word = np.uint32(word ^ word << 15 & 0xEFC60000)
    return word ^ word >> 18


@helper
def next_words(state: int, out: int, count: int) -> None:
    """Advance a state, and write so many 32-bit words."""
    (place, seed, _, _), at = fields(Twister, state), state + _WORDS_AT
    if place == UNSEEDED:
        place, word = WORDS, seed & 0xFFFFFFFF
        for k in range(WORDS):
            _set_word(at, k, word)
            word = (SEEDING_FACTOR * (word ^ word >> 30) + k + 1) & 0xFFFFFFFF
    barrier()
    while count:
        if place == WORDS:
            for k in range(WORDS - _AHEAD):
                _twist(at, k, k + 1, k + _AHEAD)
            for k in range(WORDS - _AHEAD, WORDS - 1):
                _twist(at, k, k + 1, k + _AHEAD - WORDS)
            _twist(at, WORDS - 1, 0, _AHEAD - 1)
            place = 0
        taken = min(count, WORDS - place)
        for k in range(taken):
            _set_word(out, k, _tempered(_word(at + 4 * place, k)))
        out, place, count = out + 4 * taken, place + taken, count - taken
    words(state)[0] = place
    barrier()
