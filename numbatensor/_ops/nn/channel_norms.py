"""Normalisations of a batch of channels, N x C x anything."""

import math

from ..._core import caches
from ..._core.layout import Layout
from ..._core.tensor_types import TensorType
from ..._dispatch.copying import cast, in_rows
from ..._dispatch.elementwise import apply
from ..._dispatch.movement import may_fuse
from ..._dispatch.runner import results_of, run
from ..._primitives.errors import refuse_float8
from ..._primitives.norm import BatchNorm, GroupNorm, LayerNorm, check_channels
from ..._primitives.spec import Spec, decomposes
from ..._scalar.library.intrinsics import fma, sqrt
from ..._scalar.op import Op
from ..._scalar.rules import fine, finely_tuned
from ..._scalar.table import FLOATS
from ..._tensor.tensor import Tensor, allocate
from ..arguments import Real
from ..declaration import function
from .padding import pad
from .pooling import avg_pool2d

# fmt: off
_SCALE = Op("norm_scale", 3, lambda var, eps, weight: weight / sqrt(var + eps), fine, FLOATS,
            called="batch_norm", is_step=True)
_SHIFT = Op("norm_shift", 3, lambda mean, scale, bias: fma(-mean, scale, bias), fine, FLOATS,
            called="batch_norm", is_step=True)
_AFFINE = Op("affine", 3, lambda a, scale, shift: fma(a, scale, shift), finely_tuned, FLOATS,
             called="batch_norm", is_step=True)
# fmt: on


def _check(name: str, input: Tensor, *vectors: Tensor | None) -> None:
    specs = [None if x is None else Spec(x._type, x._layout) for x in vectors]
    _check_specs(name, input._type, input._layout, *specs)


@caches.small
def _check_specs(name: str, ttype: TensorType, layout: Layout, *vectors: Spec | None) -> None:
    check_channels(name, Spec(ttype, layout), *vectors)


def _per_channel(vector: Tensor, input: Tensor) -> Tensor:
    """A vector that broadcasts along the input's dimension 1."""
    return vector.reshape(input.shape[1], *[1] * (input.ndim - 2))


def _standardise(
    input: Tensor, mean: Tensor, var: Tensor, weight: Tensor | None, bias: Tensor | None, eps: float
) -> Tensor:
    if may_fuse((input,)):  # as elementwise ops, it fuses with the activation that follows
        return _batch_norm(BatchNorm(eps), input, mean, var, weight, bias)
    return run(BatchNorm(eps), input, mean, var, weight, bias)


@decomposes(BatchNorm)
def _batch_norm(
    norm: BatchNorm,
    input: Tensor,
    mean: Tensor,
    var: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
) -> Tensor:
    """Fold all four vectors into a scale and a shift, so that the input is read once."""
    (result,) = results_of(norm, input, mean, var, weight, bias)
    scale = apply(_SCALE, None, var, norm.eps, 1.0 if weight is None else weight)
    shift = apply(_SHIFT, None, mean, scale, 0.0 if bias is None else bias)
    is_alike = input._layout.is_contiguous or result.layout is input._layout
    out = None if is_alike else allocate(result.layout, input._type)
    return apply(_AFFINE, out, input, _per_channel(scale, input), _per_channel(shift, input))


def _move_towards(running: Tensor | None, statistic: Tensor, momentum: float) -> None:
    if running is not None:
        moved = cast(running, statistic.dtype) * (1 - momentum) + statistic * momentum
        running.copy_(cast(moved, running.dtype))


def _require_several(name: str, count: int, input: Tensor) -> None:
    if count == 1:
        raise ValueError(
            f"{name}(): Expected more than 1 value per channel when training, got the shape "
            f"{list(input.shape)}; to use the running statistics, call .eval() on the model"
        )


