"""The transposition of a tensor that fits in the cache: squares go straight to the output."""

from numba import njit

from ....._jit.codegen.machine import KERNEL, call, words
from ....._jit.registry import registered
from ...runtime.jobs import operands_of, params_of
from ...simd.moves import prefetch
from .records import DirectParams, TransposeOperands
from .tiles import list_columns, list_offsets, tile_across


@registered()
@njit(**KERNEL)
def transpose_direct(job: int, start: int, stop: int, scratch: int) -> int:
    """The task. Units are tiles, and the scratch memory holds a tile's two tables."""
    ops = operands_of(TransposeOperands, job)
    tiling, square_kernel, prefetch_bytes = params_of(DirectParams, job)
    element = tiling.element_bytes
    breadth, height = tiling.columns.square, tiling.rows.square
    src_columns = scratch
    dst_rows = src_columns + 8 * tiling.columns.tile

    listed_column = listed_row = -1
    for number in range(start, stop):
        tile = tile_across(ops, tiling, number)
        if tile.first_column != listed_column:
            list_columns(src_columns, ops.src_columns, tile, breadth)
        if tile.first_row != listed_row:
            list_offsets(dst_rows, ops.dst_rows, tile.first_row, tile.rows)
        listed_column, listed_row = tile.first_column, tile.first_row

        for top in range(0, tile.rows, height):
            row = min(top, tile.rows - height)  # a ragged edge overlaps its neighbour
            src = tile.src + row * element
            for left in range(0, tile.columns, breadth):
                column = min(left, tile.columns - breadth)
                columns = src_columns + 8 * column
                for k in range(breadth if prefetch_bytes else 0):
                    prefetch(src + words(columns)[k] + prefetch_bytes)
                call(
                    square_kernel,
                    tile.dst + column * element,
                    dst_rows + 8 * row,
                    src,
                    columns,
                    job,
                )
    return 0
