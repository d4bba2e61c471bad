"""Steps of larger operations: variances, softmax and indexing."""

from typing import Any

import numpy as np

from . import arithmetic, exponential
from .intrinsics import fma, larger, shift_right, smaller, sqrt

OUT_OF_RANGE = -(1 << 62)
"""An offset so low that it stays negative whatever the other indices add to it."""


def squared_size(a: Any) -> Any:
    return a.real * a.real + a.imag * a.imag


def squared_distance(a: Any, b: Any) -> Any:
    return squared_size(a - b)


def wide_squared_size(a: Any) -> Any:
    """`squared_size` in float64, where no square of a float32 overflows or vanishes."""
    real, imaginary = np.float64(a.real), np.float64(a.imag)
    return real * real + imaginary * imaginary


def wide_squared_distance(a: Any, b: Any) -> Any:
    return wide_squared_size(a - b)


def difference(a: Any, b: Any) -> Any:
    return a - b


def usable_scale(size: Any) -> Any:
    """A size by which its line can be divided: 1 in place of 0, an infinity or NaN."""
    return size if (size > 0) & (size < np.inf) else type(size)(1)


def distance(a: Any, b: Any) -> Any:
    return abs(a - b)


def shrinkage(norm: Any, limit: Any) -> Any:
    """The factor that brings a norm within a limit."""
    return limit / (norm + type(norm)(1e-7)) if norm > limit else type(norm)(1)


def unless_infinite(a: Any) -> Any:
    return type(a)(0) if abs(a) == np.inf else a


def exp_of_difference(a: Any, b: Any) -> Any:
    return exponential.exp(a - b)


def standardise(a: Any, mean: Any, scale: Any, weight: Any, bias: Any) -> Any:
    return fma((a - mean) * scale, weight, bias)


def to_byte(total: Any, shift: Any) -> Any:
    """Round a sum that has `shift` fractional bits, and clip it."""
    whole = shift_right(np.int32(total + (1 << shift >> 1)), shift)
    return smaller(larger(whole, 0), 255)


def to_float(total: Any, shift: Any) -> Any:
    return total


def add_offset(offset: Any, index: Any, size: Any, stride: Any) -> Any:
    """One more index of an element's place in memory. It may count from the end."""
    index = index + size if index < 0 else index
    inside = (offset >= 0) & (np.uint64(index) < np.uint64(size))
    return offset + index * stride if inside else np.int64(OUT_OF_RANGE)


def digit(position: Any, stride: Any, size: Any) -> Any:
    """One index of the element at a position in a contiguous tensor."""
    return np.uint64(position) // np.uint64(stride) % np.uint64(size)


def has_small_digit(position: Any, stride: Any, size: Any) -> Any:
    return (position | stride | size) < 1 << 30


def small_digit(position: Any, stride: Any, size: Any) -> Any:
    quotient = arithmetic.quick_trunc_divide_integers(position, stride)
    return np.int32(quotient - arithmetic.quick_trunc_divide_integers(quotient, size) * size)


# A reduction's state is a value and an extra. Each of these joins two states.


def add_compensated(total: Any, lost: Any, other: Any, other_lost: Any) -> tuple[Any, Any]:
    """The extra gathers what each addition rounds off, by Knuth's two-sum."""
    result = total + other
    share = result - total
    return result, lost + other_lost + ((total - (result - share)) + (other - share))


def _takes_over(ahead: Any, best: Any, place: Any, other: Any, other_place: Any) -> Any:
    """NaN beats any number, and the lower index wins a tie."""
    level = (other == best) | ((other != other) & (best != best))
    return ahead | ((other != other) & (best == best)) | (level & (other_place < place))


def keep_largest(best: Any, place: Any, other: Any, other_place: Any) -> tuple[Any, Any]:
    wins = _takes_over(other > best, best, place, other, other_place)
    return other if wins else best, other_place if wins else place


def keep_smallest(best: Any, place: Any, other: Any, other_place: Any) -> tuple[Any, Any]:
    wins = _takes_over(other < best, best, place, other, other_place)
    return other if wins else best, other_place if wins else place


def finish_real(total: Any, divisor: Any, root: Any) -> Any:
    """From a real sum to a mean, a norm or a deviation."""
    mean = total if divisor == 1 else total / divisor
    return sqrt(mean) if root else mean


def finish_complex(total: Any, divisor: Any, root: Any) -> Any:
    return complex(total.real / divisor, total.imag / divisor)


def finish_exact(total: Any, divisor: Any, root: Any) -> Any:
    return total


def minor(a: Any, b: Any, c: Any, d: Any) -> Any:
    return a * b - c * d
