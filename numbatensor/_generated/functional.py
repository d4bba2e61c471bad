"""The functions of `nn.functional`. `tools/generate.py` writes this file from the declarations in `_ops`."""

# mypy: ignore-errors

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from .._core import views
from .._core.arguments import by_numpy_name, flag, integer, integers
from .._core.dtypes import as_dtype
from .._core.dtypes import dtype as DType
from .._core.numbers import NUMBER_TYPES, Number
from .._ops.elementwise.rounding import RELU
from .._ops.elementwise.transcendental import SIGMOID, TANH
from .._ops.nn.activations import (
    _ELU,
    _HARDSIGMOID,
    _HARDSWISH,
    _LEAKY_RELU,
    _LOGSIGMOID,
    _MISH,
    _SELU,
    _SILU,
    _SOFTPLUS,
    _TANHSHRINK,
)
from .._ops.nn.activations import _threshold as _threshold_
from .._ops.nn.activations import celu as _celu
from .._ops.nn.activations import celu_ as _celu_
from .._ops.nn.activations import elu as _elu
from .._ops.nn.activations import elu_ as _elu_
from .._ops.nn.activations import gelu as _gelu
from .._ops.nn.activations import glu as _glu
from .._ops.nn.activations import hardshrink as _hardshrink
from .._ops.nn.activations import hardsigmoid as _hardsigmoid
from .._ops.nn.activations import hardswish as _hardswish
from .._ops.nn.activations import hardtanh as _hardtanh
from .._ops.nn.activations import hardtanh_ as _hardtanh_
from .._ops.nn.activations import leaky_relu as _leaky_relu
from .._ops.nn.activations import leaky_relu_ as _leaky_relu_
from .._ops.nn.activations import logsigmoid as _logsigmoid
from .._ops.nn.activations import mish as _mish
from .._ops.nn.activations import prelu as _prelu
from .._ops.nn.activations import relu as _relu
from .._ops.nn.activations import relu6 as _relu6
from .._ops.nn.activations import rrelu as _rrelu
from .._ops.nn.activations import rrelu_ as _rrelu_
from .._ops.nn.activations import selu as _selu
from .._ops.nn.activations import selu_ as _selu_
from .._ops.nn.activations import silu as _silu
from .._ops.nn.activations import softplus as _softplus
from .._ops.nn.activations import softshrink as _softshrink
from .._ops.nn.activations import softsign as _softsign
from .._ops.nn.activations import tanhshrink as _tanhshrink
from .._ops.nn.activations import threshold as _threshold
from .._ops.nn.activations import threshold_ as _threshold__
from .._ops.nn.layers import _BIASED_LINEAR, _LINEAR, _shuffle_pixels
from .._ops.nn.layers import bilinear as _bilinear
from .._ops.nn.layers import channel_shuffle as _channel_shuffle
from .._ops.nn.layers import linear as _linear
from .._ops.nn.layers import one_hot as _one_hot
from .._ops.nn.layers import pixel_shuffle as _pixel_shuffle
from .._ops.nn.layers import pixel_unshuffle as _pixel_unshuffle
from .._primitives.norm import GroupNorm, LayerNorm
from .._tensor.overrides import PLAIN, PLAIN_TENSORS, overrides, redirect, takes_over
from .._tensor.tensor import Tensor, view_of
from . import defer

if TYPE_CHECKING:
    from .._dispatch.access import make_room
    from .._dispatch.copying import cast
    from .._dispatch.elementwise import apply
    from .._dispatch.host import number
    from .._dispatch.runner import run
    from .._ops.arguments import Dims, Sizes
    from .._ops.nn.attention import scaled_dot_product_attention as _scaled_dot_product_attention
    from .._ops.nn.channel_norms import batch_norm as _batch_norm
    from .._ops.nn.channel_norms import group_norm as _group_norm
    from .._ops.nn.channel_norms import instance_norm as _instance_norm
    from .._ops.nn.channel_norms import local_response_norm as _local_response_norm
    from .._ops.nn.ctc import ctc_loss as _ctc_loss
    from .._ops.nn.distances import cosine_similarity as _cosine_similarity
    from .._ops.nn.distances import huber_loss as _huber_loss
    from .._ops.nn.distances import l1_loss as _l1_loss
    from .._ops.nn.distances import mse_loss as _mse_loss
    from .._ops.nn.distances import pairwise_distance as _pairwise_distance
    from .._ops.nn.distances import pdist as _pdist
    from .._ops.nn.distances import smooth_l1_loss as _smooth_l1_loss
    from .._ops.nn.dropout import _alpha_drop, drop
    from .._ops.nn.dropout import alpha_dropout as _alpha_dropout
    from .._ops.nn.dropout import dropout as _dropout
    from .._ops.nn.dropout import dropout1d as _dropout1d
    from .._ops.nn.dropout import dropout2d as _dropout2d
    from .._ops.nn.dropout import dropout3d as _dropout3d
    from .._ops.nn.dropout import feature_alpha_dropout as _feature_alpha_dropout
    from .._ops.nn.embeddings import embedding as _embedding
    from .._ops.nn.embeddings import embedding_bag as _embedding_bag
    from .._ops.nn.grouped import grouped_mm as _grouped_mm
    from .._ops.nn.interpolate import interpolate as _interpolate
    from .._ops.nn.interpolate import upsample as _upsample
    from .._ops.nn.interpolate import upsample_bilinear as _upsample_bilinear
    from .._ops.nn.interpolate import upsample_nearest as _upsample_nearest
    from .._ops.nn.losses import binary_cross_entropy as _binary_cross_entropy
    from .._ops.nn.losses import (
        binary_cross_entropy_with_logits as _binary_cross_entropy_with_logits,
    )
    from .._ops.nn.losses import cross_entropy as _cross_entropy
    from .._ops.nn.losses import gaussian_nll_loss as _gaussian_nll_loss
    from .._ops.nn.losses import kl_div as _kl_div
    from .._ops.nn.losses import linear_cross_entropy as _linear_cross_entropy
    from .._ops.nn.losses import nll_loss as _nll_loss
    from .._ops.nn.losses import poisson_nll_loss as _poisson_nll_loss
    from .._ops.nn.margin_losses import cosine_embedding_loss as _cosine_embedding_loss
    from .._ops.nn.margin_losses import hinge_embedding_loss as _hinge_embedding_loss
    from .._ops.nn.margin_losses import margin_ranking_loss as _margin_ranking_loss
    from .._ops.nn.margin_losses import multi_margin_loss as _multi_margin_loss
    from .._ops.nn.margin_losses import multilabel_margin_loss as _multilabel_margin_loss
    from .._ops.nn.margin_losses import multilabel_soft_margin_loss as _multilabel_soft_margin_loss
    from .._ops.nn.margin_losses import soft_margin_loss as _soft_margin_loss
    from .._ops.nn.margin_losses import triplet_margin_loss as _triplet_margin_loss
    from .._ops.nn.margin_losses import (
        triplet_margin_with_distance_loss as _triplet_margin_with_distance_loss,
    )
    from .._ops.nn.multi_head import multi_head_attention_forward as _multi_head_attention_forward
    from .._ops.nn.normalisation import layer_norm as _layer_norm
    from .._ops.nn.normalisation import normalize as _normalize
    from .._ops.nn.normalisation import rms_norm as _rms_norm
    from .._ops.nn.padding import pad as _pad
    from .._ops.nn.pooling import adaptive_avg_pool, adaptive_max_pool, avg_pool, max_pool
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
    from .._ops.nn.pooling_indices import (
        adaptive_max_pool1d_with_indices as _adaptive_max_pool1d_with_indices,
    )
    from .._ops.nn.pooling_indices import (
        adaptive_max_pool2d_with_indices as _adaptive_max_pool2d_with_indices,
    )
    from .._ops.nn.pooling_indices import (
        adaptive_max_pool3d_with_indices as _adaptive_max_pool3d_with_indices,
    )
    from .._ops.nn.pooling_indices import (
        fractional_max_pool2d_with_indices as _fractional_max_pool2d_with_indices,
    )
    from .._ops.nn.pooling_indices import (
        fractional_max_pool3d_with_indices as _fractional_max_pool3d_with_indices,
    )
    from .._ops.nn.pooling_indices import max_pool1d_with_indices as _max_pool1d_with_indices
    from .._ops.nn.pooling_indices import max_pool2d_with_indices as _max_pool2d_with_indices
    from .._ops.nn.pooling_indices import max_pool3d_with_indices as _max_pool3d_with_indices
    from .._ops.nn.pooling_variants import _lp_pool, _max_unpool, fractional_max_pool
    from .._ops.nn.pooling_variants import fractional_max_pool2d as _fractional_max_pool2d
    from .._ops.nn.pooling_variants import fractional_max_pool3d as _fractional_max_pool3d
    from .._ops.nn.pooling_variants import lp_pool1d as _lp_pool1d
    from .._ops.nn.pooling_variants import lp_pool2d as _lp_pool2d
    from .._ops.nn.pooling_variants import lp_pool3d as _lp_pool3d
    from .._ops.nn.pooling_variants import max_unpool1d as _max_unpool1d
    from .._ops.nn.pooling_variants import max_unpool2d as _max_unpool2d
    from .._ops.nn.pooling_variants import max_unpool3d as _max_unpool3d
    from .._ops.nn.softmax import _implicit_dim
    from .._ops.nn.softmax import gumbel_softmax as _gumbel_softmax
    from .._ops.nn.softmax import log_softmax as _log_softmax
    from .._ops.nn.softmax import softmax as _softmax
    from .._ops.nn.softmax import softmin as _softmin
    from .._ops.nn.top_level import conv_tbc as _conv_tbc
    from .._ops.nn.warping import affine_grid as _affine_grid
    from .._ops.nn.warping import grid_sample as _grid_sample
    from .._ops.nn.windows import fold as _fold
    from .._ops.nn.windows import unfold as _unfold
