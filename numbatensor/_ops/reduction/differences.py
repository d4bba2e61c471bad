"""Differences between neighbours, and the derivatives and integrals that they give."""

from collections.abc import Sequence
from typing import Any

from ..._core import views
from ..._core.arguments import distinct_dims, existing_dim
from ..._core.dtypes import Category, bool_, get_default_dtype, uint8
from ..._core.numbers import Number
from ..._dispatch.copying import cast, clone_of
from ..._dispatch.host import number
from ..._primitives.errors import refuse_float8
from ..._scalar.table import WIDE_FLOATS
from ..._tensor.tensor import Tensor, view_of
from ..arguments import OneOrMore, Tensors
from ..declaration import function, op
from ..elementwise.arithmetic import result_type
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


def _integration_dim(name: str, y: Tensor, x: Tensor | None, dx: Number | None, dim: int) -> int:
    """Check the arguments of the trapezoid rule, and wrap the dimension."""
    if bool_ in (y.dtype, (y if x is None else x).dtype) or isinstance(dx, complex | bool):
        raise RuntimeError(f"{name}(): bools are not supported, nor is a complex dx")
    if x is not None and dx is not None:
        raise TypeError(f"{name}(): give either x or dx")
    dim = existing_dim(dim, y.ndim, name)
    if x is not None and x.ndim == 1 and len(x) != y.shape[dim]:
        raise RuntimeError(f"{name}(): x has {len(x)} points, and y has {y.shape[dim]}")
    return dim


def _steps(x: Tensor, y: Tensor, dim: int) -> Tensor:
    """The distances between the points `x`, shaped to broadcast with the differences of `y`."""
    missing = (None,) * (y.ndim - (dim + 1 if x.ndim == 1 else x.ndim))
    return diff(x[(None,) * dim][..., *missing] if x.ndim == 1 else x[missing], 1, dim)


@function(aliases="trapz")
def trapezoid(
    y: Tensor, x: Tensor | None = None, *, dx: Number | None = None, dim: int = -1
) -> Tensor:
    """The integral by the trapezoid rule, over the points `x`, or over steps of `dx` (1)."""
    dim = _integration_dim("trapezoid", y, x, dx, dim)
    if x is None and y._type.dtype in WIDE_FLOATS and (count := y._layout.shape[dim]) > _FEW_POINTS:
        ends = y.select(dim, 0) + y.select(dim, -1)
        total = y.narrow(dim, 1, count - 2).sum(dim).add_(ends.mul_(0.5))
        return total if dx is None else total * dx
    later, earlier = _neighbours(y, dim)
    if x is None:
        return (later + earlier).sum(dim) * ((1 if dx is None else dx) / 2)
    return ((later + earlier) * _steps(x, y, dim)).sum(dim) / 2


@function
def cumulative_trapezoid(
    y: Tensor, x: Tensor | None = None, *, dx: Number | None = None, dim: int = -1
) -> Tensor:
    """What `trapezoid` gives up to each point but the first."""
    dim = _integration_dim("cumulative_trapezoid", y, x, dx, dim)
    later, earlier = _neighbours(y, dim)
    if x is None:
        return (later + earlier).cumsum(dim) * ((1 if dx is None else dx) / 2)
    return ((later + earlier) * _steps(x, y, dim)).cumsum(dim) / 2


def _derivative(f: Tensor, dim: int, spacing: Number | Tensor, edge_order: int) -> Tensor:
    """At each inner point, the slope of the parabola through it and its neighbours."""
    count = f.shape[dim]
    if isinstance(spacing, Tensor):
        steps = _steps(spacing, f, dim)
        slopes = diff(f, 1, dim) / steps
        (after, before), (ahead, behind) = _neighbours(slopes, dim), _neighbours(steps, dim)
        inner = (before * ahead + after * behind) / (ahead + behind)
        ends = [slopes.narrow(dim, 0, 1), slopes.narrow(dim, -1, 1)]
    else:
        inner = (f.narrow(dim, 2, count - 2) - f.narrow(dim, 0, count - 2)).div_(2 * spacing)
        ends = [diff(f.narrow(dim, start, 2), 1, dim).div_(spacing) for start in (0, -2)]
    if edge_order == 2:  # a chord's slope is the mean of a parabola's at its two ends
        ends = [2 * chord - inner.narrow(dim, at, 1) for chord, at in zip(ends, (0, -1))]
    return cat([ends[0], inner, ends[1]], dim)


def _spacing_of(given: Any, length: int) -> Number | Tensor:
    """One dimension's spacing, as a number or as its coordinates."""
    if not (isinstance(given, Tensor) and given.ndim):
        return number(given, "gradient")
    if given.shape != (length,):
        raise RuntimeError(
            f"gradient(): expected a vector of {length} coordinates, got the shape {given.shape}"
        )
    return given


@function
def gradient(
    input: Tensor,
    *,
    spacing: Number | Tensor | Sequence[Number | Tensor] | None = None,
    dim: OneOrMore | None = None,
    edge_order: int = 1,
) -> Tensors:
    """The derivative along each of some dimensions, or all, by central differences.

    `spacing` is the distance between samples (1). It can be a list, with a distance or a vector of
    coordinates for each dimension. The ends take `edge_order` more samples from one side.
    """
    name = "gradient"
    refuse_float8(name, input.dtype)
    dims = range(input.ndim) if dim is None else distinct_dims(dim, input.ndim, name)
    if input.dtype in (bool_, uint8):
        raise RuntimeError(f"{name}(): {input.dtype} has no negative differences; call .float()")
    if edge_order not in (1, 2) or any((input.shape or (1,))[k] <= edge_order for k in dims):
        raise RuntimeError(
            f"{name}(): edge_order must be 1 or 2, and less than the size of each dimension; "
            f"got {edge_order} for the shape {list(input.shape)}"
        )
    if not isinstance(spacing, Sequence):
        spacing = [1 if spacing is None else spacing] * len(dims)
    if len(spacing) != len(dims):
        raise RuntimeError(f"{name}(): got {len(spacing)} spacings for {len(dims)} dimensions")
    results = []
    for along, given in zip(dims, spacing):
        step = _spacing_of(given, input.shape[along])
        of = result_type(input, step)
        of = get_default_dtype() if of._category < Category.FLOAT else of
        if isinstance(step, Tensor):
            step = cast(step, of._opmath)
        results.append(cast(_derivative(cast(input, of._opmath), along, step, edge_order), of))
    return tuple(results)
