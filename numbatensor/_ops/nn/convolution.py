"""Convolutions. Floats on the CPU mostly have a kernel, and the rest are matrix products."""

import cmath
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..._core import caches, dtypes, formats
from ..._core.arguments import Ints, one_or_more
from ..._core.layout import Layout, row_major
from ..._core.tensor_types import TensorType, same_device, same_dtype
from ..._dispatch.copying import cast, copied, copy_into
from ..._dispatch.linalg import product
from ..._dispatch.windows import convolved
from ..._primitives.convolution import Convolution, Window
from ..._primitives.errors import UnsupportedDtype
from ..._tensor.tensor import Tensor
from ..._tensor.types import HOST
from ..arguments import Sizes
from ..declaration import function
from .windows import (
    as_batch,
    batch_layout,
    for_each_dim,
    overlap_add,
    places_in,
    surrounded,
    window_of,
    windows,
)

_WIDE, _FEW_PLACES, _FAR_APART = 8, 12, 64
"""With so many output channels in a group, BLAS repays the copy of every window if an image has
fewer windows than this, or if they are further apart and so share little."""
_MOST_COPIED = 1 << 21
"""Elements of those windows at a time."""
_OVERLAPS_AT_ONCE = 16
"""A large transposed convolution takes its taps in parts, whose products need at most so many times
the result's memory."""
_TERMS_IN_A_PRODUCT = 2048
"""A matrix product may keep one running total, which would lose digits over more terms."""


class _Checked(NamedTuple):
    how: Convolution
    after: Ints
    """The padding there."""
    layout: Layout
    """Of the result, as a batch."""
    direct: Layout | None
    """That in which the kernel writes it, if the kernel suits."""


def _channels(op: str, images: Ints, shape: Ints, bias: Ints | None, groups: int) -> int:
    """Those of the result, from the shapes of the operands."""
    if len(shape) != len(images) or not 0 < groups <= shape[0] or shape[0] % groups:
        raise RuntimeError(
            f"{op}(): expected positive groups, and a {len(images)}-D weight whose first size is a "
            f"multiple of them; got groups={groups} and a weight of size {list(shape)}"
        )
    ins, outs = (
        (shape[0], shape[1] * groups) if "transpose" in op else (shape[1] * groups, shape[0])
    )
    if images[1] != ins or (0 in images[2:] and 0 not in images[:2]):
        raise RuntimeError(
            f"{op}(): Given groups={groups} and a weight of size {list(shape)}, expected input "
            f"with {ins} channels that are not empty, but got {list(images)}"
        )
    if bias not in (None, (outs,)):
        raise RuntimeError(f"{op}(): expected a bias of size [{outs}], got {list(bias or ())}")
    return outs if ins else 0