defer(globals(), "numbatensor._dispatch.elementwise", apply="apply")
defer(globals(), "numbatensor._dispatch.host", number="number")
defer(globals(), "numbatensor._dispatch.access", make_room="make_room")
defer(
    globals(),
    "numbatensor._ops.nn.dropout",
    _dropout="dropout",
    drop="drop",
    _dropout1d="dropout1d",
    _dropout2d="dropout2d",
    _dropout3d="dropout3d",
    _alpha_dropout="alpha_dropout",
    _alpha_drop="_alpha_drop",
    _feature_alpha_dropout="feature_alpha_dropout",
)
defer(
    globals(),
    "numbatensor._ops.nn.attention",
    _scaled_dot_product_attention="scaled_dot_product_attention",
)
defer(globals(), "numbatensor._dispatch.runner", run="run")
defer(globals(), "numbatensor._ops.nn.padding", _pad="pad")
defer(
    globals(),
    "numbatensor._ops.nn.pooling",
    _avg_pool1d="avg_pool1d",
    avg_pool="avg_pool",
    _avg_pool2d="avg_pool2d",
    _avg_pool3d="avg_pool3d",
    _max_pool1d="max_pool1d",
    max_pool="max_pool",
    _max_pool2d="max_pool2d",
    _max_pool3d="max_pool3d",
    _adaptive_avg_pool1d="adaptive_avg_pool1d",
    adaptive_avg_pool="adaptive_avg_pool",
    _adaptive_avg_pool2d="adaptive_avg_pool2d",
    _adaptive_avg_pool3d="adaptive_avg_pool3d",
    _adaptive_max_pool1d="adaptive_max_pool1d",
    adaptive_max_pool="adaptive_max_pool",
    _adaptive_max_pool2d="adaptive_max_pool2d",
    _adaptive_max_pool3d="adaptive_max_pool3d",
)
defer(
    globals(),
    "numbatensor._ops.nn.channel_norms",
    _batch_norm="batch_norm",
    _instance_norm="instance_norm",
    _group_norm="group_norm",
    _local_response_norm="local_response_norm",
)
defer(globals(), "numbatensor._ops.nn.windows", _unfold="unfold", _fold="fold")
defer(globals(), "numbatensor._ops.nn.ctc", _ctc_loss="ctc_loss")
defer(
    globals(),
    "numbatensor._ops.nn.distances",
    _cosine_similarity="cosine_similarity",
    _pairwise_distance="pairwise_distance",
    _pdist="pdist",
    _mse_loss="mse_loss",
    _l1_loss="l1_loss",
    _smooth_l1_loss="smooth_l1_loss",
    _huber_loss="huber_loss",
)
defer(
    globals(),
    "numbatensor._ops.nn.embeddings",
    _embedding="embedding",
    _embedding_bag="embedding_bag",
)
defer(globals(), "numbatensor._ops.nn.grouped", _grouped_mm="grouped_mm")
defer(
    globals(),
    "numbatensor._ops.nn.interpolate",
    _interpolate="interpolate",
    _upsample="upsample",
    _upsample_nearest="upsample_nearest",
    _upsample_bilinear="upsample_bilinear",
)
defer(
    globals(),
    "numbatensor._ops.nn.losses",
    _cross_entropy="cross_entropy",
    _linear_cross_entropy="linear_cross_entropy",
    _nll_loss="nll_loss",
    _binary_cross_entropy="binary_cross_entropy",
    _binary_cross_entropy_with_logits="binary_cross_entropy_with_logits",
    _kl_div="kl_div",
    _poisson_nll_loss="poisson_nll_loss",
    _gaussian_nll_loss="gaussian_nll_loss",
)
defer(
    globals(),
    "numbatensor._ops.nn.margin_losses",
    _margin_ranking_loss="margin_ranking_loss",
    _hinge_embedding_loss="hinge_embedding_loss",
    _cosine_embedding_loss="cosine_embedding_loss",
    _soft_margin_loss="soft_margin_loss",
    _multilabel_soft_margin_loss="multilabel_soft_margin_loss",
    _multi_margin_loss="multi_margin_loss",
    _multilabel_margin_loss="multilabel_margin_loss",
    _triplet_margin_with_distance_loss="triplet_margin_with_distance_loss",
    _triplet_margin_loss="triplet_margin_loss",
)
defer(
    globals(),
    "numbatensor._ops.nn.multi_head",
    _multi_head_attention_forward="multi_head_attention_forward",
)
defer(
    globals(),
    "numbatensor._ops.nn.normalisation",
    _layer_norm="layer_norm",
    _rms_norm="rms_norm",
    _normalize="normalize",
)
defer(globals(), "numbatensor._dispatch.copying", cast="cast")
defer(
    globals(),
    "numbatensor._ops.nn.pooling_variants",
    _lp_pool1d="lp_pool1d",
    _lp_pool="_lp_pool",
    _lp_pool2d="lp_pool2d",
    _lp_pool3d="lp_pool3d",
    _max_unpool1d="max_unpool1d",
    _max_unpool="_max_unpool",
    _max_unpool2d="max_unpool2d",
    _max_unpool3d="max_unpool3d",
    _fractional_max_pool2d="fractional_max_pool2d",
    fractional_max_pool="fractional_max_pool",
    _fractional_max_pool3d="fractional_max_pool3d",
)
defer(
    globals(),
    "numbatensor._ops.nn.pooling_indices",
    _max_pool1d_with_indices="max_pool1d_with_indices",
    _max_pool2d_with_indices="max_pool2d_with_indices",
    _max_pool3d_with_indices="max_pool3d_with_indices",
    _adaptive_max_pool1d_with_indices="adaptive_max_pool1d_with_indices",
    _adaptive_max_pool2d_with_indices="adaptive_max_pool2d_with_indices",
    _adaptive_max_pool3d_with_indices="adaptive_max_pool3d_with_indices",
    _fractional_max_pool2d_with_indices="fractional_max_pool2d_with_indices",
    _fractional_max_pool3d_with_indices="fractional_max_pool3d_with_indices",
)
defer(
    globals(),
    "numbatensor._ops.nn.softmax",
    _softmax="softmax",
    _implicit_dim="_implicit_dim",
    _log_softmax="log_softmax",
    _softmin="softmin",
    _gumbel_softmax="gumbel_softmax",
)
defer(globals(), "numbatensor._ops.nn.top_level", _conv_tbc="conv_tbc")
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
    if type(negative_slope) is not float:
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
    if type(negative_slope) is not float:
        negative_slope = float(number(negative_slope, "leaky_relu_").real)
    try:
        return _leaky_relu(input, negative_slope, True)
    except MemoryError as error:
        make_room(error)
    return _leaky_relu_(input, negative_slope)


def prelu(input: Tensor, weight: Tensor) -> Tensor:
    """`leaky_relu` with the slopes in `weight`: one for all channels, or one for each."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "prelu", "input"):
        return redirect(prelu, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "prelu", "weight"):
        return redirect(prelu, locals())
    try:
        return _prelu(input, weight)
    except MemoryError as error:
        make_room(error)
    return _prelu(input, weight)


def rrelu(
    input: Tensor,
    lower: float = 1 / 8,
    upper: float = 1 / 3,
    training: bool = False,
    inplace: bool = False,
) -> Tensor:
    """`leaky_relu` with slopes drawn between two limits, or unless `training` with their mean."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rrelu", "input"):
        return redirect(rrelu, locals())
    if type(lower) is not float:
        lower = float(number(lower, "rrelu").real)
    if type(upper) is not float:
        upper = float(number(upper, "rrelu").real)
    try:
        return _rrelu(input, lower, upper, training, inplace)
    except MemoryError as error:
        make_room(error)
    return _rrelu(input, lower, upper, training, inplace)


def rrelu_(
    input: Tensor, lower: float = 1 / 8, upper: float = 1 / 3, training: bool = False
) -> Tensor:
    """`rrelu`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "rrelu_", "input"):
        return redirect(rrelu_, locals())
    if type(lower) is not float:
        lower = float(number(lower, "rrelu_").real)
    if type(upper) is not float:
        upper = float(number(upper, "rrelu_").real)
    try:
        return _rrelu(input, lower, upper, training, True)
    except MemoryError as error:
        make_room(error)
    return _rrelu_(input, lower, upper, training)


def threshold(
    input: Tensor, threshold: Number | Tensor, value: Number | Tensor, inplace: bool = False
) -> Tensor:
    """`input` where it exceeds `threshold`, and elsewhere `value`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "threshold", "input"):
        return redirect(globals()["threshold"], locals())
    if type(threshold) not in NUMBER_TYPES:
        threshold = number(threshold, "threshold")
    if type(value) not in NUMBER_TYPES:
        value = number(value, "threshold")
    try:
        return _threshold_(input if inplace else None, input, threshold, value)
    except MemoryError as error:
        make_room(error)
    return _threshold(input, threshold, value, inplace)


def threshold_(input: Tensor, threshold: Number | Tensor, value: Number | Tensor) -> Tensor:
    """`threshold`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "threshold_", "input"):
        return redirect(threshold_, locals())
    if type(threshold) not in NUMBER_TYPES:
        threshold = number(threshold, "threshold_")
    if type(value) not in NUMBER_TYPES:
        value = number(value, "threshold_")
    try:
        return _threshold_(input, input, threshold, value)
    except MemoryError as error:
        make_room(error)
    return _threshold__(input, threshold, value)


def hardtanh(
    input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False
) -> Tensor:
    """`input`, kept between two limits. Integers stay integers."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "hardtanh", "input"):
        return redirect(hardtanh, locals())
    if type(min_val) is not float:
        min_val = float(number(min_val, "hardtanh").real)
    if type(max_val) is not float:
        max_val = float(number(max_val, "hardtanh").real)
    try:
        return _hardtanh(input, min_val, max_val, inplace)
    except MemoryError as error:
        make_room(error)
    return _hardtanh(input, min_val, max_val, inplace)


def hardtanh_(input: Tensor, min_val: float = -1.0, max_val: float = 1.0) -> Tensor:
    """`hardtanh`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "hardtanh_", "input"):
        return redirect(hardtanh_, locals())
    if type(min_val) is not float:
        min_val = float(number(min_val, "hardtanh_").real)
    if type(max_val) is not float:
        max_val = float(number(max_val, "hardtanh_").real)
    try:
        return _hardtanh(input, min_val, max_val, True)
    except MemoryError as error:
        make_room(error)
    return _hardtanh_(input, min_val, max_val)


def relu6(input: Tensor, inplace: bool = False) -> Tensor:
    """`input`, kept from 0 to 6."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "relu6", "input"):
        return redirect(relu6, locals())
    try:
        return _hardtanh(input, 0.0, 6.0, inplace)
    except MemoryError as error:
        make_room(error)
    return _relu6(input, inplace)


