"""The `layer_norm` kernel, for contiguous rows.

Rows go through its three passes a batch at a time, so that a short one never waits for its own sum.
A row is summed in its own precision. Where the mean's rounding error would show beside a small
spread, or the squares leave the dtype's range, it is summed again in float64. The mean is then kept
in two parts, so that a row of equal values gives exactly 0.
"""

import math
from typing import Any

import numpy as np
from numba import float64, njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._scalar.library.intrinsics import fma, plus, sqrt
from ..abi import BLOCK_BYTES, NORMALISED_ROWS, OPERANDS_AT
from .lanes import Lanes, along_row, itself, offset_from, over_row, squared_from
from .reductions import run_of_sum
from .typed import reader, writer

_MOST_MEAN_IN_DEVIATIONS = 8
"""Each rounding error of a mean this far from 0 moves a result by 8 units in the last place."""


@registered(lambda wanted: zip(wanted.computed()), ops=["layer_norm"])
def layer_norm(element: str) -> Any:
    """The task over the rows that start in its range of elements.

    The operands are the output, the input, the weight and the bias (either may be 0), the length of
    a row, and a float64 for `eps`.
    """
    of = dtypes.BY_NAME[element]
    read, write, setting = reader(of, rewritten=True), writer(of), reader(dtypes.float64)
    lanes, number, width, run = Lanes(of), value_type(of), of.itemsize, run_of_sum(of)
    load, spread = lanes.load, lanes.spread

    def averaging(term: Any, near: Any = None) -> Any:
        fold = along_row(of, plus, term, near)

        @inlined
        def average(at: int, count: int, idle: Any) -> Any:
            total, done = float64(0), 0
            while done < count:
                total += fold(at + done * width, min(run, count - done), idle)
                done += run
            return total / count

        return average

    @inlined
    def standard(k: int, count: int, at: int, statistics: Any, weight: int, bias: int) -> Any:
        mean, rest, scale = statistics
        factor = load(weight + k, count, 0) if weight else spread(1)
        shift = load(bias + k, count, 0) if bias else spread(0)
        return fma((load(at + k, count, 0) - mean - rest) * scale, factor, shift)

    mean_of, variance_of = averaging(itself), averaging(squared_from)
    wide_mean_of, wide_offset_of = averaging(itself, float64), averaging(offset_from, float64)
    wide_variance_of = averaging(squared_from, float64)
    standardise = over_row(lanes, standard)
    least_variance = float(np.finfo(of._numpy).tiny) * 2**30

    @inlined
    def careful_statistics(at: int, count: int, eps: float) -> Any:
        """The mean, the rest of the mean, and the scale."""
        mean = number(wide_mean_of(at, count, number(0)))
        rest = wide_offset_of(at, count, mean)
        variance = wide_variance_of(at, count, mean) - rest * rest
        return mean, rest, 1 / sqrt((0.0 if variance < 0 else variance) + eps)

    @njit(**KERNEL)
    def layer_norm(job: int, start: int, stop: int, scratch: int) -> int:
        operands = words(job + OPERANDS_AT)
        weight, bias, columns = operands[2], operands[3], operands[4]
        eps, pitch = setting(operands[5], 0), columns * width
        means = scratch
        rests = means + NORMALISED_ROWS * width
        scales = rests + NORMALISED_ROWS * width
        batch, end = min(BLOCK_BYTES // pitch + 1, NORMALISED_ROWS), -(-stop // columns)
        for first in range(-(-start // columns), end, batch):
            dst, src = operands[0] + first * pitch, operands[1] + first * pitch
            rows = min(batch, end - first)
            for row in range(rows):
                write(means, row, mean_of(src + row * pitch, columns, number(0)))
            for row in range(rows):
                write(scales, row, variance_of(src + row * pitch, columns, read(means, row)))
            for row in range(rows):
                mean, variance = read(means, row), read(scales, row)
                rest, scale = number(0), number(1) / sqrt(variance + number(eps))
                is_in_range = least_variance < variance + eps < math.inf
                if not (is_in_range and (mean / _MOST_MEAN_IN_DEVIATIONS) ** 2 <= variance):
                    mean, rest, scale = careful_statistics(src + row * pitch, columns, eps)
                write(means, row, mean)
                write(rests, row, rest)
                write(scales, row, scale)
            for row in range(rows):
                statistics = read(means, row), read(rests, row), read(scales, row)
                args = src + row * pitch, statistics, weight, bias
                standardise(dst + row * pitch, columns, args)
        return 0

    return layer_norm
