"""The launch of `pattern.py`."""

import math
from itertools import chain
from typing import NamedTuple

from ...._core.integers import ceil_div
from ...._core.records import pack_words
from ...._core.tracing import one_step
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
_WORDS = 1, 2, 4, 8, LANE
"""The bytes that one plain move can take."""


class Move(NamedTuple):
    """Offsets in bytes, from where one repetition starts."""

    dst: int
    src: int


class Cover(NamedTuple):
    """A dimension inside the pattern, which moves cover in pieces. Strides are in bytes.

    The last piece overlaps its neighbour, if the size is no multiple of a piece.
    """

    size: int
    dst_stride: int
    src_stride: int
    piece: int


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
    covers = []
    if columns.dst_stride == columns.src_stride == width:
        run = dims.pop(0).size * width
        if run >= LINE:
            return None
        word = max([each for each in _WORDS if each <= run])
        covers = [Cover(size=run, dst_stride=1, src_stride=1, piece=word)]
    elif move_rows > 1:
        del dims[:2]
        covers = [Cover(*columns, piece=move_columns), Cover(*rows, piece=move_rows)]
    if move_rows == 1 and block > _MAX_BLOCK_BY_WORDS:
        return None

    moves = math.prod([ceil_div(each.size, each.piece) for each in covers])
    outer = sorted(dims, key=lambda dim: abs(dim.dst_stride))
    while len(outer) > 1 and moves * outer[0].size <= _MAX_MOVES:
        moves *= outer[0].size
        covers.append(Cover(*outer.pop(0), piece=1))
    if not outer or moves == 1:
        return None
    list_moves = one_step(kernel("movement.pattern", "list_moves").builtin())
    table = list_moves(pack_words(chain(*covers)), len(covers), moves)
    return launch_of(
        kernel("movement.pattern", "repeat_pattern", word, move_rows, move_columns),
        PatternOperands(out=OUT, source=SOURCE, moves=table, dims=pack_words(chain(*outer))),
        PatternParams(
            moves=moves,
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
