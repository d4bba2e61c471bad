"""The transposition of runs that fill cache lines, beyond the cache. They need no buffer."""

from numba import njit

from ....._jit.codegen.machine import KERNEL, words
from ....._jit.registry import registered
from ...runtime.jobs import operands_of, params_of
from ..contiguous_copy import stream_run
from .records import Tiling, TransposeOperands
from .tiles import list_offsets, tile_down


@registered()
@njit(**KERNEL)
def transpose_runs(job: int, start: int, stop: int, scratch: int) -> int:
    """The task. Units are tiles, and each line that is written prefetches one of the next tile."""
    ops = operands_of(TransposeOperands, job)
    tiling = params_of(Tiling, job)
    run = tiling.element_bytes
    src_columns = scratch
    next_columns = src_columns + 8 * tiling.columns.tile
    dst_rows = next_columns + 8 * tiling.columns.tile

    upcoming = tile_down(ops, tiling, start)
    list_offsets(next_columns, ops.src_columns, upcoming.first_column, upcoming.columns)
    for number in range(start, stop):
        tile = upcoming
        src_columns, next_columns = next_columns, src_columns
        upcoming = tile_down(ops, tiling, min(number + 1, stop - 1))
        list_offsets(next_columns, ops.src_columns, upcoming.first_column, upcoming.columns)
        list_offsets(dst_rows, ops.dst_rows, tile.first_row, tile.rows)
        for column in range(tile.columns):
            dst = tile.dst + column * run
            src = tile.src + words(src_columns)[column]
            ahead = upcoming.src + words(next_columns)[min(column, upcoming.columns - 1)] - src
            for row in range(tile.rows):
                stream_run(dst + words(dst_rows)[row], src + row * run, run, ahead)
    return 0
