"""Some places of each line's stable order: all for a sort, the first for `topk`, one for a median.

Short lines lie side by side in vector lanes, where an element's rank is the count of those before
it. Of a long line, only the keys within a bracket are sorted, which bisection has narrowed.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, barrier, fields, helper, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ..legacy.abi import BODY_AT, DIGIT_BITS, NAN_LAST, NAN_WINS, PLACE_BITS, Order
from ..legacy.vectors import choose
from ..loops.elements import reader, writer
from ..runtime.abi import LINE, OPERANDS_AT, Head, Job
from .keys import (
    bits_between,
    count_less,
    key_dtype,
    keyer,
    keys_at,
    least,
    minus,
    splat,
    store_keys,
    total,
)
from .radix import bit_length, sort_items

_PLACE = (1 << PLACE_BITS) - 1
_COUNTS_BYTES = 4 << DIGIT_BITS
_SLACK = 8
"""Sorting so many keys more costs less than another bisection."""


class _Operands(NamedTuple):
    indices: int
    values: int
    """Or 0, if they are not wanted."""
    source: int
    room: int
    """For each unit's work; or 0, if the scratch memory is enough."""


def ordered_dtypes(wanted: Wanted) -> Iterator[tuple[str]]:
    yield ("int64",)
    for of in wanted.dtypes:
        yield (dtypes.ordered_as(of)._name,)


@inlined
def _first_place(order: Any, numbers: int) -> int:
    """Where the result starts in the order of a line that has so many elements other than NaN."""
    if order.nans == NAN_LAST or numbers == order.length:
        return order.first
    return numbers if order.nans == NAN_WINS else max(numbers - 1, 0) >> 1


@registered(ordered_dtypes, ops=["sort"])
def short_lines(element: str) -> Any:
    """A unit is a vector's worth of lines. The last repeats its last line."""
    of = dtypes.BY_NAME[element]
    width, key, is_float = of.itemsize, keyer(of), of.is_floating_point
    read, write = reader(key_dtype(of), rewritten=True), writer(key_dtype(of))
    lanes, largest = LINE // width, (1 << 8 * width - 1) - 1

    @njit(**KERNEL)
    def short_lines(job: int, start: int, stop: int, scratch: int) -> int:
        indices, values, source, _ = fields(_Operands, job + OPERANDS_AT)
        order = fields(Order, fields(Job, job).program + BODY_AT)
        lines, length, inner, _, count, flip, nans, _ = order
        starts, ends, firsts = words(scratch), words(scratch + 2 * LINE), words(scratch + 4 * LINE)
        ranks, bits = scratch + 6 * LINE, scratch + 7 * LINE
        keys, places = bits + length * LINE, bits + 2 * length * LINE
        outer, across = divmod(start * lanes, inner)
        for unit in range(start, stop):
            for lane in range(lanes):
                starts[lane] = source + (outer * length * inner + across) * width
                ends[lane], firsts[lane] = outer * count * inner + across, order.first
                across += unit * lanes + lane + 1 < lines
                outer, across = (outer + 1, 0) if across == inner else (outer, across)
            for k in range(length):
                for lane in range(lanes):
                    write(bits, k * lanes + lane, read(starts[lane], k * inner))
            for k in range(length * lanes):
                write(keys, k, key(read(bits, k), flip))
            if is_float and nans != NAN_LAST:
                numbers = splat(0, width)
                for k in range(length):
                    numbers = count_less(
                        numbers, keys_at(keys + k * LINE, width), splat(largest, width)
                    )
                store_keys(ranks, numbers)
                for lane in range(lanes):
                    firsts[lane] = _first_place(order, read(ranks, lane))
            for k in range(length):
                own, ahead, behind = (
                    keys_at(keys + k * LINE, width),
                    splat(k, width),
                    splat(0, width),
                )
                for other in range(k):
                    behind = count_less(behind, own, keys_at(keys + other * LINE, width))
                for other in range(k + 1, length):
                    ahead = count_less(ahead, keys_at(keys + other * LINE, width), own)
                store_keys(ranks, minus(ahead, behind))
                for lane in range(lanes):
                    write(places, read(ranks, lane) * lanes + lane, k)
            for k in range(count):
                for lane in range(lanes):
                    place, at = (
                        read(places, (firsts[lane] + k) * lanes + lane),
                        ends[lane] + k * inner,
                    )
                    words(indices)[at] = place
                    if values:
                        write(values, at, read(bits, place * lanes + lane))
        return 0

    return short_lines


