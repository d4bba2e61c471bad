"""The functions of `nn.functional`. `tools/generate.py` writes this file from the declarations in `_ops`."""

# mypy: ignore-errors

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .._core.arguments import integer, integers
from .._core.dtypes import as_dtype
from .._core.dtypes import dtype as DType
from .._core.numbers import NUMBER_TYPES, Number
from .._ops.elementwise.rounding import RELU
from .._ops.elementwise.transcendental import SIGMOID, TANH
from .._ops.nn.activations import _LEAKY_RELU, _LOGSIGMOID, _SILU, _implicit_dim
from .._ops.nn.activations import gelu as _gelu
from .._ops.nn.activations import leaky_relu as _leaky_relu
from .._ops.nn.activations import leaky_relu_ as _leaky_relu_
from .._ops.nn.activations import log_softmax as _log_softmax
from .._ops.nn.activations import logsigmoid as _logsigmoid
from .._ops.nn.activations import relu as _relu
from .._ops.nn.activations import silu as _silu
from .._ops.nn.activations import softmax as _softmax
from .._ops.nn.activations import softplus as _softplus
from .._primitives.norm import LayerNorm
from .._tensor.overrides import PLAIN_TENSORS, redirect, takes_over
from .._tensor.tensor import Tensor
from .._tensor.types import HOST
from . import defer

if TYPE_CHECKING:
    from .._dispatch.access import make_room
    from .._dispatch.copying import cast
    from .._dispatch.elementwise import apply
    from .._dispatch.host import number, require_host
    from .._dispatch.runner import run
    from .._ops.arguments import Dims, Sizes
    from .._ops.nn.distances import cosine_similarity as _cosine_similarity
    from .._ops.nn.distances import l1_loss as _l1_loss
    from .._ops.nn.distances import mse_loss as _mse_loss
    from .._ops.nn.distances import pairwise_distance as _pairwise_distance
    from .._ops.nn.interpolate import interpolate as _interpolate
    from .._ops.nn.layers import _shuffle_pixels
    from .._ops.nn.layers import embedding as _embedding
    from .._ops.nn.layers import linear as _linear
    from .._ops.nn.layers import one_hot as _one_hot
    from .._ops.nn.layers import pixel_shuffle as _pixel_shuffle
    from .._ops.nn.layers import pixel_unshuffle as _pixel_unshuffle
    from .._ops.nn.losses import (
        binary_cross_entropy_with_logits as _binary_cross_entropy_with_logits,
    )
    from .._ops.nn.losses import cross_entropy as _cross_entropy
    from .._ops.nn.losses import kl_div as _kl_div
    from .._ops.nn.normalisation import layer_norm as _layer_norm
    from .._ops.nn.normalisation import normalize as _normalize
    from .._ops.nn.normalisation import rms_norm as _rms_norm
    from .._ops.nn.padding import pad as _pad
    from .._ops.nn.pooling import _adaptive_max_pool, _avg_pool, _max_pool, adaptive_avg_pool
    from .._ops.nn.pooling import adaptive_avg_pool1d as _adaptive_avg_pool1d
    from .._ops.nn.pooling import adaptive_avg_pool2d as _adaptive_avg_pool2d
    from .._ops.nn.pooling import adaptive_avg_pool3d as _adaptive_avg_pool3d
    from .._ops.nn.pooling import adaptive_max_pool1d as _adaptive_max_pool1d
    from .._ops.nn.pooling import adaptive_max_pool2d as _adaptive_max_pool2d
    from .._ops.nn.pooling import adaptive_max_pool3d as _adaptive_max_pool3d
    from .._ops.nn.pooling import avg_pool1d as _avg_pool1d
    from .._ops.nn.pooling import avg_pool2d as _avg_pool2d
    from .._ops.nn.pooling import avg_pool3d as _avg_pool3d
    from .._ops.nn.pooling import max_pool1d as _max_pool1d
    from .._ops.nn.pooling import max_pool2d as _max_pool2d
    from .._ops.nn.pooling import max_pool3d as _max_pool3d
    from .._ops.nn.warping import affine_grid as _affine_grid
    from .._ops.nn.warping import grid_sample as _grid_sample
    from .._ops.nn.windows import fold as _fold
    from .._ops.nn.windows import unfold as _unfold
