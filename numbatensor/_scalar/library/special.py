"""Inverse hyperbolic functions, and the special functions."""

import math
from typing import Any

import numpy as np

from . import fits, trigonometric
from .exponential import erf, exp, exp2, log, log1p
from .intrinsics import (
    copysign,
    fma,
    library_erfc,
    neighbour,
    power_of_two,
    rint,
    split_exponent,
    sqrt,
)

_LN2 = math.log(2)
_HALF_LOG_TAU = math.log(math.tau) / 2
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


def sinc_is_quick(a: Any) -> Any:
    return trigonometric.is_moderate(a * type(a)(math.pi))


def quick_sinc(a: Any) -> Any:
    angle = a * type(a)(math.pi)
    return trigonometric.quick_sin(angle) / angle if a != 0 else type(a)(1)


def nextafter(a: Any, b: Any) -> Any:
    """From a zero the step is outward, on the side of `b`."""
    stepped = neighbour(a if a != 0 else copysign(a, b), (a == 0) | ((a < b) == (a > 0)))
    return stepped if (a < b) | (a > b) else b if a == a else a


def ldexp(a: Any, n: Any) -> Any:
    """For float32, and a whole `n`."""
    far = np.float32(400)
    return np.float64(a) * power_of_two(np.float64(far if n > far else -far if n < -far else n))


def _parts(a: Any) -> tuple[Any, Any]:
    """The size of a mantissa, and the exponent."""
    is_tiny = abs(a) < type(a)(2.0**-100)  # perhaps subnormal
    m, n = split_exponent(abs(a) * (type(a)(2.0**60) if is_tiny else type(a)(1)))
    n = n - type(a)(60) if is_tiny else n
    return m if m < 1 else m * type(a)(0.5), n if m < 1 else n + type(a)(1)


def mantissa(a: Any) -> Any:
    return copysign(_parts(a)[0], a) if (a != 0) & (abs(a) < math.inf) else a


def exponent(a: Any) -> Any:
    return np.int32(_parts(a)[1] if (a != 0) & (abs(a) < math.inf) else type(a)(0))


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


def erfc(a: Any) -> Any:
    """For float32, as are `ndtr`, `erfinv`, `i0` and `lgamma`."""
    one, two = np.float32(1), np.float32(2)
    x = np.float32(10.5) if abs(a) > 10.5 else abs(a)
    square, scaled = x * x, (one + fits.erfc((x - two) / (x + two))) / fma(two, x, one)
    tail = exp(-square) * fma(fma(-x, x, square), scaled, scaled)  # with what the square lost
    return two - tail if a < 0 else tail if a != 0 else one


def ndtr(a: Any) -> Any:
    return np.float32(0.5) * erfc(a * np.float32(-math.sqrt(0.5)))


def erfinv(a: Any) -> Any:
    """By Giles's two polynomials."""
    w = -log(fma(-a, a, np.float32(1)))
    middle, tail = fits.erfinv(w - np.float32(2.5)), fits.erfinv_tail(sqrt(w) - np.float32(3))
    return a * (middle if w < 5 else tail if w < math.inf else w)


def i0(a: Any) -> Any:
    x = 93.0 if abs(a) > 93 else abs(np.float64(a))
    root = 1 / sqrt(x)
    return np.float32(fits.i0(x * x) if x < 5 else exp(x) * root * fits.i0_tail(root * root))


def lgamma(a: Any) -> Any:
    """Stirling's series from 8 further on, in float64 for the sake of the zeros at 1 and 2."""
    x = abs(np.float64(a))
    y, pair = x + 8, x * (x + 7)
    rising = pair * (pair + 6) * ((pair + 10) * (pair + 12))  # x (x + 1) ... (x + 7)
    z = 1 / (y * y)
    series = fma(z, fma(z, fma(z, fma(z, -691 / 360360, 1 / 1188), -1 / 1680), 1 / 1260), -1 / 360)
    stirling = fma(y - 0.5, log(y), _HALF_LOG_TAU - y) + fma(z, series, 1 / 12) * (z * y)
    # Below zero, gamma(-x) gamma(x) is -pi / (x sin(pi x)).
    reflection = x * abs(trigonometric.quick_sin(math.pi * (x - rint(x)))) * (1 / math.pi)
    size = stirling + log((reflection if a < 0 else 1.0) / rising)
    if (a == 1) | (a == 2):
        return np.float32(0)
    is_infinite = (x > 1e37) | ((a < 0) & (x == rint(x)))
    return np.float32(math.inf if is_infinite else -size if a < 0 else size)


def double_ndtr(a: Any) -> Any:
    return 0.5 * library_erfc(a * -math.sqrt(0.5))


def double_erfinv(a: Any) -> Any:
    """A first guess, and then Halley's method. Near 1 only `erfc` has the digits for that."""
    y = abs(a)
    depth = -log((1 - y) * (1 + y))
    middle = 2 / (math.pi * _WINITZKI) - depth / 2
    x = y if y < 1e-4 else sqrt(sqrt(middle * middle + depth / _WINITZKI) - middle)
    for _ in range(3):
        error = erf(x) - y if y < 0.5 else (1 - y) - library_erfc(x)
        x -= error / (2 / math.sqrt(math.pi) * exp(-x * x) + x * error)
    return copysign(np.float64(math.inf) if y == 1 else x, a)


def double_i0(a: Any) -> Any:
    """The power series. No term is negative, so none cancels."""
    half = a / 2
    total = term = np.float64(1)
    k = 0
    while term > total * 1e-17:
        k += 1
        term *= (half / k) * (half / k)
        total += term
    return total
