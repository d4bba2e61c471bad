"""Programs for `kernels/walk.py`: the size of a block, and the steps that each block needs."""

import math
from functools import cache, lru_cache
from typing import NamedTuple

from ...._core.arguments import Ints
from ...._core.dtypes import dtype
from ...._core.layout import CACHE_SIZE, MAX_DIMS
from ...._planner.nest import MAX_CHANNELS, TINY, Pattern, Plan
from ...._scalar.op import TypedOp
from ...interface import Launch
from .. import abi
from ..runtime.launcher import Program, address
from .routines import GATHER, REPEAT, TRANSPOSE, Mover, Routine, elementwise

_BLOCK_BYTES = 8 << 10
"""Of the widest operand, so that a few stages fit in the first-level cache."""
_TILE_BYTES = 32 << 10
_TILE_COLUMNS = 128
_FEW_OPERANDS = 6
"""With more, blocks are halved, so that two stages for each still fit in the scratch memory."""
_SMALL_BLOCK = 256
FIXED_TAPS = 1, 2, 4
"""Those of nearest, bilinear and bicubic resampling."""
RGB = 3
"""A pixel of this many channels cannot move as one wider element."""
_SHORT_ROW = 32
"""Rows of fewer elements are staged together, so that a vector loop has something to work on."""
_LONG_ROW_BYTES = 256
"""Shorter rows are staged together before they are streamed out."""


class Block(NamedTuple):
    columns: int
    rows: int
    row_dim: int


@lru_cache(CACHE_SIZE)
def walk_program(
    task: str, routine: Routine, streaming: int, elements: int, traffic: int
) -> Program:
    """For blocks of up to so many elements. A geometry completes it."""
    operands, widths, steps = routine
    if streaming == abi.STREAM_FROM_STAGE:
        widths += widths[:1]
    stages = len(widths) - operands
    stage_bytes = elements * max(widths)
    stage_bytes += -stage_bytes % abi.LINE
    listing = sum(steps, widths)
    head = operands, stages, stage_bytes, streaming, len(steps), abi.WALK_WIDTHS + len(listing)
    scratch = stages * stage_bytes + 8 * (7 * len(widths) + 2 * MAX_DIMS)
    return Program(address("walk", task), head + listing, traffic=traffic, scratch=scratch)


