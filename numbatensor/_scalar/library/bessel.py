"""Modified Bessel functions of the first kind, in float64: a power series or an asymptotic one."""

import math
from typing import Any

import numpy as np

from .exponential import exp
from .intrinsics import copysign, fma, sqrt

_ASYMPTOTIC_FROM = 20
"""From here, the asymptotic series reaches float64's precision before it diverges."""
_POWER_TERMS = 34
_ASYMPTOTIC_TERMS = 24
"""What each series needs at that point."""


def _power_series(order: int, x: Any) -> Any:
    """I(x) for an order of 0 or 1. No term is negative, so none cancels."""
    z = 0.25 * x * x
    total = np.float64(1)
    for k in range(_POWER_TERMS, 0, -1):
        total = fma(total, z * (1 / (k * (k + order))), 1.0)
    return 0.5 * x * total if order else total


def _asymptotic_series(order: int, x: Any) -> Any:
    """I(x) exp(-x)."""
    inverse = 1 / x
    total = np.float64(1)
    for k in range(_ASYMPTOTIC_TERMS, 0, -1):
        total = fma(total, inverse * (((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k)), 1.0)
    return total * (1 / math.sqrt(math.tau)) / sqrt(x)


def _scaled(order: int, x: Any) -> Any:
    near = _power_series(order, x) * exp(-x)
    far = _asymptotic_series(order, x)
    return near if x < _ASYMPTOTIC_FROM else far


def i0e(a: Any) -> Any:
    return _scaled(0, abs(np.float64(a)))


def i1e(a: Any) -> Any:
    return copysign(_scaled(1, abs(np.float64(a))), np.float64(a))


def i1(a: Any) -> Any:
    x = abs(np.float64(a))
    root = exp(0.5 * x)  # exp(x) overflows before the result does
    near = _power_series(1, x)
    far = root * _asymptotic_series(1, x) * root
    return copysign(near if x < _ASYMPTOTIC_FROM else x if x == math.inf else far, np.float64(a))