defer(globals(), "numbatensor._dispatch.elementwise", apply="apply")
defer(globals(), "numbatensor._dispatch.host", number="number", require_host="require_host")
defer(globals(), "numbatensor._dispatch.access", make_room="make_room")
defer(globals(), "numbatensor._ops.nn.padding", _pad="pad")
defer(globals(), "numbatensor._ops.nn.windows", _unfold="unfold", _fold="fold")
defer(
    globals(),
    "numbatensor._ops.nn.distances",
    _cosine_similarity="cosine_similarity",
    _pairwise_distance="pairwise_distance",
    _mse_loss="mse_loss",
    _l1_loss="l1_loss",
)
defer(
    globals(),
    "numbatensor._ops.nn.pooling",
    _avg_pool1d="avg_pool1d",
    _avg_pool="_avg_pool",
    _avg_pool2d="avg_pool2d",
    _avg_pool3d="avg_pool3d",
    _max_pool1d="max_pool1d",
    _max_pool="_max_pool",
    _max_pool2d="max_pool2d",
    _max_pool3d="max_pool3d",
    _adaptive_avg_pool1d="adaptive_avg_pool1d",
    adaptive_avg_pool="adaptive_avg_pool",
    _adaptive_avg_pool2d="adaptive_avg_pool2d",
    _adaptive_avg_pool3d="adaptive_avg_pool3d",
    _adaptive_max_pool1d="adaptive_max_pool1d",
    _adaptive_max_pool="_adaptive_max_pool",
    _adaptive_max_pool2d="adaptive_max_pool2d",
    _adaptive_max_pool3d="adaptive_max_pool3d",
)
defer(globals(), "numbatensor._ops.nn.interpolate", _interpolate="interpolate")
defer(
    globals(),
    "numbatensor._ops.nn.layers",
    _linear="linear",
    _embedding="embedding",
    _one_hot="one_hot",
    _pixel_shuffle="pixel_shuffle",
    _shuffle_pixels="_shuffle_pixels",
    _pixel_unshuffle="pixel_unshuffle",
)
defer(
    globals(),
    "numbatensor._ops.nn.losses",
    _cross_entropy="cross_entropy",
    _binary_cross_entropy_with_logits="binary_cross_entropy_with_logits",
    _kl_div="kl_div",
)
defer(
    globals(),
    "numbatensor._ops.nn.normalisation",
    _layer_norm="layer_norm",
    _rms_norm="rms_norm",
    _normalize="normalize",
)
defer(globals(), "numbatensor._dispatch.runner", run="run")
defer(globals(), "numbatensor._dispatch.copying", cast="cast")
defer(
    globals(), "numbatensor._ops.nn.warping", _grid_sample="grid_sample", _affine_grid="affine_grid"
)


def relu(input: Tensor, inplace: bool = False) -> Tensor:
    """`input`, or 0 where that is negative."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "relu", "input"):
        return redirect(relu, locals())
    try:
        return apply(RELU, input if inplace else None, input)
    except MemoryError as error:
        make_room(error)
    return _relu(input, inplace)


def silu(input: Tensor, inplace: bool = False) -> Tensor:
    """`input * sigmoid(input)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "silu", "input"):
        return redirect(silu, locals())
    try:
        return apply(_SILU, input if inplace else None, input)
    except MemoryError as error:
        make_room(error)
    return _silu(input, inplace)


def gelu(input: Tensor, approximate: str = "none") -> Tensor:
    """`input` times the normal distribution function of it, or with `"tanh"` nearly so."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "gelu", "input"):
        return redirect(gelu, locals())
    try:
        return _gelu(input, approximate)
    except MemoryError as error:
        make_room(error)
    return _gelu(input, approximate)


def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False) -> Tensor:
    """`input`, scaled by `negative_slope` where it is negative."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "leaky_relu", "input"):
        return redirect(leaky_relu, locals())
    negative_slope = float(number(negative_slope, "leaky_relu").real)
    try:
        return apply(_LEAKY_RELU, input if inplace else None, input, negative_slope)
    except MemoryError as error:
        make_room(error)
    return _leaky_relu(input, negative_slope, inplace)


def leaky_relu_(input: Tensor, negative_slope: float = 0.01) -> Tensor:
    """`leaky_relu`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "leaky_relu_", "input"):
        return redirect(leaky_relu_, locals())
    negative_slope = float(number(negative_slope, "leaky_relu_").real)
    try:
        return _leaky_relu(input, negative_slope, True)
    except MemoryError as error:
        make_room(error)
    return _leaky_relu_(input, negative_slope)


def softplus(input: Tensor, beta: float = 1, threshold: float = 20) -> Tensor:
    """`log(1 + exp(beta * input)) / beta`, or `input` where `beta * input` exceeds `threshold`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "softplus", "input"):
        return redirect(softplus, locals())
    beta = float(number(beta, "softplus").real)
    threshold = float(number(threshold, "softplus").real)
    try:
        return _softplus(input, beta, threshold)
    except MemoryError as error:
        make_room(error)
    return _softplus(input, beta, threshold)


def logsigmoid(input: Tensor) -> Tensor:
    """`log(sigmoid(input))`, without underflow."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "logsigmoid", "input"):
        return redirect(logsigmoid, locals())
    try:
        return apply(_LOGSIGMOID, None, input)
    except MemoryError as error:
        make_room(error)
    return _logsigmoid(input)


def sigmoid(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 / (1 + exp(-input))`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "sigmoid", "input"):
        return redirect(sigmoid, locals())
    return apply(SIGMOID, out, input)


