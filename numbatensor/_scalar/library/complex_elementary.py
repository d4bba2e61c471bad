"""The elementary functions of a complex number, computed in float64.

Infinities, NaN and signed zeros give what annex G of the C standard prescribes, and no step
overflows where the result does not. The inverse functions and `tanh` use the formulas of Kahan's
"Branch cuts for complex elementary functions" (1987). Each circular function is a hyperbolic one,
turned by a right angle.
"""

import math
from typing import Any

import numpy as np

from . import arithmetic, exponential, intrinsics, special, trigonometric
from .arithmetic import is_finite
from .intrinsics import copysign

_EXP_OVERFLOWS_ABOVE = 709.0
_TANH_IS_ONE_ABOVE = 20.0
_SQUARE_OVERFLOWS_ABOVE = 1e150
_SQUARE_UNDERFLOWS_BELOW = 1e-150
_RESCALING = 2.0**60
"""It moves the largest and the subnormal numbers to where sums neither overflow nor lose digits."""


def _parts(z: Any) -> tuple[Any, Any]:
    return np.float64(z.real), np.float64(z.imag)


def _times_i(z: Any) -> Any:
    return complex(-z.imag, z.real)


def _over_i(z: Any) -> Any:
    return complex(z.imag, -z.real)


def _times_exp(x: Any, real: Any, imaginary: Any) -> Any:
    """e^x times a complex number. The product may be finite where e^x is not."""
    if x > _EXP_OVERFLOWS_ABOVE:
        root = exponential.exp(x / 4)
        return complex(real * root * root * root * root, imaginary * root * root * root * root)
    size = exponential.exp(x)
    return complex(real * size, imaginary * size)


def exp(z: Any) -> Any:
    x, y = _parts(z)
    if y == 0:
        return complex(exponential.exp(x), y)
    if abs(x) == math.inf and not is_finite(y):
        return complex(x, math.nan) if x > 0 else complex(0.0, copysign(np.float64(0), y))
    return _times_exp(x, trigonometric.cos(y), trigonometric.sin(y))


def _cosh_and_sinh_times(x: Any, first: Any, second: Any) -> Any:
    """`cosh(x) * first` and `sinh(x) * second`, as the parts of a complex number.

    A factor that is exactly zero gives zero, whatever the other is.
    """
    sign = copysign(np.float64(1), x)
    if abs(x) > _EXP_OVERFLOWS_ABOVE:
        even, odd = _parts(_times_exp(abs(x), first / 2, sign * second / 2))
    else:
        even = exponential.cosh(x) * first
        odd = exponential.sinh(x) * second
    if x == 0 or second == 0:
        odd = sign * copysign(np.float64(0), second)
    return complex(first if first == 0 else even, odd)


def cosh(z: Any) -> Any:
    x, y = _parts(z)
    if abs(x) == math.inf and not is_finite(y):
        return complex(math.inf, math.nan)
    return _cosh_and_sinh_times(x, trigonometric.cos(y), trigonometric.sin(y))


def sinh(z: Any) -> Any:
    x, y = _parts(z)
    if abs(x) == math.inf and not is_finite(y):
        return complex(math.inf, math.nan)
    swapped = _cosh_and_sinh_times(x, trigonometric.sin(y), trigonometric.cos(y))
    return complex(swapped.imag, swapped.real)


def tanh(z: Any) -> Any:
    x, y = _parts(z)
    sign = copysign(np.float64(1), x)
    if y == 0:
        return complex(exponential.tanh(x), y)
    if not is_finite(y):
        if abs(x) == math.inf:
            return complex(sign, copysign(np.float64(0), y))
        return complex(x if x == 0 else math.nan, math.nan)
    tangent = trigonometric.tan(y)
    secant_squared = 1 + tangent * tangent
    if abs(x) > _TANH_IS_ONE_ABOVE:
        return complex(sign, 4 * tangent / secant_squared * exponential.exp(-2 * abs(x)))
    sinh_x = exponential.sinh(x)
    cosh_x = intrinsics.sqrt(1 + sinh_x * sinh_x)
    divisor = 1 + secant_squared * sinh_x * sinh_x
    return complex(secant_squared * cosh_x * sinh_x / divisor, tangent / divisor)


def sin(z: Any) -> Any:
    return _over_i(sinh(_times_i(z)))


def cos(z: Any) -> Any:
    return cosh(_times_i(z))


