"""Programs for walks along lines: which way a block lies, and how threads share the lines."""

import math
import struct
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from ...._core.dtypes import dtype
from ...._core.layout import CACHE_SIZE, MAX_DIMS
from ...._planner.nest import TINY, Lines, Pattern, Plan
from ...._scalar.op import Op
from ...._scalar.reductions import Form, TypedReduction
from ...interface import Launch
from .. import abi
from ..runtime import memory
from ..runtime.launcher import Program, address, get_num_threads
from . import routines, walks
from .routines import GATHER, Movers, Routine

_SHORT_LINE, _FEW_LINES = 32, 16
"""A fastest dimension shorter than this, along lines or across them, is no use to a vector loop."""
_STAGED_BYTES, _DIRECT_BYTES = 16 << 10, 64 << 10
_MOST_LINES = 2048
"""In one block, so that their states stay in the first-level cache."""
_TINY_STATE = TINY * abi.STATE_BYTES
_WHOLE_LINES_BYTES = 256 << 10
_ENOUGH_UNITS, _PART_BYTES, _PART_LENGTH = 64, 128 << 10, 128
"""With fewer units, long lines are cut into parts: of so many bytes and elements at least."""


class _Block(NamedTuple):
    column_dim: int
    row_dim: int
    columns: int
    rows: int


def _orientation(plan: Lines, across_too: bool = True) -> tuple[int, int]:
    """The dimensions of a block's columns and rows. One of the two runs along the lines."""
    shape, depth = plan.shape, plan.depth
    order = sorted(range(len(shape)), key=plan.speeds.__getitem__)
    column_dim = order[0]
    if shape[column_dim] < (_SHORT_LINE if column_dim < depth else _FEW_LINES) and across_too:
        longest = max(order, key=lambda dim: min(shape[dim], _SHORT_LINE))
        column_dim = longest if shape[longest] >= 2 * shape[column_dim] else column_dim
    order.remove(column_dim)
    return column_dim, order[0] if column_dim < depth else 0


