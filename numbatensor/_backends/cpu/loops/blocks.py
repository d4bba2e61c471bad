"""Choose how a walk cuts a loop nest into blocks, and how each operand's block gets into rows.

Both kernels are CPython functions from a `Demand` and a nest to the start of a program: its `Head`,
its `Walk`, and a mover for each operand. They give no bytes if the scratch memory would not do.
"""

from numba import njit

from ...._jit.codegen import cpython
from ...._jit.codegen.machine import KERNEL, Words, fields, helper, store_fields, words
from ...._jit.registry import registered
from ...._planner.nest import HEADER_BYTES, MAX_CHANNELS, SIZE, SPEED, STRIDES, Header, Pattern
from ...._scalar.reductions import REDUCTIONS, STATE_BYTES
from ..runtime import abi
from ..runtime.abi import LINE, Head
from . import records
from .records import BLOCK_BYTES, Demand, Walk

_TINY = 1024
"""Up to this many elements only the general kernels are used, so a new shape never compiles."""
_TILE_BYTES, _TILE_COLUMNS = 32 << 10, 128
_SMALL_BLOCK = 256
_BEYOND_CACHE = 1 << 21
"""From so many elements, traffic decides whether to stream, and a broadcast operand adds none."""
_SHORT_ROW = 32
"""Rows of fewer elements are buffered together, so that a vector loop has something to work on."""
_LONG_ROW_BYTES = 256
"""Shorter rows are buffered together before they are streamed out."""

_FEW_LINES = 16
"""Fewer lines than this, side by side, are no use to a vector loop."""
_BUFFERED_BYTES, _DIRECT_BYTES = 16 << 10, 64 << 10
_MOST_LINES = 2048
"""In one block, so that their states stay in the first-level cache."""
_LINE_TRAFFIC = 96
"""Ending a row's reduction takes as long as moving so many bytes."""
_WHOLE_LINES_BYTES = 128 << 10
_ENOUGH_UNITS, _PART_BYTES, _PART_LENGTH = 64, 128 << 10, 128
"""With fewer units, long lines are cut into parts: of so many bytes and elements at least."""


@helper
def _is_read_once(nest: Header, table: Words, operand: int) -> bool:
    pitch, repeats = STRIDES + nest.operands, 1
    for dim in range(nest.ndim):
        repeats *= 1 if table[dim * pitch + STRIDES + operand] else table[dim * pitch + SIZE]
    return repeats < 4


@njit(**KERNEL)
def _mover(
    walk: Walk, table: Words, pitch: int, operand: int, width: int, to_output: bool, large: bool
) -> int:
    """What brings an operand's block into rows: of a buffer, or of the output itself."""
    across, down = walk.column_dim * pitch, walk.row_dim * pitch
    column_step, row_step = table[across + STRIDES + operand], table[down + STRIDES + operand]
    to_row = table[down + STRIDES] if to_output else walk.columns
    shuffles = large and width <= 8 and (table[across + STRIDES] == 1 or not to_output)
    if not width or (column_step == 1 and (walk.parts or not large)):
        return records.MOVE_NOT
    in_pixels = shuffles and to_row == table[across + SIZE] == records.RGB
    if in_pixels and abs(column_step) == 1 and row_step == -column_step * records.RGB:
        return records.MOVE_MIRROR
    if column_step == 1:
        short = walk.columns < _SHORT_ROW and walk.rows > 1 and row_step != walk.columns
        return records.MOVE_GATHER if short else records.MOVE_NOT
    if column_step == 0 and walk.columns >= _SHORT_ROW:
        return records.MOVE_REPEAT
    if row_step != 1 or not shuffles:
        return records.MOVE_GATHER
    if 1 < column_step == walk.rows == table[down + SIZE] <= MAX_CHANNELS:
        return records.MOVE_DEINTERLEAVE + walk.rows
    if 1 < to_row == walk.columns == table[across + SIZE] <= MAX_CHANNELS:
        return records.MOVE_INTERLEAVE + walk.columns
    in_lanes = min(walk.rows, walk.columns) * width >= abi.LANE
    return records.MOVE_TRANSPOSE if column_step and in_lanes else records.MOVE_GATHER


