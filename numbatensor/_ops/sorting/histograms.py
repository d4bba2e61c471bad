"""Count values in bins."""

import math
from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..._core import dtypes
from ..._core.arguments import integer
from ..._core.layout import row_major
from ..._core.tensor_types import same_device, same_dtype
from ..._dispatch.copying import cast, copy_as, in_rows
from ..._dispatch.host import quietly
from ..._dispatch.runner import run_flat
from ..._primitives.errors import BadIndex, UnsupportedDtype, refuse_float8
from ..._primitives.sort import Bincount, Histc, IntegerRange
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor, transient_array
from ..._tensor.types import HOST_TYPES
from ..arguments import Real
from ..creation.factories import filled
from ..creation.ranges import linspace
from ..declaration import op
from ..results import named
from .ordering import check_ordered
from .searching import search_sorted


class Histogram(NamedTuple):
    hist: Tensor
    bin_edges: Tensor


_Histogram = named(Histogram, "histogram")
_INTEGER_RANGE = IntegerRange()
_BINCOUNT = Bincount()


def integer_range(input: Tensor) -> Sequence[int]:
    """The lowest and the highest of some contiguous integers."""
    found = array("q", (0, 0))
    run_flat(_INTEGER_RANGE, input, input._layout.numel, found)
    return found


@decomposes(IntegerRange)
def _range_by_reduction(_: IntegerRange, input: Tensor, length: int, found: Any) -> None:
    found[0], found[1] = map(int, cast(input, dtypes.int64).aminmax())


def count_integers(
    name: str, input: Tensor, bins: int, low: int = 0, weights: Tensor | None = None
) -> Tensor:
    """How often each integer from `low` occurs, or the sum of its weights. Both are contiguous."""
    ttype = input._type.siblings[dtypes.int64] if weights is None else weights._type
    totals = filled(name, row_major((bins,)), ttype, 0)
    if length := input._layout.numel:
        run_flat(_BINCOUNT, input, totals, length, bins, low, weights)
    return totals


@decomposes(Bincount)
def _bincount_by_adding(
    _: Bincount,
    input: Tensor,
    totals: Tensor,
    length: int,
    bins: int,
    low: int,
    weights: Tensor | None,
) -> None:
    indices = cast(input, dtypes.int64).view(-1) - low
    inside = (indices >= 0) & (indices < bins)
    addends = cast(inside, totals.dtype) if weights is None else weights.view(-1).where(inside, 0)
    totals.index_add_(0, indices.where(inside, 0), addends)


@op
def bincount(input: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    """How often each integer from 0 occurs in a vector, or the sum of its weights."""
    layout = input._layout
    if input._type.dtype not in dtypes.INTEGERS:
        raise UnsupportedDtype(f"bincount() is not implemented for {input.dtype}")
    low, high = 0, -1
    if layout.ndim == 1 and layout.numel:
        input = in_rows(input)
        low, high = integer_range(input)
    if layout.ndim != 1 or minlength < 0 or low < 0:
        raise RuntimeError("bincount() takes a vector of integers and a minlength, none negative")
    bins = max(high + 1, minlength)
    if weights is None or not layout.numel:
        return count_integers("bincount", input, bins)
    same_device("bincount", (input._type, weights._type))
    if (weights._layout.shape or (1,)) != layout.shape:
        raise BadIndex(
            f"bincount(): for {layout.numel} indices into dimension 0 of [{bins}], the source must "
            f"have the shape [{layout.numel}], got {list(weights.shape)}"
        )
    of = dtypes.float32 if weights._type.dtype is dtypes.float32 else dtypes.float64
    return count_integers(
        "bincount", cast(input, dtypes.int64), bins, 0, in_rows(cast(weights, of))
    )


def _check_limits(
    name: str, input: Tensor, bins: int, given: Sequence[float] | None, margin: float
) -> tuple[float, float]:
    """The limits of the bins, by default the data's. One value gets a margin on both sides."""
    refuse_float8(name, input.dtype)
    if not input.dtype.is_floating_point:
        raise UnsupportedDtype(f"{name}() is not implemented for {input.dtype}")
    low, high = given or (map(float, input.aminmax()) if input.numel() else (0.0, 1.0))
    if bins < 1 or not -math.inf < low <= high < math.inf:
        raise RuntimeError(f"{name}(): cannot make {bins} bins from {low} to {high}")
    return (low, high) if low < high else (low - margin, high + margin)


@op(out="copy")
def histc(input: Tensor, bins: int = 100, min: Real = 0, max: Real = 0) -> Tensor:
    """How many values fall in each of some equal bins. Equal limits stand for the data's."""
    low, high = _check_limits("histc", input, bins, None if min == max else (min, max), 1)
    counts = filled("histc", row_major((bins,)), input._type.siblings[dtypes.int64], 0)
    if length := input._layout.numel:
        run_flat(Histc(bins), in_rows(input), counts, length, array("d", (low, high)))
    return cast(counts, input._type.dtype)


@decomposes(Histc)
def _histc_by_bincount(
    histc: Histc, input: Tensor, totals: Tensor, length: int, limits: Sequence[float]
) -> None:
    low, high = limits
    inside = input[(input >= low) & (input <= high)]
    indices = cast((inside - low) * histc.bins / (high - low), dtypes.int64)
    totals += count_integers("histc", indices.clamp_(0, histc.bins - 1), histc.bins)


@op(out="copy", host_only=True)
def histogram(
    input: Tensor,
    bins: int | Tensor = 100,
    *,
    range: Sequence[float] | None = None,
    weight: Tensor | None = None,
    density: bool = False,
) -> Histogram:
    """The counts or weights in some equal bins, or between given edges, and those edges."""
    if isinstance(bins, Tensor):
        edges = bins.clone()
    else:
        count = integer(bins, "histogram")
        limits = _check_limits("histogram", input, count, range, 0.5)
        edges = linspace(*limits, count + 1, ttype=input._type, dtype=input.dtype)
    same_dtype("histogram", input._type, edges._type, (input if weight is None else weight)._type)
    count = edges._layout.numel - 1
    if edges.ndim != 1 or count < 1 or (weight is not None and weight.shape != input.shape):
        raise RuntimeError("histogram(): expected a vector of edges, and a weight for each value")
    check_ordered("histogram", input)
    # The bins are numbered from 1. The last includes its right edge, so that limit moves up.
    wide = edges.dtype._opmath if edges.dtype.is_floating_point else dtypes.float64
    bounds = copy_as(edges, row_major(edges._layout.shape), HOST_TYPES[wide])
    last = transient_array(bounds)[-1:]
    last[0] = quietly().run(np.nextafter, last[0], np.inf) if last[0] < np.inf else np.nan
    indices = search_sorted(bounds, cast(input, wide), right=True)
    weight = weight if weight is None else in_rows(cast(weight, dtypes.float64))
    totals = count_integers("histogram", indices, count, 1, weight)
    if density:
        totals = cast(totals, dtypes.float64)
        totals = totals / totals.sum() / cast(edges.diff(), totals.dtype)
    return _Histogram(cast(totals, input.dtype), edges)
