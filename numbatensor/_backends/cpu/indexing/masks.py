"""Tasks that count a mask's true elements, and then pick or replace what lies at those places.

They take the mask 64 elements at a time, as the bits of a word. A task takes the stretches that
start in its range of elements, and the counts of those before tell it where its part of the result
starts. It fails if another thread has changed the mask since it was counted.
"""

from numba import njit, uint32
from numba.cpython.unsafe.numbers import trailing_zeros

from ...._core import dtypes
from ...._core.integers import ceil_div
from ...._jit.codegen.machine import KERNEL, Constant, elements, fields, words
from ...._jit.registry import registered
from ...._primitives.indexing.masks import STRETCH
from ..movement.contiguous_copy import copy_bytes
from ..runtime.abi import Job
from ..runtime.jobs import operands_of
from ..simd.formats import Simd
from ..simd.lanes import bit_mask, count_bits
from ..simd.moves import move
from .mask_plan import MaskOperands, UnravelOperands

_WORD_BITS = 64
_BYTES = Simd(dtypes.uint8, lanes=_WORD_BITS)


@njit(forceinline=True, **KERNEL)
def _true_bits(mask: int, length: int, first: int) -> int:
    """A bit for each of the 64 elements from `first` on, or as many as there are."""
    if first + _WORD_BITS <= length:
        return bit_mask(_BYTES.load(mask + first) != 0)
    bits = 0
    for k in range(length - first):
        bits |= int(elements(mask + first, 1)[k] != 0) << k
    return bits


@njit(forceinline=True, **KERNEL)
def _count_before(counts: int, stretch: int) -> int:
    total = 0
    for earlier in range(stretch):
        total += words(counts)[earlier]
    return total


@registered()
@njit(**KERNEL)
def count_true(job: int, start: int, stop: int, scratch: int) -> int:
    ops = operands_of(MaskOperands, job)
    length = fields(Job, job).units
    for stretch in range(ceil_div(start, STRETCH), ceil_div(stop, STRETCH)):
        found = 0
        for first in range(stretch * STRETCH, min((stretch + 1) * STRETCH, length), _WORD_BITS):
            found += count_bits(_true_bits(ops.mask, length, first))
        words(ops.counts)[stretch] = found
    return 0


@registered(lambda wanted: zip((0, *wanted.words())), ops=["where"])
@njit(**KERNEL)
def select_true(width: Constant, job: int, start: int, stop: int, scratch: int) -> int:
    """Pick elements of this width; or, if it is 0, their positions."""
    ops = operands_of(MaskOperands, job)
    length = fields(Job, job).units
    out_width = width or 8
    dst = ops.out + _count_before(ops.counts, ceil_div(start, STRETCH)) * out_width
    for stretch in range(ceil_div(start, STRETCH), ceil_div(stop, STRETCH)):
        end = dst + words(ops.counts)[stretch] * out_width
        for first in range(stretch * STRETCH, min((stretch + 1) * STRETCH, length), _WORD_BITS):
            bits = _true_bits(ops.mask, length, first)
            found = count_bits(bits)
            if dst + found * out_width > end:
                return 1
            if found == _WORD_BITS and width:
                copy_bytes(dst, ops.source + first * width, _WORD_BITS * width)
            else:
                for k in range(found):
                    position = first + trailing_zeros(bits)
                    if width:
                        move(dst + k * width, ops.source + position * width, width)
                    else:
                        words(dst)[k] = position
                    bits &= bits - 1
            dst += found * out_width
        if dst != end:
            return 1
    return 0


@registered(lambda wanted: zip(wanted.widths()), ops=["where"])
@njit(**KERNEL)
def replace_true(width: Constant, job: int, start: int, stop: int, scratch: int) -> int:
    """Copy the input, with the source's elements in the true places."""
    ops = operands_of(MaskOperands, job)
    length = fields(Job, job).units
    src = ops.source + _count_before(ops.counts, ceil_div(start, STRETCH)) * width
    for stretch in range(ceil_div(start, STRETCH), ceil_div(stop, STRETCH)):
        src_end = src + words(ops.counts)[stretch] * width
        low, high = stretch * STRETCH, min((stretch + 1) * STRETCH, length)
        copy_bytes(ops.out + low * width, ops.input + low * width, (high - low) * width)
        for first in range(low, high, _WORD_BITS):
            bits = _true_bits(ops.mask, length, first)
            if src + count_bits(bits) * width > src_end:
                return 1
            while bits:
                move(ops.out + (first + trailing_zeros(bits)) * width, src, width)
                src += width
                bits &= bits - 1
        src = src_end
    return 0


@registered(ops=["where"])
@njit(**KERNEL)
def unravel_true(job: int, start: int, stop: int, scratch: int) -> int:
    """The indices of the true elements of one stretch, a column for each dimension."""
    ops = operands_of(UnravelOperands, job)
    found = words(ops.counts)[0]
    row = 0
    for first in range(start, stop, _WORD_BITS):
        bits = _true_bits(ops.mask, stop, first)
        while bits and row < found:
            position = uint32(first + trailing_zeros(bits))
            for dim in range(ops.ndim - 1, -1, -1):
                size = uint32(words(ops.shape)[dim])
                words(ops.out)[dim * found + row] = position % size
                position = uint32(position // size)
            bits &= bits - 1
            row += 1
    return int(row != found)