@njit(**KERNEL)
def _finished(args: Words, walk: Walk, units: int, traffic: int, large: bool) -> int:
    """Choose the movers, lay out the scratch memory, and write it all down."""
    demand, widths, nest, table = _arguments(args)
    start = cpython.new_bytes(0, records.MOVERS_AT + 8 * demand.operands)
    if not start:
        return 0
    at, is_copy = cpython.bytes_address(start), demand.method == records.COPYING
    buffers = demand.buffers + (walk.streaming == records.STREAM_FROM_BUFFER)
    for k in range(demand.operands):
        mover = records.MOVE_NOT
        if k < nest.operands:
            mover = _mover(walk, table, STRIDES + nest.operands, k, widths[k], is_copy, large)
        if not k and mover > records.MOVE_DEINTERLEAVE and demand.method == records.COMPUTING:
            mover += (
                records.MOVE_INTERLEAVE - records.MOVE_DEINTERLEAVE
            )  # the output moves the other way
        elif not k:
            mover = min(mover, records.MOVE_GATHER)
        words(at + records.MOVERS_AT)[k] = mover
        buffers += mover != records.MOVE_NOT and not is_copy
    buffer_bytes = walk.columns * walk.rows * demand.widest + LINE - 1 & -LINE
    windows_at = walk.state_bytes + buffers * buffer_bytes
    scratch = (
        windows_at + records.WINDOW_BYTES * (demand.operands + buffers) + records.ODOMETER_BYTES
    )
    if scratch > abi.MAX_SCRATCH:
        cpython.release(start)
        return cpython.new_bytes(0, 0)
    store_fields(at, Head(units, demand.task, traffic, scratch))
    store_fields(at + abi.PARAMS_AT, records.Scratch(demand.operands, buffer_bytes, windows_at))
    store_fields(at + records.WALK_AT, walk)
    return start


@njit(forceinline=True, **KERNEL)
def _arguments(args: Words) -> tuple[Demand, Words, Header, Words]:
    demand, nest = cpython.bytes_address(args[0]), cpython.bytes_address(args[1])
    widths, table = words(demand + records.DEMAND_BYTES), words(nest + HEADER_BYTES)
    return fields(Demand, demand), widths, fields(Header, nest), table


@helper
def _blocks(size: int, length: int) -> int:
    return (size + length - 1) // length


