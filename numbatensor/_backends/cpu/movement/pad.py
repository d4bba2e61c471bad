"""Tasks that piece together their input and a constant: pads, rolls and triangles.

A pad or a roll is made a band of rows at a time. Each run of the fastest axis takes its turn on the
whole band, which meanwhile stays in the cache.
"""

from numba import int64, njit, uint64

from ...._core.integers import ceil_div
from ...._core.records import size_of
from ...._jit.codegen.machine import KERNEL, Constant, barrier, elements, fields, helper, words
from ...._jit.registry import registered
from ..runtime.abi import LINE, Job
from ..runtime.jobs import operands_of, params_of
from ..simd.moves import move
from .contiguous_copy import STREAM_FROM_BYTES, copy_bytes, copy_rows, stream_bytes
from .pad_plan import BAND_BYTES, RUNS_PER_AXIS, PadOperands, Run, TriangleOperands, TriangleParams

_RUN_BYTES = size_of(Run)
_VECTOR_FILL_MIN = 8
"""A shorter run of one value does not repay a vector loop."""


@njit(forceinline=True, **KERNEL)
def _copy_run(
    width: Constant,
    dst: int,
    dst_stride: int,
    src: int,
    src_stride: int,
    rows: int,
    run: Run,
    stream: int,
) -> None:
    """Copy one run of each of some rows."""
    nbytes = run.length * width
    if run.stride == width and rows == 1 and not stream:
        copy_bytes(dst, src, nbytes)
    elif run.stride == width:
        streams = stream * (nbytes >= STREAM_FROM_BYTES)
        copy_rows(dst, dst_stride, src, src_stride, rows, nbytes, streams)
    elif not run.stride and run.length >= _VECTOR_FILL_MIN:
        for row in range(rows):
            out = elements(dst + row * dst_stride, width)
            value = elements(src + row * src_stride, width)[0]
            for k in range(run.length):
                out[k] = value
    else:
        for k in range(run.length):
            to, source = dst + k * width, src + k * run.stride
            for row in range(rows):
                move(to + row * dst_stride, source + row * src_stride, width)
                barrier()  # or LLVM prepares a vector loop for a stride of one element


@njit(forceinline=True, **KERNEL)
def _find_rows(ops: PadOperands, row: int, most: int) -> Run:
    """The rows of the result from this one on that come evenly spaced from the input."""
    rows = most
    offset = row_stride = is_constant = 0
    rest = row
    for axis in range(1, ops.ndim):
        index = rest
        if axis + 1 < ops.ndim:
            size = words(ops.sizes)[axis]
            rest = int64(uint64(index) // uint64(size))
            index -= rest * size
        entry = ops.runs + axis * RUNS_PER_AXIS * _RUN_BYTES
        while index >= fields(Run, entry).length:
            index -= fields(Run, entry).length
            entry += _RUN_BYTES
        run = fields(Run, entry)
        offset += run.offset + index * run.stride
        is_constant |= run.is_constant
        if axis == 1:
            rows = min(rows, run.length - index)
            row_stride = run.stride
    return Run(length=rows, offset=offset, stride=row_stride, is_constant=is_constant)


@registered(lambda wanted: zip(wanted.widths()), ops=["copy"])
@njit(**KERNEL)
def pad(width: Constant, job: int, start: int, stop: int, scratch: int) -> int:
    """The task of a pad or a roll. Units are the result's rows."""
    ops = operands_of(PadOperands, job)
    stream = fields(Job, job).stream
    row_length = words(ops.sizes)[0]
    row_bytes = row_length * width
    band_rows = max(BAND_BYTES // row_bytes, 1)
    is_buffered = stream and row_bytes <= BAND_BYTES
    dst = ops.out + start * row_bytes
    filled = 0  # bytes from `dst` on, or in the buffer
    while start < stop:
        rows = _find_rows(ops, start, stop - start)
        end = start + rows.length
        src = ops.input + rows.offset
        while start < end:
            band = min(end - start, band_rows)
            to = (scratch if is_buffered else dst) + filled
            for k in range(1 if rows.is_constant else RUNS_PER_AXIS):
                run = fields(Run, ops.runs + k * _RUN_BYTES)
                if rows.is_constant:
                    run = Run(row_length, 0, 0, 1)
                source = ops.constant if run.is_constant else src + run.offset
                stride = 0 if run.is_constant else rows.stride
                _copy_run(
                    width, to, row_bytes, source, stride, band, run, stream * (not is_buffered)
                )
                to += run.length * width
            start += band
            src += band * rows.stride
            filled += band * row_bytes
            if is_buffered and (filled >= BAND_BYTES // 2 or start == stop):
                reads_on = not rows.is_constant and 0 < rows.stride <= 2 * row_bytes
                stream_bytes(dst, scratch, filled, src - scratch if reads_on else 0)
                dst += filled
                filled = 0
    return 0


@helper
def _copy_or_clear(dst: int, src: int, nbytes: int, is_kept: bool, zeros: int) -> None:
    while nbytes > LINE and not is_kept:
        move(dst, zeros, LINE)
        dst += LINE
        nbytes -= LINE
    copy_bytes(dst, src if is_kept else zeros, nbytes)


@registered(ops=["copy"])
@njit(**KERNEL)
def triangle(job: int, start: int, stop: int, zeros: int) -> int:
    """The task over the rows of contiguous matrices that start in its range of elements."""
    ops = operands_of(TriangleOperands, job)
    params = params_of(TriangleParams, job)
    is_lower = params.is_lower != 0
    row_bytes = ops.columns * params.width
    for k in range(LINE // 8):
        words(zeros)[k] = 0
    first, end = ceil_div(start, ops.columns), ceil_div(stop, ops.columns)
    row = first % ops.rows  # in its matrix
    while first < end:
        # The row is cut before this column. Rows that the cut misses go together.
        cut = row + ops.diagonal + params.is_lower
        most = min(ops.rows - row, end - first)
        if cut <= 0:
            rows, left_bytes = min(1 - cut, most), 0
        elif cut >= ops.columns:
            rows, left_bytes = most, most * row_bytes
        else:
            rows, left_bytes = 1, cut * params.width
        dst, src = ops.out + first * row_bytes, ops.input + first * row_bytes
        right_bytes = rows * row_bytes - left_bytes
        _copy_or_clear(dst, src, left_bytes, is_lower, zeros)
        _copy_or_clear(dst + left_bytes, src + left_bytes, right_bytes, not is_lower, zeros)
        first += rows
        row = row + rows if row + rows < ops.rows else 0
    return 0
