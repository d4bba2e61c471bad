"""Strided gather: steps that collect elements by their strides, or by an index tensor."""

from itertools import product

from numba import njit, uint64

from ...._jit.codegen.machine import KERNEL, Block, Constant, elements, windows_of
from ...._jit.registry import Wanted, registered
from ..indexing.gather_plan import GatherOperands
from ..runtime.abi import LANE
from ..simd.moves import move, move_reversed
from .contiguous_copy import copy_bytes, copy_rows
from .copy_plan import CopyWindows

_SHORT_ROW = 8
"""With fewer columns than this, the loop over rows goes innermost."""
_REVERSED_BYTES = 2 * LANE
"""The most that is reversed at once. A row must hold that much, and many rows are short."""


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
def is_outside(index: int, size: int) -> bool:
    return uint64(index) >= uint64(size)  # a negative index is a huge unsigned one


def index_widths(wanted: Wanted) -> tuple[int, ...]:
    """Only the gathers themselves take int32 indices."""
    return (4, 8) if "gather" in wanted.ops else (8,)


@registered(lambda wanted: product(wanted.words(), index_widths(wanted)))
@njit(**KERNEL)
def indexed_gather(
    width: Constant, index_width: Constant, block: Block, rows: int, columns: int, stream: int
) -> int:
    """Like `strided_gather`, but an index gives the position along one dimension of the source.

    Indices are checked as they are used. Large gathers mostly have steps of their own.
    """
    windows = windows_of(GatherOperands, block)
    dst, dst_row, dst_column = windows.out
    src, src_row, src_column = windows.source
    indices, index_row, index_column = windows.index
    size, stride = windows.size[0], windows.stride[0]
    picks_runs = index_column == 0 and dst_column == src_column == width
    if columns < min(rows, _SHORT_ROW) and not picks_runs:
        rows, columns = columns, rows
        dst_row, dst_column, src_row, src_column = dst_column, dst_row, src_column, src_row
        index_row, index_column = index_column, index_row
    for row in range(rows):
        to, source = dst + row * dst_row, src + row * src_row
        picks = indices + row * index_row
        if index_column == 0:
            index = elements(picks, index_width)[0]
            if is_outside(index, size):
                return 1
            if picks_runs:
                copy_bytes(to, source + index * stride, columns * width)
                continue
            for column in range(columns):
                move(to + column * dst_column, source + column * src_column + index * stride, width)
        else:
            for column in range(columns):
                index = elements(picks + column * index_column, index_width)[0]
                if is_outside(index, size):
                    return 1
                move(to + column * dst_column, source + column * src_column + index * stride, width)
    return 0
