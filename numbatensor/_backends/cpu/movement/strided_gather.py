"""Strided gather: steps that collect elements by their strides, or by an index tensor."""

from itertools import product

from numba import njit, uint64

from ...._jit.codegen.machine import KERNEL, Block, Constant, elements, windows_of
from ...._jit.registry import registered
from ..indexing.gather_plan import GatherOperands
from ..runtime.abi import LANE, LINE
from ..simd.moves import move, move_reversed, prefetch
from .contiguous_copy import copy_bytes, copy_rows, stream_bytes
from .copy_plan import CopyWindows

_SHORT_ROW = 8
"""With fewer columns than this, the loop over rows goes innermost."""
_REVERSED_BYTES = 2 * LANE
"""The most that is reversed at once. A row must hold that much, and many rows are short."""
_ROWS_AHEAD = 8
"""How far a gather of rows prefetches."""
_PREFETCH_FROM_BYTES = 512 << 10
"""A smaller source is soon in the cache, and needs no prefetching."""


@njit(forceinline=True, **KERNEL)
def _reverse_rows(width: Constant, piece: Constant, block: Block, rows: int, size: int) -> None:
    """The source's rows run backward. A ragged end overlaps its neighbour."""
    windows = windows_of(CopyWindows, block)
    dst, dst_row, _ = windows.out
    src, src_row, _ = windows.source
    for row in range(rows):
        to, source = dst + row * dst_row, src + row * src_row + width - piece
        at = 0
        while at < size - piece:
            move_reversed(to + at, source - at, piece, width)
            at += piece
        move_reversed(to + size - piece, source - size + piece, piece, width)


@registered(lambda wanted: zip(wanted.words()))
@njit(**KERNEL)
def strided_gather(width: Constant, block: Block, rows: int, columns: int, stream: int) -> int:
    """Copy a block between any two sets of strides."""
    windows = windows_of(CopyWindows, block)
    dst, dst_row, dst_column = windows.out
    src, src_row, src_column = windows.source
    if dst_column == width and src_column == width:
        copy_rows(dst, dst_row, src, src_row, rows, columns * width, stream)
    elif dst_column == width and src_column == 0 and columns >= _SHORT_ROW:
        for row in range(rows):
            out = elements(dst + row * dst_row, width)
            value = elements(src + row * src_row, width)[0]
            for column in range(columns):
                out[column] = value
    elif dst_column == width == -src_column and columns * width >= _REVERSED_BYTES:
        _reverse_rows(width, _REVERSED_BYTES, block, rows, columns * width)
    elif dst_column == width == -src_column and columns * width >= LANE:
        _reverse_rows(width, LANE, block, rows, columns * width)
    elif dst_column == width and src_column == 2 * width and columns >= 2 * _SHORT_ROW:
        for row in range(rows):  # known at compile time, this stride becomes shuffles
            out, values = elements(dst + row * dst_row, width), elements(src + row * src_row, width)
            for column in range(columns):
                out[column] = values[2 * column]
    else:
        if columns < min(rows, _SHORT_ROW):
            rows, columns = columns, rows
            dst_row, dst_column, src_row, src_column = dst_column, dst_row, src_column, src_row
        for row in range(rows):
            to, source = dst + row * dst_row, src + row * src_row
            for column in range(columns):
                move(to + column * dst_column, source + column * src_column, width)
    return 0


@njit(forceinline=True, **KERNEL)
def _is_outside(index: int, size: int) -> bool:
    return uint64(index) >= uint64(size)  # a negative index is a huge unsigned one


@njit(**KERNEL)
def _gather_runs(index_width: Constant, block: Block, rows: int, run: int, stream: int) -> int:
    """Each index picks a whole row of the block, which is `run` contiguous bytes."""
    windows = windows_of(GatherOperands, block)
    dst, dst_row, _ = windows.out
    src, src_row, _ = windows.source
    indices, index_row, _ = windows.index
    size, stride = windows.size[0], windows.stride[0]
    prefetches = run >= LINE and size * abs(stride) > _PREFETCH_FROM_BYTES
    for row in range(rows):
        index = elements(indices + row * index_row, index_width)[0]
        if _is_outside(index, size):
            return 1
        if prefetches and row + _ROWS_AHEAD < rows:
            later = row + _ROWS_AHEAD
            ahead = elements(indices + later * index_row, index_width)[0] * stride
            prefetch(src + later * src_row + ahead)
            prefetch(src + later * src_row + ahead + run - 1)
        if stream:
            stream_bytes(dst + row * dst_row, src + row * src_row + index * stride, run, 0)
        else:
            copy_bytes(dst + row * dst_row, src + row * src_row + index * stride, run)
    return 0


@njit(**KERNEL)
def _gather_within_rows(
    width: Constant, index_width: Constant, block: Block, rows: int, columns: int
) -> int:
    """Indices pick elements from their own row of the source. There are at least four columns."""
    windows = windows_of(GatherOperands, block)
    dst, dst_row, _ = windows.out
    src, src_row, _ = windows.source
    indices, index_row, _ = windows.index
    size = windows.size[0]
    # Random reads give the hardware's prefetcher nothing to go on.
    prefetches = src_row != 0 and 4 * LINE <= size * width <= columns * LINE // 4
    for row in range(rows):
        for at in range(0, size * width if prefetches else 0, LINE):
            prefetch(src + (row + 1) * src_row + at)
        out, values = elements(dst + row * dst_row, width), elements(src + row * src_row, width)
        picks = elements(indices + row * index_row, index_width)
        for k in range(0, columns, 4):
            k = min(k, columns - 4)
            a, b, c, d = picks[k], picks[k + 1], picks[k + 2], picks[k + 3]
            if _is_outside(a, size) or _is_outside(b, size):
                return 1
            if _is_outside(c, size) or _is_outside(d, size):
                return 1
            out[k], out[k + 1], out[k + 2], out[k + 3] = values[a], values[b], values[c], values[d]
    return 0


@registered(lambda wanted: product(wanted.words(), (4, 8) if "gather" in wanted.ops else [8]))
@njit(**KERNEL)
def indexed_gather(
    width: Constant, index_width: Constant, block: Block, rows: int, columns: int, stream: int
) -> int:
    """Like `strided_gather`, but an index gives the position along one dimension of the source.

    Indices are checked as they are used.
    """
    windows = windows_of(GatherOperands, block)
    dst, dst_row, dst_column = windows.out
    src, src_row, src_column = windows.source
    indices, index_row, index_column = windows.index
    size, stride = windows.size[0], windows.stride[0]
    if index_column == 0 and dst_column == src_column == width:
        return _gather_runs(index_width, block, rows, columns * width, stream)
    if (
        columns >= 4
        and dst_column == stride == width
        and index_column == index_width
        and not src_column
    ):
        return _gather_within_rows(width, index_width, block, rows, columns)

    if columns < min(rows, _SHORT_ROW):
        rows, columns = columns, rows
        dst_row, dst_column, src_row, src_column = dst_column, dst_row, src_column, src_row
        index_row, index_column = index_column, index_row
    for row in range(rows):
        to, source = dst + row * dst_row, src + row * src_row
        picks = indices + row * index_row
        if index_column == 0:
            index = elements(picks, index_width)[0]
            if _is_outside(index, size):
                return 1
            for column in range(columns):
                move(to + column * dst_column, source + column * src_column + index * stride, width)
        else:
            for column in range(columns):
                index = elements(picks + column * index_column, index_width)[0]
                if _is_outside(index, size):
                    return 1
                move(to + column * dst_column, source + column * src_column + index * stride, width)
    return 0
