"""Scatter: the step that writes elements to the places that an index gives.

Threads that share a target each take a range of the indices, so timing never decides the outcome.
"""

from itertools import product
from typing import Any, NamedTuple

from numba import njit, uint64

from ...._core import dtypes
from ...._core.integers import ceil_div
from ...._jit.codegen.machine import KERNEL, Block, elements, fields, windows_of, words
from ...._jit.codegen.scalars import compilable, inlined
from ...._jit.registry import Wanted, registered
from ...._scalar.library.intrinsics import larger, smaller
from ...._scalar.op import OPS
from ...._scalar.rules import Signature
from ..loops.elements import reader, writer
from ..movement.contiguous_copy import copy_bytes
from ..runtime.jobs import operands_of
from ..simd.moves import move, prefetch
from .scatter_plan import CheckOperands, CopyAndScatterOperands, IndexRange, ScatterWindows

_ROWS_AHEAD = 16
"""How far a scatter of rows prefetches its target."""
_BAND_BYTES = 1024
"""Short turns keep memory busy with all the operands at once."""


class Writer(NamedTuple):
    """How a scatter writes to its target."""

    put: Any
    """`put(dst, src)`, for one element."""
    put_run: Any
    """`put_run(dst, src, count)`, for contiguous ones."""
    width: int


def _overwriter(width: int) -> Writer:
    @inlined
    def put(dst: int, src: int) -> None:
        move(dst, src, width)

    @inlined
    def put_run(dst: int, src: int, count: int) -> None:
        copy_bytes(dst, src, count * width)

    return Writer(put, put_run, width)


def _combiner(op: str, element: str) -> Writer:
    """A writer that combines elements with those already there, by a row of the op table."""
    of = dtypes.BY_NAME[element]
    read, write = reader(of), writer(of)
    reread = reader(of, rewritten=True)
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

    return Writer(put, put_run, of.itemsize)


def _writer_for(how: tuple[Any, ...]) -> Writer:
    return _overwriter(*how) if len(how) == 1 else _combiner(*how)


def _variants(wanted: Wanted) -> list[tuple[Any, ...]]:
    """A kernel takes a width by which to overwrite, or else an op and a dtype."""
    ops = ["add", *["mul", "maximum", "minimum"] * ("scatter_reduce" in wanted.ops)]
    pairs = product(ops, wanted.summed())
    combining = [(op, name) for op, name in pairs if dtypes.BY_NAME[name] in OPS[op].dtypes]
    return [*zip(wanted.widths()), *combining]


@njit(forceinline=True, **KERNEL)
def _is_in(indices: IndexRange, index: int) -> bool:
    return uint64(index - indices.low) < uint64(indices.length)


def _row_scatterer(put: Any, width: int) -> Any:
    """The scatter of a contiguous row. It stops, and gives False, at an index out of range."""

    @inlined
    def scatter_row(dst: int, src: int, indices: int, count: int, size: int) -> bool:
        places = words(indices)
        k = 0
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

    return scatter_row


@registered(_variants, ops=["scatter", "scatter_reduce"])
def copy_and_scatter(*how: Any) -> Any:
    """The task that copies contiguous rows, and scatters into them while they are in the cache.

    It takes the rows that start in its range of elements, and checks their indices.
    """
    put, _, width = _writer_for(how)
    scatter_row = _row_scatterer(put, width)

    @njit(**KERNEL)
    def copy_and_scatter(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(CopyAndScatterOperands, job)
        size, count = ops.input_length, ops.source_length
        row_bytes = size * width
        band = _BAND_BYTES // row_bytes + 1
        end = ceil_div(stop, size)
        for first in range(ceil_div(start, size), end, band):
            last = min(first + band, end)
            offset = first * row_bytes
            copy_bytes(ops.out + offset, ops.input + offset, (last - first) * row_bytes)
            for row in range(first, last):
                src, indices = ops.source + row * count * width, ops.index + row * count * 8
                if not scatter_row(ops.out + row * row_bytes, src, indices, count, size):
                    return 1
        return 0

    return copy_and_scatter


@registered(_variants, ops=["scatter", "scatter_reduce"])
def scatter(*how: Any) -> Any:
    """The step. Indices have been checked, but another thread may have changed one since."""
    put, put_run, width = _writer_for(how)
    scatter_row = _row_scatterer(put, width)

    @njit(**KERNEL)
    def scatter_within_rows(block: Block, rows: int, columns: int, size: int) -> None:
        """Each index places an element in its own row of the target. The rows are contiguous."""
        windows = windows_of(ScatterWindows, block)
        dst, dst_row, _ = windows.target
        src, src_row, _ = windows.source
        indices, index_row, _ = windows.indices
        for row in range(rows):
            places = indices + row * index_row
            scatter_row(dst + row * dst_row, src + row * src_row, places, columns, size)

    @njit(**KERNEL)
    def scatter_whole_rows(block: Block, rows: int, columns: int) -> None:
        """Each index places a row of the block."""
        windows = windows_of(ScatterWindows, block)
        dst, dst_row, dst_column = windows.target
        src, src_row, src_column = windows.source
        indices, index_row, _ = windows.indices
        ours = fields(IndexRange, windows.range[0])
        for row in range(rows):
            to, source = dst + row * dst_row, src + row * src_row
            if row + _ROWS_AHEAD < rows:
                later = words(indices + (row + _ROWS_AHEAD) * index_row)[0]
                prefetch(to + (later if _is_in(ours, later) else ours.low) * ours.stride)
            index = words(indices + row * index_row)[0]
            if not _is_in(ours, index):
                continue
            to += index * ours.stride
            if dst_column == src_column == width:
                put_run(to, source, columns)
            elif dst_column == width and not src_column:
                for column in range(columns):
                    put(to + column * width, source)
            else:
                for column in range(columns):
                    put(to + column * dst_column, source + column * src_column)

    @njit(**KERNEL)
    def scatter(block: Block, rows: int, columns: int, stream: int) -> int:
        windows = windows_of(ScatterWindows, block)
        dst, dst_row, dst_column = windows.target
        src, src_row, src_column = windows.source
        indices, index_row, index_column = windows.indices
        spare, _, _ = windows.spare
        ours = fields(IndexRange, windows.range[0])
        stride = ours.stride
        if not index_column:
            scatter_whole_rows(block, rows, columns)
            return 0
        if ours.is_all and stride == src_column == width and index_column == 8 and not dst_column:
            scatter_within_rows(block, rows, columns, ours.length)
            return 0
        for row in range(rows):
            to, source = dst + row * dst_row, src + row * src_row
            places = indices + row * index_row
            if ours.is_all:
                for column in range(columns):
                    index = elements(places + column * index_column, 8)[0]
                    if uint64(index) < uint64(ours.length):
                        put(to + column * dst_column + index * stride, source + column * src_column)
            else:
                for column in range(columns):
                    index = elements(places + column * index_column, 8)[0]
                    # Another thread's element goes to a spare place: a branch would mispredict.
                    place = to + column * dst_column + index * stride
                    place = place if _is_in(ours, index) else spare + (column & 15) * width
                    put(place, source + column * src_column)
        return 0

    return scatter


@registered(ops=["scatter"])
@njit(**KERNEL)
def check_indices(job: int, start: int, stop: int, scratch: int) -> int:
    """The task that fails unless contiguous indices are all from 0 up to a size."""
    ops = operands_of(CheckOperands, job)
    indices = words(ops.index + 8 * start)
    is_outside = False
    for k in range(stop - start):
        is_outside |= (indices[k] < 0) | (indices[k] >= ops.size)
    return int(is_outside)
