"""Count values in bins."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._core import dtypes
from ..._core.arguments import integer
from ..._core.layout import row_major
from ..._core.tensor_types import same_dtype
from ..._dispatch.copying import cast, copied, in_rows
from ..._dispatch.host import quietly
from ..._dispatch.ordering import searched, tallied
from ..._primitives.errors import UnsupportedDtype, refuse_float8
from ..._tensor.tensor import Tensor, transient_array
from ..._tensor.types import HOST, HOST_TYPES
from ..arguments import Real
from ..creation.factories import filled
from ..creation.ranges import linspace
from ..declaration import op
from ..results import named
from .ordering import check_ordered
from .searching import bincount


class Histogram(NamedTuple):
    hist: Tensor
    bin_edges: Tensor


_Histogram = named(Histogram, "histogram")


def _range(
    name: str, input: Tensor, bins: int, given: Sequence[float] | None, margin: float
) -> tuple[float, float]:
    """By default that of the data. One value gets a margin on both sides."""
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
    low, high = _range("histc", input, bins, None if min == max else (min, max), 1)
    if input._type.backend is HOST and bins < 1 << 31:
        counts = filled("histc", row_major((bins,)), HOST_TYPES[dtypes.int64], 0)
        return cast(tallied(counts, in_rows(input), (low, high)), input._type.dtype)
    inside = input[(input >= low) & (input <= high)]
    places = cast((inside - low) * bins / (high - low), dtypes.int64).clamp_(0, bins - 1)
    return cast(bincount(places, None, bins), input.dtype)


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
        limits = _range("histogram", input, count, range, 0.5)
        edges = linspace(*limits, count + 1, ttype=input._type, dtype=input.dtype)
    same_dtype("histogram", input._type, edges._type, (input if weight is None else weight)._type)
    count = edges._layout.numel - 1
    if edges.ndim != 1 or count < 1 or (weight is not None and weight.shape != input.shape):
        raise RuntimeError("histogram(): expected a vector of edges, and a weight for each value")
    check_ordered("histogram", input)
    # The bins are numbered from 1. The last includes its right edge, so that limit moves up.
    wide = edges.dtype._opmath if edges.dtype.is_floating_point else dtypes.float64
    bounds = copied(edges, row_major(edges._layout.shape), HOST_TYPES[wide])
    array = transient_array(bounds)
    array[-1] = quietly().run(np.nextafter, array[-1], np.inf) if array[-1] < np.inf else np.nan
    places = searched(bounds, cast(input, wide), True)
    weight = weight if weight is None else in_rows(cast(weight, dtypes.float64))
    of = dtypes.int64 if weight is None else dtypes.float64
    totals = tallied(filled("histogram", row_major((count,)), HOST_TYPES[of], 0), places, 1, weight)
    if density:
        totals = cast(totals, dtypes.float64)
        totals = totals / totals.sum() / cast(edges.diff(), totals.dtype)
    return _Histogram(cast(totals, input.dtype), edges)
