"""The tasks that walk their operands in blocks, and run a routine's steps on each block.

The first windows are the operands' current blocks, and the buffers come after them. One more is
spare, for an output on its way past the cache.
"""

from typing import NamedTuple

from numba import njit

from ...._core.integers import ceil_div
from ...._jit.codegen import machine
from ...._jit.codegen.machine import KERNEL, Block, Words, address_of, call, fields, windows, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._scalar.reductions import REDUCTIONS
from ..movement.contiguous_copy import stream_bytes
from ..runtime.abi import LINE, OPERANDS_AT, PARAMS_AT, Job
from ..simd.moves import prefetch
from . import records
from .nests import header_of, size_of, stride_of
from .records import Parts, Routine, Scratch, Step, Walk, Window

_STREAM_PIECE_BYTES = 512
"""The bytes that are streamed out between prefetches."""


class Program(NamedTuple):
    """Where the parts of a walk's program are."""

    operands: int
    """How many there are."""
    routine: int
    nest: int


@inlined
def _read_program(job: int) -> tuple[Walk, Program]:
    start = fields(Job, job).program
    operands = fields(Scratch, start + PARAMS_AT).operands
    routine = start + records.MOVERS_AT + 8 * operands
    nest = routine + fields(Routine, routine).nbytes
    return fields(Walk, start + records.WALK_AT), Program(operands, routine, nest)


@inlined
def _address(job: int, operand: int) -> int:
    return words(job + OPERANDS_AT)[operand]


@inlined
def _width(program: Program, window: int) -> int:
    return words(program.routine + records.ROUTINE_BYTES)[window]


@machine.helper
def _stream_out(block: Block, buffer: Window, inputs: int, rows: int, columns: int) -> None:
    """Copy a block from a buffer to the output, past the cache.

    Memory would meanwhile have nothing to read. So where an input's block has no gaps, as much as
    follows it is prefetched, at the same pace: that is likely to be its next block.
    """
    dst, dst_pitch, _ = block[0]
    src, src_pitch, width = buffer
    runs, run_bytes = rows, columns * width
    if dst_pitch == src_pitch == run_bytes:
        runs, run_bytes = 1, rows * run_bytes
    share_per_byte = 1 / (runs * run_bytes)
    done = 0
    for run in range(runs):
        target = dst + run * dst_pitch
        offset = 0
        while offset < run_bytes:
            piece = min(_STREAM_PIECE_BYTES - (target + offset & LINE - 1), run_bytes - offset)
            for k in range(1, inputs + 1):
                address, row_stride, column_stride = block[k]
                span = max(row_stride * rows if rows > 1 else 0, column_stride * columns)
                closest = min(abs(column_stride), abs(row_stride) if rows > 1 else 16)
                if span <= rows * columns * closest:
                    first = address + span + int(done * share_per_byte * span)
                    for line in range(first, first + int(piece * share_per_byte * span), LINE):
                        prefetch(line)
            stream_bytes(target + offset, src + run * src_pitch + offset, piece, 0)
            offset += piece
            done += piece


@machine.helper
def _run_steps(
    program: Program, block: Block, unchanged: Words, rows: int, columns: int, streaming: int
) -> int:
    """Run the steps on one block. The buffers of an operand that is `unchanged` are up to date."""
    spare, steps, _ = fields(Routine, program.routine)
    arguments = windows(address_of(block, spare + 1))
    out = block[0]
    if streaming == records.STREAM_FROM_BUFFER:
        block[0] = block[spare]

    failed = 0
    at = program.routine + records.ROUTINE_BYTES + 8 * spare
    for remaining in range(steps, 0, -1):
        step = fields(Step, at)
        wanted = words(at + records.STEP_BYTES)
        if not unchanged[step.source]:
            is_one_run = True
            for k in range(step.windows):
                arguments[k] = _, row_stride, column_stride = block[wanted[k]]
                is_one_run &= row_stride == column_stride * columns
            height, length = (1, rows * columns) if is_one_run else (rows, columns)
            stream = remaining == 1 and streaming == records.STREAM_BY_STEP
            failed |= call(step.kernel, address_of(arguments, 0), height, length, stream)
        at = address_of(wanted, step.windows)

    if streaming == records.STREAM_FROM_BUFFER:
        buffer, block[0] = block[0], out
        _stream_out(block, buffer, program.operands - 1, rows, columns)
    return failed


