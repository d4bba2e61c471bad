"""Sliding windows as a view, which convolution and pooling share; `unfold` and `fold`."""

import math
from itertools import product

from ..._core import dtypes, views
from ..._core.arguments import Ints, one_or_more
from ..._core.layout import MAX_INT64, Layout, strided
from ..._core.numbers import Number
from ..._dispatch.copying import copy_into, in_rows
from ..._primitives.plans import UnsupportedDtype
from ..._primitives.stencil import Window
from ..._tensor.tensor import Tensor, view_of
from ..arguments import Sizes
from ..declaration import function
from .padding import pad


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


def surrounded(images: Tensor, before: Ints, after: Ints, value: Number = 0) -> Tensor:
    if not (any(before) or any(after)):
        return images
    return pad(images, sum(zip(before[::-1], after[::-1]), ()), "constant", value)


def windows(images: Tensor, window: Window) -> Tensor:
    """A view: the batch, the channels, each dimension of a window, and each of their places."""
    shape, strides = images._layout.shape, images._layout.strides
    sizes, steps = window.size + window.places(shape[2:]), window.dilation + window.stride
    moves = [step * stride * (n > 1) for n, step, stride in zip(sizes, steps, strides[2:] * 2)]
    return view_of(images, strided(shape[:2] + sizes, (*strides[:2], *moves)))


def overlap_add(pieces: Tensor, window: Window, lengths: Ints) -> Tensor:
    """The reverse of `windows`: images of these lengths, in which what overlaps is summed."""
    images = pieces.new_zeros(*pieces.shape[:2], *lengths)
    target = windows(images, window)[(..., *map(slice, pieces.shape[-len(lengths) :]))]
    # The taps that lie within one stride never meet, so they are added at once.
    runs = [(stride - 1) // gap + 1 for stride, gap in zip(window.stride, window.dilation)]
    cuts = [[slice(k, k + run) for k in range(0, n, run)] for n, run in zip(window.size, runs)]
    for taps in product(*cuts):
        key = (slice(None), slice(None), *taps)
        target[key].add_(pieces[key])
    return images


def _check_blocks(op: str, input: Tensor, batch: Tensor) -> None:
    if 0 in batch.shape[1:]:
        raise RuntimeError(f"{op}(): only the batch may be empty, got {list(input.shape)}")
    if input.dtype not in (*dtypes.FLOATS, *dtypes.COMPLEXES, dtypes.bool_):
        raise UnsupportedDtype(f"{op}() is not implemented for {input.dtype}; call .float()")


@function(namespace="nn.functional")
def unfold(
    input: Tensor, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1
) -> Tensor:
    """The sliding blocks of images, N x C x H x W, each as one column: N x (C * block) x L."""
    images, window = (
        as_batch("unfold", input, 2),
        window_of("unfold", 2, kernel_size, stride, dilation),
    )
    padding = for_each_dim("unfold", "padding", padding, 2, 0)
    _check_blocks("unfold", input, images)
    places = places_in("unfold", window, images._layout.shape[2:], padding, padding)
    blocks = windows(surrounded(images, padding, padding), window)
    rows = images.shape[1] * math.prod(window.size)
    result = input.new_empty(*input.shape[:-3], rows, math.prod(places))
    copy_into(result.view(blocks.shape), blocks)
    return result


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
    columns, window = (
        as_batch("fold", input, 1),
        window_of("fold", 2, kernel_size, stride, dilation),
    )
    size = for_each_dim("fold", "output_size", output_size, 2, 0)
    padding = for_each_dim("fold", "padding", padding, 2, 0)
    _check_blocks("fold", input, columns)
    places = places_in("fold", window, size, padding, padding)
    channels, rest = divmod(columns.shape[1], math.prod(window.size))
    if rest or columns.shape[2] != math.prod(places):
        raise RuntimeError(
            f"fold(): expected {math.prod(places)} columns, whose length is a multiple of "
            f"{math.prod(window.size)}; got {list(input.shape)}"
        )
    pieces = columns.view(len(columns), channels, *window.size, *places)
    images = overlap_add(pieces, window, tuple([n + 2 * p for n, p in zip(size, padding)]))
    images = in_rows(images.narrow(2, padding[0], size[0]).narrow(3, padding[1], size[1]))
    return images if input.ndim == 3 else images[0]
