"""Convolutions and their transposes, in one to three dimensions."""

from typing import NamedTuple

from .._core import caches, dtypes, formats
from .._core.arguments import Ints
from .._core.layout import strided
from .._core.tensor_types import same_device, same_dtype
from .errors import UnsupportedDtype
from .sliding_window import Window, batch_layout, for_each_dim, places_in, window_of
from .spec import Spec

_DTYPES = frozenset((*dtypes.FLOATS, *dtypes.COMPLEXES, *dtypes.INTEGERS))


class Convolution(NamedTuple):
    """PyTorch's convolution of `input`, `weight` and `bias`, with its arguments as they were given.

    The kernel multiplies the padding too, so it may raise `UnusableValue` for a weight that is NaN
    or infinite. The op then runs the decomposition.
    """

    dims: int
    stride: Ints
    padding: Ints | str
    dilation: Ints
    groups: int
    output_padding: Ints | None = None
    """Only a transposed convolution has this."""

    @property
    def is_transposed(self) -> bool:
        return self.output_padding is not None

    @property
    def op(self) -> str:
        return f"conv{'_transpose' * self.is_transposed}{self.dims}d"

    def results(self, input: Spec, weight: Spec, bias: Spec | None) -> tuple[Spec]:
        op = self.op
        of = input.dtype
        images = batch_layout(op, input.layout, self.dims)
        ttypes = [each.ttype for each in (input, weight, bias) if each]
        same_device(op, ttypes)
        same_dtype(op, *ttypes)
        if of not in _DTYPES:
            raise UnsupportedDtype(f"{op}() is not implemented for {of}; call .float()")
        channels = _out_channels(self, images.shape, weight.shape, bias.shape if bias else None)
        sizes = geometry_of(self, images.shape[2:], weight.shape[2:]).output_size

        # Channels-last if either operand is. In 3-D, PyTorch has that only for some floats.
        format = formats.suggested_format(images)
        if format is formats.contiguous_format:
            format = formats.suggested_format(weight.layout)
        if self.dims == 3 and (of is dtypes.float64 or not of.is_floating_point):
            format = formats.contiguous_format
        layout = formats.in_format((images.shape[0], channels, *sizes), format, "conv")
        if input.ndim < layout.ndim:
            layout = strided(layout.shape[1:], layout.strides[1:])
        return (Spec(input.ttype, layout),)


class Geometry(NamedTuple):
    """A convolution's checked arguments, with a number for each spatial dimension."""

    window: Window
    padding_before: Ints
    padding_after: Ints
    """A transposed convolution cuts its padding from the result."""
    output_size: Ints


@caches.small
def geometry_of(conv: Convolution, input_size: Ints, kernel_size: Ints) -> Geometry:
    """Check a convolution's arguments against the spatial sizes of its operands."""
    op = conv.op
    window, before, after = _padded_window(conv, kernel_size)
    if conv.output_padding is None:
        return Geometry(window, before, after, places_in(op, window, input_size, before, after))
    extra = for_each_dim(op, "output_padding", conv.output_padding, conv.dims, 0)
    return Geometry(window, before, after, _transposed_size(op, window, input_size, before, extra))


@caches.small
def _padded_window(conv: Convolution, kernel_size: Ints) -> tuple[Window, Ints, Ints]:
    """The part of a geometry that a new size of input finds ready."""
    window = window_of(conv.op, conv.dims, kernel_size, conv.stride, conv.dilation)
    return window, *_padding(conv.op, window, conv.padding)


def _out_channels(conv: Convolution, images: Ints, weight: Ints, bias: Ints | None) -> int:
    """Check the shapes of the operands against one another, and give the result's channels."""
    groups = conv.groups
    if len(weight) != len(images) or not 0 < groups <= weight[0] or weight[0] % groups:
        raise RuntimeError(
            f"{conv.op}(): expected positive groups, and a {len(images)}-D weight whose first size "
            f"is a multiple of them; got groups={groups} and a weight of size {list(weight)}"
        )
    out_channels, in_channels = weight[0], weight[1] * groups
    if conv.is_transposed:
        out_channels, in_channels = in_channels, out_channels
    if images[1] != in_channels:
        raise RuntimeError(
            f"{conv.op}(): Given groups={groups} and a weight of size {list(weight)}, expected "
            f"input with {in_channels} channels, but got {list(images)}"
        )
    if 0 in images[2:] and 0 not in images[:2]:
        raise RuntimeError(f"{conv.op}(): the input's channels are empty: {list(images)}")
    if bias not in (None, (out_channels,)):
        raise RuntimeError(
            f"{conv.op}(): expected a bias of size [{out_channels}], got {list(bias or ())}"
        )
    return out_channels if in_channels else 0


def _padding(op: str, window: Window, padding: Ints | str) -> tuple[Ints, Ints]:
    """The padding before each dimension, and after it."""
    if padding == "same" and max(window.stride) == 1:
        return tuple([(n - 1) // 2 for n in window.reach]), tuple([n // 2 for n in window.reach])
    if isinstance(padding, str) and padding != "valid":
        raise RuntimeError(
            f"{op}(): padding can be 'valid', or with a stride of 1 'same'; got {padding!r}"
        )
    amounts = 0 if isinstance(padding, str) else padding
    return (for_each_dim(op, "padding", amounts, len(window.size), 0),) * 2


def _transposed_size(op: str, window: Window, sizes: Ints, padding: Ints, extra: Ints) -> Ints:
    """The spatial sizes of a transposed convolution's result. `extra` is its `output_padding`."""
    result = [
        (size - 1) * stride + reach + more - 2 * cut
        for size, stride, reach, more, cut in zip(
            sizes, window.stride, window.reach, extra, padding
        )
    ]
    limits = map(max, window.stride, window.dilation)
    if min(result) < 1 or any(more >= limit for more, limit in zip(extra, limits)):
        raise RuntimeError(
            f"{op}(): output_padding must be below the stride or the dilation, and padding must "
            f"leave a result; got {list(extra)} and {list(padding)}, which leave {result}"
        )
    return tuple(result)
