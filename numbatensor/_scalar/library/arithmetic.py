"""Arithmetic, rounding and tests of value."""

import math
from typing import Any

import numpy as np

from .intrinsics import (
    constant,
    copysign,
    floor,
    fma,
    library_fmod,
    library_hypot,
    rint,
    sqrt,
    trunc,
)

_LARGEST = constant(float(np.finfo(np.float32).max), float(np.finfo(np.float64).max))
_EXACT_QUOTIENTS = constant(2.0**22, 2.0**51)


def identity(a: Any) -> Any:
    return a


def select(condition: Any, a: Any, b: Any) -> Any:
    return a if condition else b


def add_scaled(a: Any, b: Any, alpha: Any) -> Any:
    return fma(b, alpha, a)


def add_product(a: Any, b: Any, c: Any, factor: Any) -> Any:
    return a + factor * b * c


def add_quotient(a: Any, b: Any, c: Any, factor: Any) -> Any:
    return a + factor * b / c


def lerp(start: Any, end: Any, weight: Any) -> Any:
    """From the nearer end, so that both ends are exact."""
    if abs(weight) < 0.5:
        return fma(weight, end - start, start)
    return fma(weight - type(weight)(1), end - start, end)


def sign(a: Any) -> Any:
    return type(a)(1) if a > 0 else type(a)(0) - type(a)(1) if a < 0 else type(a)(0)


def square(a: Any) -> Any:
    return a * a


def cube(a: Any) -> Any:
    return a * a * a


def reciprocal(a: Any) -> Any:
    return type(a)(1) / a


def rsqrt(a: Any) -> Any:
    return type(a)(1) / sqrt(a)


def hypot(a: Any, b: Any) -> Any:
    """For float32, whose squares a float64 holds exactly."""
    x, y = np.float64(a), np.float64(b)
    return np.float32(math.inf if is_inf(a) | is_inf(b) else sqrt(fma(x, x, y * y)))


def hypot_double(a: Any, b: Any) -> Any:
    return hypot_of_moderate(a, b) if are_moderate(a, b) else library_hypot(a, b)


def are_moderate(a: Any, b: Any) -> Any:
    size = abs(a) + abs(b)
    return (size < 1e150) & ((size > 1e-140) | (size == 0))


def hypot_of_moderate(a: Any, b: Any) -> Any:
    return sqrt(fma(a, a, b * b))


def power_of_integers(a: Any, b: Any) -> Any:
    base, exponent, result = np.int64(a), np.int64(b), np.int64(1)
    if exponent < 0:
        return (base if exponent & 1 else result) if abs(base) == 1 else np.int64(0)
    while exponent:
        if exponent & 1:
            result *= base
        base, exponent = base * base, exponent >> 1
    return result


def frac(a: Any) -> Any:
    return a - trunc(a)


def round_to_fraction(a: Any, scale: Any) -> Any:
    return rint(a * scale) / scale


def round_to_multiple(a: Any, step: Any) -> Any:
    return rint(a / step) * step


def maximum(a: Any, b: Any) -> Any:
    larger = b if a < b else a  # one instruction, which already passes on a NaN in `a`
    return b if b != b else larger


def minimum(a: Any, b: Any) -> Any:
    smaller = b if b < a else a
    return b if b != b else smaller


def clamp(a: Any, low: Any, high: Any) -> Any:
    return minimum(maximum(a, low), high)


def clamp_between(a: Any, low: Any, high: Any) -> Any:
    """For limits that are not NaN."""
    raised = low if a < low else a
    return high if high < raised else raised


def relu(a: Any) -> Any:
    return type(a)(0) if a < 0 else a


def is_nan(a: Any) -> Any:
    return a != a


def is_inf(a: Any) -> Any:
    return (abs(a.real) == math.inf) | (abs(a.imag) == math.inf)


def is_finite(a: Any) -> Any:
    return a - a == 0


def plus_product(a: Any, b: Any, c: Any) -> Any:
    return add_product(a, b, c, type(a)(1))


def plus_quotient(a: Any, b: Any, c: Any) -> Any:
    return add_quotient(a, b, c, type(a)(1))


def to_finite(a: Any) -> Any:
    return nan_to_num(a, type(a)(0), _LARGEST(a), -_LARGEST(a))


def nan_to_num(a: Any, nan: Any, positive: Any, negative: Any) -> Any:
    return nan if a != a else positive if a == math.inf else negative if a == -math.inf else a


