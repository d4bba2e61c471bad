"""Linear layers, embeddings, normalisation and pixel shuffles."""

import math

from ..._core import dtypes, formats
from ..._core.arguments import Ints
from ..._dispatch.copying import cast, in_rows
from ..._dispatch.elementwise import apply_all
from ..._dispatch.reducing import reduced, standardised
from ..._primitives.plans import refuse_float8
from ..._scalar import rules
from ..._scalar.library import parts
from ..._scalar.op import Op
from ..._scalar.table import FLOATS
from ..._tensor.tensor import Tensor, allocate
from ..._tensor.types import HOST
from ..arguments import Dims
from ..declaration import function
from ..linalg.products import affine, matrix_product
from ..reduction.statistics import VARIANCE

_STANDARDISE = Op(
    "standardise", 5, parts.standardise, rules.fine, FLOATS, called="layer_norm", is_step=True
)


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
    return tensor.new_zeros(*tensor.shape, num_classes).scatter_(-1, tensor[..., None], 1)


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
    mean = input.mean(dims, True, dtype=of._opmath)
    scale = reduced(VARIANCE, input, dims, True, of._opmath, mean).add_(eps).rsqrt_()
    affinity = 1 if weight is None else weight, 0 if bias is None else bias
    return cast(apply_all(_STANDARDISE, None, input, mean, scale, *affinity), of)


@function(namespace="nn.functional")
def normalize(
    input: Tensor, p: float = 2.0, dim: Dims = 1, eps: float = 1e-12, out: Tensor | None = None
) -> Tensor:
    """`input` over its p-norm along a dimension, or over `eps` if that is larger."""
    return input.div(cast(input.norm(p, dim, True).clamp_min_(eps), input.dtype), out=out)


def _shuffled(input: Tensor, split: list[int], order: list[int], merged: list[int]) -> Tensor:
    """The last three dimensions, split into five, reordered and merged again."""
    lead, format = list(input.shape[:-3]), formats.suggested_format(input._layout)
    turned = input.view(lead + split).permute([*range(len(lead)), *[k - 5 for k in order]])
    result = allocate(formats.in_format((*lead, *merged), format, "pixel_shuffle"), input._type)
    result.view(turned.shape).copy_(turned)
    return result


def _image(name: str, input: Tensor, factor: int) -> Ints:
    if input.ndim < 3 or factor < 1:
        raise RuntimeError(f"{name}() takes 3 or more dimensions and a positive factor")
    return (*input.shape[-3:], factor)


@function(namespace="nn.functional")
def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    """Spread each r x r channels over as many pixels: (C r r, H, W) to (C, H r, W r)."""
    channels, height, width, r = _image("pixel_shuffle", input, upscale_factor)
    if channels % (r * r):
        raise RuntimeError(f"pixel_shuffle(): {channels} channels are not divisible by {r * r}")
    left = channels // (r * r)
    return _shuffled(
        input, [left, r, r, height, width], [0, 3, 1, 4, 2], [left, height * r, width * r]
    )


@function(namespace="nn.functional")
def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    """The inverse of `pixel_shuffle`."""
    channels, height, width, r = _image("pixel_unshuffle", input, downscale_factor)
    if height % r or width % r:
        raise RuntimeError(f"pixel_unshuffle(): {height} x {width} is not divisible by {r}")
    rows, columns = height // r, width // r
    return _shuffled(
        input, [channels, rows, r, columns, r], [0, 2, 4, 1, 3], [channels * r * r, rows, columns]
    )
