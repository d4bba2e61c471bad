"""Attention for many queries, in tiles. A unit is some rows of one group.

    transpose the queries into panels
    for each block of keys:             copy it and its values, as floats side by side
        for each panel:                 leave out the keys that its mask hides at either end
                                        scores = keys @ queries + bias, which become weights
                                        totals = factors * totals + values.T @ weights
    divide the totals by the sums of the weights, and transpose them back

By the definition a hidden key still matters if it holds NaN or an infinity, and so does a faint one
to a query that has nothing better. In those rare cases the unit runs again, and skips nothing.
"""

from functools import partial
from typing import Any, NamedTuple

from numba import njit

from ...._core import dtypes
from ...._core.integers import ceil_div, round_up
from ...._jit.codegen.machine import KERNEL, helper
from ...._jit.registry import registered
from ..runtime.jobs import operands_of, params_of
from ..simd.formats import Simd
from ..simd.tracing import unrolled
from . import masks, panels
from .masks import USUAL_SCORE
from .panels import Matrix, Panel
from .plan import AttentionOperands, FlashParams
from .rows import (
    MASK_AT,
    OUT_AT,
    PLACE_BYTES,
    POSITION_AT,
    QUERY_AT,
    Group,
    Rows,
    group_at,
    narrower,
    place_rows,
    table_entry,
    widener,
)


class _Tile(NamedTuple):
    """The keys of a block that a panel computes."""

    first: int
    end: int
    is_masked: bool
    """Whether the mask adds anything to their scores."""
    has_faint: bool


