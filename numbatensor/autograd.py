"""`torch.autograd`, in an engine that does not train: custom functions run, and gradients raise."""

from collections.abc import Callable as _Callable
from typing import Any as _Any
from typing import NoReturn as _NoReturn

from . import _missing
from ._ops.tensor.modes import enable_grad, inference_mode, no_grad, set_grad_enabled
from ._tensor.tensor import Tensor as _Tensor
from ._tensor.tensor import check_tensor as _check_tensor

__all__ = [
    "Function", "Variable", "backward", "enable_grad", "grad", "inference_mode", "no_grad",
    "set_grad_enabled",
]  # fmt: skip


def backward(*args: _Any, **kwargs: _Any) -> _NoReturn:
    """It raises: numbatensor does not train."""
    _missing.refuse_training("autograd.backward")


def grad(*args: _Any, **kwargs: _Any) -> _NoReturn:
    """It raises: numbatensor does not train."""
    _missing.refuse_training("autograd.grad")


class _VariableMeta(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, _Tensor)


class Variable(metaclass=_VariableMeta):
    """The old wrapper of a tensor. It gives a plain tensor on the same memory, and every tensor
    is an instance of it."""

    def __new__(
        cls, data: _Tensor | None = None, requires_grad: bool = False, volatile: bool = False
    ) -> _Any:
        data = _Tensor() if data is None else _check_tensor(data, "Variable", "data")
        plain = data.detach() if data.is_sparse else data.as_subclass(_Tensor)
        return plain.requires_grad_(requires_grad)


class _Context:
    """What `Function.forward` would keep for a backward pass."""

    def __init__(self, inputs: int) -> None:
        self.needs_input_grad = (False,) * inputs

    def _ignore(self, *args: _Any) -> None:
        pass

    save_for_backward = save_for_forward = mark_dirty = _ignore
    mark_non_differentiable = set_materialize_grads = _ignore


class Function:
    """A function with its own derivative. `apply` runs its `forward`, and nothing runs the rest."""

    forward: _Callable[..., _Any]
    setup_context: _Any = None
    backward = jvp = vjp = vmap = staticmethod(backward)

    @classmethod
    def apply(cls, *args: _Any, **kwargs: _Any) -> _Any:
        context = () if cls.setup_context else (_Context(len(args)),)
        return cls.forward(*context, *args, **kwargs)


if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
