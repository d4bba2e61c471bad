"""Fill a contiguous tensor with one value."""

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, fields, words
from ...._jit.registry import registered
from ..loops.elements import reader
from ..runtime.abi import LINE, Job
from ..runtime.jobs import operands_of, params_of
from ..simd.formats import Simd
from ..simd.moves import move, stream_line
from .copy_plan import CopyOperands, CopyParams

_read_byte = reader(dtypes.uint8)
_read_word = reader(dtypes.int64)
_LINE = Simd(dtypes.int64, lanes=LINE // 8)


@registered()
@njit(**KERNEL)
def fill(job: int, start: int, stop: int, scratch: int) -> int:
    """The task. The scratch memory takes two lines of the value, so one can start at any byte."""
    ops = operands_of(CopyOperands, job)
    width = params_of(CopyParams, job).width
    low = 0
    for k in range(8):
        low |= _read_byte(ops.source, k & (width - 1)) << 8 * k
    high = _read_word(ops.source, 1) if width == 16 else low
    for k in range(LINE // 8):
        words(scratch)[2 * k], words(scratch)[2 * k + 1] = low, high

    first, end = ops.out + start * width, ops.out + stop * width
    if end - first < LINE:
        for k in range(end - first):
            move(first + k, scratch + k, 1)
        return 0
    move(first, scratch, LINE)
    move(end - LINE, scratch, LINE)
    to_boundary = -first & (LINE - 1)
    if fields(Job, job).stream:
        for aligned in range(first + to_boundary, end - LINE, LINE):
            stream_line(aligned, scratch + to_boundary)
    else:
        line = _LINE.load(scratch + to_boundary)
        for aligned in range(first + to_boundary, end - LINE, LINE):
            _LINE.store(aligned, line)
    return 0
