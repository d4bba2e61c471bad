"""How far apart two tensors are: distances and losses."""

from typing import Any

from ..._core.callers import warn
from ..._core.promotion import promote_types
from ..._dispatch.copying import cast
from ..._dispatch.reducing import run_reduce
from ..._primitives.errors import refuse_float8
from ..._primitives.reduction import Reducer
from ..._scalar.library import parts
from ..._scalar.op import Op
from ..._scalar.reductions import SUM
from ..._scalar.rules import common
from ..._scalar.table import SQUARED_DISTANCE, WIDE_FLOATS
from ..._tensor.tensor import Tensor
from ..arguments import Real
from ..declaration import function
from ..manipulation.broadcasting import broadcast_tensors
from ..reduction.distances import cdist
from ..reduction.statistics import are_alike
from .loss_terms import check_floats, combine_losses, reduction_of, widened


def _totals(name: str, of: Op) -> dict[str, Reducer]:
    return {how: Reducer(name, SUM, prologue=of, averages=how == "mean") for how in ("sum", "mean")}


_DISTANCE = Op("distance", 2, parts.distance, common, WIDE_FLOATS, is_step=True)
_SQUARES, _SIZES = _totals("mse_loss", SQUARED_DISTANCE), _totals("l1_loss", _DISTANCE)


@function
@function(namespace="nn.functional")
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: Real = 1e-08) -> Tensor:
    """The cosines between vectors along a dimension. A norm below `eps` counts as that."""
    if eps < 0:
        raise RuntimeError(f"cosine_similarity(): eps must be non-negative, got {eps}")
    of = promote_types(x1.dtype, x2.dtype)
    refuse_float8("cosine_similarity", of)
    if not of.is_floating_point:
        raise RuntimeError(f"cosine_similarity(): expected floating-point tensors, got {of}")
    vectors: tuple[Tensor, ...] = cast(x1, of._opmath), cast(x2, of._opmath)
    if x1._layout.shape != x2._layout.shape:
        vectors = broadcast_tensors(*vectors)
    a, b = [x / x.norm(2, dim, True).clamp_min_(eps) for x in vectors]
    return cast(a.mul_(b).sum(dim), of)


@function
@function(namespace="nn.functional")
def pairwise_distance(
    x1: Tensor, x2: Tensor, p: Real = 2.0, eps: Real = 1e-06, keepdim: bool = False
) -> Tensor:
    """The p-norm of `x1 - x2 + eps` along the last dimension."""
    gaps = x1 - x2
    return (gaps.add_(eps) if gaps._type.dtype in WIDE_FLOATS else gaps + eps).norm(p, -1, keepdim)


@function
@function(namespace="nn.functional")
def pdist(input: Tensor, p: Real = 2) -> Tensor:
    """The p-norm distance of each row of a matrix from each later row."""
    check_floats("pdist", input)
    if input.ndim != 2 or not p >= 0:
        raise RuntimeError(f"pdist(): expected a matrix and p >= 0, got {input.shape} and {p}")
    distances = cdist(input, input, p, "donot_use_mm_for_euclid_dist")
    return distances[distances.new_ones(distances.shape).triu_(1) != 0]


def _reduction(name: str, input: Tensor, target: Tensor, *options: Any) -> str:
    if input._layout.shape != target._layout.shape:
        warn(f"{name}(): the target's shape {target.shape} is not the input's, {input.shape}")
    return reduction_of(name, *options)


def _reduce(name: str, losses: Tensor, how: str, weight: Tensor | None) -> Tensor:
    if weight is None:
        return combine_losses(losses, how)
    if weight.shape != losses.shape:
        raise ValueError(f"{name}(): the weights must have the shape {list(losses.shape)}")
    weighted = losses * weight
    return weighted.sum() / weight.sum() if how == "mean" else combine_losses(weighted, how)


@function(namespace="nn.functional")
def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    """The squared differences: their `"mean"`, their `"sum"`, or with `"none"` each."""
    how = _reduction("mse_loss", input, target, size_average, reduce, reduction)
    if weight is None and how != "none" and are_alike(input, target):
        return run_reduce(_SQUARES[how], input, None, False, None, target)
    return _reduce("mse_loss", (input - target).square(), how, weight)


@function(namespace="nn.functional")
def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    """The absolute differences: their `"mean"`, their `"sum"`, or with `"none"` each."""
    how = _reduction("l1_loss", input, target, size_average, reduce, reduction)
    if weight is None and how != "none" and are_alike(input, target):
        return run_reduce(_SIZES[how], input, None, False, None, target)
    return _reduce("l1_loss", (input - target).abs(), how, weight)


def _huber_terms(sizes: Tensor, delta: float) -> Tensor:
    """Half the square of each size up to `delta`, and from there a line of the same slope."""
    return (sizes.square() * 0.5).where(sizes < delta, (sizes - 0.5 * delta) * delta)


@function(namespace="nn.functional")
def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    beta: Real = 1.0,
) -> Tensor:
    """`l1_loss`, rounded off by a parabola where a difference is below `beta`."""
    if beta == 0:
        return l1_loss(input, target, size_average, reduce, reduction)
    if beta < 0:
        raise RuntimeError(f"smooth_l1_loss(): beta must not be negative, got {beta}")
    how = _reduction("smooth_l1_loss", input, target, size_average, reduce, reduction)
    of, (given, wanted) = widened("smooth_l1_loss", input, target)
    return cast(combine_losses(_huber_terms((given - wanted).abs_(), beta) / beta, how), of)


@function(namespace="nn.functional")
def huber_loss(
    input: Tensor,
    target: Tensor,
    reduction: str = "mean",
    delta: Real = 1.0,
    weight: Tensor | None = None,
) -> Tensor:
    """Half the squared differences, which grow only in proportion once they pass `delta`."""
    how = _reduction("huber_loss", input, target, None, None, reduction)
    if not delta > 0:
        raise RuntimeError(f"huber_loss(): delta must be positive, got {delta}")
    of, (given, wanted) = widened("huber_loss", input, target)
    losses = _huber_terms((given - wanted).abs_(), delta)
    if weight is not None:
        losses = _reduce("huber_loss", losses, "none", cast(weight, losses.dtype))
    return cast(combine_losses(losses, how), of)
