"""Choose how a walk cuts a loop nest into blocks, and how each operand's block gets into rows.

The kernel is a CPython function `choose((demand, routine_for), nest)`, which gives the program of a
walk. `routine_for` gives the packed routine for a table of movers. There are no bytes if the
scratch memory would not do.
"""

from numba import njit

from ...._core.integers import ceil_div, round_up
from ...._jit.codegen import cpython
from ...._jit.codegen.machine import (
    KERNEL,
    Words,
    address_of,
    fields,
    helper,
    stack,
    store_fields,
    words,
)
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._planner.nest import HEADER_BYTES, MAX_CHANNELS, STRIDES, Pattern
from ..runtime import abi
from ..runtime.abi import LINE, Head
from . import records
from .nests import header_of, size_of, stride_of
from .records import BLOCK_BYTES, Demand, Walk

SHUFFLE_FROM_ELEMENTS = 1024
"""Up to this many elements only the general movers are used, so a new shape never compiles."""
SMALL_BLOCK = 256
"""A block of fewer elements does not repay the cost of visiting it."""
SHORT_ROW = 32
"""Rows of fewer elements are buffered together, so that a vector loop has something to work on."""
_TILE_BYTES = 32 << 10
"""The size of a block that some operand enters transposed."""
_LEAST_TILE_COLUMNS = 128
_COUNT_TRAFFIC_FROM_ELEMENTS = 1 << 21
"""From so many elements, traffic decides whether to stream, and a broadcast operand adds none."""
_STREAM_FROM_ROW_BYTES = 256
"""Shorter rows are buffered together before they are streamed out."""
_OUT, _SOURCE = range(2)
"""The operands of a copy."""


@inlined
def read_arguments(args: Words) -> tuple[Demand, Words, int]:
    """The demand, the operands' widths that follow it, and the nest."""
    demand = cpython.bytes_address(cpython.tuple_item(args[0], 0))
    widths = words(demand + records.DEMAND_BYTES)
    return fields(Demand, demand), widths, cpython.bytes_address(args[1])


@njit(**KERNEL)
def _choose_mover(
    walk: Walk, nest: int, operand: int, width: int, to_output: bool, is_large: bool
) -> int:
    """What brings an operand's block into rows: those of a buffer, or of the output itself."""
    column_stride = stride_of(nest, walk.column_dim, operand)
    row_stride = stride_of(nest, walk.row_dim, operand)
    if not width or (column_stride == 1 and (walk.parts or not is_large)):
        return records.MOVE_NOT

    all_columns, all_rows = size_of(nest, walk.column_dim), size_of(nest, walk.row_dim)
    target_pitch = stride_of(nest, walk.row_dim, _OUT) if to_output else walk.columns
    target_has_rows = stride_of(nest, walk.column_dim, _OUT) == 1 or not to_output
    may_shuffle = is_large and width <= 8 and target_has_rows
    in_pixels = may_shuffle and target_pitch == all_columns == records.RGB
    if in_pixels and abs(column_stride) == 1 and row_stride == -column_stride * records.RGB:
        return records.MOVE_MIRROR
    if column_stride == 1:
        is_short = walk.columns < SHORT_ROW and walk.rows > 1 and row_stride != walk.columns
        return records.MOVE_GATHER if is_short else records.MOVE_NOT
    if column_stride == 0 and walk.columns >= SHORT_ROW:
        return records.MOVE_REPEAT
    if row_stride != 1 or not may_shuffle:
        return records.MOVE_GATHER
    if 1 < column_stride == walk.rows == all_rows <= MAX_CHANNELS:
        return records.MOVE_DEINTERLEAVE + walk.rows
    if 1 < target_pitch == walk.columns == all_columns <= MAX_CHANNELS:
        return records.MOVE_INTERLEAVE + walk.columns
    fills_lanes = min(walk.rows, walk.columns) * width >= abi.LANE
    return records.MOVE_TRANSPOSE if column_stride and fills_lanes else records.MOVE_GATHER


