"""The task that resamples along contiguous rows, where no two neighbours have the same weights.

The vectors run down the columns instead. A unit is a *tile*: a segment of as many rows as a cache
line has elements. It is transposed into the scratch memory, so that each column is a line.
The lines are summed there and transposed back, all in the first-level cache.
"""

from typing import Any

from numba import njit

from ...._core import dtypes
from ...._core.integers import ceil_div
from ...._core.records import size_of
from ...._jit.codegen.machine import KERNEL, fields, helper, words
from ...._jit.registry import registered
from ...common.resize import WEIGHTS_AT, blended_dtypes
from ..runtime.abi import LANE, LINE
from ..runtime.jobs import operands_of, params_of
from ..simd.moves import prefetch, transpose_lines, transpose_square
from .resample_plan import COLUMN_OFFSETS_AT, TILES_AT, RowDim, TransposedOperands, TransposedParams
from .weighted_sum import RowTaps, row_summer

_ROW_DIM_BYTES = size_of(RowDim)
_SQUARES_IN_A_LINE = LINE // LANE
_PREFETCH_BYTES_AHEAD = 4 * LINE


@helper
def _list_row_offsets(offsets: int, first: int, count: int, dims: int, ndim: int) -> None:
    """Write the offsets of some consecutive rows, from a table of `ndim` `RowDim`s."""
    fastest = fields(RowDim, dims)
    offset = 0
    until_carry = 0
    for k in range(count):
        if not until_carry:
            rest = first + k
            until_carry = fastest.size - rest % fastest.size
            offset = 0
            for number in range(ndim):
                dim = fields(RowDim, dims + number * _ROW_DIM_BYTES)
                rest, index = divmod(rest, dim.size)
                offset += index * dim.stride
        words(offsets)[k] = offset
        offset += fastest.stride
        until_carry -= 1


@registered(lambda wanted: zip(blended_dtypes(wanted)), ops=["interpolate"])
def resample_transposed(element: str) -> Any:
    of = dtypes.BY_NAME[element]
    width = of.itemsize
    square = LANE // width
    tile_rows = LINE // width
    sum_rows = row_summer(of)

    @njit(**KERNEL)
    def resample_transposed(job: int, start: int, stop: int, scratch: int) -> int:
        operands = operands_of(TransposedOperands, job)
        params = params_of(TransposedParams, job)
        channels = params.channels
        pixel_bytes = channels * LINE
        out_columns = params.segment * channels
        out_pitch = params.output_size * channels * width
        segments = ceil_div(params.output_size, params.segment)
        row_offsets = scratch
        column_offsets = scratch + COLUMN_OFFSETS_AT
        out_tile = scratch + TILES_AT
        input_tile = out_tile + out_columns * LINE
        for k in range(square):
            words(column_offsets)[k] = k * LINE
        # The last tile, segment and square each step back, to end where the image does.
        for unit in range(start, stop):
            row = min(unit // segments * tile_rows, params.rows - tile_rows)
            pixel = min(unit % segments * params.segment, params.output_size - params.segment)
            if unit == start or not pixel:
                _list_row_offsets(row_offsets, row, tile_rows, operands.row_dims, params.row_dims)
            entry = operands.table + pixel * params.entry_bytes
            last_entry = entry + (params.segment - 1) * params.entry_bytes

            # Transpose the input's columns from `low` to `high` into its tile.
            low = min(words(entry)[0] * channels, params.input_size * channels - square)
            high = max((words(last_entry)[0] + params.taps) * channels, low + square)
            for nominal in range(low, high, square):
                column = min(nominal, high - square)
                input = operands.input + column * width
                lines = input_tile + (column - low) * LINE
                transpose_lines(width, lines, column_offsets, input, row_offsets)
                # So many rows are more than the hardware follows. Each square prefetches its share.
                share = (nominal - low) // square % _SQUARES_IN_A_LINE * square
                for k in range(square):
                    prefetch(input + words(row_offsets)[share + k] + _PREFETCH_BYTES_AHEAD)

            for k in range(params.segment):
                taps = RowTaps(
                    first=input_tile + words(entry)[0] * pixel_bytes - low * LINE,
                    stride=pixel_bytes,
                    taps=params.taps,
                    weights=entry + WEIGHTS_AT,
                    shift=params.shift,
                )
                sum_rows(out_tile + k * pixel_bytes, channels * tile_rows, taps)
                entry += params.entry_bytes

            for top in range(0, tile_rows, square):
                out = operands.out + (row + top) * out_pitch + pixel * channels * width
                for nominal in range(0, out_columns, square):
                    column = min(nominal, out_columns - square)
                    sums = out_tile + column * LINE + top * width
                    transpose_square(width, 0, out + column * width, out_pitch, sums, LINE)
        return 0

    return resample_transposed
