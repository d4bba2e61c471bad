"""The distributions that kernels draw from, with their parameters checked."""

import math
import struct
from typing import Any

from ..._core import caches, dtypes
from ..._core.dtypes import Category
from ..._core.dtypes import dtype as DType
from ..._core.layout import MAX_INT64
from ..._core.limits import finfo, iinfo
from ..._core.numbers import PACKERS, UNPACKERS
from ..._dispatch.host import number
from ..._dispatch.making import UNIT, Distribution
from ..._primitives.errors import refuse_float8

_TWO_WORD_RANGE = 1 << 28
_reals, _range = struct.Struct("2d").pack, struct.Struct("qQq").pack
_LARGEST = {of: finfo(of).max for of in dtypes.FLOATS + dtypes.COMPLEXES}

LOW_BITS: Distribution = "integers", _range(0, 1 << 31, 1)
"""The whole range of int32 takes one word, where a stated range so wide takes two."""


def require_float(name: str, of: DType) -> None:
    refuse_float8(name, of)
    if of._category < Category.FLOAT:
        raise NotImplementedError(f"{name}() is not implemented for {of}; use randint")


def unit(name: str, of: DType) -> Distribution:
    if of not in _LARGEST:
        require_float(name, of)
    return UNIT


def uniform(name: str, of: DType, low: float, high: float) -> Distribution:
    if of not in _LARGEST:
        require_float(name, of)
    limit = _LARGEST[of]
    if not (-limit <= low <= high <= limit and high - low <= limit):
        raise RuntimeError(f"{name}(): from={low} to={high} is no range of {of}")
    return "uniform", _reals(low, high)


def gaussian(
    name: str, of: DType, mean: Any = 0, std: Any = 1, blocks: bool = True
) -> Distribution:
    """PyTorch draws in blocks only for a contiguous tensor, and otherwise in pairs."""
    if of not in _LARGEST:
        require_float(name, of)
    mean, std = number(mean, name).real, number(std, name).real
    if not std >= 0:
        raise RuntimeError(f"{name}() expects std >= 0.0, but found std {float(std)}")
    deviation = std * math.sqrt(0.5) if of.is_complex else std
    return "normal" if blocks else "normal_pairs", _reals(mean, deviation)


standard = caches.small(gaussian)
"""`gaussian`, for callers that give no mean or deviation."""


def exponential(rate: float) -> Distribution:
    return "exponential", _reals(1 / rate, 0)


def coin(chance: float) -> Distribution:
    return "coin", _reals(chance, 0)


@caches.small
def whole(first: int, end: int, of: DType) -> Distribution:
    first, end = _representable(first, end, of)
    span = end - first
    if span >> 64:  # every int64: PyTorch takes the bits as they come
        return "integers", _range(0, 0, 2)
    return "integers", _range(first, span, 1 + (span >= _TWO_WORD_RANGE))


def _representable(first: int, end: int, of: DType) -> tuple[int, int]:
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
