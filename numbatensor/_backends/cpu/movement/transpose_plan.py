"""The launch of `transpose.py`: the two groups of dimensions, and the size of a tile.

*Rows* and *columns* are those of the output, so a row of the input is one of these columns.
"""

import math
from collections import Counter
from itertools import chain, islice, product
from typing import NamedTuple

from ...._core.integers import ceil_div, round_up
from ...._core.records import pack_words
from ...._jit import levels
from ...._planner.nest import MAX_CHANNELS, Loops
from ...._primitives.spec import Operand
from ...interface import Launch
from .. import kernel
from ..runtime.abi import LANE, LINE
from ..runtime.launcher import launch_of
from .copy_plan import OUT, SOURCE, CopyDim, dims_of

STATE_BYTES = 2 * LINE
"""The start of the scratch memory, where the task tells the kernel of a strip what to do."""
_MIN_BYTES = 32 << 10
"""A smaller tensor does not repay the tables of offsets."""
_MIN_MATRIX_BYTES = 2 << 10
"""A smaller matrix does not repay the tables of offsets, since a tile holds only one."""
_SMALL_TILES_BELOW_BYTES = 2 << 20
"""A smaller tensor gets smaller tiles, so that every thread has some."""
_CACHED_BYTES = 12 << 20
"""A smaller tensor is taken to fit in the cache."""
_MAX_RUN_BYTES = 16 << 10
"""Longer runs keep the hardware's prefetcher going by themselves."""
_SHORT_RUN_BYTES = 64
"""While the tensor fits in the cache, only shorter runs gain from tiles."""
_RUN_TILE_BYTES = 2048
"""A side of a tile whose elements are runs."""
_FULL_SPEED_READ_BYTES = 4096
"""Memory gives pieces of this size at nearly its full speed."""
_FULL_SPEED_WRITE_BYTES = 256
"""Memory takes pieces of this size at nearly its full speed, if they are streamed."""
_CACHE_WAY_BYTES = 4096
"""Addresses this far apart compete for one set of the first-level cache."""
_CACHE_WAYS = 12


class Tile(NamedTuple):
    columns: int
    rows: int


_TILES = {
    1: Tile(256, 256),
    2: Tile(128, 128),
    4: Tile(128, 128),
    8: Tile(64, 128),
    16: Tile(32, 64),
}
"""The usual tile for each width. Two tiles must fit in the second-level cache."""


class GroupDim(NamedTuple):
    """An entry in the table of a group of dimensions, whose fastest comes first."""

    size: int
    stride: int


class TransposeParams(NamedTuple):
    strip_kernel: int
    element_bytes: int
    line_elements: int
    """The elements that cover a cache line."""
    columns: int
    rows: int
    tile: Tile
    strip_rows: int
    strip_grain: int
    """A strip's rows are a multiple of this."""
    has_aligned_rows: int
    """Whether all output rows start at the same place in a cache line."""
    packs_input: int
    buffers_output: int


class TransposeOperands(NamedTuple):
    """The last four are tables of `GroupDim`."""

    out: Operand
    source: Operand
    src_columns: Operand
    dst_rows: Operand
    src_batch: Operand
    dst_batch: Operand


