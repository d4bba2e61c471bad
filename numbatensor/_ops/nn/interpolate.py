"""`interpolate`: the width and the height are resampled one after the other.

For each, a table gives every output pixel its first input pixel and its weights. The tables follow
PyTorch's arithmetic, down to the fixed-point weights with which it resamples bytes.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..._core import dtypes, formats
from ..._core.arguments import Array, integers
from ..._core.dtypes import dtype
from ..._core.layout import ordered
from ..._dispatch.copying import cast, copied
from ..._dispatch.host import number, round_to
from ..._dispatch.resampling import resampled
from ..._primitives.plans import UnsupportedDtype, refuse_float8
from ..._tensor.tensor import Tensor, allocate
from ..declaration import function

_REACH = {"nearest": 0, "nearest-exact": 0, "bilinear": 1, "bicubic": 2}
"""How many pixels a mode's filter extends to each side."""
_VECTOR = 16


class _Axis(NamedTuple):
    old: int
    new: int
    factor: float | None
    mode: str
    align_corners: bool
    antialias: bool

    def scale(self, real: Any) -> Any:
        """Input pixels for each output pixel."""
        if self.align_corners:
            return real(self.old - 1) / real(self.new - 1) if self.new > 1 else real(0)
        return real(1 / self.factor) if self.factor else real(self.old) / real(self.new)


def _filter(distance: Array, mode: str, sharpness: float) -> Array:
    x, a = abs(distance), sharpness
    if mode == "bilinear":
        return np.maximum(1 - x, 0)
    near, far = ((a + 2) * x - (a + 3)) * x * x + 1, ((a * x - 5 * a) * x + 8 * a) * x - 4 * a
    return np.where(x < 1, near, np.where(x < 2, far, 0))


def _nearest(axis: _Axis) -> tuple[Array, Array]:
    places = np.arange(axis.new, dtype=np.float32) + np.float32(axis.mode == "nearest-exact") / 2
    sources = (places * axis.scale(np.float32)).astype(np.int64)
    return sources[:, None], np.ones((axis.new, 1))


def _sampled(axis: _Axis, real: Any) -> tuple[Array, Array]:
    """Each output pixel's input pixels, which may lie outside, and their weights."""
    reach, places, scale = _REACH[axis.mode], np.arange(axis.new), float(axis.scale(real))
    centres = (scale * places if axis.align_corners else scale * (places + 0.5) - 0.5).astype(real)
    if axis.mode == "bilinear":
        centres = np.maximum(centres, 0)
    left = np.minimum(np.floor(centres), axis.old - 1)[:, None]
    offsets = np.arange(1 - reach, 1 + reach)
    distances = (centres[:, None] - left).clip(0, 1) - offsets.astype(real)
    return left.astype(np.int64) + offsets, _filter(distances, axis.mode, -0.75)


def _averaged(axis: _Axis, real: Any) -> tuple[Array, Array]:
    """The same with antialiasing, where the filter widens as the image shrinks."""
    scale = axis.scale(real)
    support = _REACH[axis.mode] * max(scale, real(1))
    centres = (float(scale) * (np.arange(axis.new)[:, None] + 0.5)).astype(real)
    first = np.maximum(((centres - support).astype(float) + 0.5).astype(np.int64), 0)
    end = np.minimum(((centres + support).astype(float) + 0.5).astype(np.int64), axis.old)
    sources = first + np.arange(max((end - first).max(), 1))
    distances = (sources.astype(real) - centres + real(0.5)) / max(scale, real(1))
    weights = _filter(distances, axis.mode, -0.5) * (sources < end)
    totals = weights.sum(1, keepdims=True)
    return sources, weights / np.where(totals, totals, 1)


def _table(axis: _Axis, of: dtype) -> tuple[Array, int, int]:
    """A row of words for each output pixel; the number of taps; the weights' fractional bits."""
    real = np.float64 if of in (dtypes.uint8, dtypes.float64) else np.float32
    if _REACH[axis.mode]:
        sources, weights = (_averaged if axis.antialias else _sampled)(axis, real)
        if of in dtypes.HALVES and axis.mode == "bicubic":
            weights = round_to(of, weights)
    else:
        sources, weights = _nearest(axis)
    # A pixel outside the image gives its weight to the edge, so a window never leaves the image.
    taps, sources = min(sources.shape[1], axis.old), sources.clip(0, axis.old - 1)
    first = np.minimum(sources[:, :1], axis.old - taps)
    window = np.zeros((axis.new, taps + taps % 2), real)
    np.add.at(window, (np.arange(axis.new)[:, None], sources - first), weights)
    shift = 0
    if of is dtypes.uint8:
        shift = next((n for n in range(22) if int(0.5 + window.max() * (2 << n)) >> 15), 22)
        window = np.trunc(window * (1 << shift) + np.copysign(0.5, window)).astype(np.int32)
    return np.hstack([first, window.view(np.int64)]), taps, shift


