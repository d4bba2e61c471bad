"""Elementwise functions of one tensor."""

from .._core import dtypes
from .._core.arguments import integer
from .._core.limits import finfo
from .._dispatch.copying import clone
from .._dispatch.derive import in_place, unary, unary_in_place
from .._dispatch.elementwise import apply, apply_out
from .._dispatch.results import copy_to_out
from .._scalar import table
from .._tensor.tensor import Tensor, check_tensor
from .factories import number

# fmt: off
__all__ = [
    "abs", "abs_", "acos", "acos_", "angle", "asin", "asin_", "atan", "atan_", "bitwise_not",
    "ceil", "ceil_", "conj", "cos", "cos_", "cosh", "cosh_", "erf", "erf_", "exp", "exp2", "exp2_",
    "exp_", "expm1", "expm1_", "floor", "floor_", "frac", "frac_", "isfinite", "isinf", "isnan",
    "log", "log1p", "log1p_", "log2", "log2_", "log10", "log10_", "log_", "logical_not",
    "nan_to_num", "nan_to_num_", "neg", "neg_", "reciprocal", "reciprocal_", "relu", "relu_",
    "round", "round_", "rsqrt", "rsqrt_", "sigmoid", "sigmoid_", "sign", "sin", "sin_", "sinh",
    "sinh_", "sqrt", "sqrt_", "square", "square_", "tan", "tan_", "tanh", "tanh_", "trunc",
    "trunc_",
]
# fmt: on

abs, abs_ = unary(table.ABS), unary_in_place(table.ABS)
neg, neg_ = unary(table.NEG), unary_in_place(table.NEG)
sign, sign_ = unary(table.SIGN), unary_in_place(table.SIGN)
square, square_ = unary(table.SQUARE), unary_in_place(table.SQUARE)
sqrt, sqrt_ = unary(table.SQRT), unary_in_place(table.SQRT)
rsqrt, rsqrt_ = unary(table.RSQRT), unary_in_place(table.RSQRT)
reciprocal, reciprocal_ = unary(table.RECIPROCAL), unary_in_place(table.RECIPROCAL)
exp, exp_ = unary(table.EXP), unary_in_place(table.EXP)
exp2, exp2_ = unary(table.EXP2), unary_in_place(table.EXP2)
expm1, expm1_ = unary(table.EXPM1), unary_in_place(table.EXPM1)
log, log_ = unary(table.LOG), unary_in_place(table.LOG)
log2, log2_ = unary(table.LOG2), unary_in_place(table.LOG2)
log10, log10_ = unary(table.LOG10), unary_in_place(table.LOG10)
log1p, log1p_ = unary(table.LOG1P), unary_in_place(table.LOG1P)
sin, sin_ = unary(table.SIN), unary_in_place(table.SIN)
cos, cos_ = unary(table.COS), unary_in_place(table.COS)
tan, tan_ = unary(table.TAN), unary_in_place(table.TAN)
asin, asin_ = unary(table.ASIN), unary_in_place(table.ASIN)
acos, acos_ = unary(table.ACOS), unary_in_place(table.ACOS)
atan, atan_ = unary(table.ATAN), unary_in_place(table.ATAN)
sinh, sinh_ = unary(table.SINH), unary_in_place(table.SINH)
cosh, cosh_ = unary(table.COSH), unary_in_place(table.COSH)
tanh, tanh_ = unary(table.TANH), unary_in_place(table.TANH)
sigmoid, sigmoid_ = unary(table.SIGMOID), unary_in_place(table.SIGMOID)
erf, erf_ = unary(table.ERF), unary_in_place(table.ERF)
relu, relu_ = unary(table.RELU), unary_in_place(table.RELU)
floor, floor_ = unary(table.FLOOR), unary_in_place(table.FLOOR)
ceil, ceil_ = unary(table.CEIL), unary_in_place(table.CEIL)
trunc, trunc_ = unary(table.TRUNC), unary_in_place(table.TRUNC)
frac, frac_ = unary(table.FRAC), unary_in_place(table.FRAC)
logical_not, logical_not_ = unary(table.LOGICAL_NOT), unary_in_place(table.LOGICAL_NOT)
bitwise_not, bitwise_not_ = unary(table.BITWISE_NOT), unary_in_place(table.BITWISE_NOT)
isnan, isinf, isfinite = unary(table.ISNAN), unary(table.ISINF), unary(table.ISFINITE)
angle = unary(table.ANGLE)
_to_whole = unary(table.ROUND)


def round(input: Tensor, *, decimals: int = 0, out: Tensor | None = None) -> Tensor:
    """`input`, rounded to so many decimal places, and ties to even."""
    places = integer(decimals, "round")
    if not places:
        return _to_whole(input, out=out)
    if places > 0:
        return apply_out(table.ROUND_TO_FRACTION, out, check_tensor(input, "round"), 10.0**places)
    return apply_out(table.ROUND_TO_MULTIPLE, out, check_tensor(input, "round"), 10.0**-places)


round_ = in_place(round)


def nan_to_num(
    input: Tensor,
    nan: float | None = 0.0,
    posinf: float | None = None,
    neginf: float | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """Replace NaN and the infinities: by default with 0 and the dtype's finite limits."""
    of = check_tensor(input, "nan_to_num").dtype
    if of._category < dtypes.Category.FLOAT:
        return copy_to_out("nan_to_num", clone(input), out)
    given, usual = (nan, posinf, neginf), (0.0, finfo(of).max, finfo(of).min)
    values = [b if a is None else float(number("nan_to_num", a).real) for a, b in zip(given, usual)]
    return apply_out(table.NAN_TO_NUM, out, input, *values)


nan_to_num_ = in_place(nan_to_num)


def conj(input: Tensor) -> Tensor:
    """The complex conjugate, as a copy; a real tensor is returned as it is."""
    return apply(table.CONJ, input) if check_tensor(input, "conj").dtype.is_complex else input
