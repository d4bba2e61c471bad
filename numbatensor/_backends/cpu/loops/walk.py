"""Tasks that walk their operands in blocks and run a list of steps on each block.

An op's loop is compiled for contiguous rows of one dtype only. Where an operand is anything else
(transposed, broadcast, of another dtype), earlier steps bring its block into a buffer that
stays in the cache. So every op gets tiling, broadcasting and promotion from the same few
kernels, and no layout costs a compilation.

Windows 0 to `operands - 1` are the operands' current blocks, and the buffers come after them.
"""

from numba import njit

from ...._jit.codegen import machine
from ...._jit.codegen.machine import KERNEL, Block, Words, address_of, call, fields, windows, words
from ...._jit.registry import registered
from ...._planner.nest import HEADER_BYTES, SIZE, STRIDES, Header
from ...._scalar.reductions import REDUCTIONS
from ..movement.contiguous_copy import stream_bytes
from ..runtime import abi
from ..runtime.abi import LINE, OPERANDS_AT, Job
from ..simd.moves import prefetch
from . import records
from .records import Routine, Scratch, Step, Walk

_PIECE = 512
"""Bytes that are streamed out between prefetches."""


@njit(forceinline=True, **KERNEL)
def _parts(job: int) -> tuple[Walk, int, int, int]:
    """A program's walk, its number of operands, and the addresses of its routine and its nest."""
    program = fields(Job, job).program
    operands = fields(Scratch, program + abi.PARAMS_AT).operands
    routine = program + records.MOVERS_AT + 8 * operands
    nest = routine + fields(Routine, routine).nbytes
    return fields(Walk, program + records.WALK_AT), operands, routine, nest


@machine.helper
def _stream_out(
    block: Block, buffer: tuple[int, int, int], inputs: int, rows: int, columns: int
) -> None:
    """Copy a block from a buffer to the output, past the cache.

    Memory would meanwhile have nothing to read. So where an input's block has no gaps, as much as
    follows it is prefetched, at the same pace: that is likely to be its next block.
    """
    (dst, dst_row, _), (src, src_row, width) = block[0], buffer
    runs, size = rows, columns * width
    if dst_row == src_row == size:
        runs, size = 1, rows * size
    done, share = 0, 1 / (runs * size)
    for run in range(runs):
        to, at = dst + run * dst_row, 0
        while at < size:
            piece = min(_PIECE - (to + at & LINE - 1), size - at)
            for k in range(1, inputs + 1):
                address, down, across = block[k]
                span = max(down * rows if rows > 1 else 0, across * columns)
                if span <= rows * columns * min(abs(across), abs(down) if rows > 1 else 16):
                    first = address + span + int(done * share * span)
                    for line in range(first, first + int(piece * share * span), LINE):
                        prefetch(line)
            stream_bytes(to + at, src + run * src_row + at, piece, 0)
            at, done = at + piece, done + piece


@machine.helper
def _run_steps(
    routine: int, block: Block, operands: int, kept: Words, rows: int, columns: int, streaming: int
) -> int:
    """Run the steps on one block. The buffers of an operand marked in `kept` are up to date."""
    spare, steps, _ = fields(Routine, routine)
    out, arguments = block[0], windows(address_of(block, spare + 1))
    if streaming == records.STREAM_FROM_BUFFER:
        block[0] = block[spare]

    failed, at = 0, routine + records.ROUTINE_BYTES + 8 * spare
    for remaining in range(steps, 0, -1):
        step, wanted = fields(Step, at), words(at + records.STEP_BYTES)
        if not kept[step.source]:
            one_run = True
            for k in range(step.windows):
                window = arguments[k] = block[wanted[k]]
                one_run &= window[1] == window[2] * columns
            height, length = (1, rows * columns) if one_run else (rows, columns)
            stream = remaining == 1 and streaming == records.STREAM_BY_STEP
            failed |= call(step.kernel, address_of(arguments, 0), height, length, stream)
        at = address_of(wanted, step.windows)

    if streaming == records.STREAM_FROM_BUFFER:
        buffer, block[0] = block[0], out
        _stream_out(block, buffer, operands - 1, rows, columns)
    return failed


