"""The implementations of gathers and scatters."""

import math
from functools import partial
from typing import Any

from ...._core.integers import ceil_div
from ...._planner import nest
from ...._planner.nest import Loops
from ...._primitives.indexing.gather import Gather, Index, IndexSelect, Take
from ...._primitives.indexing.scatter import Scatter, ScatterElements, ScatterSlices
from ...._primitives.spec import Spec
from ...._scalar.table import COPY
from ...interface import Launch, skip
from .. import implements, kernel
from ..loops.sweeps import PER_THREAD, RANK, Sweep, launch_sweep, sweep_of
from . import mask_plan  # noqa: F401


@implements(Gather)
@implements(IndexSelect)
@implements(Index)
def plan_gather(
    gather: Gather | IndexSelect | Index, out: Spec, source: Spec, index: Spec, *more: Spec
) -> Launch | None:
    if more:
        return None
    lookup = gather.lookup(source.layout, index.layout)
    strides = lookup.source_strides, lookup.index_strides
    loops = Loops.of(nest.merge(out.shape, None, out.layout, *strides))
    sweep = sweep_of(loops.shape, loops.strides, (out.width, out.width, index.width))
    stride = lookup.stride * out.width if lookup.size > 1 else 0
    return partial(_run_gather, out, index, sweep, lookup.size, stride)


@implements(Take)
def plan_take(_: Take, out: Spec, vector: Spec, index: Spec, *bounds: Spec) -> Launch:
    def launch(count: int, dst: int, src: int, indices: int, size: int, stride: int) -> bool:
        sweep = sweep_of((count,), ((1,), (0,), (1,)), (out.width, out.width, index.width))
        return _run_gather(out, index, sweep, size, stride, count, dst, src, indices)

    return launch


def _run_gather(
    out: Spec, index: Spec, sweep: Sweep, size: int, stride: int, _: int, *addresses: int
) -> bool:
    if not size:
        return False
    gpu: Any = out.ttype.backend
    task = kernel(
        "movement.strided_gather", "indexed_gather", out.width, index.width, sweep.indexing
    )
    count = math.prod(sweep.shape)
    failed = gpu.copy_in(b"\0")
    bounds = (failed.address, size, stride) + (0,) * (RANK - 2)
    for each in sweep.launches(addresses):
        gpu.run(task, ceil_div(count, PER_THREAD), count, sweep.shape, (*each, bounds))
    # This waits for the kernel, as it must to raise the error in the call that caused it.
    return bool(gpu.read(failed.address, 1).raw == b"\0")


@implements(ScatterElements)
@implements(ScatterSlices)
def plan_scatter(scatter: Scatter, target: Spec, source: Spec, index: Spec) -> Launch:
    width = target.width
    sizes = target.shape or (1,)
    strides = target.strides or (1,)
    dim = scatter.dim % len(sizes)
    shape, index_strides = scatter.written(sizes, dim, index.layout)
    if 0 in shape:
        return skip
    others = strides[:dim] + (0,) + strides[dim + 1 :]
    loops = Loops.of(nest.merge(shape, 1 << dim, strides, others, source.strides, index_strides))
    sweep = sweep_of(loops.shape, loops.strides, (width, width, index.width))
    if scatter.combine is COPY:
        task = kernel("indexing.scatter", "scatter", width, sweep.indexing)
    else:
        names = scatter.combine.name, target.dtype._name
        task = kernel("indexing.scatter", "scatter_with", *names, sweep.indexing)
    gpu: Any = target.ttype.backend
    return launch_sweep(gpu, task, sweep, strides[dim] * width if sizes[dim] > 1 else 0)
