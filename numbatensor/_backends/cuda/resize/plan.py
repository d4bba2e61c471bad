"""The implementation of `Resize`."""

from typing import Any

from ...._core import caches
from ...._planner.nest import Loops
from ...._primitives.resize.resize import Resize
from ...._primitives.spec import Spec
from ...common.resize import WeightTable, nest_of_pass, plan_passes
from ...interface import Launch, Storage
from ...registry import Staged
from .. import implements, kernel
from ..loops.sweeps import launch_sweep, sweep_of
from ..runtime.context import Context


@implements(Resize)
def plan_in_passes(resize: Resize, out: Spec, input: Spec) -> Staged:
    return plan_passes(resize, input, _plan_pass)


def _plan_pass(dim: int, table: WeightTable, out: Spec, input: Spec) -> Launch:
    gpu: Any = out.ttype.backend
    loops = Loops.of(nest_of_pass(dim, table, out, input))
    sweep = sweep_of(loops.shape, loops.strides, (out.width, input.width, 8))
    resample = kernel("resize.resample", "resample", out.dtype._name, sweep.indexing)
    tap_stride = input.strides[dim] * input.width
    launch = launch_sweep(gpu, resample, sweep, table.taps, tap_stride, table.shift)
    entries = _send_table(gpu, table.entries)
    return lambda count, out, input: launch(count, out, input, entries.address)


@caches.tables
def _send_table(gpu: Context, entries: bytes) -> Storage:
    return gpu.copy_in(entries)
