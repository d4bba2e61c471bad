"""Tasks that piece together the input and a constant: pads, rolls and triangles."""

from numba import int64, njit, uint64

from ...._jit.codegen.machine import KERNEL, Constant, barrier, elements, fields, helper, words
from ...._jit.registry import registered
from ..legacy.abi import BAND_BYTES, BODY_AT, RUN_BYTES, RUNS, Run
from ..runtime.abi import LINE, OPERANDS_AT, Head, Job
from ..simd.moves import move
from .contiguous_copy import LONG_RUN, copy_bytes, copy_rows, stream_bytes

_AXIS_BYTES = 8 + RUNS * RUN_BYTES
"""A size, and the runs."""
_SHORT_RUN = 8


@njit(forceinline=True, **KERNEL)
def _copy_run(
    width: Constant, dst: int, pitch: int, src: int, src_row: int, rows: int, run: Run, stream: int
) -> None:
    """One run of each of some rows."""
    size = run.length * width
    if run.step == width and rows == 1 and not stream:
        copy_bytes(dst, src, size)
    elif run.step == width:
        copy_rows(dst, pitch, src, src_row, rows, size, stream * (size >= LONG_RUN))
    elif not run.step and run.length >= _SHORT_RUN:
        for row in range(rows):
            out, value = elements(dst + row * pitch, width), elements(src + row * src_row, width)[0]
            for k in range(run.length):
                out[k] = value
    else:
        for k in range(run.length):
            for row in range(rows):
                move(dst + k * width + row * pitch, src + k * run.step + row * src_row, width)
                barrier()  # or LLVM prepares a vector loop for a pitch of one element


@registered(lambda wanted: zip(wanted.widths()), ops=["copy"])
@njit(**KERNEL)
def pieces(width: Constant, job: int, start: int, stop: int, scratch: int) -> int:
    """Units are the output's rows. The body is a count of dimensions, the innermost following."""
    (program, _, stream), operands = fields(Job, job), words(job + OPERANDS_AT)
    ndim, axes, blank = words(program + BODY_AT)[0], program + BODY_AT + 8, operands[2]
    pitch = words(axes)[0] * width
    dst, most = operands[0] + start * pitch, max(BAND_BYTES // pitch, 1)
    buffered, held = stream and pitch <= BAND_BYTES, 0
    while start < stop:
        # Find the source of this row, and how many more follow it evenly.
        rest, rows, src, src_row, is_blank = start, stop - start, operands[1], 0, 0
        for dim in range(1, ndim):
            at, index = axes + dim * _AXIS_BYTES, rest
            if dim + 1 < ndim:
                rest = int64(uint64(index) // uint64(words(at)[0]))
                index -= rest * words(at)[0]
            at += 8
            while index >= fields(Run, at).length:
                index, at = index - fields(Run, at).length, at + RUN_BYTES
            run = fields(Run, at)
            src, is_blank = src + run.start + index * run.step, is_blank | run.is_blank
            if dim == 1:
                rows, src_row = min(rows, run.length - index), run.step
        start += rows
        while rows:
            # A band of rows stays in the cache while the runs take their turns.
            band, to = min(rows, most), scratch + held if buffered else dst + held
            for k in range(1 if is_blank else RUNS):
                run = fields(Run, axes + 8 + k * RUN_BYTES)
                if is_blank:
                    run = Run(words(axes)[0], 0, 0, 1)
                source, down = (blank, 0) if run.is_blank else (src + run.start, src_row)
                _copy_run(width, to, pitch, source, down, band, run, 0 if buffered else stream)
                to += run.length * width
            src, rows, held = src + band * src_row, rows - band, held + band * pitch
            if buffered and (held >= BAND_BYTES // 2 or start - rows == stop):
                follows = not is_blank and 0 < src_row <= 2 * pitch
                stream_bytes(dst, scratch, held, src - scratch if follows else 0)
                dst, held = dst + held, 0
    return 0


@helper
def _copy_or_clear(dst: int, src: int, size: int, kept: bool, zeros: int) -> None:
    while size > LINE and not kept:
        move(dst, zeros, LINE)
        dst, size = dst + LINE, size - LINE
    copy_bytes(dst, src if kept else zeros, size)


@registered(ops=["copy"])
@njit(**KERNEL)
def triangle(job: int, start: int, stop: int, scratch: int) -> int:
    """The task over the rows of contiguous matrices that start in its range of elements.

    After the output and the input come a matrix's rows, its columns, the column at which its first
    row is cut, and whether the left side is the one to keep.
    """
    operands, width = words(job + OPERANDS_AT), fields(Head, fields(Job, job).program).traffic >> 1
    rows, columns, cut = operands[2], operands[3], operands[4]
    pitch, keeps_left = columns * width, operands[5] != 0
    for k in range(LINE // 8):
        words(scratch)[k] = 0
    first, end = -(-start // columns), -(-stop // columns)
    row = first % rows
    while first < end:
        # Rows that the cut misses go together.
        edge, most = row + cut, min(rows - row, end - first)
        count = min(1 - edge, most) if edge <= 0 else most if edge >= columns else 1
        left = 0 if edge <= 0 else count * pitch if edge >= columns else edge * width
        dst, src = operands[0] + first * pitch, operands[1] + first * pitch
        _copy_or_clear(dst, src, left, keeps_left, scratch)
        _copy_or_clear(dst + left, src + left, count * pitch - left, not keeps_left, scratch)
        first, row = first + count, row + count if row + count < rows else 0
    return 0
