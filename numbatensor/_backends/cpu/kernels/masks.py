"""Tasks that count a mask's true elements, and then pick what lies at those places.

Both take the mask 64 elements at a time, as the bits of a word. The counts, one for each stretch of
the mask, tell a thread where its part of the result starts.
"""

from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from ...._jit.codegen.machine import KERNEL, Constant, Words, elements, words
from ..abi import JOB_OPERANDS, MASK_STRETCH
from .contiguous_copy import copy_bytes
from .vectors import count_bits, move, true_bits

# The operands. `LENGTH` is a number and no address.
OUT, MASK, LENGTH, COUNTS, SOURCE = range(JOB_OPERANDS, JOB_OPERANDS + 5)


@njit(forceinline=True, **KERNEL)
def _bits(job: Words, at: int) -> int:
    if at + 64 <= job[LENGTH]:
        return true_bits(job[MASK] + at)
    bits = 0
    for k in range(job[LENGTH] - at):
        bits |= int(elements(job[MASK] + at, 1)[k] != 0) << k
    return bits


@njit(forceinline=True, **KERNEL)
def _stretches(elements: int) -> int:
    """A range of elements takes the stretches that start within it."""
    return (elements + MASK_STRETCH - 1) // MASK_STRETCH


@njit(**KERNEL)
def count_true(job: Words, start: int, stop: int, scratch: int) -> int:
    for stretch in range(_stretches(start), _stretches(stop)):
        found, first = 0, stretch * MASK_STRETCH
        for at in range(first, min(first + MASK_STRETCH, job[LENGTH]), 64):
            found += count_bits(_bits(job, at))
        words(job[OUT])[stretch] = found
    return 0


@njit(**KERNEL)
def select_true(width: Constant, job: Words, start: int, stop: int, scratch: int) -> int:
    """Pick elements of this width; or, if it is 0, their positions."""
    counts, dst, src, size = words(job[COUNTS]), job[OUT], job[SOURCE], width or 8
    for stretch in range(_stretches(start)):
        dst += counts[stretch] * size
    for stretch in range(_stretches(start), _stretches(stop)):
        end, first = dst + counts[stretch] * size, stretch * MASK_STRETCH
        for at in range(first, min(first + MASK_STRETCH, job[LENGTH]), 64):
            bits = _bits(job, at)
            found = count_bits(bits)
            if dst + found * size > end:
                return 1  # another thread has changed the mask
            if found == 64 and width:
                copy_bytes(dst, src + at * size, 64 * size)
            else:
                for k in range(found):
                    if width:
                        move(dst + k * size, src + (at + trailing_zeros(bits)) * size, width)
                    else:
                        words(dst)[k] = at + trailing_zeros(bits)
                    bits &= bits - 1
            dst += found * size
        if dst != end:
            return 1
    return 0
