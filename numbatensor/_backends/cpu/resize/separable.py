"""The separable filter, which resizes or pools planes of floats in one pass.

For each row of the result, it reduces some rows of the input into a buffer, and then neighbours
along that buffer. Tables say which, so padding, strides and uneven windows cost nothing. Narrow
windows lie side by side in a vector's lanes, where a permutation brings each lane its tap. A wide
one fills vectors by itself.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from numba import njit

from ...._core import dtypes
from ...._core.dtypes import dtype
from ...._jit.codegen.machine import KERNEL, fields, store_fields, words
from ...._jit.registry import Wanted, registered
from ...common.pool import pool_variants
from ..movement.contiguous_copy import stream_bytes
from ..runtime.abi import LINE, Job
from ..runtime.jobs import operands_of, params_of
from ..simd.flow import Variable, as_integer, loop, when
from ..simd.formats import Simd
from ..simd.lanes import minimum
from ..simd.moves import load_word, prefetch, store
from ..simd.permutes import permuting_loader
from ..simd.tracing import unrolled
from ..simd.value import Value, shuffle
from .accumulator import Accumulator
from .separable_plan import (
    BUFFERS_AT,
    DIVISORS,
    PAIR_BYTES,
    PICKS,
    ROWS_AT_ONCE,
    SECOND_WORD_AT,
    VECTOR_BYTES,
    WEIGHTS,
    SeparableOperands,
    SeparableParams,
)

_PREFETCH_BYTES_AHEAD = 4096
_LINES_AT_ONCE = 4
"""The cache lines of a row that share each tap's address and weight."""


class _Row(NamedTuple):
    """The addresses of one output row in hand."""

    out: Any
    entry: Any
    """Its entry in the row table."""
    reduced: Any
    """Its input rows, reduced to one."""


_ROW_WORDS = len(_Row._fields)


