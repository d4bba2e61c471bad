"""Comparisons, and tests of each element."""

import math
import operator

from ..._core.arguments import type_name
from ..._core.dtypes import bool_
from ..._core.dtypes import dtype as DType
from ..._core.layout import row_major
from ..._core.tensor_types import same_device, same_dtype
from ..._dispatch.elementwise import apply_all, as_operand
from ..._dispatch.masks import all_nonzero
from ..._scalar import rules
from ..._scalar.library import arithmetic
from ..._scalar.op import Op
from ..._scalar.rules import predicate
from ..._scalar.table import ANY, INEXACT, REAL, STORED
from ..._tensor.tensor import Tensor
from ..arguments import Operand, Real
from ..creation.factories import filled
from ..declaration import method, op


def _comparison(name: str, symbol: str, of: tuple[DType, ...], aliases: str = "") -> Op:
    row = Op(
        name, 2, getattr(operator, name), predicate, of, f"`input {symbol} other`.", common=True
    )
    return op(row, inplace="method", operator=name, aliases=aliases)


EQ, NE = _comparison("eq", "==", STORED), _comparison("ne", "!=", STORED, "not_equal")
LT, LE = _comparison("lt", "<", REAL, "less"), _comparison("le", "<=", REAL, "less_equal")
GT, GE = _comparison("gt", ">", REAL, "greater"), _comparison("ge", ">=", REAL, "greater_equal")

# fmt: off
ISNAN = op(Op("isnan", 1, arithmetic.is_nan, predicate, STORED, "Whether each element is NaN."))
ISINF = op(Op("isinf", 1, arithmetic.is_inf, predicate, ANY, "Whether each element is infinite.",
              for_integers=arithmetic.is_nan))
ISFINITE = op(Op("isfinite", 1, arithmetic.is_finite, predicate, ANY,
                 "Whether each element is neither infinite nor NaN."))
ISPOSINF = op(Op("isposinf", 1, lambda a: a == math.inf, predicate, REAL,
                 "Whether each element is positive infinity.", exact_out=True))
ISNEGINF = op(Op("isneginf", 1, lambda a: a == -math.inf, predicate, REAL,
                 "Whether each element is negative infinity.", exact_out=True))
SIGNBIT = op(Op("signbit", 1, arithmetic.has_sign_bit, predicate, REAL,
                "Whether each element has a minus sign, as -0.0 does.",
                for_integers=lambda a: a < 0, exact_out=True))
# fmt: on
_ISCLOSE = Op("isclose", 5, arithmetic.is_close, rules.tolerant, INEXACT)


@op
def isreal(input: Tensor) -> Tensor:
    """Whether each element's imaginary part is zero."""
    if input._type.dtype.is_complex:
        return input.imag == 0
    return filled("isreal", row_major(input._layout.shape), input._type.siblings[bool_], 1)


@op
def equal(input: Tensor, other: Tensor) -> bool:
    """Whether two tensors have the same shape and the same values."""
    same_device("equal", (input._type, other._type))
    return input._layout.shape == other._layout.shape and all_nonzero(input == other)


@method
def __contains__(self: Tensor, element: Operand) -> bool:
    if as_operand(element) is None:
        raise RuntimeError(f"`in` expects a Tensor or a number, got {type_name(element)}")
    return not all_nonzero(self != element)


@op
def isclose(
    input: Tensor, other: Tensor, rtol: Real = 1e-05, atol: Real = 1e-08, equal_nan: bool = False
) -> Tensor:
    """Whether `|input - other| <= atol + rtol * |other|`, or the two are equal."""
    same_dtype("isclose", input._type, other._type)
    if not (rtol >= 0 and atol >= 0):
        raise RuntimeError(f"isclose(): rtol and atol must not be negative, got {rtol} and {atol}")
    return apply_all(_ISCLOSE, None, input, other, rtol, atol, float(bool(equal_nan)))


@op
def allclose(
    input: Tensor, other: Tensor, rtol: Real = 1e-05, atol: Real = 1e-08, equal_nan: bool = False
) -> bool:
    """Whether `isclose` holds everywhere."""
    return all_nonzero(isclose(input, other, rtol, atol, equal_nan))
