"""Sine, cosine, tangent and their inverses."""

import math
from typing import Any

from . import fits
from .intrinsics import constant, copysign, fma, has_bit, library_cos, library_sin, rint, sqrt

_RIGHT_ANGLE = math.pi / 2
# What rounding it leaves out, and what rounding that does.
_RIGHT_ANGLE_REST = constant(-4.371139e-08, 6.123233995736766e-17)
_RIGHT_ANGLE_LAST = constant(-1.7151245e-15, -1.4973849048591698e-33)
_MODERATE = constant(2.0**17, 2.0**30)


def is_moderate(a: Any) -> Any:
    """Whether three terms of pi are enough to reduce the angle. NaN passes."""
    return not abs(a) > _MODERATE(a)


def _quadrant(a: Any) -> tuple[Any, Any, Any]:
    """The nearest number of right angles, and the sine and cosine of what is left."""
    n = rint(a * type(a)(1 / _RIGHT_ANGLE))
    r = fma(-n, _RIGHT_ANGLE_REST(a), fma(-n, type(a)(_RIGHT_ANGLE), a))
    r = fma(-n, _RIGHT_ANGLE_LAST(a), r)
    z = r * r
    return n, fma(z * r, fits.sin(z), r), fma(z, fits.cos(z), type(a)(1))


def quick_sin(a: Any) -> Any:
    n, sine, cosine = _quadrant(a)
    size = cosine if has_bit(n, 1) else sine
    return a if a == 0 else -size if has_bit(n, 2) else size


def quick_cos(a: Any) -> Any:
    n, sine, cosine = _quadrant(a)
    size = -sine if has_bit(n, 1) else cosine
    return -size if has_bit(n, 2) else size


def quick_tan(a: Any) -> Any:
    n, sine, cosine = _quadrant(a)
    above, below = (-cosine, sine) if has_bit(n, 1) else (sine, cosine)
    return a if a == 0 else above / below


def sin(a: Any) -> Any:
    return quick_sin(a) if is_moderate(a) else library_sin(a)


def cos(a: Any) -> Any:
    return quick_cos(a) if is_moderate(a) else library_cos(a)


def tan(a: Any) -> Any:
    return quick_tan(a) if is_moderate(a) else library_sin(a) / library_cos(a)


def _half_arc(a: Any) -> Any:
    """asin(|a|) up to 1/2; beyond that, half of acos(|a|), which is the asin of a small number."""
    small = abs(a) <= 0.5
    z = a * a if small else type(a)(0.5) - type(a)(0.5) * abs(a)
    x = abs(a) if small else sqrt(z)
    return fma(x * z, fits.asin(z), x)


def _from_right_angles(count: Any, angle: Any) -> Any:
    return fma(count, type(angle)(_RIGHT_ANGLE), fma(count, _RIGHT_ANGLE_REST(angle), -angle))


def asin(a: Any) -> Any:
    arc = _half_arc(a)
    return copysign(arc if abs(a) <= 0.5 else _from_right_angles(type(a)(1), arc + arc), a)


def acos(a: Any) -> Any:
    arc = copysign(_half_arc(a), a)
    if abs(a) <= 0.5:
        return _from_right_angles(type(a)(1), arc)
    return _from_right_angles(type(a)(2) if a < 0 else type(a)(0), -(arc + arc))


def _small_atan(x: Any) -> Any:
    return fma(x * x * x, fits.atan(x * x), x)


def atan(a: Any) -> Any:
    steep = abs(a) > 1
    angle = _small_atan(type(a)(1) / abs(a) if steep else abs(a))
    return copysign(_from_right_angles(type(a)(1), angle) if steep else angle, a)


def atan2(y: Any, x: Any) -> Any:
    zero, one = type(y)(0), type(y)(1)
    steep, backward = abs(y) > abs(x), copysign(one, x) < 0
    low, high = (abs(x), abs(y)) if steep else (abs(y), abs(x))
    angle = _small_atan(low / high if low != high else zero if high == 0 else one)
    count = one if steep else one + one if backward else zero
    return copysign(_from_right_angles(count, angle if steep != backward else -angle), y)


def angle(a: Any) -> Any:
    return type(a)(math.pi) if a < 0 else a if a != a else type(a)(0)
