"""Tasks that piece together the input and a constant: pads, rolls and triangles."""

from numba import njit

from ...._jit.codegen.machine import KERNEL, call, fields, helper, windows, words
from ...._jit.registry import registered
from ..abi import (
    AXES_AT,
    BLOCK_BYTES,
    BODY_AT,
    LINE,
    OPERANDS_AT,
    RUN_BYTES,
    RUNS,
    Job,
    Pieces,
    Run,
)
from .contiguous_copy import LONG_RUN, copy_bytes
from .vectors import move

_AXIS_BYTES = 8 + RUNS * RUN_BYTES


@registered(ops=["copy"])
@njit(**KERNEL)
def pieces(job: int, start: int, stop: int, scratch: int) -> int:
    """Units are the output's rows. A band of them stays in the cache while its runs take turns."""
    (program, _, stream), operands = fields(Job, job), words(job + OPERANDS_AT)
    (mover, width, ndim), axes, block = (
        fields(Pieces, program + BODY_AT),
        program + AXES_AT,
        windows(scratch),
    )
    pitch = words(axes)[0] * width
    band = BLOCK_BYTES // pitch + 1
    while start < stop:
        rest, rows, src, src_row, is_blank = start, min(band, stop - start), operands[1], 0, 0
        for dim in range(1, ndim):
            at = axes + dim * _AXIS_BYTES
            (rest, index), at = divmod(rest, words(at)[0]), at + 8
            while index >= fields(Run, at).length:
                index, at = index - fields(Run, at).length, at + RUN_BYTES
            run = fields(Run, at)
            src, is_blank = src + run.start + index * run.step, is_blank | run.is_blank
            if dim == 1:
                rows, src_row = min(rows, run.length - index), run.step
        dst = operands[0] + start * pitch
        for k in range(RUNS):
            run = fields(Run, axes + 8 + k * RUN_BYTES)
            block[0], block[1] = (dst, pitch, width), (src + run.start, src_row, run.step)
            if is_blank | run.is_blank:
                block[1] = operands[2], 0, 0
            if run.length:
                call(mover, scratch, rows, run.length, stream * (run.length * width >= LONG_RUN))
            dst += run.length * width
        start += rows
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
    """The task over the rows of contiguous matrices that start in its range of bytes.

    After the output and the input come a matrix's rows, its columns, their width, the column at
    which its first row is cut, and whether the left side is the one to keep.
    """
    operands = words(job + OPERANDS_AT)
    rows, columns, width, cut = operands[2], operands[3], operands[4], operands[5]
    pitch, keeps_left = columns * width, operands[6] != 0
    for k in range(LINE // 8):
        words(scratch)[k] = 0
    first, end = -(-start // pitch), -(-stop // pitch)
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
