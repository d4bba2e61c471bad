"""Some ranks of long lines: all for a sort, the first for `topk`, and one for a median.

If no more than half are wanted, bisection first narrows a bracket of keys around them, by counting
the keys below each midpoint. Only the keys within the bracket become items for the radix sort. An
item has room for the top 32 bits of a key's distance from the bracket's low end, so items that tie
in those are sorted again by the rest.
"""

from typing import Any

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from ...._core import dtypes
from ...._core.integers import ceil_div
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, barrier, helper, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._primitives.sort import NAN_LAST
from ..loops.elements import reader, writer
from ..runtime.abi import LINE
from ..runtime.jobs import operands_of, params_of
from ..simd.lanes import add_where, bit_mask, minimum, select_unpredictably, sum_lanes
from .keys import first_rank, key_dtype, key_function, key_vectors, largest_key, sorted_dtypes
from .plan import DIGIT_COUNTS_BYTES, INDEX_BITS, KEYS_PER_MASK, SelectOperands, SelectParams
from .radix_sort import INDEX_MASK, bit_length, make_item, sort_items

_BRACKET_SLACK = 8
"""Sorting so many keys more, and one in 128 of the line, costs less than another bisection."""


@registered(sorted_dtypes, ops=["sort"])
def radix_select(element: str) -> Any:
    """The units share the lines evenly."""
    of = dtypes.BY_NAME[element]
    is_float = of.is_floating_point
    width = of.itemsize
    word = value_type(key_dtype(of))
    largest = largest_key(of)
    to_key = key_function(of)
    read, write = reader(key_dtype(of), rewritten=True), writer(key_dtype(of))
    read_unaliased = reader(key_dtype(of))
    simd = key_vectors(of)
    lanes = simd.lanes

    @inlined
    def make_keys(keys: int, line: int, length: int, stride: int, flip: int) -> Any:
        """Give the lowest key and the highest. The largest possible fills up the last vector."""
        if stride > 1:
            for j in range(length):
                write(keys, j, read(line, j * stride))
            line = keys
        barrier()
        low, high = word(largest), word(~largest)
        for j in range(length):
            key = to_key(read_unaliased(line, j), flip)
            write(keys, j, key)
            low, high = min(low, key), max(high, key)
        simd.store(keys + length * width, simd.splat(largest))
        return np.int64(low), np.int64(high)

    @inlined
    def count_below(keys: int, length: int, limit: int) -> int:
        counts = simd.zeros()
        limits = simd.splat(limit)
        for j in range(ceil_div(length, lanes)):
            counts = add_where(counts, simd.load(keys + j * LINE) < limits)
        return sum_lanes(counts)

    @helper
    def bisect(keys: int, length: int, low: int, high: int, rank: int) -> tuple[int, int, int]:
        """A narrower bracket around the key of a rank, and how many keys lie below it."""
        below, up_to = 0, length
        while low < high and up_to - below > _BRACKET_SLACK + (length >> 7):
            middle = (low >> 1) + (high >> 1) + (low & high & 1) + 1  # with no overflow
            found = count_below(keys, length, middle)
            low, below = (middle, found) if found <= rank else (low, below)
            high, up_to = (high, up_to) if found <= rank else (middle - 1, found)
        return low, high, below

    @inlined
    def find_minima(minima: int, groups: int, keys: int, length: int) -> None:
        """The least key of each group, whose members lie `groups` apart."""
        for j in range(0, groups, lanes):
            simd.store(minima + j * width, simd.load(keys + j * width))
        for first in range(groups, length, groups):
            for j in range(0, min(groups, length - first), lanes):
                at = minima + j * width
                simd.store(at, minimum(simd.load(at), simd.load(keys + (first + j) * width)))

    @inlined
    def make_items_within(
        items: int, keys: int, length: int, low: int, high: int, shift: int
    ) -> int:
        """Make items of the keys within a bracket, and give their number."""
        count = 0
        lows, highs = simd.splat(low), simd.splat(high)
        for first in range(0, length, KEYS_PER_MASK):
            mask = 0
            for j in range(0, KEYS_PER_MASK, lanes):
                some = simd.load(keys + (first + j) * width)
                mask |= bit_mask((some >= lows) & (some <= highs)) << j
            if length - first < KEYS_PER_MASK:
                mask &= (1 << length - first) - 1
            while mask:
                index = first + trailing_zeros(mask)
                words(items)[count] = make_item(read(keys, index) - low, shift, index)
                count += 1
                mask &= mask - 1
        return count

    @inlined
    def break_ties(
        items: int, spare: int, count: int, keys: int, low: int, shift: int, counts: int
    ) -> None:
        """Sort each run of items that tie, by the `shift` bits of their keys that did not fit."""
        item = words(items)
        first = 0
        for end in range(1, count + 1):
            if end == count or (item[end] ^ item[first]) >> INDEX_BITS:
                if end - first > 1:
                    for j in range(first, end):
                        index = item[j] & INDEX_MASK
                        item[j] = make_item((read(keys, index) - low) & (1 << shift) - 1, 0, index)
                    run = words(sort_items(items + 8 * first, spare, end - first, shift, counts))
                    for j in range(first, end):
                        item[j] = run[j - first]
                first = end

    @inlined
    def element_of(item: int, low: int, shift: int, flip: int, line: int, stride: int) -> int:
        """An element's bits. Most follow from the key, which saves a random read."""
        key = ((item >> INDEX_BITS) + low) ^ flip
        if shift or (is_float and (key == 0 or key == largest)):
            return read(line, (item & INDEX_MASK) * stride)
        return select_unpredictably(key < 0, -key | ~largest, key) if is_float else key

    @njit(**KERNEL)
    def radix_select(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(SelectOperands, job)
        params = params_of(SelectParams, job)
        length, stride, k = params.length, params.stride, params.k
        digit_counts = scratch
        keys = scratch + DIGIT_COUNTS_BYTES
        if ops.workspace:
            keys = ops.workspace + 3 * start * params.array_bytes
        items = keys + params.array_bytes
        spare = items + params.array_bytes
        is_partial = 2 * k <= length

        for n in range(start * params.lines // params.units, stop * params.lines // params.units):
            outer, inner = divmod(n, stride) if stride > 1 else (n, 0)
            line = ops.input + (outer * length * stride + inner) * width
            low, high = make_keys(keys, line, length, stride, params.flip)
            first = params.first
            if is_float and params.nans != NAN_LAST and high == largest:
                first = first_rank(params, count_below(keys, length, largest))

            last = first + k - 1
            groups = (2 * (last + 1) + 4 * lanes) & -lanes
            if is_partial and 4 * groups <= length:
                # No fewer keys than minima lie below any limit, so the minima can set the high one.
                find_minima(spare, groups, keys, length)
                high = bisect(spare, groups, low, high, last)[1]
            elif is_partial:
                closer, high, below = bisect(keys, length, low, high, last)
                low, first = (closer, first - below) if below <= first else (low, first)

            bits = bit_length(high - low)
            shift = max(bits - 32, 0)
            count = length
            if is_partial:
                count = make_items_within(items, keys, length, low, high, shift)
            else:
                for j in range(length):
                    words(items)[j] = make_item(read(keys, j) - low, shift, j)
            in_order = sort_items(items, spare, count, bits - shift, digit_counts)
            if width == 8 and shift:
                unused = items + spare - in_order
                break_ties(in_order, unused, count, keys, low, shift, digit_counts)

            offset = outer * k * stride + inner
            for j in range(k):
                item = words(in_order)[first + j]
                words(ops.indices)[offset + j * stride] = item & INDEX_MASK
                if ops.values:
                    value = element_of(item, low, shift, params.flip, line, stride)
                    write(ops.values, offset + j * stride, value)
        return 0

    return radix_select
