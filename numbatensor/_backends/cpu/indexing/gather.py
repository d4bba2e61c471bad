"""The steps of large gathers, each for one common way in which the operands lie.

Like the general step, `indexed_gather`, they read each index once and check it before they use it.
"""

from collections.abc import Iterable
from itertools import product
from typing import Any

from llvmlite import ir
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
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ..movement.contiguous_copy import AHEAD, copy_bytes, stream_bytes, stream_run
from ..movement.strided_gather import index_widths, is_outside
from ..runtime.abi import LANE, LINE
from ..simd.flow import Variable, compute_now, exits, keep_apart, when
from ..simd.lanes import with_lane
from ..simd.moves import load, move, prefetch, store, stream
from ..simd.permutes import byte_shuffler
from ..simd.tracing import unrolled
from ..simd.value import Value
from .gather_plan import GROUP, STREAM_FROM_ROW_BYTES, GatherOperands, PanelWindows

_PREFETCH_FROM_BYTES = 512 << 10
"""A smaller source is soon in the cache, and needs no prefetching."""
_MOST_RUNS_AHEAD = 32
_RUN_HEAD_BYTES = 512
"""The part of a run that is prefetched, before the hardware takes over."""
_PREFETCH_ELEMENTS_FROM_BYTES = 16 << 20
"""In a smaller source, the CPU looks far enough ahead by itself, and a prefetch only costs time."""
_ELEMENTS_AHEAD = 96
_PANEL_ROWS_AHEAD = 8
_LONG_ROW = 2 * GROUP
"""A shorter row does not repay the setting up of groups."""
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
            _prefetch_run(_run_at(index_width, windows, row + lead)[1], min(run, _RUN_HEAD_BYTES))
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
        _prefetch_run(upcoming, run)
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
    """The same indices pick from every row, and a few rows fit in a lane, as in RGB to BGR."""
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


