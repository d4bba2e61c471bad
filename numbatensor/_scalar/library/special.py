"""Inverse hyperbolic functions, and the special functions."""

import math
from typing import Any

import numpy as np

from . import trigonometric
from .exponential import erf, exp, exp2, log, log1p
from .intrinsics import copysign, library_erfc, sqrt

_LN2 = math.log(2)
_HUGE = 2.0**28
"""Beside the square of this, 1 is lost."""
_WINITZKI = 0.147
"""The constant of his closed form for erf, whose inverse is good to 0.2%."""


def asinh(a: Any) -> Any:
    x, one = abs(a), type(a)(1)
    grown = x - one if x > _HUGE else x + x * x / (one + sqrt(one + x * x))
    return copysign(log1p(grown) + type(a)(_LN2 if x > _HUGE else 0), a)


def acosh(a: Any) -> Any:
    t = a - type(a)(1)
    grown = t if a > _HUGE else t + sqrt(t * (t + type(a)(2)))
    return log1p(grown) + type(a)(_LN2 if a > _HUGE else 0) if a >= 1 else type(a)(math.nan)


def atanh(a: Any) -> Any:
    x = abs(a)
    return copysign(type(a)(0.5) * log1p((x + x) / (type(a)(1) - x)), a)


def sinc(a: Any) -> Any:
    angle = a * type(a)(math.pi)
    return trigonometric.sin(angle) / angle if a != 0 else type(a)(1)


def logit(a: Any) -> Any:
    return log(a / (type(a)(1) - a))


def xlogy(a: Any, b: Any) -> Any:
    return a * log(b) if (a != 0) | (b != b) else type(a)(0)


def logaddexp(a: Any, b: Any) -> Any:
    gap = type(a)(0) if a == b else -abs(a - b)  # two equal infinities have no difference
    return (a if a > b else b) + log1p(exp(gap))


def logaddexp2(a: Any, b: Any) -> Any:
    gap = type(a)(0) if a == b else -abs(a - b)
    return (a if a > b else b) + log1p(exp2(gap)) * type(a)(1 / _LN2)


def softplus(a: Any, beta: Any, threshold: Any) -> Any:
    return a if a * beta > threshold else log1p(exp(a * beta)) / beta


def logsigmoid(a: Any) -> Any:
    return (a if a < 0 else type(a)(0)) - log1p(exp(-abs(a)))


def ndtr(a: Any) -> Any:
    return type(a)(0.5) * library_erfc(a * type(a)(-math.sqrt(0.5)))


def erfinv(a: Any) -> Any:
    """A first guess, and then Halley's method. Near 1 only `erfc` has the digits for that."""
    y = abs(np.float64(a))
    depth = -log((1 - y) * (1 + y))
    middle = 2 / (math.pi * _WINITZKI) - depth / 2
    x = y if y < 1e-4 else sqrt(sqrt(middle * middle + depth / _WINITZKI) - middle)
    for _ in range(3):
        error = erf(x) - y if y < 0.5 else (1 - y) - library_erfc(x)
        x -= error / (2 / math.sqrt(math.pi) * exp(-x * x) + x * error)
    return copysign(np.float64(math.inf) if y == 1 else x, np.float64(a))


def i0(a: Any) -> Any:
    """The power series. No term is negative, so none cancels."""
    half = np.float64(a) / 2
    total = term = np.float64(1)
    k = 0
    while term > total * 1e-17:
        k += 1
        term *= (half / k) * (half / k)
        total += term
    return total
