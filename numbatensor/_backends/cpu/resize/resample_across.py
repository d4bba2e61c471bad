"""The task that resamples along rows, where no two neighbours have the same weights.

The vectors run down the columns instead. A unit transposes a piece of a strip of rows into a
buffer, blends its columns there, and transposes the result back, all in the first-level cache.
"""

from itertools import product
from typing import Any, NamedTuple

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, fields, helper, words
from ...._jit.registry import registered
from ..legacy.abi import BODY_AT, Across, size_of
from ..runtime.abi import LANE, LINE, OPERANDS_AT, Job
from ..simd.moves import prefetch, transpose_lines, transpose_square
from .blends import blend_bytes, blender

_DIMS_AT = BODY_AT + size_of(Across)


class _Operands(NamedTuple):
    out: int
    source: int
    table: int


@helper
def _list_rows(listed: int, first: int, count: int, dims: int, ndim: int) -> None:
    """The offsets of consecutive rows. `dims` holds sizes and steps, the fastest first."""
    offset = left = 0
    for k in range(count):
        if not left:
            rest, offset, left = first + k, 0, words(dims)[0] - (first + k) % words(dims)[0]
            for dim in range(ndim):
                rest, index = divmod(rest, words(dims)[2 * dim])
                offset += index * words(dims)[2 * dim + 1]
        words(listed)[k] = offset
        offset, left = offset + words(dims)[1], left - 1


@registered(lambda wanted: product(wanted.blended()), ops=["interpolate"])
def resample_across(element: str) -> Any:
    of = dtypes.BY_NAME[element]
    blend = blend_bytes if of is dtypes.uint8 else blender(of)
    width, side, strip = of.itemsize, LANE // of.itemsize, LINE // of.itemsize

    @njit(**KERNEL)
    def resample_across(job: int, start: int, stop: int, scratch: int) -> int:
        program = fields(Job, job).program
        (dst, src, table), p = (
            fields(_Operands, job + OPERANDS_AT),
            fields(Across, program + BODY_AT),
        )
        rows, columns, blended = scratch, scratch + 8 * LINE, scratch + 10 * LINE
        pixel, outputs = p.channels * LINE, p.piece * p.channels
        turned, pitch = blended + outputs * LINE, p.new * p.channels * width
        pieces = (p.new + p.piece - 1) // p.piece
        for k in range(side):
            words(columns)[k] = k * LINE
        # The last strip, piece and square step back, to end where the image does.
        for unit in range(start, stop):
            row = min(unit // pieces * strip, p.rows - strip)
            first = min(unit % pieces * p.piece, p.new - p.piece)
            if unit == start or not first:
                _list_rows(rows, row, strip, program + _DIMS_AT, p.ndim)
            entry = table + first * p.entry_bytes
            low = min(words(entry)[0] * p.channels, p.old * p.channels - side)
            high = (words(entry + (p.piece - 1) * p.entry_bytes)[0] + p.taps) * p.channels
            high = max(high, low + side)
            for column in range(low, high, side):
                at = min(column, high - side)
                transpose_lines(
                    width, 1, turned + (at - low) * LINE, columns, src + at * width, rows, 0
                )
                # So many rows at once are more than the hardware follows.
                for k in range(strip // 4):
                    ahead = words(rows)[(column - low) // side % 4 * (strip // 4) + k]
                    prefetch(src + ahead + at * width + 4 * LINE)
            for k in range(p.piece):
                at = turned + words(entry)[0] * pixel - low * LINE
                blend(blended + k * pixel, at, p.shift, pixel // width, p.taps, pixel, entry + 8)
                entry += p.entry_bytes
            for down in range(0, strip, side):
                out = dst + (row + down) * pitch + first * p.channels * width
                for column in range(0, outputs, side):
                    at = min(column, outputs - side)
                    transpose_square(
                        width, 0, out + at * width, pitch, blended + at * LINE + down * width, LINE
                    )
        return 0

    return resample_across
