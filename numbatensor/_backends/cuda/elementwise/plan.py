"""Elementwise ops, casts and fused chains."""

import math

from ...._core.arguments import Ints
from ...._core.integers import ceil_div
from ...._jit.kernel import Kernel
from ...._planner.nest import Loops, Nest, Pattern
from ...._primitives.elementwise import Elementwise
from ...._scalar.library.arithmetic import select
from ...._scalar.op import TypedOp
from ...interface import Launch, Loop
from .. import implements, kernel
from ..loops.sweeps import FLAT, Sweep, flat_sweep, launch_sweep, names, sweep_of
from ..runtime.context import Context

TILE_SIDE = 32
"""For arithmetic. Two tiles of the widest dtype fit in a block's shared memory."""


def map_kernel(typed: TypedOp, indexing: str) -> Kernel:
    op, (result, inputs), stored = typed
    if typed.is_plain_copy:
        return kernel("movement.strided_gather", "strided_gather", result.itemsize, indexing)
    if op.function is select and stored == (result, *inputs):
        return kernel("movement.where", "where", result.itemsize, indexing)
    dtypes = names(result, *inputs), names(*stored)
    return kernel("elementwise.elementwise", "table_op", op.name, indexing, *dtypes)


def is_tiled(typed: TypedOp) -> bool:
    """Tiles hold numbers, so they do not serve the kernels that move bits."""
    return map_kernel(typed, FLAT).function == "table_op"


def tiled_kernel(typed: TypedOp, indexing: str, threads: int, transposed: list[int]) -> Kernel:
    """The kernel that gives a tile to one or two of the transposed inputs, which have one dtype."""
    alike = [k for k in transposed if typed.stored[k] is typed.stored[transposed[0]]]
    plain = map_kernel(typed, indexing).constants
    return kernel("elementwise.tiled", "tiled_op", *plain, threads, alike[0], alike[-1])


@implements(Elementwise)
def plan_elementwise(primitive: Elementwise, gpu: Context) -> Loop:
    typed = primitive.typed
    widths = [of.itemsize for of in typed.stored]

    def plan_flat(strides: Ints) -> Launch:
        return flat_sweep(gpu, map_kernel(typed, FLAT), strides, widths)

    def plan_strided(nest: Nest) -> Launch:
        loops = Loops.of(nest)
        if loops.pattern is Pattern.FLAT:
            return plan_flat(loops.inner_strides)
        sweep = sweep_of(loops.shape, loops.strides, widths)
        inputs = enumerate(loops.strides[1:], 1)
        transposed = [k for k, strides in inputs if 0 < abs(strides[1]) < abs(strides[0])]
        # Few channels are better off without tiles: the cache serves their short strides.
        if loops.pattern is Pattern.TILES and transposed and is_tiled(typed):
            chosen = tiled_kernel(typed, sweep.indexing, gpu.driver.threads, transposed)
            return _plan_tiles(gpu, chosen, sweep)
        return launch_sweep(gpu, map_kernel(typed, sweep.indexing), sweep)

    return Loop(plan_strided, plan_flat)


def _plan_tiles(gpu: Context, chosen: Kernel, sweep: Sweep) -> Launch:
    tiles = (*[ceil_div(size, TILE_SIDE) for size in sweep.shape[:2]], *sweep.shape[2:])
    count = math.prod(tiles)

    def launch(_: int, *operands: int | bytes) -> int:
        addresses, _held = gpu.addresses(operands)
        for each in sweep.launches(addresses):
            gpu.run(chosen, count * gpu.driver.threads, count, tiles, sweep.shape, each)
        return addresses[0]

    return launch
