"""The distributions that kernels draw from, with their parameters checked.

Both zeros are one key of a cache, so adding 0.0 makes them one setting too.
"""

import math
from typing import Any

from ..._core import caches, dtypes
from ..._core.dtypes import Category
from ..._core.dtypes import dtype as DType
from ..._core.layout import MAX_INT64
from ..._core.limits import finfo, iinfo
from ..._core.numbers import PACKERS, UNPACKERS
from ..._core.records import pack
from ..._dispatch.host import number
from ..._primitives.errors import refuse_float8
from ..._primitives.random import (
    Distribution,
    Draw,
    IntegerSettings,
    MeanSettings,
    NormalSettings,
    UniformSettings,
)

_TWO_WORDS_MIN_SPAN = 1 << 28
"""From a range so wide, PyTorch takes two words for each integer."""
_LARGEST = {of: finfo(of).max for of in dtypes.FLOATS + dtypes.COMPLEXES}

UNIT: Distribution = Draw("unit"), pack(UniformSettings(low=0, high=1))
PERMUTATION: Distribution = Draw("permutation"), None
LOW_BITS: Distribution = Draw("integers"), pack(IntegerSettings(low=0, span=1 << 31, words=1))
"""The whole range of int32 takes one word, where a stated range so wide takes two."""
BERNOULLI_OF = Draw("bernoulli_of")


def require_float(name: str, of: DType) -> None:
    refuse_float8(name, of)
    if of._category < Category.FLOAT:
        raise NotImplementedError(f"{name}() is not implemented for {of}; use randint")


def unit(name: str, of: DType) -> Distribution:
    if of not in _LARGEST:
        require_float(name, of)
    return UNIT


@caches.small
def uniform(name: str, of: DType, low: float, high: float) -> Distribution:
    if of not in _LARGEST:
        require_float(name, of)
    limit = _LARGEST[of]
    if not (-limit <= low <= high <= limit and high - low <= limit):
        raise RuntimeError(f"{name}(): from={low} to={high} is no range of {of}")
    return Draw("uniform"), pack(UniformSettings(low=low + 0.0, high=high))


def gaussian(
    name: str, of: DType, mean: Any = 0, std: Any = 1, in_blocks: bool = True
) -> Distribution:
    """PyTorch draws in blocks only for a contiguous tensor, and otherwise in pairs."""
    if of not in _LARGEST:
        require_float(name, of)
    mean, std = number(mean, name).real, number(std, name).real
    if not std >= 0:
        raise RuntimeError(f"{name}() expects std >= 0.0, but found std {float(std)}")
    return _normal(mean, std * math.sqrt(0.5) if of.is_complex else std, in_blocks)


standard_gaussian = caches.small(gaussian)
"""`gaussian`, for callers that give no mean or deviation."""


@caches.small
def _normal(mean: float, deviation: float, in_blocks: bool) -> Distribution:
    settings = NormalSettings(mean=mean + 0.0, deviation=deviation + 0.0)
    return Draw("normal" if in_blocks else "normal_pairs"), pack(settings)


@caches.small
def exponential(rate: float) -> Distribution:
    return Draw("exponential"), pack(MeanSettings(mean=1 / rate))


@caches.small
def coin(probability: float) -> Distribution:
    return Draw("bernoulli"), pack(MeanSettings(mean=probability))


@caches.small
def discrete_uniform(first: int, end: int, of: DType) -> Distribution:
    first, end = _representable_range(first, end, of)
    span = end - first
    if span >> 64:  # every int64: PyTorch takes the bits as they come
        return Draw("integers"), pack(IntegerSettings(low=0, span=0, words=2))
    words = 2 if span >= _TWO_WORDS_MIN_SPAN else 1
    signed_span = span - (span >> 63 << 64)
    return Draw("integers"), pack(IntegerSettings(low=first, span=signed_span, words=words))


def _representable_range(first: int, end: int, of: DType) -> tuple[int, int]:
    """The range, checked, and narrowed as in PyTorch where a float would round out of it."""
    refuse_float8("randint", of)
    if of.is_complex:
        raise NotImplementedError(f"randint() is not implemented for {of}")
    limits = finfo(of) if of.is_floating_point else iinfo(of) if of is not dtypes.bool_ else None
    lowest, highest = (limits.min, limits.max) if limits else (0, 1)
    if first < max(lowest, -MAX_INT64 - 1) or end > min(highest, MAX_INT64) + 1:
        raise RuntimeError(f"randint(): the range {first} to {end - 1} is out of bounds for {of}")
    if isinstance(limits, finfo):

        def nearest(value: int, nudge: int) -> int:
            spacing = int(limits.eps * 2 ** (abs(value).bit_length() - 1))
            return int(UNPACKERS[of](PACKERS[of](value)).real) + nudge * spacing

        first = nearest(first + 1, 1) if nearest(first + 1, 0) < first else first
        end = nearest(end - 1, -1) if nearest(end - 1, 0) >= end else end
    if first >= end:
        raise RuntimeError(f"randint(): low must be less than high, got {first} and {end}")
    return first, end
