"""Copies."""

import math
from functools import partial

from ...._core.arguments import Ints
from ...._planner.nest import Loops, Nest, Pattern
from ...._primitives.movement import Copy
from ...interface import Launch, Loop
from .. import implements, kernel
from ..loops.sweeps import FLAT, flat_sweep, sweep_of, sweeping, widest_word
from ..runtime.context import Context


@implements(Copy)
def plan_copy(primitive: Copy, gpu: Context) -> Loop:
    width = primitive.typed.stored[0].itemsize
    gather = partial(kernel, "movement.strided_gather", "strided_gather", width)

    def plan_flat(strides: Ints) -> Launch:
        if strides == (1, 1):
            return lambda count, dst, src, *_: _copy(gpu, dst, src, count * width)
        return flat_sweep(gpu, gather(FLAT), strides, (width, width))

    def plan_strided(nest: Nest) -> Launch:
        loops = Loops.of(nest)
        if loops.pattern is Pattern.FLAT:
            return plan_flat(loops.inner_strides)
        # Few channels are better off without tiles: the cache serves their short strides.
        if loops.pattern is Pattern.TILES and loops.strides[0][0] == loops.strides[1][1] == 1:
            return _transposition(gpu, loops, width)
        sweep = sweep_of(loops.shape, loops.strides, (width, width))
        return sweeping(gpu, gather(sweep.indexing), sweep)

    return Loop(plan_strided, plan_flat)


def _copy(gpu: Context, dst: int, src: int, nbytes: int) -> int:
    word = widest_word(dst - src)
    chosen = kernel("movement.contiguous_copy", "contiguous_copy", word)
    gpu.run(chosen, -(-nbytes // word), dst, src, nbytes)
    return dst


def tile_side(width: int) -> int:
    return 64 if width <= 4 else 32


def _transposition(gpu: Context, plan: Loops, width: int) -> Launch:
    side, (columns, rows, *batch) = tile_side(width), plan.shape
    shape = (-(-columns // side), -(-rows // side), *batch)
    strides = [(each[0] * side, each[1] * side, *each[2:]) for each in plan.strides]
    sweep = sweep_of(shape, strides, (width, width))
    tiles, threads = math.prod(sweep.shape), gpu.driver.threads
    chosen = kernel("movement.transpose", "transpose", width, threads, sweep.indexing)
    matrix = columns, rows, plan.strides[0][1] * width, plan.strides[1][0] * width

    def launch(_: int, dst: int, src: int, *unused: int) -> int:
        for each in sweep.launches((dst, src)):
            gpu.run(chosen, tiles * threads, tiles, sweep.shape, each, matrix)
        return dst

    return launch
