"""The running softmax, in each lane of a vector."""

import math

import numpy as np

from ...._core import dtypes
from ...._scalar.library import fits
from ...._scalar.library.intrinsics import POLYNOMIALS, larger_number
from ..simd.formats import Simd
from ..simd.lanes import fold_lanes, maximum, multiply_add, select
from ..simd.value import Value
from .plan import Softmax


def integers_like(simd: Simd) -> Simd:
    """The format for the bits of a vector of floats."""
    return Simd(dtypes.BY_NAME[f"int{8 * simd.width}"], lanes=simd.lanes)


def softmax_at(address: Value, pitch: int) -> Softmax:
    return Softmax(*[address + part * pitch for part in range(len(Softmax._fields))])


def start_softmax(simd: Simd, softmax: Softmax) -> None:
    """The maximum is finite from the start, so a score of minus infinity always weighs 0."""
    simd.store(softmax.maximum, simd.splat(float(np.finfo(f"f{simd.width}").min)))
    simd.store(softmax.sum, simd.zeros())
    simd.store(softmax.sees, simd.zeros())


def raise_maximum(simd: Simd, softmax: Softmax, largest: Value) -> tuple[Value, Value]:
    """Allow for some more scores. It gives the new maximum, and the factor for earlier totals."""
    old = simd.load(softmax.maximum)
    new = maximum(largest, old)
    simd.store(softmax.maximum, new)
    return new, weight(simd, old - new)


def add_weights(simd: Simd, softmax: Softmax, factor: Value, weights: Value) -> None:
    simd.store(softmax.sum, multiply_add(simd.load(softmax.sum), factor, weights))


def largest_lane(vector: Value) -> Value:
    return fold_lanes(vector, larger_number)


def note_bias(sees: Value, bias: Value) -> Value:
    """`sees`, after one more key."""
    return select(bias != -math.inf, 1, sees)


def weight(simd: Simd, score: Value) -> Value:
    """`exp` of what is not positive, as 2^n times a polynomial.

    Every score needs one, so it takes fewer steps than the library's: it gives 0 below the normal
    floats, and is less exact for the weights that are too small to matter.
    """
    form = np.finfo(f"f{simd.width}")
    is_double = simd.width == dtypes.float64.itemsize
    exponent_bias = form.maxexp - 1
    exponent = maximum(-exponent_bias, score * math.log2(math.e))
    rounder = 1.5 * 2.0**form.nmant + exponent_bias
    rounded = exponent + rounder  # whose lowest bits are now the biased n
    fraction = exponent - (rounded - rounder)
    *lower, highest = 1.0, *POLYNOMIALS[fits.exp2][is_double]
    result = simd.splat(highest)
    for coefficient in reversed(lower):
        result = multiply_add(result, fraction, coefficient)
    return result * simd.reinterpret(integers_like(simd).reinterpret(rounded) << form.nmant)
