"""Arithmetic on complex numbers, and what is composed of their elementary functions."""

import math
from typing import Any

import numpy as np

from . import arithmetic, exponential, trigonometric
from .complex_elementary import exp, log, sin, sqrt


def compose(real: Any, imaginary: Any) -> Any:
    return complex(real, imaginary)


def has_moderate_angle(size: Any, angle: Any) -> Any:
    return trigonometric.is_moderate(angle)


def quick_polar(size: Any, angle: Any) -> Any:
    return complex(size * trigonometric.quick_cos(angle), size * trigonometric.quick_sin(angle))


def polar(size: Any, angle: Any) -> Any:
    return complex(size * trigonometric.cos(angle), size * trigonometric.sin(angle))


def conjugate(a: Any) -> Any:
    return complex(a.real, -a.imag)


def magnitude(a: Any) -> Any:
    if isinstance(a, np.complex64):
        return arithmetic.hypot(a.real, a.imag)
    return arithmetic.hypot_double(a.real, a.imag)


def angle(a: Any) -> Any:
    return trigonometric.atan2(a.imag, a.real)


def divide(a: Any, b: Any) -> Any:
    """Smith's method, which does not overflow where the quotient is finite."""
    if abs(b.real) >= abs(b.imag):
        if b.real == 0:
            return complex(a.real / abs(b.real), a.imag / abs(b.imag))
        ratio = b.imag / b.real
        scale = b.real + b.imag * ratio
        return complex((a.real + a.imag * ratio) / scale, (a.imag - a.real * ratio) / scale)
    ratio = b.real / b.imag
    scale = b.imag + b.real * ratio
    return complex((a.real * ratio + a.imag) / scale, (a.imag * ratio - a.real) / scale)


def add_quotient(a: Any, b: Any, c: Any, factor: Any) -> Any:
    return a + divide(factor * b, c)


def reciprocal(a: Any) -> Any:
    return divide(type(a)(1), a)


def rsqrt(a: Any) -> Any:
    return reciprocal(np.complex128(sqrt(a)))


def exp2(a: Any) -> Any:
    return exp(complex(np.float64(a.real) * math.log(2), np.float64(a.imag) * math.log(2)))


def expm1(a: Any) -> Any:
    """cos(y) - 1 is -2 sin^2(y/2), which does not cancel."""
    x, y = a.real, a.imag
    half = trigonometric.sin(y * type(y)(0.5))
    real = exponential.expm1(x) * trigonometric.cos(y) - type(y)(2) * half * half
    return complex(real, exponential.exp(x) * trigonometric.sin(y))


def log2(a: Any) -> Any:
    natural = log(a)
    return complex(natural.real / math.log(2), natural.imag / math.log(2))


def log10(a: Any) -> Any:
    natural = log(a)
    return complex(natural.real / math.log(10), natural.imag / math.log(10))


def log1p(a: Any) -> Any:
    x, y = np.float64(a.real), np.float64(a.imag)
    result = log(np.complex128(complex(1 + x, y)))
    if abs(x) + abs(y) < 0.5:
        return complex(0.5 * exponential.log1p(x * (2 + x) + y * y), result.imag)
    return result


def sigmoid(a: Any) -> Any:
    decayed = np.complex128(exp(a if a.real < 0 else -a))  # the other sign could overflow
    return divide(decayed if a.real < 0 else np.complex128(1), 1 + decayed)


def power(a: Any, b: Any) -> Any:
    if b == 0 or (a == 0 and b.real > 0):
        return np.complex128(b == 0)
    return exp(b * log(np.complex128(a)))


def nan_to_num(a: Any, nan: Any, positive: Any, negative: Any) -> Any:
    limits = nan.real, positive.real, negative.real
    return complex(arithmetic.nan_to_num(a.real, *limits), arithmetic.nan_to_num(a.imag, *limits))


def silu(a: Any) -> Any:
    return a * sigmoid(a)


def exp_of_difference(a: Any, b: Any) -> Any:
    return exp(a - b)


def direction(a: Any) -> Any:
    size = magnitude(a)
    return complex(a.real / size, a.imag / size) if size else complex(size, size)


def sinc(a: Any) -> Any:
    angle = np.complex128(a) * math.pi
    return divide(sin(angle), angle) if a != 0 else np.complex128(1)


def logaddexp(a: Any, b: Any) -> Any:
    low, high = (a, b) if a.real < b.real else (b, a)
    return high + log1p(exp(low - high)) if low.real != -math.inf else np.complex128(high)
