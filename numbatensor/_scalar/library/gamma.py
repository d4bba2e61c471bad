"""The gamma function's derivatives and incomplete forms, and Hurwitz's zeta function.

All compute in float64. Most move their argument up by a recurrence, to where an asymptotic series
in Bernoulli's numbers has converged, and reach negative arguments by a reflection.
"""

import math
from typing import Any

import numpy as np

from .exponential import exp, expm1, log, log2
from .intrinsics import copysign, floor, fma, library_erfc, library_lgamma, library_pow, rint, sqrt
from .trigonometric import quick_sin, quick_tan

_BERNOULLI = 1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510
"""B(2), B(4) and so on."""
_DIGAMMA_SERIES = tuple(b / (2 * k) for k, b in enumerate(_BERNOULLI, 1))
_STIRLING_SERIES = tuple(b / (2 * k * (2 * k - 1)) for k, b in enumerate(_BERNOULLI, 1))
_ZETA_SERIES = tuple(b / math.factorial(2 * k) for k, b in enumerate(_BERNOULLI, 1))
_ASYMPTOTIC_FROM = 10
"""From this argument, so many terms leave an error below float64's."""
_NEGLIGIBLE = 1e-17
"""The share of a sum below which a term changes nothing."""
_EULER = 0.5772156649015329

_TEMME_MIN_SHAPE = 1000
_TEMME_MAX_GAP = 0.1
"""For so large an `a`, and an `x` within this share of it, the series and the continued fraction of
the incomplete gamma function take hundreds of terms or more. Temme's expansion then needs four."""
# The Taylor series of its coefficients, which are c_k in section 8.12 of NIST's DLMF.
_TEMME_0 = (
    -1 / 3, 1 / 12, -2 / 135, 1 / 864, 1 / 2835, -139 / 777600, 1 / 25515, -571 / 261273600,
    -281 / 151559100, 163879 / 197522841600,
)  # fmt: skip
_TEMME_1 = -1 / 540, -1 / 288, 1 / 378, -77 / 77760, 1 / 4860, -1 / 2488320, -2743 / 151559100
_TEMME_2 = 25 / 6048, -139 / 51840, 1 / 1296, 1 / 497664, -6199 / 57736800
_TEMME_3 = 101 / 155520, 571 / 2488320, -54179 / 115473600
_MAX_FRACTION_TERMS = 1000
"""Several times what the continued fraction takes at most. Rounding could keep it from settling."""


def _horner(coefficients: Any, x: Any) -> Any:
    """A polynomial, with its constant term first."""
    total = np.float64(coefficients[-1])
    for k in range(len(coefficients) - 2, -1, -1):
        total = fma(total, x, coefficients[k])
    return total


def digamma(a: Any) -> Any:
    given = np.float64(a)
    x = 1 - given if a < 0 else given
    # 1 / x + ... + 1 / (x + 9), with each term added to its mirror image.
    pair = x * (x + 9)
    outer = 1 / pair + 1 / (pair + 8)
    steps = (2 * x + 9) * (outer + (1 / (pair + 14) + 1 / (pair + 18) + 1 / (pair + 20)))
    is_low = x < _ASYMPTOTIC_FROM
    y = x + _ASYMPTOTIC_FROM if is_low else x
    z = 1 / (y * y)
    result = log(y) - (0.5 / y + z * _horner(_DIGAMMA_SERIES, z)) - (steps if is_low else 0.0)
    fraction = given - rint(given)
    reflected = result - math.pi / quick_tan(math.pi * fraction) if fraction != 0 else math.nan
    return reflected if a < 0 else result


def trigamma(a: Any) -> Any:
    given = np.float64(a)
    x = 1 - given if a < 0 else given
    inverse = 1 / (x + _ASYMPTOTIC_FROM)
    z = inverse * inverse
    result = inverse + z * (0.5 + inverse * _horner(_BERNOULLI, z))
    for k in range(_ASYMPTOTIC_FROM - 1, -1, -1):
        result += 1 / ((x + k) * (x + k))
    cosecant = math.pi / quick_sin(math.pi * (given - rint(given)))
    return cosecant * cosecant - result if a < 0 else result


def _power_sum(s: Any, q: Any, unit: Any) -> Any:
    """The sum of ((q + k) / unit)^-s over every k from 0, for s > 1 and q > 0.

    The first terms are added one by one, and the rest by Euler and Maclaurin's formula.
    """
    total, x, k = np.float64(0), q, 0
    while x < 1.5 * s + _ASYMPTOTIC_FROM:
        term = library_pow(x / unit, -s)
        total += term
        if not term > total * _NEGLIGIBLE:
            return total
        k += 1
        x = q + k
    series, rising = np.float64(0.5), s / x
    for k in range(len(_ZETA_SERIES)):
        series += _ZETA_SERIES[k] * rising
        rising *= (s + (2 * k + 1)) / x * ((s + (2 * k + 2)) / x)
    power = library_pow(x / unit, 1 - s) * unit
    return total + power * (1 / (s - 1) + series / x) if power != 0 else total


