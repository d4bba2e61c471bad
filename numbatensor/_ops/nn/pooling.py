"""Pooling. Planes of floats on the CPU take one pass by tables; the rest is left to `pool`."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..._core import caches, dtypes, formats, views
from ..._core.arguments import SEQUENCES, Ints, integer, one_or_more
from ..._core.dtypes import dtype
from ..._core.layout import MAX_INT64, Layout, strided
from ..._core.limits import iinfo
from ..._dispatch.copying import cast, copied
from ..._dispatch.resampling import filtered
from ..._dispatch.windows import locate_maxima, pool_windows
from ..._primitives.errors import UnsupportedDtype
from ..._primitives.pool import Slide, pooled_in
from ..._primitives.sliding_window import batch_layout, for_each_dim, places_in, window_of
from ..._tensor.tensor import Tensor, allocate
from ..arguments import Dims, Sizes
from ..declaration import function
from .windows import as_batch

_WORTH_A_PASS = 12
"""Taps that cost as much as writing a partial result and reading it back."""


class _Pool(NamedTuple):
    layout: Layout
    """The result's, as a batch."""
    slides: tuple[Slide, ...]


def _images(op: str, dims: int, source: Layout, of: dtype, integers: bool) -> Layout:
    images = batch_layout(op, source, dims)
    if 0 in images.shape[1:]:
        raise RuntimeError(f"{op}(): only the batch may be empty, got {list(source.shape)}")
    if not (of in dtypes.FLOATS or (integers and of in dtypes.INTEGERS)):
        raise UnsupportedDtype(f"{op}() is not implemented for {of}; call .float()")
    return images


@caches.small
def _pooled_layout(layout: Layout, places: Ints, keeps_format: bool) -> Layout:
    shape = layout.shape[:2] + places
    if not keeps_format:
        return formats.in_format(shape, formats.contiguous_format, "pool")
    if len(places) > 1:
        return formats.in_format(shape, formats.suggested_format(layout), "pool")
    # PyTorch pools a signal as an image of one row.
    rows = _pooled_layout(views.unsqueeze(layout, 2), (1, *places), True)
    return strided(shape, rows.strides[:2] + rows.strides[3:])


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


@caches.small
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
    if divisor and abs(divisor) > MAX_INT64:
        raise RuntimeError(f"{op}(): divisor_override must fit in 64 bits, got {divisor}")
    counted = before if counts_padding else (0,) * dims
    divisors = (*[1 if divisor else 0] * (dims - 1), divisor or 0)
    slides = tuple(map(Slide, lengths, places, *window, before, counted, divisors))
    return _Pool(_pooled_layout(images, places, keeps_format and images is source), slides)


@caches.small
def _passes(slides: tuple[Slide, ...]) -> list[tuple[Slide, ...]]:
    """Large windows that overlap are cheaper one dimension at a time, with the others unchanged."""
    dim = next((dim for dim, slide in enumerate(slides) if slide.most_taps > 1), 0)
    own, later = slides[dim].most_taps, slides[dim + 1 :]
    taps = math.prod([slide.new * slide.most_taps for slide in later])
    if own * taps <= (own + _WORTH_A_PASS) * math.prod([slide.old for slide in later]) + taps:
        return [slides]
    first = (*slides[: dim + 1], *[Slide(slide.old, slide.old, 1, 1) for slide in later])
    rest = (*[Slide(slide.new, slide.new, 1, 1) for slide in slides[: dim + 1]], *later)
    return [first, *_passes(rest)]


def _pool(op: str, join: str, input: Tensor, pool: _Pool) -> Any:
    """Each window's "mean" or "max"; or for "argmax", its maximum and the index of that."""
    layout, slides = pool
    of = input._type.dtype
    if not layout.numel:
        result = _finished(allocate(layout, input._type), layout, input)
        return (result, cast(result, dtypes.int64)) if join == "argmax" else result
    exact = pooled_in(of)
    source = input if exact is of else cast(input, exact)
    if join == "argmax":
        result, indices = locate_maxima(as_batch(op, source, len(slides)), slides)
        result = _finished(_within_range(result, slides, of), layout, input)
        return result, _finished(indices, layout, input, dtypes.int64)
    if layout.is_standard and (done := filtered(join, source, slides)) is not None:
        return done if exact is of else cast(_within_range(done, slides, of), of)
    result = as_batch(op, source, len(slides))
    rounds_each_pass = join == "mean" and not of.is_floating_point
    for each in [slides] if rounds_each_pass else _passes(slides):
        result = pool_windows(join, result, each)
    return _finished(_within_range(result, slides, of), layout, input)


def _within_range(maxima: Tensor, slides: tuple[Slide, ...], of: dtype) -> Tensor:
    """A dilated window can miss the input. Its maximum is then the lowest value of `of`."""
    if of.is_floating_point or all(slide.dilation <= slide.old for slide in slides):
        return maxima
    return maxima.clamp_min(iinfo(of).min)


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
    return _pool(op, "mean", input, pool)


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
    return _pool(op, "argmax" if return_indices else "max", input, pool)


def _adapting(op: str, dims: int, input: Tensor, size: Any) -> _Pool:
    if not isinstance(size, SEQUENCES):
        size = (size if size is None else integer(size, op),) * dims
    elif dims > 1 and input._layout.ndim <= len(size):
        raise ValueError(f"{op}(): Input dimension should be at least {len(size) + 1}")
    else:
        size = tuple([each if each is None else integer(each, op) for each in size])
    return _adapted(op, dims, input._layout, input._type.dtype, size)


@caches.small
def _adapted(op: str, dims: int, source: Layout, of: dtype, size: tuple[int | None, ...]) -> _Pool:
    images = _images(op, dims, source, of, False)
    lengths = images.shape[2:]
    places = tuple([n if each is None else each for each, n in zip(size, lengths)])
    if len(size) != dims or min(places) < 0:
        raise RuntimeError(f"{op}(): output_size must be {dims} sizes of at least 0, got {size}")
    layout = _pooled_layout(images, places, dims < 3 and images is source)
    return _Pool(layout, tuple(map(Slide.adaptive, lengths, places)))


def adaptive_average(op: str, dims: int, input: Tensor, size: Any) -> Tensor:
    layout, _ = pool = _adapting(op, dims, input, size)
    if layout.numel == layout.shape[0] * layout.shape[1] > 0:  # one window, over a whole channel
        means = as_batch(op, input, dims).mean(tuple(range(2, 2 + dims)), True)
        return _finished(means, layout, input)
    return _pool(op, "mean", input, pool)


def _adaptive_maxima(op: str, dims: int, input: Tensor, size: Any, return_indices: bool) -> Any:
    pool = _adapting(op, dims, input, size)
    return _pool(op, "argmax" if return_indices else "max", input, pool)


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