def _block(typed: TypedReduction, plan: Lines) -> _Block | None:
    column_dim, row_dim = _orientation(plan)
    width = max(typed.element.itemsize, 4, *[of.itemsize for of in typed.prologue.stored])
    across = column_dim >= plan.depth
    columns, rows = plan.shape[column_dim], plan.shape[row_dim]
    steps = {strides[column_dim] for strides in plan.strides[1 : len(typed.prologue.stored)]}
    in_rows = steps <= {0, 1}
    direct = (
        steps == {1} and typed.prologue.is_plain_copy and typed.reduction.form is not Form.NORMALISE
    )
    budget = (_DIRECT_BYTES if direct else _STAGED_BYTES) // width
    if typed.reduction.form is Form.NORMALISE:
        if not across:
            return _Block(
                column_dim, row_dim, columns, min(rows, budget // columns or 1, _MOST_LINES)
            )
        wide = max(min(_WHOLE_LINES_BYTES // 2 // width // rows, budget // 8) & -16, 16)
        few = rows * 16 * width > _WHOLE_LINES_BYTES // 2  # too long to stay in the cache
        return None if few else _Block(column_dim, row_dim, min(columns, wide), rows)
    if across:
        most = _MOST_LINES if direct else max(budget // min(rows, 8), 1)
        columns = min(columns, most, _MOST_LINES)
        return _Block(column_dim, row_dim, columns, min(rows, max(budget // columns & -8, 8)))
    columns = min(columns, budget if in_rows else max(budget // rows & -64, 128))
    return _Block(column_dim, row_dim, columns, min(rows, budget // columns, _MOST_LINES))


def _movers(typed: TypedReduction, plan: Lines, block: _Block) -> Movers:
    column_dim, row_dim, columns, rows = block
    shape = plan.shape[column_dim], plan.shape[row_dim]
    matrix, tile = Plan(Pattern.TILES, shape, ()), walks.Block(columns, rows, 1)
    out, *inputs = [(each[column_dim], each[row_dim]) for each in plan.strides]
    movers = [
        None
        if steps[0] == 1 or columns == 1
        else walks.mover(matrix, tile, steps, of.itemsize, None)
        for steps, of in zip(inputs, typed.prologue.stored[1:])
    ]
    if out[0] == 1 or columns == 1 or typed.reduction.form in (Form.REDUCE, Form.LOCATE):
        return None, *movers
    return GATHER, *movers


def reduction(typed: TypedReduction, plan: Lines) -> Launch | None:
    if math.prod(plan.shape) <= TINY and plan.depth == 1:
        return _tiny(typed, plan)
    block = _block(typed, plan)
    if block is None:
        return None
    routine = routines.folding(typed, _movers(typed, plan, block))
    stages = routine.widths[routine.operands + 2 :]
    stage_bytes = block.columns * block.rows * max(stages, default=0)
    if stage_bytes * len(stages) > abi.MAX_SCRATCH * 3 // 4:
        return None
    form, length = typed.reduction.form, math.prod(plan.shape[: plan.depth])
    # Reading is cheap beside writing, so a second thread pays later than the bytes would say.
    traffic = max(sum([of.itemsize for of in typed.prologue.stored[1:]]), 2) // 2
    if form in (Form.REDUCE, Form.LOCATE):
        return _launch(routine, plan, block, stage_bytes, traffic * length, splittable=True)
    return _launch(routine, plan, block, stage_bytes, 8 * traffic, splittable=False)


def _tiny(typed: TypedReduction, plan: Lines) -> Launch:
    """A block is the first two dimensions, whole, and needs only the general kernels."""
    shape, strides, _, speeds = plan
    column_dim = int(speeds[1] < speeds[0])
    program = _tiny_program(typed, *[each[column_dim] == 1 for each in strides])
    geometry = 1, column_dim, 1, 1, _TINY_STATE, shape[column_dim], shape[1 - column_dim]
    words = sum(strides, (*geometry, 1 - column_dim, len(shape), *shape))
    return program.completed(words, math.prod(shape[2:]))


@lru_cache(CACHE_SIZE)
def _tiny_program(typed: TypedReduction, *in_rows: bool) -> Program:
    movers = [None if each else GATHER for each in in_rows[: len(typed.prologue.stored)]]
    if typed.reduction.form in (Form.REDUCE, Form.LOCATE):
        movers[0] = None
    routine = routines.folding(typed, tuple(movers))
    return _start(routine, TINY * max(routine.widths[routine.operands :]), _TINY_STATE, 0)


@lru_cache(CACHE_SIZE)
def _start(routine: Routine, stage_bytes: int, state_bytes: int, traffic: int) -> Program:
    operands, widths, steps = routine
    stages, listing = len(widths) - operands, sum(steps, widths)
    geometry = abi.WALK_WIDTHS + len(listing) - abi.LINES_DEPTH
    head = operands, stages, stage_bytes, abi.STREAM_NEVER, len(steps), geometry
    scratch = state_bytes + (stages - 2) * stage_bytes + 8 * (7 * len(widths) + 2 * MAX_DIMS + 4)
    return Program(address("walk", "walk_lines"), head + listing, traffic=traffic, scratch=scratch)


def _launch(
    routine: Routine, plan: Lines, block: _Block, stage_bytes: int, traffic: int, splittable: bool
) -> Launch:
    column_dim, row_dim, columns, rows = block
    counts, depth = list(plan.shape), plan.depth
    counts[column_dim] = -(-counts[column_dim] // columns)
    counts[row_dim] = -(-counts[row_dim] // rows)
    blocks, groups = math.prod(counts[:depth]), math.prod(counts[depth:])
    lines = columns if column_dim >= depth else rows if row_dim >= depth else 1
    slot, parts = _whole_lines(max(min(lines, _MOST_LINES), 8) * abi.STATE_BYTES), 1
    if splittable and blocks > 1 and groups < _ENOUGH_UNITS:
        length = math.prod(plan.shape[:depth])
        most = min(traffic * lines // _PART_BYTES, length // _PART_LENGTH, blocks)
        parts = max(min(-(-_ENOUGH_UNITS // groups), most) & -2, 1)
    geometry = depth, column_dim, blocks, parts, slot, columns, rows, row_dim, len(counts)
    program = _start(routine, _whole_lines(stage_bytes), slot, traffic)
    launch = program.completed(sum(plan.strides, geometry + plan.shape), groups * parts)
    if parts == 1:
        return launch

    def in_parts(*operands: Any) -> int:
        slots = memory.allocate(groups * parts * slot)
        return launch(*operands, slots.address, bytearray(8 * groups))

    return in_parts


def _whole_lines(nbytes: int) -> int:
    return nbytes + -nbytes % abi.LINE


_FAR_BYTES = 1 << 20
"""Random writes to a larger target wait for memory, which a second thread can do too."""
_MOST_RANGES = 8


def scatter(op: Op, of: dtype, plan: Lines, size: int, step: int) -> Launch:
    """The lines run along the indexed dimension, so a thread that owns a line owns its target."""
    shape, width = plan.shape, of.itemsize
    column_dim, row_dim = _orientation(plan, across_too=shape[1] < 4)
    columns = min(shape[column_dim], _DIRECT_BYTES // width if column_dim else shape[0])
    rows = min(shape[row_dim], _DIRECT_BYTES // columns or 1)
    groups = math.prod(shape[1:]) // (columns if column_dim else rows)
    far = size * abs(step) * width > _FAR_BYTES or (column_dim and columns * width >= abi.LINE)
    ranges = min(get_num_threads(), _MOST_RANGES) if far and groups < get_num_threads() else 1
    ranges = 1 if math.prod(shape) <= TINY else ranges
    cuts = [k * size // ranges for k in range(ranges + 1)]
    limits = b"".join(
        [
            struct.pack("4q", step * width, low, high - low, ranges == 1)
            for low, high in pairwise(cuts)
        ]
    )
    strides = [(*each, 0) for each in plan.strides] + [(0,) * len(shape) + (4,)]
    plan = plan._replace(shape=(*shape, ranges), strides=tuple(strides))
    block = _Block(column_dim, row_dim, columns, rows)
    launch = _launch(routines.scattering(op, of), plan, block, 0, 2 * width + 8, splittable=False)
    return lambda *operands: launch(*operands, limits)
