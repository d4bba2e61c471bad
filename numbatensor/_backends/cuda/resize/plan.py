"""Resampling."""

from ...._core.dtypes import dtype
from ...._planner.nest import Loops, Nest
from ...interface import Launch
from .. import kernel
from ..loops.sweeps import sweep_of, sweeping
from ..runtime.context import Context


def resample(gpu: Context, of: dtype, nest: Nest, taps: int, step: int, shift: int) -> Launch:
    plan = Loops.of(nest)
    sweep = sweep_of(plan.shape, plan.strides, (of.itemsize, of.itemsize, 8))
    chosen = kernel("resize.resample", "resample", of._name, sweep.indexing)
    return sweeping(gpu, chosen, sweep, taps, step * of.itemsize, shift)