@helper
def _join(movers: int, mover_bytes: int, routine: int, nest: int) -> int:
    """A program that lacks only its first three records."""
    steps = cpython.bytes_address(routine)
    step_bytes, header = fields(records.Routine, steps).nbytes, header_of(nest)
    nest_bytes = HEADER_BYTES + 8 * header.ndim * (STRIDES + header.operands)
    program = cpython.new_bytes(0, records.MOVERS_AT + mover_bytes + step_bytes + nest_bytes)
    if program:
        at = cpython.bytes_address(program) + records.MOVERS_AT
        for source, nbytes in (movers, mover_bytes), (steps, step_bytes), (nest, nest_bytes):
            for k in range(nbytes // 8):
                words(at)[k] = words(source)[k]
            at += nbytes
    return program


@njit(**KERNEL)
def write_program(args: Words, walk: Walk, units: int, traffic: int, is_large: bool) -> int:
    """Choose the movers, lay out the scratch memory, and give the program as a bytes object."""
    demand, widths, nest = read_arguments(args)
    movers = stack(1)
    movers[0] = cpython.new_bytes(0, 8 * demand.operands)
    if not movers[0]:
        return 0
    table = cpython.bytes_address(movers[0])
    is_copy = demand.method == records.COPYING
    buffers = demand.buffers + (walk.streaming == records.STREAM_FROM_BUFFER)
    for k in range(demand.operands):
        mover = records.MOVE_NOT
        if k < header_of(nest).operands:
            mover = _choose_mover(walk, nest, k, widths[k], is_copy, is_large)
        if k == _OUT and mover > records.MOVE_DEINTERLEAVE and demand.method == records.COMPUTING:
            # The output moves the other way.
            mover += records.MOVE_INTERLEAVE - records.MOVE_DEINTERLEAVE
        elif k == _OUT:
            mover = min(mover, records.MOVE_GATHER)
        words(table)[k] = mover
        buffers += mover != records.MOVE_NOT and not is_copy

    buffer_bytes = round_up(walk.columns * walk.rows * demand.widest, LINE)
    windows_at = walk.state_bytes + buffers * buffer_bytes
    window_bytes = records.WINDOW_BYTES * (demand.operands + buffers)
    scratch = windows_at + window_bytes + records.ODOMETER_BYTES
    if scratch > abi.MAX_SCRATCH:
        cpython.release(movers[0])
        return cpython.new_bytes(0, 0)
    routine = cpython.call(cpython.tuple_item(args[0], 1), address_of(movers, 0), 1, 0)
    program = _join(table, 8 * demand.operands, routine, nest) if routine else 0
    cpython.release(routine)
    cpython.release(movers[0])
    if program:
        at = cpython.bytes_address(program)
        store_fields(at, Head(units=units, task=demand.task, traffic=traffic, scratch=scratch))
        store_fields(at + abi.PARAMS_AT, records.Scratch(demand.operands, buffer_bytes, windows_at))
        store_fields(at + records.WALK_AT, walk)
    return program


@helper
def _is_read_once(nest: int, operand: int) -> bool:
    """Whether an operand is hardly broadcast, so that it must come from memory."""
    repeats = 1
    for dim in range(header_of(nest).ndim):
        repeats *= 1 if stride_of(nest, dim, operand) else size_of(nest, dim)
    return repeats < 4


@helper
def _longer_row_dim(nest: int) -> int:
    """The first dimension that makes a small block worth its overhead, or else dimension 1."""
    row_dim = 1
    for dim in range(2, header_of(nest).ndim):
        rows = size_of(nest, row_dim)
        if size_of(nest, dim) > rows and size_of(nest, 0) * rows < SMALL_BLOCK:
            row_dim = dim
    return row_dim if size_of(nest, row_dim) >= 2 * size_of(nest, 1) else 1


@registered()
@njit(**KERNEL)
def choose_blocks(_: int, args: Words, nargs: int) -> int:
    """For elementwise ops, copies and gathers. A block's columns are dimension 0."""
    demand, widths, nest = read_arguments(args)
    header = header_of(nest)
    all_columns = size_of(nest, 0)
    in_rows = header.pattern <= Pattern.ROWS.value or demand.method >= records.GATHERING
    has_runs = stride_of(nest, 0, _OUT) == stride_of(nest, 0, _SOURCE) == 1
    copies_runs = has_runs and demand.method == records.COPYING
    budget = BLOCK_BYTES // demand.width
    traffic = demand.traffic
    if demand.method == records.COMPUTING and header.numel >= _COUNT_TRAFFIC_FROM_ELEMENTS:
        traffic = 0
        for k in range(header.operands):
            traffic += widths[k] * _is_read_once(nest, k)

    is_small = all_columns * size_of(nest, 1) < (SMALL_BLOCK if in_rows else SMALL_BLOCK // 4)
    row_dim = _longer_row_dim(nest) if is_small else 1
    all_rows = size_of(nest, row_dim)
    if row_dim > 1:
        columns = all_columns
        rows = min(all_rows, 4 * SMALL_BLOCK // columns, 128)
    else:
        columns = min(all_columns, budget)
        if not in_rows:
            budget = budget if all_rows <= MAX_CHANNELS else _TILE_BYTES // demand.width
            columns = min(all_columns, max(budget // all_rows & -LINE, _LEAST_TILE_COLUMNS))
        rows = budget // columns
        rows = min(all_rows, rows & -LINE if rows > LINE else rows)

    is_large = header.numel > SHUFFLE_FROM_ELEMENTS
    row_bytes = columns * demand.out_width
    has_long_runs = row_bytes >= _STREAM_FROM_ROW_BYTES or stride_of(nest, row_dim, _OUT) == columns
    streaming = records.STREAM_NEVER
    if is_large and has_long_runs and stride_of(nest, 0, _OUT) == 1:
        mostly_lines = row_bytes >= 8 * _STREAM_FROM_ROW_BYTES or row_bytes % LINE == 0
        by_step = copies_runs and mostly_lines
        streaming = records.STREAM_BY_STEP if by_step else records.STREAM_FROM_BUFFER

    matrices = header.numel // (all_columns * all_rows)
    units = ceil_div(all_columns, columns) * ceil_div(all_rows, rows) * matrices
    walk = Walk(
        columns=columns,
        rows=rows,
        column_dim=0,
        row_dim=row_dim,
        streaming=streaming,
        blocks=0,
        parts=0,
        state_bytes=0,
        effort=1,
    )
    return write_program(args, walk, units, traffic, is_large)
