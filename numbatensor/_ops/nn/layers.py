"""Linear layers, embeddings, normalisation and pixel shuffles."""

import math

from ..._core import caches, dtypes, formats
from ..._core.arguments import Ints
from ..._core.layout import Layout, row_major, strided
from ..._core.numbers import PACKERS
from ..._dispatch.copying import cast, copy_into, in_rows
from ..._dispatch.elementwise import apply_all
from ..._dispatch.indexing import scattered
from ..._dispatch.reducing import reduced, standardised
from ..._primitives.plans import refuse_float8
from ..._primitives.scatter import by_element
from ..._scalar import rules
from ..._scalar.library import parts
from ..._scalar.op import Op
from ..._scalar.table import COPY, FLOATS
from ..._tensor.tensor import Tensor, allocate, view_of
from ..._tensor.types import HOST
from ..arguments import Dims
from ..creation.factories import filled
from ..declaration import function
from ..linalg.products import affine, matrix_product
from ..reduction.statistics import VARIANCE, accurate_mean

_STANDARDISE = Op(
    "standardise", 5, parts.standardise, rules.fine, FLOATS, called="layer_norm", is_step=True
)
_ONE = PACKERS[dtypes.int64](1)


@function(namespace="nn.functional", host_only=True)
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input @ weight.T + bias`."""
    if bias is None:
        return matrix_product("linear", input, weight.t())
    return affine("linear", input, weight.t(), bias)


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
    result = filled("one_hot", row_major((*tensor._layout.shape, num_classes)), tensor._type, 0)
    return scattered("one_hot", by_element, COPY, result, -1, tensor.unsqueeze(-1), _ONE)


@function(namespace="nn.functional")
def layer_norm(
    input: Tensor,
    normalized_shape: Ints,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-05,
) -> Tensor:
    """Standardise over the last dimensions, then scale by `weight` and shift by `bias`."""
    shape, ttype, of = normalized_shape, input._type, input._type.dtype
    fits, is_alike = bool(shape) and input._layout.shape[-len(shape) :] == shape, True
    is_plain = ttype.backend is HOST and input._layout.numel > 0
    for each in weight, bias:
        if each is not None:
            fits &= each._layout.shape == shape
            is_alike &= each._type.dtype in (of, of._opmath)
            is_plain &= each._type.backend is HOST
    if not fits:
        raise RuntimeError(
            f"layer_norm(): normalized_shape {list(shape)} must end the input's shape "
            f"{list(input.shape)}, and be that of weight and bias"
        )
    if not (of.is_floating_point and is_alike):
        raise RuntimeError(f"layer_norm(): expected floating-point tensors of one dtype, got {of}")
    refuse_float8("layer_norm", of)
    if is_plain:
        fine = of._opmath
        weight = None if weight is None else in_rows(cast(weight, fine))
        bias = None if bias is None else in_rows(cast(bias, fine))
        rows = in_rows(cast(input, fine))
        return cast(standardised(rows, math.prod(shape), weight, bias, eps), of)
    input, dims = in_rows(input), tuple(range(-len(shape), 0))
    mean = accurate_mean("layer_norm", input, dims)
    scale = reduced(VARIANCE, input, dims, True, dtypes.float64, mean).add_(eps).rsqrt_()
    affinity = 1 if weight is None else weight, 0 if bias is None else bias
    return cast(apply_all(_STANDARDISE, None, input, mean, scale, *affinity), of)


@function(namespace="nn.functional")
def normalize(
    input: Tensor, p: float = 2.0, dim: Dims = 1, eps: float = 1e-12, out: Tensor | None = None
) -> Tensor:
    """`input` over its p-norm along a dimension, or over `eps` if that is larger."""
    return input.div(cast(input.norm(p, dim, True).clamp_min_(eps), input.dtype), out=out)


@caches.small
def _shuffling(name: str, layout: Layout, r: int) -> tuple[Layout, Layout, Layout]:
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


def _shuffled(name: str, input: Tensor, factor: int) -> Tensor:
    source, target, layout = _shuffling(name, input._layout, factor)
    result = allocate(layout, input._type)
    copy_into(view_of(result, target), view_of(input, source))
    return result


@function(namespace="nn.functional")
def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    """Spread each r x r channels over as many pixels: (C r r, H, W) to (C, H r, W r)."""
    return _shuffled("pixel_shuffle", input, upscale_factor)


@function(namespace="nn.functional")
def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    """The inverse of `pixel_shuffle`."""
    return _shuffled("pixel_unshuffle", input, downscale_factor)
