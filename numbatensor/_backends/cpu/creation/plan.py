"""The launches of `kernels/draws.py` and `kernels/ranges.py`."""

from functools import cache

from ...._core.dtypes import dtype
from ...interface import Launch
from .. import kernel
from ..legacy.abi import DRAW_SCRATCH
from ..runtime.launcher import bind, launcher, program, simple


@cache
def drawer(distribution: str, of: dtype) -> Launch:
    """It is one unit of work, since each word of the stream follows from those before it."""
    task = kernel("creation.draws", "draw", distribution, of.to_real()._name)
    return bind(launcher(), program(task, traffic=8, scratch=DRAW_SCRATCH, units=1))


@cache
def spacer(curve: str, of: dtype) -> Launch:
    traffic = max(of.itemsize, 8) if curve == "line" else 32
    return simple(kernel("creation.ranges", "spaced", curve, of._name), traffic)


@cache
def triangle() -> Launch:
    return simple(kernel("creation.ranges", "triangle"), traffic=8)
