"""Resizing, for `interpolate` and adaptive pooling: in one pass, or one dimension after the other.

For each, a table gives every output pixel its first input pixel and its weights. The tables follow
PyTorch's arithmetic, down to the fixed-point weights with which it resamples bytes.
"""

import math
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from ..._core import dtypes, formats
from ..._core.arguments import Array
from ..._core.dtypes import dtype
from ..._core.layout import CACHE_SIZE, Layout, strided
from ..._dispatch.copying import cast, copied
from ..._dispatch.host import round_to
from ..._dispatch.resampling import filtered, resampled
from ..._primitives.separable import Spans
from ..._tensor.tensor import Tensor, allocate, view_of

NEAREST = "nearest", "nearest-exact"
_LINEAR = "linear", "bilinear", "trilinear"
_REACH = (
    dict.fromkeys((*NEAREST, "area"), 0) | dict.fromkeys(_LINEAR, 1) | {"bicubic": 2, "lanczos": 3}
)
"""How many pixels a mode's filter extends to each side."""
_FEW_CHANNELS = 8
"""More fill vectors as they lie."""


class Axis(NamedTuple):
    old: int
    new: int
    mode: str
    factor: float | None = None
    align_corners: bool = False
    antialias: bool = False

    def scale(self, real: Any) -> Any:
        """Input pixels for each output pixel."""
        if self.align_corners:
            return real(self.old - 1) / real(self.new - 1) if self.new > 1 else real(0)
        return real(1 / self.factor) if self.factor else real(self.old) / real(self.new)

    @property
    def most_taps(self) -> int:
        widens = self.antialias or self.mode == "area"
        scale = math.ceil(min(max(self.scale(float), 1), self.old)) if widens else 1
        return 2 * max(_REACH[self.mode], 1) * scale + 1

    def spans(self, of: dtype) -> Spans:
        if self.mode == "area":
            first, end = area_bounds(self.old, self.new)
            return Spans(first, end - first, 1, end - first)
        ones = np.ones(self.new, int)
        if _leaves_alone(self, of):
            return Spans(np.arange(self.new), ones, 1, ones)
        first, taps, cells = _cells(self, of, 0, 1)
        return Spans(first, ones * taps, 1, ones, cells.reshape(-1, taps))


class _InPixels(NamedTuple):
    """The last axis of images whose channels lie side by side, with an index for each number."""

    axis: Axis
    channels: int
    old: int
    new: int
    most_taps: int

    def spans(self, of: dtype) -> Spans:
        first, counts, _, divisors, weights = self.axis.spans(of)
        each = partial(np.repeat, repeats=self.channels, axis=0)
        first = (first[:, None] * self.channels + np.arange(self.channels)).ravel()
        weights = None if weights is None else each(weights)
        return Spans(first, each(counts), self.channels, each(divisors), weights)


def _filter(distance: Array, mode: str, sharpness: float) -> Array:
    x, a = abs(distance), sharpness
    if mode in _LINEAR:
        return np.maximum(1 - x, 0)
    if mode == "lanczos":
        return np.where(x < 3, np.sinc(x) * np.sinc(x / 3), 0)
    near, far = ((a + 2) * x - (a + 3)) * x * x + 1, ((a * x - 5 * a) * x + 8 * a) * x - 4 * a
    return np.where(x < 1, near, np.where(x < 2, far, 0))


def _nearest(axis: Axis) -> tuple[Array, Array]:
    places = np.arange(axis.new, dtype=np.float32) + np.float32(axis.mode == "nearest-exact") / 2
    sources = (places * axis.scale(np.float32)).astype(np.int64)
    return sources[None], np.ones((1, axis.new))


def area_bounds(old: int, new: int) -> tuple[Array, Array]:
    """Where each of `new` windows starts and ends, that cover `old` pixels."""
    edges = np.arange(new + 1) * old
    return edges[:-1] // new, -(-edges[1:] // new)


def _area(axis: Axis) -> tuple[Array, Array]:
    first, end = area_bounds(axis.old, axis.new)
    sources = first + np.arange((end - first).max())[:, None]
    return sources, (sources < end) / (end - first)


def _sampled(axis: Axis, real: Any) -> tuple[Array, Array]:
    """A column for each output pixel: its input pixels, which may lie outside; their weights."""
    reach, places, scale = _REACH[axis.mode], np.arange(axis.new), float(axis.scale(real))
    centres = (scale * places if axis.align_corners else scale * (places + 0.5) - 0.5).astype(real)
    if axis.mode in _LINEAR:
        centres = np.maximum(centres, 0)
    left = np.minimum(np.floor(centres), axis.old - 1)
    offsets = np.arange(1 - reach, 1 + reach)[:, None]
    distances = np.minimum(np.maximum(centres - left, 0), 1) - offsets.astype(real)
    return left.astype(np.int64) + offsets, _filter(distances, axis.mode, -0.75)


