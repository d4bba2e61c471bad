"""Programs for `kernels/products.py`, and which products they suit. The others go to BLAS."""

import math
import struct
from functools import lru_cache, partial

from ...._core.arguments import Ints
from ...._core.dtypes import dtype
from ...._core.layout import CACHE_SIZE
from ...._jit.kernel import Kernel
from ...._planner.nest import Loops, words
from ...._scalar.rules import at_least_single
from ...interface import Launch
from .. import abi
from ..runtime.launcher import get_num_threads, launcher
from . import routines, walks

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
    nest = Loops(tuple([shape[dim] for dim in dims]), tuple(strides)).packed()
    columns, rows = min(wide, most), min(few, _MOST_VECTORS)
    units = -(-wide // columns) * -(-few // rows) * math.prod(batch)
    # Reading is cheap beside writing, so a second thread pays later than the bytes would say.
    program = _program(of, by_columns, columns, rows, length * of.itemsize // 2)
    launch = partial(launcher(), words([units]) + program + nest)
    settings = struct.pack(
        "3q", length, *[each[-1] * of.itemsize * (length > 1) for each in (vectors, matrix)]
    )
    if swapped:
        return lambda count, result, a, b: launch(count, result, b, a, settings)
    return lambda count, result, a, b: launch(count, result, a, b, settings)


@lru_cache(CACHE_SIZE)
def _program(of: dtype, by_columns: bool, columns: int, rows: int, traffic: int) -> bytes:
    fine = at_least_single(of).itemsize
    kernel = Kernel("matmul", "by_columns" if by_columns else "by_rows", (of._name,))
    routine = routines.single(kernel, (fine, of.itemsize, of.itemsize, 1), fine)
    elements = 0 if by_columns else _MOST_VECTORS * _MOST_COLUMNS
    return walks.by_hand("walk_blocks", routine, abi.Walk(columns, rows), elements, traffic)[8:]
