"""The pooling functions, and the definition of their primitive `Pool` in simpler ops."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core import caches, dtypes
from ..._core.arguments import SEQUENCES, Ints, integer, one_or_more
from ..._core.layout import MAX_INT64, Layout
from ..._core.limits import iinfo
from ..._core.tensor_types import TensorType
from ..._dispatch.copying import convert, copy_as
from ..._dispatch.host import from_numpy
from ..._dispatch.runner import run
from ..._primitives.pool import AdaptivePoolParams, Pool, PoolAxis, PoolParams, Reduction, window_at
from ..._primitives.sliding_window import for_each_dim
from ..._primitives.spec import Spec, decomposes
from ..._tensor.tensor import Tensor
from ..arguments import Dims, Sizes
from ..declaration import function


@decomposes(Pool)
def _pool(pool: Pool, input: Tensor) -> tuple[Tensor, Tensor | None]:
    axes = pool.axes(input.shape)
    if pool.reduction == "mean":
        return _means(input, axes), None
    return _maxima(input, axes)


def _spans(axis: PoolAxis, like: Tensor) -> Sequence[Tensor]:
    """The fields of every window's `Span`, as three tensors on the device of another."""
    spans = np.array([window_at(axis, k) for k in range(axis.output_size)], np.int64)
    return convert(from_numpy(spans), like._type.siblings[dtypes.int64]).unbind(1)


def _tap_numbers(axis: PoolAxis, like: Tensor) -> Tensor:
    return convert(from_numpy(np.arange(axis.max_taps)), like._type.siblings[dtypes.int64])


def _windows(input: Tensor, dim: int, axis: PoolAxis, fill: float) -> Tensor:
    """Replace a dimension by its windows. A new last one has their taps, and then `fill`."""
    first, taps, _ = _spans(axis, input)
    numbers = _tap_numbers(axis, input)
    is_tap = numbers < taps[:, None]
    positions = (first[:, None] + numbers * axis.dilation).where(is_tap, 0)
    return input.movedim(dim, -1)[..., positions].masked_fill_(~is_tap, fill).movedim(-2, dim - 1)


def _along(dim: int, vector: Tensor) -> Tensor:
    """A view of a vector that broadcasts along a dimension, which counts from the end."""
    return vector.view(-1, *[1] * (-dim - 1))


def _means(input: Tensor, axes: Sequence[PoolAxis]) -> Tensor:
    """Sum the windows one dimension after the other, and divide once."""
    is_float = input.is_floating_point()
    sums = input
    divisors = input.new_ones((), dtype=dtypes.float64 if is_float else dtypes.int64)
    for dim, axis in enumerate(axes, -len(axes)):
        sums = _windows(sums, dim, axis, 0).sum(-1, dtype=divisors.dtype)
        _, _, lengths = _spans(axis, input)
        divisors = divisors * _along(dim, lengths).to(divisors.dtype)
    return sums.div(divisors, rounding_mode=None if is_float else "trunc")


def _maxima(input: Tensor, axes: Sequence[PoolAxis]) -> tuple[Tensor, Tensor]:
    """Choose a tap of each window, the last dimension first. Gives the values and their indices."""
    lowest = -np.inf if input.is_floating_point() else iinfo(input.dtype).min
    values = input
    starts = input.new_zeros((), dtype=dtypes.int64)  # the flat index of each window's first tap
    offsets = starts.expand(input.shape)  # from there to the tap that is chosen
    pitch = 1
    for dim in range(-1, -len(axes) - 1, -1):
        axis = axes[dim]
        windows = _windows(values, dim, axis, lowest)
        is_nan = windows.isnan()
        last_nan = _tap_numbers(axis, input).where(is_nan, 0).amax(-1, True)
        chosen = last_nan.where(is_nan.any(-1, True), windows.argmax(-1, True))
        values = windows.gather(-1, chosen)[..., 0]
        offsets = _windows(offsets, dim, axis, 0).gather(-1, chosen)
        offsets = (offsets + chosen * axis.dilation * pitch)[..., 0]
        first, _, _ = _spans(axis, input)
        starts = starts + _along(dim, first * pitch)
        pitch *= axis.input_size
    return values, starts + offsets


