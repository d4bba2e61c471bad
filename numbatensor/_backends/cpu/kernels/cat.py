"""The `cat` kernel.

The output is seen as rows, one for each index before the joined dimension, and every input gives
each row one piece. A thread owns a range of the output and fills it a band of rows at a time, so
that the band stays in the cache while the inputs take their turns.
"""

from numba import njit

from ...._jit.codegen.machine import KERNEL, Words, address_of, call, words
from ..abi import (
    CAT_INPUTS,
    CAT_INTERLEAVE,
    CAT_PIECES,
    CAT_ROW_BYTES,
    CAT_STAGE_BYTES,
    CAT_WIDTH,
    JOB_OPERANDS,
    JOB_PROGRAM,
    JOB_STREAM,
)
from .contiguous_copy import copy_rows, stream_bytes

_LONG_PIECE = 2048
"""From this many bytes, the partial lines at a piece's ends do not matter to streaming."""
_BAND, _STAGED_BAND = 16 << 10, 4 << 10
_FEWEST_ROWS = 16
"""In a band of short pieces, so that a turn reads whole lines of its input."""


@njit(**KERNEL)
def _copy_pieces(
    job: Words, dst: int, row: int, rows: int, left: int, right: int, stream: bool
) -> None:
    """Fill bytes `left` to `right` of some rows, from each input that has a part in them."""
    program = words(job[JOB_PROGRAM])
    row_bytes, inputs = program[CAT_ROW_BYTES], program[CAT_INPUTS]
    piece_start = 0
    for k in range(inputs):
        piece_end = piece_start + program[CAT_PIECES + k]
        first = max(piece_start, left)
        size = min(piece_end, right) - first
        if size > 0:
            step = program[CAT_PIECES + inputs + k]
            src = job[JOB_OPERANDS + 1 + k] + row * step + first - piece_start
            direct = int(stream and size >= _LONG_PIECE)
            copy_rows(dst + first - left, row_bytes, src, step, rows, size, direct)
        if piece_end >= right:
            break
        piece_start = piece_end


@njit(**KERNEL)
def cat(job: Words, start: int, stop: int, scratch: int) -> int:
    """The task that writes elements `start` to `stop` of a concatenation."""
    program, stream = words(job[JOB_PROGRAM]), job[JOB_STREAM]
    row_bytes, inputs = program[CAT_ROW_BYTES], program[CAT_INPUTS]
    long_pieces = row_bytes >= _LONG_PIECE * inputs
    staged = stream and not long_pieces and _FEWEST_ROWS * row_bytes <= CAT_STAGE_BYTES
    if long_pieces:
        band = 1
    elif staged:
        band = max(_STAGED_BAND // row_bytes, _FEWEST_ROWS)
    else:
        band = max(_BAND // row_bytes, 2 * _FEWEST_ROWS)

    at, end = start * program[CAT_WIDTH], stop * program[CAT_WIDTH]
    while at < end:
        # Whole rows, or the part of one row that is ours.
        row, left = divmod(at, row_bytes)
        right = min(row_bytes, left + end - at)
        rows = min(band, (end - at) // row_bytes) if right - left == row_bytes else 1
        dst = scratch if staged else job[JOB_OPERANDS] + at

        if program[CAT_INTERLEAVE] and right - left == row_bytes:
            call(program[CAT_INTERLEAVE], dst, address_of(job, JOB_OPERANDS + 1), row, rows)
        else:
            _copy_pieces(job, dst, row, rows, left, right, stream != 0 and not staged)
        if staged:
            stream_bytes(job[JOB_OPERANDS] + at, scratch, rows * (right - left))
        at += rows * (right - left)
    return 0
