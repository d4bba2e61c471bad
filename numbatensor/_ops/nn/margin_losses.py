"""Losses that ask for one score to exceed another by a margin."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..._core import dtypes
from ..._dispatch.copying import cast
from ..._tensor.tensor import Tensor
from ..arguments import Real
from ..declaration import function
from ..indexing.bounds import all_below
from .activations import logsigmoid
from .distances import pairwise_distance
from .loss_terms import check_floats, combine_losses, promoted, reduction_of, widened

_COSINE_EPS = 1e-12
"""It is added to each squared norm, so that a vector of zeros has a cosine of 0."""


def _require_equal_ranks(name: str, *tensors: Tensor) -> None:
    if len({each.ndim for each in tensors}) > 1:
        shapes = [list(each.shape) for each in tensors]
        raise RuntimeError(f"{name}(): expected equal numbers of dimensions, got {shapes}")


@function(namespace="nn.functional")
def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: Real = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """`relu(margin - target * (input1 - input2))`, where a target is 1 or -1."""
    name = "margin_ranking_loss"
    how = reduction_of(name, size_average, reduce, reduction)
    _require_equal_ranks(name, input1, input2, target)
    return combine_losses((target * (input2 - input1) + margin).relu_(), how)


@function(namespace="nn.functional")
def hinge_embedding_loss(
    input: Tensor,
    target: Tensor,
    margin: Real = 1.0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """A distance where its target is 1, and where that is -1 what it lacks of the margin."""
    how = reduction_of("hinge_embedding_loss", size_average, reduce, reduction)
    (distances,) = promoted("hinge_embedding_loss", input)
    losses = distances.where(target != -1, 0) + (margin - distances).relu_().where(target != 1, 0)
    return combine_losses(losses, how)


@function(namespace="nn.functional")
def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: Real = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """`1 - cosine` of two vectors whose target is 1, and `relu(cosine - margin)` if it is -1."""
    name = "cosine_embedding_loss"
    how = reduction_of(name, size_average, reduce, reduction)
    if target.ndim > 1 or not input1.ndim == input2.ndim == target.ndim + 1:
        shapes = [list(each.shape) for each in (input1, input2, target)]
        raise RuntimeError(f"{name}(): expected two vectors and a target, or batches; got {shapes}")
    of, (a, b) = widened(name, input1, input2)
    squares = (a.square().sum(-1) + _COSINE_EPS) * (b.square().sum(-1) + _COSINE_EPS)
    cosines = (a * b).sum(-1) / squares.sqrt_()
    losses = (1 - cosines).where(target == 1, (cosines - margin).relu_().where(target == -1, 0))
    return cast(combine_losses(losses, how), of)


@function(namespace="nn.functional")
def soft_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """`log(1 + exp(-target * input))`, where a target is 1 or -1."""
    how = reduction_of("soft_margin_loss", size_average, reduce, reduction)
    check_floats("soft_margin_loss", input)
    _, (scores, signs) = widened("soft_margin_loss", input, target.expand_as(input))
    return cast(combine_losses(logsigmoid(scores * signs).neg_(), how), input.dtype)


@function(namespace="nn.functional")
def multilabel_soft_margin_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The binary cross-entropy of `sigmoid(input)`, averaged over the last dimension's classes."""
    name = "multilabel_soft_margin_loss"
    how = reduction_of(name, size_average, reduce, reduction)
    scores, wanted = promoted(name, input, target)
    terms = (wanted - 1) * logsigmoid(-scores) - wanted * logsigmoid(scores)
    if weight is not None:
        terms = terms * cast(weight, terms.dtype)
    return combine_losses(terms.sum(-1) / scores.size(-1), how)


def _rows_of_scores(name: str, input: Tensor, target: Tensor) -> Tensor:
    """The scores as a matrix, with a row for each sample, in the dtype for computing."""
    check_floats(name, input)
    if input.ndim > 2 or input.shape[-1:] == (0,) or target.dtype is not dtypes.int64:
        raise RuntimeError(
            f"{name}(): expected a vector or matrix with a class or more, and int64 targets; "
            f"got {list(input.shape)} and {target.dtype}"
        )
    rows = input if input.ndim == 2 else input.reshape(1, -1)
    return cast(rows, input.dtype._opmath)


