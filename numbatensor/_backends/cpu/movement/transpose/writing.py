"""The second stage of `staged.py`: write a strip's rows from a buffer, and prefetch meanwhile.

A row is cut where the output's cache lines meet, since only whole lines can be streamed. The rest
of its last line is *carried* to the next band, so only the ends of a tile's row are partial lines.
"""

from typing import NamedTuple

from numba import njit

from ....._core.records import size_of
from ....._jit.codegen.machine import KERNEL, fields, helper, store_fields, words
from ....._jit.codegen.scalars import inlined
from ....._jit.registry import registered
from ...runtime.abi import LINE
from ...runtime.jobs import params_of
from ...simd.moves import move, prefetch, stream_joined_line, stream_line
from ..contiguous_copy import copy_bytes, stream_bytes
from .records import PIECE_BYTES, StagedParams


class Strip(NamedTuple):
    """The rows in a buffer, and where they belong."""

    buffer: int
    dst: int
    dst_rows: int
    """A table of each row's offset from `dst`."""
    carried: int
    """For each row, the last line's worth of bytes that it had in the band before."""
    rows: int
    row_bytes: int
    is_first_band: int
    is_last_band: int
    fills_lines: int
    """Whether every row, with what was carried, is so many whole lines."""


class Block(NamedTuple):
    """The input that is being prefetched: `depth` bytes of each column in a band, in pieces."""

    src: int
    src_columns: int
    """A table of the columns' offsets from `src`."""
    depth: int
    shift: int
    """A column has two to this power of pieces."""
    pieces: int
    pace: int
    """The pieces to prefetch for each row that is written."""


# The *state* is a `Strip`, a `Block`, and the number of the block's next piece.
_BLOCK_AT = size_of(Strip)
_PIECE_AT = _BLOCK_AT + size_of(Block)


@inlined
def _prefetch_pieces(block: Block, piece: int, count: int) -> int:
    """Prefetch some pieces from this one on, and give the number of the next."""
    stop = min(piece + count, block.pieces)
    while piece < stop:
        column = block.src + words(block.src_columns)[piece >> block.shift]
        start = (piece & (1 << block.shift) - 1) * PIECE_BYTES
        for offset in range(0, PIECE_BYTES, LINE):
            prefetch(column + min(start + offset, block.depth - 1))
        piece += 1
    return piece


@helper
def start_prefetching(state: int, block: Block) -> None:
    """Make this the block that `write_strip` prefetches."""
    store_fields(state + _BLOCK_AT, block)
    words(state + _PIECE_AT)[0] = 0


@helper
def finish_prefetching(state: int) -> None:
    block = fields(Block, state + _BLOCK_AT)
    _prefetch_pieces(block, words(state + _PIECE_AT)[0], block.pieces)


@inlined
def _stream_lines(dst: int, src: int, nbytes: int, carried: int) -> None:
    """Write a row whose length is a multiple of a line, and that needs no partial line."""
    skew = dst & (LINE - 1)
    if skew:
        stream_joined_line(dst - skew, carried + LINE - skew, src - skew, skew)
        move(carried, src + nbytes - LINE, LINE)
    else:
        stream_line(dst, src)
    if nbytes == PIECE_BYTES:  # the usual band, for which the loop unrolls
        for at in range(LINE, PIECE_BYTES, LINE):
            stream_line(dst - skew + at, src - skew + at)
        return
    at = LINE
    while at < nbytes:
        stream_line(dst - skew + at, src - skew + at)
        at += LINE


@inlined
def _write_run(params: StagedParams, strip: Strip, row: int) -> int:
    """Write any row, with those that follow it both in the buffer and in the output."""
    dst = strip.dst + words(strip.dst_rows)[row]
    src = strip.buffer + row * params.pitch
    carried = strip.carried + row * LINE
    nbytes = strip.row_bytes
    row += 1
    while params.pitch == strip.row_bytes and row < strip.rows:
        if strip.dst + words(strip.dst_rows)[row] != dst + nbytes:
            break
        row += 1
        nbytes += strip.row_bytes

    carried_in = 0 if strip.is_first_band else dst & (LINE - 1)
    carried_on = 0 if strip.is_last_band else (dst + nbytes) & (LINE - 1)
    if carried_in:
        move(src - LINE, carried, LINE)
    if carried_on:
        move(carried, src + nbytes - LINE, LINE)
    if params.streams:
        stream_bytes(dst - carried_in, src - carried_in, carried_in + nbytes - carried_on, 0)
    else:
        copy_bytes(dst - carried_in, src - carried_in, carried_in + nbytes - carried_on)
    return row


@registered()
@njit(**KERNEL)
def write_strip(job: int, state: int, row: int, stop: int) -> int:
    """Write the rows from `row` to at least `stop`, and give the first that is still unwritten.

    It is a kernel of its own so that its loop has the registers to itself. A spilled value would
    have to queue behind the streaming stores.
    """
    params = params_of(StagedParams, job)
    strip = fields(Strip, state)
    block = fields(Block, state + _BLOCK_AT)
    piece = words(state + _PIECE_AT)[0]
    while strip.fills_lines and row < stop:
        piece = _prefetch_pieces(block, piece, block.pace)
        dst = strip.dst + words(strip.dst_rows)[row]
        src = strip.buffer + row * params.pitch
        _stream_lines(dst, src, strip.row_bytes, strip.carried + row * LINE)
        row += 1
    while row < stop:
        first, row = row, _write_run(params, strip, row)
        piece = _prefetch_pieces(block, piece, block.pace * (row - first))
    words(state + _PIECE_AT)[0] = piece
    return row