def _padding(op: str, window: Window, padding: Ints | str) -> tuple[Ints, Ints]:
    """Before and after."""
    if padding == "same" and max(window.stride) == 1:
        return tuple([(n - 1) // 2 for n in window.reach]), tuple([n // 2 for n in window.reach])
    if isinstance(padding, str) and padding != "valid":
        raise RuntimeError(
            f"{op}(): padding can be 'valid', or with a stride of 1 'same'; got {padding!r}"
        )
    amounts = 0 if isinstance(padding, str) else padding
    return (for_each_dim(op, "padding", amounts, len(window.size), 0),) * 2


def _spread_lengths(op: str, window: Window, places: Ints, cuts: Ints, extras: Ints) -> Ints:
    spans = [(n - 1) * step for n, step in zip(places, window.stride)]
    lengths = [sum(each) - 2 * cut for cut, *each in zip(cuts, spans, window.reach, extras)]
    if min(lengths) < 1 or any(n >= max(rest) for n, *rest in zip(extras, *window[1:])):
        raise RuntimeError(
            f"{op}(): output_padding must be below the stride or the dilation, and padding must "
            f"leave a result; got {list(extras)} and {list(cuts)}, which leave {lengths}"
        )
    return tuple(lengths)


@caches.small
def _checked(
    op: str,
    dims: int,
    types: tuple[TensorType, ...],
    source: Layout,
    weights: Layout,
    bias: Ints | None,
    stride: Ints,
    padding: Ints | str,
    dilation: Ints,
    groups: int,
    extras: Ints | None,
) -> _Checked:
    images, of = batch_layout(op, source, dims), types[0].dtype
    same_device(op, types)
    same_dtype(op, *types)
    if of not in (*dtypes.FLOATS, *dtypes.COMPLEXES, *dtypes.INTEGERS):
        raise UnsupportedDtype(f"{op}() is not implemented for {of}; call .float()")
    channels = _channels(op, images.shape, weights.shape, bias, groups)
    window = window_of(op, dims, weights.shape[2:], stride, dilation)
    before, after = _padding(op, window, padding)
    if extras is None:
        lengths = places_in(op, window, images.shape[2:], before, after)
    else:
        extras = for_each_dim(op, "output_padding", extras, dims, 0)
        lengths = _spread_lengths(op, window, images.shape[2:], before, extras)
    # Channels-last if either operand is. In 3-D, PyTorch has that only for some floats.
    found = [formats.suggested_format(each) for each in (images, weights)]
    format = found[found[0] is formats.contiguous_format]
    if dims == 3 and (of is dtypes.float64 or not of.is_floating_point):
        format = formats.contiguous_format
    layout = formats.in_format((images.shape[0], channels, *lengths), format, "conv")
    shares = math.prod(lengths) >= _FEW_PLACES and math.prod(window.stride) <= _FAR_APART
    suits = (
        types[0].backend is HOST and of in dtypes.FLOATS and (shares or channels < _WIDE * groups)
    )
    how = Convolution(window, before, groups, extras is not None)
    return _Checked(how, after, layout, row_major(layout.shape) if suits else None)


def _finished(result: Tensor, bias: Tensor | None, layout: Layout, input: Tensor) -> Tensor:
    if bias is not None:
        result.add_(bias.view(-1, *[1] * (result.ndim - 2)))
    if result._type is not input._type or result._layout.strides != layout.strides:
        result = copied(result, layout, input._type)
    return result if input._layout.ndim == layout.ndim else result[0]


def _times(a: Tensor, b: Tensor) -> Tensor:
    """`a @ b` on any device."""
    terms = a.shape[-1]
    if a.is_cpu and terms > _TERMS_IN_A_PRODUCT:
        half = terms // 2
        return _times(a[..., :half], b[..., :half, :]).add_(_times(a[..., half:], b[..., half:, :]))
    if a.is_cpu and terms > 1:
        return product("conv", a, b)
    return (a.unsqueeze(-1) * b.unsqueeze(-3)).sum(-2, dtype=a.dtype)


def _by_columns(blocks: Tensor, filters: Tensor, dims: int) -> Tensor:
    """The product of the filters, groups x channels x taps, with each of a view's windows."""
    (groups, outs, taps), batch, places = filters.shape, len(blocks), blocks.shape[-dims:]
    cuttable = [dim for dim in (0, *range(-dims, 0)) if blocks.shape[dim] > 1]
    parts = -(-blocks.numel() * (1 if blocks.is_cpu else outs) // _MOST_COPIED)
    if parts == 1 or not cuttable:
        result = _times(filters, blocks.reshape(batch, groups, taps, math.prod(places)))
        return result.view(batch, groups * outs, *places)
    result, dim = blocks.new_empty(batch, groups * outs, *places), cuttable[0]
    for target, part in zip(result.chunk(parts, dim), blocks.chunk(parts, dim)):
        copy_into(target, _by_columns(part, filters, dims))
    return result


def _without_padding(images: Tensor, weight: Tensor, how: Convolution, shape: Ints) -> Tensor:
    """A convolution that multiplies no weight by the padding, for weights that are not finite.

    Outputs whose windows have the same taps within the image are convolved with only those taps.
    """
    window, padding, groups, _ = how
    result = images.new_zeros(shape)
    for regions in itertools.product(*map(_regions, images.shape[2:], shape[2:], *window, padding)):
        outputs, taps, inputs = [(..., *slices) for slices in zip(*regions)]
        filters = weight[taps]
        blocks = windows(images[inputs], window._replace(size=tuple(filters.shape[2:])))
        filters = filters.reshape(groups, len(weight) // groups, -1)
        copy_into(result[outputs], _by_columns(blocks, filters, len(regions)))
    return result


def _regions(
    old: int, new: int, size: int, stride: int, gap: int, padding: int
) -> Iterator[tuple[slice, slice, slice]]:
    """Along one dimension, the outputs, taps and inputs of each run that has the same taps."""

    def taps_within(output: int) -> tuple[int, int]:
        start = output * stride - padding
        return max(-(start // gap), 0), min((old - 1 - start) // gap + 1, size)

    first = 0
    for (low, high), run in itertools.groupby(range(new), taps_within):
        end = first + sum(1 for _ in run)
        if low < high:
            start = first * stride - padding + low * gap
            last = (end - 1) * stride - padding + (high - 1) * gap
            yield slice(first, end), slice(low, high), slice(start, last + 1)
        first = end


def _has_finite_sum(tensor: Tensor) -> bool:
    return cmath.isfinite(tensor.sum().item())


def _spread(images: Tensor, weight: Tensor, window: Window, groups: int, lengths: Ints) -> Tensor:
    """Add each element's product with a filter in its window, in a result of these lengths."""
    batch, _, *places = images.shape
    channels = weight.shape[1] * groups
    products = math.prod((*window.size, *places))
    if products > _OVERLAPS_AT_ONCE * max(math.prod(lengths), _MOST_COPIED // (batch * channels)):
        dim = window.size.index(max(window.size))
        front, back = weight.chunk(2, 2 + dim)
        skipped = front.shape[2 + dim] * window.dilation[dim]
        rest = (*lengths[:dim], lengths[dim] - skipped, *lengths[dim + 1 :])
        result = _spread(images, front, window._replace(size=front.shape[2:]), groups, lengths)
        more = _spread(images, back, window._replace(size=back.shape[2:]), groups, rest)
        result.narrow(2 + dim, skipped, rest[dim]).add_(more)
        return result
    rows = images.reshape(batch, groups, -1, math.prod(places))
    pieces = _times(weight.unflatten(0, (groups, -1)).flatten(2).mT, rows)
    return overlap_add(pieces.view(batch, channels, *window.size, *places), window, lengths)


def _by_overlaps(images: Tensor, weight: Tensor, how: Convolution, layout: Layout) -> Tensor:
    """A transposed convolution, as matrix products."""
    window, cuts, groups, _ = how
    whole = tuple([length + 2 * cut for length, cut in zip(layout.shape[2:], cuts)])
    result = _spread(images, weight, window, groups, whole)
    if not any(cuts):
        return result
    return copied(result[(..., *[slice(cut, -cut or None) for cut in cuts])], layout, result._type)


def _convolved(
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
    """With `output_padding`, the transposed one."""
    ttype = input._type
    # The arguments are checked before they are keys, since 1, 1.0 and True would be one.
    how, after, layout, direct = _checked(
        op,
        dims,
        (ttype, weight._type, ttype if bias is None else bias._type),
        input._layout,
        weight._layout,
        None if bias is None else bias._layout.shape,
        one_or_more(stride, op),
        padding
        if isinstance(padding, str) and output_padding is None
        else one_or_more(padding, op),
        one_or_more(dilation, op),
        groups,
        output_padding,
    )
    if not layout.numel:
        return _finished(input.new_empty(layout.shape), None, layout, input)
    of = ttype.dtype._opmath
    images, weight = cast(as_batch(op, input, dims), of), cast(weight, of)
    bias = bias if bias is None else cast(bias, of)
    if direct and (result := convolved(how, direct, images, weight, bias)) is not None:
        return _finished(result, None, layout, input)
    if how.is_transposed:
        return _finished(_by_overlaps(images, weight, how, layout), bias, layout, input)
    blocks = windows(surrounded(images, how.padding, after), how.window)
    filters = weight.reshape(groups, len(weight) // groups, -1)
    result = _by_columns(blocks, filters, dims)
    if of not in dtypes.INTEGERS and (any(how.padding) or any(after)):
        # A weight that is not finite shows in every output of its channel, so one pixel tells.
        pixel = result[0].flatten(1)[:, 0]
        if not (_has_finite_sum(pixel) or _has_finite_sum(weight)):
            result = _without_padding(images, weight, how, layout.shape)
    return _finished(result, bias, layout, input)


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
    return _convolved("conv1d", 1, input, weight, bias, stride, padding, dilation, groups)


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
    return _convolved("conv2d", 2, input, weight, bias, stride, padding, dilation, groups)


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
    return _convolved("conv3d", 3, input, weight, bias, stride, padding, dilation, groups)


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
    how = stride, padding, dilation, groups, one_or_more(output_padding, "conv_transpose1d")
    return _convolved("conv_transpose1d", 1, input, weight, bias, *how)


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
    how = stride, padding, dilation, groups, one_or_more(output_padding, "conv_transpose2d")
    return _convolved("conv_transpose2d", 2, input, weight, bias, *how)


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
    how = stride, padding, dilation, groups, one_or_more(output_padding, "conv_transpose3d")
    return _convolved("conv_transpose3d", 3, input, weight, bias, *how)
