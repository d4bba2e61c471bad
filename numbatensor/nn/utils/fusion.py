"""Folding a batch norm in evaluation mode into the layer before it."""

import copy
from typing import Any, TypeVar

from ..._tensor.tensor import Tensor
from ..modules.module import Module
from ..parameter import Parameter

__all__ = [
    "fuse_conv_bn_eval",
    "fuse_conv_bn_weights",
    "fuse_linear_bn_eval",
    "fuse_linear_bn_weights",
]

Layer = TypeVar("Layer", bound=Module)


def fuse_conv_bn_weights(
    conv_w: Tensor,
    conv_b: Tensor | None,
    bn_rm: Tensor,
    bn_rv: Tensor,
    bn_eps: float,
    bn_w: Tensor | None,
    bn_b: Tensor | None,
    transpose: bool = False,
) -> tuple[Parameter, Parameter]:
    """The weight and bias of one convolution that does the work of both layers.

    `bn_rm` and `bn_rv` are the running mean and variance.
    """
    scale = (bn_rv + bn_eps).rsqrt()
    if bn_w is not None:
        scale = scale * bn_w
    bias = (-bn_rm if conv_b is None else conv_b - bn_rm) * scale
    if bn_b is not None:
        bias = bias + bn_b
    kernel = [1] * (conv_w.ndim - 2)
    if transpose:  # the weight's dimensions are the inputs, then the outputs of one group
        by_group = scale.reshape(-1, 1, conv_w.shape[1], *kernel)
        weight = (conv_w.unflatten(0, (len(by_group), -1)) * by_group).flatten(0, 1)
    else:
        weight = conv_w * scale.reshape(-1, 1, *kernel)
    bias_dtype = conv_w.dtype if conv_b is None else conv_b.dtype
    return (
        Parameter(weight.to(conv_w.dtype), conv_w.requires_grad),
        Parameter(bias.to(bias_dtype), conv_b is not None and conv_b.requires_grad),
    )


def fuse_linear_bn_weights(
    linear_w: Tensor,
    linear_b: Tensor | None,
    bn_rm: Tensor,
    bn_rv: Tensor,
    bn_eps: float,
    bn_w: Tensor,
    bn_b: Tensor,
) -> tuple[Parameter, Parameter]:
    """The weight and bias of one `Linear` that does the work of both layers."""
    return fuse_conv_bn_weights(linear_w, linear_b, bn_rm, bn_rv, bn_eps, bn_w, bn_b)


def _fused(op: str, layer: Layer, bn: Any, transpose: bool) -> Layer:
    if layer.training or bn.training:
        raise AssertionError(f"{op}(): both layers must be in evaluation mode; call eval()")
    if bn.running_mean is None or bn.running_var is None:
        raise AssertionError(f"{op}(): the batch norm must have running statistics")
    fused = copy.deepcopy(layer)
    norm = bn.running_mean, bn.running_var, bn.eps, bn.weight, bn.bias
    fused.weight, fused.bias = fuse_conv_bn_weights(layer.weight, layer.bias, *norm, transpose)
    return fused


def fuse_conv_bn_eval(conv: Layer, bn: Module, transpose: bool = False) -> Layer:
    """A copy of a convolution that computes `bn(conv(x))`."""
    return _fused("fuse_conv_bn_eval", conv, bn, transpose)


def fuse_linear_bn_eval(linear: Layer, bn: Module) -> Layer:
    """A copy of a `Linear` that computes `bn(linear(x))`."""
    if bn.num_features not in (linear.out_features, 1):
        raise AssertionError(
            f"fuse_linear_bn_eval(): the layer has {linear.out_features} outputs, and the batch "
            f"norm {bn.num_features} features"
        )
    return _fused("fuse_linear_bn_eval", linear, bn, transpose=False)
