"""The plan of the separable filter: which tensors it takes, its tables, and its records.

The filter sees its input as planes of contiguous rows. The *row table* lists the input rows that
each output row reduces, and the *column table* the taps of each output within the reduced row.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...._core import caches
from ...._core.arguments import Array, Ints
from ...._core.dtypes import dtype
from ...._core.integers import ceil_div, round_up
from ...._core.layout import MAX_INT64
from ...._core.tracing import one_step
from ...._primitives.spec import Operand, Spec
from ...._primitives.taps import Axis, Taps
from ...interface import Launch
from .. import kernel
from ..runtime.abi import LINE
from ..runtime.launcher import launch_of

VECTOR_BYTES = 32
"""The column table holds whole vectors, so their width cannot depend on the target."""
ROWS_AT_ONCE = 4
"""The output rows that share each load from the column table."""
MAX_FLOAT32_TAPS = 512
"""A sum of more taps than this would lose digits in one running float32 total."""
MAX_ROW_BYTES = 40 << 10
"""The scratch memory holds 10 such rows: 4 reduced, 4 staged, and up to 2 of overrun."""
MAX_ROW_TABLE_TAPS = 1 << 16
MAX_COLUMN_TABLE_TAPS = 1 << 18
"""The two limits above bound the tables, to about a megabyte each."""
LANE_FOLD_COST_IN_TAPS = 3
"""Reducing the lanes of a vector to one number takes as long as so many taps."""

# An entry of the row table is pairs of words: the number of taps and the divisor, and then each
# tap's row and weight.
PAIR_BYTES = 16
SECOND_WORD_AT = 8
# An entry of the column table is vectors, for a group of outputs. The first starts with the offset
# of their taps in a row. `PICKS` has each lane's first tap from there, counted in int32.
OFFSET, PICKS, DIVISORS, WEIGHTS = range(4)
# The scratch memory starts with a list of the rows in hand. Buffers for the reduced rows follow.
BUFFERS_AT = 2 * LINE


class SeparableParams(NamedTuple):
    """Strides, offsets and pitches are in bytes."""

    output_rows: int
    """In one plane."""
    input_columns: int
    output_columns: int
    plane_stride: int
    row_stride: int
    row_entry_bytes: int
    column_entry_bytes: int
    group: int
    """The outputs in one vector; or 0, if the taps of each output fill vectors by themselves."""
    column_taps: int
    column_tap_stride: int
    unbuffered_below: int
    """An input row at a lower offset than this needs no reducing, and is read where it lies."""
    buffer_pitch: int
    staging_at: int
    """Where in the scratch memory output rows wait to be streamed, and spare ones are dumped."""


class SeparableOperands(NamedTuple):
    out: Operand
    input: Operand
    row_table: Operand
    column_table: Operand


class _RowTable(NamedTuple):
    entries: bytes
    rows: int
    taps: int
    only_picks: int
    """Whether each output row takes just one input row, as it is."""


class _ColumnTable(NamedTuple):
    """Its fields are explained in `SeparableParams`."""

    entries: bytes
    group: int
    taps: int
    tap_stride: int


class _InterleavedAxis(NamedTuple):
    """The last axis of images whose channels come last, with an index for each element of a row."""

    pixels: Axis
    channels: int

    @property
    def input_size(self) -> int:
        return self.pixels.input_size * self.channels

    @property
    def output_size(self) -> int:
        return self.pixels.output_size * self.channels

    @property
    def max_taps(self) -> int:
        return self.pixels.max_taps

    def taps(self, of: dtype) -> Taps:
        taps = self.pixels.taps(of)
        channels = self.channels
        return Taps(
            first=(taps.first[:, None] * channels + np.arange(channels)).ravel(),
            weights=taps.weights.repeat(channels, 0),
            dilation=taps.dilation * channels,
            divisors=None if taps.divisors is None else taps.divisors.repeat(channels),
        )


def plan_separable(
    reduction: str, axes: Sequence[Axis], out: Spec, input: Spec, max_interleaved_channels: int
) -> Launch | None:
    """The launch for a "weighted" sum, a "mean" or a "max" of float32 or float64, if it suits."""
    shape, strides = input.shape, input.strides
    *row_axes, column_axis = axes
    first_row_dim = input.ndim - len(axes)
    if out.layout.is_standard:
        has_contiguous_rows = strides[-1] == 1 or shape[-1] == 1
        plane_dims = slice(first_row_dim)
    else:  # a batch whose channels come last: each image is one plane
        channels = shape[1]
        has_contiguous_rows = strides[1] == 1 and strides[-1] == out.strides[-1] == channels
        if not 1 < channels <= max_interleaved_channels:
            return None
        plane_dims = slice(1)
        column_axis = _InterleavedAxis(column_axis, channels)
    row_dims = slice(first_row_dim, -1)
    plane_stride = _merged_stride(shape[plane_dims], strides[plane_dims])
    row_stride = _merged_stride(shape[row_dims], strides[row_dims])
    if not has_contiguous_rows or plane_stride is None or row_stride is None:
        return None
    if not _is_within_limits(row_axes, column_axis, input.width):
        return None

    width = input.width
    planes = math.prod(shape[plane_dims])
    rows = _row_table(input.dtype, *row_axes)
    columns = _column_table(input.dtype, column_axis)
    row_bytes = column_axis.input_size * width
    output_columns = column_axis.output_size
    # A lane whose window is cut short reads on, so the last rows need a buffer even if picked.
    overrun = columns.taps * columns.tap_stride + 2 * VECTOR_BYTES
    last_plane = max((planes - 1) * plane_stride, 0)
    last_row = last_plane + max((math.prod(shape[row_dims]) - 1) * row_stride, 0)
    buffer_pitch = (row_bytes // LINE + 1 | 1) * LINE  # an odd number of lines does not alias
    params = SeparableParams(
        output_rows=rows.rows,
        input_columns=column_axis.input_size,
        output_columns=output_columns,
        plane_stride=plane_stride * width,
        row_stride=row_stride * width,
        row_entry_bytes=(1 + rows.taps) * PAIR_BYTES,
        column_entry_bytes=(WEIGHTS + columns.taps) * VECTOR_BYTES,
        group=columns.group,
        column_taps=columns.taps,
        column_tap_stride=columns.tap_stride,
        unbuffered_below=last_row * width - overrun if rows.only_picks else -MAX_INT64,
        buffer_pitch=buffer_pitch,
        staging_at=round_up(BUFFERS_AT + ROWS_AT_ONCE * buffer_pitch + overrun, LINE),
    )
    row_work = rows.taps * (row_bytes + LINE) // 2
    column_work = columns.taps * output_columns * 16 // (columns.group or 1)
    return launch_of(
        kernel("resize.separable", "separable", input.dtype._name, reduction),
        SeparableOperands(
            out=out, input=input, row_table=rows.entries, column_table=columns.entries
        ),
        params,
        traffic=width + (row_work + column_work) // output_columns,
        scratch=params.staging_at + ROWS_AT_ONCE * output_columns * width,
        units=planes * rows.rows,
    )


def _merged_stride(shape: Ints, strides: Ints) -> int | None:
    """The stride of some dimensions, if they can be seen as one."""
    merged = 0
    count = 1
    for size, stride in zip(shape[::-1], strides[::-1]):
        if size > 1:
            merged = stride if count == 1 else merged
            if stride != merged * count:
                return None
            count *= size
    return merged


def _is_within_limits(row_axes: Sequence[Axis], columns: Axis, width: int) -> bool:
    rows = math.prod([axis.output_size for axis in row_axes])
    row_taps = math.prod([axis.max_taps for axis in row_axes])
    column_taps = columns.max_taps
    return (
        max(columns.input_size, columns.output_size) * width <= MAX_ROW_BYTES
        and max(row_taps, column_taps) <= MAX_FLOAT32_TAPS
        and rows * row_taps <= MAX_ROW_TABLE_TAPS
        and columns.output_size * column_taps <= MAX_COLUMN_TABLE_TAPS
    )


def _combine(function: np.ufunc, outer: Array, inner: Array) -> Array:
    """Combine each tap of each output along one axis with each tap of each along the next."""
    return function(outer[:, None, :, None], inner[:, None]).reshape(len(outer) * len(inner), -1)


@one_step
@caches.tables
def _row_table(of: dtype, *axes: Axis) -> _RowTable:
    """The table for all the axes but the last. Signals have none, and so a single row."""
    rows = np.zeros((1, 1), int)
    weights = np.ones((1, 1))
    divisors = np.ones(1)
    for axis in axes:
        taps = axis.taps(of)
        positions = taps.first[:, None] + taps.dilation * np.arange(taps.weights.shape[1])
        rows = _combine(np.add, rows * axis.input_size, positions)
        weights = _combine(np.multiply, weights, taps.weights)
        if taps.divisors is not None:
            divisors = np.multiply.outer(divisors, taps.divisors)
    is_used = weights != 0
    if not is_used.all():  # the taps that are used come first, and only they are counted
        order = np.argsort(~is_used, 1, kind="stable")
        rows = np.take_along_axis(rows, order, 1)
        weights = np.take_along_axis(weights, order, 1)
    output_rows, max_taps = weights.shape
    entries = np.zeros((output_rows, 1 + max_taps, 2), np.int64)
    second_words = entries[..., 1:].view(of._numpy)[..., 0]
    entries[:, 0, 0] = is_used.sum(1)
    second_words[:, 0] = divisors.ravel()
    entries[:, 1:, 0] = rows
    second_words[:, 1:] = weights
    only_picks = int(max_taps == 1 and (weights == 1).all())
    return _RowTable(entries.tobytes(), rows=output_rows, taps=max_taps, only_picks=only_picks)


@one_step
@caches.tables
def _column_table(of: dtype, axis: Axis) -> _ColumnTable:
    """Narrow windows lie side by side in a vector's lanes. A wide one fills vectors by itself."""
    taps = axis.taps(of)
    width = of.itemsize
    lanes = VECTOR_BYTES // width
    outputs, tap_count = taps.weights.shape
    for group in range(lanes, 0, -1):  # the most outputs whose first taps lie within two vectors
        in_group = np.minimum(np.arange(lanes), group - 1)
        members = np.minimum(np.arange(0, outputs, group)[:, None] + in_group, outputs - 1)
        first = taps.first[members]
        offsets = first.min(1, keepdims=True)
        if (picks := first - offsets).max() < 2 * lanes:
            break
    vectors = ceil_div(tap_count, lanes)
    wide_cost = outputs * (vectors + LANE_FOLD_COST_IN_TAPS)
    if taps.dilation == 1 and wide_cost < len(members) * tap_count:
        members = np.arange(outputs)[:, None]
        offsets = taps.first[:, None]
        entries = np.zeros((outputs, WEIGHTS + vectors, lanes), of._numpy)
        entries.reshape(outputs, -1)[:, WEIGHTS * lanes :][:, :tap_count] = taps.weights
        group, tap_count, tap_stride = 0, vectors, VECTOR_BYTES
    else:
        entries = np.zeros((len(members), WEIGHTS + tap_count, lanes), of._numpy)
        entries[:, WEIGHTS:] = taps.weights[members].swapaxes(1, 2)
        words = width // 4  # a float64 is picked as two int32
        word_picks = picks[..., None] * words + np.arange(words)
        entries.view(np.int32)[:, PICKS] = word_picks.reshape(len(members), -1)
        tap_stride = taps.dilation * width
    entries.view(np.int64)[:, OFFSET, :1] = offsets * width
    if taps.divisors is not None:
        entries[:, DIVISORS] = taps.divisors[members]
    return _ColumnTable(entries.tobytes(), group=group, taps=tap_count, tap_stride=tap_stride)