@registered(lambda wanted: zip(wanted.computed()), ops=["attention"])
def flash_attention(element: str) -> Any:
    of = dtypes.BY_NAME[element]
    simd = Simd(of)
    lanes, width = simd.lanes, simd.width
    pitch = panels.panel_pitch(simd)
    panel_rows = pitch // width
    widen, narrow = widener(of), narrower(of)

    def bound(function: Any) -> Any:
        return unrolled(partial(function, simd))

    start_panel, weigh = bound(panels.start_panel), bound(panels.weigh)
    transpose_in, transpose_out = bound(panels.transpose_in), bound(panels.transpose_out)
    multiply_tiles, has_maximum_below = bound(panels.multiply), bound(panels.has_maximum_below)
    visible_keys, finish_bias = bound(masks.visible_keys), bound(masks.finish_bias)
    are_finite, rows_are_alike = bound(masks.are_finite), unrolled(masks.rows_are_alike)

    @helper
    def multiply(out: int, a: Any, b: int, rows: int, factors: int) -> None:
        multiply_tiles(out, a, b, rows, factors)

    @helper
    def pack_transposed(target: int, rows: Any, scale: float, staging: int, pitch: int) -> None:
        for row in range(0, rows.count, lanes):
            offsets = rows.offsets + row * PLACE_BYTES
            widen(staging, pitch, Rows(rows.address, offsets, lanes, rows.columns, rows.strided))
            transpose_in(target + row * width, staging, pitch, rows.columns, scale)

    @helper
    def panel_at(p: Any, room: Any, scratch: int, row: int, rows: int) -> Any:
        queries = scratch + room.panels + row * room.panel_height * width
        totals = queries + round_up(p.key_size, lanes) * pitch
        softmax = totals + round_up(p.value_size, lanes) * pitch
        places = scratch + row * PLACE_BYTES
        return Panel(places, min(panel_rows, rows - row), queries, totals, softmax)

    @helper
    def mask_of(p: Any, group: Any, panel: Any, first: int, end: int) -> Any:
        address = group.mask + first * p.mask.column_stride
        return Rows(address, panel.places + MASK_AT, panel.rows, end - first, p.mask)

    @helper
    def trim(params: Any, group: Any, panel: Any, first: int, end: int, staging: int) -> Any:
        if params.is_causal:
            last_position = table_entry(panel.places + POSITION_AT, panel.rows - 1)
            end = max(min(end, last_position + 1), first)
        mask = mask_of(params.problem, group, panel, first, end)
        if not group.mask or first == end or not rows_are_alike(mask):
            return _Tile(first, end, group.mask != 0, False)
        widen(staging, 0, Rows(mask.address, mask.offsets, 1, mask.columns, mask.strided))
        start, stop, is_masked, has_faint = visible_keys(staging, mask.columns)
        return _Tile(first + start, first + stop, is_masked, has_faint)

    @helper
    def add_tile(params: Any, group: Any, panel: Any, tile: Any, block: int, scratch: int) -> None:
        p, room = params.problem, params.scratch
        scores, factors = scratch + room.scores, scratch + room.factors
        count = tile.end - tile.first
        if tile.is_masked:
            mask = mask_of(p, group, panel, tile.first, tile.end)
            pack_transposed(scores, mask, 1.0, scratch + room.staging, room.staging_pitch)
        first_position = table_entry(panel.places + POSITION_AT, 0)
        has_future = params.is_causal != 0 and tile.end > first_position + 1
        finish_bias(panel, scores, tile.first, count, tile.is_masked, has_future)
        for offset in range(0, pitch, simd.nbytes):
            simd.store(factors + offset, simd.splat(1))

        address = scratch + room.keys + (tile.first - block) * room.key_pitch
        keys = Matrix(address, count, p.key_size, room.key_pitch, width)
        is_biased = tile.is_masked or has_future
        multiply(scores, keys, panel.queries, panel.rows, factors if is_biased else 0)
        weigh(panel, scores, count, factors)
        address = scratch + room.values + (tile.first - block) * room.value_pitch
        values = Matrix(address, p.value_size, count, width, room.value_pitch)
        multiply(panel.totals, values, scores, panel.rows, factors)

    @helper
    def pack_keys(params: Any, group: Any, first: int, end: int, scratch: int) -> None:
        p, room = params.problem, params.scratch
        keys = Rows(group.key + first * p.key.row_stride, 0, end - first, p.key_size, p.key)
        widen(scratch + room.keys, room.key_pitch, keys)
        address = group.value + first * p.value.row_stride
        values = Rows(address, 0, end - first, p.value_size, p.value)
        widen(scratch + room.values, room.value_pitch, values)

    @helper
    def attend(params: Any, group: Any, rows: int, scratch: int, may_skip: bool) -> bool:
        """Find the totals of a unit's panels. False if what it has skipped may matter."""
        p, room = params.problem, params.scratch
        for row in range(0, rows, panel_rows):
            start_panel(panel_at(p, room, scratch, row, rows), p.value_size)
        has_faint = False
        for block in range(0, p.keys, params.key_block):
            end = min(block + params.key_block, p.keys)
            pack_keys(params, group, block, end, scratch)
            has_skipped = False
            for row in range(0, rows, panel_rows):
                panel = panel_at(p, room, scratch, row, rows)
                tile = _Tile(block, end, group.mask != 0, False)
                if may_skip:
                    tile = trim(params, group, panel, block, end, scratch + room.staging)
                has_faint |= tile.has_faint
                has_skipped |= tile.end - tile.first < end - block
                if tile.first < tile.end:
                    add_tile(params, group, panel, tile, block, scratch)
            if has_skipped and not (
                are_finite(scratch + room.keys, room.key_pitch, end - block, p.key_size)
                and are_finite(scratch + room.values, room.value_pitch, end - block, p.value_size)
            ):
                return False
        for row in range(0, rows if has_faint else 0, panel_rows):
            if has_maximum_below(panel_at(p, room, scratch, row, rows), USUAL_SCORE):
                return False
        return True

    @njit(**KERNEL)
    def flash_attention(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(AttentionOperands, job)
        params = params_of(FlashParams, job)
        p, room = params.problem, params.scratch
        staging = scratch + room.staging
        pieces = ceil_div(p.rows, params.unit_rows)
        for index in range(start, stop):
            # Early and late rows alternate, so any run of causal units has about the same work.
            group_index, turn = divmod(index, pieces)
            first_row = (turn // 2 if turn % 2 else pieces - 1 - turn // 2) * params.unit_rows
            rows = min(params.unit_rows, p.rows - first_row)
            group = Group(*group_at(p, ops, group_index))
            place_rows(p, scratch, first_row, rows, round_up(rows, lanes))
            for row in range(0, rows, panel_rows):
                panel = panel_at(p, room, scratch, row, rows)
                queries = Rows(
                    group.query, panel.places + QUERY_AT, panel.rows, p.key_size, p.query
                )
                pack_transposed(panel.queries, queries, p.scale, staging, room.staging_pitch)
            may_skip = True
            while not attend(params, group, rows, scratch, may_skip):
                may_skip = False
            for row in range(0, rows, lanes):
                panel = panel_at(p, room, scratch, row & -panel_rows, rows)
                offset = row % panel_rows * width
                transpose_out(staging, room.staging_pitch, panel, offset, p.value_size)
                places = scratch + row * PLACE_BYTES + OUT_AT
                out = Rows(group.out, places, min(lanes, rows - row), p.value_size, p.out)
                narrow(out, staging, room.staging_pitch)
        return 0

    return flash_attention