def tanh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic tangent."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "tanh", "input"):
        return redirect(tanh, locals())
    return apply(TANH, out, input)


def softmax(
    input: Tensor, dim: int | None = None, _stacklevel: object = 3, dtype: DType | None = None
) -> Tensor:
    """`exp(input)`, scaled to sum to 1 along a dimension."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "softmax", "input"):
        return redirect(softmax, locals())
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "softmax")
    if dtype is not None:
        dtype = as_dtype(dtype, "softmax")
    try:
        return input.softmax(_implicit_dim("softmax", input) if dim is None else dim, dtype)
    except MemoryError as error:
        make_room(error)
    return _softmax(input, dim, _stacklevel, dtype)


def log_softmax(
    input: Tensor, dim: int | None = None, _stacklevel: object = 3, dtype: DType | None = None
) -> Tensor:
    """The logarithm of `softmax`, without its underflow."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "log_softmax", "input"):
        return redirect(log_softmax, locals())
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "log_softmax")
    if dtype is not None:
        dtype = as_dtype(dtype, "log_softmax")
    try:
        return input.log_softmax(_implicit_dim("log_softmax", input) if dim is None else dim, dtype)
    except MemoryError as error:
        make_room(error)
    return _log_softmax(input, dim, _stacklevel, dtype)


def pad(
    input: Tensor, pad: Sequence[int], mode: str = "constant", value: Number | Tensor | None = None
) -> Tensor:
    """Add to the ends of the last dims, last first: constant, reflect, replicate, circular."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "pad", "input"):
        return redirect(globals()["pad"], locals())
    pad = integers(pad, "pad")
    if value is not None:
        if type(value) not in NUMBER_TYPES:
            value = number(value, "pad")
    try:
        return _pad(input, pad, mode, value)
    except MemoryError as error:
        make_room(error)
    return _pad(input, pad, mode, value)


def unfold(
    input: Tensor, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1
) -> Tensor:
    """The sliding blocks of images, N x C x H x W, each as one column: N x (C * block) x L."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "unfold", "input"):
        return redirect(unfold, locals())
    try:
        return _unfold(input, kernel_size, dilation, padding, stride)
    except MemoryError as error:
        make_room(error)
    return _unfold(input, kernel_size, dilation, padding, stride)


