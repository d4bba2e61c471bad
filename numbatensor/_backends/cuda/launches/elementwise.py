"""Launches of elementwise ops, casts and copies."""

import math

from ...._core.arguments import Ints
from ...._jit.kernel import Kernel
from ...._planner.nest import Loops, Nest, Pattern
from ...._scalar.library.arithmetic import select
from ...._scalar.op import TypedOp
from ...interface import Launch
from ..kernels import kernel
from ..runtime.context import Context
from .sweeps import FLAT, PER_THREAD, Sweep, names, sweep_of, sweeping, widest_word

TILE_SIDE = 32
"""For arithmetic. Two tiles of the widest dtype fit in a block's shared memory."""


def map_kernel(typed: TypedOp, indexing: str) -> Kernel:
    op, (result, inputs), stored = typed
    if typed.is_plain_copy:
        return kernel("strided_gather", "strided_gather", result.itemsize, indexing)
    if op.function is select and stored == (result, *inputs):
        return kernel("where", "where", result.itemsize, indexing)
    dtypes = names(result, *inputs), names(*stored)
    return kernel("elementwise", "table_op", op.name, indexing, *dtypes)


def is_tiled(typed: TypedOp) -> bool:
    """Tiles hold numbers, so they do not serve the kernels that move bits."""
    return map_kernel(typed, FLAT).function == "table_op"


def tiled_kernel(typed: TypedOp, indexing: str, threads: int, turned: list[int]) -> Kernel:
    """Of the turned inputs, two at most get a tile, and they must have one dtype."""
    alike = [k for k in turned if typed.stored[k] is typed.stored[turned[0]]]
    plain = map_kernel(typed, indexing).constants
    return kernel("tiled", "tiled_op", *plain, threads, alike[0], alike[-1])


def flat(gpu: Context, typed: TypedOp, strides: Ints) -> Launch:
    if typed.is_plain_copy and strides == (1, 1):
        return lambda count, dst, src, *_: _copy(gpu, dst, src, count * typed.stored[0].itemsize)
    chosen = map_kernel(typed, FLAT)
    steps = [stride * of.itemsize for stride, of in zip(strides, typed.stored)]

    def launch(count: int, *operands: int | bytes) -> int:
        addresses, _held = gpu.addresses(operands)
        gpu.run(chosen, -(-count // PER_THREAD), count, (count,), tuple(zip(addresses, steps)))
        return addresses[0]

    return launch


def _copy(gpu: Context, dst: int, src: int, nbytes: int) -> int:
    word = widest_word(dst - src)
    chosen = kernel("contiguous_copy", "contiguous_copy", word)
    gpu.run(chosen, -(-nbytes // word), dst, src, nbytes)
    return dst


def strided(gpu: Context, typed: TypedOp, nest: Nest) -> Launch:
    plan = Loops.of(nest)
    if plan.pattern is Pattern.FLAT:
        return flat(gpu, typed, tuple(strides[0] for strides in plan.strides))
    # Few channels are better off without tiles: the cache serves their short strides.
    tiles = plan.pattern is Pattern.TILES
    if tiles and typed.is_plain_copy and plan.strides[0][0] == plan.strides[1][1] == 1:
        return _transposition(gpu, plan, typed.stored[0].itemsize)
    sweep = sweep_of(plan.shape, plan.strides, [of.itemsize for of in typed.stored])
    turned = [k for k, each in enumerate(plan.strides) if k and 0 < abs(each[1]) < abs(each[0])]
    if tiles and turned and is_tiled(typed):
        return _tiled(gpu, tiled_kernel(typed, sweep.indexing, gpu.driver.threads, turned), sweep)
    return sweeping(gpu, map_kernel(typed, sweep.indexing), sweep)


def _tiled(gpu: Context, chosen: Kernel, sweep: Sweep) -> Launch:
    tiles = (*[-(-size // TILE_SIDE) for size in sweep.shape[:2]], *sweep.shape[2:])
    count = math.prod(tiles)

    def launch(_: int, *operands: int | bytes) -> int:
        addresses, _held = gpu.addresses(operands)
        for each in sweep.launches(addresses):
            gpu.run(chosen, count * gpu.driver.threads, count, tiles, sweep.shape, each)
        return addresses[0]

    return launch


def tile_side(width: int) -> int:
    return 64 if width <= 4 else 32


def _transposition(gpu: Context, plan: Loops, width: int) -> Launch:
    side, (columns, rows, *batch) = tile_side(width), plan.shape
    shape = (-(-columns // side), -(-rows // side), *batch)
    strides = [(each[0] * side, each[1] * side, *each[2:]) for each in plan.strides]
    sweep = sweep_of(shape, strides, (width, width))
    tiles, threads = math.prod(sweep.shape), gpu.driver.threads
    chosen = kernel("transpose", "transpose", width, threads, sweep.indexing)
    matrix = columns, rows, plan.strides[0][1] * width, plan.strides[1][0] * width

    def launch(_: int, dst: int, src: int, *unused: int) -> int:
        for each in sweep.launches((dst, src)):
            gpu.run(chosen, tiles * threads, tiles, sweep.shape, each, matrix)
        return dst

    return launch
