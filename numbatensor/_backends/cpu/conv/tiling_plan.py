"""How the blocked kernel cuts its work: the method, the blocks, and the patch that costs least."""

import math
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from ...._core.arguments import Ints
from ...._core.integers import ceil_div, equal_part, round_up
from ..runtime.abi import LINE, MAX_SCRATCH
from ..runtime.launcher import get_num_threads
from .records import (
    BLOCK_BYTES,
    DEPTHWISE,
    DEPTHWISE_PIXELS,
    DIRECT,
    FLOAT,
    MR,
    POINTS,
    QUEUE_BYTES,
    WINOGRAD,
    WORD,
    Room,
)

WINOGRAD_MIN_CHANNELS = 16
"""With fewer channels or filters, the transforms cost as much as the products that they save."""
WINOGRAD_MIN_PIXELS = 48
"""Fewer outputs do not repay the transform of the filters."""

LANES = LINE // FLOAT
"""Blocks are whole numbers of the widest vectors, so they suit any target."""
_WIDEST_BLOCK = BLOCK_BYTES // FLOAT
_BLOCK_TERMS = 288
"""The terms that share a running total, unless one channel has more: 32 channels of 3 x 3."""
_MIN_BLOCK_TERMS = 96
"""With fewer, adding each tile to the totals takes much of its time."""
_PATCH_PIXELS = 2048, 1024, 768, 512, 384, 256, 192, 128, 96, 64, 32
"""The sizes of patch to choose from."""
_PATCH_ROWS = 4
"""A patch should have so many rows for each that it shares with the next."""
_MAX_BLOCKS_IN_UNIT = 8
_PACKING_COST = 8
"""Packing an element takes about as long as so many multiply-adds."""
_STEP_COST = 20_000
"""Starting a step takes about as long as so many multiply-adds."""


class Dimension(NamedTuple):
    """An axis, before it is cut into patches."""

    input_size: int
    output_size: int
    input_stride: int
    output_stride: int
    taps: int = 1
    stride: int = 1
    dilation: int = 1
    padding: int = 0

    def inputs_read(self, outputs: int) -> int:
        return (outputs - 1) * self.stride + (self.taps - 1) * self.dilation + 1

    @property
    def is_pointwise(self) -> bool:
        return self.taps == 1 and not self.padding

    @property
    def suits_winograd(self) -> bool:
        return (self.taps, self.stride, self.dilation) == (3, 1, 1) and self.output_size > 1


class Problem(NamedTuple):
    """All that is settled before a patch is chosen."""

    method: int
    dimensions: list[Dimension]
    groups: int
    channels: int
    filters: int
    block_channels: int
    block_filters: int
    is_planar: bool
    """Whether the packed patch is a plane for each channel, and not channels-last."""

    @property
    def square(self) -> int:
        return 2 if self.method == WINOGRAD else 1

    @property
    def taps(self) -> int:
        return math.prod([each.taps for each in self.dimensions])

    @property
    def channel_blocks(self) -> int:
        return ceil_div(self.channels, self.block_channels)


class Tiling(NamedTuple):
    problem: Problem
    outputs: Ints
    """A patch's, along each axis."""
    patch_strides: Ints
    """A packed patch's strides: of its channels, images, rows and columns."""
    blocks_in_unit: int
    units: int
    unit_cost: int
    """An estimate of a unit's time, in multiply-adds."""
    totals_bytes: int
    room: Room


def depthwise_problem(dimensions: list[Dimension], channels: int, is_planar: bool) -> Problem:
    """Planes are read best a few at a time, and pixels best in long runs."""
    block = equal_part(channels, LANES if is_planar else _WIDEST_BLOCK, LANES)
    return Problem(
        method=DEPTHWISE,
        dimensions=dimensions,
        groups=ceil_div(channels, block),
        channels=block,
        filters=block,
        block_channels=block,
        block_filters=block,
        is_planar=False,
    )


def dense_problem(
    dimensions: list[Dimension], groups: int, channels: int, filters: int, is_planar: bool
) -> Problem:
    """The method and the blocks, for so many channels and filters in each group."""
    _, height, width = dimensions
    suits_winograd = (
        all(each.suits_winograd for each in (height, width))
        and min(channels, filters) >= WINOGRAD_MIN_CHANNELS
        and math.prod([each.output_size for each in dimensions]) >= WINOGRAD_MIN_PIXELS
    )
    most = _WIDEST_BLOCK if suits_winograd else _BLOCK_TERMS // (height.taps * width.taps)
    block_channels = equal_part(channels, most)
    if LANES <= most < channels:
        block_channels = round_up(block_channels, LANES)
    return Problem(
        method=WINOGRAD if suits_winograd else DIRECT,
        dimensions=dimensions,
        groups=groups,
        channels=channels,
        filters=filters,
        block_channels=block_channels,
        block_filters=equal_part(filters, _WIDEST_BLOCK, LANES),
        is_planar=is_planar and not suits_winograd,
    )


