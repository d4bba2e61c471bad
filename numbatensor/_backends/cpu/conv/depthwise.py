"""The depthwise method: each filter has a channel of its own, so a pixel is a vector too.

A tile is some neighbouring outputs of one row. Along a *run* of taps, each output reads what the
next one read a tap before, so one load serves several multiply-adds.
"""

from typing import Any

from ...._core.records import size_of
from ..simd.flow import Variable, loop
from ..simd.formats import Simd
from ..simd.lanes import multiply_add
from ..simd.moves import load_word
from ..simd.value import Value
from .records import DEPTHWISE_PIXELS, MAX_RUN, Run
from .tiles import Work, each_case, each_panel


def multiply_depthwise(simd: Simd, work: Work, runs: Value, spacing: Value) -> None:
    """The work's taps are so many `Run`s, and `spacing` is the bytes between two windows of a row.

    A row's last tile spills into the next row of the totals, before that is computed.
    """

    def tile(window: Value, weights: Value, row_bytes: Value, bias: Value) -> list[Value]:
        sums = [Variable(bias) for _ in range(DEPTHWISE_PIXELS)]
        for entry in loop(work.taps, work.taps + runs * size_of(Run), size_of(Run)):
            run: Any = Run._make([load_word(entry, k) for k in range(len(Run._fields))])
            for length in each_case(run.length, range(1, MAX_RUN + 1)):
                taps = [run.first_tap + k * run.tap_step for k in range(length)]
                factors = [simd.load(weights + tap * row_bytes) for tap in taps]
                address = window + run.offset
                for place in range(DEPTHWISE_PIXELS + length - 1):
                    element = simd.load(address)
                    address += spacing
                    for k, factor in enumerate(factors):
                        if 0 <= place - k < DEPTHWISE_PIXELS:
                            total = sums[place - k]
                            total.value = multiply_add(element, factor, total.value)
        return [total.value for total in sums]

    for first, vectors in each_panel(simd, work.filters):
        row_bytes = vectors * simd.nbytes
        for row in loop(0, work.pixels, work.pixels_in_row):
            for offset in loop(0, row_bytes, simd.nbytes):
                weights = work.weights + first * work.terms * simd.width + offset
                channel = first * simd.width + offset
                bias = simd.load(work.addends + channel)
                for pixel in loop(row, row + work.pixels_in_row, DEPTHWISE_PIXELS):
                    window = work.patch + load_word(work.windows, pixel) + channel
                    target = work.totals + pixel * work.totals_stride + channel
                    for vector in tile(window, weights, row_bytes, bias):
                        simd.store(target, vector)
                        target += work.totals_stride
