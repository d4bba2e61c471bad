"""Scatter: the step that writes elements to the places that an index gives.

Threads that share a target each take a range of the indices, so timing never decides the outcome.
"""

from itertools import product
from typing import Any

from numba import njit, uint64

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, Block, elements, fields, words
from ...._jit.codegen.scalars import compilable, inlined
from ...._jit.registry import Wanted, registered
from ...._scalar.library.intrinsics import larger, smaller
from ...._scalar.op import OPS
from ...._scalar.rules import Signature
from ..legacy.abi import Share
from ..loops.elements import reader, writer
from ..movement.contiguous_copy import copy_bytes
from ..runtime.abi import OPERANDS_AT
from ..simd.moves import move, prefetch

_ROWS_AHEAD = 16
_BAND_BYTES = 1024
"""Short turns keep memory busy with all the operands at once."""


def _overwriting(width: int) -> tuple[Any, Any, int]:
    """`put(dst, src)` for one element, `put_run(dst, src, count)` for several, and their width."""

    @inlined
    def put(dst: int, src: int) -> None:
        move(dst, src, width)

    @inlined
    def put_run(dst: int, src: int, count: int) -> None:
        copy_bytes(dst, src, count * width)

    return put, put_run, width


def _combining(op: str, element: str) -> tuple[Any, Any, int]:
    """The same, to combine elements with those already there by a row of the op table."""
    of = dtypes.BY_NAME[element]
    read, reread, write = reader(of), reader(of, rewritten=True), writer(of)
    function = compilable(OPS[op].function_for(Signature(of, (of, of))))
    if of.is_floating_point and (pick := {"maximum": larger, "minimum": smaller}.get(op)):
        # The row's function would branch, and the other order would need a slow masked store.
        function = inlined(lambda there, new: pick(new, there))

    @inlined
    def put(dst: int, src: int) -> None:
        write(dst, 0, function(reread(dst, 0), read(src, 0)))

    @inlined
    def put_run(dst: int, src: int, count: int) -> None:
        for k in range(count):
            write(dst, k, function(reread(dst, k), read(src, k)))

    return put, put_run, of.itemsize


def _putting(how: tuple[Any, ...]) -> tuple[Any, Any, int]:
    return _overwriting(*how) if len(how) == 1 else _combining(*how)


def _variants(wanted: Wanted) -> list[tuple[Any, ...]]:
    """A kernel takes a width by which to overwrite, or else an op and a dtype."""
    ops = ["add", *["mul", "maximum", "minimum"] * ("scatter_reduce" in wanted.ops)]
    pairs = product(ops, wanted.summed())
    combining = [(op, name) for op, name in pairs if dtypes.BY_NAME[name] in OPS[op].dtypes]
    return [*zip(wanted.widths()), *combining]


def _within_row(put: Any, width: int) -> Any:
    """The scatter of a contiguous row. It stops, and gives False, at an index out of range."""

    @inlined
    def within_row(dst: int, src: int, indices: int, count: int, size: int) -> bool:
        places, k = words(indices), 0
        while k + 4 <= count:
            for lane in range(4):
                index = places[k + lane]
                if uint64(index) >= uint64(size):
                    return False
                put(dst + index * width, src + (k + lane) * width)
            k += 4
        while k < count:
            index = places[k]
            if uint64(index) >= uint64(size):
                return False
            put(dst + index * width, src + k * width)
            k += 1
        return True

    return within_row


