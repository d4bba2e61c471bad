"""The functions of `nn.functional` that PyTorch also has at its top level, with other arguments.

There a reduction is a number, and `cudnn_enabled` chooses a library that is not used here.
"""

from collections.abc import Sequence

from ..._core.arguments import Ints
from ..._core.numbers import Number
from ..._tensor.tensor import Tensor
from ..arguments import Real, Sizes
from ..declaration import function
from .activations import selu
from .channel_norms import batch_norm, group_norm, instance_norm
from .convolution import conv1d, convolve
from .ctc import ctc_loss
from .dropout import alpha_dropout, drop, feature_alpha_dropout
from .embeddings import embedding
from .loss_terms import numbered_reduction
from .losses import binary_cross_entropy_with_logits, kl_div, poisson_nll_loss
from .margin_losses import (
    cosine_embedding_loss,
    hinge_embedding_loss,
    margin_ranking_loss,
    triplet_margin_loss,
)
from .normalisation import layer_norm, rms_norm
from .padding import pad as pad_ends
from .pooling import adaptive_max_pool1d


@function(name="selu")
def top_selu(input: Tensor) -> Tensor:
    """`nn.functional.selu`."""
    return selu(input)


@function(name="dropout")
def top_dropout(input: Tensor, p: Real, train: bool) -> Tensor:
    """`nn.functional.dropout`."""
    return drop("dropout", input, p, train, False)


@function(name="dropout_")
def top_dropout_(input: Tensor, p: Real, train: bool) -> Tensor:
    """`dropout`, in place."""
    return drop("dropout_", input, p, train, True)


@function
def feature_dropout(input: Tensor, p: Real, train: bool) -> Tensor:
    """`dropout` of whole channels of a batch."""
    return drop("feature_dropout", input, p, train, False, 2)


@function
def feature_dropout_(input: Tensor, p: Real, train: bool) -> Tensor:
    """`feature_dropout`, in place."""
    return drop("feature_dropout_", input, p, train, True, 2)


@function(name="alpha_dropout")
def top_alpha_dropout(input: Tensor, p: Real, train: bool) -> Tensor:
    """`nn.functional.alpha_dropout`."""
    return alpha_dropout(input, p, train)


@function
def alpha_dropout_(input: Tensor, p: Real, train: bool) -> Tensor:
    """`alpha_dropout`, in place."""
    return alpha_dropout(input, p, train, True)


@function(name="feature_alpha_dropout")
def top_feature_alpha_dropout(input: Tensor, p: Real, train: bool) -> Tensor:
    """`nn.functional.feature_alpha_dropout`."""
    return feature_alpha_dropout(input, p, train)


@function
def feature_alpha_dropout_(input: Tensor, p: Real, train: bool) -> Tensor:
    """`feature_alpha_dropout`, in place."""
    return feature_alpha_dropout(input, p, train, True)


@function(name="batch_norm")
def top_batch_norm(
    input: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    training: bool,
    momentum: Real,
    eps: Real,
    cudnn_enabled: bool,
) -> Tensor:
    """`nn.functional.batch_norm`, with the weight and the bias first."""
    return batch_norm(input, running_mean, running_var, weight, bias, training, momentum, eps)


@function(name="instance_norm")
def top_instance_norm(
    input: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    use_input_stats: bool,
    momentum: Real,
    eps: Real,
    cudnn_enabled: bool,
) -> Tensor:
    """`nn.functional.instance_norm`, with the weight and the bias first."""
    return instance_norm(
        input, running_mean, running_var, weight, bias, use_input_stats, momentum, eps
    )


@function(name="group_norm")
def top_group_norm(
    input: Tensor,
    num_groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: Real = 1e-05,
    cudnn_enabled: bool = True,
) -> Tensor:
    """`nn.functional.group_norm`."""
    return group_norm(input, num_groups, weight, bias, eps)


@function(name="layer_norm")
def top_layer_norm(
    input: Tensor,
    normalized_shape: Ints,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: Real = 1e-05,
    cudnn_enable: bool = True,
) -> Tensor:
    """`nn.functional.layer_norm`."""
    return layer_norm(input, normalized_shape, weight, bias, eps)


function(rms_norm)


