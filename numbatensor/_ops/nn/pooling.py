"""Pooling. Even windows run as a stencil; the others are resampled, or gathered and reduced."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial, reduce
from typing import Any

import numpy as np

from ..._core import dtypes, formats, views
from ..._core.arguments import Array, Ints, integer, one_or_more
from ..._core.layout import CACHE_SIZE, Layout, strided
from ..._core.limits import iinfo
from ..._dispatch.copying import cast, convert, copied
from ..._dispatch.host import from_numpy
from ..._dispatch.stencils import slid
from ..._primitives.plans import UnsupportedDtype
from ..._primitives.stencil import Window
from ..._tensor.tensor import Tensor, allocate
from ..arguments import Dims, Sizes
from ..declaration import function
from .resizing import Axis, area_bounds, resized
from .windows import as_batch, for_each_dim, places_in, surrounded, window_of, windows

_WORTH_A_PASS = 12
"""Taps that cost as much as writing a partial result and reading it back."""
_NEED_DOUBLES = dtypes.int32, dtypes.float64


def _images(op: str, input: Tensor, dims: int, integers: bool) -> Tensor:
    images, of = as_batch(op, input, dims), input.dtype
    if 0 in images._layout.shape[1:]:
        raise RuntimeError(f"{op}(): only the batch may be empty, got {list(input.shape)}")
    if not (of in dtypes.FLOATS or (integers and of in dtypes.INTEGERS)):
        raise UnsupportedDtype(f"{op}() is not implemented for {of}; call .float()")
    return images


def _layout_for(input: Tensor, images: Tensor, places: Ints, keeps_format: bool = True) -> Layout:
    return _pooled_layout(images._layout, places, keeps_format and input is images)


@lru_cache(CACHE_SIZE)
def _pooled_layout(layout: Layout, places: Ints, keeps_format: bool) -> Layout:
    shape = layout.shape[:2] + places
    if not keeps_format:
        return formats.in_format(shape, formats.contiguous_format, "pool")
    if len(places) > 1:
        return formats.in_format(shape, formats.suggested_format(layout), "pool")
    # PyTorch pools a signal as an image of one row.
    rows = _pooled_layout(views.unsqueeze(layout, 2), (1, *places), True)
    return strided(shape, rows.strides[:2] + rows.strides[3:])


def _finished(
    result: Tensor, layout: Layout, input: Tensor, of: dtypes.dtype | None = None
) -> Tensor:
    ttype = input._type.siblings[of or input.dtype]
    if result._type is not ttype or result._layout.strides != layout.strides:
        result = copied(result, layout, ttype)
    return result if input.ndim == layout.ndim else result[0]


def _geometry(
    op: str,
    images: Tensor,
    size: Sizes,
    stride: Any,
    padding: Sizes,
    dilation: Sizes,
    ceil_mode: bool,
) -> tuple[Window, Ints, Ints, Ints]:
    """The window, how many there are, and the padding that they need before and after."""
    # They are checked before they are keys, since 1, 1.0 and True would be one.
    size = one_or_more(size, op)
    stride = size if stride is None else one_or_more(stride, op) or size
    rest = one_or_more(padding, op), one_or_more(dilation, op), bool(ceil_mode)
    return _fitted(op, images._layout.shape[2:], size, stride, *rest)


@lru_cache(CACHE_SIZE)
def _fitted(
    op: str, lengths: Ints, size: Ints, stride: Ints, padding: Ints, dilation: Ints, ceil_mode: bool
) -> tuple[Window, Ints, Ints, Ints]:
    window = window_of(op, len(lengths), size, stride, dilation)
    before = after = for_each_dim(op, "padding", padding, len(lengths), 0)
    if any(2 * amount > taps for amount, taps in zip(before, window.size)):
        raise RuntimeError(
            f"{op}(): pad should be at most half of kernel size, got {list(before)} "
            f"for {list(window.size)}"
        )
    if ceil_mode:  # a last window may hang over, as long as it starts within the input
        after = tuple([min(p + s, r) - 1 for p, s, r in zip(before, window.stride, window.reach)])
    places = places_in(op, window, lengths, before, after)
    ends = [(n - 1) * step + reach for n, step, reach in zip(places, window.stride, window.reach)]
    return (
        window,
        places,
        before,
        tuple([max(e - p - n, 0) for e, p, n in zip(ends, before, lengths)]),
    )


@lru_cache(CACHE_SIZE)
def _in_two_passes(window: Window) -> tuple[Window, Window] | None:
    """A large window is cheaper one dimension at a time, as long as neighbours share their sums."""
    dim = next((dim for dim, size in enumerate(window.size) if size > 1), 0)
    size, shared = window.size[dim], math.prod(window.stride[dim + 1 :])
    if math.prod(window.size) * (size - 1) / size <= size * shared + _WORTH_A_PASS * shared:
        return None
    first = Window(*[tuple([n if d == dim else 1 for d, n in enumerate(each)]) for each in window])
    return first, Window(*[each[:dim] + (1,) + each[dim + 1 :] for each in window])


def _pooled(join: str, images: Tensor, window: Window, layout: Layout, divisor: int = 1) -> Tensor:
    """Of padded images."""
    dims, channels = len(window.size), layout.shape[1]
    if not (images.is_cpu and images._type.dtype.is_floating_point):
        blocks, taps = windows(images, window), tuple(range(2, 2 + dims))
        if join == "max":
            return blocks.amax(taps)
        return blocks.sum(taps).div(
            divisor, rounding_mode=None if blocks.is_floating_point() else "trunc"
        )
    if passes := _in_two_passes(window):
        first, window = passes
        between = _layout_for(images, images, first.places(images._layout.shape[2:]))
        return _pooled(
            join, slid(join, images, first, between, channels, 1), window, layout, divisor
        )
    return slid(join, images, window, layout, channels, divisor)


def _averaged(
    op: str,
    dims: int,
    input: Tensor,
    size: Sizes,
    stride: Any,
    padding: Sizes,
    ceil_mode: bool,
    counts_padding: bool,
    divisor: int | None,
) -> Tensor:
    images = _images(op, input, dims, input.dtype is dtypes.int64)
    window, places, before, after = _geometry(op, images, size, stride, padding, (1,), ceil_mode)
    if divisor == 0 or (dims == 3 and any(map(int.__lt__, images.shape[2:], window.size))):
        raise RuntimeError(
            f"{op}(): divisor must be not zero, and a volume no smaller than the kernel; got "
            f"{divisor}, {list(images.shape)} and {list(window.size)}"
        )
    layout = _layout_for(input, images, places, dims < 3)
    if not layout.numel:
        return allocate(layout, input._type)
    padded = surrounded(cast(images, input.dtype._opmath), before, after)
    counted = before if counts_padding else (0,) * dims
    if divisor or (counted == before and all(map(int.__le__, after, counted))):
        result = _pooled("mean", padded, window, layout, divisor or math.prod(window.size))
        return _finished(result, layout, input)
    counts = []
    for n, length, taps, step, p, c in zip(places, images.shape[2:], *window[:2], before, counted):
        starts = np.arange(n) * min(step, length + p) - p
        counts.append(np.minimum(starts + taps, length + c) - np.maximum(starts, -c))
    result = _pooled("mean", padded, window, layout)
    divisors = convert(from_numpy(reduce(np.multiply.outer, counts)), result._type)
    result.div_(divisors, rounding_mode=None if result.is_floating_point() else "trunc")
    return _finished(result, layout, input)


def _located(images: Tensor, tables: Sequence[Array], layout: Layout, input: Tensor) -> Any:
    """The maxima and their places. A dimension's table has a column of indices for each window."""
    values, found, pitch = images, None, 1
    for dim in range(images.ndim - 1, 1, -1):  # so that the first in memory wins a tie
        table = convert(from_numpy(tables[dim - 2]), images._type.siblings[dtypes.int64])
        blocks = values.index_select(dim, table.view(-1)).unflatten(dim, table.shape)
        values, taps = blocks.max(dim)
        if values.is_floating_point() and (is_nan := values.isnan()).any():  # the last NaN wins
            taps = (len(table) - 1 - blocks.flip(dim).argmax(dim)).where(is_nan, taps)
        columns = table.view(*table.shape, *[1] * (images.ndim - 1 - dim))
        indices = columns.expand(blocks.shape).gather(dim, taps.unsqueeze(dim)).squeeze(dim)
        found = indices if found is None else found.gather(dim, indices).add_(indices, alpha=pitch)
        pitch *= images.shape[dim]
    assert found is not None
    return _finished(values, layout, input), _finished(found, layout, input, dtypes.int64)


