"""Constraints on a layer's weight, made with `parametrize`."""

from functools import partial
from typing import Any

from ..._generated import functions
from ..._tensor.tensor import Tensor
from ..modules.module import Module
from ._norms import (
    as_matrix,
    check_iterations,
    output_dim,
    random_singular_vectors,
    unit,
    with_norm,
)
from ._orthogonal import MAPS, _Orthogonal
from .parametrize import register_parametrization

__all__ = ["orthogonal", "spectral_norm", "weight_norm"]

_FIRST_POWER_ITERATIONS = 15
"""So that a new spectral norm's estimate is close already."""


def _weight(op: str, module: Module, name: str) -> Tensor:
    weight = getattr(module, name, None)
    if not isinstance(weight, Tensor):
        raise ValueError(f"{op}(): {module._get_name()} has no parameter or buffer {name!r}")
    return weight


class _WeightNorm(Module):
    def __init__(self, dim: int | None = 0) -> None:
        super().__init__()
        self.dim = -1 if dim is None else dim

    def forward(self, weight_g: Tensor, weight_v: Tensor) -> Tensor:
        return with_norm(weight_v, weight_g, self.dim)

    def right_inverse(self, weight: Tensor) -> tuple[Tensor, Tensor]:
        return functions.norm_except_dim(weight, 2, self.dim), weight


def _rename_older_keys(name: str, state_dict: dict[str, Any], prefix: str, *rest: Any) -> None:
    keys = f"{prefix}{name}_g", f"{prefix}{name}_v"
    if all(key in state_dict for key in keys):
        for number, key in enumerate(keys):
            state_dict[f"{prefix}parametrizations.{name}.original{number}"] = state_dict.pop(key)


def weight_norm(module: Module, name: str = "weight", dim: int | None = 0) -> Module:
    """Hold a weight as its norm and its direction. State from `nn.utils.weight_norm` loads too.

    There is a norm for each slice along `dim`; or, if that is None, one in all.
    """
    _weight("weight_norm", module, name)
    register_parametrization(module, name, _WeightNorm(dim), unsafe=True)
    module._register_load_state_dict_pre_hook(partial(_rename_older_keys, name))
    return module


class _SpectralNorm(Module):
    _u: Tensor
    _v: Tensor

    def __init__(
        self, weight: Tensor, n_power_iterations: int = 1, dim: int = 0, eps: float = 1e-12
    ) -> None:
        super().__init__()
        if not -weight.ndim <= dim < weight.ndim:
            raise IndexError(f"spectral_norm(): dim {dim} is out of range for {weight.shape}")
        check_iterations(n_power_iterations)
        self.n_power_iterations = n_power_iterations
        self.dim = dim % weight.ndim
        self.eps = eps
        if weight.ndim > 1:
            matrix = as_matrix(weight, self.dim)
            for name, vector in zip(("_u", "_v"), random_singular_vectors(matrix, eps)):
                self.register_buffer(name, vector)
            self._power_method(matrix, _FIRST_POWER_ITERATIONS)

    def _power_method(self, matrix: Tensor, iterations: int) -> None:
        for _ in range(iterations):
            self._u.copy_(unit(matrix @ self._v, self.eps))
            self._v.copy_(unit(matrix.mH @ self._u, self.eps))

    def forward(self, weight: Tensor) -> Tensor:
        if weight.ndim == 1:
            return unit(weight, self.eps)
        matrix = as_matrix(weight, self.dim)
        if self.training:
            self._power_method(matrix, self.n_power_iterations)
        return weight / self._u.conj().dot(matrix @ self._v)

    def right_inverse(self, value: Tensor) -> Tensor:
        return value


def spectral_norm(
    module: Module,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> Module:
    """Divide a weight by an estimate of its largest singular value.

    In training mode each reading improves the estimate. `dim` is that of the outputs.
    """
    weight = _weight("spectral_norm", module, name)
    dim = output_dim(module) if dim is None else dim
    norm = _SpectralNorm(weight, n_power_iterations, dim, eps)
    return register_parametrization(module, name, norm)


def orthogonal(
    module: Module,
    name: str = "weight",
    orthogonal_map: str | None = None,
    *,
    use_trivialization: bool = True,
) -> Module:
    """Keep the rows or the columns of a weight orthonormal, whichever are fewer.

    The map is "matrix_exp", "cayley" or "householder". With `use_trivialization` its result is
    multiplied by a fixed orthogonal matrix, the buffer `base`.
    """
    weight = _weight("orthogonal", module, name)
    if weight.ndim < 2:
        raise ValueError(f"orthogonal(): expected 2 dimensions or more, got {weight.shape}")
    if orthogonal_map is None:
        is_square = weight.shape[-2] == weight.shape[-1]
        orthogonal_map = "matrix_exp" if is_square or weight.is_complex() else "householder"
    if orthogonal_map not in MAPS:
        raise ValueError(f"orthogonal(): the map must be one of {MAPS}, got {orthogonal_map!r}")
    constraint = _Orthogonal(weight, orthogonal_map, use_trivialization=use_trivialization)
    return register_parametrization(module, name, constraint, unsafe=True)
