"""A copy whose inner dimensions are all short, so that no loop over one of them would pay.

Their moves are listed once, as a *pattern*, which is repeated over the other dimensions. A move is
a word or, where the copy transposes, a small square.
"""

from collections.abc import Iterator

from numba import njit

from ...._jit.codegen.machine import KERNEL, Constant, address_of, fields, words
from ...._jit.registry import Wanted, registered
from ..legacy.abi import BODY_AT, PATTERN_AT, SQUARE, Pattern
from ..runtime.abi import LANE, OPERANDS_AT, Job
from ..simd.moves import move, transpose_square

_TOGETHER = 4
"""Repetitions that share one reading of the pattern."""


@njit(forceinline=True, **KERNEL)
def _move(width: Constant, side: Constant, dst: int, dst_row: int, src: int, src_row: int) -> None:
    if side == 1:
        move(dst, src, width)
    else:
        transpose_square(width, side, dst, dst_row, src, src_row)


def _variants(wanted: Wanted) -> Iterator[tuple[int, int]]:
    for width in wanted.words():
        yield from ((width << k, 1) for k in range((LANE // width).bit_length()))
        if width * SQUARE <= LANE:
            yield width, SQUARE


@registered(_variants)
@njit(**KERNEL)
def repeat_pattern(
    width: Constant, side: Constant, job: int, start: int, stop: int, scratch: int
) -> int:
    """The task. A unit is one repetition."""
    program, operands = fields(Job, job).program, words(job + OPERANDS_AT)
    moves, dst_row, src_row, ndim = fields(Pattern, program + BODY_AT)
    offsets = words(program + PATTERN_AT)
    dims = words(address_of(offsets, 2 * moves))
    size, dst_step, src_step = dims[0], dims[1], dims[2]
    while start < stop:
        dst, src, rest = operands[0], operands[1], start
        for dim in range(0, 3 * ndim, 3):
            rest, index = divmod(rest, dims[dim])
            dst, src = dst + index * dims[dim + 1], src + index * dims[dim + 2]
        count = min(size - start % size, stop - start)
        for _ in range(count // _TOGETHER):
            for k in range(moves):
                to, source = dst + offsets[2 * k], src + offsets[2 * k + 1]
                for turn in range(_TOGETHER):
                    _move(
                        width,
                        side,
                        to + turn * dst_step,
                        dst_row,
                        source + turn * src_step,
                        src_row,
                    )
            dst, src = dst + _TOGETHER * dst_step, src + _TOGETHER * src_step
        for _ in range(count % _TOGETHER):
            for k in range(moves):
                _move(width, side, dst + offsets[2 * k], dst_row, src + offsets[2 * k + 1], src_row)
            dst, src = dst + dst_step, src + src_step
        start += count
    return 0
