"""The older form of `parametrizations.spectral_norm`, which checkpoints of GANs need."""

from collections.abc import Callable
from typing import Any, TypeVar

from ..._tensor.tensor import Tensor
from ..modules.module import Module
from ..parameter import Parameter, is_lazy
from ._norms import as_matrix, check_iterations, output_dim, random_singular_vectors, unit

__all__ = [
    "SpectralNorm",
    "SpectralNormLoadStateDictPreHook",
    "SpectralNormStateDictHook",
    "remove_spectral_norm",
    "spectral_norm",
]

Layer = TypeVar("Layer", bound=Module)


class SpectralNorm:
    """The forward pre-hook that divides a weight by an estimate of its largest singular value."""

    _version = 1

    def __init__(
        self, name: str = "weight", n_power_iterations: int = 1, dim: int = 0, eps: float = 1e-12
    ) -> None:
        check_iterations(n_power_iterations)
        self.name = name
        self.n_power_iterations = n_power_iterations
        self.dim = dim
        self.eps = eps

    @staticmethod
    def apply(
        module: Module, name: str, n_power_iterations: int, dim: int, eps: float
    ) -> "SpectralNorm":
        """Rename a module's weight, and add the singular vectors and the hooks."""
        if _find_hook(module, name):
            raise RuntimeError(f"spectral_norm(): {name!r} has a spectral norm already")
        hook, weight = SpectralNorm(name, n_power_iterations, dim, eps), module._parameters[name]
        if weight is None or is_lazy(weight):
            raise ValueError(f"spectral_norm(): {name!r} must have values, got {weight!r}")
        u, v = random_singular_vectors(as_matrix(weight, dim), eps)
        delattr(module, name)
        module.register_parameter(f"{name}_orig", weight)
        setattr(module, name, weight.data)  # a view, so that initialising it still works
        module.register_buffer(f"{name}_u", u)
        module.register_buffer(f"{name}_v", v)
        module.register_forward_pre_hook(hook)
        module._register_state_dict_hook(SpectralNormStateDictHook(hook))
        module._register_load_state_dict_pre_hook(SpectralNormLoadStateDictPreHook(hook))
        return hook

    def compute_weight(self, module: Module, do_power_iteration: bool) -> Tensor:
        """The normalised weight. A power iteration first improves the vectors, in place."""
        weight, u, v = (getattr(module, f"{self.name}_{part}") for part in ("orig", "u", "v"))
        matrix = as_matrix(weight, self.dim)
        for _ in range(self.n_power_iterations if do_power_iteration else 0):
            v.copy_(unit(u @ matrix, self.eps))
            u.copy_(unit(matrix @ v, self.eps))
        return weight / u.dot(matrix @ v)

    def remove(self, module: Module) -> None:
        """Make the weight a parameter again."""
        weight = self.compute_weight(module, do_power_iteration=False)
        for suffix in "", "_u", "_v", "_orig":
            delattr(module, self.name + suffix)
        module.register_parameter(self.name, Parameter(weight))

    def __call__(self, module: Module, inputs: Any) -> None:
        setattr(module, self.name, self.compute_weight(module, module.training))


class SpectralNormStateDictHook:
    """It records the version of a spectral norm's state."""

    def __init__(self, fn: SpectralNorm) -> None:
        self.fn = fn

    def __call__(self, module: Module, state_dict: Any, prefix: str, local_metadata: Any) -> None:
        versions = local_metadata.setdefault("spectral_norm", {})
        versions[f"{self.fn.name}.version"] = self.fn._version


class SpectralNormLoadStateDictPreHook:
    """It converts the oldest state, which has the normalised weight in place of the vector `v`."""

    def __init__(self, fn: SpectralNorm) -> None:
        self.fn = fn

    def __call__(self, state_dict: dict[str, Tensor], prefix: str, *rest: Any) -> None:
        key = prefix + self.fn.name
        present = [key + suffix in state_dict for suffix in ("", "_orig", "_u", "_v")]
        if present != [True, True, True, False]:
            return
        original, u = state_dict[f"{key}_orig"], state_dict[f"{key}_u"]
        sigma = original.norm() / state_dict.pop(key).norm()
        matrix = as_matrix(original, self.fn.dim)
        v = matrix.pinverse() @ u
        state_dict[f"{key}_v"] = v * (sigma / u.dot(matrix @ v))


def _find_hook(module: Module, name: str) -> SpectralNorm | None:
    hooks = module._forward_pre_hooks.values()
    return next((x for x in hooks if isinstance(x, SpectralNorm) and x.name == name), None)


def spectral_norm(
    module: Layer,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> Layer:
    """Divide a weight by its largest singular value, before each call.

    The weight becomes `{name}_orig`. The singular vectors are the buffers `{name}_u` and
    `{name}_v`, which each call in training mode improves. `dim` is that of the outputs.
    """
    dim = output_dim(module) if dim is None else dim
    SpectralNorm.apply(module, name, n_power_iterations, dim, eps)
    return module


def remove_spectral_norm(module: Layer, name: str = "weight") -> Layer:
    """Undo `spectral_norm`. The weight keeps its normalised value."""
    if (norm := _find_hook(module, name)) is None:
        raise ValueError(f"spectral_norm of {name!r} not found in {module._get_name()}")
    norm.remove(module)

    def belongs_to_it(hook: Callable[..., Any]) -> bool:
        hook = getattr(hook, "hook", hook)  # those that run before loading are wrapped
        return getattr(hook, "fn", hook) is norm

    for hooks in (
        module._forward_pre_hooks,
        module._state_dict_hooks,
        module._load_state_dict_pre_hooks,
    ):
        for key in [key for key, hook in hooks.items() if belongs_to_it(hook)]:
            del hooks[key]
    return module
