"""The taps of each output pixel along one axis of a resizing, and their weights.

These follow PyTorch's arithmetic, down to the fixed-point weights with which it resamples bytes.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..._core import dtypes
from ..._core.arguments import Array
from ..._core.dtypes import dtype
from ..._core.numbers import narrowed, widened
from ..spec import traced
from ..taps import Taps

NEAREST = "nearest", "nearest-exact"
_LINEAR = "linear", "bilinear", "trilinear"
_RADIUS = dict.fromkeys(NEAREST + _LINEAR, 1) | {"bicubic": 2, "lanczos": 3}
"""How many pixels a mode's filter extends to each side."""
_COORDINATE_ERROR = 2.0**-50
"""A bound on the error of a coordinate in float64, as a fraction of the image's side."""
_NEGLIGIBLE_WEIGHT = 2.0**-20
"""Where a weight should be 0, rounding may leave a little. Up to this much is dropped. More, as in
a large float32 image, shows in PyTorch's finite results, and so is kept."""
_WEIGHTS_AT_ONCE = 1 << 18
"""Computing a weight takes many times its own memory, so a large table is made in blocks."""
_MAX_FRACTIONAL_BITS = 22
"""A fixed-point sum of bytes then fits in an int32, with its sign and a bit for overshoot."""


@traced("input_size", "output_size")
class ResizeAxis(NamedTuple):
    """One spatial dimension of `interpolate`, with its arguments."""

    input_size: int
    output_size: int
    mode: str
    scale_factor: float | None
    align_corners: bool
    antialias: bool
    by_pixels: bool = False
    """Whether PyTorch would take its "nearest" kernel for whole pixels, and not that for rows."""

    def scale(self, real: Any) -> Any:
        """Input pixels for each output pixel, computed in a floating-point type."""
        if self.align_corners:
            gaps = self.output_size - 1
            return real(self.input_size - 1) / real(gaps) if gaps else real(0)
        if self.scale_factor:
            return real(1 / self.scale_factor)
        return real(self.input_size) / real(self.output_size)

    def is_identity(self, of: dtype) -> bool:
        """Whether every pixel stays as it is. Some modes heed a factor that keeps the size."""
        blends_bytes = of is dtypes.uint8 and self.mode not in NEAREST
        ignores_factor = self.antialias or blends_bytes or self.mode in _LINEAR
        is_unscaled = ignores_factor or self.scale_factor in (None, 1)
        return self.input_size == self.output_size and is_unscaled

    @property
    def max_taps(self) -> int:
        stretch = min(max(self.scale(float), 1), self.input_size) if self.antialias else 1
        return 2 * _RADIUS[self.mode] * math.ceil(stretch) + 1

    def taps(self, of: dtype) -> Taps:
        """Every tap lies within the input, even one whose weight is 0."""
        if self.is_identity(of):
            return Taps(np.arange(self.output_size), np.ones((self.output_size, 1)))
        if self.mode in NEAREST:
            real = np.float64 if of is dtypes.float64 else np.float32
            return Taps(_nearest_pixels(self, real), np.ones((self.output_size, 1), real))
        return _antialiasing_taps(self, of) if self.antialias else _interpolating_taps(self, of)


def weight_type(of: dtype) -> Any:
    """The NumPy type in which the weights for a dtype are computed."""
    return np.float64 if of in (dtypes.uint8, dtypes.float64) else np.float32


def to_fixed_point(weights: Array) -> tuple[Array, int]:
    """The weights for bytes, as int32 that fit in 16 bits, and their number of fractional bits."""
    largest = float(weights.max())
    shift = 0
    while shift < _MAX_FRACTIONAL_BITS and 0.5 + largest * (2 << shift) < 1 << 15:
        shift += 1
    return (weights * (1 << shift) + np.copysign(0.5, weights)).astype(np.int32), shift


def _filter(distance: Array, mode: str, cubic_coefficient: float) -> Array:
    """The weight of a pixel at each distance from a point."""
    x = abs(distance)
    if mode in _LINEAR:
        return np.maximum(1 - x, 0)
    if mode == "lanczos":
        return np.where(x < 3, np.sinc(x) * np.sinc(x / 3), 0)
    a = cubic_coefficient
    near = ((a + 2) * x - (a + 3)) * x * x + 1
    far = ((a * x - 5 * a) * x + 8 * a) * x - 4 * a
    return np.where(x < 1, near, np.where(x < 2, far, 0))


