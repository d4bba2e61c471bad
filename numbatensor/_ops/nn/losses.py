"""Losses on probabilities, with which a model's output is scored."""

from ..._core import dtypes
from ..._core.promotion import promote_types
from ..._dispatch.copying import cast
from ..._primitives.errors import refuse_float8
from ..._tensor.tensor import Tensor
from ..arguments import Real
from ..declaration import function
from .activations import logsigmoid
from .distances import combine_losses, reduction_of


def _check_floats(name: str, *tensors: Tensor) -> None:
    for each in tensors:
        refuse_float8(name, each.dtype)
        if not each.dtype.is_floating_point:
            raise RuntimeError(f"{name}(): expected floating-point tensors, got {each.dtype}")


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
    name, dim = "cross_entropy", int(input.ndim > 1)
    how = reduction_of(name, size_average, reduce, reduction)
    _check_floats(name, input)
    if not 0 <= label_smoothing <= 1:
        raise RuntimeError(f"{name}(): label_smoothing must be from 0 to 1, got {label_smoothing}")
    classes, costs = input.size(dim), input.log_softmax(dim).neg_().movedim(dim, -1)
    if weight is not None:
        if weight.shape != (classes,):
            raise RuntimeError(f"{name}(): expected {classes} weights, got {weight.shape}")
        weight = cast(weight, input.dtype)
        costs.mul_(weight)
    if target.shape == input.shape:
        _check_floats(name, target)
        wanted = cast(target, input.dtype).movedim(dim, -1)
        wanted = wanted * (1 - label_smoothing) + label_smoothing / max(classes, 1)
        return combine_losses((costs * wanted).sum(-1), how)
    if input.ndim == 1 and target.shape == (1,):
        target = target[0]
    if target.shape != costs.shape[:-1]:
        error = ValueError if target.shape[:1] != input.shape[:1] else RuntimeError
        raise error(f"{name}(): a target of {target.shape} does not fit an input of {input.shape}")
    if target.dtype not in (dtypes.int64, dtypes.uint8):
        raise RuntimeError(f"{name}(): classes must be int64 or uint8, got {target.dtype}")
    ignored = target.long() == ignore_index
    index = target.long().masked_fill(ignored, 0)
    if ((index < 0) | (index >= classes)).any():
        raise IndexError(f"{name}(): a target is out of bounds for {classes} classes")
    losses = costs.gather(-1, index.unsqueeze(-1)).squeeze(-1)
    if label_smoothing:
        losses = losses * (1 - label_smoothing) + costs.mean(-1) * label_smoothing
    losses.masked_fill_(ignored, 0)
    if how != "mean":
        return combine_losses(losses, how)
    fine = input.dtype._opmath  # a count, or a sum, may be too large for 16 bits
    shares = ~ignored if weight is None else weight[index].masked_fill(ignored, 0)
    return cast(losses.sum(dtype=fine) / shares.sum(dtype=fine), input.dtype)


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
    _check_floats(name, input, target)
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
    _check_floats("kl_div", input, target)
    of = promote_types(input.dtype, target.dtype)
    logs, wanted = cast(input, of._opmath), cast(target, of._opmath)
    losses = wanted.exp() * (wanted - logs) if log_target else wanted.xlogy(wanted) - wanted * logs
    total = combine_losses(losses, how)
    return cast(total / len(input) if by_row and input.ndim else total, of)
