"""The launch of `kernels/suppression.py`."""

from functools import cache

from ...._core.dtypes import dtype
from ...interface import Launch
from .. import kernel
from ..runtime.launcher import bind, launcher, program


@cache
def suppressor(of: dtype) -> Launch:
    """It is one unit of work, since each box waits for the verdict on those before it."""
    task = kernel("sort.nms", "suppress", of._name)
    return bind(launcher(), program(task, traffic=128, units=1))
