"""Sort *items*: up to 32 bits of a key, above the position that breaks ties."""

from numba.cpython.unsafe.numbers import leading_zeros

from ...._core import dtypes
from ...._jit.codegen.machine import helper, words
from ...._jit.codegen.scalars import inlined
from ..legacy.abi import DIGIT_BITS, PLACE_BITS
from ..loops.elements import reader, writer
from .keys import count_less, keys_at, splat, store_keys

_FEW = 96
"""So few are ranked by comparing each with all, which takes no branch."""
_count, _set_count = reader(dtypes.uint32, rewritten=True), writer(dtypes.uint32)


@inlined
def bit_length(bits: int) -> int:
    return 64 - leading_zeros(bits) if bits else 0


@helper
def sort_items(items: int, spare: int, count: int, bits: int, counts: int) -> int:
    """Sort items that are in the order of their positions and have keys of so many bits.

    It gives their address, `items` or `spare`, and reads up to a cache line past their end.
    """
    if not bits:
        return items
    if count <= _FEW:
        for first in range(0, count, 8):
            own, ranks = keys_at(items + 8 * first, 8), splat(0, 8)
            for k in range(count):
                ranks = count_less(ranks, splat(words(items)[k], 8), own)
            store_keys(counts + 8 * first, ranks)
        for k in range(count):
            words(spare)[words(counts)[k]] = words(items)[k]
        return spare
    # From the lowest digit up. There are about as many buckets as items, or fewer.
    most = min(max(bit_length(count) - 1, 8), DIGIT_BITS)
    passes = (bits + most - 1) // most
    digit = (bits + passes - 1) // passes
    mask = (1 << digit) - 1
    for shift in range(PLACE_BITS, PLACE_BITS + bits, digit):
        source, target, before = words(items), words(spare), 0
        for k in range(mask + 1):
            _set_count(counts, k, 0)
        for k in range(count):
            bucket = source[k] >> shift & mask
            _set_count(counts, bucket, _count(counts, bucket) + 1)
        for k in range(mask + 1):
            size = _count(counts, k)
            _set_count(counts, k, before)
            before += size
        for k in range(count):
            item = source[k]
            place = _count(counts, item >> shift & mask)
            _set_count(counts, item >> shift & mask, place + 1)
            target[place] = item
        items, spare = spare, items
    return items