def _resized(input: Tensor, height: _Axis, width: _Axis) -> Tensor:
    format, of = formats.suggested_format(input._layout), input.dtype
    final = formats.in_format((*input.shape[:2], height.new, width.new), format, "interpolate")
    if not input.numel():
        return allocate(final, input._type)
    usual = (1, 3, 2, 0) if format is formats.channels_last else (3, 2, 1, 0)
    passes = [(dim, axis) for dim, axis in ((3, width), (2, height)) if not _leaves_alone(axis, of)]
    # Rows blend in vectors and columns do not, so the width goes where there are fewer rows.
    # Bytes are rounded after each pass, which fixes the order.
    if height.new < height.old and (of is not dtypes.uint8 or not _REACH[height.mode]):
        passes.reverse()
    result = cast(input, of._opmath) if len(passes) > 1 and _REACH[width.mode] else input
    for dim, axis in passes:
        turned = dim == 3 and _gains_by_turning(result, axis)
        order = (2, *[each for each in usual if each != 2]) if turned else usual
        if turned:
            result = copied(result, ordered(result._layout.shape, order), result._type)
        shape = result._layout.shape
        layout = ordered((*shape[:dim], axis.new, *shape[dim + 1 :]), order)
        result = resampled(result, dim, layout, _table, axis, of)
        if turned:
            result = copied(result, ordered(layout.shape, usual), result._type)
    return copied(input, final, input._type) if result is input else cast(result, of)


def _gains_by_turning(images: Tensor, axis: _Axis) -> bool:
    """Two transpositions make the columns rows. That pays for bytes, and for antialiasing."""
    _, channels, height, _ = images._layout.shape
    in_vectors = channels >= _VECTOR and images._layout.strides[1] == 1
    costly = axis.antialias or images.dtype is dtypes.uint8
    return costly and images.is_cpu and height >= _VECTOR and not in_vectors


def _leaves_alone(axis: _Axis, of: dtype) -> bool:
    exact = axis.factor in (None, 1) or axis.antialias or (of is dtypes.uint8 and _REACH[axis.mode])
    return axis.old == axis.new and bool(exact or axis.mode == "bilinear")


def _pair(name: str, value: Any) -> Sequence[Any]:
    pair = value if isinstance(value, tuple | list) else (value, value)
    if len(pair) != 2:
        raise ValueError(f"interpolate(): {name} must give a height and a width, got {value}")
    return pair


@function(namespace="nn.functional")
def interpolate(
    input: Tensor,
    size: int | Sequence[int] | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor:
    """Resize a batch of images, N x C x H x W: nearest, nearest-exact, bilinear or bicubic."""
    op = "interpolate"
    if input.ndim != 4 or mode not in _REACH:
        raise NotImplementedError(
            f"{op}() takes 4-d input in the modes {', '.join(_REACH)}; "
            f"got {input.ndim}-d input and {mode!r}"
        )
    if not _REACH[mode] and (align_corners is not None or antialias):
        raise ValueError(f"{op}(): align_corners and antialias need a bilinear or bicubic mode")
    if (size is None) is (scale_factor is None) or (recompute_scale_factor and size is not None):
        raise ValueError(f"{op}(): expected either size or scale_factor")
    refuse_float8(op, input.dtype)
    if not (input.dtype.is_floating_point or input.dtype is dtypes.uint8):
        raise UnsupportedDtype(f"{op}() is not implemented for {input.dtype}")
    old, factors = input._layout.shape[2:], [None, None]
    if size is None:
        given = [float(number(each, op).real) for each in _pair("scale_factor", scale_factor)]
        if not all(map(math.isfinite, given)):
            raise RuntimeError(f"{op}(): scale_factor must be finite, got {scale_factor}")
        size = [math.floor(length * factor) for length, factor in zip(old, given)]
        factors = factors if recompute_scale_factor else given  # type: ignore[assignment]
    new = integers(_pair("size", size), op)
    if min(*old, *new, input.shape[1]) < 1:
        raise RuntimeError(
            f"{op}(): sizes must be greater than 0, got {input.shape} to {list(new)}"
        )
    by_pixels = input.shape[1] > 3 and input.is_contiguous(memory_format=formats.channels_last)
    if mode == "nearest" and (by_pixels or sum(new) <= 128):
        # PyTorch has another kernel for these, which ignores a factor that comes to 1 or 2.
        factors = [None if b in (a, 2 * a) else each for a, b, each in zip(old, new, factors)]
    how = mode, bool(align_corners), bool(antialias)
    return _resized(input, *[_Axis(*each, *how) for each in zip(old, new, factors)])
