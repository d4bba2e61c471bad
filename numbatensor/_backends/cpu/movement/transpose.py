"""Transposition at the speed of memory.

Any permutation is seen as a batch of matrices. Their *columns* run over a group of dimensions that
together are contiguous in the output, and their *rows* over one that is contiguous in the input.
Grouping makes both sides long even when every single dimension is short. The price is uneven
spacing, so each tile starts by listing two tables of offsets: of its columns in the input, and of
its rows in the output.

A tile is done in strips of rows, which take one cache line of each column. While a strip is
transposed in registers, the next tile's input is prefetched, so reading, shuffling and writing
overlap. Two detours avoid the cache's weak spots:

- *Packing* first copies a strip's input together, if its columns would compete for one cache set.
- *Buffering* transposes into a buffer and then copies whole rows out. It serves where the output
  rows compete likewise, and where they are not aligned to lines, as streaming stores need.

An element is one number, or a whole run when the permutation leaves the last dimension in place.
"""

from typing import NamedTuple

from numba import njit

from ...._core.integers import ceil_div, round_up
from ...._core.records import size_of
from ...._jit.codegen.machine import (
    KERNEL,
    Block,
    Constant,
    call,
    fields,
    helper,
    store_fields,
    windows_of,
    words,
)
from ...._jit.registry import registered
from ..runtime.abi import LANE, LINE, Job
from ..runtime.jobs import operands_of, params_of
from ..simd.moves import move, prefetch, stream_line, transpose_lines, transpose_square
from .contiguous_copy import copy_bytes, stream_bytes
from .copy_plan import CopyWindows
from .transpose_plan import STATE_BYTES, GroupDim, TransposeOperands, TransposeParams


class Strip(NamedTuple):
    """What the kernel of a strip works on. `dst_rows` and `src_columns` are tables of offsets."""

    dst: int
    dst_rows: int
    src: int
    src_columns: int
    element_bytes: int
    prefetch_shift: int
    """Each detour takes half of the prefetching, so that memory is never idle."""


class NextTile(NamedTuple):
    """The input to prefetch."""

    src: int
    column_bytes: int
    table_end: int
    """Where its table of columns ends."""


class Cursor(NamedTuple):
    """How far the prefetching has got."""

    entry: int
    """The address of a column's offset, in the next tile's table."""
    offset: int


class Placement(NamedTuple):
    """Where a tile lies."""

    dst: int
    src: int
    """The addresses of its corner, but for the offsets in the tables."""
    first_row: int
    rows: int
    columns: int
    overlap: int
    """This many of its first columns are also the last ones of the tile before."""
    is_last: int
    """Whether its rows end where the matrix's do."""


# The *state*, at the start of the scratch memory, is a `Strip`, a `NextTile` and a `Cursor`.
_NEXT_TILE_AT = size_of(Strip)
_CURSOR_AT = _NEXT_TILE_AT + size_of(NextTile)
_GROUP_DIM_BYTES = size_of(GroupDim)


@njit(forceinline=True, **KERNEL)
def _prefetch_next_tile(state: int, lines: int) -> None:
    tile = fields(NextTile, state + _NEXT_TILE_AT)
    entry, offset = fields(Cursor, state + _CURSOR_AT)
    while lines > 0 and entry < tile.table_end:
        line = tile.src + words(entry)[0] + offset
        prefetch(line)
        prefetch(line + LINE)
        lines -= 2
        offset += 2 * LINE
        if offset >= tile.column_bytes:
            entry += 8
            offset = 0
    store_fields(state + _CURSOR_AT, Cursor(entry=entry, offset=offset))


@registered(lambda wanted: zip(wanted.words()))
@njit(**KERNEL)
def transpose_strip(width: Constant, state: int, rows: int, columns: int, stream: int) -> int:
    """Transpose a strip of numbers. `rows` fills whole lanes; `columns` may be padded to a line."""
    strip = fields(Strip, state)
    side = LANE // width
    line = LINE // width
    for row in range(0, rows, side):
        dst_rows = strip.dst_rows + 8 * row
        src = strip.src + row * width
        column = 0
        while width >= 4 and column + 2 * line <= columns:
            # Two lines at once suit memory better, where the registers can hold them.
            dst = strip.dst + column * width
            transpose_lines(width, 2, dst, dst_rows, src, strip.src_columns + 8 * column, stream)
            _prefetch_next_tile(state, 2 * side >> strip.prefetch_shift)
            column += 2 * line
        while column < columns:
            column = max(min(column, columns - line), 0)
            dst = strip.dst + column * width
            transpose_lines(width, 1, dst, dst_rows, src, strip.src_columns + 8 * column, stream)
            _prefetch_next_tile(state, side >> strip.prefetch_shift)
            column += line
    return 0


