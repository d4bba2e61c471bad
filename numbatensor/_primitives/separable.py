"""Weighted sums, means and maxima over boxes of floats in one pass, on the CPU."""

import math
from collections.abc import Hashable
from typing import Any, Protocol

from .._backends.cpu.legacy.abi import LONG_SUM
from .._backends.cpu.resize import separable_plan as launches
from .._core import caches
from .._core.dtypes import dtype
from .._core.layout import Layout, row_major, strided
from .._core.tensor_types import TensorType
from .._scalar.table import WIDE_FLOATS
from .._tensor.types import HOST

Spans = launches.Spans
_MOST_ROW_TAPS = 1 << 16
"""Of all the rows of a plane together, each of which takes two words of a table."""


class Side(Hashable, Protocol):
    """One dimension of a box."""

    @property
    def old(self) -> int: ...
    @property
    def new(self) -> int: ...
    @property
    def most_taps(self) -> int: ...
    def spans(self, of: dtype) -> Spans: ...


def separable(
    join: str, ttype: TensorType, source: Layout, sides: tuple[Side, ...]
) -> tuple[Any, Layout, bytes, bytes] | None:
    """The sides are the source's last dimensions, and the result is contiguous.

    None unless the source is evenly spaced planes of evenly spaced, contiguous rows, and no
    window is so long that its sum would lose digits.
    """
    of, first, (*outer, last) = ttype.dtype, source.ndim - len(sides), sides
    by_plane, down = _step(source, 0, first), _step(source, first, source.ndim - 1)
    if (
        not (ttype.backend is HOST and of in WIDE_FLOATS and source.numel)
        or (by_plane is None or down is None or (source.strides[-1] != 1 and last.old > 1))
        or max(last.old, last.new) * of.itemsize > launches.LONGEST_ROW
        or math.prod([side.new * side.most_taps for side in outer]) > _MOST_ROW_TAPS
        or last.new * last.most_taps > 4 * _MOST_ROW_TAPS
    ):
        return None
    if max(math.prod([side.most_taps for side in outer]), last.most_taps) > LONG_SUM:
        return None
    rows, columns = _rows(of, *outer), _columns(of, last)
    planes = source.shape[:first]
    shape = math.prod(planes), math.prod(source.shape[first:-1]), last.old
    launch = launches.separable(of, join, rows, columns, strided(shape, (by_plane, down, 1)))
    return launch, row_major((*planes, *[side.new for side in sides])), rows.table, columns.table


def _step(layout: Layout, start: int, stop: int) -> int | None:
    """The stride of some dimensions, if they can be seen as one."""
    step, count = 0, 1
    for size, stride in zip(layout.shape[start:stop][::-1], layout.strides[start:stop][::-1]):
        if size > 1:
            step = stride if count == 1 else step
            if stride != step * count:
                return None
            count *= size
    return step


@caches.tables
def _rows(of: dtype, *sides: Side) -> launches.Rows:
    return launches.row_table(of, [(side.spans(of), side.old) for side in sides])


@caches.tables
def _columns(of: dtype, side: Side) -> launches.Columns:
    return launches.column_table(of, side.spans(of))
