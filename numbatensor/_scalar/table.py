"""The op table. A row is all there is to an elementwise op: its function, method, operator,
in-place form, kernels and fused form are derived from it.
"""

import operator
from functools import cache, partial

from .._core import dtypes
from .._core.dtypes import dtype
from . import rules
from .library import arithmetic, complexes, exponential, intrinsics, parts, trigonometric
from .library.intrinsics import Scalar
from .op import Op, Shortcut, TypedOp
from .rules import Signature, common, floating, logical, predicate

ANY, FLOATS = dtypes.ALL, dtypes.FLOATS
BITS = (dtypes.bool_, *dtypes.INTEGERS, *dtypes.WIDE_UNSIGNED)
REAL = (*BITS, *FLOATS)
INEXACT = (*FLOATS, *dtypes.COMPLEXES)
NUMBERS = (*dtypes.INTEGERS, *INEXACT)
REAL_NUMBERS = (*dtypes.INTEGERS, *FLOATS)
WIDE_FLOATS = (dtypes.float32, dtypes.float64)


def _analytic(
    name: str, real: Scalar, complex: Scalar | None, summary: str, quick: Scalar | None = None
) -> Op:
    """A function of one real or complex number, for which integers become floats."""
    shortcut = Shortcut(trigonometric.is_moderate, quick) if quick else None
    return Op(name, 1, real, floating, INEXACT if complex else FLOATS, summary,
              for_complex=complex, shortcut=shortcut, is_long=True)  # fmt: skip


def _rounding(name: str, function: Scalar, how: str) -> Op:
    return Op(name, 1, function, common, REAL_NUMBERS, f"`input`, rounded {how}.",
              for_integers=arithmetic.identity, exact_out=True)  # fmt: skip


def _of_remainder(quick: Scalar) -> Shortcut:
    return Shortcut(arithmetic.has_small_quotient, quick)


def _of_small(quick: Scalar) -> Shortcut:
    return Shortcut(arithmetic.are_small, quick)


_multiplied, _divided = rules.keeping_factor(common), rules.keeping_factor(floating)

# fmt: off
COPY = Op("copy", 1, arithmetic.identity, common, ANY, "The input, in the output's dtype.")
WHERE = Op("where", 3, arithmetic.select, rules.selection, ANY, numbers_must_fit=True,
           exact_out=True)

# Arithmetic
NEG = Op("neg", 1, operator.neg, common, NUMBERS, "`-input`.", refuses_masks=True, exact_out=True,
         common=True)
ADD = Op("add", 2, operator.add, common, ANY, "`input + other`.", common=True)
SUB = Op("sub", 2, operator.sub, common, NUMBERS, "`input - other`.", refuses_masks=True,
         common=True)
MUL = Op("mul", 2, operator.mul, _multiplied, ANY, "`input * other`.", common=True)
DIV = Op("div", 2, operator.truediv, _divided, ANY, "`input / other`.",
         for_complex=complexes.divide, common=True)
ADD_SCALED = Op("add_scaled", 3, arithmetic.add_scaled, rules.scaled, ANY, called="add",
                common=True)
TRUNC_DIVIDE = Op("trunc_divide", 2, arithmetic.trunc_divide, _multiplied, REAL_NUMBERS,
                  for_integers=arithmetic.trunc_divide_integers, divides=True, called="div",
                  integer_shortcut=_of_small(arithmetic.quick_trunc_divide_integers), common=True)
FLOOR_DIVIDE = Op("floor_divide", 2, arithmetic.floor_divide, _multiplied, REAL_NUMBERS,
                  "`input / other`, rounded down.", for_integers=arithmetic.floor_divide_integers,
                  shortcut=_of_remainder(arithmetic.quick_floor_divide), divides=True, common=True,
                  integer_shortcut=_of_small(arithmetic.quick_floor_divide_integers))
REMAINDER = Op("remainder", 2, arithmetic.remainder, common, REAL_NUMBERS,
               "`input % other`, with the sign of `other`.", divides=True,
               for_integers=arithmetic.remainder_of_integers,
               shortcut=_of_remainder(arithmetic.quick_remainder),
               integer_shortcut=_of_small(arithmetic.quick_remainder_of_integers))
FMOD = Op("fmod", 2, arithmetic.fmod, common, REAL_NUMBERS,
          "The remainder of `input / other`, with the sign of `input`.", divides=True,
          for_integers=arithmetic.fmod_of_integers, shortcut=_of_remainder(arithmetic.quick_fmod))
POW = Op("pow", 2, exponential.power, common, NUMBERS, for_integers=arithmetic.power_of_integers,
         for_doubles=intrinsics.library_pow, for_complex=complexes.power, calls=True,
         is_long=True)
SQUARE = Op("square", 1, arithmetic.square, rules.counting, NUMBERS, "`input * input`.")
CUBE = Op("cube", 1, arithmetic.cube, common, NUMBERS, called="pow")
ABS = Op("abs", 1, abs, rules.magnitude, NUMBERS, "The absolute value.",
         for_complex=complexes.magnitude, common=True)
