"""Pooling. Planes of floats on the CPU take one pass, by tables.

Otherwise even windows run as a stencil, and the others are resampled, or gathered and reduced.
"""

import math
from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np

from ..._core import dtypes, formats, views
from ..._core.arguments import SEQUENCES, Array, Ints, integer, one_or_more
from ..._core.dtypes import dtype
from ..._core.layout import CACHE_SIZE, Layout, strided
from ..._core.limits import iinfo
from ..._dispatch.copying import cast, convert, copied
from ..._dispatch.host import from_numpy
from ..._dispatch.resampling import filtered
from ..._dispatch.stencils import slid
from ..._primitives.plans import UnsupportedDtype
from ..._primitives.separable import Spans
from ..._primitives.stencil import Window
from ..._tensor.tensor import Tensor, allocate
from ..arguments import Dims, Sizes
from ..declaration import function
from .resizing import Axis, resized
from .windows import as_batch, batch_layout, for_each_dim, places_in, surrounded, window_of, windows

_WORTH_A_PASS = 12
"""Taps that cost as much as writing a partial result and reading it back."""
_NEED_DOUBLES = dtypes.int32, dtypes.float64


class _Slide(NamedTuple):
    """Even windows along one dimension."""

    old: int
    new: int
    size: int
    stride: int
    gap: int
    before: int
    counted: int
    """Of the padding on either side, what a mean counts."""
    divisor: int | None

    @property
    def most_taps(self) -> int:
        return min(self.size, self.old)

    def spans(self, of: dtype) -> Spans:
        old, new, size, stride, gap, before, counted, divisor = self
        starts = np.arange(new) * min(stride, old + before) - before
        skipped = np.maximum(-(starts // gap), 0)
        counts = np.maximum(np.minimum((old - 1 - starts) // gap + 1, size) - skipped, 0)
        divisors = np.minimum(old + counted - starts, size) - np.maximum(-counted - starts, 0)
        first = np.minimum(starts + skipped * gap, old - 1)
        return Spans(first, counts, min(gap, old), np.full(new, divisor) if divisor else divisors)


class _Pool(NamedTuple):
    layout: Layout
    """Of the result, as a batch."""
    sides: tuple[Any, ...]
    window: Window | None
    """If it is the same everywhere."""
    before: Ints = ()
    after: Ints = ()
    """The padding that the windows need."""


def _images(op: str, dims: int, source: Layout, of: dtype, integers: bool) -> Layout:
    images = batch_layout(op, source, dims)
    if 0 in images.shape[1:]:
        raise RuntimeError(f"{op}(): only the batch may be empty, got {list(source.shape)}")
    if not (of in dtypes.FLOATS or (integers and of in dtypes.INTEGERS)):
        raise UnsupportedDtype(f"{op}() is not implemented for {of}; call .float()")
    return images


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


def _in_one_pass(join: str, input: Tensor, pool: _Pool) -> Tensor | None:
    if not pool.layout.is_standard:
        return None
    if (of := input._type.dtype) not in dtypes.HALVES:
        return filtered(join, input, pool.sides)
    wide = filtered(join, cast(input, of._opmath), pool.sides) if input.is_cpu else None
    return wide if wide is None else cast(wide, of)


def _finished(result: Tensor, layout: Layout, input: Tensor, of: dtype | None = None) -> Tensor:
    ttype = input._type.siblings[of or input.dtype]
    if result._type is not ttype or result._layout.strides != layout.strides:
        result = copied(result, layout, ttype)
    return result if input.ndim == layout.ndim else result[0]


def _sliding(
    op: str, dims: int, input: Tensor, size: Sizes, stride: Any, padding: Sizes, *rest: Any
) -> _Pool:
    # They are checked before they are keys, since 1, 1.0 and True would be one.
    size = one_or_more(size, op)
    stride = size if stride is None else one_or_more(stride, op) or size
    return _fitted(
        op, dims, input._layout, input._type.dtype, size, stride, one_or_more(padding, op), *rest
    )


@lru_cache(CACHE_SIZE)
def _fitted(
    op: str,
    dims: int,
    source: Layout,
    of: dtype,
    size: Ints,
    stride: Ints,
    padding: Ints,
    dilation: Ints,
    ceil_mode: bool,
    takes_integers: bool,
    keeps_format: bool,
    counts_padding: bool = False,
    divisor: int | None = None,
) -> _Pool:
    images = _images(op, dims, source, of, takes_integers)
    window, lengths = window_of(op, dims, size, stride, dilation), images.shape[2:]
    before = after = for_each_dim(op, "padding", padding, dims, 0)
    if any(2 * amount > taps for amount, taps in zip(before, window.size)):
        raise RuntimeError(
            f"{op}(): pad should be at most half of kernel size, got {list(before)} "
            f"for {list(window.size)}"
        )
    if ceil_mode:  # a last window may hang over, as long as it starts within the input
        after = tuple([min(p + s, r) - 1 for p, s, r in zip(before, window.stride, window.reach)])
    places = places_in(op, window, lengths, before, after)
    if divisor == 0 or (op == "avg_pool3d" and any(map(int.__lt__, lengths, window.size))):
        raise RuntimeError(
            f"{op}(): divisor must be not zero, and a volume no smaller than the kernel; got "
            f"{divisor}, {list(images.shape)} and {list(window.size)}"
        )
    ends = [(n - 1) * step + reach for n, step, reach in zip(places, window.stride, window.reach)]
    after = tuple([max(e - p - n, 0) for e, p, n in zip(ends, before, lengths)])
    counted = before if counts_padding else (0,) * dims
    divisors = (*[divisor and 1] * (dims - 1), divisor)
    sides = tuple(map(_Slide, lengths, places, *window, before, counted, divisors))
    layout = _pooled_layout(images, places, keeps_format and images is source)
    return _Pool(layout, sides, window, before, after)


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
    dims = len(window.size)
    if not (images.is_cpu and images._type.dtype.is_floating_point):
        blocks, taps = windows(images, window), tuple(range(2, 2 + dims))
        if join == "max":
            return blocks.amax(taps)
        return blocks.sum(taps).div(
            divisor, rounding_mode=None if blocks.is_floating_point() else "trunc"
        )
    if passes := _in_two_passes(window):
        first, window = passes
        between = _pooled_layout(images._layout, first.places(images._layout.shape[2:]), True)
        return _pooled(join, slid(join, images, first, between, 1), window, layout, divisor)
    return slid(join, images, window, layout, divisor)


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
    how = (1,), bool(ceil_mode), input._type.dtype is dtypes.int64, dims < 3, bool(counts_padding)
    pool = _sliding(op, dims, input, size, stride, padding, *how, divisor)
    if (done := _in_one_pass("mean", input, pool)) is not None:
        return done
    layout, sides, window, before, after = pool
    assert window
    if not layout.numel:
        return allocate(layout, input._type)
    padded = surrounded(cast(as_batch(op, input, dims), input.dtype._opmath), before, after)
    if divisor or all(side.counted == side.before >= n for side, n in zip(sides, after)):
        result = _pooled("mean", padded, window, layout, divisor or math.prod(window.size))
        return _finished(result, layout, input)
    counts = [side.spans(input.dtype).divisors for side in sides]
    result = _pooled("mean", padded, window, layout)
    divisors = convert(from_numpy(reduce(np.multiply.outer, counts)), result._type)
    result.div_(divisors, rounding_mode=None if result.is_floating_point() else "trunc")
    return _finished(result, layout, input)


def _taps(side: Any, of: dtype) -> Array:
    """A column of indices for each window. One with fewer taps than others repeats its last."""
    first, counts, gap, *_ = side.spans(of)
    return first + np.minimum(np.arange(counts.max())[:, None], counts - 1) * gap


def _located(images: Tensor, pool: _Pool, input: Tensor) -> Any:
    """The maxima and their places."""
    layout, tables = pool.layout, [_taps(side, input.dtype) for side in pool.sides]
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
    is_general = dims > 1 or bool(return_indices)  # PyTorch has a kernel apart for the rest
    how = one_or_more(dilation, op), bool(ceil_mode), is_general, is_general
    pool = _sliding(op, dims, input, size, stride, padding, *how)
    if not return_indices and (done := _in_one_pass("max", input, pool)) is not None:
        return done
    (layout, sides, window, before, after), of = pool, input.dtype
    images = as_batch(op, input, dims)
    assert window
    if not layout.numel:
        result = allocate(layout, input._type)
        return (result, cast(result, dtypes.int64)) if return_indices else result
    exact = of if of is dtypes.int64 else dtypes.float64 if of in _NEED_DOUBLES else dtypes.float32
    lowest = -math.inf if of.is_floating_point else iinfo(of).min
    if not return_indices:
        padded = surrounded(cast(images, exact), before, after, lowest)
        return _finished(_pooled("max", padded, window, layout), layout, input)
    if not all(side.spans(of).counts.all() for side in sides):
        raise RuntimeError(
            f"{op}(): a dilated window misses the input, so its maximum has no index"
        )
    return _located(images, pool, input)


def _adapting(op: str, dims: int, input: Tensor, size: Any) -> _Pool:
    if not isinstance(size, SEQUENCES):
        size = (size if size is None else integer(size, op),) * dims
    elif dims > 1 and input._layout.ndim <= len(size):
        raise ValueError(f"{op}(): Input dimension should be at least {len(size) + 1}")
    else:
        size = tuple([each if each is None else integer(each, op) for each in size])
    return _adapted(op, dims, input._layout, input._type.dtype, size)


@lru_cache(CACHE_SIZE)
def _adapted(op: str, dims: int, source: Layout, of: dtype, size: tuple[int | None, ...]) -> _Pool:
    images = _images(op, dims, source, of, False)
    lengths = images.shape[2:]
    places = tuple([n if each is None else each for each, n in zip(size, lengths)])
    if len(size) != dims or min(places) < 0:
        raise RuntimeError(f"{op}(): output_size must be {dims} sizes of at least 0, got {size}")
    layout = _pooled_layout(images, places, dims < 3 and images is source)
    sides = tuple([Axis(old, new, "area") for old, new in zip(lengths, places)])
    if not layout.numel or any(map(int.__mod__, lengths, places)):
        return _Pool(layout, sides, None)
    taps = tuple(map(int.__floordiv__, lengths, places))
    return _Pool(layout, sides, Window(taps, taps, (1,) * dims))


def adaptive_average(op: str, dims: int, input: Tensor, size: Any) -> Tensor:
    layout, sides, window, _, _ = pool = _adapting(op, dims, input, size)
    is_global = layout.numel == layout.shape[0] * layout.shape[1]
    if not is_global and (done := _in_one_pass("mean", input, pool)) is not None:
        return done
    images = as_batch(op, input, dims)
    if not layout.numel:
        result = allocate(layout, input._type)
    elif is_global:
        result = images.mean(tuple(range(2, 2 + dims)), True)
    elif window:
        fine = cast(images, input.dtype._opmath)
        result = _pooled("mean", fine, window, layout, math.prod(window.size))
    else:
        result = resized(images, sides)
    return _finished(result, layout, input)


def _adaptive_maxima(op: str, dims: int, input: Tensor, size: Any, return_indices: bool) -> Any:
    layout, sides, window, _, _ = pool = _adapting(op, dims, input, size)
    if not return_indices and (done := _in_one_pass("max", input, pool)) is not None:
        return done
    images = as_batch(op, input, dims)
    if not layout.numel:
        result = _finished(allocate(layout, input._type), layout, input)
        return (result, cast(result, dtypes.int64)) if return_indices else result
    if return_indices:
        return _located(images, pool, input)
    if window:
        result = _pooled("max", cast(images, input.dtype._opmath), window, layout)
        return _finished(result, layout, input)
    for dim, side in enumerate(sides, 2):
        table = _taps(side, input.dtype)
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
