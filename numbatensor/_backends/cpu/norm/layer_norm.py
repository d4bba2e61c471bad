"""The `layer_norm` kernel, for contiguous rows.

Rows go through its three passes a batch at a time, so that a short one never waits for its own sum.
A row is summed in its own precision. Where the mean's rounding error would show beside a small
spread, or the squares leave the dtype's range, it is summed again in float64. The mean is then kept
in two parts, so that a row of equal values gives exactly 0.
"""

import math
from typing import Any

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._core.integers import ceil_div
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._scalar.library.intrinsics import sqrt
from ..loops.elements import reader, writer
from ..loops.records import BLOCK_BYTES
from ..runtime.jobs import operands_of, params_of
from ..simd.formats import Simd
from ..simd.lanes import multiply_add
from ..simd.rows import ROW_VECTOR_BYTES, itself, map_row, offset_from, squared_offset_from
from .plan import ROWS_AT_ONCE, NormOperands, NormParams
from .row_means import row_mean

_MOST_MEAN_IN_DEVIATIONS = 8
"""Each rounding error of a mean this far from 0 moves a result by 8 units in the last place."""


@registered(lambda wanted: zip(wanted.computed()), ops=["normalisation"])
def layer_norm(element: str) -> Any:
    """The task over the rows that start in its range of elements."""
    of = dtypes.BY_NAME[element]
    number = value_type(of)
    read, write = reader(of, rewritten=True), writer(of)
    simd = Simd(of, most_bytes=ROW_VECTOR_BYTES)
    least_variance = float(np.finfo(of._numpy).tiny) * 2**30
    mean_of = row_mean(of, itself)
    variance_of = row_mean(of, squared_offset_from)
    wide_mean_of = row_mean(of, itself, dtypes.float64)
    wide_offset_of = row_mean(of, offset_from, dtypes.float64)
    wide_variance_of = row_mean(of, squared_offset_from, dtypes.float64)

    @inlined
    def careful_statistics(row: int, length: int, eps: float) -> Any:
        """The mean, the rest of the mean, and the scale."""
        mean = number(wide_mean_of(row, length, number(0)))
        rest = wide_offset_of(row, length, mean)
        variance = wide_variance_of(row, length, mean) - rest * rest
        return mean, rest, 1 / sqrt((0.0 if variance < 0 else variance) + eps)

    @inlined
    def normalise(offset: int, lanes: int, row: int, statistics: Any, ops: NormOperands) -> Any:
        mean, rest, scale = statistics
        weight = simd.load_first(ops.weight + offset, lanes) if ops.weight else simd.splat(1)
        bias = simd.load_first(ops.bias + offset, lanes) if ops.bias else simd.zeros()
        centred = simd.load_first(row + offset, lanes) - mean - rest
        return multiply_add(centred * scale, weight, bias)

    write_row = map_row(simd, normalise)

    @njit(**KERNEL)
    def layer_norm(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(NormOperands, job)
        length, eps = params_of(NormParams, job)
        pitch = length * simd.width
        means = scratch
        rests = means + ROWS_AT_ONCE * simd.width
        scales = rests + ROWS_AT_ONCE * simd.width
        batch = min(BLOCK_BYTES // pitch + 1, ROWS_AT_ONCE)
        end = ceil_div(stop, length)
        for first in range(ceil_div(start, length), end, batch):
            src = ops.input + first * pitch
            rows = min(batch, end - first)
            for row in range(rows):
                write(means, row, mean_of(src + row * pitch, length, number(0)))
            for row in range(rows):
                write(scales, row, variance_of(src + row * pitch, length, read(means, row)))
            for row in range(rows):
                mean, variance = read(means, row), read(scales, row)
                rest = number(0)
                scale = number(1) / sqrt(variance + number(eps))
                is_in_range = least_variance < variance + eps < math.inf
                if not (is_in_range and (mean / _MOST_MEAN_IN_DEVIATIONS) ** 2 <= variance):
                    mean, rest, scale = careful_statistics(src + row * pitch, length, eps)
                write(means, row, mean)
                write(rests, row, rest)
                write(scales, row, scale)
            for row in range(rows):
                statistics = read(means, row), read(rests, row), read(scales, row)
                dst = ops.out + (first + row) * pitch
                write_row(dst, length, (src + row * pitch, statistics, ops))
        return 0

    return layer_norm
