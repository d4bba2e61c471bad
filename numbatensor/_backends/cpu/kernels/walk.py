"""Tasks that walk their operands in blocks and run a list of steps on each block.

An op's loop is compiled for contiguous rows of one dtype only. Where an operand is anything else
(transposed, broadcast, of another dtype), earlier steps bring its block into a *stage*: a buffer
that stays in the cache. So every op gets tiling, broadcasting and promotion from the same few
kernels, and no layout costs a compilation.

Windows 0 to `operands - 1` are the operands' current blocks, and the stages come after them.
"""

from numba import njit

from ...._jit.codegen.machine import (
    KERNEL,
    Block,
    Words,
    address_of,
    atomic_add,
    call,
    windows,
    words,
)
from ..abi import (
    BLOCK_COLUMNS,
    BLOCK_ROWS,
    JOB_OPERANDS,
    JOB_PROGRAM,
    JOB_STREAM,
    LINES_BLOCKS,
    LINES_COLUMN_DIM,
    LINES_DEPTH,
    LINES_PARTS,
    LINES_STATE_BYTES,
    NDIM,
    PHASE_FIRST,
    PHASE_LAST,
    PHASE_MERGE,
    ROW_DIM,
    SHAPE,
    STEP_HEAD,
    STEP_KERNEL,
    STEP_SOURCE,
    STEP_WINDOWS,
    STREAM_BY_STEP,
    STREAM_FROM_STAGE,
    STREAM_NEVER,
    WALK_GEOMETRY,
    WALK_OPERANDS,
    WALK_STAGE_BYTES,
    WALK_STAGES,
    WALK_STEPS,
    WALK_STREAMING,
    WALK_WIDTHS,
)
from .contiguous_copy import stream_bytes


@njit(**KERNEL)
def _run_steps(
    program: Words, block: Block, kept: Words, rows: int, columns: int, streaming: int
) -> int:
    """Run the steps on one block. The stages of an operand marked in `kept` are up to date."""
    count = program[WALK_OPERANDS] + program[WALK_STAGES]
    out, arguments = block[0], windows(address_of(block, count))
    if streaming == STREAM_FROM_STAGE:
        block[0] = block[count - 1]

    failed = 0
    step = words(address_of(program, WALK_WIDTHS + count))
    for remaining in range(program[WALK_STEPS], 0, -1):
        if not kept[step[STEP_SOURCE]]:
            one_run = True
            for k in range(step[STEP_WINDOWS]):
                window = arguments[k] = block[step[STEP_HEAD + k]]
                one_run &= window[1] == window[2] * columns
            height, length = (1, rows * columns) if one_run else (rows, columns)
            stream = remaining == 1 and streaming == STREAM_BY_STEP
            failed |= call(step[STEP_KERNEL], address_of(arguments, 0), height, length, stream)
        step = words(address_of(step, STEP_HEAD + step[STEP_WINDOWS]))

    if streaming == STREAM_FROM_STAGE:
        stage, stage_row, width = block[0]
        block[0] = out
        if out[1] == stage_row == columns * width:
            rows, columns = 1, rows * columns
        for row in range(rows):
            stream_bytes(out[0] + row * out[1], stage + row * stage_row, columns * width)
    return failed


@njit(**KERNEL)
def _begin(job: Words, scratch: int, block_columns: int) -> tuple[Block, Words, int]:
    """Lay out the scratch memory: stages, windows, a step's arguments, then the `kept` flags."""
    program = words(job[JOB_PROGRAM])
    operands, stages = program[WALK_OPERANDS], program[WALK_STAGES]
    block = windows(scratch + stages * program[WALK_STAGE_BYTES])
    kept = words(address_of(block, 2 * (operands + stages)))
    for k in range(stages):
        width = program[WALK_WIDTHS + operands + k]
        block[operands + k] = scratch + k * program[WALK_STAGE_BYTES], block_columns * width, width

    streaming = program[WALK_STREAMING] if job[JOB_STREAM] else STREAM_NEVER
    for k in range(operands):
        kept[k] = 0
        if k and job[JOB_OPERANDS + k] == job[JOB_OPERANDS]:
            streaming = STREAM_NEVER  # in place, the output's lines are in the cache anyway
    return block, kept, streaming


