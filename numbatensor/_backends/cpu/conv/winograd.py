"""Winograd's F(2x2, 3x3), which gets a square of 4 outputs from 16 products instead of 36.

A filter and a square of 4 x 4 inputs are each transformed to 16 *points*. Each point is a matrix
product of its own over the channels, and the 16 sums are transformed to the outputs. The lanes of a
vector are channels or filters, so every transform only adds whole vectors, and halves some.

An output depends on nothing outside its own window, and is about as accurate as a direct sum.
Neither holds for larger squares. Infinities would cancel to NaN, which the kernel looks out for.
"""

from collections.abc import Callable, Sequence
from itertools import product

from ..simd.flow import loop
from ..simd.formats import Simd
from ..simd.lanes import minimum
from ..simd.moves import load_word
from ..simd.value import Value
from .lookahead import Lookahead
from .records import BLOCK_BYTES, MR, POINTS
from .tiles import (
    Work,
    add_to_totals,
    each_height,
    each_panel,
    each_tile,
    each_width,
    multiply_tile,
)

_POINT_BYTES = MR * BLOCK_BYTES
"""One point of a tile's squares: a row of channels for each, or of filters."""


def _of_weights(a: Value, b: Value, c: Value) -> list[Value]:
    ends, middle = (a + c) * 0.5, b * 0.5
    return [a, ends + middle, ends - middle, c]


def _of_inputs(a: Value, b: Value, c: Value, d: Value) -> list[Value]:
    return [a - c, b + c, c - b, b - d]


def _to_outputs(a: Value, b: Value, c: Value, d: Value) -> list[Value]:
    return [a + b + c, b - c - d]


def _both_ways(transform: Callable[..., list[Value]], square: Sequence[Value]) -> list[Value]:
    """Transform the rows of a square, and then its columns. It comes and goes row by row."""
    side = round(len(square) ** 0.5)
    rows = [transform(*square[k : k + side]) for k in range(0, len(square), side)]
    columns = [transform(*column) for column in zip(*rows)]
    return [value for row in zip(*columns) for value in row]


def _point_rows(channels: Value) -> Value:
    """The rows between two points of a panel. An odd number spreads them over the cache's sets."""
    return channels | 1


def transform_filters(
    simd: Simd, work: Work, packed: Value, first_channel: Value, channels: Value
) -> None:
    """Transform the packed panels of some channels, into a panel for each point."""
    rows = _point_rows(work.terms)
    for first, vectors in each_panel(simd, work.filters):
        row_bytes = vectors * simd.nbytes
        source = packed + first * channels * 9 * simd.width
        target = work.weights + first * POINTS * rows * simd.width + first_channel * row_bytes
        for channel in loop(channels):
            for offset in loop(0, row_bytes, simd.nbytes):
                src = source + channel * 9 * row_bytes + offset
                dst = target + channel * row_bytes + offset
                weights = [simd.load(src + tap * row_bytes) for tap in range(9)]
                for point, vector in enumerate(_both_ways(_of_weights, weights)):
                    simd.store(dst + point * rows * row_bytes, vector)


def _transform_inputs(simd: Simd, work: Work, window: Value, points: Value) -> None:
    row_stride, column_stride = load_word(work.taps, 3), load_word(work.taps, 1)
    for offset in loop(0, work.terms * simd.width, simd.nbytes):
        inputs = [
            simd.load(window + offset + y * row_stride + x * column_stride)
            for y, x in product(range(4), repeat=2)
        ]
        for point, vector in enumerate(_both_ways(_of_inputs, inputs)):
            simd.store(points + offset + point * _POINT_BYTES, vector)


def _transform_sums(simd: Simd, work: Work, square: Value, points: Value) -> None:
    squares_in_row = work.pixels_in_row
    corner = 2 * (square + square // squares_in_row * squares_in_row)
    for filter in loop(0, work.filters, simd.lanes):
        first = points + filter * simd.width
        sums = [simd.load(first + point * _POINT_BYTES) for point in range(POINTS)]
        for (y, x), vector in zip(product(range(2), repeat=2), _both_ways(_to_outputs, sums)):
            add_to_totals(simd, work, corner + 2 * y * squares_in_row + x, filter, vector)


def multiply_by_winograd(simd: Simd, work: Work, inputs: Value) -> None:
    """The work's pixels stand for squares, and its terms are channels.

    `inputs` is room for the points of a tile's inputs, and then for those of its sums.
    """
    ahead = Lookahead(simd, work.queue)
    sums = inputs + POINTS * _POINT_BYTES

    def multiply_points(first: Value, vectors: int, mr: int) -> None:
        panel_bytes = _point_rows(work.terms) * (vectors * simd.nbytes)
        panels = work.weights + first * POINTS * _point_rows(work.terms) * simd.width
        for point in loop(POINTS):
            offsets = [point * _POINT_BYTES + row * BLOCK_BYTES for row in range(mr)]
            rows = [inputs + offset for offset in offsets]
            panel = panels + point * panel_bytes
            tile = multiply_tile(simd, rows, offset_of, panel, vectors, work.terms, ahead)
            for offset, row in zip(offsets, tile):
                for k, vector in enumerate(row):
                    simd.store(sums + offset + first * simd.width + k * simd.nbytes, vector)

    def offset_of(channel: Value) -> Value:
        return channel * simd.width

    for start, height in each_tile(work.pixels):
        squares = minimum(work.pixels - start, height)
        for row in loop(squares):
            window = work.patch + load_word(work.windows, start + row)
            _transform_inputs(simd, work, window, inputs + row * BLOCK_BYTES)
        for first, count in each_panel(simd, work.filters):
            for vectors in each_width(simd, count):
                for mr in each_height(height):
                    multiply_points(first, vectors, mr)
        for row in loop(squares):
            _transform_sums(simd, work, start + row, sums + row * BLOCK_BYTES)