def _averaged(axis: Axis, real: Any) -> tuple[Array, Array]:
    """The same with antialiasing, where the filter widens as the image shrinks."""
    scale = axis.scale(real)
    support = _REACH[axis.mode] * max(scale, real(1))
    centres = (float(scale) * np.arange(0.5, axis.new)).astype(real)
    first = np.maximum(((centres - support).astype(float) + 0.5).astype(np.int64), 0)
    end = np.minimum(((centres + support).astype(float) + 0.5).astype(np.int64), axis.old)
    sources = first + np.arange(max((end - first).max(), 1))[:, None]
    distances = (sources.astype(real) - centres + real(0.5)) / max(scale, real(1))
    weights = _filter(distances, axis.mode, -0.5) * (sources < end)
    totals = weights.sum(0)
    return sources, weights / np.where(totals, totals, 1)


def _real(of: dtype) -> Any:
    return np.float64 if of in (dtypes.uint8, dtypes.float64) else np.float32


def _cells(axis: Axis, of: dtype, lead: int, grain: int) -> tuple[Array, int, Array]:
    """Each output pixel's first input pixel; the number of taps; and all the weights.

    Each pixel's come after `lead` zeros, and are padded to a multiple of `grain`.
    """
    if _REACH[axis.mode]:
        sources, weights = (_averaged if axis.antialias else _sampled)(axis, _real(of))
        if of in dtypes.HALVES and axis.mode != "bilinear":
            weights = round_to(of, weights)
            if axis.mode in _LINEAR:
                weights[0] = round_to(of, 1 - weights[1])
    else:
        sources, weights = (_area if axis.mode == "area" else _nearest)(axis)
    # A pixel outside the image gives its weight to the edge, so a window never leaves the image.
    taps, sources = min(len(sources), axis.old), np.minimum(np.maximum(sources, 0), axis.old - 1)
    first, pitch = np.minimum(sources[0], axis.old - taps), lead + taps + -taps % grain
    places = sources + (np.arange(lead, axis.new * pitch, pitch) - first)
    return first, taps, np.bincount(places.ravel(), weights.ravel(), axis.new * pitch)


def _table(axis: Axis, of: dtype) -> tuple[Array, int, int]:
    """A row of words for each output pixel; the number of taps; the weights' fractional bits."""
    stored, shift = np.dtype(np.int32 if of is dtypes.uint8 else _real(of)), 0
    first, taps, cells = _cells(axis, of, 8 // stored.itemsize, 2)  # the first index leads
    if of is dtypes.uint8:
        largest = float(cells.max())
        while shift < 22 and 0.5 + largest * (2 << shift) < 1 << 15:
            shift += 1
        cells = cells * (1 << shift) + np.copysign(0.5, cells)
    entries = cells.astype(stored).view(np.int64).reshape(axis.new, -1)
    entries[:, 0] = first
    return entries, taps, shift


@lru_cache(CACHE_SIZE)
def _passes(layout: Layout, of: dtype, axes: tuple[Axis, ...]) -> tuple[Layout, list[Any]]:
    """The result's layout; and for each pass its dimension, its axis and the layout it gives."""
    format, shape, passes = formats.suggested_format(layout), layout.shape, []
    # Rows blend as they lie and columns do not, so the width goes where there are fewer rows.
    # Bytes are rounded after each pass, which fixes the order.
    order = list(enumerate(axes, 2))
    if axes[0].new >= axes[0].old or (of is dtypes.uint8 and _REACH[axes[0].mode]):
        order.reverse()
    for dim, axis in order:
        if not _leaves_alone(axis, of):
            shape = (*shape[:dim], axis.new, *shape[dim + 1 :])
            passes.append((dim, axis, formats.in_format(shape, format, "interpolate")))
    return formats.in_format(shape, format, "interpolate"), passes


@lru_cache(CACHE_SIZE)
def _as_rows(layout: Layout, final: Layout, axes: tuple[Axis, ...]) -> tuple[Layout, Any] | None:
    """Images of a few channels, which come last in memory, as planes of rows; and their sides."""
    (images, channels, *sizes), (by_image, by_channel, *steps) = layout.shape, layout.strides
    if not (1 < channels == steps[-1] == final.strides[-1] <= _FEW_CHANNELS and by_channel == 1):
        return None
    *outer, last = axes
    row = _InPixels(last, channels, last.old * channels, last.new * channels, last.most_taps)
    return strided((images, *sizes[:-1], row.old), (by_image, *steps[:-1], 1)), (*outer, row)


def resized(input: Tensor, axes: tuple[Axis, ...]) -> Tensor:
    """With an axis for each dimension after the batch and the channels."""
    of = input._type.dtype
    final, passes = _passes(input._layout, of, axes)
    if not final.numel:
        return allocate(final, input._type)
    if not passes:
        return copied(input, final, input._type)
    join = "mean" if axes[0].mode == "area" else "weighted"
    if final.is_standard and (done := filtered(join, input, axes)) is not None:
        return done
    if (found := _as_rows(input._layout, final, axes)) and (
        done := filtered(join, view_of(input, found[0]), found[1])
    ) is not None:
        return view_of(done, final)
    result = input if axes[0].mode in NEAREST else cast(input, of._opmath)
    for dim, axis, layout in passes:
        result = resampled(result, dim, layout, _table, axis, of)
    return cast(result, of)


def _leaves_alone(axis: Axis, of: dtype) -> bool:
    exact = axis.factor in (None, 1) or axis.antialias or (of is dtypes.uint8 and _REACH[axis.mode])
    return axis.old == axis.new and bool(exact or axis.mode in _LINEAR)
