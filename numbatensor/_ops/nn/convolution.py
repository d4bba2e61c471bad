"""Convolutions, and their decomposition into matrix products: im2col, or col2im if transposed."""

import cmath
import itertools
import math
from collections.abc import Iterator, Sequence

from ..._core import dtypes
from ..._core.arguments import Ints, one_or_more
from ..._core.integers import ceil_div
from ..._dispatch.copying import cast, copy_as, copy_into
from ..._dispatch.runner import results_of, run
from ..._primitives.conv import Convolution, Geometry, geometry_of
from ..._primitives.errors import UnusableValue
from ..._primitives.gemm import Matmul
from ..._primitives.sliding_window import Window
from ..._primitives.spec import decomposes
from ..._tensor.tensor import Tensor
from ..arguments import Sizes
from ..declaration import function
from .windows import as_batch, overlap_add, pad_with_zeros, windows

_MATMUL = Matmul("conv")
_MOST_COPIED = 1 << 21
"""im2col copies about so many elements of the windows at a time."""
_OVERLAPS_AT_ONCE = 16
"""A large transposed convolution takes its taps in parts, whose products need at most so many times
the result's memory."""
_TERMS_IN_A_PRODUCT = 2048
"""A matrix product may keep one running total, which would lose digits over more terms."""


def convolve(
    op: str,
    dims: int,
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Sizes,
    padding: int | Sequence[int] | str,
    dilation: Sizes,
    groups: int,
    output_padding: Ints | None = None,
) -> Tensor:
    """Run a convolution, which is transposed if it has an `output_padding`."""
    # The arguments are checked before they are keys, since 1, 1.0 and True would be one.
    stride = one_or_more(stride, op)
    if not isinstance(padding, str) or output_padding is not None:
        padding = one_or_more(padding, op)
    conv = Convolution(dims, stride, padding, one_or_more(dilation, op), groups, output_padding)
    try:
        return run(conv, input, weight, bias)
    except UnusableValue:  # a weight is not finite
        pass
    (out,) = results_of(conv, input, weight, bias)
    return copy_as(_by_matrix_products(conv, input, weight, bias), out.layout, out.ttype)


@decomposes(Convolution)
def _by_matrix_products(
    conv: Convolution, input: Tensor, weight: Tensor, bias: Tensor | None
) -> Tensor:
    of = input._type.dtype._opmath
    images = cast(as_batch(conv.op, input, conv.dims), of)
    geometry = geometry_of(conv, images._layout.shape[2:], weight._layout.shape[2:])
    method = _transposed_convolution if conv.is_transposed else _convolution
    result = method(images, cast(weight, of), geometry, conv.groups)
    if bias is not None:
        result.add_(cast(bias, of).view(-1, *[1] * conv.dims))
    return result if input.ndim == result.ndim else result[0]


def _matmul(a: Tensor, b: Tensor) -> Tensor:
    """`a @ b` on any device, in halves of k while that is long."""
    if a.shape[-1] <= _TERMS_IN_A_PRODUCT:
        return run(_MATMUL, a, b)
    half = a.shape[-1] // 2
    return _matmul(a[..., :half], b[..., :half, :]).add_(_matmul(a[..., half:], b[..., half:, :]))


def _convolution(images: Tensor, weight: Tensor, geometry: Geometry, groups: int) -> Tensor:
    window, before, after, _ = geometry
    result = _im2col(windows(pad_with_zeros(images, before, after), window), weight, groups)
    if images.dtype not in dtypes.INTEGERS and (any(before) or any(after)):
        # A weight that is not finite shows in every output of its channel, so one pixel tells.
        pixel = result[0].flatten(1)[:, 0]
        if not (_has_finite_sum(pixel) or _has_finite_sum(weight)):
            return _convolution_without_padding(images, weight, geometry, groups)
    return result


def _has_finite_sum(tensor: Tensor) -> bool:
    return cmath.isfinite(tensor.sum().item())


