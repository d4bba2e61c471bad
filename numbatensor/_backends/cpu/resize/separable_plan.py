"""The program and the tables for `kernels/separable.py`."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from ...._core.arguments import Array
from ...._core.dtypes import dtype
from ...._core.layout import MAX_INT64, Layout
from ...interface import Launch
from .. import kernel
from ..legacy import abi
from ..legacy.abi import ROWS_ABREAST, VECTOR
from ..runtime.abi import LINE
from ..runtime.launcher import bind, launcher, program

LONGEST_ROW = 40 << 10
"""In bytes, of the source or the result: the scratch memory has room for 10 of them."""
_ENDING_TAPS = 3
"""Joining the lanes of a wide window takes as long as so many taps."""


class Spans(NamedTuple):
    """What each index of the result joins along one dimension: `counts` taps from `first`."""

    first: Array
    counts: Array
    gap: int
    divisors: Array
    """Of a mean."""
    weights: Array | None = None
    """A row for each index."""

    def dense(self) -> tuple[Array, Array]:
        """Which of the most taps each index has, and their weights."""
        if self.weights is not None:
            return self.weights != 0, self.weights
        used = np.arange(max(self.counts.max(), 1)) < self.counts[:, None]
        return used, used


class Rows(NamedTuple):
    """For each row of a plane of the result: its number of taps, its divisor, and then each tap's
    row and weight, in a word each."""

    table: bytes
    rows: int
    taps: int
    are_picked: bool
    """Each is just one row of the source."""


class Columns(NamedTuple):
    """For each group of columns, these vectors: one that starts with its offset in a buffer, each
    lane's words from there, the divisors, and each tap's weights."""

    table: bytes
    new: int
    group: int
    taps: int
    gap: int


def _outer(function: np.ufunc, a: Array, b: Array) -> Array:
    """Each tap of each index of one dimension, with each of the next."""
    return function(a[:, None, :, None], b[:, None]).reshape(len(a) * len(b), -1)


def row_table(of: dtype, dims: Sequence[tuple[Spans, int]]) -> Rows:
    """From the spans and the old length of each dimension but the last. Signals have none."""
    places, used, weights = np.zeros((1, 1), int), np.ones((1, 1), bool), np.ones((1, 1))
    for spans, length in dims:
        has, own = spans.dense()
        taps = spans.first[:, None] + spans.gap * np.arange(has.shape[1])
        places = _outer(np.add, places * length, taps)
        used, weights = _outer(np.logical_and, used, has), _outer(np.multiply, weights, own)
    if not used.all():  # the taps that a row has come first
        order = np.argsort(~used, 1, kind="stable")
        places, weights = (np.take_along_axis(each, order, 1) for each in (places, weights))
    table = np.zeros((len(used), 1 + used.shape[1], 2), np.int64)
    table[:, 0, 0], table[:, 1:, 0] = used.sum(1), places
    reals = table[..., 1:].view(of._numpy)[..., 0]
    divisors = reduce(np.multiply.outer, [spans.divisors for spans, _ in dims], np.ones(1))
    reals[:, 0], reals[:, 1:] = divisors.ravel(), weights
    return Rows(table.tobytes(), *used.shape, used.shape[1] == 1 and bool((weights == 1).all()))


def column_table(of: dtype, spans: Spans) -> Columns:
    width, lanes, (_, weights) = of.itemsize, VECTOR // of.itemsize, spans.dense()
    new, taps = weights.shape
    for group in range(lanes, 0, -1):  # the most whose first taps lie within two vectors
        starts = np.arange(0, new, group)[:, None]
        members = np.minimum(starts + np.minimum(np.arange(lanes), group - 1), new - 1)
        first = spans.first[members]
        low = first.min(1, keepdims=True)
        if (picks := first - low).max() < 2 * lanes:
            break
    vectors, gap = -(-taps // lanes), spans.gap * width
    if spans.gap == 1 and new * (vectors + _ENDING_TAPS) < len(members) * taps:
        table = np.zeros((new, 3 + vectors, lanes), of._numpy)
        table[:, 2], low = spans.divisors[:, None], spans.first[:, None]
        table.reshape(new, -1)[:, 3 * lanes : 3 * lanes + taps] = weights
        group, taps, gap = 0, vectors, VECTOR
    else:
        table = np.zeros((len(members), 3 + taps, lanes), of._numpy)
        table[:, 2], table[:, 3:] = spans.divisors[members], weights[members].swapaxes(1, 2)
        parts = np.arange(width // 4)
        table.view(np.int32)[:, 1] = (picks[..., None] * len(parts) + parts).reshape(len(picks), -1)
    table.view(np.int64)[:, 0, :1] = low * width
    return Columns(table.tobytes(), new, group, taps, gap)


def separable(of: dtype, join: str, rows: Rows, columns: Columns, source: Layout) -> Launch:
    """The source is planes of contiguous rows."""
    (planes, height, old), width, new = source.shape, of.itemsize, columns.new
    by_plane, down = (step * width for step in source.strides[:2])
    pitch = (old * width // LINE + 1 | 1) * LINE
    # A lane whose window is cut short reads on, so the last rows need a buffer even if picked.
    beyond = columns.taps * columns.gap + 2 * VECTOR
    last = max((planes - 1) * by_plane, 0) + max((height - 1) * down, 0)
    direct_below = last - beyond if rows.are_picked else -MAX_INT64
    staged_at = 2 * LINE + ROWS_ABREAST * pitch + beyond + LINE & -LINE
    entries = 16 + 16 * rows.taps, (3 + columns.taps) * VECTOR
    shape = rows.rows, old, *columns[1:]
    body = abi.Separable(*shape, by_plane, down, direct_below, *entries, pitch, staged_at)
    work = rows.taps * (old * width + LINE) // 2 + columns.taps * new * 16 // (columns.group or 1)
    return bind(
        launcher(),
        program(
            kernel("resize.separable", "separable", of._name, join),
            body,
            traffic=width + work // new,
            scratch=staged_at + ROWS_ABREAST * new * width,
            units=planes * rows.rows,
        ),
    )