def fold(
    input: Tensor,
    output_size: Sizes,
    kernel_size: Sizes,
    dilation: Sizes = 1,
    padding: Sizes = 0,
    stride: Sizes = 1,
) -> Tensor:
    """The images whose sliding blocks are the columns of `input`, summed where they overlap."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "fold", "input"):
        return redirect(fold, locals())
    try:
        return _fold(input, output_size, kernel_size, dilation, padding, stride)
    except MemoryError as error:
        make_room(error)
    return _fold(input, output_size, kernel_size, dilation, padding, stride)


def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-08) -> Tensor:
    """The cosines between vectors along a dimension. A norm below `eps` counts as that."""
    if type(x1) not in PLAIN_TENSORS and takes_over(x1, "cosine_similarity", "x1"):
        return redirect(cosine_similarity, locals())
    if type(x2) not in PLAIN_TENSORS and takes_over(x2, "cosine_similarity", "x2"):
        return redirect(cosine_similarity, locals())
    if type(dim) is not int:
        dim = integer(dim, "cosine_similarity")
    eps = float(number(eps, "cosine_similarity").real)
    try:
        return _cosine_similarity(x1, x2, dim, eps)
    except MemoryError as error:
        make_room(error)
    return _cosine_similarity(x1, x2, dim, eps)


def pairwise_distance(
    x1: Tensor, x2: Tensor, p: float = 2.0, eps: float = 1e-06, keepdim: bool = False
) -> Tensor:
    """The p-norm of `x1 - x2 + eps` along the last dimension."""
    if type(x1) not in PLAIN_TENSORS and takes_over(x1, "pairwise_distance", "x1"):
        return redirect(pairwise_distance, locals())
    if type(x2) not in PLAIN_TENSORS and takes_over(x2, "pairwise_distance", "x2"):
        return redirect(pairwise_distance, locals())
    p = float(number(p, "pairwise_distance").real)
    eps = float(number(eps, "pairwise_distance").real)
    try:
        return _pairwise_distance(x1, x2, p, eps, keepdim)
    except MemoryError as error:
        make_room(error)
    return _pairwise_distance(x1, x2, p, eps, keepdim)


def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    """The squared differences: their `"mean"`, their `"sum"`, or with `"none"` each."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "mse_loss", "input"):
        return redirect(mse_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "mse_loss", "target"):
        return redirect(mse_loss, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "mse_loss", "weight")
    ):
        return redirect(mse_loss, locals())
    try:
        return _mse_loss(input, target, size_average, reduce, reduction, weight)
    except MemoryError as error:
        make_room(error)
    return _mse_loss(input, target, size_average, reduce, reduction, weight)


def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    """The absolute differences: their `"mean"`, their `"sum"`, or with `"none"` each."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "l1_loss", "input"):
        return redirect(l1_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "l1_loss", "target"):
        return redirect(l1_loss, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "l1_loss", "weight")
    ):
        return redirect(l1_loss, locals())
    try:
        return _l1_loss(input, target, size_average, reduce, reduction, weight)
    except MemoryError as error:
        make_room(error)
    return _l1_loss(input, target, size_average, reduce, reduction, weight)


def avg_pool1d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Tensor:
    """The mean of each window of signals."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "avg_pool1d", "input"):
        return redirect(avg_pool1d, locals())
    try:
        return _avg_pool(
            "avg_pool1d", 1, input, kernel_size, stride, padding, ceil_mode, count_include_pad, None
        )
    except MemoryError as error:
        make_room(error)
    return _avg_pool1d(input, kernel_size, stride, padding, ceil_mode, count_include_pad)


def avg_pool2d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    """The mean of each window of images."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "avg_pool2d", "input"):
        return redirect(avg_pool2d, locals())
    if divisor_override is not None:
        if type(divisor_override) is not int:
            divisor_override = integer(divisor_override, "avg_pool2d")
    try:
        return _avg_pool(
            "avg_pool2d",
            2,
            input,
            kernel_size,
            stride,
            padding,
            ceil_mode,
            count_include_pad,
            divisor_override,
        )
    except MemoryError as error:
        make_room(error)
    return _avg_pool2d(
        input, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override
    )


def avg_pool3d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    """The mean of each window of volumes."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "avg_pool3d", "input"):
        return redirect(avg_pool3d, locals())
    if divisor_override is not None:
        if type(divisor_override) is not int:
            divisor_override = integer(divisor_override, "avg_pool3d")
    try:
        return _avg_pool(
            "avg_pool3d",
            3,
            input,
            kernel_size,
            stride,
            padding,
            ceil_mode,
            count_include_pad,
            divisor_override,
        )
    except MemoryError as error:
        make_room(error)
    return _avg_pool3d(
        input, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override
    )


def max_pool1d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The maximum of each window of signals, and if asked its flat index within the channel."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "max_pool1d", "input"):
        return redirect(max_pool1d, locals())
    try:
        return _max_pool(
            "max_pool1d",
            1,
            input,
            kernel_size,
            stride,
            padding,
            dilation,
            ceil_mode,
            return_indices,
        )
    except MemoryError as error:
        make_room(error)
    return _max_pool1d(input, kernel_size, stride, padding, dilation, ceil_mode, return_indices)