def plan_transpose(loops: Loops, width: int, traffic: int) -> Launch | None:
    """The tiled launch for a copy, or None if the copy is no transposition worth tiling."""
    nbytes = math.prod(loops.shape) * width
    if nbytes < _MIN_BYTES:
        return None
    streams = nbytes >= _CACHED_BYTES
    dims = dims_of(loops, width)
    element = width
    if dims[0].dst_stride == dims[0].src_stride == width:
        element *= dims.pop(0).size
    if element > _MAX_RUN_BYTES or (element >= _SHORT_RUN_BYTES and not streams):
        return None
    column_dims, row_dims = _take_groups(dims, element, streams)
    if not column_dims or not row_dims:
        return None
    columns, rows = _count(column_dims), _count(row_dims)
    if columns * rows * element < _MIN_MATRIX_BYTES and element < _SHORT_RUN_BYTES:
        return None

    line = ceil_div(LINE, element)
    is_aligned = all(dim.dst_stride % LINE == 0 for dim in row_dims)
    if element == width:
        grain = LANE // width
        if rows < max(grain, 2 * MAX_CHANNELS) or columns < max(line // 2, 2 * MAX_CHANNELS):
            return None
        strip_kernel = kernel("movement.transpose", "transpose_strip", width)
        tile = _tile_of_numbers(width, rows, nbytes, is_aligned)
    else:
        grain = 1
        strip_kernel = kernel("movement.transpose", "transpose_runs")
        is_aligned = is_aligned and element % LINE == 0
        side = min(_RUN_TILE_BYTES // element + 2, 128)
        tile = Tile(side, side)

    src_columns = [GroupDim(dim.size, dim.src_stride) for dim in column_dims]
    dst_rows = [GroupDim(dim.size, dim.dst_stride) for dim in row_dims]
    buffers = _crowds_cache(dst_rows, max(grain, 2), ways=1)
    if streams and is_aligned and buffers and element == width >= 4 and not _stores_whole_lines():
        # Streaming to rows of one cache set in turn halves the speed, so they get long pieces.
        tile = Tile(min(2 * _FULL_SPEED_WRITE_BYTES // width, columns), _TILES[width].rows)
    elif streams and is_aligned and (narrow := _narrow_tile(column_dims, rows, element)):
        tile = Tile(min(narrow.columns, columns), narrow.rows)
        buffers = False
    elif columns <= 2 * tile.columns:
        # One tile takes whole rows, and is as much longer as it is narrower.
        tile_rows = min(tile.rows * tile.columns // columns, 4 * tile.rows)
        tile = Tile(columns, round_up(tile_rows, line))

    params = TransposeParams(
        strip_kernel=strip_kernel.address,
        element_bytes=element,
        line_elements=line,
        columns=columns,
        rows=rows,
        tile=tile,
        strip_rows=min(line, rows - rows % grain),
        strip_grain=grain,
        has_aligned_rows=is_aligned,
        packs_input=element == width and _crowds_cache(src_columns, tile.columns, _CACHE_WAYS),
        buffers_output=buffers,
    )
    batch = sorted(dims, key=lambda dim: abs(dim.src_stride))
    operands = TransposeOperands(
        out=OUT,
        source=SOURCE,
        src_columns=_table(src_columns),
        dst_rows=_table(dst_rows),
        src_batch=_table([GroupDim(dim.size, dim.src_stride) for dim in batch]),
        dst_batch=_table([GroupDim(dim.size, dim.dst_stride) for dim in batch]),
    )
    return launch_of(
        kernel("movement.transpose", "transpose"),
        operands,
        params,
        # Scattered writes cost about double, so threads and streaming pay from half the usual size.
        traffic=2 * traffic,
        scratch=_scratch_bytes(params),
        units=ceil_div(columns, tile.columns) * ceil_div(rows, tile.rows) * _count(batch),
    )


def _table(group: list[GroupDim]) -> bytes:
    return pack_words(chain(*group))


def _scratch_bytes(params: TransposeParams) -> int:
    """The state, two buffers and five tables of offsets, as `transpose` lays them out."""
    most_columns = params.tile.columns + 2 * params.line_elements
    buffers = most_columns * (LINE + params.strip_rows * params.element_bytes) + 2 * LINE
    tables = 8 * (3 * most_columns + params.tile.rows + 2 * params.strip_rows)
    return STATE_BYTES + buffers + tables


def _tile_of_numbers(width: int, rows: int, nbytes: int, is_aligned: bool) -> Tile:
    tile_columns, tile_rows = _TILES[width]
    line = LINE // width
    if is_aligned and width == 4:  # with no line read twice at its edge, a tile can be narrower
        tile_columns //= 2
    if nbytes < _SMALL_TILES_BELOW_BYTES:
        tile_columns = max(tile_columns // 2, 4 * line)
        tile_rows = max(tile_rows // 2, line)
    # Few rows leave room for more columns.
    return Tile(tile_columns * max(min(tile_rows // rows, 4), 1), tile_rows)


def _narrow_tile(column_dims: list[CopyDim], rows: int, element: int) -> Tile | None:
    """Beyond the cache, a tile with few columns and so with long reads, if one suits."""
    line = ceil_div(LINE, element)
    columns = _count(column_dims)
    read, write = _FULL_SPEED_READ_BYTES, _FULL_SPEED_WRITE_BYTES
    if element >= LINE:
        most = max(read // 2 // element, 2)
        return Tile(_even_side(columns, most, 1), _even_side(rows, 2 * most, 1))
    if element < 4:  # a line of these already spans many rows of the input
        return None
    if rows * element <= write:
        return Tile(2 * write // element // line * line, rows)
    if rows * element <= read:
        return Tile(line if column_dims[0].src_stride == rows * element else 2 * line, rows)
    if columns * element <= 2 * write:
        return Tile(line, 2 * write // element)
    if not _stores_whole_lines():  # such a CPU has a smaller second-level cache too
        return Tile(4 * line, _even_side(rows, 2 * write // element, line))
    return Tile(2 * line, _even_side(rows, read // element, line))


def _stores_whole_lines() -> bool:
    """Whether one instruction writes a whole cache line."""
    return levels.AVX512 in levels.permitted()


def _even_side(total: int, most: int, grain: int) -> int:
    """The side of tiles that are about equal: a short one would leave the next unprefetched."""
    return round_up(ceil_div(total, ceil_div(total, most)), grain)


def _count(dims: list[CopyDim]) -> int:
    return math.prod(dim.size for dim in dims)


def _take_groups(
    dims: list[CopyDim], element: int, streams: bool
) -> tuple[list[CopyDim], list[CopyDim]]:
    """Take out of `dims` the columns, contiguous in the output, and the rows, so in the input.

    A dimension that could continue either group goes to the shorter; but beyond the cache, long
    reads come first.
    """
    columns: list[CopyDim] = []
    rows: list[CopyDim] = []
    while True:
        write_bytes, read_bytes = element * _count(columns), element * _count(rows)
        choices = [(columns, dim) for dim in dims if dim.dst_stride == write_bytes]
        choices += [(rows, dim) for dim in dims if dim.src_stride == read_bytes]
        if not choices:
            return columns, rows
        group, dim = min(choices, key=lambda choice: _count(choice[0]))
        writes_are_long = columns and write_bytes >= _FULL_SPEED_WRITE_BYTES
        if streams and writes_are_long and read_bytes < _FULL_SPEED_READ_BYTES:
            group, dim = choices[-1]
        group.append(dim)
        dims.remove(dim)


def _crowds_cache(group: list[GroupDim], count: int, ways: int) -> bool:
    """Whether more than `ways` of a group's first `count` offsets fall in one cache set."""
    terms = [
        range(0, min(size, count) * stride, stride) if stride else [0] for size, stride in group
    ]
    offsets = map(sum, islice(product(*reversed(terms)), count))
    return max(Counter(offset % _CACHE_WAY_BYTES // LINE for offset in offsets).values()) > ways
