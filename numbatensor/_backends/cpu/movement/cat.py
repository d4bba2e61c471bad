"""The `cat` kernel.

The output is seen as rows, one for each index before the joined dimension, and every input gives
each row one piece. A thread owns a range of the output and fills it a band of rows at a time, so
that the band stays in the cache while the inputs take their turns.
"""

from numba import njit

from ...._core.records import size_of
from ...._jit.codegen.machine import KERNEL, Words, call, fields, helper, words
from ...._jit.registry import registered
from ..runtime.abi import OPERANDS_AT, PARAMS_AT, Job
from ..runtime.jobs import params_of
from .cat_plan import BUFFER_BYTES, CatParams
from .contiguous_copy import STREAM_FROM_BYTES, copy_rows, stream_bytes

_INPUTS_AT = OPERANDS_AT + 8
_TABLES_AT = PARAMS_AT + size_of(CatParams)
_BAND_BYTES = 16 << 10
"""A band fits in the first-level cache."""
_BUFFERED_BAND_BYTES = 4 << 10
"""Short turns keep memory busy reading and writing at once."""
_BAND_MIN_ROWS = 16
"""With so many short pieces, a turn reads whole lines of its input."""


@helper
def _tables_of(job: int) -> tuple[Words, Words]:
    """For each input, the bytes in one of its pieces, and those from one piece to the next."""
    start = fields(Job, job).program + _TABLES_AT
    return words(start), words(start + 8 * params_of(CatParams, job).inputs)


@helper
def _copy_pieces(
    job: int, dst: int, row_bytes: int, row: int, rows: int, left: int, right: int, stream: bool
) -> None:
    """Fill bytes `left` to `right` of some rows, from each input that has a part in them."""
    piece_bytes, row_strides = _tables_of(job)
    inputs = words(job + _INPUTS_AT)
    piece_start = 0
    for k in range(params_of(CatParams, job).inputs):
        piece_end = piece_start + piece_bytes[k]
        first = max(piece_start, left)
        nbytes = min(piece_end, right) - first
        if nbytes > 0:
            row_stride = row_strides[k]
            src = inputs[k] + row * row_stride + first - piece_start
            streams = int(stream and nbytes >= STREAM_FROM_BYTES)
            copy_rows(dst + first - left, row_bytes, src, row_stride, rows, nbytes, streams)
        if piece_end >= right:
            break
        piece_start = piece_end


@registered(ops=["cat"])
@njit(**KERNEL)
def cat(job: int, start: int, stop: int, scratch: int) -> int:
    """The task that writes elements `start` to `stop` of a concatenation."""
    out = words(job + OPERANDS_AT)[0]
    piece_bytes, _ = _tables_of(job)
    params = params_of(CatParams, job)
    stream = fields(Job, job).stream != 0
    row_bytes = 0
    for k in range(params.inputs):
        row_bytes += piece_bytes[k]
    has_long_pieces = row_bytes >= STREAM_FROM_BYTES * params.inputs
    is_buffered = stream and not has_long_pieces and _BAND_MIN_ROWS * row_bytes <= BUFFER_BYTES
    if has_long_pieces:
        band = 1
    elif is_buffered:
        band = max(_BUFFERED_BAND_BYTES // row_bytes, _BAND_MIN_ROWS)
    else:
        band = max(_BAND_BYTES // row_bytes, 2 * _BAND_MIN_ROWS)

    at, end = start * params.width, stop * params.width
    while at < end:
        # Whole rows, or the part of one row that is ours.
        row, left = divmod(at, row_bytes)
        right = min(row_bytes, left + end - at)
        is_whole = right - left == row_bytes
        rows = min(band, (end - at) // row_bytes) if is_whole else 1
        dst = scratch if is_buffered else out + at

        if params.interleave and is_whole:
            call(params.interleave, dst, job + _INPUTS_AT, row, rows)
        else:
            _copy_pieces(job, dst, row_bytes, row, rows, left, right, stream and not is_buffered)
        if is_buffered:
            stream_bytes(out + at, scratch, rows * (right - left), 0)
        at += rows * (right - left)
    return 0
