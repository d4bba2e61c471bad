"""The kernel of layer, RMS and group norm, for contiguous rows.

One pass sums a row's elements and their squares, and a second writes it from the cache. Two cases
take more. If the mean exceeds the spread, subtracting its square would cancel digits, so the row is
summed again around it. The mean is then in two parts, and equal values give exactly 0. If squares
leave the dtype's range, they are summed again in float64.

Rows go through the passes a batch at a time, so that a short one never waits for its own sum.
"""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._core.integers import ceil_div
from ...._jit.codegen.machine import KERNEL, helper
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._scalar.library.intrinsics import sqrt
from ..loops.elements import reader, writer
from ..loops.records import BLOCK_BYTES
from ..runtime.jobs import operands_of, params_of
from ..simd.flow import Variable, loop, when
from ..simd.formats import Simd
from ..simd.lanes import minimum, multiply_add, select, sum_lanes
from ..simd.stored import Stored, load_widened
from ..simd.tracing import unrolled
from ..simd.value import Value
from .plan import ROWS_AT_ONCE, NormOperands, NormParams
from .vectors import each_vector

_COLUMN_BYTES = 8 * ROWS_AT_ONCE
"""One statistic of a batch of rows, in float64."""
_TOTALS = 4
"""Vectors that are summed side by side, to hide the latency of each addition."""
_RUN_VECTORS = 64
"""A long row is summed in runs, so that its error does not grow with its length."""


class _Statistics(NamedTuple):
    """The mean is `centre + offset`."""

    centre: Any
    offset: Any
    scale: Any


def _moments(
    totals: Simd, stored: Stored, row: Value, length: Value, centre: Value
) -> tuple[Value, Value]:
    """The mean of a row's offsets from a centre, and that of their squares, in float64."""
    lanes = totals.lanes
    double = Simd(dtypes.float64)
    means = [Variable(double.convert(length.like(0))) for _ in range(2)]

    def add_run(start: Value, end: Value) -> None:
        sums, squares = ([Variable(totals.zeros()) for _ in range(_TOTALS)] for _ in range(2))

        def add(k: int, first: Value, count: Value | None = None) -> None:
            offsets = totals.convert(stored.load(row + first * stored.width, count)) - centre
            if count is not None:
                offsets = select(totals.first_lanes(count), offsets, 0)
            sums[k].value += offsets
            squares[k].value = multiply_add(offsets, offsets, squares[k].value)

        end_of_rounds = end & -(_TOTALS * lanes)
        for first in loop(start, end_of_rounds, _TOTALS * lanes):
            for k in range(_TOTALS):
                add(k, first + k * lanes)
        for first in loop(end_of_rounds, end & -lanes, lanes):
            add(0, first)
        with when(end % lanes != 0):
            add(1, end & -lanes, end % lanes)
        for mean, (a, b, c, d) in zip(means, (sums, squares)):
            mean.value += double.convert(sum_lanes((a.value + b.value) + (c.value + d.value)))

    for start in loop(0, length, _RUN_VECTORS * lanes):
        add_run(start, minimum(start + _RUN_VECTORS * lanes, length))
    return means[0].value / length, means[1].value / length


def _write_row(of: dtypes.dtype, p: Any, ops: Any, row: Value, statistics: _Statistics) -> None:
    simd = Simd(of._opmath)
    stored = Stored(simd, of)
    centre, offset, scale = map(simd.splat, statistics)

    def write(element: Value, count: Value | None, weight: Value, bias: Value) -> None:
        at = (row * p.length + element) * stored.width
        centred = stored.load(ops.input + at, count) - centre - offset
        stored.store(ops.out + at, multiply_add(centred * scale, weight, bias), count)

    def affine(index: Value, load: Any) -> list[Value]:
        """The weight and the bias. In place of a missing one is what changes no number."""
        found = [Variable(simd.splat(1)), Variable(simd.splat(-0.0))]
        for each, address in zip(found, (ops.weight, ops.bias)):
            with when(address != 0):
                each.value = simd.splat(load(address + index * stored.width))
        return [each.value for each in found]

    with when(p.channel_length == 1):
        first_channel = Variable(row.like(0))
        with when(p.groups > 1):
            first_channel.value = row % p.groups * p.length
        for first, count in each_vector(simd, p.length):
            load = partial(stored.load, count=count)
            write(first, count, *affine(first_channel.value + first, load))
    with when(p.channel_length > 1):
        channels = p.length // p.channel_length
        for channel in loop(channels):
            factors = affine(row % p.groups * channels + channel, partial(load_widened, of))
            for first, count in each_vector(simd, p.channel_length):
                write(channel * p.channel_length + first, count, *factors)


@registered(lambda wanted: zip(wanted.floats()), ops=["normalisation"])
def normalise(element: str) -> Any:
    """The task over the rows that start in its range of elements."""
    of = dtypes.BY_NAME[element]
    width = of.itemsize
    number = of._opmath._numpy.type
    least_variance = float(np.finfo(number).tiny) * 2**30
    simd = Simd(of._opmath)
    stored = Stored(simd, of)
    moments = unrolled(partial(_moments, simd, stored))
    wide_moments = unrolled(partial(_moments, Simd(dtypes.float64, lanes=simd.lanes), stored))
    read, write = reader(dtypes.float64, rewritten=True), writer(dtypes.float64)
    write_row = unrolled(partial(_write_row, of))

    @inlined
    def are_enough(p: Any, offset: float, square: float) -> bool:
        cancels = p.is_centred & (2 * offset * offset > square)
        return (cancels == 0) & (least_variance < square + p.eps) & (square < math.inf)

    @helper
    def careful_moments(row: int, p: Any, offset: float) -> tuple[float, float, float]:
        """A centre, and the moments around it. `offset` is the mean as first summed."""
        centre = number(offset * p.is_centred if math.isfinite(offset) else 0)
        offset, square = moments(row, p.length, centre)
        if not least_variance < square + p.eps < math.inf:
            for turn in range(1 + p.is_centred):
                centre = number(offset if turn else 0)
                offset, square = wide_moments(row, p.length, centre)
        return float(centre), offset, square

    @njit(**KERNEL)
    def normalise(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(NormOperands, job)
        p = params_of(NormParams, job)
        centres, offsets = scratch, scratch + _COLUMN_BYTES
        squares = scales = offsets + _COLUMN_BYTES
        pitch = p.length * width
        batch = min(BLOCK_BYTES // pitch + 1, ROWS_AT_ONCE)
        end = ceil_div(stop, p.length)
        for first in range(ceil_div(start, p.length), end, batch):
            rows = min(batch, end - first)
            for k in range(rows):
                row = ops.input + (first + k) * pitch
                centre = 0.0
                offset, square = moments(row, p.length, number(0))
                if not are_enough(p, offset, square):
                    centre, offset, square = careful_moments(row, p, offset)
                write(centres, k, centre)
                write(offsets, k, offset if p.is_centred else 0.0)
                write(squares, k, square)
            for k in range(rows):
                variance = read(squares, k) - read(offsets, k) ** 2
                write(scales, k, 1 / sqrt((0.0 if variance < 0 else variance) + p.eps))
            for k in range(rows):
                statistics = _Statistics(read(centres, k), read(offsets, k), read(scales, k))
                write_row(p, ops, first + k, statistics)
        return 0

    return normalise