@unrolled
def _pick_group(
    width: Constant,
    index_width: Constant,
    column_stride: Constant,
    most_bytes: Constant,
    dst: Value,
    picks: Value,
    src: Value,
    size: Value,
    stride: Value,
    streams: Value,
) -> Value:
    """Gather a group of elements into whole lanes, and say whether its indices were in range."""
    word_bytes = min(width, 8)
    lane_type = ir.VectorType(ir.IntType(8 * word_bytes), LANE // word_bytes)
    count = min(GROUP, most_bytes // width)
    lanes = [Value(lane_type(ir.Undefined))] * (count * width // LANE)
    succeeded = Variable(size < 0)
    with exits() as leave_if:
        for k in range(count):
            index = load(picks + k * index_width, ir.IntType(8 * index_width)).astype(size.element)
            leave_if(index.is_not_below(size))
            for offset in range(0, width, word_bytes):
                word = load(src + k * column_stride + index * stride + offset, lane_type.element)
                lane, place = divmod(k * width + offset, LANE)
                lanes[lane] = with_lane(lanes[lane], place // word_bytes, word)
                compute_now(lanes[lane])
        for write, applies in (stream, streams != 0), (store, streams == 0):
            with when(applies):
                for k, lane in enumerate(lanes):
                    write(dst + k * LANE, lane)
                keep_apart()
        succeeded.value = size >= 0
    return succeeded.value


@inlined
def _whole_groups(dst: int, columns: int, width: int, streams: int) -> tuple[int, int]:
    """The columns of a row that go in groups. If they are streamed, they fill whole lines."""
    if not streams:
        return 0, columns & -min(GROUP, LINE // width)
    first = min((-dst & (LINE - 1)) // width, columns)
    return first, first + (columns - first & -(LINE // width))


@njit(forceinline=True, **KERNEL)
def _pick_singly(
    width: Constant,
    index_width: Constant,
    dst: int,
    picks: int,
    src: int,
    size: int,
    strides: tuple[int, int],
    span: tuple[int, int],
) -> bool:
    """Gather a span of a row's columns. The source has a stride by column, and one by index."""
    column, stop = span
    while column < stop:
        index = elements(picks, index_width)[column]
        if is_outside(index, size):
            return False
        move(dst + column * width, src + column * strides[0] + index * strides[1], width)
        column += 1
    return True


@njit(forceinline=True, **KERNEL)
def _gather_along_short_rows(
    width: Constant, index_width: Constant, windows: Any, rows: int, columns: int
) -> int:
    """A group is one lane, and a ragged end overlaps its neighbour."""
    dst, dst_row, _ = windows.out
    src, src_row, _ = windows.source
    indices, index_row, _ = windows.index
    size, lane = windows.size[0], LANE // width
    for row in range(rows):
        to, source, picks = dst + row * dst_row, src + row * src_row, indices + row * index_row
        prefetch(source + AHEAD)
        if columns < lane:
            if not _pick_singly(
                width, index_width, to, picks, source, size, (0, width), (0, columns)
            ):
                return 1
            continue
        for nominal in range(0, columns, lane):
            column = min(nominal, columns - lane)
            out, at = to + column * width, picks + column * index_width
            prefetch(at + AHEAD)
            if not _pick_group(width, index_width, 0, LANE, out, at, source, size, width, 0):
                return 1
    return 0


def _variants(wanted: Wanted) -> Iterable[tuple[int, int]]:
    return product(wanted.words(), index_widths(wanted))


@registered(_variants)
@njit(**KERNEL)
def gather_along_rows(
    width: Constant, index_width: Constant, block: Block, rows: int, columns: int, streams: int
) -> int:
    """Indices pick elements from their own row of the source, which is contiguous."""
    windows = windows_of(GatherOperands, block)
    dst, dst_row, _ = windows.out
    src, src_row, _ = windows.source
    indices, index_row, _ = windows.index
    size = windows.size[0]
    group = min(GROUP, LINE // width)
    streams = streams if dst % width == 0 else 0
    # Random reads give the hardware's prefetcher nothing to go on. If a row uses most of its
    # source, the next one is prefetched in order. If the source is huge, single elements are.
    is_dense = src_row != 0 and size * width <= columns * LINE // 4
    share = ceil_div(size * width * group, columns) if is_dense else 0
    is_huge = size * width >= _PREFETCH_ELEMENTS_FROM_BYTES
    if columns < _LONG_ROW and not streams:
        return _gather_along_short_rows(width, index_width, windows, rows, columns)
    for row in range(rows):
        to, source, picks = dst + row * dst_row, src + row * src_row, indices + row * index_row
        first, stop = _whole_groups(to, columns, width, streams)
        if not _pick_singly(width, index_width, to, picks, source, size, (0, width), (0, first)):
            return 1
        prefetched = due = source + src_row
        for column in range(first, stop, group):
            at = picks + column * index_width
            for offset in range(0, group * index_width, LINE):
                prefetch(at + offset + AHEAD)
            due += share
            while prefetched < due:
                prefetch(prefetched)
                prefetched += LINE
            if is_huge and column + _ELEMENTS_AHEAD < stop:
                for k in range(_ELEMENTS_AHEAD, _ELEMENTS_AHEAD + group):
                    prefetch(source + elements(at, index_width)[k] * width)
            out = to + column * width
            if not _pick_group(width, index_width, 0, LINE, out, at, source, size, width, streams):
                return 1
        span = stop, columns
        if not _pick_singly(width, index_width, to, picks, source, size, (0, width), span):
            return 1
    return 0


@registered(_variants)
@njit(**KERNEL)
def gather_down_columns(
    width: Constant, index_width: Constant, block: Block, rows: int, columns: int, streams: int
) -> int:
    """Indices pick elements from their own column of the source.

    The block's columns of the source, a *panel*, are first copied together, to stay in the cache.
    """
    windows = windows_of(PanelWindows, block)
    dst, dst_row, _ = windows.out
    indices, index_row, _ = windows.index
    panel, pitch, _ = windows.panel
    src, size, stride = windows.source[0], windows.size[0], windows.stride[0]
    group = min(GROUP, LINE // width)
    for row in range(size):
        _prefetch_run(src + (row + 2 * _PANEL_ROWS_AHEAD) * stride, columns * width)
        copy_bytes(panel + row * pitch, src + row * stride, columns * width)

    streams = streams if (dst | dst_row | columns * width) & (LINE - 1) == 0 else 0
    stop = columns & -group
    for row in range(rows):
        to, picks = dst + row * dst_row, indices + row * index_row
        _prefetch_run(picks + _PANEL_ROWS_AHEAD * index_row, columns * index_width)
        if not streams:
            _prefetch_run(to + _PANEL_ROWS_AHEAD * dst_row, columns * width)
        for column in range(0, stop, group):
            out, at, source = (
                to + column * width,
                picks + column * index_width,
                panel + column * width,
            )
            if not _pick_group(
                width, index_width, width, LINE, out, at, source, size, pitch, streams
            ):
                return 1
        span = stop, columns
        if not _pick_singly(width, index_width, to, picks, panel, size, (width, pitch), span):
            return 1
    return 0


@inlined
def _prefetch_run(start: int, nbytes: int) -> None:
    line = start & -LINE
    while line < start + nbytes:
        prefetch(line)
        line += LINE
