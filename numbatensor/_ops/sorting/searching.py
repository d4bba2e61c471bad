"""Look values up."""

import math
from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.dtypes import dtype as DType
from ..._core.layout import row_major
from ..._core.limits import finfo, iinfo
from ..._core.numbers import Number
from ..._core.tensor_types import same_device
from ..._dispatch.copying import cast, in_rows
from ..._dispatch.host import number, values
from ..._dispatch.producing import empty
from ..._dispatch.reducing import run_reduce
from ..._dispatch.runner import run, run_flat
from ..._primitives.errors import UnsupportedDtype, refuse_float8
from ..._primitives.reduction import Reducer
from ..._primitives.sort import IsIn, SearchSorted
from ..._primitives.spec import decomposes
from ..._scalar.reductions import MAX
from ..._tensor.tensor import Tensor, check_tensor, host_array
from ..creation.data import as_tensor
from ..declaration import function
from ..elementwise.arithmetic import result_type
from ..elementwise.comparison import EQ
from .ordering import check_ordered

_IS_IN = IsIn()
_ANY_EQUAL = Reducer("any", MAX, lambda _: dtypes.bool_, prologue=EQ, of_masks=True)
_SEARCHES = {right: SearchSorted(right) for right in (False, True)}


def search_sorted(rows: Tensor, sought: Tensor, right: bool) -> Tensor:
    """Where each value would go in a sorted vector, or in its own row of a batch."""
    layout = sought._layout
    indices = rows._type.siblings[dtypes.int64]
    out = empty(layout if layout.is_standard else row_major(layout.shape), indices)
    if layout.numel:
        shape = rows._layout.shape
        per_row = layout.numel if len(shape) == 1 else layout.shape[-1]
        run_flat(_SEARCHES[right], out, in_rows(rows), in_rows(sought), shape[-1], per_row)
    return out


@decomposes(SearchSorted, host_only=True)
def _search_by_bisection(
    search: SearchSorted, out: Tensor, rows: Tensor, sought: Tensor, row_length: int, per_row: int
) -> None:
    wanted = values(sought).reshape(-1, per_row)
    batch = values(rows).reshape(len(wanted), row_length)
    is_nan = wanted != wanted
    found = np.zeros(wanted.shape, np.int64)
    span = row_length
    while span:
        middle = np.take_along_axis(batch, found + span // 2, 1)
        if search.right:
            is_beyond = (middle <= wanted) | is_nan
        else:
            is_beyond = (middle < wanted) | (is_nan & (middle == middle))
        found += is_beyond * (span - span // 2)
        span //= 2
    host_array(out)[...] = found.reshape(out.shape)


def _fits_in(of: DType, operand: Tensor | Number) -> bool:
    """Whether an operand is within a dtype's range. Promotion gives a single number no say."""
    if isinstance(operand, Tensor) and (operand.ndim or operand.dtype is of):
        return True
    if of is dtypes.bool_ or of.is_complex:
        return True
    value: Any = number(operand, "searchsorted")
    if of.is_floating_point:
        return not finfo(of).max < abs(value) < math.inf
    return bool(iinfo(of).min <= value <= iinfo(of).max)


def _to_common_dtype(name: str, a: Tensor | Number, b: Tensor | Number) -> list[Tensor]:
    if isinstance(a, Tensor) and isinstance(b, Tensor) and a._type is b._type:
        refuse_float8(name, a._type.dtype)
        return [a, b]
    same_device(name, [each._type for each in (a, b) if isinstance(each, Tensor)])
    device = check_tensor(a if isinstance(a, Tensor) else b, name).device
    of = result_type(a, b)
    refuse_float8(name, of)
    if not all(_fits_in(of, each) for each in (a, b)):
        of = dtypes.float64 if of.is_floating_point else dtypes.int64
    return [
        cast(x, of) if isinstance(x, Tensor) else as_tensor(number(x, name), of, device)
        for x in (a, b)
    ]


@function(out="copy")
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
    rows, sought = _to_common_dtype(name, sorted_sequence, input)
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
    places = search_sorted(rows, sought, bool(right) or side == "right")
    return cast(places, dtypes.int32) if out_int32 else places


@function(out="copy")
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
    given, tests = _to_common_dtype("isin", elements, test_elements)
    if given.dtype is dtypes.bool_ or given.dtype.is_complex:
        raise UnsupportedDtype(f"isin() is not implemented for {given.dtype}")
    result: Tensor = run(_IS_IN, given, tests if tests.ndim == 1 else tests.reshape(-1))
    return ~result if invert else result


@decomposes(IsIn)
def _isin_by_comparing(_: IsIn, elements: Tensor, tests: Tensor) -> Tensor:
    return run_reduce(_ANY_EQUAL, elements[..., None], -1, False, other=tests)
