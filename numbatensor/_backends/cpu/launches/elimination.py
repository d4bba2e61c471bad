"""Programs for `kernels/elimination.py`."""

import math

from ...._core.arguments import Ints
from ...._core.dtypes import dtype
from ...interface import Launch
from .. import abi
from ..kernels import kernel
from ..runtime.launcher import bind, launcher, program
from .batches import batch_words

_LARGEST, _MOST_SIDES = 48, 256
"""Beyond these, LAPACK's blocks pay."""


def systems(of: dtype, batch: Ints, order: int, sides: int, a: Ints, b: Ints) -> Launch | None:
    """Each operand has its strides over the batch, and then over its rows and columns."""
    if order > _LARGEST or sides > _MOST_SIDES:
        return None
    width, dims = of.itemsize, batch_words(batch, a[:-2], b[:-2], of.itemsize)
    sizes = order, order, order, sides
    steps = [stride * width * (size > 1) for size, stride in zip(sizes, a[-2:] + b[-2:])]
    body = *abi.Systems(order, sides, *steps, len(dims) // 3), *dims  # type: ignore[call-arg]
    traffic = order * order * (order + 3 * sides + 100) // max(order * sides, 1)
    task, scratch = kernel("elimination", "solve", of._name), 8 * order * (order + sides)
    return bind(
        launcher(), program(task, body, traffic=traffic, scratch=scratch, units=math.prod(batch))
    )