@njit(**KERNEL)
def _lay_out_scratch(job: int, scratch: int) -> tuple[Block, Words, int]:
    """Place the buffers. Give the windows, each operand's flag `unchanged`, and how to stream."""
    walk, program = _read_program(job)
    layout = fields(Scratch, fields(Job, job).program + PARAMS_AT)
    spare = fields(Routine, program.routine).windows
    block = windows(scratch + layout.windows_at)
    buffer = scratch + walk.state_bytes
    for k in range(program.operands, spare + 1):
        width = _width(program, k % spare)  # the spare window is as wide as the output
        block[k] = buffer, walk.columns * width, width
        buffer += layout.buffer_bytes if width else 0

    unchanged = words(address_of(block, 2 * spare + 1))  # after the room for a step's arguments
    streaming = walk.streaming if fields(Job, job).stream >= walk.effort else records.STREAM_NEVER
    for k in range(program.operands):
        unchanged[k] = 0
        if k and _address(job, k) == _address(job, 0):
            streaming = records.STREAM_NEVER  # in place, the output's lines are in the cache anyway
    return block, unchanged, streaming


@registered()
@njit(**KERNEL)
def walk_flat(job: int, start: int, stop: int, scratch: int) -> int:
    """The task for operands that are each contiguous or one value. Units are elements."""
    walk, program = _read_program(job)
    routine = fields(Routine, program.routine)
    block, unchanged, streaming = _lay_out_scratch(job, scratch)
    length = walk.columns
    # If all the other steps only repeat one value, a short buffer of it serves as row after row.
    in_rows = walk.rows > 1 and streaming == records.STREAM_NEVER
    if streaming == records.STREAM_FROM_BUFFER:
        length //= 2  # shorter turns keep memory busy reading and writing at once
    elif routine.steps == 1:
        length = stop - start
    elif in_rows:
        length //= 4
        for k in range(program.operands, routine.windows):
            buffer, _, width = block[k]
            block[k] = buffer, 0, width

    failed = 0
    rows = 1
    while start < stop:
        for k in range(program.operands):
            stride = stride_of(program.nest, 0, k) * _width(program, k)
            block[k] = _address(job, k) + start * stride, length * stride, stride
        failed |= _run_steps(program, block, unchanged, rows, min(length, stop - start), streaming)
        for k in range(program.operands):
            unchanged[k] = stride_of(program.nest, 0, k) == 0
        start += rows * length
        rows = max((stop - start) // length, 1) if in_rows else 1
    return failed


@inlined
def _seek(walk: Walk, nest: int, odometer: Words, number: int) -> None:
    """Set the odometer to a block. It has a position for each dimension, and then their steps."""
    ndim = header_of(nest).ndim
    for dim in range(ndim):
        extent = walk.columns if dim == walk.column_dim else walk.rows if dim == walk.row_dim else 1
        odometer[dim] = 0
        odometer[ndim + dim] = extent
        if number:
            blocks = ceil_div(size_of(nest, dim), extent)
            odometer[dim] = number % blocks * extent
            number //= blocks


@inlined
def _advance(nest: int, odometer: Words) -> None:
    ndim = header_of(nest).ndim
    for dim in range(ndim):
        odometer[dim] += odometer[ndim + dim]
        if odometer[dim] < size_of(nest, dim):
            break
        odometer[dim] = 0


@inlined
def _place_windows(
    job: int, odometer: Words, block: Block, unchanged: Words, last_shape: tuple[int, int]
) -> tuple[int, int]:
    """Put the operands' windows on the current block, and give its rows and columns.

    An operand that the nest does not know stays where it is.
    """
    walk, program = _read_program(job)
    nest = program.nest
    header = header_of(nest)
    columns = min(walk.columns, size_of(nest, walk.column_dim) - odometer[walk.column_dim])
    rows = min(walk.rows, size_of(nest, walk.row_dim) - odometer[walk.row_dim])
    for k in range(header.operands):
        width = _width(program, k)
        offset = 0
        for dim in range(header.ndim):
            offset += odometer[dim] * stride_of(nest, dim, k)
        address = _address(job, k) + offset * width
        unchanged[k] = k > 0 and last_shape == (rows, columns) and address == block[k][0]
        row_stride = stride_of(nest, walk.row_dim, k) * width
        block[k] = address, row_stride, stride_of(nest, walk.column_dim, k) * width
    for k in range(header.operands, program.operands):
        block[k] = _address(job, k), 0, 0
    return rows, columns


@registered()
@njit(**KERNEL)
def walk_blocks(job: int, start: int, stop: int, scratch: int) -> int:
    """The task for any strides. Units are blocks."""
    walk, program = _read_program(job)
    block, unchanged, streaming = _lay_out_scratch(job, scratch)
    odometer = words(address_of(unchanged, program.operands))
    _seek(walk, program.nest, odometer, start)
    failed = rows = columns = 0
    for _ in range(start, stop):
        rows, columns = _place_windows(job, odometer, block, unchanged, (rows, columns))
        failed |= _run_steps(program, block, unchanged, rows, columns, streaming)
        _advance(program.nest, odometer)
    return failed


@inlined
def _parts_of(job: int, program: Program) -> Parts:
    return fields(Parts, job + OPERANDS_AT + 8 * program.operands)


@registered(ops=("scatter", *REDUCTIONS))
@njit(**KERNEL)
def walk_lines(job: int, start: int, stop: int, scratch: int) -> int:
    """The task along axes. A unit is the blocks along a group of lines, or a part of them.

    Whichever thread finishes a group's last part merges them all, always in the same order.
    """
    walk, program = _read_program(job)
    blocks, parts = walk.blocks, walk.parts
    state_window, phase_window = program.operands, program.operands + 1
    block, unchanged, _ = _lay_out_scratch(job, scratch)
    odometer = words(address_of(unchanged, program.operands))
    depth = header_of(program.nest).depth
    line_per_row, line_per_column = int(walk.row_dim >= depth), int(walk.column_dim >= depth)
    _seek(walk, program.nest, odometer, start // parts * blocks + start % parts * blocks // parts)
    failed = rows = columns = 0
    for unit in range(start, stop):
        states = scratch
        count = blocks
        if parts > 1:
            part = unit % parts
            states = _parts_of(job, program).states + unit * walk.state_bytes
            count = (part + 1) * blocks // parts - part * blocks // parts
        block[state_window] = states, line_per_row, line_per_column
        for k in range(count):
            rows, columns = _place_windows(job, odometer, block, unchanged, (rows, columns))
            is_last = k + 1 == count and parts == 1
            block[phase_window] = (
                records.PHASE_FIRST * (k == 0) + records.PHASE_LAST * is_last,
                0,
                0,
            )
            failed |= _run_steps(program, block, unchanged, rows, columns, records.STREAM_NEVER)
            _advance(program.nest, odometer)
        if parts == 1:
            continue
        if (
            machine.atomic_add(words(_parts_of(job, program).counters), unit // parts, 1) + 1
            == parts
        ):
            first_states = states - unit % parts * walk.state_bytes
            block[state_window] = first_states, line_per_row, line_per_column
            block[phase_window] = records.PHASE_MERGE + records.PHASE_LAST, parts, walk.state_bytes
            _run_steps(program, block, unchanged, rows, columns, records.STREAM_NEVER)
    return failed
