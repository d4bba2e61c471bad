"""Sliding windows: a view of them, the sum that reverses it, and `unfold` and `fold`."""

import math
from typing import Any, NamedTuple

from ..._core import caches, dtypes, views
from ..._core.arguments import Ints, one_or_more
from ..._core.layout import Layout, row_major, strided
from ..._dispatch.copying import copy_as, copy_into, in_rows
from ..._primitives.errors import UnsupportedDtype
from ..._primitives.sliding_window import Window, batch_layout, for_each_dim, places_in, window_of
from ..._tensor.tensor import Tensor, allocate, relaid, view_of
from ..arguments import Sizes
from ..declaration import function
from .padding import pad

_LAYERS_IN_A_PARTIAL_SUM = 512
"""One running float32 total would lose digits over more overlaps than this."""


def as_batch(op: str, input: Tensor, dims: int) -> Tensor:
    layout = input._layout
    return input if layout.ndim == dims + 2 else view_of(input, batch_layout(op, layout, dims))


def pad_with_zeros(images: Tensor, before: Ints, after: Ints) -> Tensor:
    if not (any(before) or any(after)):
        return images
    return pad(images, sum(zip(before[::-1], after[::-1]), ()))


@caches.small
def _windows_layout(images: Layout, window: Window, places: Ints) -> Layout:
    sizes = window.size + places
    steps = window.dilation + window.stride
    strides = [step * s * (n > 1) for n, step, s in zip(sizes, steps, images.strides[2:] * 2)]
    return strided(images.shape[:2] + sizes, (*images.strides[:2], *strides))


def windows(images: Tensor, window: Window) -> Tensor:
    """A view: the batch, the channels, each dimension of a window, and each of their places."""
    layout = images._layout
    return view_of(images, _windows_layout(layout, window, window.places(layout.shape[2:])))


_Part = tuple[Layout, int]
"""A view, and how many elements on it starts."""


@caches.tables
def _layers(pieces: Layout, window: Window, lengths: Ints) -> tuple[Layout, list[list[_Part]]]:
    """The images' layout, and parts of them and of the pieces in which no two elements meet."""
    images = row_major(pieces.shape[:2] + lengths)
    target = _windows_layout(images, window, pieces.shape[-len(lengths) :])
    layers = [[(target, 0), (pieces, 0)]]
    for dim, (size, stride, dilation) in enumerate(zip(*window), 2):
        run = (stride - 1) // dilation + 1  # the taps that lie within one stride
        layers = [
            [
                (views.resized(of, dim, min(run, size - k)), at + k * of.strides[dim])
                for of, at in both
            ]
            for both in layers
            for k in range(0, size, run)
        ]
    return images, layers


def overlap_add(pieces: Tensor, window: Window, lengths: Ints) -> Tensor:
    """The reverse of `windows`: images of these lengths, in which what overlaps is summed."""
    layout, ((target, part), *rest) = _layers(pieces._layout, window, lengths)
    is_covered = target[0].numel == layout.numel
    images = allocate(layout, pieces._type) if is_covered else pieces.new_zeros(layout.shape)
    copy_into(view_of(images, *target), view_of(pieces, *part))
    for start in range(0, len(rest) if layout.numel else 0, _LAYERS_IN_A_PARTIAL_SUM):
        total = pieces.new_zeros(layout.shape) if start else images
        for target, part in rest[start : start + _LAYERS_IN_A_PARTIAL_SUM]:
            view_of(total, *target).add_(view_of(pieces, *part))
        if start:
            images.add_(total)
    return images


def _plan_key(op: str, input: Tensor, *sizes: Sizes) -> tuple[Any, ...]:
    """The arguments are checked before they are keys, since 1, 1.0 and True would be one."""
    return op, input._layout, input._type.dtype, *[one_or_more(each, op) for each in sizes]


