"""A window that slides over images, and the checks that convolution and pooling share."""

from collections.abc import Sequence
from typing import NamedTuple

from .._core import views
from .._core.arguments import Ints, one_or_more
from .._core.layout import MAX_INT64, Layout

_Sizes = int | Sequence[int]


class Window(NamedTuple):
    """Each field has a number for each of the dimensions after the batch and the channels."""

    size: Ints
    stride: Ints
    dilation: Ints

    @property
    def reach(self) -> Ints:
        """The elements from its first tap to its last."""
        return tuple([(size - 1) * gap + 1 for size, gap in zip(self.size, self.dilation)])

    def places(self, lengths: Ints) -> Ints:
        """How many windows fit along dimensions of these lengths."""
        return tuple([(n - r) // s + 1 for n, r, s in zip(lengths, self.reach, self.stride)])


def for_each_dim(op: str, name: str, given: _Sizes, dims: int, least: int = 1) -> Ints:
    """An argument that is one number for all the dimensions, or one for each."""
    value = one_or_more(given, op)
    if len(value) not in (1, dims) or not least <= min(value) <= max(value) <= MAX_INT64:
        raise RuntimeError(
            f"{op}(): {name} must be 1 or {dims} ints from {least} to 2^63-1, got {list(value)}"
        )
    return value * (dims // len(value))


def window_of(op: str, dims: int, size: _Sizes, stride: _Sizes, dilation: _Sizes) -> Window:
    return Window(
        for_each_dim(op, "the kernel's size", size, dims),
        for_each_dim(op, "stride", stride, dims),
        for_each_dim(op, "dilation", dilation, dims),
    )


def batch_layout(op: str, layout: Layout, dims: int) -> Layout:
    """The layout of images as a batch, which has one image if the input has no such dimension."""
    if layout.ndim - dims not in (1, 2):
        raise RuntimeError(
            f"{op}(): Expected {dims + 1}D (unbatched) or {dims + 2}D (batched) input, "
            f"but got input of size {list(layout.shape)}"
        )
    return layout if layout.ndim == dims + 2 else views.unsqueeze(layout, 0)


def places_in(op: str, window: Window, lengths: Ints, before: Ints, after: Ints) -> Ints:
    """How many windows fit along each dimension, once it is padded."""
    padded = tuple(map(sum, zip(lengths, before, after)))
    if min(places := window.places(padded)) < 1:
        raise RuntimeError(
            f"{op}(): Kernel size can't be greater than actual input size: it reaches over "
            f"{list(window.reach)}, and the padded input is {list(padded)}"
        )
    return places
