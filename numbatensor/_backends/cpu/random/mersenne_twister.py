"""The Mersenne Twister, MT19937. A word depends on none of the 226 before it, so it vectorises."""

from typing import Any

import numpy as np

from ...._core import dtypes
from ...._core.records import size_of
from ...._core.stream import SEEDING_FACTOR, UNSEEDED, WORDS, Twister
from ...._jit.codegen.machine import barrier, fields, helper, words
from ...._jit.codegen.scalars import inlined
from ..loops.elements import reader, writer

_WORDS_AT = size_of(Twister)
_AHEAD = 397
"""Each new word is mixed with the one that lies so far after it, round the state."""
_PLACE = Twister._fields.index("place")
_word, _set_word = reader(dtypes.uint32, rewritten=True), writer(dtypes.uint32)


@inlined
def _twist(at: int, k: int, following: int, ahead: int) -> None:
    mixed = _word(at, k) & 0x80000000 | _word(at, following) & 0x7FFFFFFF
    _set_word(at, k, _word(at, ahead) ^ mixed >> 1 ^ -(mixed & 1) & 0x9908B0DF)


@inlined
def _temper(word: Any) -> Any:
    word = np.uint32(word ^ word >> 11)
    word = np.uint32(word ^ word << 7 & 0x9D2C5680)
    word = np.uint32(word ^ word << 15 & 0xEFC60000)
    return word ^ word >> 18


@helper
def next_words(state: int, out: int, count: int) -> None:
    """Advance a state, and write so many 32-bit words."""
    head = fields(Twister, state)
    at = state + _WORDS_AT
    place = head.place
    if place == UNSEEDED:
        place = WORDS
        word = head.seed & 0xFFFFFFFF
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
            _set_word(out, k, _temper(_word(at + 4 * place, k)))
        out += 4 * taken
        place += taken
        count -= taken
    words(state)[_PLACE] = place
    barrier()