def _row_reducer(reduction: str, of: dtype) -> Any:
    """`reduce_rows(buffer, plane, entry, params)`, for the rows that a table entry lists."""
    line = Simd(of, lanes=LINE // of.itemsize)

    @unrolled
    def reduce_rows(buffer: Value, plane: Value, entry: Value, params: Any) -> None:
        first_tap = entry + PAIR_BYTES

        def reduce_lines(offset: Value, count: int, load: Callable[[Value], Value]) -> None:
            totals = [Accumulator(reduction, line) for _ in range(count)]
            for tap in loop(first_tap, first_tap + load_word(entry) * PAIR_BYTES, PAIR_BYTES):
                address = plane + load_word(tap) * params.row_stride + offset
                weight = line.broadcast(tap + SECOND_WORD_AT)
                for k, total in enumerate(totals):
                    total.add_weighted(load(address + k * LINE), weight)
                    prefetch(address + (k * LINE + _PREFETCH_BYTES_AHEAD))
            for k, total in enumerate(totals):
                line.store(buffer + offset + k * LINE, total.value)

        nbytes = params.input_columns * line.width
        with when(nbytes < LINE):
            reduce_lines(as_integer(0), 1, lambda at: line.load_first(at, params.input_columns))
        with when(nbytes >= LINE):
            bulk = nbytes & -_LINES_AT_ONCE * LINE
            for offset in loop(0, bulk, _LINES_AT_ONCE * LINE):
                reduce_lines(offset, _LINES_AT_ONCE, line.load)
            for offset in loop(bulk, nbytes, LINE):
                reduce_lines(minimum(offset, nbytes - LINE), 1, line.load)

    return reduce_rows


def _column_reducer(reduction: str, of: dtype) -> Any:
    """`reduce_columns(listed, table, params)`, which writes the listed `_Row`s, in their order."""
    simd = Simd(of, most_bytes=VECTOR_BYTES)
    ints = Simd(dtypes.int32, most_bytes=VECTOR_BYTES)
    load_permuted = permuting_loader()

    def reduce_entry(rows: list[_Row], entry: Value, params: Any, is_wide: bool) -> list[Value]:
        """For each row, the outputs of one entry of the column table."""
        totals = [Accumulator(reduction, simd) for _ in rows]
        picks = ints.load(entry + PICKS * VECTOR_BYTES)
        offset = load_word(entry)
        for tap in loop(params.column_taps):
            weights = simd.load(entry + (WEIGHTS + tap) * VECTOR_BYTES)
            for row, total in zip(rows, totals):
                at = row.reduced + (offset + tap * params.column_tap_stride)
                x = simd.load(at) if is_wide else simd.reinterpret(load_permuted(at, picks))
                total.add_masked(x, weights)
        found = [total.across_lanes() if is_wide else total.value for total in totals]
        if reduction != "mean":
            return found
        column_divisors = simd.load(entry + DIVISORS * VECTOR_BYTES)
        row_divisors = [simd.broadcast(row.entry + SECOND_WORD_AT) for row in rows]
        return [x / (column_divisors * divisor) for x, divisor in zip(found, row_divisors)]

    @unrolled
    def reduce_columns(listed: Value, table: Value, params: Any) -> None:
        rows = [
            _Row(*[load_word(listed, k * _ROW_WORDS + field) for field in range(_ROW_WORDS)])
            for k in range(ROWS_AT_ONCE)
        ]
        with when(params.group == 0):
            for column in loop(params.output_columns):
                wide_entry = table + column * params.column_entry_bytes
                for row, x in zip(rows, reduce_entry(rows, wide_entry, params, is_wide=True)):
                    store(row.out + column * simd.width, shuffle(x, x, [0]))
        with when(params.group > 0):
            entry = Variable(table)
            for column in loop(0, params.output_columns, params.group):
                found = reduce_entry(rows, entry.value, params, is_wide=False)
                offset = column * simd.width
                # The lanes past a group are overwritten by the next, but must not leave the row.
                room = params.output_columns - column
                with when(room >= simd.lanes):
                    for row, x in zip(rows, found):
                        simd.store(row.out + offset, x)
                with when(room < simd.lanes):
                    for row, x in zip(rows, found):
                        simd.store_first(row.out + offset, room, x)
                entry.value += params.column_entry_bytes

    return reduce_columns


def _variants(wanted: Wanted) -> list[tuple[str, str]]:
    resizing = [(name, "weighted") for name in wanted.computed() if "interpolate" in wanted.ops]
    pooling = [
        (name, reduction)
        for name, reduction in pool_variants(wanted)
        if name != "int64" and reduction != "argmax"
    ]
    return resizing + pooling


@registered(_variants, ops=["interpolate", "pool"])
def separable(element: str, reduction: str) -> Any:
    """The task, whose units are the rows of the result."""
    of = dtypes.BY_NAME[element]
    width = of.itemsize
    reduce_rows = _row_reducer(reduction, of)
    reduce_columns = _column_reducer(reduction, of)

    @njit(**KERNEL)
    def separable(job: int, start: int, stop: int, scratch: int) -> int:
        operands = operands_of(SeparableOperands, job)
        params = params_of(SeparableParams, job)
        streams = fields(Job, job).stream
        row_bytes = params.output_columns * width
        staging = scratch + params.staging_at
        plane, row = divmod(start, params.output_rows)
        for first in range(start, stop, ROWS_AT_ONCE):
            count = min(stop - first, ROWS_AT_ONCE)
            out = operands.out + first * row_bytes
            for k in range(ROWS_AT_ONCE):
                entry = operands.row_table + row * params.row_entry_bytes
                reduced = scratch + BUFFERS_AT + k * params.buffer_pitch
                # A row past the last is made of whatever its buffer holds, and goes nowhere.
                target = (staging if streams or k >= count else out) + k * row_bytes
                if k < count:
                    plane_offset = plane * params.plane_stride
                    offset = plane_offset + words(entry + PAIR_BYTES)[0] * params.row_stride
                    if offset < params.unbuffered_below:
                        reduced = operands.input + offset
                    else:
                        reduce_rows(reduced, operands.input + plane_offset, entry, params)
                    row += 1
                    if row == params.output_rows:
                        plane, row = plane + 1, 0
                listed = _Row(out=target, entry=entry, reduced=reduced)
                store_fields(scratch + 8 * _ROW_WORDS * k, listed)
            reduce_columns(scratch, operands.column_table, params)
            if streams:
                stream_bytes(out, staging, count * row_bytes, 0)
        return 0

    return separable
