"""The launches that sort, search and count."""

from functools import cache

from ...._core.dtypes import dtype
from ...interface import Launch
from .. import kernel
from ..legacy.abi import DIGIT_BITS, SEARCH_ABREAST, TALLY_BATCH, Order
from ..runtime.abi import LINE, MAX_SCRATCH
from ..runtime.launcher import bind, get_num_threads, launcher, program

FEW_BINS = 1 << 13
"""Threads can each count in so many of their own."""
_SHORT_TO_SORT, _SHORT_TO_SELECT = {4: 160, 8: 64}, {4: 40, 8: 24}
"""By width, the longest lines that go side by side, where the work is the square of the length."""
_SORTING_TRAFFIC, _SELECTING_TRAFFIC = 96, 24
"""An element takes as long as moving so many bytes does."""


def is_short(of: dtype, length: int, count: int) -> bool:
    return length <= (_SHORT_TO_SORT if 4 * count > length else _SHORT_TO_SELECT)[of.itemsize]


def orderer(of: dtype, order: Order) -> tuple[Launch, int]:
    """The launch, and the bytes of room that it must be given."""
    lines, length, count = order.lines, order.length, order.places
    lanes, room = LINE // of.itemsize, 0
    traffic = _SORTING_TRAFFIC + _SELECTING_TRAFFIC * (length - count) // count
    if is_short(of, length, count) and 4 * lines >= min(lanes * 2, length):
        name, units, scratch = "short_lines", -(-lines // lanes), (7 + 3 * length) * LINE
    else:
        # Keys are read 64 at a time. An odd number of lines keeps the arrays in different sets.
        order = order._replace(array_bytes=((length + 64) * 8 // LINE + 1 | 1) * LINE)
        name, units, scratch = "long_lines", lines, (4 << DIGIT_BITS) + 3 * order.array_bytes
        if scratch > MAX_SCRATCH:
            units, scratch = min(lines, get_num_threads()), 4 << DIGIT_BITS
            room = 3 * order.array_bytes * units
    task = kernel("sort.order", name, of._name)
    return bind(
        launcher(), program(task, order, traffic=traffic, scratch=scratch, units=units)
    ), room


@cache
def searcher(of: dtype) -> Launch:
    task = kernel("sort.search", "search", of._name)
    return bind(launcher(), program(task, traffic=96, scratch=16 * SEARCH_ABREAST))


@cache
def serial(module: str, function: str, of: dtype) -> Launch:
    """Of a task that is one unit of work."""
    task = kernel(module, function, of._name)
    return bind(launcher(), program(task, traffic=8, scratch=4 * TALLY_BATCH, units=1))


@cache
def shared_tally(of: dtype) -> Launch:
    task = kernel("sort.tally", "tally", of._name)
    return bind(launcher(), program(task, traffic=16, scratch=4 * TALLY_BATCH + 8 * FEW_BINS))


def mode_finder(of: dtype, lines: int, length: int) -> Launch:
    task = kernel("sort.runs", "modes", of._name)
    return bind(launcher(), program(task, traffic=24 * length, units=lines))
