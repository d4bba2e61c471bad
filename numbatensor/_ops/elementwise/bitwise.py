"""Logic, on whole elements and on their bits."""

import operator

from ..._core import dtypes
from ..._scalar.library import intrinsics
from ..._scalar.op import Op
from ..._scalar.rules import common, logical
from ..._scalar.table import ANY, BITS
from ..declaration import op

# fmt: off
LOGICAL_NOT = op(Op("logical_not", 1, operator.not_, logical, ANY, "Whether each element is zero.",
                    common=True), inplace="method")
LOGICAL_AND = op(Op("logical_and", 2, operator.and_, logical, ANY, "Whether both are not zero.",
                    common=True), inplace="method", numbers="none")
LOGICAL_OR = op(Op("logical_or", 2, operator.or_, logical, ANY, "Whether either is not zero.",
                   common=True), inplace="method", numbers="none")
LOGICAL_XOR = op(Op("logical_xor", 2, operator.xor, logical, ANY, "Whether just one is not zero."),
                 inplace="method", numbers="none")
BITWISE_NOT = op(Op("bitwise_not", 1, operator.invert, common, BITS, "`~input`.", exact_out=True,
                    common=True), inplace="method", operator="invert")
BITWISE_AND = op(Op("bitwise_and", 2, operator.and_, common, BITS, "`input & other`.",
                    needs_tensor=True, common=True), inplace="method", operator="and")
BITWISE_OR = op(Op("bitwise_or", 2, operator.or_, common, BITS, "`input | other`.",
                   needs_tensor=True, common=True), inplace="method", operator="or")
BITWISE_XOR = op(Op("bitwise_xor", 2, operator.xor, common, BITS, "`input ^ other`.",
                    needs_tensor=True), inplace="method", operator="xor")
LEFT_SHIFT = op(Op("bitwise_left_shift", 2, intrinsics.shift_left, common, dtypes.INTEGERS,
                   "`input << other`.", needs_tensor=True), inplace="method", operator="lshift")
RIGHT_SHIFT = op(Op("bitwise_right_shift", 2, intrinsics.shift_right, common, dtypes.INTEGERS,
                    "`input >> other`.", needs_tensor=True), inplace="method", operator="rshift")
# fmt: on