@function(namespace="nn.functional")
def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: Real = 0.1,
    eps: Real = 1e-05,
) -> Tensor:
    """Standardise each channel, then scale it by `weight` and shift it by `bias`.

    If `training`, the batch's statistics are used, and the running ones move towards them.
    """
    name = "batch_norm"
    if not input._layout.numel:
        return input.clone()
    if eps < 0 or (training and not eps):
        raise ValueError(f"{name}(): eps must be positive, or unless training 0; got {eps}")
    if not training:
        if running_mean is None or running_var is None:
            raise RuntimeError(f"{name}(): unless training, it needs running_mean and running_var")
        return _standardise(input, running_mean, running_var, weight, bias, eps)
    _check(name, input, running_mean, running_var, weight, bias)
    if (running_mean is None) != (running_var is None):
        raise ValueError(f"{name}(): give both running_mean and running_var, or neither")
    count = len(input) * math.prod(input.shape[2:])
    _require_several(name, count, input)
    dims = 0, *range(2, input.ndim)
    wide = cast(input, input.dtype._opmath)
    var, mean = wide.var(dims, correction=0), wide.mean(dims)
    result = _standardise(input, mean, var, weight, bias, eps)
    _move_towards(running_mean, mean, momentum)
    _move_towards(running_var, var * (count / (count - 1)), momentum)
    return result


@function(namespace="nn.functional")
def instance_norm(
    input: Tensor,
    running_mean: Tensor | None = None,
    running_var: Tensor | None = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: bool = True,
    momentum: Real = 0.1,
    eps: Real = 1e-05,
) -> Tensor:
    """Standardise each channel of each sample, then scale it by `weight` and shift it by `bias`.

    With `use_input_stats`, any running statistics move towards the mean of the samples' own.
    """
    name, of = "instance_norm", input.dtype._opmath
    mean, var = [None if x is None else cast(x, of) for x in (running_mean, running_var)]
    _check(name, input, mean, var, weight, bias)
    input = in_rows(input)
    if not use_input_stats:
        if mean is None or var is None:
            raise RuntimeError(f"{name}(): it needs use_input_stats, or both running statistics")
        return _standardise(input, mean, var, weight, bias, eps)
    _require_several(name, math.prod(input.shape[2:]), input)
    if not input.numel():
        return input.clone()
    if running_mean is not None or running_var is not None:
        planes = cast(input, of).flatten(2)
        _move_towards(running_mean, planes.mean((0, 2)), momentum)
        _move_towards(running_var, planes.var(2).mean(0), momentum)
    return run(GroupNorm(input.shape[1], eps), input, weight, bias)


@function(namespace="nn.functional")
def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: Real = 1e-05,
) -> Tensor:
    """Standardise each group of a sample's channels, then scale and shift each channel."""
    return run(GroupNorm(num_groups, eps), input, weight, bias)


@decomposes(GroupNorm)
def _group_norm(
    norm: GroupNorm, input: Tensor, weight: Tensor | None, bias: Tensor | None
) -> Tensor:
    if not input.numel():
        return input.clone()
    rows = cast(input, input.dtype._opmath).reshape(len(input), norm.groups, -1)
    result = run(LayerNorm((rows.shape[2],), norm.eps), rows, None, None).view(input.shape)
    if weight is None and bias is None:
        return result
    scale = 1.0 if weight is None else _per_channel(cast(weight, rows.dtype), input)
    shift = 0.0 if bias is None else _per_channel(cast(bias, rows.dtype), input)
    return apply(_AFFINE, result, result, scale, shift)


@function(namespace="nn.functional")
def local_response_norm(
    input: Tensor, size: int, alpha: Real = 0.0001, beta: Real = 0.75, k: Real = 1.0
) -> Tensor:
    """Divide by `(k + alpha * m) ** beta`, where m is the mean square of `size` channels around."""
    if input.ndim < 3:
        raise ValueError(
            f"local_response_norm(): expected 3 or more dimensions, got {list(input.shape)}"
        )
    if not input.numel():
        return input
    refuse_float8("local_response_norm", input.dtype)
    wide = cast(input, input.dtype._opmath)
    squares = pad(wide.square().flatten(2), (0, 0, size // 2, (size - 1) // 2))
    means = avg_pool2d(squares, (size, 1), 1).reshape(input.shape)
    divisors = (means * alpha).add_(k).pow_(beta)
    result = cast(wide, divisors.dtype) / divisors
    return cast(result, input.dtype) if input.is_floating_point() else result
