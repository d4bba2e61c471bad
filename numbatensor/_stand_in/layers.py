"""Layers without weights. Packages make them in class bodies and default arguments, so making one
never raises. One that only calls a function of ours works; calling any other raises."""

import inspect
import re
from typing import Any

from .._nn.module import Module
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


_MODES = {"Zero": "constant", "Constant": "constant", "Reflection": "reflect"}
_MODES |= {"Replication": "replicate", "Circular": "circular"}
_FUNCTIONS = {
    **{name.replace("_", ""): getattr(functional, name) for name in vars(functional)["__all__"]},
    "relu": functional.relu,
    "upsample": functional.interpolate,
    "flatten": lambda input, start_dim=1, end_dim=-1: input.flatten(start_dim, end_dim),
    **{f"maxpool{n}d": _max_pool(getattr(functional, f"max_pool{n}d")) for n in (1, 2, 3)},
    **{f"{x}pad{n}d".lower(): _padding(mode, n) for x, mode in _MODES.items() for n in (1, 2, 3)},
}


def members(path: str) -> dict[str, Any]:
    """What replaces the placeholders in the class at a path, if it is such a layer."""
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
            vars(self).update(list(bound.arguments.items())[inputs:])

    def forward(self: Module, *tensors: Any) -> Any:
        return function(*tensors, **{name: getattr(self, name) for name in settings})  # type: ignore[misc]

    settings = list(inspect.signature(function).parameters)[inputs:] if function else []
    return {
        "__init__": initialise,
        "forward": forward if function else placeholders.function(path),
        "extra_repr": Module.extra_repr,
        "_is_placeholder": function is None,
    }
