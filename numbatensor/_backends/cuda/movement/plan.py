"""The implementations of copies and concatenations."""

import math
from functools import partial
from itertools import accumulate, chain
from typing import Any

from ...._core.arguments import Ints
from ...._core.integers import ceil_div
from ...._core.records import pack_words
from ...._planner.nest import Loops, Nest, Pattern
from ...._primitives.movement.cat import Cat, CatInto
from ...._primitives.movement.copy import Copy
from ...._primitives.spec import Spec
from ...common.cat import pieces_of
from ...interface import Launch, Loop
from .. import implements, kernel
from ..loops.sweeps import (
    FLAT,
    PER_THREAD,
    flat_sweep,
    indexing_for,
    launch_sweep,
    sweep_of,
    widest_word,
)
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
            return _plan_transpose(gpu, loops, width)
        sweep = sweep_of(loops.shape, loops.strides, (width, width))
        return launch_sweep(gpu, gather(sweep.indexing), sweep)

    return Loop(plan_strided, plan_flat)


def _copy(gpu: Context, dst: int, src: int, nbytes: int) -> int:
    word = widest_word(dst - src)
    task = kernel("movement.contiguous_copy", "contiguous_copy", word)
    gpu.run(task, ceil_div(nbytes, word), dst, src, nbytes)
    return dst


def tile_side(width: int) -> int:
    """The side of a transposition's tiles, which must fit in shared memory."""
    return 64 if width <= 4 else 32


def _plan_transpose(gpu: Context, loops: Loops, width: int) -> Launch:
    side = tile_side(width)
    columns, rows, *batch = loops.shape
    shape = (ceil_div(columns, side), ceil_div(rows, side), *batch)
    strides = [(each[0] * side, each[1] * side, *each[2:]) for each in loops.strides]
    sweep = sweep_of(shape, strides, (width, width))
    tiles = math.prod(sweep.shape)
    threads = gpu.driver.threads
    task = kernel("movement.transpose", "transpose", width, threads, sweep.indexing)
    dst_strides, src_strides = loops.strides
    matrix = columns, rows, dst_strides[1] * width, src_strides[0] * width

    def launch(_: int, dst: int, src: int, *unused: int) -> int:
        for each in sweep.launches((dst, src)):
            gpu.run(task, tiles * threads, tiles, sweep.shape, each, matrix)
        return dst

    return launch


@implements(Cat)
@implements(CatInto)
def plan_cat(cat: Cat | CatInto, out: Spec, *inputs: Spec) -> Launch | None:
    pieces = pieces_of(cat, out, inputs)
    if pieces is None:
        return None
    gpu: Any = out.ttype.backend
    rows, piece_bytes, row_strides = pieces
    starts = list(accumulate(piece_bytes, initial=0))
    filled = [k for k, nbytes in enumerate(piece_bytes) if nbytes]
    alignment = widest_word(*piece_bytes, *(row_strides if rows > 1 else ()))

    def launch(_: int, dst: int, *sources: int) -> bool:
        word = widest_word(alignment, dst, *[sources[k] for k in filled])
        entries = [(starts[k] // word, sources[k], row_strides[k]) for k in filled]
        table = gpu.copy_in(pack_words(chain(*entries)))
        row_words = starts[-1] // word
        count = rows * row_words
        task = kernel("movement.cat", "cat", word, indexing_for(count))
        threads = ceil_div(count, PER_THREAD)
        gpu.run(task, threads, dst, count, row_words, table.address, len(filled))
        return True

    return launch