@registered(ordered_dtypes, ops=["sort"])
def long_lines(element: str) -> Any:
    of = dtypes.BY_NAME[element]
    width, key, is_float, word = (
        of.itemsize,
        keyer(of),
        of.is_floating_point,
        value_type(key_dtype(of)),
    )
    read, write = reader(key_dtype(of), rewritten=True), writer(key_dtype(of))
    read_apart, lanes, largest = reader(key_dtype(of)), LINE // width, (1 << 8 * width - 1) - 1

    @inlined
    def make_keys(keys: int, line: int, length: int, step: int, flip: int) -> Any:
        """It gives the lowest and the highest. The largest key fills up the last vector."""
        if step > 1:
            for k in range(length):
                write(keys, k, read(line, k * step))
            line = keys
        barrier()
        low, high = word(largest), word(~largest)
        for k in range(length):
            made = key(read_apart(line, k), flip)
            write(keys, k, made)
            low, high = min(low, made), max(high, made)
        store_keys(keys + length * width, splat(largest, width))
        return np.int64(low), np.int64(high)

    @inlined
    def count_below(keys: int, length: int, limit: int) -> int:
        counts, limits = splat(0, width), splat(limit, width)
        for k in range((length + lanes - 1) // lanes):
            counts = count_less(counts, keys_at(keys + k * LINE, width), limits)
        return total(counts)

    @helper
    def bracket(keys: int, length: int, low: int, high: int, place: int) -> tuple[int, int, int]:
        """Closer limits to the key at a place in the order, and how many keys lie below them."""
        below, up_to, slack = 0, length, _SLACK + (length >> 7)
        while low < high and up_to - below > slack:
            middle = (low >> 1) + (high >> 1) + (low & high & 1) + 1
            found = count_below(keys, length, middle)
            low, below = (middle, found) if found <= place else (low, below)
            high, up_to = (high, up_to) if found <= place else (middle - 1, found)
        return low, high, below

    @inlined
    def fold(minima: int, groups: int, keys: int, length: int) -> None:
        """The least key of each group, whose members lie `groups` apart."""
        for k in range(0, groups, lanes):
            store_keys(minima + k * width, keys_at(keys + k * width, width))
        for first in range(groups, length, groups):
            for k in range(0, min(groups, length - first), lanes):
                at = minima + k * width
                store_keys(
                    at, least(keys_at(at, width), keys_at(keys + (first + k) * width, width))
                )

    @inlined
    def item(key: Any, place: int, low: int, shift: int) -> Any:
        return np.int64(np.uint64(key - low) >> np.uint64(shift)) << PLACE_BITS | place

    @inlined
    def pick(items: int, keys: int, length: int, low: int, high: int, shift: int) -> int:
        """Make items of the keys within limits, and count them."""
        count, lows, highs = 0, splat(low, width), splat(high, width)
        for first in range(0, length, 64):
            found = 0
            for k in range(0, 64, lanes):
                found |= bits_between(keys_at(keys + (first + k) * width, width), lows, highs) << k
            if length - first < 64:
                found &= (1 << length - first) - 1
            while found:
                place = first + trailing_zeros(found)
                words(items)[count] = item(read(keys, place), place, low, shift)
                count, found = count + 1, found & found - 1
        return count

    @inlined
    def break_ties(
        items: int, spare: int, count: int, keys: int, low: int, shift: int, counts: int
    ) -> None:
        """Sort each run of items that tie by the bits of their keys that did not fit."""
        run, first = words(items), 0
        for end in range(1, count + 1):
            if end == count or (run[end] ^ run[first]) >> PLACE_BITS:
                if end - first > 1:
                    for k in range(first, end):
                        rest = read(keys, run[k] & _PLACE) - low & (1 << shift) - 1
                        run[k] = rest << PLACE_BITS | run[k] & _PLACE
                    found = words(sort_items(items + 8 * first, spare, end - first, shift, counts))
                    for k in range(first, end):
                        run[k] = found[k - first]
                first = end

    @njit(**KERNEL)
    def long_lines(job: int, start: int, stop: int, scratch: int) -> int:
        indices, values, source, room = fields(_Operands, job + OPERANDS_AT)
        program = fields(Job, job).program
        order, units = fields(Order, program + BODY_AT), fields(Head, program).units
        lines, length, inner, _, count, flip, nans, array_bytes = order
        keys = room + 3 * start * array_bytes if room else scratch + _COUNTS_BYTES
        items, spare = keys + array_bytes, keys + 2 * array_bytes
        for index in range(start * lines // units, stop * lines // units):
            outer, across = divmod(index, inner) if inner > 1 else (index, 0)
            line, first = source + (outer * length * inner + across) * width, order.first
            low, high = make_keys(keys, line, length, inner, flip)
            if is_float and nans != NAN_LAST and high == largest:
                first = _first_place(order, count_below(keys, length, largest))
            end, is_partial = first + count, 2 * count <= length
            groups = 2 * end + 4 * lanes & -lanes
            if is_partial and 4 * groups <= length:
                # No fewer keys than minima lie below any limit.
                fold(spare, groups, keys, length)
                high = bracket(spare, groups, low, high, end - 1)[1]
            elif is_partial:
                closer, high, below = bracket(keys, length, low, high, end - 1)
                low, first = (closer, first - below) if below <= first else (low, first)
            bits, picked = bit_length(high - low), length
            shift = max(bits - 32, 0)
            if is_partial:
                picked = pick(items, keys, length, low, high, shift)
            else:
                for k in range(length):
                    words(items)[k] = item(read(keys, k), k, low, shift)
            found = sort_items(items, spare, picked, bits - shift, scratch)
            if width == 8 and shift:
                break_ties(found, items + spare - found, picked, keys, low, shift, scratch)
            at = outer * count * inner + across
            for k in range(count):
                place = words(found)[first + k] & _PLACE
                words(indices)[at + k * inner] = place
                if values:
                    # The key tells most values, which saves a random read.
                    made = ((words(found)[first + k] >> PLACE_BITS) + low) ^ flip
                    if shift or (is_float and (made == 0 or made == largest)):
                        made = read(line, place * inner)
                    elif is_float:
                        made = choose(made < 0, -made | ~largest, made)
                    write(values, at + k * inner, made)
        return 0

    return long_lines
