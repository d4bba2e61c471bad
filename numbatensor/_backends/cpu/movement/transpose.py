"""Transposition at the speed of memory.

Any permutation is seen as a batch of matrices. *Across* runs over a group of dimensions that
together are contiguous in the output, and *down* over a group that is contiguous in the input.
Grouping makes both sides long even when every single dimension is short. The price is that rows
are unevenly spaced, so each tile starts by listing its rows' offsets in two tables.

A tile is done in strips, one cache line of the input wide. While a strip is transposed in
registers, the next tile's input is prefetched, so reading, shuffling and writing overlap.
Two detours avoid the cache's weak spots:

- *Packing* first copies a strip's input together, if its rows would compete for one cache set.
- *Buffering* transposes into a buffer and then copies whole rows out. It serves where the output
  rows compete likewise, and where they are not aligned to lines, as streaming stores need.

An element is one number, or a whole run when the permutation leaves the last dimension in place.
"""

from numba import njit

from ...._jit.codegen.machine import KERNEL, Block, Constant, Words, address_of, call, fields, words
from ...._jit.registry import registered
from ..legacy.abi import BODY_AT, GROUP_WORDS, GROUPS_AT, Transposition
from ..runtime.abi import LANE, LINE, OPERANDS_AT, Job
from ..simd.moves import move, prefetch, stream_line, transpose_lines, transpose_square
from .contiguous_copy import copy_bytes, stream_bytes

# A strip: where it goes and comes from; how far the prefetching of the next tile has got; and, when
# it is buffered, a row's bytes, how many of them the last tile wrote, and whether a tile follows.
DST, DST_ROWS, SRC, SRC_ROWS, RUN = range(5)
NEXT, NEXT_ROWS, NEXT_ROWS_END, NEXT_BYTES, NEXT_AT = range(5, 10)
ROW_BYTES, SKIP, CUT_END = range(10, 13)
HALVINGS = 13
"""Of the strip's prefetching. Each detour takes a share of it, so that memory is never idle."""
STRIP_WORDS = 16


@njit(forceinline=True, **KERNEL)
def _prefetch_next_tile(strip: Words, lines: int) -> None:
    rows, at = strip[NEXT_ROWS], strip[NEXT_AT]
    while lines > 0 and rows < strip[NEXT_ROWS_END]:
        line = strip[NEXT] + words(rows)[0] + at
        prefetch(line)
        prefetch(line + LINE)
        lines -= 2
        at += 2 * LINE
        if at >= strip[NEXT_BYTES]:
            rows, at = rows + 8, 0
    strip[NEXT_ROWS], strip[NEXT_AT] = rows, at


@registered(lambda wanted: zip(wanted.words()))
@njit(**KERNEL)
def transpose_strip(width: Constant, strip: Words, down: int, across: int, stream: int) -> int:
    """Transpose a strip of numbers. `down` fills whole lanes; `across` may be padded to a line."""
    dst, src, src_rows = strip[DST], strip[SRC], strip[SRC_ROWS]
    side, line = LANE // width, LINE // width
    for j in range(0, down, side):
        dst_rows, source = strip[DST_ROWS] + 8 * j, src + j * width
        i = 0
        while width >= 4 and i + 2 * line <= across:
            # Two lines in a row suit memory better, where the registers can hold them.
            transpose_lines(width, 2, dst + i * width, dst_rows, source, src_rows + 8 * i, stream)
            _prefetch_next_tile(strip, 2 * side >> strip[HALVINGS])
            i += 2 * line
        while i < across:
            i = max(min(i, across - line), 0)
            transpose_lines(width, 1, dst + i * width, dst_rows, source, src_rows + 8 * i, stream)
            _prefetch_next_tile(strip, side >> strip[HALVINGS])
            i += line
    return 0


