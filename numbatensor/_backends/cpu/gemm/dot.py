"""The task for many inner products of short contiguous vectors, as in a matrix times a vector.

Adding up one vector's lanes would take longer than the product, so as many products as there are
lanes are summed together. A unit is one of them.
"""

from functools import partial
from itertools import product
from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, fields, words
from ...._jit.registry import registered
from ..legacy.abi import BODY_AT
from ..legacy.emitting import Total, Value, Vectors, emitted, span, when
from ..loops.batches import locate
from ..runtime.abi import OPERANDS_AT, Job

_AHEAD = 2048


def _sums(lanes: Vectors, pairs: list[tuple[Value, Value]], length: Value) -> Value:
    totals, whole = [Total(lanes.zero(length)) for _ in pairs], length & -lanes.count
    for k in span(whole, lanes.count):
        for total, (a, b) in zip(totals, pairs):
            total.add(lanes.load(a + k * lanes.width) * lanes.load(b + k * lanes.width))
    with when(whole < length):
        for total, pair in zip(totals, pairs):
            for at in pair:  # the CPU does not look ahead of partial loads
                (at + _AHEAD).prefetch()
            x, y = [lanes.load_first(at + whole * lanes.width, length - whole) for at in pair]
            total.add(x * y)
    return lanes.sums([total.value for total in totals])


def _run(lanes: Vectors, *args: Value) -> None:
    out, bias, first, a, by_a, b, by_b, count, length = args
    whole = count & -lanes.count

    def results(start: Value, places: list[Value], wanted: Value) -> Value:
        found = Total(_sums(lanes, [(a + k * by_a, b + k * by_b) for k in places], length))
        with when(bias.equals(0).otherwise()):
            found.add(lanes.load_first(bias + (first + start) * lanes.width, wanted))
        return found.value

    for start in span(whole, lanes.count):
        places = [start + lane for lane in range(lanes.count)]
        (out + (first + start) * lanes.width).store(results(start, places, count.like(lanes.count)))
    with when(whole < count):  # the last stands in for the rest
        places = [(whole + lane).at_most(count - 1) for lane in range(lanes.count)]
        found = results(whole, places, count - whole)
        lanes.store_first(out + (first + whole) * lanes.width, found, count - whole)


@registered(lambda wanted: product(wanted.computed()), ops=["matmul"])
def short(real: str) -> Any:
    """Its body is the length, and the count and table of the result's dimensions.

    A fourth operand is 0, or a contiguous addend as large as the result.
    """
    run = emitted(partial(_run, Vectors(dtypes.BY_NAME[real])))

    @njit(**KERNEL)
    def short(job: int, start: int, stop: int, scratch: int) -> int:
        body, operands = fields(Job, job).program + BODY_AT, words(job + OPERANDS_AT)
        length, ndim, dims = words(body)[0], words(body)[1], body + 16
        by_a, by_b = words(dims)[1], words(dims)[2]
        while start < stop:
            a, b, left = locate(start, dims, ndim)
            a, b, count = operands[1] + a, operands[2] + b, min(left, stop - start)
            run(operands[0], operands[3], start, a, by_a, b, by_b, count, length)
            start += count
        return 0

    return short