@registered()
@njit(**KERNEL)
def transpose_runs(state: int, rows: int, columns: int, stream: int) -> int:
    """Transpose a strip whose elements are runs of bytes."""
    strip = fields(Strip, state)
    run = strip.element_bytes
    src_columns = words(strip.src_columns)
    for row in range(rows):
        dst = strip.dst + words(strip.dst_rows)[row]
        src = strip.src + row * run
        if stream:
            for column in range(columns):
                for offset in range(0, run, LINE):
                    stream_line(dst + column * run + offset, src + src_columns[column] + offset)
                    if (column * run + offset) & LINE:
                        _prefetch_next_tile(state, 2)
            continue
        if run == 3:  # an RGB pixel
            for column in range(columns):
                move(dst + column * 3, src + src_columns[column], 2)
                move(dst + column * 3 + 2, src + src_columns[column] + 2, 1)
        else:
            for column in range(columns):
                copy_bytes(dst + column * run, src + src_columns[column], run)
        _prefetch_next_tile(state, columns * run // LINE >> strip.prefetch_shift)
    return 0


@registered(lambda wanted: zip(wanted.words(8)))
@njit(**KERNEL)
def transpose_block(width: Constant, block: Block, rows: int, columns: int, stream: int) -> int:
    """The step that transposes one block of a walk. A ragged edge overlaps its neighbour."""
    windows = windows_of(CopyWindows, block)
    dst, dst_row, _ = windows.out
    src, _, src_column = windows.source
    side = LANE // width
    if min(rows, columns) < side:
        for row in range(rows):
            for column in range(columns):
                to = dst + row * dst_row + column * width
                move(to, src + column * src_column + row * width, width)
        return 0
    for column in range(0, columns, side):
        column = min(column, columns - side)
        for row in range(0, rows, side):
            row = min(row, rows - side)
            to = dst + row * dst_row + column * width
            source = src + column * src_column + row * width
            transpose_square(width, 0, to, dst_row, source, src_column)
    return 0


@helper
def _offset_in(group: int, index: int) -> int:
    """The offset of one of the indices that a table of `GroupDim` spans."""
    offset = 0
    while index:
        dim = fields(GroupDim, group)
        offset += index % dim.size * dim.stride
        index //= dim.size
        group += _GROUP_DIM_BYTES
    return offset


@helper
def _list_offsets(table: int, group: int, first: int, count: int) -> None:
    fastest = fields(GroupDim, group)
    k = 0
    while k < count:
        offset = _offset_in(group, first + k)
        for _ in range(min(fastest.size - (first + k) % fastest.size, count - k)):
            words(table)[k] = offset
            offset += fastest.stride
            k += 1


@helper
def _place_tile(job: int, tile: int, src_columns: int) -> Placement:
    """Find a tile by its number, and list its columns in the table `src_columns`."""
    ops = operands_of(TransposeOperands, job)
    params = params_of(TransposeParams, job)
    stream = fields(Job, job).stream
    element, line = params.element_bytes, params.line_elements
    tile_rows = ceil_div(params.rows, params.tile.rows)
    tile_columns = ceil_div(params.columns, params.tile.columns)
    matrix, in_matrix = divmod(tile, tile_rows * tile_columns)
    if stream:  # memory rewards reading on through the input
        tile_column, tile_row = divmod(in_matrix, tile_rows)
    else:  # caches reward a thread for having whole rows of the output to itself
        tile_row, tile_column = divmod(in_matrix, tile_columns)
    first_row = tile_row * params.tile.rows
    rows = max(min(params.tile.rows, params.rows - first_row), params.strip_rows)
    first_row = min(first_row, params.rows - rows)
    dst = ops.out + _offset_in(ops.dst_batch, matrix)
    src = ops.source + _offset_in(ops.src_batch, matrix) + first_row * element

    # Tiles should meet on line boundaries. If all rows agree on where those are, shift the tiles.
    # If not, read a line more, so that each row can be cut at its own boundary.
    skew = dst & (LINE - 1)
    can_shift = params.has_aligned_rows != 0 and line * element == LINE and skew % element == 0
    shift = skew // element if can_shift else 0
    is_last = tile_column + 1 == tile_columns
    start = tile_column * params.tile.columns - shift if tile_column else 0
    stop = params.columns if is_last else (tile_column + 1) * params.tile.columns - shift
    meets_on_lines = params.has_aligned_rows != 0 and (can_shift or skew == 0)
    overlap = line if stream and tile_column and not meets_on_lines else 0
    start -= overlap

    _list_offsets(src_columns, ops.src_columns, start, stop - start)
    for k in range(stop - start, line):
        words(src_columns)[k] = words(src_columns)[0]
    return Placement(
        dst=dst + start * element,
        src=src,
        first_row=first_row,
        rows=rows,
        columns=stop - start,
        overlap=overlap,
        is_last=int(is_last),
    )


@helper
def _flush(state: int, tile: Placement, dst_rows: int, rows: int, stream: int) -> None:
    """Copy a buffered strip out. Rows that are neighbours in the output go as one run."""
    strip = fields(Strip, state)
    row_bytes = tile.columns * strip.element_bytes
    overlap_bytes = tile.overlap * strip.element_bytes
    row = 0
    while row < rows:
        dst = tile.dst + words(dst_rows)[row]
        src = strip.dst + row * row_bytes
        nbytes = row_bytes
        row += 1
        while row < rows and tile.dst + words(dst_rows)[row] == dst + nbytes:
            row += 1
            nbytes += row_bytes
        if stream:
            first = overlap_bytes - ((dst + overlap_bytes) & (LINE - 1)) if overlap_bytes else 0
            end = nbytes if tile.is_last else nbytes - ((dst + nbytes) & (LINE - 1))
            _prefetch_next_tile(state, nbytes // (2 * LINE))
            stream_bytes(dst + first, src + first, end - first, 0)
        else:
            copy_bytes(dst, src, nbytes)


@registered()
@njit(**KERNEL)
def transpose(job: int, start: int, stop: int, state: int) -> int:
    """The task that transposes a range of tiles."""
    ops = operands_of(TransposeOperands, job)
    params = params_of(TransposeParams, job)
    stream = fields(Job, job).stream
    element = params.element_bytes
    most_columns = params.tile.columns + 2 * params.line_elements

    # After the state come two buffers, and then the tables of offsets.
    packed = state + STATE_BYTES
    buffer = packed + most_columns * LINE
    src_columns = buffer + round_up(most_columns * params.strip_rows * element + 1, LINE)
    next_columns = src_columns + 8 * most_columns
    packed_columns = next_columns + 8 * most_columns
    buffer_rows = packed_columns + 8 * most_columns
    dst_rows = buffer_rows + 8 * params.strip_rows
    for k in range(most_columns):
        words(packed_columns)[k] = k * LINE

    upcoming = _place_tile(job, start, next_columns)
    for number in range(start, stop):
        tile = upcoming
        src_columns, next_columns = next_columns, src_columns
        table_end = next_columns
        if number + 1 < stop:
            upcoming = _place_tile(job, number + 1, next_columns)
            table_end += 8 * upcoming.columns
        to_prefetch = NextTile(
            src=upcoming.src, column_bytes=upcoming.rows * element, table_end=table_end
        )
        store_fields(state + _NEXT_TILE_AT, to_prefetch)
        store_fields(state + _CURSOR_AT, Cursor(entry=next_columns, offset=0))
        _list_offsets(dst_rows, ops.dst_rows, tile.first_row, tile.rows)

        row_bytes = tile.columns * element
        fills_lines = params.has_aligned_rows != 0 and (tile.dst | row_bytes) & (LINE - 1) == 0
        is_buffered = tile.columns < params.line_elements or (
            stream != 0 and (params.buffers_output != 0 or not fills_lines)
        )
        for k in range(params.strip_rows):
            words(buffer_rows)[k] = k * row_bytes

        for row in range(0, tile.rows, params.strip_rows):
            rows = min(params.strip_rows, round_up(tile.rows - row, params.strip_grain))
            row = min(row, tile.rows - rows)
            src = tile.src + row * element
            is_packed = params.packs_input != 0 and rows * element == LINE
            for k in range(tile.columns if is_packed else 0):
                move(packed + k * LINE, src + words(src_columns)[k], LINE)
                if stream and not k & (7 if is_buffered else 3):
                    _prefetch_next_tile(state, 2)
            strip = Strip(
                dst=buffer if is_buffered else tile.dst,
                dst_rows=buffer_rows if is_buffered else dst_rows + 8 * row,
                src=packed if is_packed else src,
                src_columns=packed_columns if is_packed else src_columns,
                element_bytes=element,
                prefetch_shift=int(is_buffered) + params.packs_input if stream else 0,
            )
            store_fields(state, strip)
            call(params.strip_kernel, state, rows, tile.columns, 0 if is_buffered else stream)
            if is_buffered:
                _flush(state, tile, dst_rows + 8 * row, rows, stream)
    return 0