def hardsigmoid(input: Tensor, inplace: bool = False) -> Tensor:
    """`relu6(input + 3) / 6`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "hardsigmoid", "input"):
        return redirect(hardsigmoid, locals())
    try:
        return apply(_HARDSIGMOID, input if inplace else None, input)
    except MemoryError as error:
        make_room(error)
    return _hardsigmoid(input, inplace)


def hardswish(input: Tensor, inplace: bool = False) -> Tensor:
    """`input * hardsigmoid(input)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "hardswish", "input"):
        return redirect(hardswish, locals())
    try:
        return apply(_HARDSWISH, input if inplace else None, input)
    except MemoryError as error:
        make_room(error)
    return _hardswish(input, inplace)


def mish(input: Tensor, inplace: bool = False) -> Tensor:
    """`input * tanh(softplus(input))`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "mish", "input"):
        return redirect(mish, locals())
    try:
        return apply(_MISH, input if inplace else None, input)
    except MemoryError as error:
        make_room(error)
    return _mish(input, inplace)


def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """`input`, or where that is negative `alpha * expm1(input)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "elu", "input"):
        return redirect(elu, locals())
    if type(alpha) is not float:
        alpha = float(number(alpha, "elu").real)
    try:
        return apply(_ELU, input if inplace else None, input, alpha)
    except MemoryError as error:
        make_room(error)
    return _elu(input, alpha, inplace)


def elu_(input: Tensor, alpha: float = 1.0) -> Tensor:
    """`elu`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "elu_", "input"):
        return redirect(elu_, locals())
    if type(alpha) is not float:
        alpha = float(number(alpha, "elu_").real)
    try:
        return _elu(input, alpha, True)
    except MemoryError as error:
        make_room(error)
    return _elu_(input, alpha)


def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """`input`, or where that is negative `alpha * expm1(input / alpha)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "celu", "input"):
        return redirect(celu, locals())
    if type(alpha) is not float:
        alpha = float(number(alpha, "celu").real)
    try:
        return _celu(input, alpha, inplace)
    except MemoryError as error:
        make_room(error)
    return _celu(input, alpha, inplace)


def celu_(input: Tensor, alpha: float = 1.0) -> Tensor:
    """`celu`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "celu_", "input"):
        return redirect(celu_, locals())
    if type(alpha) is not float:
        alpha = float(number(alpha, "celu_").real)
    try:
        return _celu(input, alpha, True)
    except MemoryError as error:
        make_room(error)
    return _celu_(input, alpha)


def selu(input: Tensor, inplace: bool = False) -> Tensor:
    """The scaled `elu` that keeps a mean of 0 and a variance of 1."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "selu", "input"):
        return redirect(selu, locals())
    try:
        return apply(_SELU, input if inplace else None, input)
    except MemoryError as error:
        make_room(error)
    return _selu(input, inplace)


def selu_(input: Tensor) -> Tensor:
    """`selu`, in place."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "selu_", "input"):
        return redirect(selu_, locals())
    try:
        return _selu(input, True)
    except MemoryError as error:
        make_room(error)
    return _selu_(input)


def glu(input: Tensor, dim: int = -1, *, axis: int | None = None) -> Tensor:
    """The first half of a dimension, times the sigmoid of the second."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "glu", "input"):
        return redirect(glu, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "glu")
    if type(dim) is not int:
        dim = integer(dim, "glu")
    try:
        return _glu(input, dim)
    except MemoryError as error:
        make_room(error)
    return _glu(input, dim)


def hardshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    """`input`, or 0 where that is within `lambd` of it."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "hardshrink", "input"):
        return redirect(hardshrink, locals())
    if type(lambd) is not float:
        lambd = float(number(lambd, "hardshrink").real)
    try:
        return _hardshrink(input, lambd)
    except MemoryError as error:
        make_room(error)
    return _hardshrink(input, lambd)


def softshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    """`input`, moved towards 0 by as much as `lambd`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "softshrink", "input"):
        return redirect(softshrink, locals())
    if type(lambd) is not float:
        lambd = float(number(lambd, "softshrink").real)
    try:
        return _softshrink(input, lambd)
    except MemoryError as error:
        make_room(error)
    return _softshrink(input, lambd)


def tanhshrink(input: Tensor) -> Tensor:
    """`input - tanh(input)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "tanhshrink", "input"):
        return redirect(tanhshrink, locals())
    try:
        return input - input.tanh() if input.is_complex() else apply(_TANHSHRINK, None, input)
    except MemoryError as error:
        make_room(error)
    return _tanhshrink(input)


def softsign(input: Tensor) -> Tensor:
    """`input / (1 + abs(input))`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "softsign", "input"):
        return redirect(softsign, locals())
    try:
        return _softsign(input)
    except MemoryError as error:
        make_room(error)
    return _softsign(input)


def softplus(input: Tensor, beta: float = 1, threshold: float = 20) -> Tensor:
    """`log(1 + exp(beta * input)) / beta`, or `input` where `beta * input` exceeds `threshold`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "softplus", "input"):
        return redirect(softplus, locals())
    if type(beta) is not float:
        beta = float(number(beta, "softplus").real)
    if type(threshold) is not float:
        threshold = float(number(threshold, "softplus").real)
    try:
        return apply(_SOFTPLUS, None, input, beta, threshold)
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


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """Zero each element with probability `p`, and scale the others to keep the mean."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "dropout", "input"):
        return redirect(dropout, locals())
    if type(p) is not float:
        p = float(number(p, "dropout").real)
    try:
        return (
            drop("dropout", input, p, training, inplace) if training or not 0 <= p <= 1 else input
        )
    except MemoryError as error:
        make_room(error)
    return _dropout(input, p, training, inplace)


def dropout1d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """`dropout` of whole channels of N x C x L, or of C x L."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "dropout1d", "input"):
        return redirect(dropout1d, locals())
    if type(p) is not float:
        p = float(number(p, "dropout1d").real)
    try:
        return _dropout1d(input, p, training, inplace)
    except MemoryError as error:
        make_room(error)
    return _dropout1d(input, p, training, inplace)


def dropout2d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """`dropout` of whole channels of N x C x H x W. The first dimension is always a batch."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "dropout2d", "input"):
        return redirect(dropout2d, locals())
    if type(p) is not float:
        p = float(number(p, "dropout2d").real)
    try:
        return drop("dropout2d", input, p, training, inplace, 2)
    except MemoryError as error:
        make_room(error)
    return _dropout2d(input, p, training, inplace)


def dropout3d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """`dropout` of whole channels of N x C x D x H x W, or of C x D x H x W."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "dropout3d", "input"):
        return redirect(dropout3d, locals())
    if type(p) is not float:
        p = float(number(p, "dropout3d").real)
    try:
        return drop("dropout3d", input, p, training, inplace, 2 if input.ndim == 5 else 1)
    except MemoryError as error:
        make_room(error)
    return _dropout3d(input, p, training, inplace)


def alpha_dropout(
    input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False
) -> Tensor:
    """The dropout for `selu`, which keeps a mean of 0 and a variance of 1."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "alpha_dropout", "input"):
        return redirect(alpha_dropout, locals())
    if type(p) is not float:
        p = float(number(p, "alpha_dropout").real)
    try:
        return _alpha_drop("alpha_dropout", input, p, training, inplace)
    except MemoryError as error:
        make_room(error)
    return _alpha_dropout(input, p, training, inplace)


def feature_alpha_dropout(
    input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False
) -> Tensor:
    """`alpha_dropout` of whole channels of a batch."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "feature_alpha_dropout", "input"):
        return redirect(feature_alpha_dropout, locals())
    if type(p) is not float:
        p = float(number(p, "feature_alpha_dropout").real)
    try:
        return _alpha_drop("feature_alpha_dropout", input, p, training, inplace, 2)
    except MemoryError as error:
        make_room(error)
    return _feature_alpha_dropout(input, p, training, inplace)


def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """`softmax(query @ key.mT * scale + attn_mask) @ value`, with `scale = E ** -0.5` by default.

    A bool mask is true where a query may see a key, and a query that sees none gives zeros. With
    `enable_gqa`, each head of the keys and values serves a group of the query's heads.
    """
    if type(query) not in PLAIN_TENSORS and takes_over(
        query, "scaled_dot_product_attention", "query"
    ):
        return redirect(scaled_dot_product_attention, locals())
    if type(key) not in PLAIN_TENSORS and takes_over(key, "scaled_dot_product_attention", "key"):
        return redirect(scaled_dot_product_attention, locals())
    if type(value) not in PLAIN_TENSORS and takes_over(
        value, "scaled_dot_product_attention", "value"
    ):
        return redirect(scaled_dot_product_attention, locals())
    if (
        attn_mask is not None
        and type(attn_mask) not in PLAIN_TENSORS
        and takes_over(attn_mask, "scaled_dot_product_attention", "attn_mask")
    ):
        return redirect(scaled_dot_product_attention, locals())
    if type(dropout_p) is not float:
        dropout_p = float(number(dropout_p, "scaled_dot_product_attention").real)
    if type(is_causal) is not bool:
        flag(is_causal, "scaled_dot_product_attention")
    if scale is not None:
        if type(scale) is not float:
            scale = float(number(scale, "scaled_dot_product_attention").real)
    if type(enable_gqa) is not bool:
        flag(enable_gqa, "scaled_dot_product_attention")
    try:
        return _scaled_dot_product_attention(
            query, key, value, attn_mask, dropout_p, is_causal, scale=scale, enable_gqa=enable_gqa
        )
    except MemoryError as error:
        make_room(error)
    return _scaled_dot_product_attention(
        query, key, value, attn_mask, dropout_p, is_causal, scale=scale, enable_gqa=enable_gqa
    )


def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input @ weight.T + bias`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "linear", "input"):
        return redirect(linear, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "linear", "weight"):
        return redirect(linear, locals())
    if bias is not None and type(bias) not in PLAIN_TENSORS and takes_over(bias, "linear", "bias"):
        return redirect(linear, locals())
    try:
        return (
            run(_LINEAR, input, view_of(weight, views.t(weight._layout)))
            if bias is None
            else run(_BIASED_LINEAR, input, view_of(weight, views.t(weight._layout)), bias)
        )
    except MemoryError as error:
        make_room(error)
    return _linear(input, weight, bias)


def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input1 @ weight[k] @ input2 + bias[k]` along the last dimensions, for each k."""
    if type(input1) not in PLAIN_TENSORS and takes_over(input1, "bilinear", "input1"):
        return redirect(bilinear, locals())
    if type(input2) not in PLAIN_TENSORS and takes_over(input2, "bilinear", "input2"):
        return redirect(bilinear, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "bilinear", "weight"):
        return redirect(bilinear, locals())
    if (
        bias is not None
        and type(bias) not in PLAIN_TENSORS
        and takes_over(bias, "bilinear", "bias")
    ):
        return redirect(bilinear, locals())
    try:
        return _bilinear(input1, input2, weight, bias)
    except MemoryError as error:
        make_room(error)
    return _bilinear(input1, input2, weight, bias)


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


def channel_shuffle(input: Tensor, groups: int) -> Tensor:
    """Interleave the channels of several equal groups."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "channel_shuffle", "input"):
        return redirect(channel_shuffle, locals())
    if type(groups) is not int:
        groups = integer(groups, "channel_shuffle")
    try:
        return _channel_shuffle(input, groups)
    except MemoryError as error:
        make_room(error)
    return _channel_shuffle(input, groups)


