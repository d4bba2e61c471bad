"""Rounding, and holding values within limits."""

import math
from typing import NamedTuple

from ..._core.dtypes import FLOAT8, Category
from ..._core.limits import finfo
from ..._core.numbers import NUMBER_TYPES
from ..._dispatch.copying import clone_of
from ..._dispatch.elementwise import apply, apply_all
from ..._dispatch.outputs import copy_to_out
from ..._primitives.errors import UnsupportedDtype
from ..._scalar import rules
from ..._scalar.library import arithmetic, complexes, intrinsics, special
from ..._scalar.library.intrinsics import Scalar
from ..._scalar.op import Op
from ..._scalar.rules import common
from ..._scalar.table import FLOATS, INEXACT, REAL, REAL_NUMBERS, WIDE_FLOATS
from ..._tensor.tensor import Tensor
from ..arguments import Operand, Real
from ..declaration import function, op
from ..results import named


def _rounding(name: str, function: Scalar, how: str) -> Op:
    return Op(name, 1, function, common, REAL_NUMBERS, f"`input`, rounded {how}.",
              for_integers=arithmetic.identity, exact_out=True)  # fmt: skip


# fmt: off
FLOOR = op(_rounding("floor", intrinsics.floor, "down"), inplace="function")
CEIL = op(_rounding("ceil", intrinsics.ceil, "up"), inplace="function")
TRUNC = op(_rounding("trunc", intrinsics.trunc, "toward zero"), inplace="function", aliases="fix")
FRAC = op(Op("frac", 1, arithmetic.frac, common, FLOATS, "`input - trunc(input)`.", exact_out=True),
          inplace="function")
MAXIMUM = op(Op("maximum", 2, arithmetic.maximum, common, REAL,
                "The larger of each pair, or NaN if either is.", numbers_must_fit=True,
                common=True), numbers="none")
MINIMUM = op(Op("minimum", 2, arithmetic.minimum, common, REAL,
                "The smaller of each pair, or NaN if either is.", numbers_must_fit=True,
                common=True), numbers="none")
FMAX = op(Op("fmax", 2, arithmetic.fmax, common, REAL, "`maximum`, but a NaN gives way."),
          numbers="none")
FMIN = op(Op("fmin", 2, arithmetic.fmin, common, REAL, "`minimum`, but a NaN gives way."),
          numbers="none")
RELU = op(Op("relu", 1, arithmetic.relu, common, REAL_NUMBERS,
             "`input`, or 0 where that is negative."), inplace="function")

_ROUND = _rounding("round", intrinsics.rint, "to the nearest")
_TO_FRACTION = Op("round_to_fraction", 2, arithmetic.round_to_fraction, rules.finely_scaled, FLOATS,
                  called="round")
_TO_MULTIPLE = Op("round_to_multiple", 2, arithmetic.round_to_multiple, rules.finely_scaled, FLOATS,
                  called="round")
_CLAMP = Op("clamp", 3, arithmetic.clamp, common, REAL, numbers_must_fit=True)
_CLAMP_BETWEEN = Op("clamp_between", 3, arithmetic.clamp_between, common, REAL, called="clamp",
                    numbers_must_fit=True, common=True)
_NAN_TO_NUM = Op("nan_to_num", 4, arithmetic.nan_to_num, rules.first, INEXACT,
                 for_complex=complexes.nan_to_num)
_TO_FINITE = Op("to_finite", 1, arithmetic.to_finite, common, WIDE_FLOATS, called="nan_to_num")
_MANTISSA = Op("mantissa", 1, special.mantissa, common, FLOATS, called="frexp")
_EXPONENT = Op("exponent", 1, special.exponent, rules.exponent, FLOATS, called="frexp")
_LARGEST = {of: finfo(of).max for of in (*INEXACT, *FLOAT8)}
# fmt: on


@function(namespace="special")
@op(inplace="function")
def round(input: Tensor, *, decimals: int = 0, out: Tensor | None = None) -> Tensor:
    """`input`, rounded to so many decimal places, and ties to even."""
    if not decimals:
        return apply(_ROUND, out, input)
    return apply(_TO_FRACTION if decimals > 0 else _TO_MULTIPLE, out, input, 10.0 ** abs(decimals))


@op(inplace="function", aliases="clip")
def clamp(
    input: Tensor,
    min: Operand | None = None,
    max: Operand | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """`input`, held between two limits, of which one may be missing. `max` has the last word."""
    if max is None:
        if min is None:
            raise RuntimeError("clamp(): At least one of 'min' or 'max' must not be None")
        return apply(MAXIMUM, out, input, min)
    if min is None:
        return apply(MINIMUM, out, input, max)
    plain = type(min) in NUMBER_TYPES and type(max) in NUMBER_TYPES and min == min and max == max
    return apply(_CLAMP_BETWEEN if plain else _CLAMP, out, input, min, max)


@op(inplace="function")
def clamp_min(input: Tensor, min: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input`, raised to a limit."""
    return clamp(input, min, None, out=out)


@op(inplace="function")
def clamp_max(input: Tensor, max: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input`, lowered to a limit."""
    return clamp(input, None, max, out=out)


@op(inplace="function")
def nan_to_num(
    input: Tensor,
    nan: Real | None = 0.0,
    posinf: Real | None = None,
    neginf: Real | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """Replace NaN and the infinities: by default with 0 and the dtype's finite limits."""
    if input._type.dtype._category < Category.FLOAT:
        return copy_to_out("nan_to_num", clone_of(input), out)
    is_usual = posinf is neginf is None and nan == 0 and math.copysign(1, nan) > 0
    if is_usual and input._type.dtype in WIDE_FLOATS:
        return apply(_TO_FINITE, out, input)
    largest = _LARGEST[input._type.dtype]
    limits = largest if posinf is None else posinf, -largest if neginf is None else neginf
    return apply_all(_NAN_TO_NUM, out, input, 0.0 if nan is None else nan, *limits)


class Split(NamedTuple):
    mantissa: Tensor
    exponent: Tensor


_Frexp = named(Split, "frexp")


@op(out="copy")
def frexp(input: Tensor) -> Split:
    """Each element as a mantissa, of a size from 0.5 up to 1, and an int32 power of two."""
    if input.dtype not in FLOATS:
        raise UnsupportedDtype(f"frexp() is not implemented for {input.dtype}; use .float()")
    return _Frexp(apply(_MANTISSA, None, input), apply(_EXPONENT, None, input))
