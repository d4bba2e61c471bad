"""Differences between neighbours, and the integral that they give."""

from ..._core import views
from ..._core.arguments import existing_dim
from ..._core.dtypes import bool_
from ..._core.numbers import Number
from ..._dispatch.copying import clone_of
from ..._scalar.table import WIDE_FLOATS
from ..._tensor.tensor import Tensor, view_of
from ..declaration import function, op
from ..manipulation.joining import cat

_FEW_POINTS = 8
"""With more, it pays to sum the inner points once, and the ends apart."""


def _neighbours(input: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    """All but the first along a dimension, and all but the last."""
    layout = input._layout
    shorter, _ = views.narrow(layout, dim, 0, max(layout.shape[dim] - 1, 0))
    step = layout.strides[dim] if shorter.numel else 0
    return view_of(input, shorter, step), view_of(input, shorter)


@op(out="cast")
def diff(
    input: Tensor,
    n: int = 1,
    dim: int = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
) -> Tensor:
    """Each element less the one before, `n` times over, with more put at either end first."""
    if n < 0 or not input.ndim:
        raise RuntimeError(f"diff(): expected n >= 0 and a dimension, got {n} and {input.shape}")
    dim = existing_dim(dim, input.ndim, "diff")
    result = input
    if prepend is not None or append is not None:
        parts = [each for each in (prepend, input, append) if each is not None]
        if any(each.ndim != input.ndim for each in parts):
            raise RuntimeError(f"diff(): prepend and append must have {input.ndim} dimensions")
        result = cat(parts, dim)
    if not n:
        return clone_of(input)
    for _ in range(min(n, result.shape[dim]) or 1):
        later, earlier = _neighbours(result, dim)
        result = later != earlier if result.dtype is bool_ else later - earlier
    return result


@function(aliases="trapz")
def trapezoid(
    y: Tensor, x: Tensor | None = None, *, dx: Number | None = None, dim: int = -1
) -> Tensor:
    """The integral by the trapezoid rule, over the points `x`, or over steps of `dx` (1)."""
    if bool_ in (y.dtype, (y if x is None else x).dtype) or isinstance(dx, complex | bool):
        raise RuntimeError("trapezoid(): bools are not supported, nor is a complex dx")
    if x is not None and dx is not None:
        raise TypeError("trapezoid(): give either x or dx")
    dim = existing_dim(dim, y.ndim, "trapezoid")
    if x is None and y._type.dtype in WIDE_FLOATS and (count := y._layout.shape[dim]) > _FEW_POINTS:
        ends = y.select(dim, 0) + y.select(dim, -1)
        total = y.narrow(dim, 1, count - 2).sum(dim).add_(ends.mul_(0.5))
        return total if dx is None else total * dx
    later, earlier = _neighbours(y, dim)
    if x is None:
        return (later + earlier).sum(dim) * ((1 if dx is None else dx) / 2)
    if x.ndim == 1 and len(x) != y.shape[dim]:
        raise RuntimeError(f"trapezoid(): x has {len(x)} points, and y has {y.shape[dim]}")
    missing = (None,) * (y.ndim - (dim + 1 if x.ndim == 1 else x.ndim))
    points = x[(None,) * dim][..., *missing] if x.ndim == 1 else x[missing]
    return ((later + earlier) * diff(points, 1, dim)).sum(dim) / 2
