"""All of a model's parameters as one vector."""

from collections.abc import Iterable

from ..._generated import functions
from ..._tensor.tensor import Tensor, check_tensor

__all__ = ["parameters_to_vector", "vector_to_parameters"]


def parameters_to_vector(parameters: Iterable[Tensor]) -> Tensor:
    """A copy of their elements, one parameter after another."""
    return functions.cat([each.reshape(-1) for each in parameters])


def vector_to_parameters(vec: Tensor, parameters: Iterable[Tensor]) -> None:
    """Make each parameter a view of the next part of a vector."""
    check_tensor(vec, "vector_to_parameters", "vec")
    parameters = list(parameters)
    sizes = [each.numel() for each in parameters]
    if vec.ndim != 1 or len(vec) < sum(sizes):
        raise RuntimeError(
            f"vector_to_parameters(): expected a vector of {sum(sizes)} elements, got {vec.shape}"
        )
    for parameter, part in zip(parameters, vec[: sum(sizes)].split(sizes)):
        parameter.data = part.view_as(parameter)