@registered()
@njit(**KERNEL)
def transpose_runs(strip: Words, down: int, across: int, stream: int) -> int:
    """Transpose a strip whose elements are runs of bytes."""
    run, dst_rows, src_rows = strip[RUN], words(strip[DST_ROWS]), words(strip[SRC_ROWS])
    for j in range(down):
        dst, src = strip[DST] + dst_rows[j], strip[SRC] + j * run
        if stream:
            for i in range(across):
                for at in range(0, run, LINE):
                    stream_line(dst + i * run + at, src + src_rows[i] + at)
                    if (i * run + at) & LINE:
                        _prefetch_next_tile(strip, 2)
            continue
        if run == 3:  # an RGB pixel
            for i in range(across):
                move(dst + i * 3, src + src_rows[i], 2)
                move(dst + i * 3 + 2, src + src_rows[i] + 2, 1)
        else:
            for i in range(across):
                copy_bytes(dst + i * run, src + src_rows[i], run)
        _prefetch_next_tile(strip, across * run // LINE >> strip[HALVINGS])
    return 0


@registered(lambda wanted: zip(wanted.words(8)))
@njit(**KERNEL)
def transpose_block(width: Constant, block: Block, rows: int, columns: int, stream: int) -> int:
    """The step that transposes one block of a walk. A ragged edge overlaps its neighbour."""
    dst, dst_row, _ = block[0]
    src, _, src_column = block[1]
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
            to, source = dst + row * dst_row + column * width, src + column * src_column
            transpose_square(width, 0, to, dst_row, source + row * width, src_column)
    return 0


@njit(**KERNEL)
def _offset(group: Words, index: int) -> int:
    offset = 0
    for dim in range(group[0]):
        size = group[1 + 2 * dim]
        offset += index % size * group[2 + 2 * dim]
        index //= size
    return offset


@njit(**KERNEL)
def _list_offsets(table: Words, group: Words, first: int, count: int) -> None:
    size, stride = group[1], group[2]
    k = 0
    while k < count:
        offset = _offset(group, first + k)
        for _ in range(min(size - (first + k) % size, count - k)):
            table[k] = offset
            offset += stride
            k += 1


@njit(**KERNEL)
def _locate(job: int, tile: int, src_rows: Words) -> tuple[int, int, int, int, int, int, int]:
    """Where a tile lies, with its input rows listed in `src_rows`.

    Gives the output and input addresses of its corner, its first output row and how many there are,
    and three positions across: where its input starts, and where its output starts and stops.
    """
    program, _, stream = fields(Job, job)
    plan, groups = fields(Transposition, program + BODY_AT), program + GROUPS_AT
    size, line = plan.element_bytes, plan.line_elements
    tiles_down = (plan.down + plan.tile_down - 1) // plan.tile_down
    tiles_across = (plan.across + plan.tile_across - 1) // plan.tile_across
    matrix, place = tile // (tiles_down * tiles_across), tile % (tiles_down * tiles_across)
    if stream:  # memory rewards reading along the input's rows
        column, row = place // tiles_down, place % tiles_down
    else:  # caches reward a thread for having whole rows of the output to itself
        row, column = place // tiles_across, place % tiles_across
    j = row * plan.tile_down
    down = max(min(plan.tile_down, plan.down - j), plan.strip_down)
    j = min(j, plan.down - down)

    dst_batch = words(groups + 16 * GROUP_WORDS)
    src_batch = words(address_of(dst_batch, 1 + 2 * dst_batch[0]))
    dst = words(job + OPERANDS_AT)[0] + _offset(dst_batch, matrix)
    src = words(job + OPERANDS_AT)[1] + _offset(src_batch, matrix) + j * size

    # Tiles should meet on line boundaries. If all rows agree on where those are, shift the tiles.
    # If not, read a line more, so that each row can be cut at its own boundary.
    skew = dst & (LINE - 1)
    shiftable = plan.aligned_rows != 0 and line * size == LINE and skew % size == 0
    shift = skew // size if shiftable else 0
    start = column * plan.tile_across - shift if column else 0
    stop = (column + 1) * plan.tile_across - shift
    stop = stop if column + 1 < tiles_across else plan.across
    on_lines = plan.aligned_rows != 0 and (shiftable or skew == 0)
    i = start - line if stream and column and not on_lines else start

    _list_offsets(src_rows, words(groups), i, stop - i)
    for k in range(stop - i, line):
        src_rows[k] = src_rows[0]
    return dst + i * size, src, j, down, i, start, stop


@njit(**KERNEL)
def _flush(strip: Words, dst: int, rows: Words, down: int, stream: int) -> None:
    """Copy a buffered strip out. Rows that are neighbours in the output go as one run."""
    row_bytes, skip, cut_end = strip[ROW_BYTES], strip[SKIP], strip[CUT_END]
    j = 0
    while j < down:
        to, buffer, size = dst + rows[j], strip[DST] + j * row_bytes, row_bytes
        j += 1
        while j < down and dst + rows[j] == to + size:
            j, size = j + 1, size + row_bytes
        if stream:
            first = skip - ((to + skip) & (LINE - 1)) if skip else 0
            end = size - ((to + size) & (LINE - 1)) if cut_end else size
            _prefetch_next_tile(strip, size // (2 * LINE))
            stream_bytes(to + first, buffer + first, end - first, 0)
        else:
            copy_bytes(to, buffer, size)


@registered()
@njit(**KERNEL)
def transpose(job: int, first_tile: int, last_tile: int, scratch: int) -> int:
    """The task that transposes a range of tiles."""
    program, _, stream = fields(Job, job)
    plan, groups = fields(Transposition, program + BODY_AT), program + GROUPS_AT
    size, line, strip_down = plan.element_bytes, plan.line_elements, plan.strip_down
    most = plan.tile_across + 2 * line

    # Scratch memory: the strip, two buffers, then the tables of offsets.
    strip = words(scratch)
    packed = scratch + 8 * STRIP_WORDS
    buffer = packed + most * LINE
    src_rows = words(buffer + (most * strip_down * size + LINE & -LINE))
    next_rows = words(address_of(src_rows, most))
    packed_rows = words(address_of(next_rows, most))
    buffer_rows = words(address_of(packed_rows, most))
    dst_rows = words(address_of(buffer_rows, strip_down))
    for k in range(most):
        packed_rows[k] = k * LINE
    strip[RUN] = size

    upcoming = _locate(job, first_tile, next_rows)
    for tile in range(first_tile, last_tile):
        dst, src, first_row, down, i, start, stop = upcoming
        src_rows, next_rows = next_rows, src_rows
        strip[NEXT_ROWS] = strip[NEXT_ROWS_END] = address_of(next_rows, 0)
        if tile + 1 < last_tile:
            upcoming = _locate(job, tile + 1, next_rows)
            strip[NEXT], strip[NEXT_BYTES], strip[NEXT_AT] = upcoming[1], upcoming[3] * size, 0
            strip[NEXT_ROWS_END] = address_of(next_rows, upcoming[6] - upcoming[4])
        _list_offsets(dst_rows, words(groups + 8 * GROUP_WORDS), first_row, down)

        across = stop - i
        whole_lines = plan.aligned_rows != 0 and (dst | across * size) & (LINE - 1) == 0
        buffered = across < line or (stream != 0 and (plan.buffer_output != 0 or not whole_lines))
        for k in range(strip_down):
            buffer_rows[k] = k * across * size
        strip[ROW_BYTES], strip[SKIP] = across * size, (start - i) * size
        strip[CUT_END] = stop < plan.across
        strip[HALVINGS] = int(buffered) + plan.pack_input if stream else 0

        for j in range(0, down, strip_down):
            rows = min(strip_down, down - j + (j - down) % plan.strip_grain)
            j = min(j, down - rows)
            strip[SRC], strip[SRC_ROWS] = src + j * size, address_of(src_rows, 0)
            if plan.pack_input and rows * size == LINE:
                for k in range(across):
                    move(packed + k * LINE, strip[SRC] + src_rows[k], LINE)
                    if stream and not k & (7 if buffered else 3):
                        _prefetch_next_tile(strip, 2)
                strip[SRC], strip[SRC_ROWS] = packed, address_of(packed_rows, 0)
            if buffered:
                strip[DST], strip[DST_ROWS] = buffer, address_of(buffer_rows, 0)
                call(plan.strip_kernel, scratch, rows, across, 0)
                _flush(strip, dst, words(address_of(dst_rows, j)), rows, stream)
            else:
                strip[DST], strip[DST_ROWS] = dst, address_of(dst_rows, j)
                call(plan.strip_kernel, scratch, rows, across, stream)
    return 0
