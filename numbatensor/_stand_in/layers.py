"""Layers without weights. Packages make them in class bodies and default arguments, so making one
never raises. One that only calls a function of ours works; calling any other raises."""

import inspect
import re
from typing import Any

from .._nn.module import Module
from .._ops.nn.distances import reduction_of
from .._tensor.tensor import Tensor
from ..nn import functional
from . import placeholders

_WEIGHTLESS = re.compile(
    r"torch\.nn\.(\w*(Loss|Dropout\w*|Pool\dd|Pad\dd|(?<!PRe)LU6?|Shuffle|Unshuffle|shrink)"
    r"|(Hard|Soft|Log)\w+|Mish|Sigmoid|Tanh|Threshold|Flatten|Unflatten|Fold|Unfold|Upsampl\w+"
    r"|CosineSimilarity|PairwiseDistance)"
)


def _padding(mode: str, rank: int) -> Any:
    def pad(input: Any, padding: Any, value: float | None = None) -> Any:
        amounts = (padding,) * 2 * rank if isinstance(padding, int) else tuple(padding)
        return functional.pad(input, amounts, mode, value)

    return pad


def _max_pool(function: Any) -> Any:
    """The layer has its last two arguments in the other order."""

    def pool(
        input: Any,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        dilation: Any = 1,
        return_indices: bool = False,
        ceil_mode: bool = False,
    ) -> Any:
        return function(input, kernel_size, stride, padding, dilation, ceil_mode, return_indices)

    return pool


def _upsampling(**how: Any) -> Any:
    return lambda input, size=None, scale_factor=None: functional.interpolate(
        input, size, scale_factor, **how
    )


_MODES = {"Zero": "constant", "Constant": "constant", "Reflection": "reflect"}
_MODES |= {"Replication": "replicate", "Circular": "circular"}
_FUNCTIONS = {
    **{name.replace("_", ""): getattr(functional, name) for name in vars(functional)["__all__"]},
    "relu": functional.relu,
    "leakyrelu": functional.leaky_relu,
    "crossentropyloss": functional.cross_entropy,
    "bcewithlogitsloss": functional.binary_cross_entropy_with_logits,
    "kldivloss": functional.kl_div,
    "unflatten": lambda input, dim, unflattened_size: input.unflatten(dim, unflattened_size),
    "upsample": functional.interpolate,
    "upsamplingbilinear2d": _upsampling(mode="bilinear", align_corners=True),
    "upsamplingnearest2d": _upsampling(mode="nearest"),
    "flatten": lambda input, start_dim=1, end_dim=-1: input.flatten(start_dim, end_dim),
    **{f"maxpool{n}d": _max_pool(getattr(functional, f"max_pool{n}d")) for n in (1, 2, 3)},
    **{f"{x}pad{n}d".lower(): _padding(mode, n) for x, mode in _MODES.items() for n in (1, 2, 3)},
}


def _initialise_loss(
    self: Module, size_average: Any = None, reduce: Any = None, reduction: str = "mean"
) -> None:
    """The base of packages' own losses only keeps a setting, which they may spell their way."""
    Module.__init__(self)
    is_modern = size_average is None and reduce is None
    self.reduction = reduction if is_modern else reduction_of("_Loss", size_average, reduce, "")


def members(path: str) -> dict[str, Any]:
    """What replaces the placeholders in the class at a path, if it is such a layer."""
    if path == "torch.nn.modules.loss._Loss":
        return {"__init__": _initialise_loss, "_is_placeholder": False}
    if not _WEIGHTLESS.fullmatch(path):
        return {}
    function = _FUNCTIONS.get(path.removeprefix("torch.nn.").lower())
    inputs = 2 if path.endswith(("Loss", "Similarity", "Distance")) else 1

    def initialise(self: Module, *args: Any, **kwargs: Any) -> None:
        Module.__init__(self)
        if function:
            # Each setting is an attribute, since programs change them, as in `act.inplace = True`.
            bound = inspect.signature(function).bind(*[None] * inputs, *args, **kwargs)
            bound.apply_defaults()
            for name, value in list(bound.arguments.items())[inputs:]:
                if isinstance(value, Tensor):
                    self.register_buffer(name, value)
                else:
                    vars(self)[name] = value

    def forward(self: Module, *tensors: Any) -> Any:
        return function(*tensors, **{name: getattr(self, name) for name in settings})  # type: ignore[misc]

    settings = list(inspect.signature(function).parameters)[inputs:] if function else []
    return {
        "__init__": initialise,
        "forward": forward if function else placeholders.function(path),
        "extra_repr": Module.extra_repr,
        "_is_placeholder": function is None,
    }