@caches.small
def _sliding_pool(
    op: str,
    dims: int,
    reduction: Reduction,
    kernel_size: Ints,
    stride: Ints,
    padding: Ints,
    dilation: Ints,
    ceil_mode: bool,
    count_include_pad: bool = False,
    divisor_override: int | None = None,
) -> Pool:
    """Check the arguments. They are ints and bools already, since 1, 1.0 and True are one key."""
    params = PoolParams(
        kernel_size=for_each_dim(op, "the kernel's size", kernel_size, dims),
        stride=for_each_dim(op, "stride", stride or kernel_size, dims),
        dilation=for_each_dim(op, "dilation", dilation, dims),
        padding=for_each_dim(op, "padding", padding, dims, 0),
        ceil_mode=ceil_mode,
        count_include_pad=count_include_pad,
        divisor_override=divisor_override,
    )
    if any(2 * amount > size for amount, size in zip(params.padding, params.kernel_size)):
        raise RuntimeError(
            f"{op}(): pad should be at most half of kernel size, got {list(params.padding)} "
            f"for {list(params.kernel_size)}"
        )
    if reduction == "mean" and max(params.kernel_size) >> 31:  # its divisor could overflow
        raise RuntimeError(
            f"{op}(): the kernel's size must fit in 32 bits, got {list(kernel_size)}"
        )
    if divisor_override and abs(divisor_override) > MAX_INT64:
        raise RuntimeError(f"{op}(): divisor_override must fit in 64 bits, got {divisor_override}")
    return Pool(op, dims, reduction, params)


def avg_pool(
    op: str,
    dims: int,
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims,
    padding: Sizes,
    ceil_mode: bool,
    count_include_pad: bool,
    divisor_override: int | None,
) -> Tensor:
    pool = _sliding_pool(
        op,
        dims,
        "mean",
        kernel_size=one_or_more(kernel_size, op),
        stride=() if stride is None else one_or_more(stride, op),
        padding=one_or_more(padding, op),
        dilation=(1,),
        ceil_mode=bool(ceil_mode),
        count_include_pad=bool(count_include_pad),
        divisor_override=divisor_override,
    )
    means, _ = run(pool, input)
    return means


def max_pool(
    op: str,
    dims: int,
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims,
    padding: Sizes,
    dilation: Sizes,
    ceil_mode: bool,
    return_indices: bool,
) -> Any:
    pool = _sliding_pool(
        op,
        dims,
        "argmax" if return_indices else "max",
        kernel_size=one_or_more(kernel_size, op),
        stride=() if stride is None else one_or_more(stride, op),
        padding=one_or_more(padding, op),
        dilation=one_or_more(dilation, op),
        ceil_mode=bool(ceil_mode),
    )
    maxima, indices = run(pool, input)
    return (maxima, indices) if return_indices else maxima


def _output_size(op: str, dims: int, input: Tensor, size: Any) -> tuple[int | None, ...]:
    if not isinstance(size, SEQUENCES):
        return (size if size is None else integer(size, op),) * dims
    if dims > 1 and input._layout.ndim <= len(size):
        raise ValueError(f"{op}(): Input dimension should be at least {len(size) + 1}")
    return tuple([each if each is None else integer(each, op) for each in size])


@caches.small
def _adaptive_pool(op: str, dims: int, reduction: Reduction, size: tuple[int | None, ...]) -> Pool:
    return Pool(op, dims, reduction, AdaptivePoolParams(output_size=size))


