"""Losses on probabilities, with which a model's output is scored."""

import math

from ..._core import dtypes
from ..._core.arguments import Ints
from ..._core.promotion import promote_types
from ..._core.tensor_types import same_dtype
from ..._dispatch.copying import cast
from ..._dispatch.masks import all_nonzero
from ..._tensor.tensor import Tensor
from ..arguments import Real
from ..declaration import function
from ..indexing.bounds import all_below
from .activations import logsigmoid
from .layers import linear
from .loss_terms import check_floats, combine_losses, promoted, reduction_of, widened


@function(namespace="nn.functional")
def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
    label_smoothing: Real = 0.0,
) -> Tensor:
    """The loss between `softmax(input)` over dimension 1, and classes or their probabilities."""
    name = "cross_entropy"
    how = reduction_of(name, size_average, reduce, reduction)
    check_floats(name, input)
    if not 0 <= label_smoothing <= 1:
        raise RuntimeError(f"{name}(): label_smoothing must be from 0 to 1, got {label_smoothing}")
    dim = int(input.ndim > 1)
    log_probs = _classes_last(name, input.log_softmax(dim), weight)
    if target.shape != input.shape:
        return _cost_of_classes(name, log_probs, target, weight, ignore_index, how, label_smoothing)
    check_floats(name, target)
    if ignore_index >= 0:
        raise RuntimeError(f"{name}(): ignore_index needs classes as targets, not probabilities")
    wanted = cast(target, input.dtype).movedim(dim, -1)
    wanted = wanted * (1 - label_smoothing) + label_smoothing / max(input.size(dim), 1)
    return combine_losses((_costs(log_probs, weight) * wanted).sum(-1), how)


@function(namespace="nn.functional")
def linear_cross_entropy(
    input: Tensor,
    linear_weight: Tensor,
    target: Tensor,
    *,
    linear_bias: Tensor | None = None,
    weight: Tensor | None = None,
    reduction: str = "mean",
    ignore_index: int | None = None,
    label_smoothing: Real = 0.0,
    options: object = None,
) -> Tensor:
    """`cross_entropy` of a linear layer's output. `options` concerns only training's memory."""
    name, outputs = "linear_cross_entropy", linear_weight.shape[:-1]
    if input.ndim not in (1, 2) or not outputs or (input.ndim == 1 and len(outputs) > 1):
        raise RuntimeError(
            f"{name}(): expected a vector or a batch of them, and a weight whose first dimension "
            f"is the classes; got {list(input.shape)} and {list(linear_weight.shape)}"
        )
    if linear_bias is not None and linear_bias.shape != outputs:
        raise RuntimeError(f"{name}(): expected a bias of {outputs}, got {linear_bias.shape}")
    if ignore_index is not None and target.is_floating_point():
        raise RuntimeError(f"{name}(): ignore_index needs classes as targets, not probabilities")
    bias = None if linear_bias is None else linear_bias.flatten()
    logits = linear(input, linear_weight.flatten(0, -2), bias).unflatten(-1, outputs)
    ignored = -100 if ignore_index is None else ignore_index
    return cross_entropy(logits, target, weight, None, ignored, None, reduction, label_smoothing)


@function(namespace="nn.functional")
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
    how = reduction_of("nll_loss", size_average, reduce, reduction)
    check_floats("nll_loss", input)
    if weight is not None:
        same_dtype("nll_loss", input._type, weight._type)
    log_probs = _classes_last("nll_loss", input, weight)
    return _cost_of_classes("nll_loss", log_probs, target, weight, ignore_index, how)


def _classes_last(name: str, log_probs: Tensor, weight: Tensor | None) -> Tensor:
    if not log_probs.ndim:
        raise ValueError(f"{name}(): the input must have a dimension of classes")
    moved = log_probs.movedim(int(log_probs.ndim > 1), -1)
    if weight is not None and weight.shape != moved.shape[-1:]:
        raise RuntimeError(f"{name}(): expected {moved.shape[-1]} weights, got {weight.shape}")
    return moved


def _costs(log_probs: Tensor, weight: Tensor | None) -> Tensor:
    """The loss for each class if it were the right one."""
    costs = log_probs.neg()
    return costs if weight is None else costs.mul_(cast(weight, costs.dtype))


def _cost_of_classes(
    name: str,
    log_probs: Tensor,
    target: Tensor,
    weight: Tensor | None,
    ignore_index: int,
    how: str,
    smoothing: float = 0.0,
) -> Tensor:
    *places, classes = log_probs.shape
    if not places and target.shape == (1,):
        target = target[0]
    if list(target.shape) != places:
        error = ValueError if target.shape[:1] != log_probs.shape[:1] else RuntimeError
        raise error(f"{name}(): expected a target of the shape {places}, got {list(target.shape)}")
    if target.dtype not in (dtypes.int64, dtypes.uint8):
        raise RuntimeError(f"{name}(): classes must be int64 or uint8, got {target.dtype}")
    ignored = target.long() == ignore_index
    index = target.long().masked_fill(ignored, 0)
    if not all_below(index, classes):
        raise IndexError(f"{name}(): a target is out of bounds for {classes} classes")
    picked_weights = None if weight is None else weight.take(index)
    losses = _costs(log_probs.gather(-1, index.unsqueeze(-1)).squeeze(-1), picked_weights)
    if smoothing:
        losses = losses * (1 - smoothing) + _costs(log_probs, weight).mean(-1) * smoothing
    losses.masked_fill_(ignored, 0)
    if how != "mean":
        return combine_losses(losses, how)
    fine = losses.dtype._opmath  # a count, or a sum, may be too large for 16 bits
    shares = ~ignored if picked_weights is None else picked_weights.masked_fill(ignored, 0)
    return cast(losses.sum(dtype=fine) / shares.sum(dtype=fine), losses.dtype)


