"""Tell a key that comes for the first time from one that has come before, without keeping either.

It is a Bloom filter of one hash. A wrong answer, which racing threads may add to, costs only speed.
"""

from ..._jit.codegen.machine import Words, fields, words
from ..._jit.codegen.scalars import inlined
from .binding import SIGHTING_WORDS, Objects
from .tensors import slot

_BITS = 64 * SIGHTING_WORDS
_MOST_KEYS = _BITS // 8
"""It starts afresh after so many, so that at most one new key in eight passes for an old one."""


@inlined
def hash_of_call(state: int, args: Words, nargs: int) -> int:
    """The first argument and the layouts count by address. Others may be new on each call.

    A layout's count of elements tells it from an earlier one that had the same address.
    """
    known = fields(Objects, state)
    mixed = args[0]
    for k in range(1, nargs):
        word = slot(args[k], known.offset.class_of)
        if word == known.layout_class:
            word = args[k] + 7 * slot(args[k], known.offset.layout_numel)
        mixed = mixed * 31 + word
    return mixed


@inlined
def was_seen(state: int, mixed: int) -> bool:
    """Whether a hash has been here before. From now on it has."""
    table = words(fields(Objects, state).sightings)  # the count of keys follows the bits
    place = mixed * 0x61C8864680B583EB >> 40 & _BITS - 1
    bit = 1 << (place & 63)
    if table[place >> 6] & bit:
        return True
    if table[SIGHTING_WORDS] >= _MOST_KEYS:
        for k in range(SIGHTING_WORDS + 1):
            table[k] = 0
    table[place >> 6] |= bit
    table[SIGHTING_WORDS] += 1
    return False