native_channel_shuffle = channel_shuffle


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
        return avg_pool(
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
        return avg_pool(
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
        return avg_pool(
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
        return max_pool(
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
        return max_pool(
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
        return max_pool(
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
        return adaptive_max_pool("adaptive_max_pool1d", 1, input, output_size, return_indices)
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
        return adaptive_max_pool("adaptive_max_pool2d", 2, input, output_size, return_indices)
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
        return adaptive_max_pool("adaptive_max_pool3d", 3, input, output_size, return_indices)
    except MemoryError as error:
        make_room(error)
    return _adaptive_max_pool3d(input, output_size, return_indices)


def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-05,
) -> Tensor:
    """Standardise each channel, then scale it by `weight` and shift it by `bias`.

    If `training`, the batch's statistics are used, and the running ones move towards them.
    """
    if type(input) not in PLAIN_TENSORS and takes_over(input, "batch_norm", "input"):
        return redirect(batch_norm, locals())
    if (
        running_mean is not None
        and type(running_mean) not in PLAIN_TENSORS
        and takes_over(running_mean, "batch_norm", "running_mean")
    ):
        return redirect(batch_norm, locals())
    if (
        running_var is not None
        and type(running_var) not in PLAIN_TENSORS
        and takes_over(running_var, "batch_norm", "running_var")
    ):
        return redirect(batch_norm, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "batch_norm", "weight")
    ):
        return redirect(batch_norm, locals())
    if (
        bias is not None
        and type(bias) not in PLAIN_TENSORS
        and takes_over(bias, "batch_norm", "bias")
    ):
        return redirect(batch_norm, locals())
    if type(momentum) is not float:
        momentum = float(number(momentum, "batch_norm").real)
    if type(eps) is not float:
        eps = float(number(eps, "batch_norm").real)
    try:
        return _batch_norm(input, running_mean, running_var, weight, bias, training, momentum, eps)
    except MemoryError as error:
        make_room(error)
    return _batch_norm(input, running_mean, running_var, weight, bias, training, momentum, eps)


def instance_norm(
    input: Tensor,
    running_mean: Tensor | None = None,
    running_var: Tensor | None = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-05,
) -> Tensor:
    """Standardise each channel of each sample, then scale it by `weight` and shift it by `bias`.

    With `use_input_stats`, any running statistics move towards the mean of the samples' own.
    """
    if type(input) not in PLAIN_TENSORS and takes_over(input, "instance_norm", "input"):
        return redirect(instance_norm, locals())
    if (
        running_mean is not None
        and type(running_mean) not in PLAIN_TENSORS
        and takes_over(running_mean, "instance_norm", "running_mean")
    ):
        return redirect(instance_norm, locals())
    if (
        running_var is not None
        and type(running_var) not in PLAIN_TENSORS
        and takes_over(running_var, "instance_norm", "running_var")
    ):
        return redirect(instance_norm, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "instance_norm", "weight")
    ):
        return redirect(instance_norm, locals())
    if (
        bias is not None
        and type(bias) not in PLAIN_TENSORS
        and takes_over(bias, "instance_norm", "bias")
    ):
        return redirect(instance_norm, locals())
    if type(momentum) is not float:
        momentum = float(number(momentum, "instance_norm").real)
    if type(eps) is not float:
        eps = float(number(eps, "instance_norm").real)
    try:
        return _instance_norm(
            input, running_mean, running_var, weight, bias, use_input_stats, momentum, eps
        )
    except MemoryError as error:
        make_room(error)
    return _instance_norm(
        input, running_mean, running_var, weight, bias, use_input_stats, momentum, eps
    )


def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-05,
) -> Tensor:
    """Standardise each group of a sample's channels, then scale and shift each channel."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "group_norm", "input"):
        return redirect(group_norm, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "group_norm", "weight")
    ):
        return redirect(group_norm, locals())
    if (
        bias is not None
        and type(bias) not in PLAIN_TENSORS
        and takes_over(bias, "group_norm", "bias")
    ):
        return redirect(group_norm, locals())
    if type(num_groups) is not int:
        num_groups = integer(num_groups, "group_norm")
    if type(eps) is not float:
        eps = float(number(eps, "group_norm").real)
    try:
        return run(GroupNorm(num_groups, eps), input, weight, bias)
    except MemoryError as error:
        make_room(error)
    return _group_norm(input, num_groups, weight, bias, eps)


def local_response_norm(
    input: Tensor, size: int, alpha: float = 0.0001, beta: float = 0.75, k: float = 1.0
) -> Tensor:
    """Divide by `(k + alpha * m) ** beta`, where m is the mean square of `size` channels around."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "local_response_norm", "input"):
        return redirect(local_response_norm, locals())
    if type(size) is not int:
        size = integer(size, "local_response_norm")
    if type(alpha) is not float:
        alpha = float(number(alpha, "local_response_norm").real)
    if type(beta) is not float:
        beta = float(number(beta, "local_response_norm").real)
    if type(k) is not float:
        k = float(number(k, "local_response_norm").real)
    try:
        return _local_response_norm(input, size, alpha, beta, k)
    except MemoryError as error:
        make_room(error)
    return _local_response_norm(input, size, alpha, beta, k)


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


def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Tensor | Sequence[int],
    target_lengths: Tensor | Sequence[int],
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> Tensor:
    """Minus the log-probability that T x N x C scores spell each target, in any alignment.

    The targets are padded rows, or one after another in a vector. The mean is of each loss over its
    target's length.
    """
    if type(log_probs) not in PLAIN_TENSORS and takes_over(log_probs, "ctc_loss", "log_probs"):
        return redirect(ctc_loss, locals())
    if type(targets) not in PLAIN_TENSORS and takes_over(targets, "ctc_loss", "targets"):
        return redirect(ctc_loss, locals())
    if type(input_lengths) not in PLAIN and overrides(input_lengths):
        return redirect(ctc_loss, locals())
    if type(target_lengths) not in PLAIN and overrides(target_lengths):
        return redirect(ctc_loss, locals())
    if type(blank) is not int:
        blank = integer(blank, "ctc_loss")
    try:
        return _ctc_loss(
            log_probs, targets, input_lengths, target_lengths, blank, reduction, zero_infinity
        )
    except MemoryError as error:
        make_room(error)
    return _ctc_loss(
        log_probs, targets, input_lengths, target_lengths, blank, reduction, zero_infinity
    )


def cosine_similarity(
    x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-08, *, axis: int | None = None
) -> Tensor:
    """The cosines between vectors along a dimension. A norm below `eps` counts as that."""
    if type(x1) not in PLAIN_TENSORS and takes_over(x1, "cosine_similarity", "x1"):
        return redirect(cosine_similarity, locals())
    if type(x2) not in PLAIN_TENSORS and takes_over(x2, "cosine_similarity", "x2"):
        return redirect(cosine_similarity, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 1, "cosine_similarity")
    if type(dim) is not int:
        dim = integer(dim, "cosine_similarity")
    if type(eps) is not float:
        eps = float(number(eps, "cosine_similarity").real)
    try:
        return _cosine_similarity(x1, x2, dim, eps)
    except MemoryError as error:
        make_room(error)
    return _cosine_similarity(x1, x2, dim, eps)


def pairwise_distance(
    x1: Tensor,
    x2: Tensor,
    p: float = 2.0,
    eps: float = 1e-06,
    keepdim: bool = False,
    *,
    keepdims: bool | None = None,
) -> Tensor:
    """The p-norm of `x1 - x2 + eps` along the last dimension."""
    if type(x1) not in PLAIN_TENSORS and takes_over(x1, "pairwise_distance", "x1"):
        return redirect(pairwise_distance, locals())
    if type(x2) not in PLAIN_TENSORS and takes_over(x2, "pairwise_distance", "x2"):
        return redirect(pairwise_distance, locals())
    if keepdims is not None:
        keepdim = by_numpy_name(keepdims, keepdim, False, "pairwise_distance")
    if type(p) is not float:
        p = float(number(p, "pairwise_distance").real)
    if type(eps) is not float:
        eps = float(number(eps, "pairwise_distance").real)
    try:
        return _pairwise_distance(x1, x2, p, eps, keepdim)
    except MemoryError as error:
        make_room(error)
    return _pairwise_distance(x1, x2, p, eps, keepdim)


def pdist(input: Tensor, p: float = 2) -> Tensor:
    """The p-norm distance of each row of a matrix from each later row."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "pdist", "input"):
        return redirect(pdist, locals())
    if type(p) is not float:
        p = float(number(p, "pdist").real)
    try:
        return _pdist(input, p)
    except MemoryError as error:
        make_room(error)
    return _pdist(input, p)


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


def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    beta: float = 1.0,
) -> Tensor:
    """`l1_loss`, rounded off by a parabola where a difference is below `beta`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "smooth_l1_loss", "input"):
        return redirect(smooth_l1_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "smooth_l1_loss", "target"):
        return redirect(smooth_l1_loss, locals())
    if type(beta) is not float:
        beta = float(number(beta, "smooth_l1_loss").real)
    try:
        return _smooth_l1_loss(input, target, size_average, reduce, reduction, beta)
    except MemoryError as error:
        make_room(error)
    return _smooth_l1_loss(input, target, size_average, reduce, reduction, beta)


def huber_loss(
    input: Tensor,
    target: Tensor,
    reduction: str = "mean",
    delta: float = 1.0,
    weight: Tensor | None = None,
) -> Tensor:
    """Half the squared differences, which grow only in proportion once they pass `delta`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "huber_loss", "input"):
        return redirect(huber_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "huber_loss", "target"):
        return redirect(huber_loss, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "huber_loss", "weight")
    ):
        return redirect(huber_loss, locals())
    if type(delta) is not float:
        delta = float(number(delta, "huber_loss").real)
    try:
        return _huber_loss(input, target, reduction, delta, weight)
    except MemoryError as error:
        make_room(error)
    return _huber_loss(input, target, reduction, delta, weight)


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


def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Tensor | None = None,
    max_norm: float | None = None,
    norm_type: float = 2,
    scale_grad_by_freq: bool = False,
    mode: str = "mean",
    sparse: bool = False,
    per_sample_weights: Tensor | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Tensor:
    """The `"sum"`, `"mean"` or `"max"` of the rows of `weight` that each bag names.

    A bag is a row of `input`, or the run of it from one offset to the next. `padding_idx` is left
    out of every bag, and an empty bag gives zeros.
    """
    if type(input) not in PLAIN_TENSORS and takes_over(input, "embedding_bag", "input"):
        return redirect(embedding_bag, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "embedding_bag", "weight"):
        return redirect(embedding_bag, locals())
    if (
        offsets is not None
        and type(offsets) not in PLAIN_TENSORS
        and takes_over(offsets, "embedding_bag", "offsets")
    ):
        return redirect(embedding_bag, locals())
    if (
        per_sample_weights is not None
        and type(per_sample_weights) not in PLAIN_TENSORS
        and takes_over(per_sample_weights, "embedding_bag", "per_sample_weights")
    ):
        return redirect(embedding_bag, locals())
    if padding_idx is not None:
        if type(padding_idx) is not int:
            padding_idx = integer(padding_idx, "embedding_bag")
    try:
        return _embedding_bag(
            input,
            weight,
            offsets,
            max_norm,
            norm_type,
            scale_grad_by_freq,
            mode,
            sparse,
            per_sample_weights,
            include_last_offset,
            padding_idx,
        )
    except MemoryError as error:
        make_room(error)
    return _embedding_bag(
        input,
        weight,
        offsets,
        max_norm,
        norm_type,
        scale_grad_by_freq,
        mode,
        sparse,
        per_sample_weights,
        include_last_offset,
        padding_idx,
    )


def grouped_mm(
    mat_a: Tensor,
    mat_b: Tensor,
    *,
    offs: Tensor | None = None,
    bias: Tensor | None = None,
    out_dtype: DType | None = None,
) -> Tensor:
    """A product for each group, of a 3-D operand's matrix or of the part of a 2-D one.

    The parts end at `offs`: in the rows of `mat_a`, the columns of `mat_b`, or if both are 2-D the
    dimension that they share. All groups get the same `bias`. `out_dtype` may ask for float32.
    """
    if type(mat_a) not in PLAIN_TENSORS and takes_over(mat_a, "grouped_mm", "mat_a"):
        return redirect(grouped_mm, locals())
    if type(mat_b) not in PLAIN_TENSORS and takes_over(mat_b, "grouped_mm", "mat_b"):
        return redirect(grouped_mm, locals())
    if (
        offs is not None
        and type(offs) not in PLAIN_TENSORS
        and takes_over(offs, "grouped_mm", "offs")
    ):
        return redirect(grouped_mm, locals())
    if (
        bias is not None
        and type(bias) not in PLAIN_TENSORS
        and takes_over(bias, "grouped_mm", "bias")
    ):
        return redirect(grouped_mm, locals())
    if out_dtype is not None:
        out_dtype = as_dtype(out_dtype, "grouped_mm")
    try:
        return _grouped_mm(mat_a, mat_b, offs=offs, bias=bias, out_dtype=out_dtype)
    except MemoryError as error:
        make_room(error)
    return _grouped_mm(mat_a, mat_b, offs=offs, bias=bias, out_dtype=out_dtype)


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


def upsample(
    input: Tensor,
    size: int | Sequence[int] | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
) -> Tensor:
    """An old name for `interpolate`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "upsample", "input"):
        return redirect(upsample, locals())
    try:
        return _interpolate(input, size, scale_factor, mode, align_corners)
    except MemoryError as error:
        make_room(error)
    return _upsample(input, size, scale_factor, mode, align_corners)


