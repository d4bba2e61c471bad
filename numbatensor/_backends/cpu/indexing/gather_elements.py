"""The steps of large gathers whose indices pick single elements, along rows or down columns.

Like the general step, `indexed_gather`, they check each index before they use it.
"""

from collections.abc import Iterable
from itertools import product
from typing import Any

from numba import njit

from ...._core.integers import ceil_div
from ...._jit.codegen.machine import KERNEL, Block, Constant, elements, windows_of
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ..movement.contiguous_copy import AHEAD, copy_bytes, prefetch_run
from ..movement.strided_gather import index_widths, is_outside
from ..runtime.abi import LANE, LINE
from ..simd.gathers import GROUP, gather_group
from ..simd.moves import move, prefetch
from .gather_plan import GatherOperands, PanelWindows

_PREFETCH_ELEMENTS_FROM_BYTES = 16 << 20
"""In a smaller source, the CPU looks far enough ahead by itself, and a prefetch only costs time."""
_ELEMENTS_AHEAD = 96
"""How far such a prefetch looks. It is whole groups, so that it reads no index beyond a row."""
_PANEL_ROWS_AHEAD = 8
"""A panel's rows are short and far apart, which the hardware's prefetcher does not follow."""
_LONG_ROW = 2 * GROUP
"""A shorter row does not repay the setting up of groups."""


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
            if not gather_group(width, index_width, 0, LANE, out, at, source, size, width, 0):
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
            if not gather_group(width, index_width, 0, LINE, out, at, source, size, width, streams):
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
    indices, index_row, _ = windows.indices
    panel, pitch, _ = windows.panel
    src, size, stride = windows.source[0], windows.size[0], windows.stride[0]
    group = min(GROUP, LINE // width)
    for row in range(size):
        prefetch_run(src + (row + 2 * _PANEL_ROWS_AHEAD) * stride, columns * width)
        copy_bytes(panel + row * pitch, src + row * stride, columns * width)

    streams = streams if (dst | dst_row | columns * width) & (LINE - 1) == 0 else 0
    stop = columns & -group
    for row in range(rows):
        to, picks = dst + row * dst_row, indices + row * index_row
        prefetch_run(picks + _PANEL_ROWS_AHEAD * index_row, columns * index_width)
        if not streams:
            prefetch_run(to + _PANEL_ROWS_AHEAD * dst_row, columns * width)
        for column in range(0, stop, group):
            out, at, source = (
                to + column * width,
                picks + column * index_width,
                panel + column * width,
            )
            if not gather_group(
                width, index_width, width, LINE, out, at, source, size, pitch, streams
            ):
                return 1
        span = stop, columns
        if not _pick_singly(width, index_width, to, picks, panel, size, (width, pitch), span):
            return 1
    return 0
