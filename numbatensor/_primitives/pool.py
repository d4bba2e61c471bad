"""Pooling: the mean or the maximum of each window of signals, images or volumes.

An op's arguments are a `PoolParams` or an `AdaptivePoolParams`. With the input's shape, either
comes to a `PoolAxis` for each spatial dimension, and `window_at` says where its windows lie.
Padding is never made: a window is cut down to its *taps*, the elements that are in the input.
"""

import operator
from typing import Literal, NamedTuple

import numpy as np

from .._core import dtypes, formats, views
from .._core.arguments import Ints
from .._core.dtypes import dtype
from .._core.layout import Layout, row_major, strided
from .errors import UnsupportedDtype
from .spec import Spec
from .taps import Taps

Reduction = Literal["mean", "max", "argmax"]
"""With "argmax" there are two results: each maximum, and its flat index within the channel."""


class PoolAxis(NamedTuple):
    """The windows along one spatial dimension."""

    input_size: int
    output_size: int
    kernel_size: int = 1
    stride: int = 1
    dilation: int = 1
    padding: int = 0
    counted_padding: int = 0
    """How much of the padding on either side the divisor of a mean counts."""
    divisor: int = 0
    """If it is not 0, this axis's factor of a mean's divisor, in place of the window's length."""
    remainder: int = 0
    """`input_size % output_size` if adaptive. Windows then start `stride + remainder / output_size`
    apart, and take in every element that they touch, so their lengths may differ."""

    @property
    def max_taps(self) -> int:
        return min(self.kernel_size + 2 * bool(self.remainder), self.input_size)

    def taps(self, of: dtype) -> Taps:
        """What `window_at` gives, for all the windows at once."""
        size = self.input_size
        if self.remainder:
            edges = np.arange(self.output_size + 1) * size
            first = edges[:-1] // self.output_size
            counts = lengths = (edges[1:] - 1) // self.output_size + 1 - first
        else:
            stride = min(self.stride, size + self.padding)  # a longer one could overflow
            starts = np.arange(self.output_size) * stride - self.padding
            skipped = np.maximum(-(starts // self.dilation), 0)
            first = np.minimum(starts + skipped * self.dilation, size - 1)
            counts = (
                np.minimum((size - 1 - starts) // self.dilation + 1, self.kernel_size) - skipped
            )
            lengths = np.minimum(size + self.counted_padding - starts, self.kernel_size)
            lengths -= np.maximum(-self.counted_padding - starts, 0)
        return Taps(
            first=first,
            weights=np.arange(max(counts.max(), 1)) < counts[:, None],
            dilation=min(self.dilation, size),
            divisors=np.full(self.output_size, self.divisor) if self.divisor else lengths,
        )


class Span(NamedTuple):
    """One window along one axis, without its padding."""

    first: int
    taps: int
    divisor: int
    """A mean divides by the product of these, over all the axes."""


def window_at(axis: PoolAxis, index: int) -> Span:
    """The window of one output. Every device's kernel compiles this function."""
    start = index * axis.stride - axis.padding
    size = axis.kernel_size
    if axis.remainder:
        drift = index * axis.remainder // axis.output_size
        start += drift
        size += ((index + 1) * axis.remainder - 1) // axis.output_size + 1 - drift
    skipped = -(start // axis.dilation) if start < 0 else 0
    first = start + skipped * axis.dilation
    room = axis.input_size - first
    if axis.dilation > 1:
        room = (room - 1) // axis.dilation + 1
    counted = axis.counted_padding
    length = min(axis.input_size + counted - start, size) - max(-counted - start, 0)
    return Span(first, max(min(size - skipped, room), 0), axis.divisor if axis.divisor else length)


class PoolParams(NamedTuple):
    """Sliding windows, by PyTorch's arguments. Each tuple has an int for each spatial dimension."""

    kernel_size: Ints
    stride: Ints
    padding: Ints
    dilation: Ints
    ceil_mode: bool
    count_include_pad: bool
    divisor_override: int | None

    def axes(self, op: str, input_sizes: Ints) -> tuple[PoolAxis, ...]:
        reaches = [(size - 1) * gap + 1 for size, gap in zip(self.kernel_size, self.dilation)]
        padded_sizes = []
        axes = []
        for dim, input_size in enumerate(input_sizes):
            stride = self.stride[dim]
            before = self.padding[dim]
            # With `ceil_mode` a last window may hang over, as long as it starts within the input.
            after = min(before + stride, reaches[dim]) - 1 if self.ceil_mode else before
            padded_sizes.append(before + input_size + after)
            divisor = self.divisor_override or 0
            axis = PoolAxis(
                input_size=input_size,
                output_size=(padded_sizes[dim] - reaches[dim]) // stride + 1,
                kernel_size=self.kernel_size[dim],
                stride=stride,
                dilation=self.dilation[dim],
                padding=before,
                counted_padding=before if self.count_include_pad else 0,
                divisor=1 if divisor and dim < len(input_sizes) - 1 else divisor,
            )
            axes.append(axis)
        if any(axis.output_size < 1 for axis in axes):
            raise RuntimeError(
                f"{op}(): Kernel size can't be greater than actual input size: it reaches over "
                f"{reaches}, and the padded input is {padded_sizes}"
            )
        return tuple(axes)


class AdaptivePoolParams(NamedTuple):
    """The windows that give an output size. None keeps the input's size in that dimension."""

    output_size: tuple[int | None, ...]

    def axes(self, op: str, input_sizes: Ints) -> tuple[PoolAxis, ...]:
        wanted = self.output_size
        if len(wanted) != len(input_sizes) or any(size and size < 0 for size in wanted):
            raise RuntimeError(
                f"{op}(): output_size must be {len(input_sizes)} sizes of at least 0, got {wanted}"
            )
        axes = []
        for input_size, size in zip(input_sizes, wanted):
            output_size = input_size if size is None else size
            stride, remainder = divmod(input_size, max(output_size, 1))
            axes.append(
                PoolAxis(
                    input_size, output_size, kernel_size=stride, stride=stride, remainder=remainder
                )
            )
        return tuple(axes)


class Pool(NamedTuple):
    """Reduce each window of the last `dims` dimensions. The channels precede those, and perhaps a
    batch precedes the channels. A maximum is the window's first, or its last NaN."""

    op: str
    """The function's name, for errors."""
    dims: int
    reduction: Reduction
    params: PoolParams | AdaptivePoolParams

    def axes(self, input_shape: Ints) -> tuple[PoolAxis, ...]:
        return self.params.axes(self.op, input_shape[-self.dims :])

    def results(self, input: Spec) -> tuple[Spec, Spec | None]:
        """The means or the maxima, and the indices if they are wanted."""
        self._check_input(input)
        axes = self.axes(input.shape)
        if isinstance(self.params, PoolParams):
            self._check_mean(self.params, input.shape)
        shape = input.shape[: -self.dims] + tuple([axis.output_size for axis in axes])
        keeps_format = input.ndim == self.dims + 2 and self._keeps_format()
        layout = _in_format_of(input.layout, shape) if keeps_format else row_major(shape)
        if self.reduction != "argmax":
            return Spec(input.ttype, layout), None
        return Spec(input.ttype, layout), Spec(input.ttype.siblings[dtypes.int64], layout)

    def _check_input(self, input: Spec) -> None:
        op, dims = self.op, self.dims
        if input.ndim - dims not in (1, 2):
            raise RuntimeError(
                f"{op}(): Expected {dims + 1}D (unbatched) or {dims + 2}D (batched) input, "
                f"but got input of size {list(input.shape)}"
            )
        if 0 in input.shape[-dims - 1 :]:
            raise RuntimeError(f"{op}(): only the batch may be empty, got {list(input.shape)}")
        if not (input.dtype in dtypes.FLOATS or input.dtype in self._integer_dtypes()):
            raise UnsupportedDtype(f"{op}() is not implemented for {input.dtype}; call .float()")

    def _check_mean(self, params: PoolParams, shape: Ints) -> None:
        is_of_volumes = self.dims == 3 and self.reduction == "mean"
        is_too_small = is_of_volumes and any(map(operator.lt, shape[-3:], params.kernel_size))
        if params.divisor_override == 0 or is_too_small:
            raise RuntimeError(
                f"{self.op}(): divisor must be not zero, and a volume no smaller than the kernel; "
                f"got {params.divisor_override}, {[1, *shape][-self.dims - 2 :]} and "
                f"{list(params.kernel_size)}"
            )

    # PyTorch's pooling functions differ in the next two ways, since each has its own kernel.

    def _integer_dtypes(self) -> tuple[dtype, ...]:
        if isinstance(self.params, AdaptivePoolParams) or (self.dims, self.reduction) == (1, "max"):
            return ()
        return (dtypes.int64,) if self.reduction == "mean" else dtypes.INTEGERS

    def _keeps_format(self) -> bool:
        """Whether a batch whose channels come last gives a result whose channels do."""
        if isinstance(self.params, AdaptivePoolParams) or self.reduction == "mean":
            return self.dims < 3
        return (self.dims, self.reduction) != (1, "max")


def _in_format_of(batch: Layout, shape: Ints) -> Layout:
    """A dense layout in the memory format of a batch. A signal counts as an image of one row."""
    if batch.ndim > 3:
        return formats.in_format(shape, formats.suggested_format(batch), "pool")
    images = _in_format_of(views.unsqueeze(batch, 2), (*shape[:2], 1, shape[2]))
    return strided(shape, images.strides[:2] + images.strides[3:])
