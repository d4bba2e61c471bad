"""The scalar functions of the op table.

They are plain Python, and each backend compiles them. The 16-bit floats arrive as float32, and the
result is converted to the output's dtype, which also undoes Numba's widening of small integers.
"""

from typing import Any

import numpy as np

# The compilers replace these five by the device's own, which keep a float's type. Neither `math`
# nor NumPy offers that on both devices.


def fma(a: Any, b: Any, c: Any) -> Any:
    return a * b + c


def floor(a: Any) -> Any:
    return np.floor(a)


def trunc(a: Any) -> Any:
    return np.trunc(a)


def fmod(a: Any, b: Any) -> Any:
    return np.fmod(a, b)


def copysign(a: Any, b: Any) -> Any:
    return np.copysign(a, b)


def identity(a: Any) -> Any:
    return a


def select(condition: Any, a: Any, b: Any) -> Any:
    return a if condition else b


def add_scaled(a: Any, b: Any, alpha: Any) -> Any:
    return fma(b, alpha, a)


def divide_complex(a: Any, b: Any) -> Any:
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


def trunc_divide(a: Any, b: Any) -> Any:
    return trunc(a / b)


def floor_divide(a: Any, b: Any) -> Any:
    """Python's `//`: from the exact remainder, since a rounded quotient can be one too high."""
    if b == 0:
        return a / b
    one = type(a)(1)
    remainder = fmod(a, b)
    quotient = (a - remainder) / b
    if remainder != 0 and (b < 0) != (remainder < 0):
        quotient -= one
    if quotient == 0:
        return copysign(quotient, a / b)
    whole = floor(quotient)
    return whole + one if quotient - whole > 0.5 else whole


def floor_divide_integers(a: Any, b: Any) -> Any:
    # The most negative integer over -1 would trap.
    return -np.int64(a) if b == -1 else np.int64(a) // np.int64(b)


def trunc_divide_integers(a: Any, b: Any) -> Any:
    quotient = floor_divide_integers(a, b)
    return quotient + 1 if quotient < 0 and quotient * np.int64(b) != a else quotient
