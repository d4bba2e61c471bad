"""The launch of `pattern.py`."""

import math
from itertools import chain
from typing import NamedTuple

from ...._core.records import pack_all, pack_words
from ...._planner.nest import Loops
from ...._primitives.spec import Operand
from ...interface import Launch
from .. import kernel
from ..loops.records import RGB
from ..runtime.abi import LANE, LINE
from ..runtime.launcher import launch_of
from .copy_plan import OUT, SOURCE, CopyDim, dims_of

SQUARE = 4
"""Elements in a side of the squares that a pattern transposes."""
PIXELS = 8
"""The RGB pixels that one move takes to or from planes, as in cutting an image into patches."""
_PIXELS_FROM_ELEMENTS = 1 << 17
"""Builds do not ship those moves, and a smaller copy is not worth compiling one for."""
_MAX_BLOCK_BY_WORDS = 128
_MAX_BLOCK_BY_SQUARES = 1024
"""With more elements in the two inner dimensions, a walk's blocks repay their overhead."""
_MAX_MOVES = 256
"""A pattern takes in further dimensions while it has no more moves than this."""


class Move(NamedTuple):
    """Offsets in bytes, from where one repetition starts."""

    dst: int
    src: int


class PatternParams(NamedTuple):
    moves: int
    ndim: int
    dst_row_stride: int
    src_row_stride: int
    """The two row strides are those inside a square."""


class PatternOperands(NamedTuple):
    out: Operand
    source: Operand
    moves: Operand
    """A table of `Move`s."""
    dims: Operand
    """A table of the `CopyDim`s over which the pattern is repeated."""


def plan_pattern(loops: Loops, width: int, traffic: int) -> Launch | None:
    """The launch for a copy, or None if its inner dimensions are long enough for a walk."""
    block = loops.shape[0] * loops.shape[1]
    if block > _MAX_BLOCK_BY_SQUARES:
        return None
    dims = dims_of(loops, width)
    columns, rows = dims[:2]
    word = width
    move_rows, move_columns = _transposed_move(columns, rows, width, math.prod(loops.shape))
    moves = [(0, 0)]
    if columns.dst_stride == columns.src_stride == width:
        run = dims.pop(0).size * width
        if run >= LINE:
            return None
        word = min(1 << (run.bit_length() - 1), LANE)
        moves = [(offset, offset) for offset in _cover(run, word)]
    elif move_rows > 1:
        del dims[:2]
        moves = [
            (row * rows.dst_stride + column * width, column * columns.src_stride + row * width)
            for row in _cover(rows.size, move_rows)
            for column in _cover(columns.size, move_columns)
        ]
    if move_rows == 1 and block > _MAX_BLOCK_BY_WORDS:
        return None

    outer: list[CopyDim] = sorted(dims, key=lambda dim: abs(dim.dst_stride))
    while len(outer) > 1 and len(moves) * outer[0].size <= _MAX_MOVES:
        size, dst_stride, src_stride = outer.pop(0)
        moves = [
            (dst + k * dst_stride, src + k * src_stride) for k in range(size) for dst, src in moves
        ]
    if not outer or len(moves) == 1:
        return None
    return launch_of(
        kernel("movement.pattern", "repeat_pattern", word, move_rows, move_columns),
        PatternOperands(
            out=OUT, source=SOURCE, moves=pack_words(chain(*moves)), dims=pack_all(outer)
        ),
        PatternParams(
            moves=len(moves),
            ndim=len(outer),
            dst_row_stride=rows.dst_stride,
            src_row_stride=columns.src_stride,
        ),
        traffic=max(traffic, 8 * width // (word * move_rows)),  # a narrow move costs no less
        units=math.prod(dim.size for dim in outer),
    )


def _transposed_move(columns: CopyDim, rows: CopyDim, width: int, numel: int) -> tuple[int, int]:
    """The rows and the columns that one move transposes, or 1 and 1 if no such move suits."""
    if not columns.dst_stride == rows.src_stride == width <= LANE // SQUARE:
        return 1, 1
    if columns.src_stride == width:  # windows that overlap, whose rows move as runs
        return 1, 1
    if min(rows.size, columns.size) >= SQUARE:
        return SQUARE, SQUARE
    if numel >= _PIXELS_FROM_ELEMENTS and max(rows.size, columns.size) >= PIXELS:
        if columns.size == RGB and rows.dst_stride == RGB * width:
            return PIXELS, RGB
        if rows.size == RGB and columns.src_stride == RGB * width:
            return RGB, PIXELS
    return 1, 1


def _cover(length: int, piece: int) -> list[int]:
    """Where the pieces that cover a length start. The last overlaps its neighbour."""
    return [min(start, length - piece) for start in range(0, length, piece)]