def _nearest_pixels(axis: ResizeAxis, real: Any) -> Array:
    """The input pixel of each output pixel. PyTorch's two kernels round it differently."""
    outputs = np.arange(axis.output_size)
    half = 0.5 if axis.mode == "nearest-exact" else 0.0
    if axis.by_pixels:
        centres = outputs + half if half else outputs.astype(np.float32)
        coordinates = centres * axis.scale(np.float32)
    else:
        centres = (outputs.astype(real) + real(half)).astype(float)
        fused = (centres * float(axis.scale(real)) - half).astype(real)
        coordinates = np.maximum(fused, 0).astype(float) + half
    return np.minimum(coordinates.astype(np.float32).astype(np.int64), axis.input_size - 1)


def _centres(axis: ResizeAxis, real: Any) -> Array:
    """Each output pixel's coordinate in the input, as float64, from a scale in this precision."""
    outputs = np.arange(axis.output_size)
    scale = float(axis.scale(real))
    return scale * outputs if axis.align_corners else scale * (outputs + 0.5) - 0.5


def _round_to(of: dtype, numbers: Array) -> Array:
    """The nearest values of a 16-bit float, as float64."""
    return widened(np.asarray(narrowed(numbers.astype(float), of), of._numpy), of).astype(float)


def _interpolating_taps(axis: ResizeAxis, of: dtype) -> Taps:
    """The taps of a filter of a fixed width."""
    real = weight_type(of)
    radius = _RADIUS[axis.mode]
    last = axis.input_size - 1
    exact = _centres(axis, float)
    whole = np.rint(exact)
    centres = _centres(axis, real).astype(real)
    is_on_pixel = abs(exact - whole) < _COORDINATE_ERROR * axis.input_size
    np.copyto(centres, whole, where=is_on_pixel & (abs(centres - whole) <= _NEGLIGIBLE_WEIGHT))
    if axis.mode in _LINEAR:
        centres = np.maximum(centres, 0)
    left = np.minimum(np.floor(centres), last)
    offsets = np.arange(1 - radius, 1 + radius)[:, None]
    distances = np.minimum(np.maximum(centres - left, 0), 1) - offsets.astype(real)
    weights = _filter(distances, axis.mode, cubic_coefficient=-0.75)
    if of in dtypes.HALVES and axis.mode != "bilinear":
        weights = _round_to(of, weights)
        if axis.mode in _LINEAR:
            weights[0] = _round_to(of, 1 - weights[1])
    # A pixel outside the image gives its weight to the edge, so a window never leaves the image.
    pixels = np.minimum(np.maximum(left.astype(np.int64) + offsets, 0), last)
    taps = min(2 * radius, axis.input_size)
    first = np.minimum(pixels[0], axis.input_size - taps)
    cell_count = axis.output_size * taps
    cells = pixels + (np.arange(0, cell_count, taps) - first)
    return Taps(first, np.bincount(cells.ravel(), weights.ravel(), cell_count).reshape(-1, taps))


def _antialiasing_taps(axis: ResizeAxis, of: dtype) -> Taps:
    """The taps of a filter that stretches as the image shrinks."""
    real = weight_type(of)
    radius = _RADIUS[axis.mode]
    outputs = np.arange(0.5, axis.output_size)
    stretch = max(axis.scale(real), real(1))
    centres = (float(axis.scale(real)) * outputs).astype(real)
    exact_stretch = max(axis.scale(float), 1)
    exact_centres = axis.scale(float) * outputs
    start = ((centres - radius * stretch).astype(float) + 0.5).astype(np.int64)
    end = ((centres + radius * stretch).astype(float) + 0.5).astype(np.int64)
    start, end = np.maximum(start, 0), np.minimum(end, axis.input_size)
    taps = max(int((end - start).max()), 1)
    first = np.minimum(start, axis.input_size - taps)
    weights = np.empty((taps, axis.output_size), real)
    block = max(_WEIGHTS_AT_ONCE // axis.output_size, 1)
    for tap in range(0, taps, block):
        pixels = first + np.arange(tap, min(tap + block, taps))[:, None]
        distances = (pixels.astype(real) - centres + real(0.5)) / stretch
        found = _filter(distances, axis.mode, cubic_coefficient=-0.5)
        found = found * ((start <= pixels) & (pixels < end))
        # Every filter is 0 at each whole distance but 0, and beyond its radius.
        exact = abs(pixels + 0.5 - exact_centres) / exact_stretch
        from_zero = abs(np.minimum(exact, radius) - np.clip(np.rint(exact), 1, radius))
        is_on_zero = from_zero < _COORDINATE_ERROR * axis.input_size / stretch
        found[is_on_zero & (abs(found) <= _NEGLIGIBLE_WEIGHT)] = 0
        weights[tap : tap + block] = found
    totals = weights.sum(0, float).astype(real)
    weights /= np.where(totals, totals, 1)
    return Taps(first, weights.T)
