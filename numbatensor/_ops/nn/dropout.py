"""Dropouts. For one seed they draw PyTorch's masks, and unless `training` they give the input."""

import math

from ..._core import formats
from ..._scalar.library.activations import SELU_ALPHA, SELU_SCALE
from ..._tensor.tensor import Tensor, allocate
from ..arguments import Real
from ..declaration import function

_SELU_FLOOR = -SELU_ALPHA * SELU_SCALE
"""What `selu` makes of minus infinity, and so what a dropped unit becomes in alpha dropout."""


def _is_idle(name: str, input: Tensor, p: float, training: bool) -> bool:
    if not 0 <= p <= 1:
        raise ValueError(f"{name}(): the probability must be from 0 to 1, got {p}")
    return not (training and p and input.numel())


def _kept(name: str, input: Tensor, p: float, mask_dims: int | None) -> Tensor:
    """Ones for what stays: one draw for each element, or for each index of the first dimensions."""
    if mask_dims is None:
        mask = allocate(formats.like(input._layout, None, name), input._type)
    elif input.ndim < mask_dims:
        raise RuntimeError(f"{name}(): expected a batch of channels, got {list(input.shape)}")
    else:
        mask = input.new_empty(*input.shape[:mask_dims], *[1] * (input.ndim - mask_dims))
    return mask.zero_() if p == 1 else mask.bernoulli_(1 - p)


def drop(
    name: str, input: Tensor, p: float, training: bool, inplace: bool, mask_dims: int | None = None
) -> Tensor:
    """Plain dropout, for the function of this name."""
    if _is_idle(name, input, p, training):
        return input
    factors = _kept(name, input, p, mask_dims)
    if p < 1:
        factors.div_(1 - p)
    return input.mul_(factors) if inplace else input * factors


def _alpha_drop(
    name: str, input: Tensor, p: float, training: bool, inplace: bool, mask_dims: int | None = None
) -> Tensor:
    """Set what is dropped to the floor, then scale and shift all to keep the mean and variance."""
    if _is_idle(name, input, p, training) or p == 1:
        return drop(name, input, p, training, inplace, mask_dims)
    kept = _kept(name, input, p, mask_dims)
    scale = 1 / math.sqrt((1 - p) * (1 + p * _SELU_FLOOR**2))
    shifts = (1 - kept).mul_(scale * _SELU_FLOOR).sub_(scale * _SELU_FLOOR * p)
    kept.mul_(scale)
    return (input.mul_(kept) if inplace else input * kept).add_(shifts)


@function(namespace="nn.functional")
def dropout(input: Tensor, p: Real = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """Zero each element with probability `p`, and scale the others to keep the mean."""
    return drop("dropout", input, p, training, inplace) if training or not 0 <= p <= 1 else input


@function(namespace="nn.functional")
def dropout1d(input: Tensor, p: Real = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """`dropout` of whole channels of N x C x L, or of C x L."""
    if input.ndim not in (2, 3):
        raise RuntimeError(f"dropout1d(): expected 2 or 3 dimensions, got {list(input.shape)}")
    return drop("dropout1d", input, p, training, inplace, input.ndim - 1)


@function(namespace="nn.functional")
def dropout2d(input: Tensor, p: Real = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """`dropout` of whole channels of N x C x H x W. The first dimension is always a batch."""
    return drop("dropout2d", input, p, training, inplace, 2)


@function(namespace="nn.functional")
def dropout3d(input: Tensor, p: Real = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """`dropout` of whole channels of N x C x D x H x W, or of C x D x H x W."""
    return drop("dropout3d", input, p, training, inplace, 2 if input.ndim == 5 else 1)


@function(namespace="nn.functional")
def alpha_dropout(
    input: Tensor, p: Real = 0.5, training: bool = False, inplace: bool = False
) -> Tensor:
    """The dropout for `selu`, which keeps a mean of 0 and a variance of 1."""
    return _alpha_drop("alpha_dropout", input, p, training, inplace)


@function(namespace="nn.functional")
def feature_alpha_dropout(
    input: Tensor, p: Real = 0.5, training: bool = False, inplace: bool = False
) -> Tensor:
    """`alpha_dropout` of whole channels of a batch."""
    return _alpha_drop("feature_alpha_dropout", input, p, training, inplace, 2)
