"""`testing.make_tensor`."""

import math
from collections.abc import Sequence

from ..._core import dtypes
from ..._core.arguments import Ints, spread
from ..._core.devices import DeviceLike
from ..._core.dtypes import Category, as_dtype
from ..._core.dtypes import dtype as DType
from ..._core.formats import memory_format as MemoryFormat
from ..._core.layout import MAX_INT64, row_major
from ..._core.limits import finfo, iinfo
from ..._core.tensor_types import TensorType
from ..._dispatch.copying import cast
from ..._tensor.tensor import Tensor, allocate
from ..._tensor.types import types_on
from ..elementwise.complex_numbers import view_as_real


def _limits(low: float, high: float, lowest: float, highest: float) -> tuple[float, float]:
    """The range that was asked for, cut to one that a dtype has."""
    if not low <= high or high < lowest or low > highest:
        raise ValueError(f"make_tensor(): {low} to {high} is no range within {lowest} to {highest}")
    return max(low, lowest), min(high, highest)


def _integers(shape: Ints, ttype: TensorType, low: float, high: float) -> Tensor:
    limits = None if ttype.dtype is dtypes.bool_ else iinfo(ttype.dtype)
    lowest, end = (limits.min, min(limits.max + 1, MAX_INT64)) if limits else (0, 2)
    first, end = map(math.ceil, _limits(low, high, lowest, end))
    if first == end:
        raise ValueError(f"make_tensor(): {ttype.dtype} has no value from {low} up to {high}")
    return allocate(row_major(shape), ttype).random_(first, end)


def _floats(shape: Ints, ttype: TensorType, low: float, high: float) -> Tensor:
    of = ttype.dtype
    low, high = _limits(low, high, finfo(of).min, finfo(of).max)
    result = allocate(
        row_major(shape), ttype.siblings[of._opmath] if of in dtypes.FLOAT8 else ttype
    )
    parts = view_as_real(result) if of.is_complex else result
    if high - low < finfo(parts.dtype).max:
        parts.uniform_(low, high)
    else:  # the width of the range would overflow
        parts.uniform_(low / 2, high / 2).mul_(2)
    return cast(result, of)


def make_tensor(
    *shape: int | Sequence[int],
    dtype: DType,
    device: DeviceLike,
    low: float | None = None,
    high: float | None = None,
    requires_grad: bool = False,
    noncontiguous: bool = False,
    exclude_zero: bool = False,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    """A tensor for a test, with values drawn evenly from `low` up to `high`.

    By default they are from -9 to 9, as far as the dtype has those. `exclude_zero` replaces a zero
    with the smallest positive normal value, and `noncontiguous` leaves a gap after each element.
    """
    sizes = spread(shape or ((),), None, "make_tensor")
    of = as_dtype(dtype, "make_tensor")
    is_whole = of._category < Category.FLOAT
    if noncontiguous and memory_format is not None:
        raise ValueError("make_tensor(): give either noncontiguous or memory_format")
    if requires_grad and is_whole:
        raise ValueError(f"make_tensor(): requires_grad needs a float or complex dtype, got {of}")
    has_gaps = noncontiguous and math.prod(sizes) > 1
    result = (_integers if is_whole else _floats)(
        (*sizes[:-1], 2 * sizes[-1]) if has_gaps else sizes,
        types_on(device)[of],
        -9 if low is None else low,
        (10 if is_whole else 9) if high is None else high,
    )
    if has_gaps:
        result = result[..., 1::2]
    elif memory_format is not None:
        result = result.clone(memory_format=memory_format)
    if exclude_zero:
        least = 1 if is_whole else finfo(of).tiny
        result.masked_fill_(result == 0, complex(least, least) if of.is_complex else least)
    return result.requires_grad_() if requires_grad else result
