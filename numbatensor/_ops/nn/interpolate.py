"""`interpolate`, and the definition of the primitive `Resize` in simpler ops."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core import caches, dtypes, formats
from ..._core.arguments import SEQUENCES, Array, Ints, integer, integers
from ..._core.layout import Layout
from ..._dispatch.copying import cast, convert
from ..._dispatch.host import from_numpy, number
from ..._dispatch.runner import run
from ..._primitives.errors import UnsupportedDtype
from ..._primitives.resize.resize import Resize
from ..._primitives.resize.weights import NEAREST, ResizeAxis, to_fixed_point
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor
from ..declaration import function
from .pooling import adaptive_avg_pool

_ANY_RANK = (*NEAREST, "area")
_RANKS = {"linear": 3, "bilinear": 4, "bicubic": 4, "lanczos": 4, "trilinear": 5}


def _for_each_dim(name: str, value: Any, dims: int) -> Sequence[Any]:
    values = value if isinstance(value, tuple | list) else (value,) * dims
    if len(values) != dims:
        raise ValueError(f"interpolate(): {name} must be one number or {dims}, got {value}")
    return values


def _check_mode(
    mode: str, ndim: int, of: dtypes.dtype, align_corners: bool, antialias: bool
) -> None:
    misuses_antialias = antialias and not _RANKS.get(mode) == ndim == 4
    misuses_lanczos = mode == "lanczos" and ndim == 4 and (align_corners or not antialias)
    if misuses_antialias or misuses_lanczos:
        raise ValueError(
            "interpolate(): antialias is for 4-d input in the modes bilinear, bicubic and lanczos, "
            "and the last needs it, without align_corners"
        )
    if not (3 <= ndim <= 5 and (mode in _ANY_RANK or _RANKS.get(mode) == ndim)):
        raise NotImplementedError(
            f"interpolate() takes 3-d to 5-d input in the modes {', '.join(_ANY_RANK)}, and in the "
            f"others {_RANKS}; got {ndim}-d input and {mode!r}"
        )
    if not (of in dtypes.FLOATS or (of is dtypes.uint8 and (ndim == 4 or mode in NEAREST))):
        raise UnsupportedDtype(
            f"interpolate() is not implemented for {of} in the mode {mode!r}; call .float()"
        )


def _goes_by_pixels(layout: Layout, output_sizes: Sequence[int]) -> bool:
    """Whether PyTorch takes its "nearest" kernel for whole pixels, and not that for rows."""
    format = formats.channels_last if layout.ndim == 4 else formats.channels_last_3d
    has_wide_pixels = layout.shape[1] > 3 and formats.has_format(layout, format)
    return has_wide_pixels or (layout.ndim == 4 and sum(output_sizes) <= 128)


def _dims_to_resample(axes: Sequence[ResizeAxis], of: dtypes.dtype) -> Ints:
    """The dimensions that change, in order.

    Rows blend as they lie and columns do not, so the width goes where there are fewer rows. For
    bytes it goes first, as in PyTorch.
    """
    dims = tuple([dim for dim, axis in enumerate(axes, 2) if not axis.is_identity(of)])
    outermost = axes[0]
    blends_bytes = of is dtypes.uint8 and outermost.mode not in NEAREST
    return dims[::-1] if blends_bytes or outermost.output_size >= outermost.input_size else dims


@caches.small
def _resize_for(
    layout: Layout,
    of: dtypes.dtype,
    size: int | Ints | None,
    scale_factor: float | Sequence[float] | None,
    mode: str,
    align_corners: bool,
    recompute_scale_factor: bool,
    antialias: bool,
) -> Resize:
    """Check the arguments against the input, and give each spatial dimension its own."""
    input_sizes = layout.shape[2:]
    dims = len(input_sizes)
    factors: Sequence[float | None] = (None,) * dims
    if size is None:
        given = tuple(map(float, _for_each_dim("scale_factor", scale_factor, dims)))
        if not all(map(math.isfinite, given)):
            raise RuntimeError(f"interpolate(): scale_factor must be finite, got {scale_factor}")
        size = tuple([math.floor(length * factor) for length, factor in zip(input_sizes, given)])
        factors = factors if recompute_scale_factor else given
    output_sizes = _for_each_dim("size", size, dims)
    _check_mode(mode, layout.ndim, of, align_corners, antialias)
    if min(*input_sizes, *output_sizes, layout.shape[1]) < 1 and mode != "area":
        raise RuntimeError(
            "interpolate(): sizes must be greater than 0, "
            f"got {list(layout.shape)} to {list(output_sizes)}"
        )
    by_pixels = mode in NEAREST and _goes_by_pixels(layout, output_sizes)
    if by_pixels and mode == "nearest":  # that kernel ignores a factor which comes to 1 or 2
        sizes = zip(input_sizes, output_sizes, factors)
        factors = [None if new in (old, 2 * old) else factor for old, new, factor in sizes]
    axes = [
        ResizeAxis(input_size, output_size, mode, factor, align_corners, antialias, by_pixels)
        for input_size, output_size, factor in zip(input_sizes, output_sizes, factors)
    ]
    return Resize(tuple(axes), _dims_to_resample(axes, of), formats.suggested_format(layout))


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
    """Resize N x C x 1 to 3 dims: nearest(-exact), area, (bi, tri)linear, bicubic or lanczos."""
    op = "interpolate"
    if align_corners is not None and mode in _ANY_RANK:
        raise ValueError(f"{op}(): the mode {mode!r} takes no align_corners")
    if (size is None) is (scale_factor is None) or (recompute_scale_factor and size is not None):
        raise ValueError(f"{op}(): expected either size or scale_factor")
    # They are checked before they are keys, since 1, 1.0 and True would be one.
    if size is not None:
        size = integers(size, op) if isinstance(size, SEQUENCES) else integer(size, op)
    elif isinstance(scale_factor, SEQUENCES):
        scale_factor = tuple([number(each, op).real for each in scale_factor])
    else:
        scale_factor = number(scale_factor, op).real
    flags = bool(align_corners), bool(recompute_scale_factor), bool(antialias)
    resize = _resize_for(input._layout, input._type.dtype, size, scale_factor, mode, *flags)
    if mode == "area":
        output_size = [axis.output_size for axis in resize.axes]
        return adaptive_avg_pool(op, len(output_size), input, output_size)
    if not resize.dims:
        return convert(input, input._type, resize.format, copy=True)
    return run(resize, input)


@decomposes(Resize)
def _resize(resize: Resize, input: Tensor) -> Tensor:
    result = input
    for dim in resize.dims:
        rows = result.movedim(dim, -1)
        result = _resample_rows(rows, resize.axes[dim - 2], input.dtype).movedim(-1, dim)
    return result


def _resample_rows(rows: Tensor, axis: ResizeAxis, of: dtypes.dtype) -> Tensor:
    """The weighted sums along the last dimension: bytes for bytes, and otherwise float64."""

    def constant(array: Array, to: dtypes.dtype) -> Tensor:
        return convert(from_numpy(array), rows._type.siblings[to])

    taps = axis.taps(of)
    positions = taps.first[:, None] + np.arange(taps.weights.shape[1])
    windows = rows[..., constant(positions, dtypes.int64)]
    if axis.mode in NEAREST:
        return windows[..., 0]
    if of is dtypes.uint8:
        fixed, shift = to_fixed_point(taps.weights)
        sums = (cast(windows, dtypes.int64) * constant(fixed, dtypes.int64)).sum(-1)
        return cast(((sums + (1 << shift >> 1)) >> shift).clamp_(0, 255), of)
    weights = constant(taps.weights, dtypes.float64)
    return (cast(windows, dtypes.float64) * weights).masked_fill_(weights == 0, 0).sum(-1)


@function(namespace="nn.functional")
def upsample(
    input: Tensor,
    size: int | Sequence[int] | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
) -> Tensor:
    """An old name for `interpolate`."""
    return interpolate(input, size, scale_factor, mode, align_corners)


@function(namespace="nn.functional")
def upsample_nearest(
    input: Tensor,
    size: int | Sequence[int] | None = None,
    scale_factor: float | Sequence[float] | None = None,
) -> Tensor:
    """`interpolate` by the nearest element."""
    return interpolate(input, size, scale_factor)


@function(namespace="nn.functional")
def upsample_bilinear(
    input: Tensor,
    size: int | Sequence[int] | None = None,
    scale_factor: float | Sequence[float] | None = None,
) -> Tensor:
    """Bilinear `interpolate`, with the corners aligned."""
    return interpolate(input, size, scale_factor, "bilinear", True)