def _im2col(blocks: Tensor, weight: Tensor, groups: int) -> Tensor:
    """Copy each window of a view to a column, and multiply the filters by that matrix."""
    dims = weight.ndim - 2
    batch = len(blocks)
    places = blocks.shape[-dims:]
    parts = ceil_div(blocks.numel(), _MOST_COPIED)
    cuttable = [dim for dim in (0, *range(-dims, 0)) if blocks.shape[dim] > 1]
    if parts == 1 or not cuttable:
        filters = weight.reshape(groups, len(weight) // groups, -1)
        columns = blocks.reshape(batch, groups, -1, math.prod(places))
        return _matmul(filters, columns).view(batch, len(weight), *places)
    result = blocks.new_empty(batch, len(weight), *places)
    weight = weight.contiguous()  # or each part would copy it
    for target, part in zip(result.chunk(parts, cuttable[0]), blocks.chunk(parts, cuttable[0])):
        copy_into(target, _im2col(part, weight, groups))
    return result


def _convolution_without_padding(
    images: Tensor, weight: Tensor, geometry: Geometry, groups: int
) -> Tensor:
    """A convolution that multiplies no weight by the padding, for weights that are not finite.

    Outputs whose windows have the same taps within the image are convolved with only those taps.
    """
    window, padding, _, output_size = geometry
    result = images.new_zeros(len(images), len(weight), *output_size)
    each_dim = map(_regions, images.shape[2:], output_size, *window, padding)
    for regions in itertools.product(*each_dim):
        outputs, taps, inputs = [(..., *slices) for slices in zip(*regions)]
        filters = weight[taps]
        blocks = windows(images[inputs], window._replace(size=tuple(filters.shape[2:])))
        copy_into(result[outputs], _im2col(blocks, filters, groups))
    return result


def _regions(
    input_size: int, output_size: int, taps: int, stride: int, dilation: int, padding: int
) -> Iterator[tuple[slice, slice, slice]]:
    """Along one dimension, the outputs, taps and inputs of each run that has the same taps."""

    def taps_within(output: int) -> tuple[int, int]:
        start = output * stride - padding
        return max(ceil_div(-start, dilation), 0), min(ceil_div(input_size - start, dilation), taps)

    first = 0
    for (low, high), outputs in itertools.groupby(range(output_size), taps_within):
        end = first + sum(1 for _ in outputs)
        if low < high:
            start = first * stride - padding + low * dilation
            last = (end - 1) * stride - padding + (high - 1) * dilation
            yield slice(first, end), slice(low, high), slice(start, last + 1)
        first = end


def _transposed_convolution(
    images: Tensor, weight: Tensor, geometry: Geometry, groups: int
) -> Tensor:
    window, padding, _, output_size = geometry
    padded_size = tuple([size + 2 * cut for size, cut in zip(output_size, padding)])
    result = _col2im(images, weight, window, groups, padded_size)
    if not any(padding):
        return result
    return result[(..., *[slice(cut, -cut or None) for cut in padding])].clone()


def _col2im(images: Tensor, weight: Tensor, window: Window, groups: int, sizes: Ints) -> Tensor:
    """Add each element's product with a filter in its window, in a result of these sizes."""
    batch, _, *places = images.shape
    channels = weight.shape[1] * groups
    products = math.prod((*window.size, *places))
    if products > _OVERLAPS_AT_ONCE * max(math.prod(sizes), _MOST_COPIED // (batch * channels)):
        dim = window.size.index(max(window.size))
        front, back = weight.chunk(2, 2 + dim)
        skipped = front.shape[2 + dim] * window.dilation[dim]
        rest = (*sizes[:dim], sizes[dim] - skipped, *sizes[dim + 1 :])
        result = _col2im(images, front, window._replace(size=front.shape[2:]), groups, sizes)
        more = _col2im(images, back, window._replace(size=back.shape[2:]), groups, rest)
        result.narrow(2 + dim, skipped, rest[dim]).add_(more)
        return result
    rows = images.reshape(batch, groups, -1, math.prod(places))
    columns = _matmul(weight.unflatten(0, (groups, -1)).flatten(2).mT, rows)
    return overlap_add(columns.view(batch, channels, *window.size, *places), window, sizes)


@function
def conv1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: int | Sequence[int] | str = 0,
    dilation: Sizes = 1,
    groups: int = 1,
) -> Tensor:
    """Cross-correlate signals, N x C x L, with filters. Also in `nn.functional`."""
    return convolve("conv1d", 1, input, weight, bias, stride, padding, dilation, groups)


@function
def conv2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: int | Sequence[int] | str = 0,
    dilation: Sizes = 1,
    groups: int = 1,
) -> Tensor:
    """Cross-correlate images, N x C x H x W, with filters. Also in `nn.functional`."""
    return convolve("conv2d", 2, input, weight, bias, stride, padding, dilation, groups)


@function
def conv3d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: int | Sequence[int] | str = 0,
    dilation: Sizes = 1,
    groups: int = 1,
) -> Tensor:
    """Cross-correlate volumes, N x C x D x H x W, with filters. Also in `nn.functional`."""
    return convolve("conv3d", 3, input, weight, bias, stride, padding, dilation, groups)


@function
def conv_transpose1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes = 0,
    output_padding: Sizes = 0,
    groups: int = 1,
    dilation: Sizes = 1,
) -> Tensor:
    """The adjoint of `conv1d`. Also in `nn.functional`."""
    op = "conv_transpose1d"
    extra = one_or_more(output_padding, op)
    return convolve(op, 1, input, weight, bias, stride, padding, dilation, groups, extra)


@function
def conv_transpose2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes = 0,
    output_padding: Sizes = 0,
    groups: int = 1,
    dilation: Sizes = 1,
) -> Tensor:
    """The adjoint of `conv2d`. Also in `nn.functional`."""
    op = "conv_transpose2d"
    extra = one_or_more(output_padding, op)
    return convolve(op, 2, input, weight, bias, stride, padding, dilation, groups, extra)


@function
def conv_transpose3d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes = 0,
    output_padding: Sizes = 0,
    groups: int = 1,
    dilation: Sizes = 1,
) -> Tensor:
    """The adjoint of `conv3d`. Also in `nn.functional`."""
    op = "conv_transpose3d"
    extra = one_or_more(output_padding, op)
    return convolve(op, 3, input, weight, bias, stride, padding, dilation, groups, extra)
