"""Decompositions and linear systems of real matrices that fit in the cache, on the CPU."""

import math
from typing import Any

from .._core import dtypes
from .._core.arguments import Ints
from .._core.broadcasting import broadcast_shape, broadcast_strides
from .._core.layout import Layout, row_major, strided
from .._core.tensor_types import TensorType
from .._tensor.types import HOST

_FOR_TRANSPOSE = {
    "rank": "rank",
    "pinv": "transposed_pinv",
    "least_squares_solve": "shortest_solve",
}
"""These methods' kernels take a wide matrix as its transpose, by the method on the right."""
_OF_ANY_SHAPE = "lu", "r", "reduced", "complete", *_FOR_TRANSPOSE
_FACTOR_AGAIN_MAX_ORDER = 8
"""To factor so small a matrix for each right side costs about as much as to gather the sides."""


def _shapes(method: str, rows: int, columns: int, sides: int) -> list[Ints]:
    """Of one matrix's results."""
    steps = min(rows, columns)
    shapes: dict[str, list[Ints]] = {
        "lu": [(rows, columns), (steps,)],
        "det": [()],
        "logdet": [()],
        "slogdet": [(), ()],
        "r": [(steps, columns)],
        "reduced": [(steps, columns), (rows, steps)],
        "complete": [(rows, columns), (rows, rows)],
        "rank": [()],
        "pinv": [(columns, rows)],
        "eigvalsh": [(rows,)],
        "eigh": [(rows,), (rows, rows)],
    }
    return shapes.get(method) or [(columns, sides or columns)]


def _recurs(batch: Ints, strides: Ints) -> bool:
    """Whether a matrix comes back after others. The kernel keeps only the last one's factors."""
    moves = [stride != 0 for size, stride in zip(batch, strides) if size > 1]
    return moves != sorted(moves, reverse=True)


def matrices(method: str, ttype: TensorType, a: Layout, b: Layout | None) -> tuple[Any, ...] | None:
    """The launch, the result's layout and type, a second result's or None, and the batch.

    It is None unless the operands are valid and suit the kernel.
    """
    from .._backends.cpu.linalg.plan import each_matrix  # most programs never need it

    right = b or a
    is_real = ttype.backend is HOST and ttype.dtype in (dtypes.float32, dtypes.float64)
    if not (is_real and a.ndim > 1 < right.ndim and a.numel and right.numel):
        return None
    (rows, columns), sides = a.shape[-2:], right.shape[-1] if method.endswith("solve") else 0
    if rows != right.shape[-2] or (rows != columns and method not in _OF_ANY_SHAPE):
        return None
    try:
        batch = broadcast_shape([row_major(each.shape[:-2]) for each in (a, right)], method)
    except RuntimeError:
        return None
    shapes, to = _shapes(method, rows, columns, sides), ttype.dtype
    of = {"lu": (to, dtypes.int32), "rank": (dtypes.int64,)}
    first, *more = [
        (row_major(batch + shape), ttype.siblings[each])
        for shape, each in zip(shapes, of.get(method, (to, to)))
    ]
    if method in _FOR_TRANSPOSE and rows < columns:
        a = strided((*a.shape[:-2], columns, rows), (*a.strides[:-2], *a.strides[:-3:-1]))
        method = _FOR_TRANSPOSE[method]
    ours, theirs = [broadcast_strides(each, batch + each.shape[-2:]) for each in (a, right)]
    if method == "solve" and rows > _FACTOR_AGAIN_MAX_ORDER and _recurs(batch, ours):
        return None
    shape, count = batch + a.shape[-2:], math.prod(shapes[0])
    launch = each_matrix(method, ttype.width, shape, sides, ours, theirs, count)
    return launch and (launch, *first, more[0] if more else None, row_major(batch))
