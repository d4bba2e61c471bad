"""What the bits of a float mean: the formats as data, and conversions of those of 8 bits."""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np


class Encoding(NamedTuple):
    """A sign bit if there is room for one, an exponent and a fraction.

    The last three fields are bit patterns. Where `nan` is the sign bit alone, there is no -0.0.
    """

    exponent_bits: int
    fraction_bits: int
    bias: int
    largest: int
    overflow: int
    """What all larger numbers round to: infinity, NaN, or `largest` itself."""
    nan: int

    @property
    def sign(self) -> int:
        """The sign bit, or 0."""
        bits = self.exponent_bits + self.fraction_bits
        return 1 << bits if bits % 8 else 0

    @property
    def has_infinity(self) -> bool:
        return self.overflow not in (self.largest, self.nan)

    def magnitude(self, bits: int) -> float:
        """Of a pattern without a sign, as if it were finite. With no fraction there is no zero."""
        exponent, fraction = divmod(bits, 1 << self.fraction_bits)
        if exponent or not self.fraction_bits:
            fraction += 1 << self.fraction_bits
        else:
            exponent = 1
        return math.ldexp(fraction, exponent - self.bias - self.fraction_bits)


def ieee(exponent_bits: int, fraction_bits: int) -> Encoding:
    """The highest exponent is kept for infinity and NaN."""
    infinity, bias = ((1 << exponent_bits) - 1) << fraction_bits, (1 << (exponent_bits - 1)) - 1
    nan = infinity | 1 << (fraction_bits - 1)
    return Encoding(exponent_bits, fraction_bits, bias, infinity - 1, infinity, nan)


@cache
def byte_values(form: Encoding) -> Any:
    """What each of the 256 patterns stands for, as float32."""
    values = np.full(256, np.nan, np.float32)
    values[: form.largest + 1] = list(map(form.magnitude, range(form.largest + 1)))
    if form.has_infinity:
        values[form.overflow] = np.inf
    if form.sign:
        values[form.sign :] = -values[: form.sign]
    values[form.nan] = np.nan
    return values


@cache
def _ceilings(form: Encoding) -> Any:
    """The largest float32 that rounds to each pattern below `overflow`."""
    sizes = np.array(list(map(form.magnitude, range(form.overflow + 1))))
    ceilings = ((sizes[:-1] + sizes[1:]) / 2).astype(np.float32)
    ties_go_up = ceilings[1 :: 2 if form.fraction_bits else 1]  # a lone leading 1 is odd
    ties_go_up[:] = np.nextafter(ties_go_up, 0)
    if not form.fraction_bits:  # PyTorch rounds as if the lowest pattern were zero
        ceilings[0] = sizes[0]
    return ceilings


def nearest_bytes(values: Any, form: Encoding) -> Any:
    """The patterns to which float32 values round."""
    bits = np.where(np.isnan(values), form.nan, _ceilings(form).searchsorted(abs(values)))
    negative = np.signbit(values) & ((bits != 0) | (form.nan != form.sign))
    return np.asarray(bits | negative * form.sign, np.uint8)
