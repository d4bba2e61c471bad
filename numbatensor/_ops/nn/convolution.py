"""Convolutions. They run as a stencil, or if they are wide and deep by BLAS."""

import math
from collections.abc import Sequence

from ..._core import dtypes, formats
from ..._core.arguments import Ints
from ..._core.layout import Layout
from ..._dispatch.copying import cast, copied, copy_into
from ..._dispatch.linalg import product
from ..._dispatch.stencils import slid
from ..._primitives.plans import UnsupportedDtype
from ..._primitives.stencil import Window
from ..._tensor.tensor import Tensor
from ..._tensor.types import same_device, same_dtype
from ..arguments import Sizes
from ..declaration import function
from .windows import as_batch, for_each_dim, overlap_add, places_in, surrounded, window_of, windows

_WIDE, _LONG_ROW, _MOST_TAPS = 8, 24, 1024
"""With so many output channels in a group, and shorter rows or more taps than these, BLAS repays
the copy of every window."""
_MOST_COPIED = 1 << 21
"""Elements of those windows at a time."""
_MOST_SPREAD = 4
"""A transposed convolution puts zeros between its input's elements, if they are this few."""


def _checked(
    op: str, dims: int, input: Tensor, weight: Tensor, bias: Tensor | None, groups: int
) -> tuple[Tensor, int]:
    """The input as a batch, and the number of output channels."""
    images, others = as_batch(op, input, dims), [t._type for t in (weight, bias) if t is not None]
    same_device(op, (input._type, *others))
    same_dtype(op, input._type, *others)
    if input.dtype not in (*dtypes.FLOATS, *dtypes.COMPLEXES, *dtypes.INTEGERS):
        raise UnsupportedDtype(f"{op}() is not implemented for {input.dtype}; call .float()")
    shape = weight._layout.shape
    if len(shape) != dims + 2 or not 0 < groups <= shape[0] or shape[0] % groups:
        raise RuntimeError(
            f"{op}(): expected positive groups, and a {dims + 2}-D weight whose first size is a "
            f"multiple of them; got groups={groups} and a weight of size {list(shape)}"
        )
    ins, outs = (
        (shape[0], shape[1] * groups) if "transpose" in op else (shape[1] * groups, shape[0])
    )
    if images.shape[1] != ins or (0 in images.shape[2:] and 0 not in images.shape[:2]):
        raise RuntimeError(
            f"{op}(): Given groups={groups} and a weight of size {list(shape)}, expected input "
            f"with {ins} channels that are not empty, but got {list(input.shape)}"
        )
    if bias is not None and bias.shape != (outs,):
        raise RuntimeError(f"{op}(): expected a bias of size [{outs}], got {list(bias.shape)}")
    return images, outs if ins else 0


def _layout_for(input: Tensor, weight: Tensor, shape: Ints) -> Layout:
    """Channels-last if either operand is. In 3-D, PyTorch has that only for some floats."""
    found = [formats.suggested_format(each._layout) for each in (input, weight)]
    format = found[found[0] is formats.contiguous_format]
    if len(shape) == 5 and (input.dtype is dtypes.float64 or not input.is_floating_point()):
        format = formats.contiguous_format
    return formats.in_format(shape, format, "conv")


def _finished(result: Tensor, bias: Tensor | None, layout: Layout, input: Tensor) -> Tensor:
    if bias is not None and layout.numel:
        result.add_(cast(bias, result.dtype).view(-1, *[1] * (result.ndim - 2)))
    if result._type is not input._type or result._layout.strides != layout.strides:
        result = copied(result, layout, input._type)
    return result if input.ndim == layout.ndim else result[0]


def _times(a: Tensor, b: Tensor) -> Tensor:
    """`a @ b` on any device."""
    if a.is_cpu and a.shape[-1] > 1:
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


