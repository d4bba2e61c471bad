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
from .sweeps import FLAT, PER_THREAD, names, sweep_of, sweeping, widest_word


def map_kernel(typed: TypedOp, indexing: str) -> Kernel:
    op, (result, inputs), stored = typed
    if typed.is_plain_copy:
        return kernel("strided_gather", "strided_gather", result.itemsize, indexing)
    if op.function is select and stored == (result, *inputs):
        return kernel("where", "where", result.itemsize, indexing)
    dtypes = names(result, *inputs), names(*stored)
    return kernel("elementwise", "table_op", op.name, indexing, *dtypes)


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
    tiles = plan.pattern is Pattern.TILES and typed.is_plain_copy
    if tiles and plan.strides[0][0] == plan.strides[1][1] == 1:
        return _transposition(gpu, plan, typed.stored[0].itemsize)
    sweep = sweep_of(plan.shape, plan.strides, [of.itemsize for of in typed.stored])
    return sweeping(gpu, map_kernel(typed, sweep.indexing), sweep)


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