def upsample_nearest(
    input: Tensor,
    size: int | Sequence[int] | None = None,
    scale_factor: float | Sequence[float] | None = None,
) -> Tensor:
    """`interpolate` by the nearest element."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "upsample_nearest", "input"):
        return redirect(upsample_nearest, locals())
    try:
        return _interpolate(input, size, scale_factor)
    except MemoryError as error:
        make_room(error)
    return _upsample_nearest(input, size, scale_factor)


def upsample_bilinear(
    input: Tensor,
    size: int | Sequence[int] | None = None,
    scale_factor: float | Sequence[float] | None = None,
) -> Tensor:
    """Bilinear `interpolate`, with the corners aligned."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "upsample_bilinear", "input"):
        return redirect(upsample_bilinear, locals())
    try:
        return _interpolate(input, size, scale_factor, "bilinear", True)
    except MemoryError as error:
        make_room(error)
    return _upsample_bilinear(input, size, scale_factor)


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
    if type(label_smoothing) is not float:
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


def linear_cross_entropy(
    input: Tensor,
    linear_weight: Tensor,
    target: Tensor,
    *,
    linear_bias: Tensor | None = None,
    weight: Tensor | None = None,
    reduction: str = "mean",
    ignore_index: int | None = None,
    label_smoothing: float = 0.0,
    options: object = None,
) -> Tensor:
    """`cross_entropy` of a linear layer's output. `options` concerns only training's memory."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "linear_cross_entropy", "input"):
        return redirect(linear_cross_entropy, locals())
    if type(linear_weight) not in PLAIN_TENSORS and takes_over(
        linear_weight, "linear_cross_entropy", "linear_weight"
    ):
        return redirect(linear_cross_entropy, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "linear_cross_entropy", "target"):
        return redirect(linear_cross_entropy, locals())
    if (
        linear_bias is not None
        and type(linear_bias) not in PLAIN_TENSORS
        and takes_over(linear_bias, "linear_cross_entropy", "linear_bias")
    ):
        return redirect(linear_cross_entropy, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "linear_cross_entropy", "weight")
    ):
        return redirect(linear_cross_entropy, locals())
    if ignore_index is not None:
        if type(ignore_index) is not int:
            ignore_index = integer(ignore_index, "linear_cross_entropy")
    if type(label_smoothing) is not float:
        label_smoothing = float(number(label_smoothing, "linear_cross_entropy").real)
    try:
        return _linear_cross_entropy(
            input,
            linear_weight,
            target,
            linear_bias=linear_bias,
            weight=weight,
            reduction=reduction,
            ignore_index=ignore_index,
            label_smoothing=label_smoothing,
            options=options,
        )
    except MemoryError as error:
        make_room(error)
    return _linear_cross_entropy(
        input,
        linear_weight,
        target,
        linear_bias=linear_bias,
        weight=weight,
        reduction=reduction,
        ignore_index=ignore_index,
        label_smoothing=label_smoothing,
        options=options,
    )


def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """Minus the log-probability that `input` has, along dimension 1, for each class in `target`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "nll_loss", "input"):
        return redirect(nll_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "nll_loss", "target"):
        return redirect(nll_loss, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "nll_loss", "weight")
    ):
        return redirect(nll_loss, locals())
    if type(ignore_index) is not int:
        ignore_index = integer(ignore_index, "nll_loss")
    try:
        return _nll_loss(input, target, weight, size_average, ignore_index, reduce, reduction)
    except MemoryError as error:
        make_room(error)
    return _nll_loss(input, target, weight, size_average, ignore_index, reduce, reduction)


def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The cross-entropy of two tensors of probabilities. No logarithm counts as below -100."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "binary_cross_entropy", "input"):
        return redirect(binary_cross_entropy, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "binary_cross_entropy", "target"):
        return redirect(binary_cross_entropy, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "binary_cross_entropy", "weight")
    ):
        return redirect(binary_cross_entropy, locals())
    try:
        return _binary_cross_entropy(input, target, weight, size_average, reduce, reduction)
    except MemoryError as error:
        make_room(error)
    return _binary_cross_entropy(input, target, weight, size_average, reduce, reduction)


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


def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: bool = True,
    full: bool = False,
    size_average: bool | None = None,
    eps: float = 1e-08,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """Minus the log-likelihood of counts, at rates or their logarithms.

    `full` adds Stirling's approximation of the term that depends on the counts alone.
    """
    if type(input) not in PLAIN_TENSORS and takes_over(input, "poisson_nll_loss", "input"):
        return redirect(poisson_nll_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "poisson_nll_loss", "target"):
        return redirect(poisson_nll_loss, locals())
    if type(eps) is not float:
        eps = float(number(eps, "poisson_nll_loss").real)
    try:
        return _poisson_nll_loss(
            input, target, log_input, full, size_average, eps, reduce, reduction
        )
    except MemoryError as error:
        make_room(error)
    return _poisson_nll_loss(input, target, log_input, full, size_average, eps, reduce, reduction)


def gaussian_nll_loss(
    input: Tensor,
    target: Tensor,
    var: Tensor | float,
    full: bool = False,
    eps: float = 1e-06,
    reduction: str = "mean",
) -> Tensor:
    """Minus the log-likelihood of `target`, for means `input` and variances of at least `eps`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "gaussian_nll_loss", "input"):
        return redirect(gaussian_nll_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "gaussian_nll_loss", "target"):
        return redirect(gaussian_nll_loss, locals())
    if type(var) not in PLAIN and overrides(var):
        return redirect(gaussian_nll_loss, locals())
    if type(eps) is not float:
        eps = float(number(eps, "gaussian_nll_loss").real)
    try:
        return _gaussian_nll_loss(input, target, var, full, eps, reduction)
    except MemoryError as error:
        make_room(error)
    return _gaussian_nll_loss(input, target, var, full, eps, reduction)


def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """`relu(margin - target * (input1 - input2))`, where a target is 1 or -1."""
    if type(input1) not in PLAIN_TENSORS and takes_over(input1, "margin_ranking_loss", "input1"):
        return redirect(margin_ranking_loss, locals())
    if type(input2) not in PLAIN_TENSORS and takes_over(input2, "margin_ranking_loss", "input2"):
        return redirect(margin_ranking_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "margin_ranking_loss", "target"):
        return redirect(margin_ranking_loss, locals())
    if type(margin) is not float:
        margin = float(number(margin, "margin_ranking_loss").real)
    try:
        return _margin_ranking_loss(input1, input2, target, margin, size_average, reduce, reduction)
    except MemoryError as error:
        make_room(error)
    return _margin_ranking_loss(input1, input2, target, margin, size_average, reduce, reduction)


def hinge_embedding_loss(
    input: Tensor,
    target: Tensor,
    margin: float = 1.0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """A distance where its target is 1, and where that is -1 what it lacks of the margin."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "hinge_embedding_loss", "input"):
        return redirect(hinge_embedding_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "hinge_embedding_loss", "target"):
        return redirect(hinge_embedding_loss, locals())
    if type(margin) is not float:
        margin = float(number(margin, "hinge_embedding_loss").real)
    try:
        return _hinge_embedding_loss(input, target, margin, size_average, reduce, reduction)
    except MemoryError as error:
        make_room(error)
    return _hinge_embedding_loss(input, target, margin, size_average, reduce, reduction)


