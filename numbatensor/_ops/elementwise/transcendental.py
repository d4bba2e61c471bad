"""Roots, exponentials, logarithms and trigonometry."""

import math

from ..._scalar.library import (
    arithmetic,
    complexes,
    exponential,
    intrinsics,
    special,
    trigonometric,
)
from ..._scalar.library import complex_elementary as elementary
from ..._scalar.library.intrinsics import Scalar
from ..._scalar.op import Op, Shortcut
from ..._scalar.rules import floating
from ..._scalar.table import FLOATS, INEXACT
from ..declaration import op

_INVERSES = "asin", "acos", "atan", "asinh", "acosh", "atanh"


def _analytic(
    name: str, real: Scalar, complex: Scalar | None, summary: str, quick: Scalar | None = None
) -> Op:
    """A function of one real or complex number, for which integers become floats."""
    shortcut = Shortcut(trigonometric.is_moderate, quick) if quick else None
    row = Op(name, 1, real, floating, INEXACT if complex else FLOATS, summary,
             for_complex=complex, shortcut=shortcut, is_long=True)  # fmt: skip
    return op(row, inplace="function", aliases=f"arc{name[1:]}" if name in _INVERSES else "")


SQRT = _analytic("sqrt", intrinsics.sqrt, elementary.sqrt, "The square root.")
RSQRT = _analytic("rsqrt", arithmetic.rsqrt, complexes.rsqrt, "`1 / sqrt(input)`.")
RECIPROCAL = _analytic("reciprocal", arithmetic.reciprocal, complexes.reciprocal, "`1 / input`.")
EXP = _analytic("exp", exponential.exp, elementary.exp, "The exponential.")
EXP2 = _analytic("exp2", exponential.exp2, complexes.exp2, "`2 ** input`.")
EXPM1 = _analytic("expm1", exponential.expm1, complexes.expm1, "`exp(input) - 1`, accurate near 0.")
LOG = _analytic("log", exponential.log, elementary.log, "The natural logarithm.")
LOG2 = _analytic("log2", exponential.log2, complexes.log2, "The logarithm to base 2.")
LOG10 = _analytic("log10", exponential.log10, complexes.log10, "The logarithm to base 10.")
LOG1P = _analytic("log1p", exponential.log1p, complexes.log1p, "`log(1 + input)`, accurate near 0.")
SIN = _analytic("sin", trigonometric.sin, elementary.sin, "The sine.", trigonometric.quick_sin)
COS = _analytic("cos", trigonometric.cos, elementary.cos, "The cosine.", trigonometric.quick_cos)
TAN = _analytic("tan", trigonometric.tan, elementary.tan, "The tangent.", trigonometric.quick_tan)
ASIN = _analytic("asin", trigonometric.asin, elementary.asin, "The inverse sine.")
ACOS = _analytic("acos", trigonometric.acos, elementary.acos, "The inverse cosine.")
ATAN = _analytic("atan", trigonometric.atan, elementary.atan, "The inverse tangent.")
SINH = _analytic("sinh", exponential.sinh, elementary.sinh, "The hyperbolic sine.")
COSH = _analytic("cosh", exponential.cosh, elementary.cosh, "The hyperbolic cosine.")
TANH = _analytic("tanh", exponential.tanh, elementary.tanh, "The hyperbolic tangent.")
ASINH = _analytic("asinh", special.asinh, elementary.asinh, "The inverse hyperbolic sine.")
ACOSH = _analytic("acosh", special.acosh, elementary.acosh, "The inverse hyperbolic cosine.")
ATANH = _analytic("atanh", special.atanh, elementary.atanh, "The inverse hyperbolic tangent.")
DEG2RAD = _analytic("deg2rad", lambda a: a * type(a)(math.pi / 180), None, "Degrees as radians.")
RAD2DEG = _analytic("rad2deg", lambda a: a * type(a)(180 / math.pi), None, "Radians as degrees.")
SIGMOID = _analytic("sigmoid", exponential.sigmoid, complexes.sigmoid, "`1 / (1 + exp(-input))`.")
ERF = _analytic("erf", exponential.erf, None, "The error function.")
ATAN2 = op(Op("atan2", 2, trigonometric.atan2, floating, FLOATS,
              "The angle of the point at x = `other` and y = `input`.", is_long=True),
           inplace="method", numbers="none", aliases="arctan2")  # fmt: skip
