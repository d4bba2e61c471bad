"""Exponentials, logarithms, and the functions that are made from them.

An exponential is 2^n times a polynomial of a small remainder. A logarithm takes the exponent off,
and uses log(m) = 2 atanh((m - 1) / (m + 1)) on what is left.
"""

import math
from typing import Any

import numpy as np

from . import fits
from .intrinsics import constant, copysign, fma, power_of_two, rint, scale, split_exponent, trunc

_LN2, _LOG2_E = math.log(2), math.log2(math.e)
_LOG10_2, _LOG10_E = math.log10(2), math.log10(math.e)
# What rounding those constants leaves out.
_LN2_REST = constant(-1.9046542e-09, 2.3190468138462996e-17)
_LOG10_2_REST = constant(-1.4320989e-08, -2.8037281277851704e-18)

_OVERFLOWS, _UNDERFLOWS = constant(88.8, 709.9), constant(-104, -746)
"""Where exp does."""
_SMALLEST_NORMAL = constant(2.0**-126, 2.0**-1022)
_ERF_IS_ONE = constant(4, 6)


def _at_most(a: Any, limit: Any) -> Any:
    return limit if a > limit else a  # NaN stays


def _reduced(a: Any) -> tuple[Any, Any]:
    """n and q, where exp(a) = 2^n (1 + q)."""
    n = rint(a * type(a)(_LOG2_E))
    r = fma(-n, _LN2_REST(a), fma(-n, type(a)(_LN2), a))
    return n, fma(r * r, fits.exp(r), r)


def exp(a: Any) -> Any:
    n, q = _reduced(_at_most(a, _OVERFLOWS(a)))
    result = scale(type(a)(1) + q, n)
    return type(a)(0) if a < _UNDERFLOWS(a) else result


def exp_below_one(a: Any) -> Any:
    """`exp` of what is not positive, in fewer steps."""
    n, q = _reduced(a)
    power = power_of_two(n + type(a)(64))  # 2^n itself can underflow
    return type(a)(0) if a < _UNDERFLOWS(a) else fma(power, q, power) * type(a)(2.0**-64)


def exp2(a: Any) -> Any:
    x = _at_most(a, _OVERFLOWS(a) * type(a)(_LOG2_E))
    n = rint(x)
    result = scale(fma(x - n, fits.exp2(x - n), type(a)(1)), n)
    return type(a)(0) if a < _UNDERFLOWS(a) * type(a)(_LOG2_E) else result


def expm1(a: Any) -> Any:
    n, q = _reduced(_at_most(-_at_most(-a, type(a)(40)), _OVERFLOWS(a)))
    half = power_of_two(n - type(a)(1))  # 2^n itself can overflow
    return copysign(q if n == 0 else type(a)(2) * fma(half, q, half - type(a)(0.5)), a)


def _half_exp(a: Any) -> Any:
    n, q = _reduced(_at_most(abs(a), type(a)(2) + _OVERFLOWS(a)))
    return scale(type(a)(1) + q, n - type(a)(1))


def sinh(a: Any) -> Any:
    half, small = _half_exp(a), fma(a * a * a, fits.sinh(a * a), a)
    return copysign(small if abs(a) < 1 else half - type(a)(0.25) / half, a)


def cosh(a: Any) -> Any:
    half = _half_exp(a)
    return half + type(a)(0.25) / half


def tanh(a: Any) -> Any:
    n, q = _reduced(type(a)(2) * _at_most(abs(a), type(a)(20)))
    power = power_of_two(n)
    grown = fma(power, q, power - type(a)(1))
    return copysign(grown / (grown + type(a)(2)), a)


def sigmoid(a: Any) -> Any:
    return type(a)(1) / (type(a)(1) + exp(-a))


def silu(a: Any) -> Any:
    return a / (type(a)(1) + exp(-a))


def erf(a: Any) -> Any:
    one = type(a)(1)
    exponent = fits.log2_erfc(_at_most(abs(a), _ERF_IS_ONE(a)) - one)
    n = rint(exponent)
    rest = fma(exponent - n, fits.exp2(exponent - n), one)
    small, large = fma(a, fits.erf(a * a), a), fma(-rest, power_of_two(n), one)
    return copysign(small if abs(a) < 1 else large, a)


def gelu(a: Any) -> Any:
    return a * type(a)(0.5) * (type(a)(1) + erf(a * type(a)(math.sqrt(0.5))))


def gelu_by_tanh(a: Any) -> Any:
    """a/2 (1 + tanh(y)) is a sigmoid(2y), which is shorter and has no cancellation."""
    slope = 2 * math.sqrt(2 / math.pi)
    return a / (type(a)(1) + exp(a * fma(a * a, type(a)(-0.044715 * slope), type(a)(-slope))))


def _logarithm(a: Any) -> tuple[Any, Any]:
    """n and y, where log(a) = n log(2) + y."""
    subnormal = a < _SMALLEST_NORMAL(a)
    m, n = split_exponent(a * type(a)(2.0**60) if subnormal else a)
    f = m - type(a)(1)
    s = f / (m + type(a)(1))
    # 2s is f - sf, and starting from the exact f keeps the rounding of s out of the result.
    y = fma(s, fma(type(a)(2) * s * s, fits.atanh(s * s), -f), f)
    return n - type(a)(60) if subnormal else n, y


def _unless_special(a: Any, result: Any) -> Any:
    special = type(a)(-math.inf) if a == 0 else type(a)(math.nan) if a < 0 else a
    return result if (a > 0) & (a < math.inf) else special


def log(a: Any) -> Any:
    n, y = _logarithm(a)
    return _unless_special(a, fma(n, type(a)(_LN2), y))


def log2(a: Any) -> Any:
    n, y = _logarithm(a)
    return _unless_special(a, fma(y, type(a)(_LOG2_E), n))


def log10(a: Any) -> Any:
    n, y = _logarithm(a)
    small = fma(y, type(a)(_LOG10_E), n * _LOG10_2_REST(a))
    return _unless_special(a, fma(n, type(a)(_LOG10_2), small))


def log1p(a: Any) -> Any:
    rounded = type(a)(1) + a
    n, y = _logarithm(rounded)
    lost = (a - (rounded - type(a)(1))) / rounded
    return copysign(_unless_special(rounded, fma(n, type(a)(_LN2), y + lost)), a)


def power(a: Any, b: Any) -> Any:
    """For float32: float64 has the digits to spare that a large exponent needs."""
    size = np.float32(exp2(np.float64(b) * log2(np.float64(abs(a)))))
    size = np.float32(1) if (b == 0) | (abs(a) == 1) & ((a > 0) | (b == b)) else size
    whole, half = trunc(b) == b, np.float32(0.5) * b
    signed = copysign(size, a) if whole & (trunc(half) != half) else size
    return signed if whole | (not -math.inf < a < 0) else np.float32(math.nan)
