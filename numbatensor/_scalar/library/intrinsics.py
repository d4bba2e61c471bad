"""What scalar functions are built from. `_jit/codegen/intrinsics.py` compiles each to a few
instructions that keep the operands' type; the bodies here define them, and serve the simulator.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

Scalar = Callable[..., Any]

NATIVE: dict[Scalar, str] = {}
"""Functions that LLVM, the C library and CUDA's libdevice all have, by this name."""
POLYNOMIALS: dict[Scalar, tuple[tuple[float, ...], tuple[float, ...]]] = {}


def _like(ufunc: Scalar, name: str) -> Scalar:
    def function(*args: Any) -> Any:
        return ufunc(*args)

    NATIVE[function] = name
    return function


def _fma(a: Any, b: Any, c: Any) -> Any:
    from fractions import Fraction  # only the simulator comes here, and it is slow to import

    if not (isinstance(a, np.floating) and a and b and np.isfinite(a * b + c)):
        return a * b + c
    return type(a)(Fraction(float(a)) * Fraction(float(b)) + Fraction(float(c)))


fma = _like(_fma, "fma")
floor, ceil = _like(np.floor, "floor"), _like(np.ceil, "ceil")
trunc, rint = _like(np.trunc, "trunc"), _like(np.rint, "rint")
sqrt, copysign = _like(np.sqrt, "sqrt"), _like(np.copysign, "copysign")

# These are calls, which keep a loop from vectorising.
library_fmod, library_pow = _like(np.fmod, "fmod"), _like(np.power, "pow")
library_sin, library_cos = _like(np.sin, "sin"), _like(np.cos, "cos")
library_hypot = _like(np.hypot, "hypot")
library_erfc = _like(lambda a: type(a)(math.erfc(a)), "erfc")
library_lgamma = _like(
    lambda a: type(a)(math.inf if a <= 0 and a == np.floor(a) else math.lgamma(a)), "lgamma"
)


def polynomial(single: tuple[float, ...], double: tuple[float, ...] = ()) -> Scalar:
    """A polynomial with coefficients for float32 and for float64, the constant term first."""

    def function(x: Any) -> Any:
        *lower, total = map(type(x), single if isinstance(x, np.float32) else double)
        for coefficient in reversed(lower):
            total = fma(total, x, coefficient)
        return total

    POLYNOMIALS[function] = single, double
    return function


def constant(single: float, double: float) -> Scalar:
    """A function that gives one number or the other, in the type of its argument."""
    return polynomial((single,), (double,))


def power_of_two(n: Any) -> Any:
    """2^n, for a whole float within the exponents of normal numbers."""
    return np.exp2(n)


def scale(a: Any, n: Any) -> Any:
    """a * 2^n, for a whole float `n` within twice that range."""
    half = np.floor(n / 2)
    return a * np.exp2(half) * np.exp2(n - half)


def split_exponent(a: Any) -> tuple[Any, Any]:
    """m and n, where a = m * 2^n and m is from sqrt(1/2) to sqrt(2). `a` is positive and normal."""
    m, n = np.frexp(a)
    return (2 * m, type(a)(n - 1)) if m < np.sqrt(0.5) else (m, type(a)(n))


def neighbour(a: Any, outward: Any) -> Any:
    """The float that is next to `a`, further from zero or else nearer to it."""
    return np.nextafter(a, np.copysign(type(a)(math.inf if outward else 0), a))


def has_bit(n: Any, bit: int) -> Any:
    """`n & bit != 0`, for a whole float of at most 22 bits, or 51 for a float64."""
    return n % (2 * bit) >= bit


def shift_left(a: Any, count: Any) -> Any:
    """A count that is negative, or the type's width or more, shifts everything out."""
    return np.left_shift(a, count)


def shift_right(a: Any, count: Any) -> Any:
    return np.right_shift(a, count)


# The four steps of a reduction. The compiler may regroup a chain of one, and so vectorise it.


def plus(a: Any, b: Any) -> Any:
    return a + b


def times(a: Any, b: Any) -> Any:
    return a * b


def larger(a: Any, b: Any) -> Any:
    """NaN if either is; of two zeros, either."""
    return np.maximum(a, b)


def smaller(a: Any, b: Any) -> Any:
    return np.minimum(a, b)


larger_number, smaller_number = _like(np.fmax, "maxnum"), _like(np.fmin, "minnum")
"""`larger` and `smaller` for floats, on the CPU. If either is NaN, the result means nothing."""