@function(namespace="nn.functional")
def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The cross-entropy of two tensors of probabilities. No logarithm counts as below -100."""
    name = "binary_cross_entropy"
    if input.shape != target.shape:
        raise ValueError(f"{name}(): the target's shape {target.shape} is not {input.shape}")
    how = reduction_of(name, size_average, reduce, reduction)
    check_floats(name, input, target)
    of, (given, wanted) = widened(name, input, target)
    if not all(all_nonzero((each >= 0) & (each <= 1)) for each in (given, wanted)):
        raise RuntimeError(f"{name}(): all elements of input and target should be between 0 and 1")
    log_true, log_false = given.log().clamp_min_(-100), given.neg().log1p_().clamp_min_(-100)
    losses = (wanted - 1).mul_(log_false).sub_(wanted * log_true)
    if weight is not None:
        losses.mul_(cast(weight, losses.dtype))
    return cast(combine_losses(losses, how), of)


@function(namespace="nn.functional")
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
    name = "binary_cross_entropy_with_logits"
    if input.shape != target.shape:
        raise ValueError(f"{name}(): the target's shape {target.shape} is not {input.shape}")
    how = reduction_of(name, size_average, reduce, reduction)
    check_floats(name, input, target)
    of = promote_types(input.dtype, target.dtype)
    logits, wanted = cast(input, of), cast(target, of)
    logs = logsigmoid(logits)
    if pos_weight is not None:
        logs.mul_((cast(pos_weight, of) - 1) * wanted + 1)
    losses = (1 - wanted).mul_(logits).sub_(logs)
    if weight is not None:
        losses.mul_(cast(weight, of))
    return cast(combine_losses(losses, how), target.dtype)


@function(namespace="nn.functional")
def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    log_target: bool = False,
) -> Tensor:
    """The Kullback-Leibler terms, for log-probabilities. `"batchmean"` is the mean row's sum."""
    by_row = reduction == "batchmean"
    how = reduction_of("kl_div", size_average, reduce, "sum" if by_row else reduction)
    check_floats("kl_div", input, target)
    of, (logs, wanted) = widened("kl_div", input, target)
    losses = wanted.exp() * (wanted - logs) if log_target else wanted.xlogy(wanted) - wanted * logs
    total = combine_losses(losses, how)
    return cast(total / len(input) if by_row and input.ndim else total, of)


@function(namespace="nn.functional")
def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: bool = True,
    full: bool = False,
    size_average: bool | None = None,
    eps: Real = 1e-08,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """Minus the log-likelihood of counts, at rates or their logarithms.

    `full` adds Stirling's approximation of the term that depends on the counts alone.
    """
    how = reduction_of("poisson_nll_loss", size_average, reduce, reduction)
    given, counts = promoted("poisson_nll_loss", input, target)
    rates, log_rates = (given.exp(), given) if log_input else (given, (given + eps).log_())
    losses = rates - counts * log_rates
    if full:
        stirling = counts * counts.log() - counts + (counts * math.tau).log_() * 0.5
        losses += stirling.masked_fill_(counts <= 1, 0)
    return combine_losses(losses, how)


def _variances(var: Tensor, shape: Ints) -> Tensor:
    """The variances, in a shape that broadcasts to the means'."""
    if var.shape != shape and var.shape == shape[:-1]:
        return var.unsqueeze(-1)
    shared = [size for size, wanted in zip(var.shape, shape) if size != wanted]
    if var.ndim != len(shape) or shared not in ([], [1]):
        raise ValueError(
            f"gaussian_nll_loss(): var is of incorrect size: expected {list(shape)}, or that with "
            f"one size of 1 or without its last; got {list(var.shape)}"
        )
    return var


@function(namespace="nn.functional")
def gaussian_nll_loss(
    input: Tensor,
    target: Tensor,
    var: Tensor | float,
    full: bool = False,
    eps: Real = 1e-06,
    reduction: str = "mean",
) -> Tensor:
    """Minus the log-likelihood of `target`, for means `input` and variances of at least `eps`."""
    name = "gaussian_nll_loss"
    how = reduction_of(name, None, None, reduction)
    var = _variances(var, input.shape) if isinstance(var, Tensor) else input.new_full((), var)
    means, seen, var = promoted(name, input, target, var)
    if not all_nonzero(~(var < 0)):
        raise ValueError(f"{name}(): var has negative entries")
    var = var.clamp_min(eps)
    losses = ((means - seen).square_() / var + var.log()).mul_(0.5)
    return combine_losses(losses.add_(math.log(math.tau) / 2) if full else losses, how)
