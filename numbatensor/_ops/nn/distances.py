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
from ..reduction.statistics import are_alike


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


def reduction_of(name: str, averages: bool | None, reduces: bool | None, how: str) -> str:
    if averages is not None or reduces is not None:
        warn(f"{name}(): size_average and reduce are deprecated; use reduction")
        return "none" if reduces is False else "sum" if averages is False else "mean"
    if how not in ("none", "mean", "sum"):
        raise ValueError(f"{name}(): {how} is not a valid value for reduction")
    return how


def _reduction(name: str, input: Tensor, target: Tensor, *options: Any) -> str:
    if input._layout.shape != target._layout.shape:
        warn(f"{name}(): the target's shape {target.shape} is not the input's, {input.shape}")
    return reduction_of(name, *options)


def combine_losses(losses: Tensor, how: str) -> Tensor:
    return losses if how == "none" else losses.sum() if how == "sum" else losses.mean()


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
