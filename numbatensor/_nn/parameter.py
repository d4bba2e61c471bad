"""A tensor that a module owns."""

from typing import Any

from .._tensor.overrides import transparent, treat_as_plain
from .._tensor.tensor import Tensor, check_tensor


@treat_as_plain
class Parameter(Tensor):
    """A view of `data` that a `Module` registers when it is assigned. Ops give plain tensors.

    `requires_grad` is accepted, since True is PyTorch's default, and then reads False.
    """

    __torch_function__ = transparent

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Any:
        held = Tensor() if data is None else check_tensor(data, "Parameter", "data")
        return Tensor.as_subclass(held, cls)

    def __repr__(self) -> str:
        return f"Parameter containing:\n{self.as_subclass(Tensor)!r}"
