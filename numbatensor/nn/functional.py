"""The part of `torch.nn.functional` that code around a model uses."""

from .. import _missing
from .._ops.interpolating import interpolate
from .._ops.layers import (
    embedding,
    gelu,
    layer_norm,
    linear,
    log_softmax,
    normalize,
    one_hot,
    pixel_shuffle,
    pixel_unshuffle,
    relu,
    silu,
    softmax,
)
from .._ops.padding import pad
from .._ops.unary import relu_

__all__ = [
    "embedding",
    "gelu",
    "interpolate",
    "layer_norm",
    "linear",
    "log_softmax",
    "normalize",
    "one_hot",
    "pad",
    "pixel_shuffle",
    "pixel_unshuffle",
    "relu",
    "relu_",
    "silu",
    "softmax",
]
if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