def is_close(a: Any, b: Any, rtol: Any, atol: Any, equal_nan: Any) -> Any:
    error = abs(a - b)
    near = is_finite(error) & (error <= atol.real + abs(rtol * b))
    return (a == b) | near | ((equal_nan != 0) & (a != a) & (b != b))


def trunc_divide(a: Any, b: Any) -> Any:
    return trunc(a / b)


def has_small_quotient(a: Any, b: Any) -> Any:
    return (abs(a) < _EXACT_QUOTIENTS(a) * abs(b)) & is_finite(b)


def quick_fmod(a: Any, b: Any) -> Any:
    """Exact, though the rounded quotient can be one too high."""
    rest = fma(-trunc(abs(a / b)), abs(b), abs(a))
    return copysign(rest + abs(b) if rest < 0 else rest, a)


def fmod(a: Any, b: Any) -> Any:
    return quick_fmod(a, b) if has_small_quotient(a, b) else library_fmod(a, b)


def _signs_differ(rest: Any, b: Any) -> Any:
    return (rest != 0) & ((b < 0) != (rest < 0))


def _remainder(rest: Any, b: Any) -> Any:
    return rest + b if _signs_differ(rest, b) else rest


def remainder(a: Any, b: Any) -> Any:
    return _remainder(fmod(a, b), b)


def quick_remainder(a: Any, b: Any) -> Any:
    return _remainder(quick_fmod(a, b), b)


def _floor_quotient(a: Any, b: Any, rest: Any) -> Any:
    """Python's `//`: from the exact remainder, since a rounded quotient can be one too high."""
    one = type(a)(1)
    quotient = (a - rest) / b
    quotient = quotient - one if _signs_differ(rest, b) else quotient
    whole = floor(quotient)
    whole = whole + one if quotient - whole > 0.5 else whole
    return a / b if b == 0 else copysign(quotient, a / b) if quotient == 0 else whole


def floor_divide(a: Any, b: Any) -> Any:
    return _floor_quotient(a, b, fmod(a, b))


def quick_floor_divide(a: Any, b: Any) -> Any:
    return _floor_quotient(a, b, quick_fmod(a, b))


def floor_divide_integers(a: Any, b: Any) -> Any:
    # The most negative integer over -1 would trap.
    return -np.int64(a) if b == -1 else np.int64(a) // np.int64(b)


def trunc_divide_integers(a: Any, b: Any) -> Any:
    quotient = floor_divide_integers(a, b)
    return quotient + 1 if quotient < 0 and quotient * np.int64(b) != a else quotient


def remainder_of_integers(a: Any, b: Any) -> Any:
    return a - floor_divide_integers(a, b) * b


def fmod_of_integers(a: Any, b: Any) -> Any:
    return a - trunc_divide_integers(a, b) * b


def are_small(a: Any, b: Any) -> Any:
    """Whether two integers fit in 31 bits. Their float64 quotient then rounds to the right side."""
    return (a >= -(1 << 30)) & (a < 1 << 30) & (b >= -(1 << 30)) & (b < 1 << 30)


def quick_trunc_divide_integers(a: Any, b: Any) -> Any:
    return np.int32(np.float64(np.int32(a)) / np.float64(np.int32(b)))


def quick_floor_divide_integers(a: Any, b: Any) -> Any:
    return np.int32(floor(np.float64(np.int32(a)) / np.float64(np.int32(b))))


def quick_remainder_of_integers(a: Any, b: Any) -> Any:
    return np.int32(a - quick_floor_divide_integers(a, b) * b)


def gcd(a: Any, b: Any) -> Any:
    x, y = np.uint64(abs(np.int64(a))), np.uint64(abs(np.int64(b)))
    while y:
        x, y = y, x % y
    return np.int64(x)


def lcm(a: Any, b: Any) -> Any:
    divisor = gcd(a, b)
    return abs(type(a)(trunc_divide_integers(np.int64(a), divisor) * b)) if divisor else type(a)(0)


def heaviside(a: Any, at_zero: Any) -> Any:
    return at_zero if a == 0 else type(a)(a > 0)


def fmax(a: Any, b: Any) -> Any:
    return a if (a > b) | (b != b) else b


def fmin(a: Any, b: Any) -> Any:
    return a if (a < b) | (b != b) else b


def has_sign_bit(a: Any) -> Any:
    return copysign(type(a)(1), a) < 0
