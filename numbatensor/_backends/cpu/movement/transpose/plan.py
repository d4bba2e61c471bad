"""The launch of a transposition: its two groups of dimensions, its task, and its tiles.

*Rows* and *columns* are those of the output, so a row of the input is one of these columns.
"""

import math
from collections import Counter
from itertools import chain, islice, product
from typing import NamedTuple

from ....._core.integers import ceil_div, equal_part, round_up
from ....._core.records import Record, pack_words
from ....._jit.kernel import Kernel
from ....._planner.nest import MAX_CHANNELS, Loops
from ....interface import Launch
from ... import kernel
from ...runtime.abi import LANE, LINE
from ...runtime.launcher import launch_of, stream_above
from ..copy_plan import OUT, SOURCE, CopyDim, dims_of
from .records import (
    PIECE_BYTES,
    STATE_BYTES,
    DirectParams,
    GroupDim,
    Side,
    StagedParams,
    Tiling,
    TransposeOperands,
)

_MIN_BYTES = 32 << 10
"""A smaller tensor does not repay the tables of offsets."""
_MIN_MATRIX_BYTES = 2 << 10
"""A smaller matrix does not repay the tables of offsets, since a tile holds only one."""
_MAX_RUN_BYTES = 16 << 10
"""Longer runs keep the hardware's prefetcher going by themselves."""
_SHORT_RUN_BYTES = 2 * LINE
"""While the tensor fits in the cache, only shorter runs gain from tiles."""
_LONG_RUN_BYTES = 1024
"""From this length, the partial lines at the ends of a run cost less than a buffer would."""
_MOST_RUNS_ACROSS = 32
"""The columns in a square of short runs."""
_STREAM_EARLIER_BY = 2
"""Scattered lines miss the cache sooner than a plain copy's, so streaming pays sooner too."""
_STREAM_CROWDED_EARLIER_BY = 6
"""Where the output's rows compete for cache sets, streaming pays from a still smaller size."""
_CACHE_WAY_BYTES = 4096
"""Addresses this far apart compete for one set of the first-level cache."""
_CACHE_WAYS = 12
"""The lines that one such set holds."""
_LONG_READ_BYTES = 4096
"""Beyond the cache, the group of the rows comes first until it spans so much of the input."""

_DIRECT_COLUMNS = 256
"""A line of each stays in the first-level cache, where the next squares may need the rest of it."""
_DIRECT_TILE_BYTES = 64 << 10
"""A tile of this size repays listing its offsets."""
_DIRECT_LEAST_TILES = 4
"""Small tensors get smaller tiles, so that every thread has some."""
_PREFETCH_FROM_BYTES = 4 << 20
"""A smaller input is likely to be in the cache, where prefetching costs a tenth of the time."""

_STAGED_ROW_BYTES = 8 << 10
"""The longest row of a tile, whose two ends may be partial lines."""
_STAGED_COLUMN_BYTES = 2 << 10
"""The longest column of a tile, which is one run of the input."""
_STAGED_MOST_COLUMNS = 4096
"""Each takes two words of the scratch memory."""
_STAGED_MOST_ROWS = 1024
"""Each has a line to carry, and those must stay in the second-level cache."""
_STRIP_ROWS = 16
"""A strip of fewer rows does not repay its set-up, so squares of wide numbers are stacked."""
_WHOLE_ROW_BYTES = 2 * PIECE_BYTES
"""Rows up to this long are one band, so that neighbours in the output are written as one run."""
_CROWDED_REACH = 2
"""Columns that compete for cache sets are prefetched, and read, in so much longer pieces."""
_AHEAD_BYTES = 8 << 10
"""How much work lies between the prefetch of a line and its use, at the least."""
_RUNS_TILE_BYTES = 16 << 10
"""`runs.py` prefetches one tile ahead."""


class Matrix(NamedTuple):
    """One matrix of the batch, whose elements are numbers of this width, or runs of them."""

    width: int
    element_bytes: int
    src_columns: list[GroupDim]
    dst_rows: list[GroupDim]
    columns: int
    rows: int


class Method(NamedTuple):
    task: Kernel
    tiling: Tiling
    params: Record
    scratch: int


