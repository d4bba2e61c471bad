"""The launch of one pass of a resizing, and the records of its two kernels."""

from typing import Any, NamedTuple

from ...._core import caches
from ...._core.dtypes import dtype
from ...._core.integers import ceil_div, round_up
from ...._core.records import pack, pack_all
from ...._primitives.spec import Operand, Spec
from ...common.resize import WeightTable, nest_of_pass
from ...interface import Launch
from .. import kernel
from ..loops import routines
from ..loops.records import RESAMPLING
from ..loops.walkers import Walker
from ..runtime.abi import LANE, LINE, MAX_SCRATCH
from ..runtime.launcher import launch_of

UNROLLED_TAPS = 1, 2, 4
"""The taps of nearest, linear and cubic resampling, each of which has a kernel of its own."""
TRANSPOSE_BELOW_CHANNELS = 16
"""Pixels with this many channels fill vectors as they lie."""
COLUMNS_IN_A_TILE = 384
"""The input's and the result's together. Each takes a line of the first-level cache."""

# The scratch memory of the transposing kernel: two lists of offsets, and then its tiles.
COLUMN_OFFSETS_AT = 8 * LINE
TILES_AT = COLUMN_OFFSETS_AT + 8 * LANE


class ResampleWindows(NamedTuple):
    """The plan gives the width of each one's elements, and the step finds its window."""

    out: Any
    input: Any
    table: Any
    params: Any


class ResampleParams(NamedTuple):
    taps: int
    tap_stride: int
    """In bytes."""
    shift: int


class TransposedParams(NamedTuple):
    rows: int
    """In the whole tensor."""
    row_dims: int
    """The number of dimensions over which those rows lie."""
    channels: int
    """The elements in a pixel of a row."""
    input_size: int
    output_size: int
    segment: int
    """The pixels of a row of the result that one tile holds."""
    taps: int
    entry_bytes: int
    shift: int


class RowDim(NamedTuple):
    size: int
    stride: int
    """The input's, in bytes."""


class TransposedOperands(NamedTuple):
    out: Operand
    input: Operand
    table: Operand
    row_dims: Operand
    """A table of `RowDim`, the fastest first."""


def plan_pass(dim: int, table: WeightTable, out: Spec, input: Spec) -> Launch:
    """The launch that resamples one dimension."""
    if dim == out.ndim - 1 and (transposed := _plan_transposed(table, out, input)):
        return transposed
    launch = _walker(out.dtype, table.taps).launch(nest_of_pass(dim, table, out, input))
    tap_stride = input.strides[dim] * input.width
    params = pack(ResampleParams(taps=table.taps, tap_stride=tap_stride, shift=table.shift))
    entries = table.entries
    return lambda count, out, input: launch(count, out, input, entries, params)


@caches.small
def _walker(of: dtype, taps: int) -> Walker:
    step = kernel("resize.resample", "resample", of._name, taps if taps in UNROLLED_TAPS else 0)
    widths = ResampleWindows(out=of.itemsize, input=of.itemsize, table=8, params=1)
    routine = routines.single(step, widths)
    traffic = 4 * (taps + 1)  # it is bound by arithmetic, however narrow its elements
    return Walker(RESAMPLING, lambda _: routine, (), max(of.itemsize, 4), traffic)


def _plan_transposed(table: WeightTable, out: Spec, input: Spec) -> Launch | None:
    """Resample the last dimension, if its pixels are contiguous and repay the transpositions."""
    width = out.width
    input_size, output_size = input.shape[-1], out.shape[-1]
    channels = out.strides[-1]
    rows = out.numel // (output_size * channels)
    tile_rows = LINE // width
    square = LANE // width  # the side of what is transposed at once
    has_whole_pixels = channels == 1 or (input.shape[1] == channels and input.strides[1] == 1)
    if not (has_whole_pixels and input.strides[-1] == channels < TRANSPOSE_BELOW_CHANNELS):
        return None
    fills_a_tile = rows >= tile_rows and min(input_size, output_size) * channels >= square
    repays_transposing = table.taps > 1 and table.taps * output_size * square >= 2 * input_size
    if not (fills_a_tile and repays_transposing):
        return None

    longest = COLUMNS_IN_A_TILE * output_size // ((input_size + output_size) * channels)
    segments = ceil_div(output_size, max(longest & -square, square))
    # The last segment steps back to end with the row, so even ones overlap least.
    segment = min(round_up(ceil_div(output_size, segments), square), output_size)
    input_pixels = min((segment - 1) * table.max_advance + table.taps, input_size)
    scratch = TILES_AT + ((segment + input_pixels) * channels + square) * LINE
    if scratch > MAX_SCRATCH:
        return None

    row_dims = [
        RowDim(size=input.shape[dim], stride=input.strides[dim] * width)
        for dim in reversed(range(out.ndim - 1))
        if input.shape[dim] > 1 and (dim != 1 or channels == 1)
    ]
    return launch_of(
        kernel("resize.resample_transposed", "resample_transposed", out.dtype._name),
        TransposedOperands(out=out, input=input, table=table.entries, row_dims=pack_all(row_dims)),
        TransposedParams(
            rows=rows,
            row_dims=len(row_dims),
            channels=channels,
            input_size=input_size,
            output_size=output_size,
            segment=segment,
            taps=table.taps,
            entry_bytes=table.entry_bytes,
            shift=table.shift,
        ),
        traffic=width * (2 + table.taps + input_size // output_size),
        scratch=scratch,
        units=ceil_div(rows, tile_rows) * ceil_div(output_size, segment),
    )
