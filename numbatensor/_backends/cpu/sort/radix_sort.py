"""Sort *items*: words with up to 32 bits of a key, above the index that breaks ties."""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from ...._core import dtypes
from ...._core.integers import ceil_div
from ...._jit.codegen.machine import helper, words
from ...._jit.codegen.scalars import inlined
from ..loops.elements import reader, writer
from ..simd.lanes import add_where
from .keys import key_vectors
from .plan import DIGIT_BITS, INDEX_BITS

INDEX_MASK = (1 << INDEX_BITS) - 1
_RANK_MAX_ITEMS = 96
"""Few items are ranked by comparing each with all, which takes no branch and clears no counts."""
_MIN_DIGIT_BITS = 8
_simd = key_vectors(dtypes.int64)
_count, _set_count = reader(dtypes.uint32, rewritten=True), writer(dtypes.uint32)


@inlined
def bit_length(bits: int) -> int:
    return 64 - leading_zeros(bits) if bits else 0


@inlined
def make_item(key: int, shift: int, index: int) -> int:
    """The item for a key that has no sign, without its lowest `shift` bits."""
    return np.int64(np.uint64(key) >> np.uint64(shift)) << INDEX_BITS | index  # type: ignore[return-value]


@inlined
def _sort_by_rank(target: int, items: int, count: int, ranks: int) -> None:
    for first in range(0, count, _simd.lanes):
        own = _simd.load(items + 8 * first)
        less = _simd.zeros()
        for j in range(count):
            less = add_where(less, _simd.splat(words(items)[j]) < own)
        _simd.store(ranks + 8 * first, less)
    for j in range(count):
        words(target)[words(ranks)[j]] = words(items)[j]


@helper
def sort_items(items: int, spare: int, count: int, bits: int, counts: int) -> int:
    """Sort items that are in the order of their indices, and have keys of so many bits.

    It gives their address, `items` or `spare`, and reads up to a cache line past their end.
    """
    if not bits:
        return items
    if count <= _RANK_MAX_ITEMS:
        _sort_by_rank(spare, items, count, counts)
        return spare
    # From the lowest digit up. There are about as many buckets as items, or fewer.
    passes = ceil_div(bits, min(max(bit_length(count) - 1, _MIN_DIGIT_BITS), DIGIT_BITS))
    digit_bits = ceil_div(bits, passes)
    mask = (1 << digit_bits) - 1
    for shift in range(INDEX_BITS, INDEX_BITS + bits, digit_bits):
        source, target = words(items), words(spare)
        for digit in range(mask + 1):
            _set_count(counts, digit, 0)
        for j in range(count):
            digit = source[j] >> shift & mask
            _set_count(counts, digit, _count(counts, digit) + 1)
        before = 0
        for digit in range(mask + 1):  # each count becomes the rank of its first item
            size = _count(counts, digit)
            _set_count(counts, digit, before)
            before += size
        for j in range(count):
            item = source[j]
            digit = item >> shift & mask
            rank = _count(counts, digit)
            _set_count(counts, digit, rank + 1)
            target[rank] = item
        items, spare = spare, items
    return items