def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """`1 - cosine` of two vectors whose target is 1, and `relu(cosine - margin)` if it is -1."""
    if type(input1) not in PLAIN_TENSORS and takes_over(input1, "cosine_embedding_loss", "input1"):
        return redirect(cosine_embedding_loss, locals())
    if type(input2) not in PLAIN_TENSORS and takes_over(input2, "cosine_embedding_loss", "input2"):
        return redirect(cosine_embedding_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "cosine_embedding_loss", "target"):
        return redirect(cosine_embedding_loss, locals())
    if type(margin) is not float:
        margin = float(number(margin, "cosine_embedding_loss").real)
    try:
        return _cosine_embedding_loss(
            input1, input2, target, margin, size_average, reduce, reduction
        )
    except MemoryError as error:
        make_room(error)
    return _cosine_embedding_loss(input1, input2, target, margin, size_average, reduce, reduction)


def soft_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """`log(1 + exp(-target * input))`, where a target is 1 or -1."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "soft_margin_loss", "input"):
        return redirect(soft_margin_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "soft_margin_loss", "target"):
        return redirect(soft_margin_loss, locals())
    try:
        return _soft_margin_loss(input, target, size_average, reduce, reduction)
    except MemoryError as error:
        make_room(error)
    return _soft_margin_loss(input, target, size_average, reduce, reduction)


def multilabel_soft_margin_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The binary cross-entropy of `sigmoid(input)`, averaged over the last dimension's classes."""
    if type(input) not in PLAIN_TENSORS and takes_over(
        input, "multilabel_soft_margin_loss", "input"
    ):
        return redirect(multilabel_soft_margin_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(
        target, "multilabel_soft_margin_loss", "target"
    ):
        return redirect(multilabel_soft_margin_loss, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "multilabel_soft_margin_loss", "weight")
    ):
        return redirect(multilabel_soft_margin_loss, locals())
    try:
        return _multilabel_soft_margin_loss(input, target, weight, size_average, reduce, reduction)
    except MemoryError as error:
        make_room(error)
    return _multilabel_soft_margin_loss(input, target, weight, size_average, reduce, reduction)


def multi_margin_loss(
    input: Tensor,
    target: Tensor,
    p: int = 1,
    margin: float = 1.0,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """What the right class's lead over each other lacks of the margin, to the power 1 or 2."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "multi_margin_loss", "input"):
        return redirect(multi_margin_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "multi_margin_loss", "target"):
        return redirect(multi_margin_loss, locals())
    if (
        weight is not None
        and type(weight) not in PLAIN_TENSORS
        and takes_over(weight, "multi_margin_loss", "weight")
    ):
        return redirect(multi_margin_loss, locals())
    if type(p) is not int:
        p = integer(p, "multi_margin_loss")
    if type(margin) is not float:
        margin = float(number(margin, "multi_margin_loss").real)
    try:
        return _multi_margin_loss(input, target, p, margin, weight, size_average, reduce, reduction)
    except MemoryError as error:
        make_room(error)
    return _multi_margin_loss(input, target, p, margin, weight, size_average, reduce, reduction)


def multilabel_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """`multi_margin_loss` for several right classes, which each row of `target` lists until -1."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "multilabel_margin_loss", "input"):
        return redirect(multilabel_margin_loss, locals())
    if type(target) not in PLAIN_TENSORS and takes_over(target, "multilabel_margin_loss", "target"):
        return redirect(multilabel_margin_loss, locals())
    try:
        return _multilabel_margin_loss(input, target, size_average, reduce, reduction)
    except MemoryError as error:
        make_room(error)
    return _multilabel_margin_loss(input, target, size_average, reduce, reduction)


def triplet_margin_with_distance_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    *,
    distance_function: Callable[..., Any] | None = None,
    margin: float = 1.0,
    swap: bool = False,
    reduction: str = "mean",
) -> Tensor:
    """`relu(margin + d(anchor, positive) - d(anchor, negative))`, by default for Euclidean d.

    With `swap`, the negative's distance from the positive counts instead, where that is less.
    """
    if type(anchor) not in PLAIN_TENSORS and takes_over(
        anchor, "triplet_margin_with_distance_loss", "anchor"
    ):
        return redirect(triplet_margin_with_distance_loss, locals())
    if type(positive) not in PLAIN_TENSORS and takes_over(
        positive, "triplet_margin_with_distance_loss", "positive"
    ):
        return redirect(triplet_margin_with_distance_loss, locals())
    if type(negative) not in PLAIN_TENSORS and takes_over(
        negative, "triplet_margin_with_distance_loss", "negative"
    ):
        return redirect(triplet_margin_with_distance_loss, locals())
    if type(margin) is not float:
        margin = float(number(margin, "triplet_margin_with_distance_loss").real)
    try:
        return _triplet_margin_with_distance_loss(
            anchor,
            positive,
            negative,
            distance_function=distance_function,
            margin=margin,
            swap=swap,
            reduction=reduction,
        )
    except MemoryError as error:
        make_room(error)
    return _triplet_margin_with_distance_loss(
        anchor,
        positive,
        negative,
        distance_function=distance_function,
        margin=margin,
        swap=swap,
        reduction=reduction,
    )


def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    eps: float = 1e-06,
    swap: bool = False,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """`triplet_margin_with_distance_loss`, by `pairwise_distance` with `p` and `eps`."""
    if type(anchor) not in PLAIN_TENSORS and takes_over(anchor, "triplet_margin_loss", "anchor"):
        return redirect(triplet_margin_loss, locals())
    if type(positive) not in PLAIN_TENSORS and takes_over(
        positive, "triplet_margin_loss", "positive"
    ):
        return redirect(triplet_margin_loss, locals())
    if type(negative) not in PLAIN_TENSORS and takes_over(
        negative, "triplet_margin_loss", "negative"
    ):
        return redirect(triplet_margin_loss, locals())
    if type(margin) is not float:
        margin = float(number(margin, "triplet_margin_loss").real)
    if type(p) is not float:
        p = float(number(p, "triplet_margin_loss").real)
    if type(eps) is not float:
        eps = float(number(eps, "triplet_margin_loss").real)
    try:
        return _triplet_margin_loss(
            anchor, positive, negative, margin, p, eps, swap, size_average, reduce, reduction
        )
    except MemoryError as error:
        make_room(error)
    return _triplet_margin_loss(
        anchor, positive, negative, margin, p, eps, swap, size_average, reduce, reduction
    )


def multi_head_attention_forward(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim_to_check: int,
    num_heads: int,
    in_proj_weight: Tensor | None,
    in_proj_bias: Tensor | None,
    bias_k: Tensor | None,
    bias_v: Tensor | None,
    add_zero_attn: bool,
    dropout_p: float,
    out_proj_weight: Tensor,
    out_proj_bias: Tensor | None,
    training: bool = True,
    key_padding_mask: Tensor | None = None,
    need_weights: bool = True,
    attn_mask: Tensor | None = None,
    use_separate_proj_weight: bool = False,
    q_proj_weight: Tensor | None = None,
    k_proj_weight: Tensor | None = None,
    v_proj_weight: Tensor | None = None,
    static_k: Tensor | None = None,
    static_v: Tensor | None = None,
    average_attn_weights: bool = True,
    is_causal: bool = False,
) -> tuple[Tensor, Tensor | None]:
    """What `MultiheadAttention` computes, for inputs of `(length, batch, size)` or unbatched.

    A bool mask is true where a key is hidden. `is_causal` only promises that `attn_mask` is causal.
    """
    if type(query) not in PLAIN_TENSORS and takes_over(
        query, "multi_head_attention_forward", "query"
    ):
        return redirect(multi_head_attention_forward, locals())
    if type(key) not in PLAIN_TENSORS and takes_over(key, "multi_head_attention_forward", "key"):
        return redirect(multi_head_attention_forward, locals())
    if type(value) not in PLAIN_TENSORS and takes_over(
        value, "multi_head_attention_forward", "value"
    ):
        return redirect(multi_head_attention_forward, locals())
    if (
        in_proj_weight is not None
        and type(in_proj_weight) not in PLAIN_TENSORS
        and takes_over(in_proj_weight, "multi_head_attention_forward", "in_proj_weight")
    ):
        return redirect(multi_head_attention_forward, locals())
    if (
        in_proj_bias is not None
        and type(in_proj_bias) not in PLAIN_TENSORS
        and takes_over(in_proj_bias, "multi_head_attention_forward", "in_proj_bias")
    ):
        return redirect(multi_head_attention_forward, locals())
    if (
        bias_k is not None
        and type(bias_k) not in PLAIN_TENSORS
        and takes_over(bias_k, "multi_head_attention_forward", "bias_k")
    ):
        return redirect(multi_head_attention_forward, locals())
    if (
        bias_v is not None
        and type(bias_v) not in PLAIN_TENSORS
        and takes_over(bias_v, "multi_head_attention_forward", "bias_v")
    ):
        return redirect(multi_head_attention_forward, locals())
    if type(out_proj_weight) not in PLAIN_TENSORS and takes_over(
        out_proj_weight, "multi_head_attention_forward", "out_proj_weight"
    ):
        return redirect(multi_head_attention_forward, locals())
    if (
        out_proj_bias is not None
        and type(out_proj_bias) not in PLAIN_TENSORS
        and takes_over(out_proj_bias, "multi_head_attention_forward", "out_proj_bias")
    ):
        return redirect(multi_head_attention_forward, locals())
    if (
        key_padding_mask is not None
        and type(key_padding_mask) not in PLAIN_TENSORS
        and takes_over(key_padding_mask, "multi_head_attention_forward", "key_padding_mask")
    ):
        return redirect(multi_head_attention_forward, locals())
    if (
        attn_mask is not None
        and type(attn_mask) not in PLAIN_TENSORS
        and takes_over(attn_mask, "multi_head_attention_forward", "attn_mask")
    ):
        return redirect(multi_head_attention_forward, locals())
    if (
        q_proj_weight is not None
        and type(q_proj_weight) not in PLAIN_TENSORS
        and takes_over(q_proj_weight, "multi_head_attention_forward", "q_proj_weight")
    ):
        return redirect(multi_head_attention_forward, locals())
    if (
        k_proj_weight is not None
        and type(k_proj_weight) not in PLAIN_TENSORS
        and takes_over(k_proj_weight, "multi_head_attention_forward", "k_proj_weight")
    ):
        return redirect(multi_head_attention_forward, locals())
    if (
        v_proj_weight is not None
        and type(v_proj_weight) not in PLAIN_TENSORS
        and takes_over(v_proj_weight, "multi_head_attention_forward", "v_proj_weight")
    ):
        return redirect(multi_head_attention_forward, locals())
    if (
        static_k is not None
        and type(static_k) not in PLAIN_TENSORS
        and takes_over(static_k, "multi_head_attention_forward", "static_k")
    ):
        return redirect(multi_head_attention_forward, locals())
    if (
        static_v is not None
        and type(static_v) not in PLAIN_TENSORS
        and takes_over(static_v, "multi_head_attention_forward", "static_v")
    ):
        return redirect(multi_head_attention_forward, locals())
    if type(embed_dim_to_check) is not int:
        embed_dim_to_check = integer(embed_dim_to_check, "multi_head_attention_forward")
    if type(num_heads) is not int:
        num_heads = integer(num_heads, "multi_head_attention_forward")
    try:
        return _multi_head_attention_forward(
            query,
            key,
            value,
            embed_dim_to_check,
            num_heads,
            in_proj_weight,
            in_proj_bias,
            bias_k,
            bias_v,
            add_zero_attn,
            dropout_p,
            out_proj_weight,
            out_proj_bias,
            training,
            key_padding_mask,
            need_weights,
            attn_mask,
            use_separate_proj_weight,
            q_proj_weight,
            k_proj_weight,
            v_proj_weight,
            static_k,
            static_v,
            average_attn_weights,
            is_causal,
        )
    except MemoryError as error:
        make_room(error)
    return _multi_head_attention_forward(
        query,
        key,
        value,
        embed_dim_to_check,
        num_heads,
        in_proj_weight,
        in_proj_bias,
        bias_k,
        bias_v,
        add_zero_attn,
        dropout_p,
        out_proj_weight,
        out_proj_bias,
        training,
        key_padding_mask,
        need_weights,
        attn_mask,
        use_separate_proj_weight,
        q_proj_weight,
        k_proj_weight,
        v_proj_weight,
        static_k,
        static_v,
        average_attn_weights,
        is_causal,
    )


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
    if type(eps) is not float:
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
        if type(eps) is not float:
            eps = float(number(eps, "rms_norm").real)
    try:
        return _rms_norm(input, normalized_shape, weight, eps)
    except MemoryError as error:
        make_room(error)
    return _rms_norm(input, normalized_shape, weight, eps)


