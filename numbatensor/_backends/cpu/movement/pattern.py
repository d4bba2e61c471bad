"""A copy whose inner dimensions are all short, so that no loop over one of them would pay.

Their moves are listed once, as a *pattern*, which is repeated over the other dimensions. A move is
a word or, where the copy transposes, a small square or a few RGB pixels.
"""

from collections.abc import Iterator

from numba import njit

from ...._core.records import size_of
from ...._jit.codegen import cpython
from ...._jit.codegen.machine import KERNEL, Constant, Words, fields, store_fields
from ...._jit.registry import Wanted, registered
from ..loops.records import RGB
from ..runtime.abi import LANE
from ..runtime.jobs import operands_of, params_of
from ..simd.moves import move, transpose_rectangle, transpose_square
from .copy_plan import CopyDim
from .pattern_plan import PIXELS, SQUARE, Cover, Move, PatternOperands, PatternParams

_MOVE_BYTES = size_of(Move)
_COVER_BYTES = size_of(Cover)
_DIM_BYTES = size_of(CopyDim)
_TOGETHER = 4
"""Repetitions that share one reading of the pattern."""


@registered()
@njit(**KERNEL)
def list_moves(_: int, args: Words, nargs: int) -> int:
    """`list_moves(covers, count, moves)`, a CPython function that gives a table of so many `Move`s.

    It has one for each way to choose a piece of every `Cover`. The first of those runs fastest.
    """
    covers = cpython.bytes_address(args[0])
    pattern = cpython.new_bytes(0, cpython.as_bits(args[2]) * _MOVE_BYTES)
    if not pattern:
        return 0
    table = cpython.bytes_address(pattern)
    store_fields(table, Move(0, 0))
    end = table + _MOVE_BYTES
    for k in range(cpython.as_bits(args[1])):
        cover = fields(Cover, covers + k * _COVER_BYTES)
        end_of_first_piece = end
        start = cover.piece
        while start < cover.size:
            index = min(start, cover.size - cover.piece)
            dst_shift, src_shift = index * cover.dst_stride, index * cover.src_stride
            for at in range(table, end_of_first_piece, _MOVE_BYTES):
                first = fields(Move, at)
                store_fields(end, Move(first.dst + dst_shift, first.src + src_shift))
                end += _MOVE_BYTES
            start += cover.piece
    return pattern


@njit(forceinline=True, **KERNEL)
def _move(
    width: Constant, rows: Constant, columns: Constant, params: PatternParams, dst: int, src: int
) -> None:
    if rows == 1:
        move(dst, src, width)
    elif rows == columns:
        transpose_square(width, rows, dst, params.dst_row_stride, src, params.src_row_stride)
    else:
        pitch = params.dst_row_stride if rows < columns else params.src_row_stride
        transpose_rectangle(width, rows, columns, dst, src, pitch)


def _variants(wanted: Wanted) -> Iterator[tuple[int, int, int]]:
    for width in wanted.words():
        yield from ((width << k, 1, 1) for k in range((LANE // width).bit_length()))
        if width * SQUARE <= LANE:
            yield from ((width, SQUARE, SQUARE), (width, PIXELS, RGB), (width, RGB, PIXELS))


@registered(_variants)
@njit(**KERNEL)
def repeat_pattern(
    width: Constant,
    rows: Constant,
    columns: Constant,
    job: int,
    start: int,
    stop: int,
    scratch: int,
) -> int:
    """The task. A unit is one repetition."""
    ops = operands_of(PatternOperands, job)
    params = params_of(PatternParams, job)
    size, dst_stride, src_stride = fields(CopyDim, ops.dims)
    while start < stop:
        dst, src = ops.out, ops.source
        rest = start
        for k in range(params.ndim):
            dim = fields(CopyDim, ops.dims + k * _DIM_BYTES)
            rest, index = divmod(rest, dim.size)
            dst += index * dim.dst_stride
            src += index * dim.src_stride
        count = min(size - start % size, stop - start)
        for _ in range(count // _TOGETHER):
            for k in range(params.moves):
                offsets = fields(Move, ops.moves + k * _MOVE_BYTES)
                to, source = dst + offsets.dst, src + offsets.src
                for turn in range(_TOGETHER):
                    _move(
                        width,
                        rows,
                        columns,
                        params,
                        to + turn * dst_stride,
                        source + turn * src_stride,
                    )
            dst += _TOGETHER * dst_stride
            src += _TOGETHER * src_stride
        for _ in range(count % _TOGETHER):
            for k in range(params.moves):
                offsets = fields(Move, ops.moves + k * _MOVE_BYTES)
                _move(width, rows, columns, params, dst + offsets.dst, src + offsets.src)
            dst += dst_stride
            src += src_stride
        start += count
    return 0
