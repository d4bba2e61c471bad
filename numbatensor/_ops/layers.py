"""The functions of `nn.functional` that are short compositions."""

import math
import warnings
from collections.abc import Sequence
from typing import Any

from .._core import dtypes, formats
from .._core.arguments import integer, integers
from .._core.dtypes import dtype as DType
from .._dispatch.elementwise import apply, apply_unary, update_unary
from .._dispatch.folding import Dims, reduce_op, settings
from .._dispatch.results import host_only
from .._scalar import reductions as folds
from .._scalar import table
from .._scalar.rules import at_least_single
from .._tensor.tensor import Tensor, allocate, check_tensor
from . import reductions, scans, statistics, unary
from .arithmetic import div
from .conversion import cast
from .factories import zeros
from .gathering import index_select
from .products import affine, multiply
from .scattering import index_copy_, scatter_


def relu(input: Tensor, inplace: bool = False) -> Tensor:
    """`input`, or 0 where that is negative."""
    return unary.relu_(input) if inplace else unary.relu(input)


def silu(input: Tensor, inplace: bool = False) -> Tensor:
    """`input * sigmoid(input)`."""
    return (update_unary if inplace else apply_unary)(table.SILU, check_tensor(input, "silu"))


def gelu(input: Tensor, approximate: str = "none") -> Tensor:
    """`input` times the normal distribution function of it, or with `"tanh"` nearly so."""
    if approximate not in ("none", "tanh"):
        raise RuntimeError(f"gelu(): approximate must be 'none' or 'tanh', got {approximate!r}")
    op = table.GELU if approximate == "none" else table.GELU_BY_TANH
    return apply_unary(op, check_tensor(input, "gelu"))


def _implicit_dim(op: str, input: Tensor, stacklevel: int) -> int:
    warnings.warn(f"{op}(): leaving out `dim` is deprecated", stacklevel=stacklevel)
    return int(check_tensor(input, op).ndim not in (0, 1, 3))


def softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType | None = None
) -> Tensor:
    """`exp(input)`, scaled to sum to 1 along a dimension."""
    dim = _implicit_dim("softmax", input, _stacklevel) if dim is None else dim
    return scans.softmax(input, dim, dtype)


def log_softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType | None = None
) -> Tensor:
    """The logarithm of `softmax`, without its underflow."""
    dim = _implicit_dim("log_softmax", input, _stacklevel) if dim is None else dim
    return scans.log_softmax(input, dim, dtype)


@host_only
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input @ weight.T + bias`."""
    turned = check_tensor(weight, "linear", "weight").t()
    return (
        multiply("linear", input, turned) if bias is None else affine("linear", input, turned, bias)
    )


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
    if check_tensor(weight, "embedding", "weight").ndim != 2:
        raise RuntimeError(f"embedding(): weight must be 2-D, got the shape {weight.shape}")
    if padding_idx is not None and not -len(weight) <= padding_idx < len(weight):
        raise AssertionError(f"embedding(): padding_idx must be within {len(weight)} rows")
    index = check_tensor(input, "embedding").reshape(-1)
    rows = index_select(weight, 0, index)
    if max_norm is not None:
        norms = statistics.norm(rows, norm_type, 1, True)
        rows = rows.where(norms <= max_norm, rows * (max_norm / (norms + 1e-7)))
        index_copy_(weight, 0, index, rows)
    return rows.view(*input._layout.shape, weight._layout.shape[1])


def one_hot(tensor: Tensor, num_classes: int = -1) -> Tensor:
    """For each index, a vector that is 1 there and 0 elsewhere. -1 counts the classes."""
    if check_tensor(tensor, "one_hot").dtype is not dtypes.int64:
        raise RuntimeError(f"one_hot() takes an int64 tensor, got {tensor.dtype}")
    classes = integer(num_classes, "one_hot")
    if classes == -1 and tensor.numel():
        classes = int(reductions.amax(tensor)) + 1
    if classes < 1:
        raise RuntimeError("one_hot(): there must be a class or more, and no negative index")
    result = zeros(*tensor.shape, classes, dtype=dtypes.int64, device=tensor.device)
    return scatter_(result, -1, tensor[..., None], 1)


def layer_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-05,
) -> Tensor:
    """Standardise over the last dimensions, then scale by `weight` and shift by `bias`."""
    op = "layer_norm"
    shape, of = integers(normalized_shape, op), check_tensor(input, op).dtype
    given = [check_tensor(each, op) for each in (weight, bias) if each is not None]
    if not shape or any(
        x != shape for x in (input.shape[-len(shape) :], *[x.shape for x in given])
    ):
        raise RuntimeError(
            f"{op}(): normalized_shape {list(shape)} must end the input's shape "
            f"{list(input.shape)}, and be that of weight and bias"
        )
    fine = at_least_single(of)
    if not of.is_floating_point or any(each.dtype not in (of, fine) for each in given):
        raise RuntimeError(f"{op}(): expected floating-point tensors of one dtype, got {of}")
    input, dims = input.contiguous(), tuple(range(-len(shape), 0))
    mean = reductions.mean(input, dims, True, dtype=fine)
    how = settings(math.prod(shape), False)
    variance = reduce_op(
        op, folds.SUM, table.SQUARED_DISTANCE, (input, mean), fine, dims, True, how
    )
    affinity: Any = 1 if weight is None else weight, 0 if bias is None else bias
    return cast(apply(table.STANDARDISE, input, mean, variance.add_(eps).rsqrt_(), *affinity), of)


def normalize(
    input: Tensor, p: float = 2.0, dim: Dims = 1, eps: float = 1e-12, out: Tensor | None = None
) -> Tensor:
    """`input` over its p-norm along a dimension, or over `eps` if that is larger."""
    return div(input, statistics.norm(input, p, dim, True).clamp_min_(eps), out=out)


def _shuffled(input: Tensor, split: list[int], order: list[int], merged: list[int]) -> Tensor:
    """The last three dimensions, split into five, reordered and merged again."""
    lead = list(input.shape[:-3])
    shape = (*lead, *merged)
    layout = formats.in_format(shape, formats.suggested_format(input._layout), "pixel_shuffle")
    turned = input.view(lead + split).permute([*range(len(lead)), *[k - 5 for k in order]])
    result = allocate(layout, input._type)
    result.view(turned.shape).copy_(turned)
    return result


def _image(op: str, input: Tensor, factor: int) -> tuple[int, ...]:
    if check_tensor(input, op).ndim < 3 or integer(factor, op) < 1:
        raise RuntimeError(f"{op}() takes 3 or more dimensions and a positive factor")
    return (*input.shape[-3:], int(factor))


def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    """Spread each r x r channels over as many pixels: (C r r, H, W) to (C, H r, W r)."""
    channels, height, width, r = _image("pixel_shuffle", input, upscale_factor)
    if channels % (r * r):
        raise RuntimeError(f"pixel_shuffle(): {channels} channels are not divisible by {r * r}")
    left = channels // (r * r)
    return _shuffled(
        input, [left, r, r, height, width], [0, 3, 1, 4, 2], [left, height * r, width * r]
    )


def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    """The inverse of `pixel_shuffle`."""
    channels, height, width, r = _image("pixel_unshuffle", input, downscale_factor)
    if height % r or width % r:
        raise RuntimeError(f"pixel_unshuffle(): {height} x {width} is not divisible by {r}")
    rows, columns = height // r, width // r
    return _shuffled(
        input, [channels, rows, r, columns, r], [0, 2, 4, 1, 3], [channels * r * r, rows, columns]
    )