def normalize(
    input: Tensor,
    p: float = 2.0,
    dim: Dims = 1,
    eps: float = 1e-12,
    out: Tensor | None = None,
    *,
    axis: Dims | None = None,
) -> Tensor:
    """`input` over its p-norm along a dimension, or over `eps` if that is larger."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "normalize", "input"):
        return redirect(normalize, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, 1, "normalize")
    try:
        return input.div(cast(input.norm(p, dim, True).clamp_min_(eps), input.dtype), out=out)
    except MemoryError as error:
        make_room(error)
    return _normalize(input, p, dim, eps, out)


def lp_pool1d(
    input: Tensor,
    norm_type: float,
    kernel_size: Sizes,
    stride: Dims = None,
    ceil_mode: bool = False,
) -> Tensor:
    """The p-th root of the sum of p-th powers, in each window of signals."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "lp_pool1d", "input"):
        return redirect(lp_pool1d, locals())
    if type(norm_type) is not float:
        norm_type = float(number(norm_type, "lp_pool1d").real)
    try:
        return _lp_pool(1, input, norm_type, kernel_size, stride, ceil_mode)
    except MemoryError as error:
        make_room(error)
    return _lp_pool1d(input, norm_type, kernel_size, stride, ceil_mode)


def lp_pool2d(
    input: Tensor,
    norm_type: float,
    kernel_size: Sizes,
    stride: Dims = None,
    ceil_mode: bool = False,
) -> Tensor:
    """The p-th root of the sum of p-th powers, in each window of images."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "lp_pool2d", "input"):
        return redirect(lp_pool2d, locals())
    if type(norm_type) is not float:
        norm_type = float(number(norm_type, "lp_pool2d").real)
    try:
        return _lp_pool(2, input, norm_type, kernel_size, stride, ceil_mode)
    except MemoryError as error:
        make_room(error)
    return _lp_pool2d(input, norm_type, kernel_size, stride, ceil_mode)


def lp_pool3d(
    input: Tensor,
    norm_type: float,
    kernel_size: Sizes,
    stride: Dims = None,
    ceil_mode: bool = False,
) -> Tensor:
    """The p-th root of the sum of p-th powers, in each window of volumes."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "lp_pool3d", "input"):
        return redirect(lp_pool3d, locals())
    if type(norm_type) is not float:
        norm_type = float(number(norm_type, "lp_pool3d").real)
    try:
        return _lp_pool(3, input, norm_type, kernel_size, stride, ceil_mode)
    except MemoryError as error:
        make_room(error)
    return _lp_pool3d(input, norm_type, kernel_size, stride, ceil_mode)


def max_unpool1d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    output_size: Sequence[int] | None = None,
) -> Tensor:
    """Put the maxima of `max_pool1d` back at their indices, among zeros."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "max_unpool1d", "input"):
        return redirect(max_unpool1d, locals())
    if type(indices) not in PLAIN_TENSORS and takes_over(indices, "max_unpool1d", "indices"):
        return redirect(max_unpool1d, locals())
    if output_size is not None:
        output_size = integers(output_size, "max_unpool1d")
    try:
        return _max_unpool(1, input, indices, kernel_size, stride, padding, output_size)
    except MemoryError as error:
        make_room(error)
    return _max_unpool1d(input, indices, kernel_size, stride, padding, output_size)


def max_unpool2d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    output_size: Sequence[int] | None = None,
) -> Tensor:
    """Put the maxima of `max_pool2d` back at their indices, among zeros."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "max_unpool2d", "input"):
        return redirect(max_unpool2d, locals())
    if type(indices) not in PLAIN_TENSORS and takes_over(indices, "max_unpool2d", "indices"):
        return redirect(max_unpool2d, locals())
    if output_size is not None:
        output_size = integers(output_size, "max_unpool2d")
    try:
        return _max_unpool(2, input, indices, kernel_size, stride, padding, output_size)
    except MemoryError as error:
        make_room(error)
    return _max_unpool2d(input, indices, kernel_size, stride, padding, output_size)


def max_unpool3d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    output_size: Sequence[int] | None = None,
) -> Tensor:
    """Put the maxima of `max_pool3d` back at their indices, among zeros."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "max_unpool3d", "input"):
        return redirect(max_unpool3d, locals())
    if type(indices) not in PLAIN_TENSORS and takes_over(indices, "max_unpool3d", "indices"):
        return redirect(max_unpool3d, locals())
    if output_size is not None:
        output_size = integers(output_size, "max_unpool3d")
    try:
        return _max_unpool(3, input, indices, kernel_size, stride, padding, output_size)
    except MemoryError as error:
        make_room(error)
    return _max_unpool3d(input, indices, kernel_size, stride, padding, output_size)


def fractional_max_pool2d(
    input: Tensor,
    kernel_size: Sizes,
    output_size: Dims = None,
    output_ratio: float | Sequence[float] | None = None,
    return_indices: bool = False,
    _random_samples: Tensor | None = None,
) -> Any:
    """`max_pool2d`, with random strides that give an output of this size or ratio."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "fractional_max_pool2d", "input"):
        return redirect(fractional_max_pool2d, locals())
    if (
        _random_samples is not None
        and type(_random_samples) not in PLAIN_TENSORS
        and takes_over(_random_samples, "fractional_max_pool2d", "_random_samples")
    ):
        return redirect(fractional_max_pool2d, locals())
    try:
        return fractional_max_pool(
            2, input, kernel_size, output_size, output_ratio, return_indices, _random_samples
        )
    except MemoryError as error:
        make_room(error)
    return _fractional_max_pool2d(
        input, kernel_size, output_size, output_ratio, return_indices, _random_samples
    )


def fractional_max_pool3d(
    input: Tensor,
    kernel_size: Sizes,
    output_size: Dims = None,
    output_ratio: float | Sequence[float] | None = None,
    return_indices: bool = False,
    _random_samples: Tensor | None = None,
) -> Any:
    """`max_pool3d`, with random strides that give an output of this size or ratio."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "fractional_max_pool3d", "input"):
        return redirect(fractional_max_pool3d, locals())
    if (
        _random_samples is not None
        and type(_random_samples) not in PLAIN_TENSORS
        and takes_over(_random_samples, "fractional_max_pool3d", "_random_samples")
    ):
        return redirect(fractional_max_pool3d, locals())
    try:
        return fractional_max_pool(
            3, input, kernel_size, output_size, output_ratio, return_indices, _random_samples
        )
    except MemoryError as error:
        make_room(error)
    return _fractional_max_pool3d(
        input, kernel_size, output_size, output_ratio, return_indices, _random_samples
    )


def max_pool1d_with_indices(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> tuple[Tensor, Tensor]:
    """The maxima of `max_pool1d`, and their indices."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "max_pool1d_with_indices", "input"):
        return redirect(max_pool1d_with_indices, locals())
    try:
        return max_pool(
            "max_pool1d", 1, input, kernel_size, stride, padding, dilation, ceil_mode, True
        )
    except MemoryError as error:
        make_room(error)
    return _max_pool1d_with_indices(
        input, kernel_size, stride, padding, dilation, ceil_mode, return_indices
    )


