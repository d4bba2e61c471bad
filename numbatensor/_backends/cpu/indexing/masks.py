"""Tasks that count a mask's true elements, and then pick or replace what lies at those places.

They take the mask 64 elements at a time, as the bits of a word. The counts, one for each stretch of
the mask, tell a thread where its part of the result starts.
"""

from typing import NamedTuple

from numba import njit, uint32
from numba.cpython.unsafe.numbers import trailing_zeros

from ...._jit.codegen.machine import KERNEL, Constant, elements, fields, words
from ...._jit.registry import registered
from ..legacy.abi import MASK_STRETCH
from ..legacy.vectors import true_bits
from ..movement.contiguous_copy import copy_bytes
from ..runtime.abi import OPERANDS_AT
from ..simd.lanes import count_bits
from ..simd.moves import move


class _Operands(NamedTuple):
    """Counting has only the first three."""

    out: int
    mask: int
    length: int
    counts: int
    source: int


class _Unravelling(NamedTuple):
    out: int
    mask: int
    length: int
    found: int
    ndim: int
    shape: int


@njit(forceinline=True, **KERNEL)
def _bits(mask: int, length: int, at: int) -> int:
    if at + 64 <= length:
        return true_bits(mask + at)
    bits = 0
    for k in range(length - at):
        bits |= int(elements(mask + at, 1)[k] != 0) << k
    return bits


@njit(forceinline=True, **KERNEL)
def _stretches(elements: int) -> int:
    """A range of elements takes the stretches that start within it."""
    return (elements + MASK_STRETCH - 1) // MASK_STRETCH


@registered()
@njit(**KERNEL)
def count_true(job: int, start: int, stop: int, scratch: int) -> int:
    out, mask, length, _, _ = fields(_Operands, job + OPERANDS_AT)
    for stretch in range(_stretches(start), _stretches(stop)):
        found, first = 0, stretch * MASK_STRETCH
        for at in range(first, min(first + MASK_STRETCH, length), 64):
            found += count_bits(_bits(mask, length, at))
        words(out)[stretch] = found
    return 0


@registered(lambda wanted: zip((0, *wanted.words())), ops=["where"])
@njit(**KERNEL)
def select_true(width: Constant, job: int, start: int, stop: int, scratch: int) -> int:
    """Pick elements of this width; or, if it is 0, their positions."""
    dst, mask, length, tally, src = fields(_Operands, job + OPERANDS_AT)
    counts, size = words(tally), width or 8
    for stretch in range(_stretches(start)):
        dst += counts[stretch] * size
    for stretch in range(_stretches(start), _stretches(stop)):
        end, first = dst + counts[stretch] * size, stretch * MASK_STRETCH
        for at in range(first, min(first + MASK_STRETCH, length), 64):
            bits = _bits(mask, length, at)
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


@registered(lambda wanted: zip(wanted.widths()), ops=["where"])
@njit(**KERNEL)
def spread_true(width: Constant, job: int, start: int, stop: int, scratch: int) -> int:
    """Copy the operand after the others, with the source's elements in the true places."""
    out, mask, length, tally, src = fields(_Operands, job + OPERANDS_AT)
    counts, others = words(tally), words(job + OPERANDS_AT)[5]
    for stretch in range(_stretches(start)):
        src += counts[stretch] * width
    for stretch in range(_stretches(start), _stretches(stop)):
        end, first = src + counts[stretch] * width, stretch * MASK_STRETCH
        last = min(first + MASK_STRETCH, length)
        copy_bytes(out + first * width, others + first * width, (last - first) * width)
        for at in range(first, last, 64):
            bits = _bits(mask, length, at)
            if src + count_bits(bits) * width > end:
                return 1  # another thread has changed the mask
            while bits:
                move(out + (at + trailing_zeros(bits)) * width, src, width)
                src, bits = src + width, bits & bits - 1
        src = end
    return 0


@registered(ops=["where"])
@njit(**KERNEL)
def unravel_true(job: int, start: int, stop: int, scratch: int) -> int:
    """The indices of the true elements of one stretch, a column for each dimension."""
    out, mask, length, found, ndim, shape = fields(_Unravelling, job + OPERANDS_AT)
    row = 0
    for at in range(0, length, 64):
        bits = _bits(mask, length, at)
        while bits and row < found:
            position = uint32(at + trailing_zeros(bits))
            for dim in range(ndim - 1, -1, -1):
                size = uint32(words(shape)[dim])
                words(out)[dim * found + row] = position % size
                position = uint32(position // size)
            bits, row = bits & bits - 1, row + 1
    return int(row != found)