@function(namespace="nn.functional")
def multi_margin_loss(
    input: Tensor,
    target: Tensor,
    p: int = 1,
    margin: Real = 1.0,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """What the right class's lead over each other lacks of the margin, to the power 1 or 2."""
    name = "multi_margin_loss"
    how = reduction_of(name, size_average, reduce, reduction)
    if p not in (1, 2):
        raise ValueError(f"{name}(): p must be 1 or 2, got {p}")
    if weight is not None and weight.ndim != 1:
        raise ValueError(f"{name}(): weight must be one-dimensional, got {list(weight.shape)}")
    scores = _rows_of_scores(name, input, target)
    samples, classes = scores.shape
    if target.ndim > 1 or target.numel() != samples or not all_below(target, classes):
        raise RuntimeError(f"{name}(): expected {samples} targets from 0 to {classes - 1}")
    index = target.reshape(samples, 1)
    terms = (margin - scores.gather(1, index) + scores).relu_().pow_(p).scatter_(1, index, 0)
    if weight is not None:
        if len(weight) != classes:
            raise RuntimeError(f"{name}(): expected {classes} weights, got {len(weight)}")
        terms.mul_(cast(weight, terms.dtype).take(index))
    return cast(combine_losses(terms.mean(1).view(target.shape), how), input.dtype)


@function(namespace="nn.functional")
def multilabel_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """`multi_margin_loss` for several right classes, which each row of `target` lists until -1."""
    name = "multilabel_margin_loss"
    how = reduction_of(name, size_average, reduce, reduction)
    scores = _rows_of_scores(name, input, target)
    classes = scores.shape[1]
    is_one_row = max(input.ndim, target.ndim) < 2 and target.numel() == classes
    fits = is_one_row or target.shape == input.shape
    if not fits or not all_below(target + 1, classes + 1):
        raise RuntimeError(
            f"{name}(): expected targets of the shape {list(input.shape)}, from -1 to {classes - 1}"
        )
    listed = target.reshape(scores.shape)
    has_ended = (listed < 0).cumsum(1) > 0
    index = listed.masked_fill(has_ended, 0)
    is_right = index.new_zeros(index.shape).scatter_add_(1, index, (~has_ended).long()) > 0
    terms = (1 - scores.gather(1, index)[:, :, None] + scores[:, None]).relu_()
    terms.masked_fill_(has_ended[:, :, None] | is_right[:, None], 0)
    losses = terms.sum((1, 2)).div_(classes).view(input.shape[:-1])
    return cast(combine_losses(losses, how), input.dtype)


@function(namespace="nn.functional")
def triplet_margin_with_distance_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    *,
    distance_function: Callable[..., Any] | None = None,
    margin: Real = 1.0,
    swap: bool = False,
    reduction: str = "mean",
) -> Tensor:
    """`relu(margin + d(anchor, positive) - d(anchor, negative))`, by default for Euclidean d.

    With `swap`, the negative's distance from the positive counts instead, where that is less.
    """
    name = "triplet_margin_loss"
    how = reduction_of(name, None, None, reduction)
    if margin <= 0:
        raise ValueError(f"{name}(): margin must be greater than 0, got {margin}")
    _require_equal_ranks(name, anchor, positive, negative)
    distance = pairwise_distance if distance_function is None else distance_function
    near, far = distance(anchor, positive), distance(anchor, negative)
    if swap:
        far = far.minimum(distance(positive, negative))
    return combine_losses((margin + near - far).relu_(), how)


@function(namespace="nn.functional")
def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: Real = 1.0,
    p: Real = 2,
    eps: Real = 1e-06,
    swap: bool = False,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """`triplet_margin_with_distance_loss`, by `pairwise_distance` with `p` and `eps`."""
    how = reduction_of("triplet_margin_loss", size_average, reduce, reduction)
    distance = partial(pairwise_distance, p=p, eps=eps)
    return triplet_margin_with_distance_loss(
        anchor,
        positive,
        negative,
        distance_function=distance,
        margin=margin,
        swap=swap,
        reduction=how,
    )
