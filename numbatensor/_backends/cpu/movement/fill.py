"""Fill a contiguous tensor with one value."""

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, fields, words
from ...._jit.registry import registered
from ..loops.elements import reader
from ..runtime.abi import LINE, OPERANDS_AT, Head, Job
from ..simd.formats import Simd
from ..simd.moves import move, stream_line

_byte, _word = reader(dtypes.uint8), reader(dtypes.int64)
_line = Simd(dtypes.int64, lanes=LINE // 8)


@registered()
@njit(**KERNEL)
def fill(job: int, start: int, stop: int, scratch: int) -> int:
    """The element's width is the program's traffic. The scratch memory takes two lines of it."""
    (program, _, stream), operands = fields(Job, job), words(job + OPERANDS_AT)
    width, low = fields(Head, program).traffic, 0
    for k in range(8):
        low |= _byte(operands[1], k & width - 1) << 8 * k
    high = _word(operands[1], 1) if width == 16 else low
    for k in range(LINE // 8):
        words(scratch)[2 * k], words(scratch)[2 * k + 1] = low, high
    at, end = operands[0] + start * width, operands[0] + stop * width
    if end - at < LINE:
        for k in range(end - at):
            move(at + k, scratch + k, 1)
        return 0
    move(at, scratch, LINE)
    move(end - LINE, scratch, LINE)
    skip = -at & LINE - 1
    if stream:
        for aligned in range(at + skip, end - LINE, LINE):
            stream_line(aligned, scratch + skip)
    else:
        line = _line.load(scratch + skip)
        for aligned in range(at + skip, end - LINE, LINE):
            _line.store(aligned, line)
    return 0
