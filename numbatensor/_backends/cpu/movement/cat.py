"""The `cat` kernel.

The output is seen as rows, one for each index before the joined dimension, and every input gives
each row one piece. A thread owns a range of the output and fills it a band of rows at a time, so
that the band stays in the cache while the inputs take their turns.
"""

from numba import njit

from ...._jit.codegen.machine import KERNEL, call, fields, helper, words
from ...._jit.registry import registered
from ..legacy.abi import BODY_AT, CAT_BUFFER_BYTES, PIECES_AT, Cat
from ..runtime.abi import OPERANDS_AT, Job
from .contiguous_copy import LONG_RUN, copy_rows, stream_bytes

_BAND, _BUFFERED_BAND = 16 << 10, 4 << 10
_FEWEST_ROWS = 16
"""In a band of short pieces, so that a turn reads whole lines of its input."""


@helper
def _copy_pieces(
    job: int, dst: int, row_bytes: int, row: int, rows: int, left: int, right: int, stream: bool
) -> None:
    """Fill bytes `left` to `right` of some rows, from each input that has a part in them."""
    program, sources = fields(Job, job).program, words(job + OPERANDS_AT + 8)
    inputs, pieces = fields(Cat, program + BODY_AT).inputs, words(program + PIECES_AT)
    piece_start = 0
    for k in range(inputs):
        piece_end = piece_start + pieces[k]
        first = max(piece_start, left)
        size = min(piece_end, right) - first
        if size > 0:
            step = pieces[inputs + k]
            src = sources[k] + row * step + first - piece_start
            direct = int(stream and size >= LONG_RUN)
            copy_rows(dst + first - left, row_bytes, src, step, rows, size, direct)
        if piece_end >= right:
            break
        piece_start = piece_end


@registered(ops=["cat"])
@njit(**KERNEL)
def cat(job: int, start: int, stop: int, scratch: int) -> int:
    """The task that writes elements `start` to `stop` of a concatenation."""
    (program, _, stream), out = fields(Job, job), words(job + OPERANDS_AT)[0]
    (width, interleave, inputs), row_bytes = fields(Cat, program + BODY_AT), 0
    for k in range(inputs):
        row_bytes += words(program + PIECES_AT)[k]
    long_pieces = row_bytes >= LONG_RUN * inputs
    buffered = stream and not long_pieces and _FEWEST_ROWS * row_bytes <= CAT_BUFFER_BYTES
    if long_pieces:
        band = 1
    elif buffered:
        band = max(_BUFFERED_BAND // row_bytes, _FEWEST_ROWS)
    else:
        band = max(_BAND // row_bytes, 2 * _FEWEST_ROWS)

    at, end = start * width, stop * width
    while at < end:
        # Whole rows, or the part of one row that is ours.
        row, left = divmod(at, row_bytes)
        right = min(row_bytes, left + end - at)
        rows = min(band, (end - at) // row_bytes) if right - left == row_bytes else 1
        dst = scratch if buffered else out + at

        if interleave and right - left == row_bytes:
            call(interleave, dst, job + OPERANDS_AT + 8, row, rows)
        else:
            _copy_pieces(job, dst, row_bytes, row, rows, left, right, stream != 0 and not buffered)
        if buffered:
            stream_bytes(out + at, scratch, rows * (right - left), 0)
        at += rows * (right - left)
    return 0
