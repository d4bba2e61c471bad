"""Programs for the tasks that `kernels/matrices.py` makes, and which matrices they suit."""

import math
from typing import NamedTuple

from ...._core.arguments import Ints
from ...interface import Launch
from .. import kernel
from ..legacy import abi
from ..loops.batch_table import batch_words
from ..runtime.abi import LINE
from ..runtime.launcher import bind, launcher, program


class _Task(NamedTuple):
    module: str
    function: str
    copies: int
    """So many matrices lie in its scratch memory."""
    per_row: int
    per_element: int
    """The bytes that could be copied in the time of its scalar work."""


_LU, _CHOLESKY = _Task("elimination", "lu", 1, 400, 16), _Task("elimination", "cholesky", 1, 400, 8)
_SOLVE, _QR = _Task("elimination", "solve", 2, 600, 24), _Task("householder", "qr", 3, 1000, 48)
_EIGEN = _Task("symmetric", "eigen", 2, 2000, 300)
_BOTH = abi.LOWER | abi.UPPER
_METHODS = {
    "lu": (_LU, abi.FACTORS),
    "det": (_LU, abi.DETERMINANT),
    "logdet": (_LU, abi.LOGARITHM),
    "slogdet": (_LU, abi.SIGN_AND_LOGARITHM),
    "upper_cholesky": (_CHOLESKY, 0),
    "transposed_cholesky": (_CHOLESKY, 1),
    "solve": (_SOLVE, abi.ELIMINATE | _BOTH | abi.UNIT_LOWER),
    "lu_solve": (_SOLVE, abi.READ_PIVOTS | _BOTH | abi.UNIT_LOWER),
    "cholesky_solve": (_SOLVE, abi.SYMMETRIC | _BOTH),
    "lower_solve": (_SOLVE, abi.LOWER),
    "upper_solve": (_SOLVE, abi.UPPER),
    "unit_lower_solve": (_SOLVE, abi.LOWER | abi.UNIT_LOWER),
    "unit_upper_solve": (_SOLVE, abi.UPPER | abi.UNIT_UPPER),
    "r": (_QR, abi.FACTORS),
    "reduced": (_QR, abi.REDUCED),
    "complete": (_QR, abi.COMPLETE),
    "rank": (_QR, abi.RANK),
    "pinv": (_QR, abi.PSEUDOINVERSE),
    "transposed_pinv": (_QR, abi.TRANSPOSED_PSEUDOINVERSE),
    "least_squares_solve": (_QR, abi.LEAST_SQUARES),
    "shortest_solve": (_QR, abi.SHORTEST_SOLUTION),
    "eigvalsh": (_EIGEN, 0),
    "eigh": (_EIGEN, 1),
}
_SPARE_ROWS, _PANEL = 5, 32
"""For lines of numbers; and the right sides that are solved together, at least."""


def each_matrix(
    method: str, width: int, shape: Ints, sides: int, a: Ints, b: Ints, results: int
) -> Launch | None:
    """It takes the output, both operands, a second output or else a setting, and the statuses.

    Each operand has its strides over the batch, and then over its rows and columns. The output has
    so many `results` for each matrix. There is no launch if the scratch memory would not do.
    """
    (task, mode), (*batch, rows, columns) = _METHODS[method], shape
    longest = max(columns, rows if method == "complete" else min(sides, _PANEL))
    pitch = (-(-8 * longest // LINE) | 1) * LINE  # an odd number spreads a column over the cache
    scratch = (task.copies * rows + _SPARE_ROWS) * pitch
    if scratch > abi.MAX_SCRATCH:
        return None
    dims, sizes = batch_words(tuple(batch), a[:-2], b[:-2], width), (rows, columns, rows, sides)
    steps = [width * (stride if size > 1 else 1) for size, stride in zip(sizes, a[-2:] + b[-2:])]
    body = *abi.Matrices(rows, columns, sides, mode, width, pitch, *steps, len(dims) // 3), *dims  # type: ignore[call-arg]
    by_element = task.per_element + task.copies * min(rows, columns) // 2
    traffic = rows * (task.per_row + (columns + sides) * by_element) // results
    code, units = kernel(task.module, task.function), math.prod(batch)
    return bind(launcher(), program(code, body, traffic=traffic, scratch=scratch, units=units))
