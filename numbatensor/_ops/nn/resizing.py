"""Resizing, for `interpolate`: in one pass, or one dimension after the other.

For each, a table gives every output pixel its first input pixel and its weights. The tables follow
PyTorch's arithmetic, down to the fixed-point weights with which it resamples bytes. The kernels
leave out a pixel whose weight is 0, so a NaN or an infinity reaches only the outputs that use it.
"""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..._core import caches, dtypes, formats
from ..._core.arguments import Array
from ..._core.dtypes import dtype
from ..._core.layout import Layout, strided
from ..._dispatch.copying import cast, copied
from ..._dispatch.host import round_to
from ..._dispatch.resampling import filtered, resampled
from ..._primitives.separable import Spans
from ..._tensor.tensor import Tensor, allocate, view_of

NEAREST = "nearest", "nearest-exact"
_LINEAR = "linear", "bilinear", "trilinear"
_REACH = dict.fromkeys(NEAREST, 0) | dict.fromkeys(_LINEAR, 1) | {"bicubic": 2, "lanczos": 3}
"""How many pixels a mode's filter extends to each side."""
_FEW_CHANNELS = 8
"""More fill vectors as they lie."""
_ROUNDING = 2.0**-50
"""A bound on the error of a coordinate in float64, as a fraction of the image's side."""
_NEGLIGIBLE_WEIGHT = 2.0**-20
"""Where a weight should be 0, rounding may leave a little. Up to this much is dropped. More, as in
a large float32 image, shows in PyTorch's finite results, and so is kept."""
_WEIGHTS_AT_ONCE = 1 << 18
"""Computing a weight takes many times its own memory, so a large table is made in blocks."""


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
        scale = math.ceil(min(max(self.scale(float), 1), self.old)) if self.antialias else 1
        return 2 * max(_REACH[self.mode], 1) * scale + 1

    def spans(self, of: dtype) -> Spans:
        ones = np.ones(self.new, int)
        if _leaves_alone(self, of):
            return Spans(np.arange(self.new), ones, 1, ones)
        first, weights = _windows(self, of)
        return Spans(first, ones * weights.shape[1], 1, ones, weights)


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


def _nearest(axis: Axis, real: Any) -> Array:
    """The input pixel of each output pixel.

    PyTorch has two kernels, which round the coordinate in different ways and are chosen by the
    layout and the size. Where they pick different pixels, this picks the exact one.
    """
    places, half = np.arange(axis.new), 0.5 if axis.mode == "nearest-exact" else 0.0
    if axis.factor:
        exact = ((places + half) / axis.factor + _ROUNDING * axis.old).astype(np.int64)
    else:
        exact = (2 * places + int(2 * half)) * axis.old // (2 * axis.new)
    centres = (places.astype(real) + real(half)).astype(float)
    fused = (centres * float(axis.scale(real)) - half).astype(real)
    by_rows = (np.maximum(fused, 0).astype(float) + half).astype(np.float32).astype(np.int64)
    centres = places + half if half else places.astype(np.float32)
    by_pixels = (centres * axis.scale(np.float32)).astype(np.float32).astype(np.int64)
    return np.minimum(np.where(by_rows == by_pixels, by_rows, exact), axis.old - 1)


def _centres(axis: Axis, real: Any) -> Array:
    """Each output pixel's coordinate in the input, as float64, from a scale in this precision."""
    places, scale = np.arange(axis.new), float(axis.scale(real))
    return scale * places if axis.align_corners else scale * (places + 0.5) - 0.5


def _sampled(axis: Axis, of: dtype) -> tuple[Array, Array]:
    """`_windows` for a filter of a fixed width."""
    real, reach, exact = _real(of), _REACH[axis.mode], _centres(axis, float)
    whole, centres = np.rint(exact), _centres(axis, real).astype(real)
    is_on_pixel = abs(exact - whole) < _ROUNDING * axis.old
    np.copyto(centres, whole, where=is_on_pixel & (abs(centres - whole) <= _NEGLIGIBLE_WEIGHT))
    if axis.mode in _LINEAR:
        centres = np.maximum(centres, 0)
    left = np.minimum(np.floor(centres), axis.old - 1)
    offsets = np.arange(1 - reach, 1 + reach)[:, None]
    distances = np.minimum(np.maximum(centres - left, 0), 1) - offsets.astype(real)
    weights = _filter(distances, axis.mode, -0.75)
    if of in dtypes.HALVES and axis.mode != "bilinear":
        weights = round_to(of, weights)
        if axis.mode in _LINEAR:
            weights[0] = round_to(of, 1 - weights[1])
    # A pixel outside the image gives its weight to the edge, so a window never leaves the image.
    sources = np.minimum(np.maximum(left.astype(np.int64) + offsets, 0), axis.old - 1)
    taps = min(2 * reach, axis.old)
    first = np.minimum(sources[0], axis.old - taps)
    cells = sources + (np.arange(0, axis.new * taps, taps) - first)
    return first, np.bincount(cells.ravel(), weights.ravel(), axis.new * taps).reshape(-1, taps)


