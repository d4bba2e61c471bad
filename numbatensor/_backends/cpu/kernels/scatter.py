"""Scatter: the step that writes elements to the places that an index gives.

Threads that share a target each take a range of the indices, so timing never decides the outcome.
"""

from itertools import product
from typing import Any

from numba import njit, uint64

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, Block, elements, fields, words
from ...._jit.codegen.scalars import compilable, inlined
from ...._jit.registry import registered
from ...._scalar.op import OPS
from ...._scalar.rules import Signature
from ..abi import LINE, OPERANDS_AT, Share
from .contiguous_copy import copy_bytes
from .typed import reader, writer
from .vectors import move, prefetch

_ROWS_AHEAD = 8


@registered(lambda wanted: zip(wanted.widths()), ops=["scatter"])
def scatter(width: int) -> Any:
    """The step that overwrites elements of a width."""

    @inlined
    def put(dst: int, src: int) -> None:
        move(dst, src, width)

    @inlined
    def put_run(dst: int, src: int, count: int) -> None:
        copy_bytes(dst, src, count * width)

    return _scattering(put, put_run, width)


@registered(lambda wanted: product(["add"], wanted.summed()), ops=["scatter"])
def scatter_with(op: str, element: str) -> Any:
    """The step that combines elements with those already there, by a row of the op table."""
    of = dtypes.BY_NAME[element]
    read, reread, write = reader(of), reader(of, rewritten=True), writer(of)
    function = compilable(OPS[op].function_for(Signature(of, (of, of))))

    @inlined
    def put(dst: int, src: int) -> None:
        write(dst, 0, function(reread(dst, 0), read(src, 0)))

    @inlined
    def put_run(dst: int, src: int, count: int) -> None:
        for k in range(count):
            write(dst, k, function(reread(dst, k), read(src, k)))

    return _scattering(put, put_run, of.itemsize)


def _scattering(put: Any, put_run: Any, width: int) -> Any:
    @inlined
    def within_row(to: int, source: int, at: int, columns: int, size: Any) -> None:
        """The usual scatter, along the last dimension of contiguous tensors."""
        places, k = elements(at, 8), 0
        while k + 4 <= columns:
            a, b, c, d = places[k], places[k + 1], places[k + 2], places[k + 3]
            if uint64(a) >= size or uint64(b) >= size or uint64(c) >= size or uint64(d) >= size:
                return  # another thread has changed the indices since they were checked
            put(to + a * width, source + k * width)
            put(to + b * width, source + (k + 1) * width)
            put(to + c * width, source + (k + 2) * width)
            put(to + d * width, source + (k + 3) * width)
            k += 4
        while k < columns:
            index = places[k]
            if uint64(index) < size:
                put(to + index * width, source + k * width)
            k += 1

    @njit(**KERNEL)
    def scatter(block: Block, rows: int, columns: int, stream: int) -> int:
        (dst, dst_row, dst_column), (src, src_row, src_column) = block[0], block[1]
        (indices, index_row, index_column), share = block[2], fields(Share, block[3][0])
        step, low, span, spare = share.step, share.low, uint64(share.span), block[4][0]
        if share.is_all and step == src_column == width and index_column == 8 and not dst_column:
            for row in range(rows):
                to, source = dst + row * dst_row, src + row * src_row
                within_row(to, source, indices + row * index_row, columns, span)
            return 0
        in_runs = index_column == 0 and dst_column == src_column == width
        for row in range(rows):
            to, source, at = dst + row * dst_row, src + row * src_row, indices + row * index_row
            if in_runs:
                if columns * width >= LINE and row + _ROWS_AHEAD < rows:
                    prefetch(to + elements(at + _ROWS_AHEAD * index_row, 8)[0] * step)
                index = elements(at, 8)[0]
                if uint64(index - low) < span:
                    put_run(to + index * step, source, columns)
            elif share.is_all:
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