def _maxima(
    op: str,
    dims: int,
    input: Tensor,
    size: Sizes,
    stride: Any,
    padding: Sizes,
    dilation: Sizes,
    ceil_mode: bool,
    return_indices: bool,
) -> Any:
    images, of = _images(op, input, dims, dims > 1 or return_indices), input.dtype
    window, places, before, after = _geometry(
        op, images, size, stride, padding, dilation, ceil_mode
    )
    layout = _layout_for(input, images, places, dims > 1 or return_indices)
    if not layout.numel:
        result = allocate(layout, input._type)
        return (result, cast(result, dtypes.int64)) if return_indices else result
    exact = of if of is dtypes.int64 else dtypes.float64 if of in _NEED_DOUBLES else dtypes.float32
    lowest = -math.inf if of.is_floating_point else iinfo(of).min
    if not return_indices:
        padded = surrounded(cast(images, exact), before, after, lowest)
        return _finished(_pooled("max", padded, window, layout), layout, input)
    tables, lengths = [], images._layout.shape[2:]
    for n, length, taps, step, gap, p in zip(places, lengths, *window, before):
        starts = np.arange(n) * min(step, length + p) - p
        # A tap in the padding repeats the window's nearest tap within the input.
        inside = np.arange(taps)[:, None].clip(-(starts // gap), (length - 1 - starts) // gap)
        tables.append(starts + inside * gap)
    if any(table.min() < 0 or table.max() >= length for table, length in zip(tables, lengths)):
        raise RuntimeError(
            f"{op}(): a dilated window misses the input, so its maximum has no index"
        )
    return _located(images, tables, layout, input)


def _adapted(op: str, dims: int, input: Tensor, size: Any) -> tuple[Tensor, Layout, Window | None]:
    """The batch, the result's layout, and the window if it is the same everywhere."""
    if dims > 1 and isinstance(size, tuple | list) and input.ndim <= len(size):
        raise ValueError(f"{op}(): Input dimension should be at least {len(size) + 1}")
    images = _images(op, input, dims, False)
    lengths = images._layout.shape[2:]
    size = size if isinstance(size, tuple | list) else (size,) * dims
    places = tuple([n if each is None else integer(each, op) for each, n in zip(size, lengths)])
    if len(size) != dims or min(places) < 0:
        raise RuntimeError(f"{op}(): output_size must be {dims} sizes of at least 0, got {size}")
    layout = _layout_for(input, images, places, dims < 3)
    if not layout.numel or any(map(int.__mod__, lengths, places)):
        return images, layout, None
    taps = tuple(map(int.__floordiv__, lengths, places))
    return images, layout, Window(taps, taps, (1,) * dims)


def adaptive_average(op: str, dims: int, input: Tensor, size: Any) -> Tensor:
    images, layout, window = _adapted(op, dims, input, size)
    if not layout.numel:
        result = allocate(layout, input._type)
    elif max(layout.shape[2:]) == 1:
        result = images.mean(tuple(range(2, 2 + dims)), True)
    elif window:
        fine = cast(images, input.dtype._opmath)
        result = _pooled("mean", fine, window, layout, math.prod(window.size))
    else:
        axes = map(partial(Axis, mode="area"), images.shape[2:], layout.shape[2:])
        result = resized(images, tuple(axes))
    return _finished(result, layout, input)


def _adaptive_maxima(op: str, dims: int, input: Tensor, size: Any, return_indices: bool) -> Any:
    images, layout, window = _adapted(op, dims, input, size)
    if not layout.numel:
        result = _finished(allocate(layout, input._type), layout, input)
        return (result, cast(result, dtypes.int64)) if return_indices else result
    if window and not return_indices:
        result = _pooled("max", cast(images, input.dtype._opmath), window, layout)
        return _finished(result, layout, input)
    bounds = map(area_bounds, images.shape[2:], layout.shape[2:])
    tables = [np.minimum(a + np.arange((b - a).max())[:, None], b - 1) for a, b in bounds]
    if return_indices:
        return _located(images, tables, layout, input)
    for dim, table in enumerate(tables, 2):
        index = convert(from_numpy(table.ravel()), images._type.siblings[dtypes.int64])
        images = images.index_select(dim, index).unflatten(dim, table.shape).amax(dim)
    return _finished(images, layout, input)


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
    how = kernel_size, stride, padding, ceil_mode, count_include_pad
    return _averaged("avg_pool1d", 1, input, *how, None)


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
    how = kernel_size, stride, padding, ceil_mode, count_include_pad
    return _averaged("avg_pool2d", 2, input, *how, divisor_override)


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
    how = kernel_size, stride, padding, ceil_mode, count_include_pad
    return _averaged("avg_pool3d", 3, input, *how, divisor_override)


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
    how = kernel_size, stride, padding, dilation, ceil_mode, return_indices
    return _maxima("max_pool1d", 1, input, *how)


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
    how = kernel_size, stride, padding, dilation, ceil_mode, return_indices
    return _maxima("max_pool2d", 2, input, *how)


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
    how = kernel_size, stride, padding, dilation, ceil_mode, return_indices
    return _maxima("max_pool3d", 3, input, *how)


@function(namespace="nn.functional")
def adaptive_avg_pool1d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    """`avg_pool1d`, with the windows that give this size."""
    return adaptive_average("adaptive_avg_pool1d", 1, input, output_size)


@function(namespace="nn.functional")
def adaptive_avg_pool2d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    """`avg_pool2d`, with the windows that give this size."""
    return adaptive_average("adaptive_avg_pool2d", 2, input, output_size)


@function(namespace="nn.functional")
def adaptive_avg_pool3d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    """`avg_pool3d`, with the windows that give this size."""
    return adaptive_average("adaptive_avg_pool3d", 3, input, output_size)


@function(namespace="nn.functional")
def adaptive_max_pool1d(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> Any:
    """`max_pool1d`, with the windows that give this size."""
    return _adaptive_maxima("adaptive_max_pool1d", 1, input, output_size, return_indices)


@function(namespace="nn.functional")
def adaptive_max_pool2d(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> Any:
    """`max_pool2d`, with the windows that give this size."""
    return _adaptive_maxima("adaptive_max_pool2d", 2, input, output_size, return_indices)


@function(namespace="nn.functional")
def adaptive_max_pool3d(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> Any:
    """`max_pool3d`, with the windows that give this size."""
    return _adaptive_maxima("adaptive_max_pool3d", 3, input, output_size, return_indices)