@njit(**KERNEL)
def _begin(job: int, scratch: int) -> tuple[Block, Words, int]:
    """Lay out the buffers, and after them the windows, a step's arguments and the `kept` flags."""
    walk, operands, routine, _ = _parts(job)
    layout = fields(Scratch, fields(Job, job).program + abi.PARAMS_AT)
    spare, widths = fields(Routine, routine).windows, words(routine + records.ROUTINE_BYTES)
    block, buffer = windows(scratch + layout.windows_at), scratch + walk.state_bytes
    for k in range(operands, spare + 1):
        width = widths[k % spare]
        block[k] = buffer, walk.columns * width, width
        buffer += layout.buffer_bytes if width else 0

    kept = words(address_of(block, 2 * spare + 1))
    streaming = walk.streaming if fields(Job, job).stream >= walk.effort else records.STREAM_NEVER
    for k in range(operands):
        kept[k] = 0
        if k and words(job + OPERANDS_AT)[k] == words(job + OPERANDS_AT)[0]:
            streaming = records.STREAM_NEVER  # in place, the output's lines are in the cache anyway
    return block, kept, streaming


@registered()
@njit(**KERNEL)
def walk_flat(job: int, start: int, stop: int, scratch: int) -> int:
    """The task for operands that are each contiguous or one value. Units are elements."""
    walk, operands, routine, nest = _parts(job)
    strides, widths = (
        words(nest + HEADER_BYTES + 8 * STRIDES),
        words(routine + records.ROUTINE_BYTES),
    )
    (block, kept, streaming), length = _begin(job, scratch), walk.columns
    # If all the other steps only repeat one value, a short buffer of it serves as row after row.
    in_rows = walk.rows > 1 and streaming == records.STREAM_NEVER
    if streaming == records.STREAM_FROM_BUFFER:
        length //= 2  # shorter turns keep memory busy reading and writing at once
    elif fields(Routine, routine).steps == 1:
        length = stop - start
    elif in_rows:
        length //= 4
        for k in range(operands, fields(Routine, routine).windows):
            block[k] = block[k][0], 0, block[k][2]
    failed, rows = 0, 1
    while start < stop:
        for k in range(operands):
            step = strides[k] * widths[k]
            block[k] = words(job + OPERANDS_AT)[k] + start * step, length * step, step
        failed |= _run_steps(
            routine, block, operands, kept, rows, min(length, stop - start), streaming
        )
        for k in range(operands):
            kept[k] = strides[k] == 0
        start += rows * length
        rows = max((stop - start) // length, 1) if in_rows else 1
    return failed


@njit(forceinline=True, **KERNEL)
def _dimension(nest: int, dim: int) -> Words:
    return words(nest + HEADER_BYTES + 8 * dim * (STRIDES + fields(Header, nest).operands))


@njit(forceinline=True, **KERNEL)
def _seek(walk: Walk, nest: int, position: Words, number: int) -> None:
    """Set the odometer to a block's first element. Each dimension's step follows its positions."""
    ndim = fields(Header, nest).ndim
    for dim in range(ndim):
        extent = walk.columns if dim == walk.column_dim else walk.rows if dim == walk.row_dim else 1
        position[dim], position[ndim + dim] = 0, extent
        if number:
            blocks = (_dimension(nest, dim)[SIZE] + extent - 1) // extent
            position[dim] = number % blocks * extent
            number //= blocks


@njit(forceinline=True, **KERNEL)
def _advance(nest: int, position: Words) -> None:
    ndim = fields(Header, nest).ndim
    for dim in range(ndim):
        position[dim] += position[ndim + dim]
        if position[dim] < _dimension(nest, dim)[SIZE]:
            break
        position[dim] = 0


@njit(forceinline=True, **KERNEL)
def _place(
    job: int, position: Words, block: Block, kept: Words, last: tuple[int, int]
) -> tuple[int, int]:
    """Put the operands' windows on the current block, and give its shape. `last` was the last's.

    An operand that the nest does not know stays where it is.
    """
    walk, operands, routine, nest = _parts(job)
    across, down = _dimension(nest, walk.column_dim), _dimension(nest, walk.row_dim)
    columns = min(walk.columns, across[SIZE] - position[walk.column_dim])
    rows = min(walk.rows, down[SIZE] - position[walk.row_dim])
    header = fields(Header, nest)
    for k in range(header.operands):
        offset, width = 0, words(routine + records.ROUTINE_BYTES)[k]
        for dim in range(header.ndim):
            offset += position[dim] * _dimension(nest, dim)[STRIDES + k]
        address = words(job + OPERANDS_AT)[k] + offset * width
        kept[k] = k > 0 and last == (rows, columns) and address == block[k][0]
        block[k] = address, down[STRIDES + k] * width, across[STRIDES + k] * width
    for k in range(header.operands, operands):
        block[k] = words(job + OPERANDS_AT)[k], 0, 0
    return rows, columns


@registered()
@njit(**KERNEL)
def walk_blocks(job: int, start: int, stop: int, scratch: int) -> int:
    """The task for any strides. Units are blocks."""
    walk, operands, routine, nest = _parts(job)
    block, kept, streaming = _begin(job, scratch)
    position = words(address_of(kept, operands))
    _seek(walk, nest, position, start)
    failed = rows = columns = 0
    for _ in range(start, stop):
        rows, columns = _place(job, position, block, kept, (rows, columns))
        failed |= _run_steps(routine, block, operands, kept, rows, columns, streaming)
        _advance(nest, position)
    return failed


@registered(ops=("scatter", *REDUCTIONS))
@njit(**KERNEL)
def walk_lines(job: int, start: int, stop: int, scratch: int) -> int:
    """The task along axes. A unit is the blocks along some lines, or a part of them.

    Parts keep their states in two more operands: slots, and counters of the parts that are done.
    Whichever thread finishes last merges them, always in the same order.
    """
    walk, operands, routine, nest = _parts(job)
    blocks, parts, slot = walk.blocks, walk.parts, walk.state_bytes
    block, kept, _ = _begin(job, scratch)
    position = words(address_of(kept, operands))
    # Whether the state changes from row to row, and from column to column.
    depth = fields(Header, nest).depth
    down, across = int(walk.row_dim >= depth), int(walk.column_dim >= depth)
    _seek(walk, nest, position, start // parts * blocks + start % parts * blocks // parts)
    shared = fields(records.Parts, job + OPERANDS_AT + 8 * operands * (parts > 1))
    failed = rows = columns = 0
    for unit in range(start, stop):
        state, count = scratch, blocks
        if parts > 1:
            state, part = shared.states + unit * slot, unit % parts
            count = (part + 1) * blocks // parts - part * blocks // parts
        block[operands] = state, down, across
        for k in range(count):
            rows, columns = _place(job, position, block, kept, (rows, columns))
            phase = records.PHASE_FIRST * (k == 0) + records.PHASE_LAST * (
                k + 1 == count and parts == 1
            )
            block[operands + 1] = phase, 0, 0
            failed |= _run_steps(
                routine, block, operands, kept, rows, columns, records.STREAM_NEVER
            )
            _advance(nest, position)
        if parts > 1:
            if machine.atomic_add(words(shared.counters), unit // parts, 1) + 1 == parts:
                block[operands] = state - unit % parts * slot, down, across
                block[operands + 1] = records.PHASE_MERGE + records.PHASE_LAST, parts, slot
                _run_steps(routine, block, operands, kept, rows, columns, records.STREAM_NEVER)
    return failed
