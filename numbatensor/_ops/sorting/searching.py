"""Look values up and count them."""

import math
from typing import Any

from ..._core import dtypes
from ..._core.dtypes import dtype as DType
from ..._core.layout import row_major
from ..._core.limits import finfo, iinfo
from ..._core.numbers import Number
from ..._dispatch.copying import cast, in_rows
from ..._dispatch.host import number
from ..._dispatch.ordering import integer_range, searched, tallied
from ..._dispatch.reducing import reduced
from ..._primitives.errors import UnsupportedDtype, refuse_float8
from ..._primitives.indexing.scatter import ScatterSlices
from ..._primitives.reduction import Reducer
from ..._scalar.reductions import MAX
from ..._tensor.tensor import Tensor, check_tensor
from ..._tensor.types import HOST
from ..creation.data import as_tensor
from ..creation.factories import filled
from ..declaration import function, op
from ..elementwise.arithmetic import ADD, result_type
from ..elementwise.comparison import EQ
from ..indexing.scatter import put
from .ordering import as_keys, check_ordered, sort

_FEW = 16
"""With no more to look for, comparing with each is quicker than sorting."""
_ANY_EQUAL = Reducer("any", MAX, lambda _: dtypes.bool_, prologue=EQ, of_masks=True)


def _holds(of: DType, operand: Tensor | Number) -> bool:
    """Whether an operand is within a dtype's range. Promotion gives a single number no say."""
    if isinstance(operand, Tensor) and (operand.ndim or operand.dtype is of):
        return True
    if of is dtypes.bool_ or of.is_complex:
        return True
    value: Any = number(operand, "searchsorted")
    if of.is_floating_point:
        return not finfo(of).max < abs(value) < math.inf
    return bool(iinfo(of).min <= value <= iinfo(of).max)


def _in_common(name: str, a: Tensor | Number, b: Tensor | Number) -> list[Tensor]:
    if isinstance(a, Tensor) and isinstance(b, Tensor) and a._type is b._type:
        refuse_float8(name, a._type.dtype)
        return [a, b]
    place, of = check_tensor(a if isinstance(a, Tensor) else b, name).device, result_type(a, b)
    refuse_float8(name, of)
    if not all(_holds(of, each) for each in (a, b)):
        of = dtypes.float64 if of.is_floating_point else dtypes.int64
    return [
        cast(x, of) if isinstance(x, Tensor) else as_tensor(number(x, name), of, place)
        for x in (a, b)
    ]


@function(out="copy", host_only=True)
def searchsorted(
    sorted_sequence: Tensor,
    input: Tensor | Number,
    *,
    out_int32: bool = False,
    right: bool = False,
    side: str | None = None,
    sorter: Tensor | None = None,
) -> Tensor:
    """Where each value would go in a sorted vector, or in its own row of a batch of them."""
    name = "searchsorted"
    if side not in (None, "left", "right") or (right and side == "left"):
        raise RuntimeError(f"{name}(): side must be 'left' or 'right', and agree with `right`")
    rows, sought = _in_common(name, sorted_sequence, input)
    check_ordered(name, rows)
    if rows.ndim != 1 and not (rows.ndim and sought.ndim and rows.shape[:-1] == sought.shape[:-1]):
        raise RuntimeError(
            f"{name}(): the sequence must be a vector, or match the input in all but the last "
            f"dimension; got shapes {list(rows.shape)} and {list(sought.shape)}"
        )
    if sorter is not None:
        if sorter.shape != rows.shape or sorter.dtype is not dtypes.int64:
            raise RuntimeError(f"{name}(): sorter must be int64, of the shape {list(rows.shape)}")
        rows = rows.gather(-1, sorter)
    places = searched(rows, sought, bool(right) or side == "right")
    return cast(places, dtypes.int32) if out_int32 else places


@function(out="copy", host_only=True)
def bucketize(
    input: Tensor | Number, boundaries: Tensor, *, out_int32: bool = False, right: bool = False
) -> Tensor:
    """`searchsorted` in a vector of boundaries."""
    if boundaries.ndim != 1:
        raise RuntimeError(f"bucketize(): boundaries must be a vector, got {boundaries.shape}")
    return searchsorted(boundaries, input, out_int32=out_int32, right=right)


@function(out="copy")
def isin(
    elements: Tensor | Number,
    test_elements: Tensor | Number,
    *,
    assume_unique: bool = False,
    invert: bool = False,
) -> Tensor:
    """Whether each element is among the test elements. `assume_unique` is only a hint."""
    given, tests = _in_common("isin", elements, test_elements)
    if given.dtype is dtypes.bool_ or given.dtype.is_complex:
        raise UnsupportedDtype(f"isin() is not implemented for {given.dtype}")
    if given.is_cpu and tests.is_cpu and tests.numel() > _FEW:
        given, tests = as_keys(given), sort(as_keys(tests).reshape(-1)).values
        result = tests.take(searched(tests[:-1], given, False)) == given
    else:
        result = reduced(_ANY_EQUAL, given[..., None], -1, False, other=tests.reshape(-1))
    return ~result if invert else result


@op
def bincount(input: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    """How often each integer from 0 occurs in a vector, or the sum of its weights."""
    ttype, layout = input._type, input._layout
    if ttype.dtype not in dtypes.INTEGERS:
        raise UnsupportedDtype(f"bincount() is not implemented for {input.dtype}")
    is_host, low, high = ttype.backend is HOST, 0, -1
    if layout.ndim == 1 and layout.numel:
        input = in_rows(input)
        low, high = integer_range(input) if is_host else map(int, input.aminmax())
    if layout.ndim != 1 or minlength < 0 or low < 0:
        raise RuntimeError("bincount() takes a vector of integers and a minlength, none negative")
    of = dtypes.int64
    if weights is not None and layout.numel:
        of = dtypes.float32 if weights._type.dtype is dtypes.float32 else dtypes.float64
    counts = filled("bincount", row_major((max(high + 1, minlength),)), ttype.siblings[of], 0)
    if not layout.numel:
        return counts
    if is_host and weights is None:
        return tallied(counts, input, 0)
    source, index = 1 if weights is None else cast(weights, of), cast(input, dtypes.int64)
    if (
        isinstance(source, Tensor)
        and is_host
        and source._type is counts._type
        and source._layout.shape == layout.shape
    ):
        return tallied(counts, index, 0, in_rows(source))
    return put(ScatterSlices("bincount", ADD, 0), counts, index, source)