def best_tiling(problem: Problem) -> Tiling | None:
    """None if no patch fits the scratch memory."""
    patches = {_patch_outputs(problem, pixels) for pixels in _PATCH_PIXELS}
    found: list[Tiling] = []
    while True:
        found += [each for outputs in patches for each in _tilings(problem, outputs)]
        # Fewer channels at a time leave room for a larger patch, or for a dilated window.
        channels = problem.block_channels // 2
        if problem.method != DIRECT or not channels:
            break
        if found and (channels < LANES or channels * problem.taps < _MIN_BLOCK_TERMS):
            break
        problem = problem._replace(block_channels=channels & -LANES or channels)
    if not found:
        return None
    # The blocks decide the order of the additions, which must not depend on the threads.
    problem = min(found, key=lambda each: each.units * each.unit_cost).problem
    threads = get_num_threads()
    tilings = [each for each in found if each.problem is problem]
    return min(tilings, key=lambda each: ceil_div(each.units, threads) * each.unit_cost)


def _patch_outputs(problem: Problem, pixels: int) -> Ints:
    """The images, rows and columns of a patch with at most so many outputs."""
    batch, height, width = problem.dimensions
    side = problem.square
    most = pixels // side**2
    down, across = ceil_div(height.output_size, side), ceil_div(width.output_size, side)
    shared_rows = ceil_div(max(height.inputs_read(1) - height.stride, 0), height.stride * side)
    least_rows = min(max(_PATCH_ROWS * shared_rows // side, 1), down, math.isqrt(most))
    columns = equal_part(across, most // least_rows)
    rows = equal_part(down, most // columns)
    return equal_part(batch.output_size, most // (rows * columns)), rows * side, columns * side


def _patch_strides(problem: Problem, outputs: Ints) -> Ints:
    images, rows, columns = map(Dimension.inputs_read, problem.dimensions, outputs)
    if problem.is_planar:
        # An odd number of lines spreads the planes over the cache's sets.
        plane = (ceil_div(images * rows * columns * FLOAT, LINE) | 1) * LINE
        return plane, rows * columns * FLOAT, columns * FLOAT, FLOAT
    pixel = round_up(problem.block_channels, 1 if problem.method == DIRECT else LANES) * FLOAT
    return FLOAT, rows * columns * pixel, columns * pixel, pixel


def _tilings(problem: Problem, outputs: Ints) -> Iterator[Tiling]:
    """The sizes of unit that fit the scratch memory with this patch."""
    method, dimensions = problem.method, problem.dimensions
    pixels = math.prod(outputs)
    channels = 1 if method == DEPTHWISE else problem.block_channels
    terms = POINTS * (channels | 1) if method == WINOGRAD else channels * problem.taps
    row_bytes = problem.block_filters * FLOAT
    strides = _patch_strides(problem, outputs)
    patch_bytes = (
        problem.block_channels * strides[0] if problem.is_planar else outputs[0] * strides[1]
    )
    # A tile may pass the last pixel, in the table of windows, the totals and a depthwise patch.
    padded_pixels = pixels + DEPTHWISE_PIXELS
    overrun = DEPTHWISE_PIXELS * dimensions[2].stride * row_bytes if method == DEPTHWISE else 0
    totals_bytes = padded_pixels * row_bytes
    sizes = (
        QUEUE_BYTES + 2 * LINE,
        padded_pixels * WORD,
        row_bytes,
        patch_bytes + overrun,
        terms * row_bytes,
        2 * POINTS * MR * BLOCK_BYTES if method == WINOGRAD else 0,
    )
    starts = list(accumulate([round_up(size, LINE) for size in sizes]))
    apart = totals_bytes if problem.channel_blocks > 1 else 0

    patches = math.prod([ceil_div(each.output_size, n) for each, n in zip(dimensions, outputs)])
    rows = max(pixels // problem.square**2, MR)
    moves = (terms + pixels) * _PACKING_COST  # the weights, and the totals
    step_cost = (rows * terms + moves) * problem.block_filters + _STEP_COST
    blocks = ceil_div(problem.filters, problem.block_filters)
    for count in {equal_part(blocks, most + 1) for most in range(min(blocks, _MAX_BLOCKS_IN_UNIT))}:
        end = starts[-1] + (count - 1) * apart + totals_bytes
        if end <= MAX_SCRATCH:
            units = patches * problem.groups * ceil_div(blocks, count)
            cost = count * step_cost + patch_bytes // FLOAT * _PACKING_COST
            cost = cost * problem.channels // problem.block_channels
            yield Tiling(
                problem, outputs, strides, count, units, cost, apart, Room._make([*starts, end])
            )
