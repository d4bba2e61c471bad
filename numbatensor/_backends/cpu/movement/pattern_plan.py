"""Programs for `kernels/pattern.py`."""

import math
from itertools import chain

from ...._planner.nest import Loops
from ...interface import Launch
from .. import kernel
from ..legacy import abi
from ..runtime.launcher import bind, launcher, program

_SMALL_ROWS, _SMALL_MATRIX = 128, 1024
"""With more elements in the two inner dimensions, a walk's blocks repay their overhead."""
_MOST_MOVES = 256
"""The pattern takes further dimensions up to this."""


def patterned(copy: Loops, width: int, traffic: int) -> Launch | None:
    """The launch for a copy, or None if its inner dimensions are long enough for a walk."""
    dims = [(n, dst * width, src * width) for n, dst, src in zip(copy.shape, *copy.strides)]
    (columns, dst_column, src_column), (rows, dst_row, src_row) = dims[:2]
    word, side, inner = width, 1, 0
    moves = [(0, 0)]
    if rows * columns > _SMALL_MATRIX:
        return None
    if dst_column == src_column == width:
        run, inner = columns * width, 1
        if run >= abi.LINE:
            return None
        word = min(1 << run.bit_length() - 1, abi.LANE)
        moves = [(at, at) for at in _covering(run, word)]
    elif dst_column == src_row == width <= 4 and min(rows, columns) >= abi.SQUARE:
        side, inner = abi.SQUARE, 2
        moves = [
            (row * dst_row + column * width, column * src_column + row * width)
            for row in _covering(rows, side)
            for column in _covering(columns, side)
        ]
    if side == 1 and rows * columns > _SMALL_ROWS:
        return None

    outer = sorted(dims[inner:], key=lambda dim: abs(dim[1]))
    while len(outer) > 1 and len(moves) * outer[0][0] <= _MOST_MOVES:
        size, dst, src = outer.pop(0)
        moves = [(to + k * dst, source + k * src) for k in range(size) for to, source in moves]
    if not outer or len(moves) == 1:
        return None
    head = abi.Pattern(len(moves), dst_row, src_column, len(outer))
    body = chain(head, *moves, *outer)
    task = kernel("movement.pattern", "repeat_pattern", word, side)
    # It is bound by its moves, however narrow they are.
    traffic = max(traffic, 8 * width // (word * side))
    units = math.prod(size for size, _, _ in outer)
    return bind(launcher(), program(task, body, traffic=traffic, units=units))


def _covering(length: int, piece: int) -> list[int]:
    """Where pieces start. The last overlaps its neighbour."""
    return [min(at, length - piece) for at in range(0, length, piece)]