def adaptive_avg_pool(op: str, dims: int, input: Tensor, output_size: Any) -> Tensor:
    """`adaptive_avg_pool1d`, `2d` or `3d`, with the name of a function for its errors."""
    size = _output_size(op, dims, input, output_size)
    pool = _adaptive_pool(op, dims, "mean", size)
    if size.count(1) != dims:
        means, _ = run(pool, input)
        return means
    # Global pooling is a reduction, whose kernels are made for long sums.
    layout = _result_layout(pool, input._type, input._layout)
    means = input.mean(tuple(range(-dims, 0)), True)
    return means if means._layout.strides == layout.strides else copy_as(means, layout, input._type)


@caches.small
def _result_layout(pool: Pool, ttype: TensorType, layout: Layout) -> Layout:
    """Check an input by the primitive's rules, and plan no kernel."""
    means, _ = pool.results(Spec(ttype, layout))
    return means.layout


def adaptive_max_pool(
    op: str, dims: int, input: Tensor, output_size: Any, return_indices: bool
) -> Any:
    size = _output_size(op, dims, input, output_size)
    pool = _adaptive_pool(op, dims, "argmax" if return_indices else "max", size)
    maxima, indices = run(pool, input)
    return (maxima, indices) if return_indices else maxima


@function
@function(namespace="nn.functional")
def avg_pool1d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Tensor:
    """The mean of each window of signals."""
    return avg_pool(
        "avg_pool1d", 1, input, kernel_size, stride, padding, ceil_mode, count_include_pad, None
    )


@function(namespace="nn.functional")
def avg_pool2d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    """The mean of each window of images."""
    return avg_pool(
        "avg_pool2d",
        2,
        input,
        kernel_size,
        stride,
        padding,
        ceil_mode,
        count_include_pad,
        divisor_override,
    )


@function(namespace="nn.functional")
def avg_pool3d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    """The mean of each window of volumes."""
    return avg_pool(
        "avg_pool3d",
        3,
        input,
        kernel_size,
        stride,
        padding,
        ceil_mode,
        count_include_pad,
        divisor_override,
    )


@function
@function(namespace="nn.functional")
def max_pool1d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The maximum of each window of signals, and if asked its flat index within the channel."""
    return max_pool(
        "max_pool1d", 1, input, kernel_size, stride, padding, dilation, ceil_mode, return_indices
    )


@function
@function(namespace="nn.functional")
def max_pool2d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The maximum of each window of images, and if asked its flat index within the channel."""
    return max_pool(
        "max_pool2d", 2, input, kernel_size, stride, padding, dilation, ceil_mode, return_indices
    )


@function
@function(namespace="nn.functional")
def max_pool3d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The maximum of each window of volumes, and if asked its flat index within the channel."""
    return max_pool(
        "max_pool3d", 3, input, kernel_size, stride, padding, dilation, ceil_mode, return_indices
    )


@function
@function(namespace="nn.functional")
def adaptive_avg_pool1d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    """`avg_pool1d`, with the windows that give this size."""
    return adaptive_avg_pool("adaptive_avg_pool1d", 1, input, output_size)


@function(namespace="nn.functional")
def adaptive_avg_pool2d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    """`avg_pool2d`, with the windows that give this size."""
    return adaptive_avg_pool("adaptive_avg_pool2d", 2, input, output_size)


@function(namespace="nn.functional")
def adaptive_avg_pool3d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    """`avg_pool3d`, with the windows that give this size."""
    return adaptive_avg_pool("adaptive_avg_pool3d", 3, input, output_size)


@function(namespace="nn.functional")
def adaptive_max_pool1d(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> Any:
    """`max_pool1d`, with the windows that give this size."""
    return adaptive_max_pool("adaptive_max_pool1d", 1, input, output_size, return_indices)


@function(namespace="nn.functional")
def adaptive_max_pool2d(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> Any:
    """`max_pool2d`, with the windows that give this size."""
    return adaptive_max_pool("adaptive_max_pool2d", 2, input, output_size, return_indices)


@function(namespace="nn.functional")
def adaptive_max_pool3d(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> Any:
    """`max_pool3d`, with the windows that give this size."""
    return adaptive_max_pool("adaptive_max_pool3d", 3, input, output_size, return_indices)
