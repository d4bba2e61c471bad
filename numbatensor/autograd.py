"""`torch.autograd`, in an engine that does not train: custom functions run, and gradients raise."""

from collections.abc import Callable as _Callable
from typing import Any as _Any
from typing import NoReturn as _NoReturn

from . import _missing
from ._ops.tensor.modes import enable_grad, inference_mode, no_grad, set_grad_enabled

__all__ = [
    "Function", "backward", "enable_grad", "grad", "inference_mode", "no_grad", "set_grad_enabled",
]  # fmt: skip


def backward(*args: _Any, **kwargs: _Any) -> _NoReturn:
    """It raises: numbatensor does not train."""
    _missing.refuse_training("autograd.backward")


def grad(*args: _Any, **kwargs: _Any) -> _NoReturn:
    """It raises: numbatensor does not train."""
    _missing.refuse_training("autograd.grad")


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