SIGN = Op("sign", 1, arithmetic.sign, common, REAL, "-1, 0 or 1; NaN gives 0.", exact_out=True)
ADDCMUL = Op("addcmul", 4, arithmetic.add_product, rules.finely_scaled, NUMBERS)
ADDCDIV = Op("addcdiv", 4, arithmetic.add_quotient, rules.finely_scaled, INEXACT,
             for_complex=complexes.add_quotient)
LERP = Op("lerp", 3, arithmetic.lerp, rules.finely_scaled, INEXACT)
LERP_EACH = Op("lerp_each", 3, arithmetic.lerp, common, INEXACT, called="lerp")
HYPOT = Op("hypot", 2, arithmetic.hypot, common, FLOATS,
           "`sqrt(input**2 + other**2)`, without overflow.", for_doubles=arithmetic.hypot_double,
           shortcut=Shortcut(arithmetic.are_moderate, arithmetic.hypot_of_moderate))

# Rounding and limits
FLOOR, CEIL = _rounding("floor", intrinsics.floor, "down"), _rounding("ceil", intrinsics.ceil, "up")
TRUNC = _rounding("trunc", intrinsics.trunc, "toward zero")
ROUND = _rounding("round", intrinsics.rint, "to the nearest, and ties to even")
ROUND_TO_FRACTION = Op("round_to_fraction", 2, arithmetic.round_to_fraction, rules.finely_scaled,
                       FLOATS, called="round")
ROUND_TO_MULTIPLE = Op("round_to_multiple", 2, arithmetic.round_to_multiple, rules.finely_scaled,
                       FLOATS, called="round")
FRAC = Op("frac", 1, arithmetic.frac, common, FLOATS, "`input - trunc(input)`.", exact_out=True)
MAXIMUM = Op("maximum", 2, arithmetic.maximum, common, REAL,
             "The larger of each pair, or NaN if either is.", numbers_must_fit=True, common=True)
MINIMUM = Op("minimum", 2, arithmetic.minimum, common, REAL,
             "The smaller of each pair, or NaN if either is.", numbers_must_fit=True, common=True)
CLAMP = Op("clamp", 3, arithmetic.clamp, common, REAL, numbers_must_fit=True)
CLAMP_BETWEEN = Op("clamp_between", 3, arithmetic.clamp_between, common, REAL, called="clamp",
                   numbers_must_fit=True, common=True)
RELU = Op("relu", 1, arithmetic.relu, common, REAL_NUMBERS, "`input`, or 0 where that is negative.")
NAN_TO_NUM = Op("nan_to_num", 4, arithmetic.nan_to_num, rules.first, INEXACT,
                for_complex=complexes.nan_to_num)

# Comparisons and tests
EQ = Op("eq", 2, operator.eq, predicate, ANY, "`input == other`.", common=True)
NE = Op("ne", 2, operator.ne, predicate, ANY, "`input != other`.", common=True)
LT = Op("lt", 2, operator.lt, predicate, REAL, "`input < other`.", common=True)
LE = Op("le", 2, operator.le, predicate, REAL, "`input <= other`.", common=True)
GT = Op("gt", 2, operator.gt, predicate, REAL, "`input > other`.", common=True)
GE = Op("ge", 2, operator.ge, predicate, REAL, "`input >= other`.", common=True)
ISNAN = Op("isnan", 1, arithmetic.is_nan, predicate, ANY, "Whether each element is NaN.")
ISINF = Op("isinf", 1, arithmetic.is_inf, predicate, ANY, "Whether each element is infinite.",
           for_integers=arithmetic.is_nan)
ISFINITE = Op("isfinite", 1, arithmetic.is_finite, predicate, ANY,
              "Whether each element is neither infinite nor NaN.")
ISCLOSE = Op("isclose", 5, arithmetic.is_close, rules.tolerant, INEXACT)

# Logic and bits
LOGICAL_NOT = Op("logical_not", 1, operator.not_, logical, ANY, "Whether each element is zero.",
                 common=True)
LOGICAL_AND = Op("logical_and", 2, operator.and_, logical, ANY, "Whether both are not zero.",
                 common=True)
LOGICAL_OR = Op("logical_or", 2, operator.or_, logical, ANY, "Whether either is not zero.",
                common=True)
LOGICAL_XOR = Op("logical_xor", 2, operator.xor, logical, ANY, "Whether just one is not zero.")
BITWISE_NOT = Op("bitwise_not", 1, operator.invert, common, BITS, "`~input`.", exact_out=True,
                 common=True)
BITWISE_AND = Op("bitwise_and", 2, operator.and_, common, BITS, "`input & other`.", common=True)
BITWISE_OR = Op("bitwise_or", 2, operator.or_, common, BITS, "`input | other`.", common=True)
BITWISE_XOR = Op("bitwise_xor", 2, operator.xor, common, BITS, "`input ^ other`.")
LEFT_SHIFT = Op("bitwise_left_shift", 2, intrinsics.shift_left, common, dtypes.INTEGERS,
                "`input << other`.")
