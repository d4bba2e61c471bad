"""`interpolate`."""

import math
from collections.abc import Sequence
from typing import Any

from ..._core import caches, dtypes, formats
from ..._core.arguments import SEQUENCES, Ints, integer, integers
from ..._core.layout import Layout
from ..._dispatch.host import number
from ..._primitives.errors import UnsupportedDtype
from ..._tensor.tensor import Tensor
from ..declaration import function
from .pooling import adaptive_average
from .resizing import NEAREST, Axis, resized

_ANY_RANK = (*NEAREST, "area")
_RANKS = {"linear": 3, "bilinear": 4, "bicubic": 4, "lanczos": 4, "trilinear": 5}


def _each(name: str, value: Any, dims: int) -> Sequence[Any]:
    values = value if isinstance(value, tuple | list) else (value,) * dims
    if len(values) != dims:
        raise ValueError(f"interpolate(): {name} must be one number or {dims}, got {value}")
    return values


@caches.small
def _axes(
    layout: Layout,
    of: dtypes.dtype,
    size: int | Ints | None,
    scale_factor: Any,
    mode: str,
    align_corners: bool,
    recomputes: bool,
    antialias: bool,
) -> tuple[Axis, ...]:
    ndim, old = layout.ndim, layout.shape[2:]
    factors: Sequence[float | None] = (None,) * len(old)
    if size is None:
        given = tuple(map(float, _each("scale_factor", scale_factor, len(old))))
        if not all(map(math.isfinite, given)):
            raise RuntimeError(f"interpolate(): scale_factor must be finite, got {scale_factor}")
        size = tuple([math.floor(length * factor) for length, factor in zip(old, given)])
        factors = factors if recomputes else given
    new = _each("size", size, len(old))
    if (antialias and (_RANKS.get(mode), ndim) != (4, 4)) or (
        mode == "lanczos" and ndim == 4 and (align_corners or not antialias)
    ):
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
    if min(*old, *new, layout.shape[1]) < 1 and mode != "area":
        raise RuntimeError(
            f"interpolate(): sizes must be greater than 0, got {list(layout.shape)} to {list(new)}"
        )
    format = formats.channels_last if ndim == 4 else formats.channels_last_3d
    by_pixels = layout.shape[1] > 3 and formats.has_format(layout, format)
    if mode == "nearest" and (by_pixels or (ndim == 4 and sum(new) <= 128)):
        # PyTorch has another kernel for these, which ignores a factor that comes to 1 or 2.
        factors = tuple(
            [None if b in (a, 2 * a) else each for a, b, each in zip(old, new, factors)]
        )
    return tuple(
        [Axis(a, b, mode, f, align_corners, antialias) for a, b, f in zip(old, new, factors)]
    )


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
    axes = _axes(input._layout, input._type.dtype, size, scale_factor, mode, *flags)
    if mode == "area":
        return adaptive_average(op, len(axes), input, [axis.new for axis in axes])
    return resized(input, axes)
