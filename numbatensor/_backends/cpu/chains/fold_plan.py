"""A chain that ends in a sum or an extreme, which is folded while it is in registers.

The loop folds each tile along one dimension. If that leaves several totals for a line, they are
stored, and the eager kernel reduces them. So the order of the additions depends only on the sizes.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from ...._core import dtypes
from ...._core.arguments import Ints
from ...._core.dtypes import dtype
from ...._core.integers import ceil_div, equal_part
from ...._core.layout import Layout
from ...._planner import nest
from ...._planner.nest import Nest
from ...._scalar.reductions import MAX, MIN, SUM, TypedReduction
from ...._scalar.table import FLOATS, WIDE_FLOATS, typed_copy
from ...interface import Launch
from ..runtime import memory
from ..runtime.abi import LINE
from .strand_plan import MAX_NODES, Access, Strand, fused_op, unroll
from .tile_plan import ChainNest, Fold, launch_tiles

RUN_VECTORS = 16
"""A row is summed in runs of so many vectors, which is about as accurate as pairwise summation."""
_MOST_ROW_ELEMENTS = 8192
"""A longer row is cut into tiles, so that its runs are few too."""
_MOST_COLUMNS = 2048
"""The totals of a tile's columns stay in the first-level cache."""
_MOST_ROWS = 32
"""A column is summed in order, so its rounding error grows with this."""
_LEAST_COLUMNS = 64
"""With fewer, each row would wait for the totals of the one before."""
_LEAST_ELEMENTS_PER_TOTAL = 16
"""Otherwise storing the tiles' totals would cost more than the registers save."""


class Lines(NamedTuple):
    """What is to be reduced."""

    typed: TypedReduction
    inputs: tuple[Layout, ...]
    """They all have one shape."""
    out_strides: Ints
    """Over that shape. They are 0 along the lines."""
    divisor: float
    root: bool


FinishTotals = Callable[[TypedReduction, Nest], Launch]
"""It gives the launch of an eager reduction, on the output and the tiles' totals."""


def plan_fold(lines: Lines, count: int, finish: FinishTotals) -> Launch | None:
    """The launch for so many lines, on the output and the chain's inputs; or None to decline."""
    typed = lines.typed
    of = _dtype_of_totals(typed)
    strands = _strands_of(lines, of) if of else []
    if of is None or not strands or sum([each.nodes for each in strands]) > MAX_NODES:
        return None
    shape = strands[0].shape
    loops = ChainNest.of(strands, lead=max(strands[0].inputs, key=lambda each: each.nbytes(shape)))
    if loops is None:
        return None

    out = loops.outputs[0]
    along = [dim for dim, size in enumerate(loops.shape) if size > 1 and not out.strides[dim]]
    if along[:1] == [0]:
        dim, extents, scratch = 0, loops.extents(_MOST_ROW_ELEMENTS), 0
    elif along and loops.shape[0] < _LEAST_COLUMNS:
        return None
    else:
        loops = loops.with_rows(along[0]) if along else _with_one_row(loops)
        rows = equal_part(loops.shape[1], _MOST_ROWS)
        dim, extents = 1, loops.extents(_MOST_COLUMNS, rows)
        scratch = (extents[0] + LINE) * of.itemsize

    tiles = ceil_div(loops.shape[dim], extents[dim])
    shape = (*loops.shape[:dim], tiles, *loops.shape[dim + 1 :])
    total_count = math.prod(shape)
    name = typed.reduction.name
    if total_count == count and of is typed.out and not lines.root:
        return launch_tiles(loops, extents, count, Fold(name, dim, 0, lines.divisor), scratch)
    elements = math.prod(loops.shape) * len(strands)
    if total_count > count and total_count * _LEAST_ELEMENTS_PER_TOTAL > elements:
        return None

    out = loops.outputs[0]
    strides = tuple([math.prod(shape[:k]) for k in range(len(shape))])
    totals = out._replace(strides=(*strides[:dim], 0, *strides[dim + 1 :]))
    loops = loops._replace(outputs=[totals])
    first = launch_tiles(loops, extents, count, Fold(name, dim, strides[dim], 1), scratch)
    if first is None:
        return None
    axes = sum([1 << k for k, stride in enumerate(out.strides) if not stride])
    rest = nest.merge(shape, axes, strides, out.strides, strides)
    second = finish(typed._replace(prologue=typed_copy(of, of)), rest)
    return partial(_fold_and_finish, first, second, total_count * of.itemsize)


def _dtype_of_totals(typed: TypedReduction) -> dtype | None:
    if typed.reduction is SUM and typed.element in FLOATS and typed.out in FLOATS:
        return dtypes.float64 if typed.out is dtypes.float64 else typed.element._opmath
    if typed.reduction is SUM and typed.out is dtypes.int64:
        # Narrow inputs do better in a walk, whose loops take more of them at once.
        return typed.out if max([of.itemsize for of in typed.prologue.stored[1:]]) >= 4 else None
    return typed.element if typed.reduction in (MAX, MIN) and typed.out in WIDE_FLOATS else None


def _strands_of(lines: Lines, of: dtype) -> list[Strand]:
    prologue = lines.typed.prologue
    op = fused_op(prologue, of)
    strides = [lines.out_strides, *[each.strides for each in lines.inputs]]
    accesses = [
        Access(k, 0, (k, 0), *each)
        for k, each in enumerate(zip((of, *prologue.stored[1:]), strides))
    ]
    return unroll(op, lines.inputs[0].shape, accesses, folds=True) if op else []


def _with_one_row(loops: ChainNest) -> ChainNest:
    """Give the loops one row to fold, where their lines have been unrolled whole."""
    outputs, inputs = (
        [each._replace(strides=(*each.strides, 0)) for each in accesses]
        for accesses in (loops.outputs, loops.inputs)
    )
    return ChainNest(loops.strands, (*loops.shape, 1), outputs, inputs).with_rows(len(loops.shape))


def _fold_and_finish(
    fold: Launch, finish: Launch, nbytes: int, count: int, out: Any, *inputs: Any
) -> object:
    totals = memory.allocate(nbytes)
    fold(count, totals.address, *inputs)
    return finish(count, out, totals.address)