def max_pool2d_with_indices(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> tuple[Tensor, Tensor]:
    """The maxima of `max_pool2d`, and their indices."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "max_pool2d_with_indices", "input"):
        return redirect(max_pool2d_with_indices, locals())
    try:
        return max_pool(
            "max_pool2d", 2, input, kernel_size, stride, padding, dilation, ceil_mode, True
        )
    except MemoryError as error:
        make_room(error)
    return _max_pool2d_with_indices(
        input, kernel_size, stride, padding, dilation, ceil_mode, return_indices
    )


def max_pool3d_with_indices(
    input: Tensor,
    kernel_size: Sizes,
    stride: Dims = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> tuple[Tensor, Tensor]:
    """The maxima of `max_pool3d`, and their indices."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "max_pool3d_with_indices", "input"):
        return redirect(max_pool3d_with_indices, locals())
    try:
        return max_pool(
            "max_pool3d", 3, input, kernel_size, stride, padding, dilation, ceil_mode, True
        )
    except MemoryError as error:
        make_room(error)
    return _max_pool3d_with_indices(
        input, kernel_size, stride, padding, dilation, ceil_mode, return_indices
    )


def adaptive_max_pool1d_with_indices(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> tuple[Tensor, Tensor]:
    """The maxima of `adaptive_max_pool1d`, and their indices."""
    if type(input) not in PLAIN_TENSORS and takes_over(
        input, "adaptive_max_pool1d_with_indices", "input"
    ):
        return redirect(adaptive_max_pool1d_with_indices, locals())
    try:
        return adaptive_max_pool("adaptive_max_pool1d", 1, input, output_size, True)
    except MemoryError as error:
        make_room(error)
    return _adaptive_max_pool1d_with_indices(input, output_size, return_indices)


def adaptive_max_pool2d_with_indices(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> tuple[Tensor, Tensor]:
    """The maxima of `adaptive_max_pool2d`, and their indices."""
    if type(input) not in PLAIN_TENSORS and takes_over(
        input, "adaptive_max_pool2d_with_indices", "input"
    ):
        return redirect(adaptive_max_pool2d_with_indices, locals())
    try:
        return adaptive_max_pool("adaptive_max_pool2d", 2, input, output_size, True)
    except MemoryError as error:
        make_room(error)
    return _adaptive_max_pool2d_with_indices(input, output_size, return_indices)


def adaptive_max_pool3d_with_indices(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> tuple[Tensor, Tensor]:
    """The maxima of `adaptive_max_pool3d`, and their indices."""
    if type(input) not in PLAIN_TENSORS and takes_over(
        input, "adaptive_max_pool3d_with_indices", "input"
    ):
        return redirect(adaptive_max_pool3d_with_indices, locals())
    try:
        return adaptive_max_pool("adaptive_max_pool3d", 3, input, output_size, True)
    except MemoryError as error:
        make_room(error)
    return _adaptive_max_pool3d_with_indices(input, output_size, return_indices)


def fractional_max_pool2d_with_indices(
    input: Tensor,
    kernel_size: Sizes,
    output_size: Dims = None,
    output_ratio: float | Sequence[float] | None = None,
    return_indices: bool = False,
    _random_samples: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    """The maxima of `fractional_max_pool2d`, and their indices."""
    if type(input) not in PLAIN_TENSORS and takes_over(
        input, "fractional_max_pool2d_with_indices", "input"
    ):
        return redirect(fractional_max_pool2d_with_indices, locals())
    if (
        _random_samples is not None
        and type(_random_samples) not in PLAIN_TENSORS
        and takes_over(_random_samples, "fractional_max_pool2d_with_indices", "_random_samples")
    ):
        return redirect(fractional_max_pool2d_with_indices, locals())
    try:
        return fractional_max_pool(
            2, input, kernel_size, output_size, output_ratio, True, _random_samples
        )
    except MemoryError as error:
        make_room(error)
    return _fractional_max_pool2d_with_indices(
        input, kernel_size, output_size, output_ratio, return_indices, _random_samples
    )


def fractional_max_pool3d_with_indices(
    input: Tensor,
    kernel_size: Sizes,
    output_size: Dims = None,
    output_ratio: float | Sequence[float] | None = None,
    return_indices: bool = False,
    _random_samples: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    """The maxima of `fractional_max_pool3d`, and their indices."""
    if type(input) not in PLAIN_TENSORS and takes_over(
        input, "fractional_max_pool3d_with_indices", "input"
    ):
        return redirect(fractional_max_pool3d_with_indices, locals())
    if (
        _random_samples is not None
        and type(_random_samples) not in PLAIN_TENSORS
        and takes_over(_random_samples, "fractional_max_pool3d_with_indices", "_random_samples")
    ):
        return redirect(fractional_max_pool3d_with_indices, locals())
    try:
        return fractional_max_pool(
            3, input, kernel_size, output_size, output_ratio, True, _random_samples
        )
    except MemoryError as error:
        make_room(error)
    return _fractional_max_pool3d_with_indices(
        input, kernel_size, output_size, output_ratio, return_indices, _random_samples
    )


def softmax(
    input: Tensor,
    dim: int | None = None,
    _stacklevel: object = 3,
    dtype: DType | None = None,
    axis: int | None = None,
) -> Tensor:
    """`exp(input)`, scaled to sum to 1 along a dimension."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "softmax", "input"):
        return redirect(softmax, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "softmax")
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
    input: Tensor,
    dim: int | None = None,
    _stacklevel: object = 3,
    dtype: DType | None = None,
    axis: int | None = None,
) -> Tensor:
    """The logarithm of `softmax`, without its underflow."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "log_softmax", "input"):
        return redirect(log_softmax, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "log_softmax")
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


def softmin(
    input: Tensor,
    dim: int | None = None,
    _stacklevel: object = 3,
    dtype: DType | None = None,
    axis: int | None = None,
) -> Tensor:
    """`softmax(-input)`."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "softmin", "input"):
        return redirect(softmin, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, None, "softmin")
    if dim is not None:
        if type(dim) is not int:
            dim = integer(dim, "softmin")
    if dtype is not None:
        dtype = as_dtype(dtype, "softmin")
    try:
        return input.neg().softmax(_implicit_dim("softmin", input) if dim is None else dim, dtype)
    except MemoryError as error:
        make_room(error)
    return _softmin(input, dim, _stacklevel, dtype)


def gumbel_softmax(
    logits: Tensor,
    tau: float = 1,
    hard: bool = False,
    eps: float = 1e-10,
    dim: int = -1,
    *,
    axis: int | None = None,
) -> Tensor:
    """A soft draw of a class at the temperature `tau`, or if `hard` a one-hot one."""
    if type(logits) not in PLAIN_TENSORS and takes_over(logits, "gumbel_softmax", "logits"):
        return redirect(gumbel_softmax, locals())
    if axis is not None:
        dim = by_numpy_name(axis, dim, -1, "gumbel_softmax")
    if type(tau) is not float:
        tau = float(number(tau, "gumbel_softmax").real)
    if type(eps) is not float:
        eps = float(number(eps, "gumbel_softmax").real)
    if type(dim) is not int:
        dim = integer(dim, "gumbel_softmax")
    try:
        return _gumbel_softmax(logits, tau, hard, eps, dim)
    except MemoryError as error:
        make_room(error)
    return _gumbel_softmax(logits, tau, hard, eps, dim)


def conv_tbc(input: Tensor, weight: Tensor, bias: Tensor, pad: int = 0) -> Tensor:
    """`conv1d` of time x batch x channels, by filters of time x inputs x outputs."""
    if type(input) not in PLAIN_TENSORS and takes_over(input, "conv_tbc", "input"):
        return redirect(conv_tbc, locals())
    if type(weight) not in PLAIN_TENSORS and takes_over(weight, "conv_tbc", "weight"):
        return redirect(conv_tbc, locals())
    if type(bias) not in PLAIN_TENSORS and takes_over(bias, "conv_tbc", "bias"):
        return redirect(conv_tbc, locals())
    if type(pad) is not int:
        pad = integer(pad, "conv_tbc")
    try:
        return _conv_tbc(input, weight, bias, pad)
    except MemoryError as error:
        make_room(error)
    return _conv_tbc(input, weight, bias, pad)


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
    "adaptive_max_pool1d_with_indices",
    "adaptive_max_pool2d",
    "adaptive_max_pool2d_with_indices",
    "adaptive_max_pool3d",
    "adaptive_max_pool3d_with_indices",
    "affine_grid",
    "alpha_dropout",
    "avg_pool1d",
    "avg_pool2d",
    "avg_pool3d",
    "batch_norm",
    "bilinear",
    "binary_cross_entropy",
    "binary_cross_entropy_with_logits",
    "celu",
    "celu_",
    "channel_shuffle",
    "conv_tbc",
    "cosine_embedding_loss",
    "cosine_similarity",
    "cross_entropy",
    "ctc_loss",
    "dropout",
    "dropout1d",
    "dropout2d",
    "dropout3d",
    "elu",
    "elu_",
    "embedding",
    "embedding_bag",
    "feature_alpha_dropout",
    "fold",
    "fractional_max_pool2d",
    "fractional_max_pool2d_with_indices",
    "fractional_max_pool3d",
    "fractional_max_pool3d_with_indices",
    "gaussian_nll_loss",
    "gelu",
    "glu",
    "grid_sample",
    "group_norm",
    "grouped_mm",
    "gumbel_softmax",
    "hardshrink",
    "hardsigmoid",
    "hardswish",
    "hardtanh",
    "hardtanh_",
    "hinge_embedding_loss",
    "huber_loss",
    "instance_norm",
    "interpolate",
    "kl_div",
    "l1_loss",
    "layer_norm",
    "leaky_relu",
    "leaky_relu_",
    "linear",
    "linear_cross_entropy",
    "local_response_norm",
    "log_softmax",
    "logsigmoid",
    "lp_pool1d",
    "lp_pool2d",
    "lp_pool3d",
    "margin_ranking_loss",
    "max_pool1d",
    "max_pool1d_with_indices",
    "max_pool2d",
    "max_pool2d_with_indices",
    "max_pool3d",
    "max_pool3d_with_indices",
    "max_unpool1d",
    "max_unpool2d",
    "max_unpool3d",
    "mish",
    "mse_loss",
    "multi_head_attention_forward",
    "multi_margin_loss",
    "multilabel_margin_loss",
    "multilabel_soft_margin_loss",
    "native_channel_shuffle",
    "nll_loss",
    "normalize",
    "one_hot",
    "pad",
    "pairwise_distance",
    "pdist",
    "pixel_shuffle",
    "pixel_unshuffle",
    "poisson_nll_loss",
    "prelu",
    "relu",
    "relu6",
    "rms_norm",
    "rrelu",
    "rrelu_",
    "scaled_dot_product_attention",
    "selu",
    "selu_",
    "sigmoid",
    "silu",
    "smooth_l1_loss",
    "soft_margin_loss",
    "softmax",
    "softmin",
    "softplus",
    "softshrink",
    "softsign",
    "tanh",
    "tanhshrink",
    "threshold",
    "threshold_",
    "triplet_margin_loss",
    "triplet_margin_with_distance_loss",
    "unfold",
    "upsample",
    "upsample_bilinear",
    "upsample_nearest",
]