RIGHT_SHIFT = Op("bitwise_right_shift", 2, intrinsics.shift_right, common, dtypes.INTEGERS,
                 "`input >> other`.")

# Analytic functions
SQRT = _analytic("sqrt", intrinsics.sqrt, complexes.sqrt, "The square root.")
RSQRT = _analytic("rsqrt", arithmetic.rsqrt, complexes.rsqrt, "`1 / sqrt(input)`.")
RECIPROCAL = _analytic("reciprocal", arithmetic.reciprocal, complexes.reciprocal, "`1 / input`.")
EXP = _analytic("exp", exponential.exp, complexes.exp, "The exponential.")
EXP2 = _analytic("exp2", exponential.exp2, complexes.exp2, "`2 ** input`.")
EXPM1 = _analytic("expm1", exponential.expm1, complexes.expm1, "`exp(input) - 1`, accurate near 0.")
LOG = _analytic("log", exponential.log, complexes.log, "The natural logarithm.")
LOG2 = _analytic("log2", exponential.log2, complexes.log2, "The logarithm to base 2.")
LOG10 = _analytic("log10", exponential.log10, complexes.log10, "The logarithm to base 10.")
LOG1P = _analytic("log1p", exponential.log1p, complexes.log1p, "`log(1 + input)`, accurate near 0.")
SIN = _analytic("sin", trigonometric.sin, complexes.sin, "The sine.", trigonometric.quick_sin)
COS = _analytic("cos", trigonometric.cos, complexes.cos, "The cosine.", trigonometric.quick_cos)
TAN = _analytic("tan", trigonometric.tan, complexes.tan, "The tangent.", trigonometric.quick_tan)
ASIN = _analytic("asin", trigonometric.asin, complexes.asin, "The inverse sine.")
ACOS = _analytic("acos", trigonometric.acos, complexes.acos, "The inverse cosine.")
ATAN = _analytic("atan", trigonometric.atan, complexes.atan, "The inverse tangent.")
SINH = _analytic("sinh", exponential.sinh, complexes.sinh, "The hyperbolic sine.")
COSH = _analytic("cosh", exponential.cosh, complexes.cosh, "The hyperbolic cosine.")
TANH = _analytic("tanh", exponential.tanh, complexes.tanh, "The hyperbolic tangent.")
SIGMOID = _analytic("sigmoid", exponential.sigmoid, complexes.sigmoid, "`1 / (1 + exp(-input))`.")
ERF = _analytic("erf", exponential.erf, None, "The error function.")
ATAN2 = Op("atan2", 2, trigonometric.atan2, floating, FLOATS,
           "The angle of the point at x = `other` and y = `input`.", is_long=True)
GELU = Op("gelu", 1, exponential.gelu, common, FLOATS, is_long=True)
GELU_BY_TANH = Op("gelu_by_tanh", 1, exponential.gelu_by_tanh, common, FLOATS, called="gelu",
                  is_long=True)
SILU = Op("silu", 1, exponential.silu, common, INEXACT, for_complex=complexes.silu, is_long=True)

# Complex numbers
ANGLE = Op("angle", 1, trigonometric.angle, rules.floating_magnitude, INEXACT,
           "The angle from the positive real axis.", for_complex=complexes.angle)
CONJ = Op("conj", 1, complexes.conjugate, common, dtypes.COMPLEXES)
COMPLEX = Op("complex", 2, complexes.compose, rules.pairing, FLOATS, exact_out=True)
POLAR = Op("polar", 2, complexes.polar, rules.pairing, WIDE_FLOATS, exact_out=True)

# Steps of larger operations
_step = partial(Op, is_step=True)
SQUARED_SIZE = _step("squared_size", 1, parts.squared_size, rules.fine_magnitude, INEXACT)
SQUARED_DISTANCE = _step("squared_distance", 2, parts.squared_distance, rules.fine_magnitude,
                         INEXACT)
EXP_OF_DIFFERENCE = _step("exp_of_difference", 2, parts.exp_of_difference, rules.fine, INEXACT,
                          for_complex=complexes.exp_of_difference, is_long=True)
STANDARDISE = _step("standardise", 5, parts.standardise, rules.fine, FLOATS, called="layer_norm")
ADD_OFFSET = _step("add_offset", 4, parts.add_offset, rules.wide_integer, (dtypes.int64,),
                   common=True)
DIGIT = _step("digit", 3, parts.digit, rules.wide_integer, (dtypes.int64,), common=True,
              integer_shortcut=Shortcut(parts.has_small_digit, parts.small_digit))
SORT_KEY = _step("sort_key", 3, parts.sort_key, rules.keying, (dtypes.int64,))
FLOAT_SORT_KEY = _step("float_sort_key", 3, parts.float_sort_key, rules.keying, (dtypes.int64,))
# fmt: on


@cache
def typed_copy(to: dtype, source: dtype) -> TypedOp:
    return TypedOp(COPY, Signature(to, (source,)), (to, source))