def max_pool2d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The maximum of each window of images, and if asked its flat index within the channel."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "max_pool2d", "input"):
        return redirect(max_pool2d, locals())
    try:
        return _max_pool(
            "max_pool2d",
            2,
            input,
            kernel_size,
            stride,
            padding,
            dilation,
            ceil_mode,
            return_indices,
        )
    except MemoryError as error:
        make_room(error)
    return _max_pool2d(input, kernel_size, stride, padding, dilation, ceil_mode, return_indices)


def max_pool3d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The maximum of each window of volumes, and if asked its flat index within the channel."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "max_pool3d", "input"):
        return redirect(max_pool3d, locals())
    try:
        return _max_pool(
            "max_pool3d",
            3,
            input,
            kernel_size,
            stride,
            padding,
            dilation,
            ceil_mode,
            return_indices,
        )
    except MemoryError as error:
        make_room(error)
    return _max_pool3d(input, kernel_size, stride, padding, dilation, ceil_mode, return_indices)


def adaptive_avg_pool1d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    """`avg_pool1d`, with the windows that give this size."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "adaptive_avg_pool1d", "input"):
        return redirect(adaptive_avg_pool1d, locals())
    try:
        return adaptive_avg_pool("adaptive_avg_pool1d", 1, input, output_size)
    except MemoryError as error:
        make_room(error)
    return _adaptive_avg_pool1d(input, output_size)


def adaptive_avg_pool2d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    """`avg_pool2d`, with the windows that give this size."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "adaptive_avg_pool2d", "input"):
        return redirect(adaptive_avg_pool2d, locals())
    try:
        return adaptive_avg_pool("adaptive_avg_pool2d", 2, input, output_size)
    except MemoryError as error:
        make_room(error)
    return _adaptive_avg_pool2d(input, output_size)


def adaptive_avg_pool3d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    """`avg_pool3d`, with the windows that give this size."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "adaptive_avg_pool3d", "input"):
        return redirect(adaptive_avg_pool3d, locals())
    try:
        return adaptive_avg_pool("adaptive_avg_pool3d", 3, input, output_size)
    except MemoryError as error:
        make_room(error)
    return _adaptive_avg_pool3d(input, output_size)


def adaptive_max_pool1d(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> Any:
    """`max_pool1d`, with the windows that give this size."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "adaptive_max_pool1d", "input"):
        return redirect(adaptive_max_pool1d, locals())
    try:
        return _adaptive_max_pool("adaptive_max_pool1d", 1, input, output_size, return_indices)
    except MemoryError as error:
        make_room(error)
    return _adaptive_max_pool1d(input, output_size, return_indices)