def _hurwitz(s: Any, q: Any, unit: Any) -> Any:
    """`_power_sum`, for any q. Below zero, only a whole power is real."""
    if not q <= 0:
        return _power_sum(s, q, unit)
    if q == floor(q):
        return np.float64(math.inf)
    if s != floor(s):
        return np.float64(math.nan)
    gap = -q - floor(-q)  # from the last negative term to zero
    negative = _power_sum(s, gap, unit) - _power_sum(s, 1 - q, unit)
    sign = 1 if s == 2 * floor(s / 2) else -1
    return _power_sum(s, 1 - gap, unit) + sign * negative


def zeta(a: Any, b: Any) -> Any:
    if not a > 1:
        return np.float64(math.inf if a == 1 else math.nan)
    return _hurwitz(np.float64(a), np.float64(b), np.float64(1))


def polygamma(a: Any, order: Any) -> Any:
    """(-1)^(n + 1) n! zeta(n + 1, a). A power of two moves from the first factor to the second,
    so that neither leaves the range long before the product does."""
    n = np.float64(order)
    unit = library_pow(np.float64(2), rint(log2(1 + n / math.e)))
    factor = -1 / unit
    for k in range(1, np.int64(n) + 1):
        factor *= -k / unit
    return factor * _hurwitz(n + 1, np.float64(a), unit)


def _deviance(a: Any, x: Any) -> Any:
    """t - 1 - log(t) for t = x / a, without the cancellation near 1."""
    gap = (x - a) / a
    if abs(gap) > 0.5:
        return gap - log(x / a)
    s = gap / (2 + gap)  # log(t) is 2 atanh(s)
    series = np.float64(0)
    for k in range(37, 1, -2):
        series = fma(series, s * s, 2 / k)
    return s * (gap - s * s * series)


def _log_factorial(a: Any) -> Any:
    """lgamma(1 + a), with the digits of a small `a` that the sum loses."""
    rounded = 1 + a
    return library_lgamma(rounded) - (_EULER * (a - (rounded - 1)) if a < 0.25 else 0.0)


def _poisson_term(a: Any, x: Any) -> Any:
    """x^a exp(-x) / a!"""
    if a < _ASYMPTOTIC_FROM:
        return exp(a * log(x) - x - _log_factorial(a))
    stirling = _horner(_STIRLING_SERIES, 1 / (a * a)) / a
    return exp(-a * _deviance(a, x) - stirling) / (math.sqrt(math.tau) * sqrt(a))


def _lower_by_series(a: Any, x: Any) -> Any:
    total = term = np.float64(1)
    k = 0
    while term > total * _NEGLIGIBLE:
        k += 1
        term *= x / (a + k)
        total += term
    return total * _poisson_term(a, x)


def _upper_by_series(a: Any, x: Any) -> Any:
    """For a < 1 and x < 2, where the lower part can be too near 1 to subtract."""
    total, term = np.float64(0), np.float64(1)
    for k in range(1, 26):
        term *= -x / k
        total += term / (a + k)
    logarithm = a * log(x) - _log_factorial(a)
    return -expm1(logarithm) - exp(logarithm) * a * total


def _upper_by_fraction(a: Any, x: Any) -> Any:
    """Legendre's continued fraction, as the sum of the steps between its convergents."""
    denominator = x - a + 1
    ratio = step = total = 1 / denominator
    for k in range(1, _MAX_FRACTION_TERMS):
        denominator += 2
        weighted = k * ((k - a) * ratio)
        ratio = 1 / (denominator - weighted)
        step *= weighted * ratio
        total += step
        if not abs(step) > total * _NEGLIGIBLE:
            break
    return total * a * _poisson_term(a, x)


def _by_temme(a: Any, x: Any, side: Any) -> Any:
    """The upper part if `side` is 1, and the lower if it is -1."""
    deviance = _deviance(a, x)
    eta = copysign(sqrt(2 * deviance), x - a)
    later = _horner(_TEMME_1, eta) + (_horner(_TEMME_2, eta) + _horner(_TEMME_3, eta) / a) / a
    series = _horner(_TEMME_0, eta) + later / a
    rest = exp(-a * deviance) * series / (math.sqrt(math.tau) * sqrt(a))
    return 0.5 * library_erfc(side * eta * sqrt(a / 2)) + side * rest


def _incomplete(a: Any, x: Any, is_upper: bool) -> Any:
    if not (a >= 0 and x >= 0) or (a == x and (a == 0 or a == math.inf)):
        return np.float64(math.nan)
    if a == 0 or x == math.inf:
        return np.float64(0 if is_upper else 1)
    if x == 0 or a == math.inf:
        return np.float64(1 if is_upper else 0)
    if a >= _TEMME_MIN_SHAPE and abs(x - a) < _TEMME_MAX_GAP * a:
        return _by_temme(a, x, 1 if is_upper else -1)
    if x >= a + 1:
        upper = _upper_by_fraction(a, x)
        return upper if is_upper else 1 - upper
    if is_upper and a < 1:
        return _upper_by_series(a, x)
    lower = min(_lower_by_series(a, x), np.float64(1))
    return 1 - lower if is_upper else lower


def lower_incomplete(a: Any, b: Any) -> Any:
    return _incomplete(np.float64(a), np.float64(b), False)


def upper_incomplete(a: Any, b: Any) -> Any:
    return _incomplete(np.float64(a), np.float64(b), True)