@registered()
@njit(**KERNEL)
def choose_blocks(_: int, args: Words, nargs: int) -> int:
    """For elementwise ops, copies and gathers. A block's columns are dimension 0."""
    demand, widths, nest, table = _arguments(args)
    pitch, width, traffic = STRIDES + nest.operands, demand.width, demand.traffic
    across, down, row_dim = table[SIZE], table[pitch + SIZE], 1
    in_rows = nest.pattern <= Pattern.ROWS.value or demand.method >= records.GATHERING
    in_runs = table[STRIDES] == table[STRIDES + 1] == 1 and demand.method == records.COPYING
    budget, effort = BLOCK_BYTES // width, 1
    if demand.method == records.GATHERING:
        in_runs = table[STRIDES] == table[STRIDES + 1] == 1 and table[STRIDES + 2] == 0
        traffic, effort = (traffic, 1) if in_runs else (traffic + demand.index_traffic, 2)
        # Short turns on a long row keep memory busy with the indices and the output at once.
        budget = budget * (16 if in_runs else 1 if across >= budget // 2 else width) // 4

    if demand.method == records.COMPUTING and nest.numel >= _BEYOND_CACHE:
        traffic = 0
        for k in range(nest.operands):
            traffic += widths[k] * _is_read_once(nest, table, k)

    if across * down < (_SMALL_BLOCK if in_rows else _SMALL_BLOCK // 4):
        # It would not repay its overhead: take the first longer dimension for its rows.
        for dim in range(2, nest.ndim):
            size = table[row_dim * pitch + SIZE]
            longer = table[dim * pitch + SIZE] > size and across * size < _SMALL_BLOCK
            row_dim = dim if longer else row_dim
        row_dim = row_dim if table[row_dim * pitch + SIZE] >= 2 * down else 1
    if row_dim > 1:
        down = table[row_dim * pitch + SIZE]
        columns, rows = across, min(down, 4 * _SMALL_BLOCK // across, 128)
    else:
        columns = min(across, budget)
        if not in_rows:
            budget = budget if down <= MAX_CHANNELS else _TILE_BYTES // width
            columns = min(across, max(budget // down & -LINE, _TILE_COLUMNS))
        rows = budget // columns
        rows = min(down, rows & -LINE if rows > LINE else rows)

    row_bytes, streaming = columns * demand.out_width, records.STREAM_NEVER
    whole_rows = row_bytes >= _LONG_ROW_BYTES or table[row_dim * pitch + STRIDES] == columns
    if table[STRIDES] == 1 and whole_rows and nest.numel > _TINY:
        mostly_lines = row_bytes >= 8 * _LONG_ROW_BYTES or row_bytes % LINE == 0
        streaming = (
            records.STREAM_BY_STEP if in_runs and mostly_lines else records.STREAM_FROM_BUFFER
        )
    units = _blocks(across, columns) * _blocks(down, rows) * (nest.numel // (across * down))
    walk = Walk(columns, rows, 0, row_dim, streaming, 0, 0, 0, effort)
    return _finished(args, walk, units, traffic * effort, nest.numel > _TINY)


@helper
def _rows_beside(nest: Header, table: Words, column_dim: int) -> int:
    """The dimension of a block's rows. Either it or that of the columns runs along the lines."""
    pitch, row_dim = STRIDES + nest.operands, int(column_dim == 0)
    for dim in range(nest.ndim if column_dim < nest.depth else 0):
        if dim != column_dim and table[dim * pitch + SPEED] < table[row_dim * pitch + SPEED]:
            row_dim = dim
    return row_dim


@njit(forceinline=True, **KERNEL)
def _column_dim(demand: Demand, nest: Header, table: Words) -> int:
    """The fastest dimension, unless that is too short and another is longer."""
    pitch, fastest, longest = STRIDES + nest.operands, 0, 0
    for dim in range(1, nest.ndim):
        speed = table[dim * pitch + SPEED]
        gain = min(table[dim * pitch], _SHORT_ROW) - min(table[longest * pitch], _SHORT_ROW)
        fastest = dim if speed < table[fastest * pitch + SPEED] else fastest
        if gain > 0 or (gain == 0 and speed < table[longest * pitch + SPEED]):
            longest = dim
    size, is_along = table[fastest * pitch + SIZE], fastest < nest.depth
    short = size < (demand.short_line if is_along else demand.few_lines)
    if size * table[_rows_beside(nest, table, fastest) * pitch + SIZE] < _SMALL_BLOCK // 2:
        short = size < (_SHORT_ROW if is_along else _FEW_LINES)
    return longest if short and table[longest * pitch + SIZE] >= 2 * size else fastest


@registered(ops=("scatter", *REDUCTIONS))
@njit(**KERNEL)
def choose_lines(_: int, args: Words, nargs: int) -> int:
    """Along axes, whose elements form a line for each element of a reduction's result."""
    demand, widths, nest, table = _arguments(args)
    pitch, method, width = STRIDES + nest.operands, demand.method, demand.width
    inner_dims = nest.ndim - demand.outer_dims
    inner = Header(nest.pattern, nest.numel, inner_dims, nest.depth, nest.operands)
    column_dim = _column_dim(demand, inner, table)
    row_dim = _rows_beside(inner, table, column_dim)
    across, down = table[column_dim * pitch + SIZE], table[row_dim * pitch + SIZE]
    side_by_side = column_dim >= nest.depth
    in_rows, direct = True, not demand.buffers and method != records.NORMALISING
    for k in range(1, nest.operands):
        if widths[k]:
            in_rows &= 0 <= table[column_dim * pitch + STRIDES + k] <= 1
            direct &= table[column_dim * pitch + STRIDES + k] == 1
    budget = (_DIRECT_BYTES if direct else _BUFFERED_BYTES) // width

    if method == records.SCATTERING:
        columns = min(across, budget) if side_by_side else across
        rows = min(down, _DIRECT_BYTES // columns or 1)
    elif method == records.NORMALISING and side_by_side:
        if down * _FEW_LINES * width > _WHOLE_LINES_BYTES and nest.numel >= records.SMALL:
            return cpython.new_bytes(0, 0)  # the lines are too long to stay in the cache
        columns = min(_WHOLE_LINES_BYTES // width // down, budget // 8) & -_FEW_LINES
        columns, rows = min(across, max(columns, _FEW_LINES)), down
    elif method == records.NORMALISING:
        columns, rows = across, min(down, budget // across or 1, _MOST_LINES)
    elif side_by_side:
        columns = min(across, _MOST_LINES if direct else budget // min(down, 8), _MOST_LINES)
        rows = min(down, max(budget // columns & -8, 8))
    else:
        columns = min(across, budget if in_rows else max(budget // down & -64, 128))
        rows = min(down, budget // columns, _MOST_LINES)

    blocks = groups = length = parts = 1
    for dim in range(nest.ndim):
        size = table[dim * pitch + SIZE]
        count = _blocks(size, columns if dim == column_dim else rows if dim == row_dim else 1)
        if dim < nest.depth:
            blocks, length = blocks * count, length * size
        else:
            groups *= count
    lines = columns if side_by_side else rows if row_dim >= nest.depth else 1
    traffic = demand.traffic * (length if method == records.REDUCING else 1)
    if method == records.REDUCING and groups < _ENOUGH_UNITS and nest.numel >= records.SMALL:
        most = min(traffic * lines // _PART_BYTES, length // _PART_LENGTH, blocks)
        parts = max(min(_blocks(_ENOUGH_UNITS, groups), most) & -2, 1)
    traffic += _LINE_TRAFFIC if method == records.REDUCING and not side_by_side else 0
    state_bytes = max(min(lines, _MOST_LINES), 8) * STATE_BYTES + LINE - 1 & -LINE
    walk = Walk(
        columns, rows, column_dim, row_dim, records.STREAM_NEVER, blocks, parts, state_bytes, 1
    )
    return _finished(args, walk, groups * parts, traffic, across * down > _TINY)
