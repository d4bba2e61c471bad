"""The elementwise ops that the lower layers run by themselves. The others are in `_ops`."""

from functools import cache

from .._core import dtypes
from .._core.dtypes import dtype
from . import rules
from .library import arithmetic, parts
from .op import Op, TypedOp
from .rules import Signature

STORED, ANY, FLOATS = dtypes.ALL, dtypes.ARITHMETIC, dtypes.FLOATS
BITS = (dtypes.bool_, *dtypes.INTEGERS, *dtypes.WIDE_UNSIGNED)
REAL = (*BITS, *FLOATS)
INEXACT = (*FLOATS, *dtypes.COMPLEXES)
NUMBERS = (*dtypes.INTEGERS, *INEXACT)
REAL_NUMBERS = (*dtypes.INTEGERS, *FLOATS)
WIDE_FLOATS = (dtypes.float32, dtypes.float64)

# fmt: off
COPY = Op("copy", 1, arithmetic.identity, rules.common, STORED, "The input, in the output's dtype.")
WHERE = Op("where", 3, arithmetic.select, rules.selection, STORED, numbers_must_fit=True,
           exact_out=True)
SQUARED_SIZE = Op("squared_size", 1, parts.wide_squared_size, rules.double_magnitude, INEXACT,
                  is_step=True)
SQUARED_DISTANCE = Op("squared_distance", 2, parts.squared_distance, rules.fine_magnitude, INEXACT,
                      is_step=True)
ADD_OFFSET = Op("add_offset", 4, parts.add_offset, rules.wide_integer, (dtypes.int64,),
                is_step=True, common=True)
# fmt: on


@cache
def typed_copy(to: dtype, source: dtype) -> TypedOp:
    return TypedOp(COPY, Signature(to, (source,)), (to, source))
