"""Linear layers, one-hot vectors, and shuffles of pixels and channels."""

from ..._core import caches, dtypes, formats, views
from ..._core.layout import Layout, row_major, strided
from ..._core.numbers import PACKERS
from ..._core.tensor_types import same_dtype
from ..._dispatch.access import check_writable
from ..._dispatch.copying import copy_into
from ..._dispatch.runner import run, run_into
from ..._primitives.errors import refuse_float8
from ..._primitives.gemm import BiasedMatmul, Matmul
from ..._primitives.indexing.scatter import ScatterElements
from ..._scalar.table import COPY
from ..._tensor.tensor import Tensor, allocate, view_of
from ..creation.factories import filled
from ..declaration import function
from ..indexing.bounds import all_below, check_range

_ONE = PACKERS[dtypes.int64](1)
_LINEAR = Matmul("linear")
_BIASED_LINEAR = BiasedMatmul("linear")
_MARK_CLASS = ScatterElements("one_hot", COPY, -1)


@function(namespace="nn.functional")
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input @ weight.T + bias`."""
    return (
        run(_LINEAR, input, view_of(weight, views.t(weight._layout)))
        if bias is None
        else run(_BIASED_LINEAR, input, view_of(weight, views.t(weight._layout)), bias)
    )


@function
@function(namespace="nn.functional")
def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input1 @ weight[k] @ input2 + bias[k]` along the last dimensions, for each k."""
    features = *input1.shape[-1:], *input2.shape[-1:]
    fits = weight.ndim == 3 and weight.shape[1:] == features
    if not fits or input1.shape[:-1] != input2.shape[:-1]:
        raise RuntimeError(
            f"bilinear(): inputs of {list(input1.shape)} and {list(input2.shape)} do not fit "
            f"each other and a weight of {list(weight.shape)}"
        )
    if bias is not None and bias.shape != weight.shape[:1]:
        raise RuntimeError(f"bilinear(): expected {len(weight)} biases, got {list(bias.shape)}")
    same_dtype("bilinear", *[x._type for x in (input1, input2, weight, bias) if x is not None])
    refuse_float8("bilinear", weight.dtype)
    outputs, _, width = weight.shape
    matrices = linear(input1, weight.mT.flatten(0, 1)).unflatten(-1, (outputs, width))
    result = (matrices @ input2[..., None])[..., 0]
    return result if bias is None else result.add_(bias)


@function(namespace="nn.functional")
def one_hot(tensor: Tensor, num_classes: int = -1) -> Tensor:
    """For each index, a vector that is 1 there and 0 elsewhere. -1 counts the classes."""
    if tensor.dtype is not dtypes.int64:
        raise RuntimeError(f"one_hot() takes an int64 tensor, got {tensor.dtype}")
    if num_classes == -1 and tensor.numel():
        num_classes = int(tensor.amax()) + 1
    if num_classes < 1:
        raise RuntimeError("one_hot(): there must be a class or more, and no negative index")
    if not all_below(tensor, num_classes):
        check_range("one_hot", tensor, -1, num_classes, negatives=False)
    result = filled("one_hot", row_major((*tensor._layout.shape, num_classes)), tensor._type, 0)
    check_writable(result, "one_hot")
    return run_into(_MARK_CLASS, result, _ONE, tensor.unsqueeze(-1))


@caches.small
def _shuffle_layouts(name: str, layout: Layout, r: int) -> tuple[Layout, Layout, Layout]:
    """The last three dimensions are split into five, reordered and merged again.

    It gives the source's layout in those five, the result's, and the result's own.
    """
    if layout.ndim < 3 or r < 1:
        raise RuntimeError(f"{name}() takes 3 or more dimensions and a positive factor")
    lead, (channels, height, width) = layout.shape[:-3], layout.shape[-3:]
    outer, (c, h, w) = layout.strides[:-3], layout.strides[-3:]
    if name == "pixel_shuffle":
        if channels % (r * r):
            raise RuntimeError(f"{name}(): {channels} channels are not divisible by {r * r}")
        shape, steps = (channels // (r * r), height, r, width, r), (c * r * r, h, c * r, w, c)
        merged = shape[0], height * r, width * r
    else:
        if height % r or width % r:
            raise RuntimeError(f"{name}(): {height} x {width} is not divisible by {r}")
        shape, steps = (channels, r, r, height // r, width // r), (c, h, w, h * r, w * r)
        merged = channels * r * r, *shape[3:]
    result = formats.in_format(lead + merged, formats.suggested_format(layout), name)
    c, h, w = result.strides[-3:]
    places = (c, h * r, h, w * r, w) if name == "pixel_shuffle" else (c * r * r, c * r, c, h, w)
    source = strided(lead + shape, outer + steps)
    return source, strided(lead + shape, result.strides[:-3] + places), result


def _shuffle_pixels(name: str, input: Tensor, factor: int) -> Tensor:
    source, target, layout = _shuffle_layouts(name, input._layout, factor)
    result = allocate(layout, input._type)
    copy_into(view_of(result, target), view_of(input, source))
    return result


@function
@function(namespace="nn.functional")
def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    """Spread each r x r channels over as many pixels: (C r r, H, W) to (C, H r, W r)."""
    return _shuffle_pixels("pixel_shuffle", input, upscale_factor)


@function
@function(namespace="nn.functional")
def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    """The inverse of `pixel_shuffle`."""
    return _shuffle_pixels("pixel_unshuffle", input, downscale_factor)


@function(aliases="native_channel_shuffle")
@function(namespace="nn.functional", aliases="native_channel_shuffle")
def channel_shuffle(input: Tensor, groups: int) -> Tensor:
    """Interleave the channels of several equal groups."""
    if input.ndim < 3 or groups < 1 or input.shape[1] % groups:
        raise RuntimeError(
            f"channel_shuffle(): expected 3 or more dimensions, and channels that form {groups} "
            f"equal groups; got {list(input.shape)}"
        )
    format, size = formats.suggested_format(input._layout), input.shape[1] // groups
    result = allocate(formats.in_format(input.shape, format, "channel_shuffle"), input._type)
    shuffled = input.unflatten(1, (groups, size)).transpose(1, 2)
    copy_into(result.unflatten(1, (size, groups)), shuffled)
    return result