def plan_transpose(loops: Loops, width: int, traffic: int) -> Launch | None:
    """The tiled launch for a copy, or None if the copy is no transposition worth tiling."""
    nbytes = math.prod(loops.shape) * width
    if nbytes < _MIN_BYTES:
        return None
    streams = 2 * nbytes * _STREAM_EARLIER_BY >= stream_above()
    dims = dims_of(loops, width)
    element = width
    if dims[0].dst_stride == dims[0].src_stride == width:
        element *= dims.pop(0).size
    if element > _MAX_RUN_BYTES or (element >= _SHORT_RUN_BYTES and not streams):
        return None
    column_dims, row_dims = _take_groups(dims, element, streams)
    matrix = Matrix(
        width=width,
        element_bytes=element,
        src_columns=[GroupDim(dim.size, dim.src_stride) for dim in column_dims],
        dst_rows=[GroupDim(dim.size, dim.dst_stride) for dim in row_dims],
        columns=_count(column_dims),
        rows=_count(row_dims),
    )
    if not column_dims or not row_dims or _is_too_small(matrix):
        return None

    if not streams and 2 * nbytes * _STREAM_CROWDED_EARLIER_BY >= stream_above():
        streams = _crowds_cache(matrix.dst_rows, LINE // element)
    if streams and (element % LINE == 0 or element >= _LONG_RUN_BYTES):
        method = _as_runs(matrix)
    elif streams or (element == width and matrix.columns * width < LINE):
        method = _staged(matrix, streams)  # a square would overrun a short row of the output
    else:
        method = _direct(matrix, nbytes)

    batch = sorted(dims, key=lambda dim: abs(dim.src_stride))
    operands = TransposeOperands(
        out=OUT,
        source=SOURCE,
        src_columns=_table(matrix.src_columns),
        dst_rows=_table(matrix.dst_rows),
        src_batch=_table([GroupDim(dim.size, dim.src_stride) for dim in batch]),
        dst_batch=_table([GroupDim(dim.size, dim.dst_stride) for dim in batch]),
    )
    _, columns, rows = method.tiling
    tiles = ceil_div(columns.total, columns.tile) * ceil_div(rows.total, rows.tile)
    return launch_of(
        method.task,
        operands,
        method.params,
        traffic=2 * traffic,  # scattered lines cost about double, so threads pay sooner
        scratch=method.scratch,
        units=tiles * _count(batch),
    )


def _is_too_small(matrix: Matrix) -> bool:
    width, element = matrix.width, matrix.element_bytes
    if element < LINE and matrix.columns * matrix.rows * element < _MIN_MATRIX_BYTES:
        return True
    least_rows = max(LANE // width, 2 * MAX_CHANNELS)
    least_columns = max(LINE // width // 2, 2 * MAX_CHANNELS)
    return element == width and (matrix.rows < least_rows or matrix.columns < least_columns)


def _square(matrix: Matrix) -> tuple[Kernel, int, int]:
    """The kernel for one square, with its columns and its rows."""
    width, element = matrix.width, matrix.element_bytes
    line = ceil_div(LINE, element)
    if element != width:
        most = min(ceil_div(_LONG_RUN_BYTES, element), _MOST_RUNS_ACROSS)
        columns = equal_part(matrix.columns, most)
        rows = equal_part(matrix.rows, line)
        return kernel("movement.transpose.squares", "square_of_runs"), columns, rows
    if matrix.rows < line:
        return kernel("movement.transpose.squares", "square_of_lanes", width), line, LANE // width
    return kernel("movement.transpose.squares", "square_of_lines", width), line, line


def _direct(matrix: Matrix, nbytes: int) -> Method:
    square_kernel, breadth, height = _square(matrix)
    # Threads that cut a short row would fight over its cache lines.
    is_short = matrix.columns <= 2 * _DIRECT_COLUMNS
    columns = equal_part(matrix.columns, matrix.columns if is_short else _DIRECT_COLUMNS, breadth)
    tile_bytes = min(_DIRECT_TILE_BYTES, nbytes // _DIRECT_LEAST_TILES)
    rows = equal_part(matrix.rows, tile_bytes // (columns * matrix.element_bytes), height)
    tiling = Tiling(
        element_bytes=matrix.element_bytes,
        columns=Side(total=matrix.columns, tile=columns, square=breadth),
        rows=Side(total=matrix.rows, tile=rows, square=height),
    )
    params = DirectParams(
        tiling=tiling,
        square_kernel=square_kernel.address,
        prefetch_bytes=2 * LINE if nbytes >= _PREFETCH_FROM_BYTES else 0,
    )
    task = kernel("movement.transpose.direct", "transpose_direct")
    return Method(task, tiling, params, scratch=8 * (columns + rows))


def _staged(matrix: Matrix, streams: bool) -> Method:
    element = matrix.element_bytes
    square_kernel, breadth, height = _square(matrix)
    if element == matrix.width and matrix.rows >= _STRIP_ROWS > height == breadth:
        height = _STRIP_ROWS
    margin = round_up(breadth * element, LINE)
    band = round_up(ceil_div(PIECE_BYTES, element), breadth)
    if matrix.columns <= max(band, _WHOLE_ROW_BYTES // element):
        band = matrix.columns
        columns = max(band, breadth)
        pitch = band * element
    else:
        most = min(_STAGED_ROW_BYTES // element, _STAGED_MOST_COLUMNS)
        columns = equal_part(matrix.columns, most, band)
        pitch = round_up(margin + band * element, LINE) | LINE  # odd, to use all the cache's sets
    reach = _CROWDED_REACH if _crowds_cache(matrix.src_columns, band) else 1
    most_rows = min(_STAGED_COLUMN_BYTES * reach // element, _STAGED_MOST_ROWS)
    rows = equal_part(matrix.rows, max(most_rows, 1), height)
    tiling = Tiling(
        element_bytes=element,
        columns=Side(total=matrix.columns, tile=columns, square=breadth),
        rows=Side(total=matrix.rows, tile=rows, square=height),
    )
    block_strips = ceil_div(PIECE_BYTES * reach, element * height)
    strips_ahead = block_strips + ceil_div(_AHEAD_BYTES, band * element * height)
    steps = [band * element, *[dim.stride for dim in matrix.dst_rows]]
    params = StagedParams(
        tiling=tiling,
        square_kernel=square_kernel.address,
        write_kernel=kernel("movement.transpose.writing", "write_strip").address,
        band=band,
        pitch=pitch,
        margin=margin,
        block_rows=block_strips * height,
        strips_ahead=min(strips_ahead, ceil_div(columns, band) * rows // height),
        has_aligned_rows=all(step % LINE == 0 for step in steps),
        streams=streams,
    )
    tables = round_up(8 * (2 * columns + rows + height), LINE)
    buffers = 2 * round_up(height * pitch, LINE) + 3 * margin
    task = kernel("movement.transpose.staged", "transpose_staged")
    return Method(task, tiling, params, scratch=STATE_BYTES + tables + rows * LINE + buffers)


def _as_runs(matrix: Matrix) -> Method:
    run = matrix.element_bytes
    columns = equal_part(matrix.columns, ceil_div(PIECE_BYTES, run))
    rows = equal_part(matrix.rows, ceil_div(_RUNS_TILE_BYTES, run * columns))
    tiling = Tiling(
        element_bytes=run,
        columns=Side(total=matrix.columns, tile=columns, square=1),
        rows=Side(total=matrix.rows, tile=rows, square=1),
    )
    task = kernel("movement.transpose.runs", "transpose_runs")
    return Method(task, tiling, tiling, scratch=8 * (2 * columns + rows))


def _table(group: list[GroupDim]) -> bytes:
    return pack_words(chain(*group))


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
        writes_are_long = columns and write_bytes >= PIECE_BYTES
        if streams and writes_are_long and read_bytes < _LONG_READ_BYTES:
            group, dim = choices[-1]
        group.append(dim)
        dims.remove(dim)


def _crowds_cache(group: list[GroupDim], count: int) -> bool:
    """Whether more of a group's first `count` offsets fall in one cache set than it has ways."""
    terms = [
        range(0, min(size, count) * stride, stride) if stride else [0] for size, stride in group
    ]
    offsets = map(sum, islice(product(*reversed(terms)), count))
    sets = Counter(offset % _CACHE_WAY_BYTES // LINE for offset in offsets)
    return max(sets.values(), default=0) > _CACHE_WAYS
