"""The normal distribution's far tails, and the terms of entropies.

The tails rest on erfcx(x) = exp(x^2) erfc(x), which keeps its digits where erfc vanishes. For
float32 that is a polynomial, and for float64 it calls the C library.
"""

import math
from typing import Any

import numpy as np

from . import fits
from .exponential import erf, exp, log, log1p
from .intrinsics import fma, library_erfc, sqrt

_ROOT_HALF, _ROOT_TAU = math.sqrt(0.5), math.sqrt(math.tau)
_FITTED_BELOW = 10.5
"""The reach of `fits.erfc`."""
_ERFC_NORMAL_BELOW = 25
"""Soon after this, erfc is subnormal in float64."""
_SATURATED = 40
"""Beyond this, the exponential of half its square is infinite or zero in any dtype."""


def xlog1py(a: Any, b: Any) -> Any:
    return a * log1p(b) if (a != 0) | (b != b) else type(a)(0)


def entr(a: Any) -> Any:
    return type(a)(0) if a == 0 else type(a)(-math.inf) if a < 0 else -a * log(a)


def _exp_of_square(a: Any, factor: float) -> Any:
    """exp(factor a^2), with what the square's rounding lost. The factor is a power of two."""
    x = type(a)(_SATURATED) if abs(a) > _SATURATED else a
    scaled = type(a)(factor) * x
    square = scaled * x
    return exp(square) * (type(a)(1) + fma(scaled, x, -square))


def _asymptotic_erfcx(x: Any) -> Any:
    z = type(x)(-0.5) / (x * x)
    total = type(x)(1)
    for k in range(13, 0, -2):
        total = fma(total, type(x)(k) * z, type(x)(1))
    return total * type(x)(1 / math.sqrt(math.pi)) / x


def _erfcx_above_zero(x: Any) -> Any:
    one, two = np.float32(1), np.float32(2)
    fitted = (one + fits.erfc((x - two) / (x + two))) / fma(two, x, one)
    return _asymptotic_erfcx(x) if x > _FITTED_BELOW else fitted if x != 0 else one


def erfcx(a: Any) -> Any:
    """For float32, as are `log_ndtr` and `ndtri`."""
    mirrored = _erfcx_above_zero(abs(a))
    return np.float32(2) * _exp_of_square(a, 1.0) - mirrored if a < 0 else mirrored


def double_erfcx(a: Any) -> Any:
    if a > _ERFC_NORMAL_BELOW:
        return _asymptotic_erfcx(a)
    return _exp_of_square(a, 1.0) * library_erfc(a)


def _log_ndtr(a: Any, scaled_tail: Any) -> Any:
    """`scaled_tail` is erfcx(|a| / sqrt(2))."""
    half = type(a)(0.5)
    if a < 0:
        return fma(-half * a, a, log(half * scaled_tail))
    return log1p(-half * scaled_tail * _exp_of_square(a, -0.5))


def log_ndtr(a: Any) -> Any:
    return _log_ndtr(a, _erfcx_above_zero(abs(a) * np.float32(_ROOT_HALF)))


def double_log_ndtr(a: Any) -> Any:
    return _log_ndtr(a, double_erfcx(abs(a) * _ROOT_HALF))


def _rough_quantile(q: Any) -> Any:
    """The x beyond which a share `q` of up to a half lies, to within 0.001.

    That is Taylor's series near the middle, and otherwise Abramowitz and Stegun's 26.2.23.
    """
    real = type(q)
    y = real(_ROOT_TAU) * (real(0.5) - q)
    middle = y * fma(y * y, fma(y * y, real(7 / 120), real(1 / 6)), real(1))
    t = sqrt(real(-2) * log(q))
    above = fma(t, fma(t, real(0.010328), real(0.802853)), real(2.515517))
    below = fma(t, fma(t, fma(t, real(0.001308), real(0.189269)), real(1.432788)), real(1))
    return middle if q > 0.25 else t - above / below


def _better_quantile(x: Any, q: Any, scaled_tail: Any) -> Any:
    """A step of Halley's method. Near the middle only `erf` has the digits for it."""
    half, is_middle = type(q)(0.5), q > 0.25
    growth = exp(fma(half * x, x, type(q)(0) if is_middle else log(q)))
    middle = ((half - q) - half * erf(x * type(q)(_ROOT_HALF))) * growth
    step = type(q)(_ROOT_TAU) * (middle if is_middle else half * scaled_tail - growth)
    return x + step / (type(q)(1) - half * x * step)


def _signed_quantile(x: Any, a: Any) -> Any:
    size = type(a)(math.inf) if (a == 0) | (a == 1) else x
    return -size if a < 0.5 else size


def ndtri(a: Any) -> Any:
    q = a if a < 0.5 else np.float32(1) - a
    x = _rough_quantile(q)
    x = _better_quantile(x, q, _erfcx_above_zero(x * np.float32(_ROOT_HALF)))
    return _signed_quantile(x, a)


def double_ndtri(a: Any) -> Any:
    q = a if a < 0.5 else 1 - a
    x = _rough_quantile(q)
    for _ in range(2):
        x = _better_quantile(x, q, double_erfcx(x * _ROOT_HALF))
    return _signed_quantile(x, a)
