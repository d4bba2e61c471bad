"""Contiguous copy: of a whole tensor, and of the runs of bytes that other kernels move."""

from numba import njit

from ...._jit.codegen.machine import KERNEL, elements, fields, helper
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ..runtime.abi import LINE, Job
from ..runtime.jobs import operands_of, params_of
from ..simd.moves import move, prefetch, stream_line
from .copy_plan import CopyOperands, CopyParams

STREAM_FROM_BYTES = 2048
"""In a run of this length, the partial lines at its ends do not matter to streaming."""
AHEAD = 4096
"""How far a stream prefetches. The hardware alone keeps too few lines on their way."""


@njit(forceinline=True, **KERNEL)
def copy_bytes(dst: int, src: int, nbytes: int) -> None:
    """Copy through the cache. A ragged end is a second move that overlaps the first."""
    if nbytes >= LINE:
        move(dst, src, LINE)
        at = LINE - (dst & (LINE - 1))
        while at < nbytes - LINE:
            move(dst + at, src + at, LINE)
            at += LINE
        move(dst + nbytes - LINE, src + nbytes - LINE, LINE)
    elif nbytes >= 16:
        if nbytes > 32:
            move(dst, src, 32)
            move(dst + nbytes - 32, src + nbytes - 32, 32)
        else:
            move(dst, src, 16)
            move(dst + nbytes - 16, src + nbytes - 16, 16)
    elif nbytes >= 8:
        move(dst, src, 8)
        move(dst + nbytes - 8, src + nbytes - 8, 8)
    elif nbytes >= 4:
        move(dst, src, 4)
        move(dst + nbytes - 4, src + nbytes - 4, 4)
    elif nbytes >= 2:
        move(dst, src, 2)
        move(dst + nbytes - 2, src + nbytes - 2, 2)
    elif nbytes:
        move(dst, src, 1)


@helper
def stream_bytes(dst: int, src: int, nbytes: int, ahead: int) -> None:
    """Copy past the cache, and prefetch what lies `ahead` of the source, unless that is 0.

    Streaming a partial line is very slow, so the ends go through the cache.
    """
    at = min(-dst & (LINE - 1), nbytes)
    if at:
        copy_bytes(dst, src, at)
    while at <= nbytes - LINE:
        if ahead:
            prefetch(src + at + ahead)
        stream_line(dst + at, src + at)
        at += LINE
    if at < nbytes:
        copy_bytes(dst + at, src + at, nbytes - at)


@inlined
def prefetch_run(start: int, nbytes: int) -> None:
    """Prefetch every cache line that a run touches."""
    line = start & -LINE
    while line < start + nbytes:
        prefetch(line)
        line += LINE


@inlined
def stream_run(dst: int, src: int, nbytes: int, ahead: int) -> None:
    """`stream_bytes` with prefetching, for loops over runs that may be as short as one line."""
    if (dst | nbytes) & (LINE - 1):
        stream_bytes(dst, src, nbytes, ahead)
        return
    at = 0
    while at < nbytes:
        prefetch(src + at + ahead)
        stream_line(dst + at, src + at)
        at += LINE


@njit(**KERNEL)
def copy_rows(
    dst: int, dst_stride: int, src: int, src_stride: int, rows: int, nbytes: int, stream: int
) -> None:
    """Copy `nbytes` from each of several rows."""
    if stream:
        ahead = src_stride * (AHEAD // nbytes) if rows > 1 and nbytes < AHEAD else AHEAD
        for row in range(rows):
            stream_bytes(dst + row * dst_stride, src + row * src_stride, nbytes, ahead)
    elif nbytes == 1:  # rows of one element, as `stack` makes on a last dimension
        for row in range(rows):
            move(dst + row * dst_stride, src + row * src_stride, 1)
    elif nbytes == 2:
        for row in range(rows):
            move(dst + row * dst_stride, src + row * src_stride, 2)
    elif nbytes == 4:
        for row in range(rows):
            move(dst + row * dst_stride, src + row * src_stride, 4)
    elif nbytes == dst_stride == 8 and src_stride == 16:  # as boxes' corners; it becomes shuffles
        for row in range(rows):
            elements(dst, 8)[row] = elements(src, 8)[2 * row]
    elif nbytes == 8:
        for row in range(rows):
            move(dst + row * dst_stride, src + row * src_stride, 8)
    else:
        for row in range(rows):
            copy_bytes(dst + row * dst_stride, src + row * src_stride, nbytes)


@registered()
@njit(**KERNEL)
def contiguous_copy(job: int, start: int, stop: int, scratch: int) -> int:
    """The task that copies elements `start` to `stop` between two contiguous tensors."""
    ops = operands_of(CopyOperands, job)
    width = params_of(CopyParams, job).width
    dst, src = ops.out + start * width, ops.source + start * width
    if fields(Job, job).stream:
        stream_bytes(dst, src, (stop - start) * width, AHEAD)
    else:
        copy_bytes(dst, src, (stop - start) * width)
    return 0
