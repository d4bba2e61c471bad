"""Strided gather: steps that collect elements by their strides, or by an index tensor."""

from itertools import product

from numba import njit, uint64

from ...._jit.codegen.machine import KERNEL, Block, Constant, elements, fields
from ...._jit.registry import registered
from ..legacy.abi import VECTOR, Bounds
from ..runtime.abi import LANE, LINE
from ..simd.moves import move, move_reversed, prefetch
from .contiguous_copy import copy_bytes, copy_rows, stream_bytes

_SHORT = 8
"""With fewer columns than this, the loop over rows goes innermost."""
_ROWS_AHEAD = 8
_NEAR_BYTES = 512 << 10
"""A smaller source is soon in the cache, and needs no prefetching."""


@njit(forceinline=True, **KERNEL)
def _reverse_rows(width: Constant, piece: Constant, block: Block, rows: int, size: int) -> None:
    """The source's rows run backward. A ragged end overlaps its neighbour."""
    (dst, dst_row, _), (src, src_row, _) = block[0], block[1]
    for row in range(rows):
        to, source, at = dst + row * dst_row, src + row * src_row + width - piece, 0
        while at < size - piece:
            move_reversed(to + at, source - at, piece, width)
            at += piece
        move_reversed(to + size - piece, source - size + piece, piece, width)


@registered(lambda wanted: zip(wanted.words()))
@njit(**KERNEL)
def strided_gather(width: Constant, block: Block, rows: int, columns: int, stream: int) -> int:
    """Copy a block between any two sets of strides."""
    dst, dst_row, dst_column = block[0]
    src, src_row, src_column = block[1]
    if dst_column == width and src_column == width:
        copy_rows(dst, dst_row, src, src_row, rows, columns * width, stream)
    elif dst_column == width and src_column == 0 and columns >= _SHORT:
        for row in range(rows):
            out = elements(dst + row * dst_row, width)
            value = elements(src + row * src_row, width)[0]
            for column in range(columns):
                out[column] = value
    elif dst_column == width == -src_column and columns * width >= VECTOR:
        _reverse_rows(width, VECTOR, block, rows, columns * width)
    elif dst_column == width == -src_column and columns * width >= LANE:
        _reverse_rows(width, LANE, block, rows, columns * width)
    elif dst_column == width and src_column == 2 * width and columns >= 2 * _SHORT:
        for row in range(rows):  # known at compile time, this stride becomes shuffles
            out, values = elements(dst + row * dst_row, width), elements(src + row * src_row, width)
            for column in range(columns):
                out[column] = values[2 * column]
    else:
        if columns < min(rows, _SHORT):
            rows, columns = columns, rows
            dst_row, dst_column, src_row, src_column = dst_column, dst_row, src_column, src_row
        for row in range(rows):
            to, source = dst + row * dst_row, src + row * src_row
            for column in range(columns):
                move(to + column * dst_column, source + column * src_column, width)
    return 0


@njit(forceinline=True, **KERNEL)
def _outside(index: int, size: int) -> bool:
    return uint64(index) >= uint64(size)  # a negative index is a huge unsigned one


@njit(**KERNEL)
def _gather_runs(index_width: Constant, block: Block, rows: int, run: int, stream: int) -> int:
    """Each index picks a whole row of the block, which is `run` contiguous bytes."""
    (dst, dst_row, _), (src, src_row, _), (indices, index_row, _) = block[0], block[1], block[2]
    size, step = fields(Bounds, block[3][0])
    prefetching = run >= LINE and size * abs(step) > _NEAR_BYTES
    for row in range(rows):
        index = elements(indices + row * index_row, index_width)[0]
        if _outside(index, size):
            return 1
        if prefetching and row + _ROWS_AHEAD < rows:
            later = row + _ROWS_AHEAD
            ahead = elements(indices + later * index_row, index_width)[0] * step
            prefetch(src + later * src_row + ahead)
            prefetch(src + later * src_row + ahead + run - 1)
        if stream:
            stream_bytes(dst + row * dst_row, src + row * src_row + index * step, run, 0)
        else:
            copy_bytes(dst + row * dst_row, src + row * src_row + index * step, run)
    return 0


@njit(**KERNEL)
def _gather_within_rows(
    width: Constant, index_width: Constant, block: Block, rows: int, columns: int
) -> int:
    """Indices pick elements from their own row of the source. There are at least four columns."""
    (dst, dst_row, _), (src, src_row, _), (indices, index_row, _) = block[0], block[1], block[2]
    size = fields(Bounds, block[3][0]).size
    # Random reads give the hardware's prefetcher nothing to go on.
    prefetching = src_row != 0 and 4 * LINE <= size * width <= columns * LINE // 4
    for row in range(rows):
        for at in range(0, size * width if prefetching else 0, LINE):
            prefetch(src + (row + 1) * src_row + at)
        out, values = elements(dst + row * dst_row, width), elements(src + row * src_row, width)
        picks = elements(indices + row * index_row, index_width)
        for k in range(0, columns, 4):
            k = min(k, columns - 4)
            a, b, c, d = picks[k], picks[k + 1], picks[k + 2], picks[k + 3]
            if _outside(a, size) or _outside(b, size) or _outside(c, size) or _outside(d, size):
                return 1
            out[k], out[k + 1], out[k + 2], out[k + 3] = values[a], values[b], values[c], values[d]
    return 0


@registered(lambda wanted: product(wanted.words(), (4, 8) if "gather" in wanted.ops else [8]))
@njit(**KERNEL)
def indexed_gather(
    width: Constant, index_width: Constant, block: Block, rows: int, columns: int, stream: int
) -> int:
    """Like `strided_gather`, but an index gives the position along one dimension of the source.

    The fourth operand holds that dimension's bounds. Indices are checked as they are used.
    """
    dst, dst_row, dst_column = block[0]
    src, src_row, src_column = block[1]
    indices, index_row, index_column = block[2]
    size, step = fields(Bounds, block[3][0])
    if index_column == 0 and dst_column == src_column == width:
        return _gather_runs(index_width, block, rows, columns * width, stream)
    if (
        columns >= 4
        and dst_column == step == width
        and index_column == index_width
        and not src_column
    ):
        return _gather_within_rows(width, index_width, block, rows, columns)

    if columns < min(rows, _SHORT):
        rows, columns = columns, rows
        dst_row, dst_column, src_row, src_column = dst_column, dst_row, src_column, src_row
        index_row, index_column = index_column, index_row
    for row in range(rows):
        to, source, where = dst + row * dst_row, src + row * src_row, indices + row * index_row
        if index_column == 0:
            index = elements(where, index_width)[0]
            if _outside(index, size):
                return 1
            for column in range(columns):
                move(to + column * dst_column, source + column * src_column + index * step, width)
        else:
            for column in range(columns):
                index = elements(where + column * index_column, index_width)[0]
                if _outside(index, size):
                    return 1
                move(to + column * dst_column, source + column * src_column + index * step, width)
    return 0