def adaptive_max_pool2d(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> Any:
    """`max_pool2d`, with the windows that give this size."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "adaptive_max_pool2d", "input"):
        return redirect(adaptive_max_pool2d, locals())
    try:
        return _adaptive_max_pool("adaptive_max_pool2d", 2, input, output_size, return_indices)
    except MemoryError as error:
        make_room(error)
    return _adaptive_max_pool2d(input, output_size, return_indices)


def adaptive_max_pool3d(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> Any:
    """`max_pool3d`, with the windows that give this size."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "adaptive_max_pool3d", "input"):
        return redirect(adaptive_max_pool3d, locals())
    try:
        return _adaptive_max_pool("adaptive_max_pool3d", 3, input, output_size, return_indices)
    except MemoryError as error:
        make_room(error)
    return _adaptive_max_pool3d(input, output_size, return_indices)


def interpolate(
    input: Tensor,
    size: int | Sequence[int] | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor:
    """Resize N x C x 1 to 3 dims: nearest(-exact), area, (bi, tri)linear, bicubic or lanczos."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "interpolate", "input"):
        return redirect(interpolate, locals())
    try:
        return _interpolate(
            input, size, scale_factor, mode, align_corners, recompute_scale_factor, antialias
        )
    except MemoryError as error:
        make_room(error)
    return _interpolate(
        input, size, scale_factor, mode, align_corners, recompute_scale_factor, antialias
    )


def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input @ weight.T + bias`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "linear", "input"):
        return redirect(linear, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "linear", "weight"):
        return redirect(linear, locals())
    if bias is not None and type(bias) not in PLAIN_TENSORS and takes_over(bias, "linear", "bias"):
        return redirect(linear, locals())
    if input._type.backend is not HOST:
        require_host("linear", input)
    if weight._type.backend is not HOST:
        require_host("linear", weight)
    if bias is not None:
        if bias._type.backend is not HOST:
            require_host("linear", bias)
    try:
        return _linear(input, weight, bias)
    except MemoryError as error:
        make_room(error)
    return _linear(input, weight, bias)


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
    if type(input) not in PLAIN_TENSORS and takes_over(input, "embedding", "input"):
        return redirect(embedding, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "embedding", "weight"):
        return redirect(embedding, locals())
    if padding_idx is not None:
        if type(padding_idx) is not int:
            padding_idx = integer(padding_idx, "embedding")
    try:
        return _embedding(
            input, weight, padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse
        )
    except MemoryError as error:
        make_room(error)
    return _embedding(input, weight, padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse)


def one_hot(tensor: Tensor, num_classes: int = -1) -> Tensor:
    """For each index, a vector that is 1 there and 0 elsewhere. -1 counts the classes."""
    if type(tensor) not in PLAIN_TENSORS and takes_over(tensor, "one_hot", "tensor"):
        return redirect(one_hot, locals())
    if type(num_classes) is not int:
        num_classes = integer(num_classes, "one_hot")
    try:
        return _one_hot(tensor, num_classes)
    except MemoryError as error:
        make_room(error)
    return _one_hot(tensor, num_classes)


def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    """Spread each r x r channels over as many pixels: (C r r, H, W) to (C, H r, W r)."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "pixel_shuffle", "input"):
        return redirect(pixel_shuffle, locals())
    if type(upscale_factor) is not int:
        upscale_factor = integer(upscale_factor, "pixel_shuffle")
    try:
        return _shuffle_pixels("pixel_shuffle", input, upscale_factor)
    except MemoryError as error:
        make_room(error)
    return _pixel_shuffle(input, upscale_factor)


def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    """The inverse of `pixel_shuffle`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "pixel_unshuffle", "input"):
        return redirect(pixel_unshuffle, locals())
    if type(downscale_factor) is not int:
        downscale_factor = integer(downscale_factor, "pixel_unshuffle")
    try:
        return _shuffle_pixels("pixel_unshuffle", input, downscale_factor)
    except MemoryError as error:
        make_room(error)
    return _pixel_unshuffle(input, downscale_factor)


def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """The loss between `softmax(input)` over dimension 1, and classes or their probabilities."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "cross_entropy", "input"):
        return redirect(cross_entropy, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "cross_entropy", "target"):
        return redirect(cross_entropy, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "cross_entropy", "weight")
    ):
        return redirect(cross_entropy, locals())
    if type(ignore_index) is not int:
        ignore_index = integer(ignore_index, "cross_entropy")
    label_smoothing = float(number(label_smoothing, "cross_entropy").real)
    try:
        return _cross_entropy(
            input, target, weight, size_average, ignore_index, reduce, reduction, label_smoothing
        )
    except MemoryError as error:
        make_room(error)
    return _cross_entropy(
        input, target, weight, size_average, ignore_index, reduce, reduction, label_smoothing
    )


def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    """The cross-entropy of `sigmoid(input)` and the probabilities `target`."""
    if type(input) not in PLAIN_TENSORS and takes_over(
        input, "binary_cross_entropy_with_logits", "input"
    ):
        return redirect(binary_cross_entropy_with_logits, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(
        target, "binary_cross_entropy_with_logits", "target"
    ):
        return redirect(binary_cross_entropy_with_logits, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "binary_cross_entropy_with_logits", "weight")
    ):
        return redirect(binary_cross_entropy_with_logits, locals())
    if (
        pos_weight is not None
        and type(pos_weight) not in PLAIN_TENSORS
        and takes_over(pos_weight, "binary_cross_entropy_with_logits", "pos_weight")
    ):
        return redirect(binary_cross_entropy_with_logits, locals())
    try:
        return _binary_cross_entropy_with_logits(
            input, target, weight, size_average, reduce, reduction, pos_weight
        )
    except MemoryError as error:
        make_room(error)
    return _binary_cross_entropy_with_logits(
        input, target, weight, size_average, reduce, reduction, pos_weight
    )


def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    log_target: bool = False,
) -> Tensor:
    """The Kullback-Leibler terms, for log-probabilities. `"batchmean"` is the mean row's sum."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "kl_div", "input"):
        return redirect(kl_div, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "kl_div", "target"):
        return redirect(kl_div, locals())
    try:
        return _kl_div(input, target, size_average, reduce, reduction, log_target)
    except MemoryError as error:
        make_room(error)
    return _kl_div(input, target, size_average, reduce, reduction, log_target)


def layer_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-05,
) -> Tensor:
    """Standardise over the last dimensions, then scale by `weight` and shift by `bias`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "layer_norm", "input"):
        return redirect(layer_norm, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "layer_norm", "weight")
    ):
        return redirect(layer_norm, locals())
    if (
        bias is not None
        and type(bias) not in PLAIN_TENSORS
        and takes_over(bias, "layer_norm", "bias")
    ):
        return redirect(layer_norm, locals())
    normalized_shape = integers(normalized_shape, "layer_norm")
    eps = float(number(eps, "layer_norm").real)
    try:
        return run(LayerNorm(normalized_shape, eps), input, weight, bias)
    except MemoryError as error:
        make_room(error)
    return _layer_norm(input, normalized_shape, weight, bias, eps)


