"""The transposition of a tensor beyond the cache, in two stages.

A tile is done in *bands* of a few cache lines' width, each from top to bottom, so that its columns
are read on and on. One row of a band's squares is a *strip*. The first stage transposes a strip
into one of two small buffers. The second writes the rows of the strip before it from the other
buffer, and prefetches the input a few strips ahead. The stages alternate square by square.
"""

from typing import NamedTuple

from numba import njit

from ....._core.integers import ceil_div, round_up
from ....._jit.codegen.machine import KERNEL, call, store_fields, words
from ....._jit.codegen.scalars import inlined
from ....._jit.registry import registered
from ...runtime.abi import LINE
from ...runtime.jobs import operands_of, params_of
from ...simd.moves import prefetch
from .records import PIECE_BYTES, STATE_BYTES, StagedParams, TransposeOperands
from .tiles import Tile, list_columns, list_offsets, tile_across
from .writing import Block, Strip, finish_prefetching, start_prefetching


class Lookahead(NamedTuple):
    """The strip that is a fixed number of strips ahead, in this tile or in the next."""

    tile: Tile
    src_columns: int
    left: int
    top: int
    block_end: int
    """The row at which the block that is being prefetched ends."""


@inlined
def _look_ahead(
    params: StagedParams, state: int, ahead: Lookahead, upcoming: Tile, next_columns: int
) -> Lookahead:
    """Move on by one strip. If that is the first of a block, have the block prefetched."""
    tile, src_columns, left, top, block_end = ahead
    if top >= tile.rows:
        left, top = left + params.band, 0
    if left >= tile.columns:
        tile, src_columns = upcoming, next_columns
        left = top = 0
    if top >= block_end or top == 0:
        block_end = min(top + params.block_rows, tile.rows)
        depth = (block_end - top) * params.tiling.element_bytes
        shift = 0
        while PIECE_BYTES << shift < depth:
            shift += 1
        pieces = min(params.band, tile.columns - left) << shift
        block = Block(
            src=tile.src + top * params.tiling.element_bytes,
            src_columns=src_columns + 8 * left,
            depth=depth,
            shift=shift,
            pieces=pieces,
            pace=ceil_div(pieces, block_end - top),
        )
        finish_prefetching(state)
        start_prefetching(state, block)
    return Lookahead(tile, src_columns, left, top + params.tiling.rows.square, block_end)


@inlined
def _prefetch_partial_lines(strip: Strip) -> None:
    """They are written through the cache, and a miss would hold up every store behind it."""
    for row in range(strip.rows):
        start = strip.dst + words(strip.dst_rows)[row]
        if strip.is_first_band and start & (LINE - 1):
            prefetch(start)
        if strip.is_last_band and (start + strip.row_bytes) & (LINE - 1):
            prefetch(start + strip.row_bytes)


@registered()
@njit(**KERNEL)
def transpose_staged(job: int, start: int, stop: int, state: int) -> int:
    """The task. Units are tiles."""
    ops = operands_of(TransposeOperands, job)
    params = params_of(StagedParams, job)
    tiling, band, pitch = params.tiling, params.band, params.pitch
    element = tiling.element_bytes
    breadth, height = tiling.columns.square, tiling.rows.square

    # After the state come four tables of offsets, a line to carry for each row, and the buffers.
    src_columns = state + STATE_BYTES
    next_columns = src_columns + 8 * tiling.columns.tile
    dst_rows = next_columns + 8 * tiling.columns.tile
    buffer_rows = dst_rows + 8 * tiling.rows.tile
    carried = round_up(buffer_rows + 8 * height, LINE)
    buffer = carried + tiling.rows.tile * LINE + params.margin
    other_buffer = buffer + round_up(height * pitch, LINE) + params.margin
    for k in range(height):
        words(buffer_rows)[k] = k * pitch

    start_prefetching(state, Block(src=0, src_columns=0, depth=0, shift=0, pieces=0, pace=0))
    block_end = 0
    upcoming = tile_across(ops, tiling, start)
    list_columns(next_columns, ops.src_columns, upcoming, breadth)
    for number in range(start, stop):
        tile = upcoming
        src_columns, next_columns = next_columns, src_columns
        upcoming = tile_across(ops, tiling, min(number + 1, stop - 1))
        list_columns(next_columns, ops.src_columns, upcoming, breadth)
        list_offsets(dst_rows, ops.dst_rows, tile.first_row, tile.rows)
        is_aligned = params.has_aligned_rows != 0 and tile.dst & (LINE - 1) == 0
        bands, strips = divmod(params.strips_ahead, ceil_div(tile.rows, height))
        ahead = Lookahead(tile, src_columns, bands * band, strips * height, block_end)

        waiting = 0  # the rows in the other buffer
        for left in range(0, tile.columns, band):
            right = min(left + band, tile.columns)
            row_bytes = (right - left) * element
            is_inner = left > 0 and right < tile.columns
            rows_per_square = ceil_div(height, ceil_div(right - left, breadth))
            for top in range(0, tile.rows, height):
                ahead = _look_ahead(params, state, ahead, upcoming, next_columns)
                row = min(top, tile.rows - height)  # a ragged edge overlaps its neighbour
                strip = Strip(
                    buffer=buffer + (top - row) * pitch,
                    dst=tile.dst + left * element,
                    dst_rows=dst_rows + 8 * top,
                    carried=carried + top * LINE,
                    rows=row + height - top,
                    row_bytes=row_bytes,
                    is_first_band=left == 0,
                    is_last_band=right == tile.columns,
                    fills_lines=(is_aligned or is_inner) and row_bytes % LINE == 0,
                )
                if not strip.fills_lines and pitch != row_bytes:
                    _prefetch_partial_lines(strip)

                src = tile.src + row * element
                written = 0
                for nominal in range(left, right, breadth):
                    column = max(min(nominal, right - breadth), 0)
                    dst = buffer + (column - left) * element
                    call(params.square_kernel, dst, buffer_rows, src, src_columns + 8 * column, job)
                    due = min(written + rows_per_square, waiting)
                    written = call(params.write_kernel, job, state, written, due)
                store_fields(state, strip)
                waiting = strip.rows
                buffer, other_buffer = other_buffer, buffer
        call(params.write_kernel, job, state, 0, waiting)
        block_end = ahead.block_end
    return 0
