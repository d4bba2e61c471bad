"""Contiguous copy: of a whole tensor, and of the runs of bytes that other kernels move."""

from numba import njit

from ...._jit.codegen.machine import KERNEL, elements, fields, helper, words
from ...._jit.registry import registered
from ..runtime.abi import LINE, OPERANDS_AT, Head, Job
from ..simd.moves import move, prefetch, stream_line

LONG_RUN = 2048
"""From this many bytes, the partial lines at a run's ends do not matter to streaming."""
AHEAD = 4096
"""How far a stream prefetches. The hardware alone keeps too few lines on their way."""


@njit(forceinline=True, **KERNEL)
def copy_bytes(dst: int, src: int, size: int) -> None:
    """Copy through the cache. A ragged end is a second move that overlaps the first."""
    if size >= LINE:
        move(dst, src, LINE)
        at = LINE - (dst & (LINE - 1))
        while at < size - LINE:
            move(dst + at, src + at, LINE)
            at += LINE
        move(dst + size - LINE, src + size - LINE, LINE)
    elif size >= 16:
        if size > 32:
            move(dst, src, 32)
            move(dst + size - 32, src + size - 32, 32)
        else:
            move(dst, src, 16)
            move(dst + size - 16, src + size - 16, 16)
    elif size >= 8:
        move(dst, src, 8)
        move(dst + size - 8, src + size - 8, 8)
    elif size >= 4:
        move(dst, src, 4)
        move(dst + size - 4, src + size - 4, 4)
    elif size >= 2:
        move(dst, src, 2)
        move(dst + size - 2, src + size - 2, 2)
    elif size:
        move(dst, src, 1)


@helper
def stream_bytes(dst: int, src: int, size: int, ahead: int) -> None:
    """Copy past the cache, and prefetch what lies `ahead` of the source, unless that is 0.

    Streaming a partial line is very slow, so the ends go through the cache.
    """
    at = min(-dst & (LINE - 1), size)
    if at:
        copy_bytes(dst, src, at)
    while at <= size - LINE:
        if ahead:
            prefetch(src + at + ahead)
        stream_line(dst + at, src + at)
        at += LINE
    if at < size:
        copy_bytes(dst + at, src + at, size - at)


@njit(**KERNEL)
def copy_rows(
    dst: int, dst_step: int, src: int, src_step: int, rows: int, size: int, stream: int
) -> None:
    """Copy `size` bytes from each of several rows."""
    if stream:
        ahead = src_step * (AHEAD // size) if rows > 1 and size < AHEAD else AHEAD
        for row in range(rows):
            stream_bytes(dst + row * dst_step, src + row * src_step, size, ahead)
    elif size == 1:  # rows of one element, as `stack` makes on a last dimension
        for row in range(rows):
            move(dst + row * dst_step, src + row * src_step, 1)
    elif size == 2:
        for row in range(rows):
            move(dst + row * dst_step, src + row * src_step, 2)
    elif size == 4:
        for row in range(rows):
            move(dst + row * dst_step, src + row * src_step, 4)
    elif size == dst_step == 8 and src_step == 16:  # as the corners of boxes; it becomes shuffles
        for row in range(rows):
            elements(dst, 8)[row] = elements(src, 8)[2 * row]
    elif size == 8:
        for row in range(rows):
            move(dst + row * dst_step, src + row * src_step, 8)
    else:
        for row in range(rows):
            copy_bytes(dst + row * dst_step, src + row * src_step, size)


@registered()
@njit(**KERNEL)
def contiguous_copy(job: int, start: int, stop: int, scratch: int) -> int:
    """The task that copies elements `start` to `stop` between two contiguous tensors."""
    (program, _, stream), operands = fields(Job, job), words(job + OPERANDS_AT)
    width = fields(Head, program).traffic >> 1
    dst, src = operands[0] + start * width, operands[1] + start * width
    if stream:
        stream_bytes(dst, src, (stop - start) * width, AHEAD)
    else:
        copy_bytes(dst, src, (stop - start) * width)
    return 0