def _correlated(
    images: Tensor, weight: Tensor, window: Window, layout: Layout, groups: int
) -> Tensor:
    """Of padded images, in the dtype that sums."""
    of, outs = images.dtype._opmath, len(weight) // groups
    images, weight = cast(images, of), cast(weight, of)
    is_long = layout.shape[-1] >= _LONG_ROW and weight.numel() <= _MOST_TAPS * len(weight)
    if images.is_cpu and of.is_floating_point and (outs < _WIDE or is_long):
        return slid("weighted", images, window, layout, groups, weight)
    return _by_columns(windows(images, window), weight.reshape(groups, outs, -1), len(window.size))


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
) -> Tensor:
    images, channels = _checked(op, dims, input, weight, bias, groups)
    window = window_of(op, dims, weight._layout.shape[2:], stride, dilation)
    if not isinstance(padding, str):
        before = after = for_each_dim(op, "padding", padding, dims, 0)
    elif padding == "valid":
        before = after = (0,) * dims
    elif padding == "same" and max(window.stride) == 1:
        before, after = zip(*[((reach - 1) // 2, reach // 2) for reach in window.reach])
    else:
        raise RuntimeError(
            f"{op}(): padding can be 'valid', or with a stride of 1 'same'; got {padding!r}"
        )
    places = places_in(op, window, images._layout.shape[2:], before, after)
    layout = _layout_for(images, weight, (len(images), channels, *places))
    if not layout.numel:
        return _finished(input.new_empty(layout.shape), None, layout, input)
    result = _correlated(surrounded(images, before, after), weight, window, layout, groups)
    return _finished(result, bias, layout, input)


def _transposed(
    op: str,
    dims: int,
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Sizes,
    padding: Sizes,
    output_padding: Sizes,
    groups: int,
    dilation: Sizes,
) -> Tensor:
    images, channels = _checked(op, dims, input, weight, bias, groups)
    window = window_of(op, dims, weight._layout.shape[2:], stride, dilation)
    cuts = for_each_dim(op, "padding", padding, dims, 0)
    extras = for_each_dim(op, "output_padding", output_padding, dims, 0)
    batch, _, *places = images._layout.shape
    spans = [(n - 1) * step + 1 for n, step in zip(places, window.stride)]
    whole = tuple([sum(each) - 1 for each in zip(spans, window.reach, extras)])
    lengths = [length - 2 * cut for length, cut in zip(whole, cuts)]
    if min(lengths) < 1 or any(n >= max(rest) for n, *rest in zip(extras, *window[1:])):
        raise RuntimeError(
            f"{op}(): output_padding must be below the stride or the dilation, and padding must "
            f"leave a result; got {list(extras)} and {list(cuts)}, which leave {lengths}"
        )
    layout = _layout_for(images, weight, (batch, channels, *lengths))
    if not layout.numel:
        return _finished(input.new_empty(layout.shape), None, layout, input)
    of, filters = input.dtype._opmath, weight.unflatten(0, (groups, -1))
    if math.prod(window.stride) <= _MOST_SPREAD and channels < _WIDE * groups:
        spread = images.new_zeros(
            *images.shape[:2], *[n + r - 1 for n, r in zip(whole, window.reach)]
        )
        ranges = [slice(r - 1, r - 1 + n, s) for r, n, s in zip(window.reach, spans, window.stride)]
        copy_into(spread[(..., *ranges)], images)
        kept = spread[(..., *[slice(cut, -cut or None) for cut in cuts])]
        mirrored = filters.transpose(1, 2).flatten(0, 1).flip(tuple(range(-dims, 0)))
        result = _correlated(kept, mirrored, window._replace(stride=(1,) * dims), layout, groups)
    else:
        rows = cast(images, of).reshape(batch, groups, -1, math.prod(places))
        pieces = _times(cast(filters, of).flatten(2).mT, rows)
        result = overlap_add(pieces.view(batch, channels, *window.size, *places), window, whole)
        result = result[(..., *[slice(cut, -cut or None) for cut in cuts])]
        result = copied(result, layout, result._type) if any(cuts) else result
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
    how = stride, padding, output_padding, groups, dilation
    return _transposed("conv_transpose1d", 1, input, weight, bias, *how)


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
    how = stride, padding, output_padding, groups, dilation
    return _transposed("conv_transpose2d", 2, input, weight, bias, *how)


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
    how = stride, padding, output_padding, groups, dilation
    return _transposed("conv_transpose3d", 3, input, weight, bias, *how)
