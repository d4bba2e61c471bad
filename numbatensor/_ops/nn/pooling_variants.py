"""The pools that are made from the plain ones, and unpooling."""

import math
from collections.abc import Sequence
from typing import Any

from ..._core import dtypes, formats
from ..._core.arguments import SEQUENCES, Ints, one_or_more
from ..._dispatch.copying import cast, convert
from ..._primitives.errors import UnsupportedDtype
from ..._primitives.sliding_window import for_each_dim
from ..._scalar.table import FLOATS
from ..._tensor.tensor import Tensor
from ..arguments import Dims, Real, Sizes
from ..creation.ranges import counting
from ..declaration import function
from ..indexing.bounds import all_below
from .pooling import avg_pool, max_pool


def _each(op: str, name: str, sizes: Any, dims: int, least: int = 1) -> Ints:
    return for_each_dim(op, name, one_or_more(sizes, op), dims, least)


def _check_input(op: str, dims: int, input: Tensor) -> None:
    if input.ndim - dims not in (1, 2) or 0 in input.shape[-dims - 1 :]:
        raise RuntimeError(
            f"{op}(): expected {dims + 1} or {dims + 2} dimensions, of which only the batch may "
            f"be empty; got {list(input.shape)}"
        )
    if input.dtype not in FLOATS:
        raise UnsupportedDtype(f"{op}() is not implemented for {input.dtype}; call .float()")


def _lp_pool(
    dims: int, input: Tensor, p: float, kernel_size: Sizes, stride: Dims, ceil_mode: bool
) -> Tensor:
    op = f"lp_pool{dims}d"
    if not p:
        raise ValueError(f"{op}(): norm_type must not be 0")
    if math.isinf(p):
        sign = math.copysign(1, p)
        extremes = max_pool(
            op, dims, input.abs() * sign, kernel_size, stride, 0, 1, ceil_mode, False
        )
        return extremes * sign
    taps = math.prod(_each(op, "the kernel's size", kernel_size, dims))
    powers = cast(input, input.dtype._opmath).pow(p)
    means = avg_pool(op, dims, powers, kernel_size, stride, 0, ceil_mode, True, None)
    roots = means.mul_(taps).pow(1 / p)
    return cast(roots, input.dtype) if input.is_floating_point() else roots


@function(namespace="nn.functional")
def lp_pool1d(
    input: Tensor, norm_type: Real, kernel_size: Sizes, stride: Dims = None, ceil_mode: bool = False
) -> Tensor:
    """The p-th root of the sum of p-th powers, in each window of signals."""
    return _lp_pool(1, input, norm_type, kernel_size, stride, ceil_mode)


@function(namespace="nn.functional")
def lp_pool2d(
    input: Tensor, norm_type: Real, kernel_size: Sizes, stride: Dims = None, ceil_mode: bool = False
) -> Tensor:
    """The p-th root of the sum of p-th powers, in each window of images."""
    return _lp_pool(2, input, norm_type, kernel_size, stride, ceil_mode)


@function(namespace="nn.functional")
def lp_pool3d(
    input: Tensor, norm_type: Real, kernel_size: Sizes, stride: Dims = None, ceil_mode: bool = False
) -> Tensor:
    """The p-th root of the sum of p-th powers, in each window of volumes."""
    return _lp_pool(3, input, norm_type, kernel_size, stride, ceil_mode)


def _unpooled_size(
    op: str, pooled: Ints, kernel_size: Sizes, stride: Dims, padding: Sizes, wanted: Ints | None
) -> Ints:
    """The least size that pools to this one, or the size that is wanted if it is near enough."""
    dims = len(pooled)
    kernel = _each(op, "the kernel's size", kernel_size, dims)
    steps = kernel if stride is None else _each(op, "stride", stride, dims)
    windows = zip(pooled, kernel, steps, _each(op, "padding", padding, dims, 0))
    sizes = tuple([(count - 1) * step + taps - 2 * cut for count, taps, step, cut in windows])
    if wanted is None:
        return sizes
    is_near = all(abs(a - b) < step for a, b, step in zip(wanted[-dims:], sizes, steps))
    if len(wanted) not in (dims, dims + 2) or not is_near:
        raise ValueError(
            f"{op}(): output_size must be less than a stride {list(steps)} from {list(sizes)}, "
            f"got {list(wanted)}"
        )
    return wanted[-dims:]


def _max_unpool(dims: int, input: Tensor, indices: Tensor, *geometry: Any) -> Tensor:
    op = f"max_unpool{dims}d"
    _check_input(op, dims, input)
    if indices.dtype is not dtypes.int64 or indices.shape != input.shape:
        raise RuntimeError(
            f"{op}(): expected int64 indices of the shape {list(input.shape)}, "
            f"got {indices.dtype} of {list(indices.shape)}"
        )
    sizes = _unpooled_size(op, input.shape[-dims:], *geometry)
    if min(sizes) < 0:
        raise ValueError(f"{op}(): the padding leaves the negative size {list(sizes)}")
    if not all_below(indices, math.prod(sizes)):
        raise RuntimeError(f"{op}(): an index is outside an output of the size {list(sizes)}")
    result = input.new_zeros(*input.shape[:-dims], *sizes)
    result.flatten(-dims).scatter_(-1, indices.flatten(-dims), input.flatten(-dims))
    format = formats.suggested_format(input._layout) if dims == 2 else None
    return convert(result, result._type, format)