@njit(**KERNEL)
def walk_flat(job: Words, start: int, stop: int, scratch: int) -> int:
    """The task for operands that are each contiguous or one value. Units are elements."""
    program = words(job[JOB_PROGRAM])
    geometry = words(address_of(program, program[WALK_GEOMETRY]))
    length = geometry[BLOCK_COLUMNS]
    block, kept, streaming = _begin(job, scratch, length)
    # If all the other steps only repeat one value, a short stage of it serves as row after row.
    in_rows = geometry[BLOCK_ROWS] > 1 and streaming == STREAM_NEVER
    if streaming == STREAM_FROM_STAGE:
        length //= 2  # shorter turns keep memory busy reading and writing at once
    elif program[WALK_STEPS] == 1:
        length = stop - start
    elif in_rows:
        length //= 4
        for k in range(program[WALK_OPERANDS], program[WALK_OPERANDS] + program[WALK_STAGES]):
            block[k] = block[k][0], 0, block[k][2]
    failed, rows = 0, 1
    while start < stop:
        for k in range(program[WALK_OPERANDS]):
            step = geometry[SHAPE + k] * program[WALK_WIDTHS + k]
            block[k] = job[JOB_OPERANDS + k] + start * step, length * step, step
        failed |= _run_steps(program, block, kept, rows, min(length, stop - start), streaming)
        for k in range(program[WALK_OPERANDS]):
            kept[k] = geometry[SHAPE + k] == 0
        start += rows * length
        rows = max((stop - start) // length, 1) if in_rows else 1
    return failed


@njit(forceinline=True, **KERNEL)
def _seek(geometry: Words, column_dim: int, position: Words, number: int) -> None:
    """Set the odometer to a block's first element. Each dimension's step follows its positions."""
    ndim = geometry[NDIM]
    for dim in range(ndim):
        extent = geometry[BLOCK_ROWS] if dim == geometry[ROW_DIM] else 1
        extent = geometry[BLOCK_COLUMNS] if dim == column_dim else extent
        position[dim], position[ndim + dim] = 0, extent
        if number:
            blocks = (geometry[SHAPE + dim] + extent - 1) // extent
            position[dim] = number % blocks * extent
            number //= blocks


@njit(forceinline=True, **KERNEL)
def _advance(geometry: Words, position: Words) -> None:
    for dim in range(geometry[NDIM]):
        position[dim] += position[geometry[NDIM] + dim]
        if position[dim] < geometry[SHAPE + dim]:
            break
        position[dim] = 0


@njit(forceinline=True, **KERNEL)
def _place(
    job: Words, column_dim: int, position: Words, block: Block, kept: Words, last: tuple[int, int]
) -> tuple[int, int]:
    """Put the operands' windows on the current block, and give its shape. `last` was the last's."""
    program = words(job[JOB_PROGRAM])
    geometry = words(address_of(program, program[WALK_GEOMETRY]))
    ndim, row_dim = geometry[NDIM], geometry[ROW_DIM]
    columns = min(geometry[BLOCK_COLUMNS], geometry[SHAPE + column_dim] - position[column_dim])
    rows = min(geometry[BLOCK_ROWS], geometry[SHAPE + row_dim] - position[row_dim])
    for k in range(program[WALK_OPERANDS]):
        strides = words(address_of(geometry, SHAPE + (k + 1) * ndim))
        offset, width = 0, program[WALK_WIDTHS + k]
        for dim in range(ndim):
            offset += position[dim] * strides[dim]
        address = job[JOB_OPERANDS + k] + offset * width
        kept[k] = k > 0 and last == (rows, columns) and address == block[k][0]
        block[k] = address, strides[row_dim] * width, strides[column_dim] * width
    return rows, columns


@njit(**KERNEL)
def walk_blocks(job: Words, start: int, stop: int, scratch: int) -> int:
    """The task for any strides. Units are blocks."""
    program = words(job[JOB_PROGRAM])
    geometry = words(address_of(program, program[WALK_GEOMETRY]))
    block, kept, streaming = _begin(job, scratch, geometry[BLOCK_COLUMNS])
    position = words(address_of(kept, program[WALK_OPERANDS]))
    _seek(geometry, 0, position, start)
    failed = rows = columns = 0
    for _ in range(start, stop):
        rows, columns = _place(job, 0, position, block, kept, (rows, columns))
        failed |= _run_steps(program, block, kept, rows, columns, streaming)
        _advance(geometry, position)
    return failed


@njit(**KERNEL)
def walk_lines(job: Words, start: int, stop: int, scratch: int) -> int:
    """The task for folds and scatters. A unit is the blocks along some lines, or a part of them.

    Parts keep their states in two more operands: slots, and counters of the parts that are done.
    Whichever thread finishes last merges them, always in the same order.
    """
    program = words(job[JOB_PROGRAM])
    geometry = words(address_of(program, program[WALK_GEOMETRY]))
    operands, column_dim = program[WALK_OPERANDS], geometry[LINES_COLUMN_DIM]
    blocks, parts, slot = geometry[LINES_BLOCKS], geometry[LINES_PARTS], geometry[LINES_STATE_BYTES]
    # The state and the phase count as the first two stages, but need no room of that size.
    stages = scratch + slot - 2 * program[WALK_STAGE_BYTES]
    block, kept, _ = _begin(job, stages, geometry[BLOCK_COLUMNS])
    position = words(address_of(kept, operands))
    # Whether the state changes from row to row, and from column to column.
    down = int(geometry[ROW_DIM] >= geometry[LINES_DEPTH])
    across = int(column_dim >= geometry[LINES_DEPTH])
    _seek(geometry, column_dim, position, start // parts * blocks + start % parts * blocks // parts)
    failed = rows = columns = 0
    for unit in range(start, stop):
        state, count = scratch, blocks
        if parts > 1:
            state, part = job[JOB_OPERANDS + operands] + unit * slot, unit % parts
            count = (part + 1) * blocks // parts - part * blocks // parts
        block[operands] = state, down, across
        for k in range(count):
            rows, columns = _place(job, column_dim, position, block, kept, (rows, columns))
            phase = PHASE_FIRST * (k == 0) + PHASE_LAST * (k + 1 == count and parts == 1)
            block[operands + 1] = phase, 0, 0
            failed |= _run_steps(program, block, kept, rows, columns, STREAM_NEVER)
            _advance(geometry, position)
        if parts > 1:
            done = atomic_add(words(job[JOB_OPERANDS + operands + 1]), unit // parts, 1) + 1
            if done == parts:
                block[operands] = state - unit % parts * slot, down, across
                block[operands + 1] = PHASE_MERGE + PHASE_LAST, parts, slot
                _run_steps(program, block, kept, rows, columns, STREAM_NEVER)
    return failed
