"""The arithmetic that the older and newer forms of `weight_norm` and `spectral_norm` share."""

from ..._generated import functions
from ..._tensor.tensor import Tensor
from ..modules.module import Module


def with_norm(v: Tensor, g: Tensor, dim: int = 0) -> Tensor:
    """The direction `v`, scaled so that each slice along `dim` has the norm in `g`."""
    wide = v.to(v.dtype._opmath)
    return (wide * (g.to(wide.dtype) / functions.norm_except_dim(wide, 2, dim))).to(v.dtype)


def output_dim(module: Module) -> int:
    """The dimension of a layer's weight that counts its outputs."""
    return 1 if getattr(module, "transposed", False) is True else 0


def as_matrix(weight: Tensor, dim: int) -> Tensor:
    """A weight with a row for each slice along a dimension."""
    return weight.movedim(dim, 0).reshape(weight.shape[dim], -1)


def unit(vector: Tensor, eps: float) -> Tensor:
    return vector / vector.norm().clamp_min(eps)


def random_singular_vectors(matrix: Tensor, eps: float) -> tuple[Tensor, Tensor]:
    """Where the power method starts: a left vector and a right one."""
    u, v = (unit(matrix.new_empty(size).normal_(), eps) for size in matrix.shape)
    return u, v


def check_iterations(n_power_iterations: int) -> None:
    if n_power_iterations <= 0:
        raise ValueError(
            f"spectral_norm(): n_power_iterations must be positive, got {n_power_iterations}"
        )