def _check_blocks(
    op: str, source: Layout, dims: int, of: dtypes.dtype, padding: Ints, *window: Ints
) -> tuple[Layout, Window, Ints]:
    """The input as a batch, the window and the padding, for `unfold` or `fold`."""
    batch = batch_layout(op, source, dims)
    checked = window_of(op, 2, *window), for_each_dim(op, "padding", padding, 2, 0)
    if 0 in batch.shape[1:]:
        raise RuntimeError(f"{op}(): only the batch may be empty, got {list(source.shape)}")
    if of not in (*dtypes.FLOATS, *dtypes.COMPLEXES, dtypes.bool_):
        raise UnsupportedDtype(f"{op}() is not implemented for {of}; call .float()")
    return batch, *checked


class _UnfoldPlan(NamedTuple):
    window: Window
    padding: Ints
    places: Ints
    """How many windows there are along each dimension."""
    result: Layout


@caches.small
def _plan_unfold(op: str, source: Layout, *rest: Any) -> _UnfoldPlan:
    images, window, padding = _check_blocks(op, source, 2, *rest)
    places = places_in(op, window, images.shape[2:], padding, padding)
    rows = images.shape[1] * math.prod(window.size)
    result = row_major((*source.shape[:-3], rows, math.prod(places)))
    return _UnfoldPlan(window, padding, places, result)


class _FoldPlan(NamedTuple):
    pieces: Layout
    """The input's columns, in the shape that `windows` gives."""
    window: Window
    padding: Ints
    padded_size: Ints


@caches.small
def _plan_fold(op: str, source: Layout, of: dtypes.dtype, size: Ints, *rest: Ints) -> _FoldPlan:
    columns, window, padding = _check_blocks(op, source, 1, of, *rest)
    size = for_each_dim(op, "output_size", size, 2, 0)
    places = places_in(op, window, size, padding, padding)
    taps = math.prod(window.size)
    batch, length, count = columns.shape
    if length % taps or count != math.prod(places):
        raise RuntimeError(
            f"{op}(): expected {math.prod(places)} columns, whose length is a multiple of "
            f"{taps}; got {list(source.shape)}"
        )
    image_stride, row_stride, column_stride = [
        stride * (n > 1) for n, stride in zip(columns.shape, columns.strides)
    ]
    tap_strides = window.size[1] * row_stride, row_stride
    place_strides = places[1] * column_stride, column_stride
    pieces = strided(
        (batch, length // taps, *window.size, *places),
        (image_stride, taps * row_stride, *tap_strides, *place_strides),
    )
    return _FoldPlan(pieces, window, padding, tuple([n + 2 * p for n, p in zip(size, padding)]))


@function(namespace="nn.functional")
def unfold(
    input: Tensor, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1
) -> Tensor:
    """The sliding blocks of images, N x C x H x W, each as one column: N x (C * block) x L."""
    key = _plan_key("unfold", input, padding, kernel_size, stride, dilation)
    window, amounts, places, layout = _plan_unfold(*key)
    images = pad_with_zeros(as_batch("unfold", input, 2), amounts, amounts)
    blocks = _windows_layout(images._layout, window, places)
    return relaid(copy_as(view_of(images, blocks), row_major(blocks.shape), input._type), layout)


@function(namespace="nn.functional")
def fold(
    input: Tensor,
    output_size: Sizes,
    kernel_size: Sizes,
    dilation: Sizes = 1,
    padding: Sizes = 0,
    stride: Sizes = 1,
) -> Tensor:
    """The images whose sliding blocks are the columns of `input`, summed where they overlap."""
    key = _plan_key("fold", input, output_size, padding, kernel_size, stride, dilation)
    pieces, window, (top, left), (height, width) = _plan_fold(*key)
    images = overlap_add(view_of(input, pieces), window, (height, width))
    if top or left:
        images = in_rows(images[..., top : height - top, left : width - left])
    return images if input._layout.ndim == 3 else images[0]