@registered(_variants, ops=["scatter", "scatter_reduce"])
def copy_and_scatter(*how: Any) -> Any:
    """The task that copies contiguous rows, and scatters into them while they are in the cache.

    After the output come the input, the source, the indices, and the lengths of a row of the input
    and of the source. The task takes the rows that start in its range, and checks their indices.
    """
    put, _, width = _putting(how)
    within_row = _within_row(put, width)

    @njit(**KERNEL)
    def copy_and_scatter(job: int, start: int, stop: int, scratch: int) -> int:
        operands = words(job + OPERANDS_AT)
        out, src, indices, size, count = (
            operands[0],
            operands[2],
            operands[3],
            operands[4],
            operands[5],
        )
        pitch, end = size * width, -(-stop // size)
        band = _BAND_BYTES // pitch + 1
        for first in range(-(-start // size), end, band):
            last = min(first + band, end)
            copy_bytes(out + first * pitch, operands[1] + first * pitch, (last - first) * pitch)
            for row in range(first, last):
                at = row * count
                if not within_row(
                    out + row * pitch, src + at * width, indices + at * 8, count, size
                ):
                    return 1
        return 0

    return copy_and_scatter


@registered(_variants, ops=["scatter", "scatter_reduce"])
def scatter(*how: Any) -> Any:
    """The step. Indices have been checked, but another thread may have changed one since."""
    put, put_run, width = _putting(how)
    within_row = _within_row(put, width)

    @njit(**KERNEL)
    def within_rows(block: Block, rows: int, columns: int, size: int) -> None:
        (dst, dst_row, _), (src, src_row, _), (indices, index_row, _) = block[0], block[1], block[2]
        for _ in range(rows):
            within_row(dst, src, indices, columns, size)
            dst, src, indices = dst + dst_row, src + src_row, indices + index_row

    @njit(**KERNEL)
    def whole_rows(block: Block, rows: int, columns: int) -> None:
        """Each index places a row of the block."""
        (dst, dst_row, dst_column), (src, src_row, src_column) = block[0], block[1]
        (indices, index_row, _), (step, low, span, _) = block[2], fields(Share, block[3][0])
        for row in range(rows):
            to, source, at = dst + row * dst_row, src + row * src_row, indices + row * index_row
            if row + _ROWS_AHEAD < rows:
                later = words(at + _ROWS_AHEAD * index_row)[0]
                prefetch(to + (later if uint64(later - low) < uint64(span) else low) * step)
            index = words(at)[0]
            if uint64(index - low) >= uint64(span):
                continue
            if dst_column == src_column == width:
                put_run(to + index * step, source, columns)
            elif dst_column == width and not src_column:
                for column in range(columns):
                    put(to + index * step + column * width, source)
            else:
                for column in range(columns):
                    put(to + index * step + column * dst_column, source + column * src_column)

    @njit(**KERNEL)
    def scatter(block: Block, rows: int, columns: int, stream: int) -> int:
        (dst, dst_row, dst_column), (src, src_row, src_column) = block[0], block[1]
        (indices, index_row, index_column), share = block[2], fields(Share, block[3][0])
        step, low, span, spare = share.step, share.low, uint64(share.span), block[4][0]
        if not index_column:
            whole_rows(block, rows, columns)
            return 0
        if share.is_all and step == src_column == width and index_column == 8 and not dst_column:
            within_rows(block, rows, columns, share.span)
            return 0
        for row in range(rows):
            to, source, at = dst + row * dst_row, src + row * src_row, indices + row * index_row
            if share.is_all:
                for column in range(columns):
                    index = elements(at + column * index_column, 8)[0]
                    if uint64(index) < span:
                        put(to + column * dst_column + index * step, source + column * src_column)
            else:
                for column in range(columns):
                    index = elements(at + column * index_column, 8)[0]
                    # Another thread's element goes to a spare place: a branch would mispredict.
                    place = to + column * dst_column + index * step
                    place = place if uint64(index - low) < span else spare + (column & 15) * width
                    put(place, source + column * src_column)
        return 0

    return scatter


@registered(ops=["scatter"])
@njit(**KERNEL)
def check_indices(job: int, start: int, stop: int, scratch: int) -> int:
    """The task that fails unless contiguous indices are all from 0 up to a size."""
    operands = words(job + OPERANDS_AT)
    indices, size, outside = words(operands[0] + 8 * start), operands[1], False
    for k in range(stop - start):
        outside |= (indices[k] < 0) | (indices[k] >= size)
    return int(outside)
