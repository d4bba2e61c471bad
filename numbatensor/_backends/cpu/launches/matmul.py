"""Programs for `kernels/products.py`, and which products they suit. The others go to BLAS."""

import math
import struct
from functools import cache

from ...._core.arguments import Ints
from ...._core.dtypes import dtype
from ...._planner.nest import Pattern, Plan
from ...._scalar.rules import at_least_single
from ...interface import Launch
from .. import abi
from ..runtime.launcher import Program, address, get_num_threads
from . import walks
from .routines import Routine

_MOST_VECTORS = 4
"""With more, arithmetic and not memory sets the speed."""
_TINY = 4096
"""So few multiplications take less time than a call to NumPy."""
_SHORTEST, _LONGEST = 32, 1 << 15
"""A shorter side leaves nothing to vectorise. A longer sum would lose accuracy."""
_FEWEST_COLUMNS, _MOST_COLUMNS, _BLOCK_BYTES = 128, 4096, 512 << 10


def thin(of: dtype, shape: Ints, out: Ints, left: Ints, right: Ints) -> Launch | None:
    """The launch for a product of float matrices, if it is thin or tiny.

    The shape is (*batch, rows, columns, length), and each operand has its strides over that.
    """
    *batch, rows, columns, length = shape
    swapped = rows > columns  # the left operand is then the matrix
    order = (-3, -2) if swapped else (-2, -3)
    vectors, matrix = (right, left) if swapped else (left, right)
    wide, few = shape[order[0]], shape[order[1]]
    by_columns = length == 1 or vectors[-1] == matrix[-1] == 1
    if not (by_columns or wide == 1 or matrix[order[0]] == 1):
        return None
    if math.prod(shape) > _TINY and not (
        few <= _MOST_VECTORS and min(wide, length) >= _SHORTEST and length <= _LONGEST
    ):
        return None

    if by_columns:
        most = max(_BLOCK_BYTES // (length * of.itemsize) & -4, 4)
    else:  # the longer a piece of a row, the better it streams
        shares = -(-get_num_threads() // math.prod(batch))
        most = max(-(-wide // max(shares, -(-wide // _MOST_COLUMNS))), _FEWEST_COLUMNS)
        most += -most % 16
    dims = *order, *range(len(batch))
    strides = [tuple([each[dim] for dim in dims]) for each in (out, vectors, matrix)]
    plan = Plan(Pattern.ROWS, tuple([shape[dim] for dim in dims]), (*strides, (0,) * len(dims)))
    block = min(wide, most), min(few, _MOST_VECTORS)
    # Reading is cheap beside writing, so a second thread pays later than the bytes would say.
    launch = walks.completed(_program(of, by_columns, length * of.itemsize // 2), plan, *block)
    settings = struct.pack(
        "3q", length, *[each[-1] * of.itemsize * (length > 1) for each in (vectors, matrix)]
    )
    if swapped:
        return lambda count, result, a, b: launch(count, result, b, a, settings)
    return lambda count, result, a, b: launch(count, result, a, b, settings)


def _program(of: dtype, by_columns: bool, traffic: int) -> Program:
    elements = 0 if by_columns else _MOST_VECTORS * _MOST_COLUMNS
    routine = _routine(of, "by_columns" if by_columns else "by_rows")
    return walks.walk_program("walk_blocks", routine, abi.STREAM_NEVER, elements, traffic)


@cache
def _routine(of: dtype, kernel: str) -> Routine:
    fine = at_least_single(of).itemsize
    widths = fine, of.itemsize, of.itemsize, 1, fine
    return Routine(4, widths, ((address("matmul", kernel, of._name), 0, 5, 0, 1, 2, 3, 4),))