def rms_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    eps: float | None = None,
) -> Tensor:
    """Divide by the root mean square over the last dimensions, then scale by `weight`.

    By default `eps` is that of the dtype in which this computes: float32, or float64.
    """
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rms_norm", "input"):
        return redirect(rms_norm, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "rms_norm", "weight")
    ):
        return redirect(rms_norm, locals())
    normalized_shape = integers(normalized_shape, "rms_norm")
    if eps is not None:
        eps = float(number(eps, "rms_norm").real)
    try:
        return _rms_norm(input, normalized_shape, weight, eps)
    except MemoryError as error:
        make_room(error)
    return _rms_norm(input, normalized_shape, weight, eps)


def normalize(
    input: Tensor, p: float = 2.0, dim: Dims = 1, eps: float = 1e-12, out: Tensor | None = None
) -> Tensor:
    """`input` over its p-norm along a dimension, or over `eps` if that is larger."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "normalize", "input"):
        return redirect(normalize, locals())
    try:
        return input.div(cast(input.norm(p, dim, True).clamp_min_(eps), input.dtype), out=out)
    except MemoryError as error:
        make_room(error)
    return _normalize(input, p, dim, eps, out)


def grid_sample(
    input: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool | None = None,
) -> Tensor:
    """The values of images or volumes at a grid's points (x, y, z), which run from -1 to 1."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "grid_sample", "input"):
        return redirect(grid_sample, locals())
    if type(grid) not in PLAIN_TENSORS and takes_over(grid, "grid_sample", "grid"):
        return redirect(grid_sample, locals())
    if input._type.backend is not HOST:
        require_host("grid_sample", input)
    if grid._type.backend is not HOST:
        require_host("grid_sample", grid)
    try:
        return _grid_sample(input, grid, mode, padding_mode, align_corners)
    except MemoryError as error:
        make_room(error)
    return _grid_sample(input, grid, mode, padding_mode, align_corners)


def affine_grid(theta: Tensor, size: Sequence[int], align_corners: bool | None = None) -> Tensor:
    """The grid for `grid_sample` that applies affine matrices, N x 2 x 3 or N x 3 x 4."""
    if type(theta) not in PLAIN_TENSORS and takes_over(theta, "affine_grid", "theta"):
        return redirect(affine_grid, locals())
    size = integers(size, "affine_grid")
    try:
        return _affine_grid(theta, size, align_corners)
    except MemoryError as error:
        make_room(error)
    return _affine_grid(theta, size, align_corners)


__all__ = [
    "adaptive_avg_pool1d",
    "adaptive_avg_pool2d",
    "adaptive_avg_pool3d",
    "adaptive_max_pool1d",
    "adaptive_max_pool2d",
    "adaptive_max_pool3d",
    "affine_grid",
    "avg_pool1d",
    "avg_pool2d",
    "avg_pool3d",
    "binary_cross_entropy_with_logits",
    "cosine_similarity",
    "cross_entropy",
    "embedding",
    "fold",
    "gelu",
    "grid_sample",
    "interpolate",
    "kl_div",
    "l1_loss",
    "layer_norm",
    "leaky_relu",
    "leaky_relu_",
    "linear",
    "log_softmax",
    "logsigmoid",
    "max_pool1d",
    "max_pool2d",
    "max_pool3d",
    "mse_loss",
    "normalize",
    "one_hot",
    "pad",
    "pairwise_distance",
    "pixel_shuffle",
    "pixel_unshuffle",
    "relu",
    "rms_norm",
    "sigmoid",
    "silu",
    "softmax",
    "softplus",
    "tanh",
    "unfold",
]