@function(name="embedding")
def top_embedding(
    weight: Tensor,
    indices: Tensor,
    padding_idx: int = -1,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """The rows of `weight` that `indices` names. The other arguments concern only gradients."""
    return embedding(indices, weight)


@function
def convolution(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Ints,
    padding: Ints,
    dilation: Ints,
    transposed: bool,
    output_padding: Ints,
    groups: int,
) -> Tensor:
    """A convolution of a batch, or its transpose, in as many dimensions as the filters have."""
    if input.ndim != weight.ndim or weight.ndim not in (3, 4, 5):
        raise RuntimeError(
            "convolution(): the input and the weight must both have 3, 4 or 5 dimensions, "
            f"got {list(input.shape)} and {list(weight.shape)}"
        )
    options = stride, padding, dilation, groups, output_padding if transposed else None
    return convolve("convolution", weight.ndim - 2, input, weight, bias, *options)


@function
@function(namespace="nn.functional")
def conv_tbc(input: Tensor, weight: Tensor, bias: Tensor, pad: int = 0) -> Tensor:
    """`conv1d` of time x batch x channels, by filters of time x inputs x outputs."""
    signals, filters = input.permute(1, 2, 0), weight.permute(2, 1, 0)
    return conv1d(signals, filters, bias, 1, pad).permute(2, 0, 1).contiguous()


@function
def constant_pad_nd(input: Tensor, pad: Ints, value: Number = 0) -> Tensor:
    """`nn.functional.pad` with a constant."""
    return pad_ends(input, pad, "constant", value)


@function(name="adaptive_max_pool1d")
def top_adaptive_max_pool1d(input: Tensor, output_size: Sizes) -> tuple[Tensor, Tensor]:
    """The maxima of `nn.functional.adaptive_max_pool1d`, and their indices."""
    return adaptive_max_pool1d(input, output_size, True)


@function(name="binary_cross_entropy_with_logits")
def top_binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    pos_weight: Tensor | None = None,
    reduction: int = 1,
) -> Tensor:
    """`nn.functional.binary_cross_entropy_with_logits`, with a numbered reduction."""
    how = numbered_reduction("binary_cross_entropy_with_logits", reduction)
    return binary_cross_entropy_with_logits(input, target, weight, None, None, how, pos_weight)


@function(name="kl_div")
def top_kl_div(
    input: Tensor, target: Tensor, reduction: int = 1, *, log_target: bool = False
) -> Tensor:
    """`nn.functional.kl_div`, with a numbered reduction."""
    return kl_div(input, target, None, None, numbered_reduction("kl_div", reduction), log_target)


@function(name="poisson_nll_loss")
def top_poisson_nll_loss(
    input: Tensor, target: Tensor, log_input: bool, full: bool, eps: Real, reduction: int
) -> Tensor:
    """`nn.functional.poisson_nll_loss`, with a numbered reduction."""
    how = numbered_reduction("poisson_nll_loss", reduction)
    return poisson_nll_loss(input, target, log_input, full, eps=eps, reduction=how)


@function(name="ctc_loss")
def top_ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Tensor | Sequence[int],
    target_lengths: Tensor | Sequence[int],
    blank: int = 0,
    reduction: int = 1,
    zero_infinity: bool = False,
) -> Tensor:
    """`nn.functional.ctc_loss`, with a numbered reduction."""
    how = numbered_reduction("ctc_loss", reduction)
    return ctc_loss(log_probs, targets, input_lengths, target_lengths, blank, how, zero_infinity)


@function(name="cosine_embedding_loss")
def top_cosine_embedding_loss(
    input1: Tensor, input2: Tensor, target: Tensor, margin: Real = 0.0, reduction: int = 1
) -> Tensor:
    """`nn.functional.cosine_embedding_loss`, with a numbered reduction."""
    how = numbered_reduction("cosine_embedding_loss", reduction)
    return cosine_embedding_loss(input1, input2, target, margin, reduction=how)


@function(name="hinge_embedding_loss")
def top_hinge_embedding_loss(
    input: Tensor, target: Tensor, margin: Real = 1.0, reduction: int = 1
) -> Tensor:
    """`nn.functional.hinge_embedding_loss`, with a numbered reduction."""
    how = numbered_reduction("hinge_embedding_loss", reduction)
    return hinge_embedding_loss(input, target, margin, reduction=how)


@function(name="margin_ranking_loss")
def top_margin_ranking_loss(
    input1: Tensor, input2: Tensor, target: Tensor, margin: Real = 0.0, reduction: int = 1
) -> Tensor:
    """`nn.functional.margin_ranking_loss`, with a numbered reduction."""
    how = numbered_reduction("margin_ranking_loss", reduction)
    return margin_ranking_loss(input1, input2, target, margin, reduction=how)


@function(name="triplet_margin_loss")
def top_triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: Real = 1.0,
    p: Real = 2,
    eps: Real = 1e-06,
    swap: bool = False,
    reduction: int = 1,
) -> Tensor:
    """`nn.functional.triplet_margin_loss`, with a numbered reduction."""
    how = numbered_reduction("triplet_margin_loss", reduction)
    return triplet_margin_loss(anchor, positive, negative, margin, p, eps, swap, reduction=how)
