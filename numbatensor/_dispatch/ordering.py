"""Sort, search and count, on the CPU."""

import math
import struct
from typing import Any, NamedTuple

from .._backends.cpu.legacy import abi
from .._backends.cpu.sort.plan import (
    FEW_BINS,
    is_short,
    mode_finder,
    orderer,
    searcher,
    serial,
    shared_tally,
)
from .._core import dtypes
from .._core.layout import Layout, row_major
from .._core.tensor_types import TensorType
from .._tensor.tensor import Tensor, allocate
from .._tensor.types import HOST, HOST_TYPES
from .copying import in_rows
from .legacy import plan, produce

NAN_LAST, NAN_WINS, NAN_SKIPPED = abi.NAN_LAST, abi.NAN_WINS, abi.NAN_SKIPPED
LONGEST = 1 << abi.PLACE_BITS

_INT64 = HOST_TYPES[dtypes.int64]
_two_words, _two_reals = struct.Struct("2q").unpack, struct.Struct("2d").pack
_CACHED, _FEW_ABREAST = 1 << 16, 4
"""With more elements, and more lines between a line's elements, long lines are transposed."""


class _Plan(NamedTuple):
    launch: Any
    """None if the lines must come last first."""
    layout: Layout
    room: int


def _plan(
    ttype: TensorType,
    source: Layout,
    dim: int,
    first: int,
    count: int,
    flip: int,
    nans: int,
    keepdim: bool,
) -> _Plan:
    before, length, after = source.shape[:dim], source.shape[dim], source.shape[dim + 1 :]
    layout, inner = row_major((*before, *[count] * keepdim, *after)), math.prod(after)
    if source.numel > _CACHED and inner > _FEW_ABREAST and not is_short(ttype.dtype, length, count):
        return _Plan(None, layout, 0)
    order = abi.Order(source.numel // length, length, inner, first, count, flip, nans)
    launch, room = orderer(ttype.dtype, order)
    return _Plan(launch, layout, room)


def ordered(
    source: Tensor,
    dim: int,
    first: int,
    count: int,
    descending: bool = False,
    nans: int = NAN_LAST,
    keepdim: bool = True,
    with_values: bool = True,
) -> tuple[Any, Tensor]:
    """The values, or None, and the indices at `count` places from `first`. Both are contiguous.

    The source has a dimension, some elements, and a dtype that is `ordered_as` itself.
    """
    ttype = source._type
    launch, layout, room = plan(
        _plan, ttype, source._layout, dim, first, count, -descending, nans, keepdim
    )
    if launch is None:
        lines = source.movedim(dim, -1)
        values, indices = ordered(
            lines, lines.ndim - 1, first, count, descending, nans, keepdim, with_values
        )
        if not keepdim:
            return values, indices
        return in_rows(values.movedim(-1, dim)) if with_values else None, in_rows(
            indices.movedim(-1, dim)
        )
    source = source if source._layout.is_contiguous else in_rows(source)
    values = allocate(layout, ttype) if with_values else None
    work = HOST.allocate(room) if room else None
    operands = (
        0 if values is None else values._address,
        source._address,
        work.address if work else 0,
    )
    return values, produce(launch, layout, _INT64, *operands)


def _mode_plan(
    ttype: TensorType, source: Layout, dim: int, keepdim: bool
) -> tuple[Any, Layout, int, int]:
    before, length, after = source.shape[:dim], source.shape[dim], source.shape[dim + 1 :]
    layout = row_major((*before, *[1] * keepdim, *after))
    return mode_finder(ttype.dtype, layout.numel, length), layout, length, math.prod(after)


def commonest(lines: Tensor, order: Tensor, dim: int, keepdim: bool) -> tuple[Tensor, Tensor]:
    """The modes and their indices, from what `ordered` gave for whole lines."""
    launch, layout, length, inner = plan(_mode_plan, lines._type, lines._layout, dim, keepdim)
    values = allocate(layout, lines._type)
    operands = values._address, lines._address, order._address, length, inner
    return values, produce(launch, layout, _INT64, *operands)


def runs(
    source: Tensor, inverse: Tensor | None, order: Tensor | None, counted: bool
) -> list[Tensor]:
    """The first of each run of equal elements, then `inverse` if given, then the runs' lengths.

    `inverse` gets each element's run, at its place in `order` if there is one. All are
    contiguous; the source has elements, and a dtype that is `ordered_as` itself.
    """
    launch, length, found = (
        serial("runs", "runs", source._type.dtype),
        source._layout.numel,
        bytearray(16),
    )
    launch(length, found, source._address, length, 0, 0, 0, 0)
    layout = row_major(_two_words(found)[:1])
    distinct, counts = allocate(layout, source._type), allocate(layout, _INT64) if counted else None
    optional = [0 if each is None else each._address for each in (counts, inverse, order)]
    launch(length, distinct._address, source._address, length, layout.numel, *optional)
    return [each for each in (distinct, inverse, counts) if each is not None]


def searched(rows: Tensor, sought: Tensor, right: bool) -> Tensor:
    """Where each value would go in a sorted vector, or in its own row of a batch."""
    rows, sought = in_rows(rows), in_rows(sought)
    given, layout = rows._layout, sought._layout
    layout = layout if layout.is_standard else row_major(layout.shape)
    if not layout.numel:
        return allocate(layout, _INT64)
    per_row = layout.numel if given.ndim == 1 else layout.shape[-1]
    launch = searcher(rows._type.dtype)
    return produce(
        launch, layout, _INT64, rows._address, sought._address, given.shape[-1], per_row, right
    )


def integer_range(source: Tensor) -> tuple[int, int]:
    """The lowest and the highest of some contiguous integers."""
    length, found = source._layout.numel, bytearray(16)
    serial("tally", "extent", source._type.dtype)(length, found, source._address, length)
    return _two_words(found)


def tallied(
    totals: Tensor, source: Tensor, low: int | tuple[float, float], weights: Tensor | None = None
) -> Tensor:
    """Count into a new vector of zeros: integers from `low`, or floats in equal bins of a range.

    Operands are contiguous. With weights, which have the totals' dtype, the source is int64.
    """
    length, bins, of = source._layout.numel, totals._layout.numel, source._type.dtype
    if weights is not None:
        launch = serial("tally", "weigh", totals._type.dtype)
    elif bins <= FEW_BINS and length >= max(64 * bins, _CACHED >> 2):
        launch = shared_tally(of)
    else:
        launch = serial("tally", "tally", of)
    limits = low if isinstance(low, int) else _two_reals(*low)
    launch(
        length,
        totals._address,
        source._address,
        length,
        bins,
        limits,
        0 if weights is None else weights._address,
    )
    return totals
