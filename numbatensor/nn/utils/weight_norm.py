"""The older form of `parametrizations.weight_norm`, which many checkpoints of audio models need."""

import warnings
from typing import Any, TypeVar

from ..._generated import functions
from ..._tensor.tensor import Tensor
from ..modules.module import Module
from ..parameter import Parameter, is_lazy
from ._norms import with_norm

__all__ = ["WeightNorm", "remove_weight_norm", "weight_norm"]

Layer = TypeVar("Layer", bound=Module)


class WeightNorm:
    """The forward pre-hook that computes a weight from its norm and its direction."""

    def __init__(self, name: str, dim: int | None) -> None:
        self.name = name
        self.dim = -1 if dim is None else dim

    @staticmethod
    def apply(module: Module, name: str, dim: int | None) -> "WeightNorm":
        """Split a module's weight, and add a hook that joins it again."""
        if _hook_key(module, name) is not None:
            raise RuntimeError(f"weight_norm(): {name!r} has a weight norm already")
        hook, weight = WeightNorm(name, dim), getattr(module, name)
        if is_lazy(weight):
            raise ValueError(f"weight_norm(): {name!r} has no shape yet; call its module once")
        norm = functions.norm_except_dim(weight, 2, hook.dim)
        del module._parameters[name]
        module.register_parameter(f"{name}_g", Parameter(norm))
        module.register_parameter(f"{name}_v", Parameter(weight))
        hook(module, ())
        module.register_forward_pre_hook(hook)
        return hook

    def compute_weight(self, module: Module) -> Tensor:
        """The weight that the norm and the direction now give."""
        v, g = getattr(module, f"{self.name}_v"), getattr(module, f"{self.name}_g")
        return with_norm(v, g, self.dim)

    def remove(self, module: Module) -> None:
        """Make the weight a parameter again."""
        weight = self.compute_weight(module)
        for suffix in "", "_g", "_v":
            delattr(module, self.name + suffix)
        setattr(module, self.name, Parameter(weight))

    def __call__(self, module: Module, inputs: Any) -> None:
        setattr(module, self.name, self.compute_weight(module))


def _hook_key(module: Module, name: str) -> int | None:
    hooks = module._forward_pre_hooks.items()
    return next(
        (k for k, hook in hooks if isinstance(hook, WeightNorm) and hook.name == name), None
    )


def weight_norm(module: Layer, name: str = "weight", dim: int | None = 0) -> Layer:
    """Replace a parameter by its norm, `{name}_g`, and its direction, `{name}_v`.

    There is a norm for each slice along `dim`; or, if that is None, one in all.
    """
    warnings.warn(
        "nn.utils.weight_norm is deprecated; use nn.utils.parametrizations.weight_norm",
        FutureWarning,
        stacklevel=2,
    )
    WeightNorm.apply(module, name, dim)
    return module


def remove_weight_norm(module: Layer, name: str = "weight") -> Layer:
    """Undo `weight_norm`. The weight keeps its present value."""
    if (key := _hook_key(module, name)) is None:
        raise ValueError(f"weight_norm of {name!r} not found in {module._get_name()}")
    module._forward_pre_hooks.pop(key).remove(module)  # type: ignore[attr-defined]
    return module