def tan(z: Any) -> Any:
    return _over_i(tanh(_times_i(z)))


def _safe_scale(x: Any, y: Any) -> Any:
    """A power of four by which both parts can be multiplied before their size is taken."""
    size = abs(x) + abs(y)
    if size > _SQUARE_OVERFLOWS_ABOVE:
        return np.float64(1 / _RESCALING)
    return np.float64(_RESCALING if size < _SQUARE_UNDERFLOWS_BELOW else 1.0)


def sqrt(z: Any) -> Any:
    x, y = _parts(z)
    if abs(y) == math.inf:
        return complex(math.inf, y)
    if x == 0 and y == 0:
        return complex(0.0, y)
    scale = _safe_scale(x, y)
    size = arithmetic.hypot_double(x * scale, y * scale)
    larger = intrinsics.sqrt((abs(x) * scale + size) / 2) / intrinsics.sqrt(scale)
    smaller = abs(y) / (2 * larger)
    if x >= 0:
        return complex(larger, copysign(smaller, y))
    return complex(smaller, copysign(larger, y))


def _log_of_size(x: Any, y: Any) -> Any:
    scale = _safe_scale(x, y)
    size = arithmetic.hypot_double(x * scale, y * scale)
    if scale == 1 and 0.7 < size < 1.5:  # rounding the size would lose a small logarithm's digits
        larger = max(abs(x), abs(y))
        smaller = min(abs(x), abs(y))
        return exponential.log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2
    if scale == 1:
        return exponential.log(size)
    return exponential.log(size) + copysign(np.float64(math.log(_RESCALING)), 1 - scale)


def log(z: Any) -> Any:
    x, y = _parts(z)
    return complex(_log_of_size(x, y), trigonometric.atan2(y, x))


def _is_huge(x: Any, y: Any) -> Any:
    return arithmetic.hypot_double(x, y) > _SQUARE_OVERFLOWS_ABOVE


def _roots_of_one_less_and_one_more(x: Any, y: Any) -> tuple[Any, Any]:
    """sqrt(1 - z) and sqrt(1 + z). The sign of a zero tells the sides of a branch cut apart."""
    return sqrt(complex(1 - x, -y)), sqrt(complex(1 + x, y))


def asin(z: Any) -> Any:
    x, y = _parts(z)
    if _is_huge(x, y):
        size = _log_of_size(x, y) + math.log(2)
        return complex(trigonometric.atan2(x, abs(y)), copysign(size, y))
    less, more = _roots_of_one_less_and_one_more(x, y)
    cosine = np.float64(less.real * more.real - less.imag * more.imag)
    height = special.asinh(np.float64(less.real * more.imag - less.imag * more.real))
    return complex(x if x == 0 else trigonometric.atan2(x, cosine), height)


def acos(z: Any) -> Any:
    x, y = _parts(z)
    if _is_huge(x, y):
        size = _log_of_size(x, y) + math.log(2)
        return complex(trigonometric.atan2(abs(y), x), copysign(size, -y))
    less, more = _roots_of_one_less_and_one_more(x, y)
    angle = 2 * trigonometric.atan2(np.float64(less.real), np.float64(more.real))
    height = special.asinh(np.float64(more.real * less.imag - more.imag * less.real))
    return complex(math.pi / 2 if x == 0 else angle, height)


def asinh(z: Any) -> Any:
    return _over_i(asin(_times_i(z)))


def acosh(z: Any) -> Any:
    angle, height = _parts(acos(z))
    return complex(abs(height), copysign(angle, np.float64(z.imag)))


def atanh(z: Any) -> Any:
    signed_x, y = _parts(z)
    x = abs(signed_x)
    if _is_huge(x, y):
        half_size = arithmetic.hypot_double(x / 2, y / 2)
        real = np.float64(0) if half_size == math.inf else x / 4 / half_size / half_size
        angle = y if y != y else copysign(np.float64(math.pi / 2), y)
        return complex(copysign(real, signed_x), angle)
    if x == 1 and abs(y) < _SQUARE_UNDERFLOWS_BELOW:
        real = (math.log(2) - exponential.log(abs(y))) / 2
    else:
        real = x if x == 0 else exponential.log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4
    angle = trigonometric.atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2
    return complex(copysign(real, signed_x), angle)


def atan(z: Any) -> Any:
    return _over_i(atanh(_times_i(z)))
