"""Sliding windows: the checks that convolution and pooling share, a view, `unfold` and `fold`."""

import math
from typing import Any

from ..._core import caches, dtypes, views
from ..._core.arguments import Ints, one_or_more
from ..._core.layout import MAX_INT64, Layout, row_major, strided
from ..._dispatch.copying import copied, copy_into, in_rows
from ..._primitives.convolution import Window
from ..._primitives.errors import UnsupportedDtype
from ..._tensor.tensor import Tensor, allocate, view_of
from ..arguments import Sizes
from ..declaration import function
from .padding import pad

_LAYERS_IN_A_PARTIAL_SUM = 512
"""One running float32 total would lose digits over more overlaps than this."""


def for_each_dim(op: str, name: str, given: Sizes, dims: int, least: int = 1) -> Ints:
    value = one_or_more(given, op)
    if len(value) not in (1, dims) or not least <= min(value) <= max(value) <= MAX_INT64:
        raise RuntimeError(
            f"{op}(): {name} must be 1 or {dims} ints from {least} to 2^63-1, got {list(value)}"
        )
    return value * (dims // len(value))


def window_of(op: str, dims: int, size: Sizes, stride: Sizes, dilation: Sizes) -> Window:
    return Window(
        for_each_dim(op, "the kernel's size", size, dims),
        for_each_dim(op, "stride", stride, dims),
        for_each_dim(op, "dilation", dilation, dims),
    )


def batch_layout(op: str, layout: Layout, dims: int) -> Layout:
    if layout.ndim - dims not in (1, 2):
        raise RuntimeError(
            f"{op}(): Expected {dims + 1}D (unbatched) or {dims + 2}D (batched) input, "
            f"but got input of size {list(layout.shape)}"
        )
    return layout if layout.ndim == dims + 2 else views.unsqueeze(layout, 0)


def as_batch(op: str, input: Tensor, dims: int) -> Tensor:
    layout = input._layout
    return input if layout.ndim == dims + 2 else view_of(input, batch_layout(op, layout, dims))


def places_in(op: str, window: Window, lengths: Ints, before: Ints, after: Ints) -> Ints:
    """How many windows fit along each dimension, once it is padded."""
    padded = tuple(map(sum, zip(lengths, before, after)))
    if min(places := window.places(padded)) < 1:
        raise RuntimeError(
            f"{op}(): Kernel size can't be greater than actual input size: it reaches over "
            f"{list(window.reach)}, and the padded input is {list(padded)}"
        )
    return places


def surrounded(images: Tensor, before: Ints, after: Ints) -> Tensor:
    if not (any(before) or any(after)):
        return images
    return pad(images, sum(zip(before[::-1], after[::-1]), ()))


@caches.small
def _windowed(images: Layout, window: Window, places: Ints) -> Layout:
    shape, strides = images.shape, images.strides
    sizes, steps = window.size + places, window.dilation + window.stride
    moves = [step * stride * (n > 1) for n, step, stride in zip(sizes, steps, strides[2:] * 2)]
    return strided(shape[:2] + sizes, (*strides[:2], *moves))


def windows(images: Tensor, window: Window) -> Tensor:
    """A view: the batch, the channels, each dimension of a window, and each of their places."""
    layout = images._layout
    return view_of(images, _windowed(layout, window, window.places(layout.shape[2:])))


_Part = tuple[Layout, int]
"""A view, and how many elements on it starts."""


@caches.tables
def _layers(pieces: Layout, window: Window, lengths: Ints) -> tuple[Layout, list[list[_Part]]]:
    """The images' layout, and parts of them and of the pieces in which no two elements meet."""
    images = row_major(pieces.shape[:2] + lengths)
    target = _windowed(images, window, pieces.shape[-len(lengths) :])
    layers = [[(target, 0), (pieces, 0)]]
    for dim, (size, stride, gap) in enumerate(zip(*window), 2):
        run = (stride - 1) // gap + 1  # the taps that lie within one stride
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


def _geometry(op: str, input: Tensor, *sizes: Sizes) -> tuple[Any, ...]:
    """The arguments are checked before they are keys, since 1, 1.0 and True would be one."""
    return op, input._layout, input._type.dtype, *[one_or_more(each, op) for each in sizes]


def _blocks(
    op: str, source: Layout, dims: int, of: dtypes.dtype, padding: Ints, *window: Ints
) -> tuple[Layout, Window, Ints]:
    batch = batch_layout(op, source, dims)
    checked = window_of(op, 2, *window), for_each_dim(op, "padding", padding, 2, 0)
    if 0 in batch.shape[1:]:
        raise RuntimeError(f"{op}(): only the batch may be empty, got {list(source.shape)}")
    if of not in (*dtypes.FLOATS, *dtypes.COMPLEXES, dtypes.bool_):
        raise UnsupportedDtype(f"{op}() is not implemented for {of}; call .float()")
    return batch, *checked


@caches.small
def _unfolding(op: str, source: Layout, *rest: Any) -> tuple[Window, Ints, Ints, Layout]:
    """The window, the padding, how many windows there are, and the result's layout."""
    images, window, padding = _blocks(op, source, 2, *rest)
    places = places_in(op, window, images.shape[2:], padding, padding)
    rows = images.shape[1] * math.prod(window.size)
    return window, padding, places, row_major((*source.shape[:-3], rows, math.prod(places)))


@caches.small
def _folding(
    op: str, source: Layout, of: dtypes.dtype, size: Ints, *rest: Ints
) -> tuple[Layout, Window, Ints, Ints]:
    """The columns as the pieces to add, the window, the padding, and the images' size with that."""
    columns, window, padding = _blocks(op, source, 1, of, *rest)
    size, taps = for_each_dim(op, "output_size", size, 2, 0), math.prod(window.size)
    places, (batch, length, count) = places_in(op, window, size, padding, padding), columns.shape
    if length % taps or count != math.prod(places):
        raise RuntimeError(
            f"{op}(): expected {math.prod(places)} columns, whose length is a multiple of "
            f"{taps}; got {list(source.shape)}"
        )
    by_image, down, across = [step * (n > 1) for n, step in zip(columns.shape, columns.strides)]
    steps = by_image, taps * down, window.size[1] * down, down, places[1] * across, across
    pieces = strided((batch, length // taps, *window.size, *places), steps)
    return pieces, window, padding, tuple([n + 2 * p for n, p in zip(size, padding)])


@function(namespace="nn.functional")
def unfold(
    input: Tensor, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1
) -> Tensor:
    """The sliding blocks of images, N x C x H x W, each as one column: N x (C * block) x L."""
    how = _geometry("unfold", input, padding, kernel_size, stride, dilation)
    window, amounts, places, layout = _unfolding(*how)
    images = surrounded(as_batch("unfold", input, 2), amounts, amounts)
    blocks = _windowed(images._layout, window, places)
    return view_of(copied(view_of(images, blocks), row_major(blocks.shape), input._type), layout)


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
    how = _geometry("fold", input, output_size, padding, kernel_size, stride, dilation)
    pieces, window, (top, left), (height, width) = _folding(*how)
    images = overlap_add(view_of(input, pieces), window, (height, width))
    if top or left:
        images = in_rows(images[..., top : height - top, left : width - left])
    return images if input._layout.ndim == 3 else images[0]
