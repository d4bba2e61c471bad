"""Linear layers, embeddings and pixel shuffles."""

from ..._core import caches, dtypes, formats
from ..._core.layout import Layout, row_major, strided
from ..._core.numbers import PACKERS
from ..._dispatch.access import check_writable
from ..._dispatch.copying import copy_into
from ..._dispatch.runner import run, run_into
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


@function(namespace="nn.functional", host_only=True)
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input @ weight.T + bias`."""
    if bias is None:
        return run(_LINEAR, input, weight.t())
    return run(_BIASED_LINEAR, input, weight.t(), bias)


@function(namespace="nn.functional")
def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """The rows of `weight` that `input` names. `max_norm` first shortens those rows in place.

    `padding_idx`, `scale_grad_by_freq` and `sparse` concern only gradients.
    """
    if weight.ndim != 2:
        raise RuntimeError(f"embedding(): weight must be 2-D, got the shape {weight.shape}")
    if padding_idx is not None and not -len(weight) <= padding_idx < len(weight):
        raise AssertionError(f"embedding(): padding_idx must be within {len(weight)} rows")
    index = input.reshape(-1)
    rows = weight.index_select(0, index)
    if max_norm is not None:
        norms = rows.norm(norm_type, 1, True)
        rows = rows.where(norms <= max_norm, rows * (max_norm / (norms + 1e-7)))
        weight.index_copy_(0, index, rows)
    return rows.view(*input._layout.shape, weight._layout.shape[1])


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


@function(namespace="nn.functional")
def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    """Spread each r x r channels over as many pixels: (C r r, H, W) to (C, H r, W r)."""
    return _shuffle_pixels("pixel_shuffle", input, upscale_factor)


@function(namespace="nn.functional")
def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    """The inverse of `pixel_shuffle`."""
    return _shuffle_pixels("pixel_unshuffle", input, downscale_factor)