def completed(program: Program, plan: Plan, columns: int, rows: int, row_dim: int = 1) -> Launch:
    _, shape, strides = plan
    others = math.prod(shape[1:]) // shape[row_dim]
    blocks = -(-shape[0] // columns) * -(-shape[row_dim] // rows) * others
    return program.completed(sum(strides, (columns, rows, row_dim, len(shape)) + shape), blocks)


def _traffic(typed: TypedOp) -> int:
    return sum([of.itemsize for of in typed.stored])


@lru_cache(CACHE_SIZE)
def flat(typed: TypedOp, strides: Ints) -> Launch:
    """A walk over any number of elements, where each operand's stride is 1 or 0."""
    routine = elementwise(typed, tuple([None if stride else REPEAT for stride in strides]))
    length = _BLOCK_BYTES // max(routine.widths)
    traffic = sum([of.itemsize * stride for of, stride in zip(typed.stored, strides)])
    program = walk_program("walk_flat", routine, abi.STREAM_FROM_STAGE, length, traffic)
    repeats = all(source and not strides[source] for _, source, *_ in routine.steps[:-1])
    return program.completed((length, 1 + repeats, 0, 1, *strides))


def tiny(typed: TypedOp, plan: Plan) -> Launch:
    """A walk that needs only the general kernels, so that a new shape never compiles."""
    _, shape, strides = plan
    program, columns = _tiny_program(typed, *[each[0] == 1 for each in strides]), shape[0]
    if len(shape) == 2 and columns * shape[1] <= TINY:
        return program.completed(sum(strides, (*shape, 1, 2, *shape)), 1)
    return completed(program, plan, columns, min(shape[1], TINY // columns))


@lru_cache(CACHE_SIZE)
def _tiny_program(typed: TypedOp, *in_rows: bool) -> Program:
    routine = elementwise(typed, tuple([None if each else GATHER for each in in_rows]))
    return walk_program("walk_blocks", routine, abi.STREAM_NEVER, TINY, _traffic(typed))


def blocks(typed: TypedOp, plan: Plan, traffic: int = 0) -> Launch:
    """A walk over a plan of any pattern."""
    width = max([of.itemsize for of in typed.stored + typed.signature.inputs])
    block = _block(plan, width if len(typed.stored) <= _FEW_OPERANDS else 2 * width)
    direct = typed.is_plain_copy
    movers = [
        mover(plan, block, strides, of.itemsize, plan.strides[0] if direct else None)
        for strides, of in zip(plan.strides, typed.stored)
    ]
    movers[0] = movers[0] and GATHER
    in_runs = direct and plan.strides[1][0] == 1
    streaming = _streaming(plan.strides[0], block, typed.stored[0].itemsize, in_runs)
    routine, traffic = elementwise(typed, tuple(movers)), traffic or _traffic(typed)
    program = walk_program("walk_blocks", routine, streaming, block.columns * block.rows, traffic)
    return completed(program, plan, *block)


def gather(width: int, index_width: int, plan: Plan, traffic: int = 0) -> Launch:
    """A walk whose one step reads the source through an index."""
    pattern, shape, (out, source, index) = plan
    plan = Plan(Pattern.ROWS, shape, (out, source, index, (0,) * len(shape)))
    if pattern is Pattern.TINY:
        program = _gather_program(width, index_width, abi.STREAM_NEVER, 0, 2 * width)
        return completed(program, plan, shape[0], shape[1])
    in_runs = (out[0], source[0], index[0]) == (1, 1, 0)
    # Short turns on a long row keep memory busy with the indices and the output at once.
    share = 16 if in_runs else 1 if shape[0] * width >= _BLOCK_BYTES // 2 else width
    block = _block(plan, width, _BLOCK_BYTES * share // 4)
    streaming = _streaming(out, block, width, in_runs)
    traffic = traffic or 2 * width + (0 if in_runs else index_width)
    program = _gather_program(width, index_width, streaming, block.columns * block.rows, traffic)
    return completed(program, plan, *block)


@cache
def flat_gather(width: int) -> Launch:
    """A gather from a vector, by any number of contiguous int64 indices."""
    program = _gather_program(width, 8, abi.STREAM_NEVER, 0, 2 * width + 8, task="walk_flat")
    return program.completed((1, 1, 0, 1, 1, 0, 1, 0))


@lru_cache(CACHE_SIZE)
def _gather_program(
    width: int, index_width: int, *settings: int, task: str = "walk_blocks"
) -> Program:
    step = (address("strided_gather", "indexed_gather", width, index_width), 0, 4, 0, 1, 2, 3)
    return walk_program(task, Routine(4, (width, width, index_width, 1), (step,)), *settings)


def resample(of: dtype, plan: Plan, taps: int) -> Launch:
    """A walk whose one step blends neighbours in the source, by a table of words."""
    _, shape, (out, source, entries) = plan
    plan = Plan(Pattern.ROWS, shape, (out, source, entries, (0,) * len(shape)))
    kernel = address("resample", "resample", of._name, taps if taps in FIXED_TAPS else 0)
    widths = of.itemsize, of.itemsize, 8, 1, 8  # the stage holds a row of totals
    routine = Routine(4, widths, ((kernel, 0, 5, 0, 1, 2, 3, 4),))
    block = _block(plan, max(of.itemsize, 4))
    traffic = 4 * (taps + 1)  # it is bound by arithmetic, however narrow its elements
    streaming = _streaming(out, block, of.itemsize, False)
    program = walk_program("walk_blocks", routine, streaming, block.columns * block.rows, traffic)
    return completed(program, plan, *block)


def _streaming(out: Ints, block: Block, width: int, step_can: bool) -> int:
    """How to write a large output that has these strides."""
    row_bytes = block.columns * width
    if out[0] != 1 or (row_bytes < _LONG_ROW_BYTES and out[block.row_dim] != block.columns):
        return abi.STREAM_NEVER
    mostly_lines = row_bytes >= 8 * _LONG_ROW_BYTES or row_bytes % abi.LINE == 0
    return abi.STREAM_BY_STEP if step_can and mostly_lines else abi.STREAM_FROM_STAGE


def _block(plan: Plan, width: int, block_bytes: int = _BLOCK_BYTES) -> Block:
    shape, budget = plan.shape, block_bytes // width
    if shape[0] * shape[1] < (_SMALL_BLOCK if plan.pattern is Pattern.ROWS else _SMALL_BLOCK // 4):
        # It would not repay its overhead: take the first longer dimension for its rows.
        row_dim = max(
            range(1, len(shape)), key=lambda dim: min(shape[0] * shape[dim], _SMALL_BLOCK)
        )
        if shape[row_dim] >= 2 * shape[1]:
            return Block(shape[0], min(shape[row_dim], 4 * _SMALL_BLOCK // shape[0], 128), row_dim)
    if plan.pattern is Pattern.ROWS:
        columns = min(shape[0], budget)
    else:
        budget = budget if shape[1] <= MAX_CHANNELS else _TILE_BYTES // width
        columns = min(shape[0], max(budget // shape[1] // abi.LINE * abi.LINE, _TILE_COLUMNS))
    rows = budget // columns
    if rows > abi.LINE:
        rows -= rows % abi.LINE
    return Block(columns, min(shape[1], rows), 1)


def mover(plan: Plan, block: Block, strides: Ints, width: int, dst: Ints | None) -> Mover | None:
    """The step that brings an operand's block into rows: of a stage, or with the strides `dst`."""
    columns, rows, row_dim = block
    column, row = strides[0], strides[row_dim]
    dst_column, dst_row = (1, columns) if dst is None else (dst[0], dst[row_dim])
    shuffles = dst_column == 1 and width <= 8 and math.prod(plan.shape) > TINY
    if shuffles and column == 1 and -row == dst_row == plan.shape[0] == RGB:
        return "interleave", "mirror", (RGB,)
    if column == 1:
        return GATHER if columns < _SHORT_ROW and rows > 1 and row != columns else None
    if column == 0 and columns >= _SHORT_ROW:
        return REPEAT
    if row != 1 or not shuffles:
        return GATHER
    if 1 < column == rows == plan.shape[row_dim] <= MAX_CHANNELS:
        return "interleave", "deinterleave", (rows,)
    if 1 < dst_row == columns == plan.shape[0] <= MAX_CHANNELS:
        return "interleave", "interleave", (columns,)
    return TRANSPOSE if column and min(rows, columns) * width >= abi.LANE else GATHER