@function(namespace="nn.functional")
def max_unpool1d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    output_size: Ints | None = None,
) -> Tensor:
    """Put the maxima of `max_pool1d` back at their indices, among zeros."""
    return _max_unpool(1, input, indices, kernel_size, stride, padding, output_size)


@function(namespace="nn.functional")
def max_unpool2d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    output_size: Ints | None = None,
) -> Tensor:
    """Put the maxima of `max_pool2d` back at their indices, among zeros."""
    return _max_unpool(2, input, indices, kernel_size, stride, padding, output_size)


@function(namespace="nn.functional")
def max_unpool3d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    output_size: Ints | None = None,
) -> Tensor:
    """Put the maxima of `max_pool3d` back at their indices, among zeros."""
    return _max_unpool(3, input, indices, kernel_size, stride, padding, output_size)


def _fractional_size(op: str, sizes: Ints, output_size: Dims, ratio: Any) -> Ints:
    if output_size is not None:
        return _each(op, "output_size", output_size, len(sizes), 0)
    ratios = ratio if isinstance(ratio, SEQUENCES) else [ratio] * len(sizes)
    if ratio is None or len(ratios) != len(sizes):
        raise ValueError(f"{op}(): give output_size, or {len(sizes)} of output_ratio")
    return tuple([int(size * each) for size, each in zip(sizes, ratios)])


def _fractional_starts(phases: Tensor, last: int, count: int) -> Tensor:
    """Where `count` windows start, from 0 to `last` in nearly even steps, for each phase."""
    phases, step = phases[..., None], last / max(count - 1, 1)
    numbers = counting(count, phases._type)
    starts = ((numbers + phases) * step).long() - (phases * step).long()
    starts[..., -1:] = last
    return starts.clamp_(0, last)


def fractional_max_pool(
    dims: int,
    input: Tensor,
    kernel_size: Sizes,
    output_size: Dims,
    output_ratio: float | Sequence[float] | None,
    return_indices: bool,
    phases: Tensor | None,
) -> Any:
    """Pool at every place, and then choose among those windows (Graham, 2014)."""
    op = f"fractional_max_pool{dims}d"
    counts = _fractional_size(op, input.shape[-dims:], output_size, output_ratio)
    _check_input(op, dims, input)
    maxima, indices = max_pool(op, dims, input, kernel_size, 1, 0, 1, False, True)
    places = maxima.shape[-dims:]
    if any(count > most for count, most in zip(counts, places)):
        raise RuntimeError(f"{op}(): only {list(places)} windows fit, and not {list(counts)}")
    planes = input.shape[:-dims]
    shape = 1 if len(planes) == 1 else planes[0], planes[-1], dims
    if phases is None:
        phases = input.new_empty(shape).uniform_()
    elif phases.shape[1:] != shape[1:] or len(phases) < shape[0] or phases.dtype is not input.dtype:
        raise RuntimeError(
            f"{op}(): expected _random_samples of {list(shape)} and {input.dtype}, "
            f"got {list(phases.shape)} and {phases.dtype}"
        )
    by_dim = phases[: shape[0]].reshape(*planes, dims).unbind(-1)
    by_dim = by_dim[::-1] if dims == 2 else by_dim  # PyTorch has an image's width first
    for dim in range(-dims, 0):
        starts = _fractional_starts(by_dim[dim], places[dim] - 1, counts[dim])
        starts = starts.view(*planes, *[1] * (dims + dim), counts[dim], *[1] * (-dim - 1))
        maxima, indices = maxima.take_along_dim(starts, dim), indices.take_along_dim(starts, dim)
    return (maxima, indices) if return_indices else maxima


@function(namespace="nn.functional")
def fractional_max_pool2d(
    input: Tensor,
    kernel_size: Sizes,
    output_size: Dims = None,
    output_ratio: float | Sequence[float] | None = None,
    return_indices: bool = False,
    _random_samples: Tensor | None = None,
) -> Any:
    """`max_pool2d`, with random strides that give an output of this size or ratio."""
    return fractional_max_pool(
        2, input, kernel_size, output_size, output_ratio, return_indices, _random_samples
    )


@function(namespace="nn.functional")
def fractional_max_pool3d(
    input: Tensor,
    kernel_size: Sizes,
    output_size: Dims = None,
    output_ratio: float | Sequence[float] | None = None,
    return_indices: bool = False,
    _random_samples: Tensor | None = None,
) -> Any:
    """`max_pool3d`, with random strides that give an output of this size or ratio."""
    return fractional_max_pool(
        3, input, kernel_size, output_size, output_ratio, return_indices, _random_samples
    )
