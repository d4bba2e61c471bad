"""The `layer_norm` kernel, for contiguous rows.

Rows go through its three passes a batch at a time, so that a short one never waits for its own sum.
"""

from typing import Any

from numba import float64, njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._scalar.library.intrinsics import fma, plus, sqrt
from ..abi import BLOCK_BYTES, NORMALISED_ROWS, OPERANDS_AT
from .lanes import Lanes, along_row, itself, over_row, squared_from
from .reductions import run_of_sum
from .typed import reader, writer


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

    def averaging(term: Any) -> Any:
        fold = along_row(of, plus, term)

        @inlined
        def average(at: int, count: int, idle: Any) -> Any:
            total, done = float64(0), 0
            while done < count:
                total += fold(at + done * width, min(run, count - done), idle)
                done += run
            return total / count

        return average

    @inlined
    def standard(k: int, count: int, at: int, mean: Any, scale: Any, weight: int, bias: int) -> Any:
        factor = load(weight + k, count, 0) if weight else spread(1)
        shift = load(bias + k, count, 0) if bias else spread(0)
        return fma((load(at + k, count, 0) - mean) * scale, factor, shift)

    mean_of, variance_of = averaging(itself), averaging(squared_from)
    standardise = over_row(lanes, standard)

    @njit(**KERNEL)
    def layer_norm(job: int, start: int, stop: int, scratch: int) -> int:
        operands = words(job + OPERANDS_AT)
        weight, bias, columns = operands[2], operands[3], operands[4]
        eps, pitch = number(setting(operands[5], 0)), columns * width
        means, scales = scratch, scratch + NORMALISED_ROWS * width
        batch, end = min(BLOCK_BYTES // pitch + 1, NORMALISED_ROWS), -(-stop // columns)
        for first in range(-(-start // columns), end, batch):
            dst, src = operands[0] + first * pitch, operands[1] + first * pitch
            rows = min(batch, end - first)
            for row in range(rows):
                write(means, row, mean_of(src + row * pitch, columns, number(0)))
            for row in range(rows):
                write(scales, row, variance_of(src + row * pitch, columns, read(means, row)))
            for row in range(rows):
                write(scales, row, number(1) / sqrt(read(scales, row) + eps))
            for row in range(rows):
                args = src + row * pitch, read(means, row), read(scales, row), weight, bias
                standardise(dst + row * pitch, columns, args)
        return 0

    return layer_norm
