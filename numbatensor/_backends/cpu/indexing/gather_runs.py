"""The steps of large gathers whose indices pick whole runs, or the same few channels of each pixel.

Like the general step, `indexed_gather`, they check each index before they use it.
"""

from typing import Any

from numba import njit

from ...._core.integers import ceil_div
from ...._jit.codegen.machine import (
    KERNEL,
    Block,
    Constant,
    address_of,
    barrier,
    elements,
    stack,
    windows_of,
)
from ...._jit.registry import registered
from ..movement.contiguous_copy import AHEAD, copy_bytes, prefetch_run, stream_bytes, stream_run
from ..movement.strided_gather import index_widths, is_outside
from ..runtime.abi import LANE, LINE
from ..simd.moves import move, prefetch
from ..simd.permutes import byte_shuffler
from .gather_plan import STREAM_FROM_ROW_BYTES, GatherOperands

_PREFETCH_FROM_BYTES = 512 << 10
"""A smaller source is soon in the cache, and needs no prefetching."""
_MOST_RUNS_AHEAD = 32
_RUN_HEAD_BYTES = 512
"""The part of a run that is prefetched, before the hardware takes over."""
_WORDS_IN_LANE = LANE // 8
_BUFFER_WORDS = 2 * STREAM_FROM_ROW_BYTES // 8


@njit(forceinline=True, **KERNEL)
def _run_at(index_width: Constant, windows: Any, row: int) -> tuple[int, int]:
    """The index of one row of a block, and the address of the run that it picks if it is valid."""
    src, src_row, _ = windows.source
    indices, index_row, _ = windows.index
    index = elements(indices + row * index_row, index_width)[0]
    return index, src + row * src_row + index * windows.stride[0]


@njit(forceinline=True, **KERNEL)
def _gather_short_runs(
    index_width: Constant, piece: Constant, windows: Any, rows: int, run: int, lead: int
) -> int:
    """A run is from one to two pieces long, so it is two moves, which may overlap."""
    dst, dst_row, _ = windows.out
    for row in range(rows):
        index, source = _run_at(index_width, windows, row)
        if is_outside(index, windows.size[0]):
            return 1
        if lead and row + lead < rows:
            prefetch(_run_at(index_width, windows, row + lead)[1])
        move(dst + row * dst_row, source, piece)
        move(dst + row * dst_row + run - piece, source + run - piece, piece)
    return 0


@njit(forceinline=True, **KERNEL)
def _copy_runs(index_width: Constant, windows: Any, rows: int, run: int, lead: int) -> int:
    dst, dst_row, _ = windows.out
    for row in range(rows):
        index, source = _run_at(index_width, windows, row)
        if is_outside(index, windows.size[0]):
            return 1
        if lead and row + lead < rows:
            prefetch_run(_run_at(index_width, windows, row + lead)[1], min(run, _RUN_HEAD_BYTES))
        copy_bytes(dst + row * dst_row, source, run)
    return 0


@registered(lambda wanted: zip(index_widths(wanted)))
@njit(**KERNEL)
def gather_runs(index_width: Constant, block: Block, rows: int, columns: int, streams: int) -> int:
    """Each index picks a whole row of the block. A later index says what to prefetch meanwhile."""
    windows = windows_of(GatherOperands, block)
    dst, dst_row, width = windows.out
    size, stride = windows.size[0], windows.stride[0]
    run = columns * width
    is_far = size * abs(stride) > _PREFETCH_FROM_BYTES
    lead = min(ceil_div(AHEAD, run), _MOST_RUNS_AHEAD)
    if 8 <= run <= 16 and not streams:
        return _gather_short_runs(index_width, 8, windows, rows, run, lead * is_far)
    if 16 < run <= 32 and not streams:
        return _gather_short_runs(index_width, 16, windows, rows, run, lead * is_far)
    if not streams:
        return _copy_runs(index_width, windows, rows, run, lead * is_far)

    # Short runs that do not fill cache lines are collected here, and streamed a few at a time.
    buffer = address_of(stack(_BUFFER_WORDS), 0)
    collects = (dst | run) & (LINE - 1) and dst_row == run < STREAM_FROM_ROW_BYTES
    collected = 0
    for row in range(rows):
        index, source = _run_at(index_width, windows, row)
        if is_outside(index, size):
            return 1
        to = dst + row * dst_row
        _, upcoming = _run_at(index_width, windows, min(row + lead, rows - 1))
        if not collects:
            prefetch(upcoming + run - 1)
            stream_run(to, source, run, upcoming - source)
            continue
        prefetch_run(upcoming, run)
        copy_bytes(buffer + collected, source, run)
        collected += run
        if collected >= STREAM_FROM_ROW_BYTES or row + 1 == rows:
            kept = (to + run) & (LINE - 1) if row + 1 < rows else 0
            stream_bytes(to + run - collected, buffer, collected - kept, 0)
            copy_bytes(buffer, buffer + collected - kept, kept)
            collected = kept
    return 0


@registered(lambda wanted: zip(index_widths(wanted)))
def shuffle_rows(index_width: int) -> Any:
    """One list of indices picks from every row, and a few rows fit in a lane, as in RGB to BGR."""
    shuffle_bytes = byte_shuffler()

    @njit(**KERNEL)
    def step(block: Block, rows: int, columns: int, streams: int) -> int:
        windows = windows_of(GatherOperands, block)
        dst, dst_row, width = windows.out
        src, src_row, _ = windows.source
        indices, _, index_column = windows.index
        size, stride = windows.size[0], windows.stride[0]
        together = LANE // max(src_row, dst_row)

        # For each byte that those rows write, the byte that it comes from.
        picks = address_of(stack(_WORDS_IN_LANE), 0)
        for k in range(LANE):
            elements(picks, 1)[k] = 0
        for column in range(columns):
            index = elements(indices + column * index_column, index_width)[0]
            if is_outside(index, size):
                return 1
            for row in range(together):
                for k in range(width):
                    pick = row * src_row + index * stride + k
                    elements(picks, 1)[row * dst_row + column * width + k] = pick
        barrier()

        # A shuffle reads and writes a whole lane, which must not reach past the block's last row.
        spare_rows = ceil_div(LANE, min(src_row, dst_row))
        row = 0
        while row + spare_rows < rows:
            shuffle_bytes(dst + row * dst_row, src + row * src_row, picks)
            row += together
        for rest in range(row, rows):
            for k in range(dst_row):
                move(dst + rest * dst_row + k, src + rest * src_row + elements(picks, 1)[k], 1)
        return 0

    return step