def _antialiased(axis: Axis, real: Any) -> tuple[Array, Array]:
    """`_windows` for a filter that widens as the image shrinks."""
    scale, reach, places = axis.scale(real), _REACH[axis.mode], np.arange(0.5, axis.new)
    stretch, centres = max(scale, real(1)), (float(scale) * places).astype(real)
    exact_stretch, exact_centres = max(axis.scale(float), 1), axis.scale(float) * places
    start = np.maximum(((centres - reach * stretch).astype(float) + 0.5).astype(np.int64), 0)
    end = np.minimum(((centres + reach * stretch).astype(float) + 0.5).astype(np.int64), axis.old)
    taps = max(int((end - start).max()), 1)
    first = np.minimum(start, axis.old - taps)
    weights, block = np.empty((taps, axis.new), real), max(_WEIGHTS_AT_ONCE // axis.new, 1)
    for tap in range(0, taps, block):
        sources = first + np.arange(tap, min(tap + block, taps))[:, None]
        distances = (sources.astype(real) - centres + real(0.5)) / stretch
        # Every filter is 0 at each whole distance but 0, and beyond its reach.
        exact = abs(sources + 0.5 - exact_centres) / exact_stretch
        from_zero = abs(np.minimum(exact, reach) - np.clip(np.rint(exact), 1, reach))
        found = _filter(distances, axis.mode, -0.5) * ((start <= sources) & (sources < end))
        found[(from_zero < _ROUNDING * axis.old / stretch) & (abs(found) <= _NEGLIGIBLE_WEIGHT)] = 0
        weights[tap : tap + block] = found
    totals = weights.sum(0, float).astype(real)
    weights /= np.where(totals, totals, 1)
    return first, weights.T


def _real(of: dtype) -> Any:
    return np.float64 if of in (dtypes.uint8, dtypes.float64) else np.float32


def _windows(axis: Axis, of: dtype) -> tuple[Array, Array]:
    """For each output pixel, the first of its input pixels, and a row of their weights."""
    if axis.mode in NEAREST:
        real = np.float64 if of is dtypes.float64 else np.float32
        return _nearest(axis, real), np.ones((axis.new, 1), real)
    return _antialiased(axis, _real(of)) if axis.antialias else _sampled(axis, of)


def _table(axis: Axis, of: dtype) -> tuple[Array, int, int]:
    """A row of words for each output pixel; the number of taps; the weights' fractional bits."""
    stored, shift = np.dtype(np.int32 if of is dtypes.uint8 else _real(of)), 0
    first, weights = _windows(axis, of)
    if of is dtypes.uint8:
        largest = float(weights.max())
        while shift < 22 and 0.5 + largest * (2 << shift) < 1 << 15:
            shift += 1
        weights = weights * (1 << shift) + np.copysign(0.5, weights)
    taps, lead = weights.shape[1], 8 // stored.itemsize  # the first index leads
    cells = np.zeros((axis.new, lead + taps + taps % 2), stored)
    cells[:, lead : lead + taps] = weights
    entries = cells.view(np.int64)
    entries[:, 0] = first
    return entries, taps, shift


@caches.small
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


@caches.small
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
    if final.is_standard and (done := filtered("weighted", input, axes)) is not None:
        return done
    if (found := _as_rows(input._layout, final, axes)) and (
        done := filtered("weighted", view_of(input, found[0]), found[1])
    ) is not None:
        return view_of(done, final)
    result = input if axes[0].mode in NEAREST else cast(input, of._opmath)
    for dim, axis, layout in passes:
        result = resampled(result, dim, layout, _table, axis, of)
    return cast(result, of)


def _leaves_alone(axis: Axis, of: dtype) -> bool:
    exact = axis.factor in (None, 1) or axis.antialias or (of is dtypes.uint8 and _REACH[axis.mode])
    return axis.old == axis.new and bool(exact or axis.mode in _LINEAR)
