"""Launches that find elements by an index: gathers, scatters and resampling."""

import math
import struct

from ...._core.dtypes import dtype
from ...._planner.nest import Loops, Nest
from ...._scalar.op import Op
from ...._scalar.table import COPY
from ...interface import Launch
from .. import kernel
from ..loops.sweeps import PER_THREAD, RANK, sweep_of, sweeping
from ..runtime.context import Context


def gather(gpu: Context, width: int, index_width: int, nest: Nest) -> Launch:
    plan = Loops.of(nest)
    sweep = sweep_of(plan.shape, plan.strides, (width, width, index_width))
    chosen = kernel("movement.strided_gather", "indexed_gather", width, index_width, sweep.indexing)
    count = math.prod(sweep.shape)

    def launch(_: int, dst: int, src: int, index: int, bounds: bytes) -> int:
        size, step = struct.unpack("2q", bounds)
        if not size:
            return 0
        failed = gpu.sent(b"\0")
        limits = (failed.address, size, step) + (0,) * (RANK - 2)
        for each in sweep.launches((dst, src, index)):
            gpu.run(chosen, -(-count // PER_THREAD), count, sweep.shape, (*each, limits))
        # This waits for the kernel, as it must to raise the error in the call that caused it.
        return 0 if gpu.read(failed.address, 1).raw != b"\0" else dst

    return launch


def scatter(gpu: Context, op: Op, of: dtype, nest: Nest, size: int, step: int) -> Launch:
    plan = Loops.of(nest)
    sweep = sweep_of(plan.shape, plan.strides, (of.itemsize, of.itemsize, 8))
    if op is COPY:
        chosen = kernel("indexing.scatter", "scatter", of.itemsize, sweep.indexing)
    else:
        chosen = kernel("indexing.scatter", "scatter_with", op.name, of._name, sweep.indexing)
    return sweeping(gpu, chosen, sweep, step * of.itemsize)
