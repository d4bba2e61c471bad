"""For functions that take part in `__torch_function__`, as in `torch.overrides`."""

from collections.abc import Callable as _Callable
from collections.abc import Iterable as _Iterable
from typing import Any as _Any

from ._tensor import overrides as _overrides

__all__ = ["handle_torch_function", "has_torch_function", "is_tensor_like"]


def has_torch_function(relevant_args: _Iterable[_Any], /) -> bool:
    """Whether any of the arguments would take over a call."""
    return _overrides.overrides(tuple(relevant_args))


def handle_torch_function(
    public_api: _Callable[..., _Any], relevant_args: _Iterable[_Any], *args: _Any, **kwargs: _Any
) -> _Any:
    """Offer a call to the `__torch_function__` of each of the relevant arguments."""
    return _overrides.offer(public_api, args, kwargs, relevant_args)


def is_tensor_like(inp: _Any) -> bool:
    """Whether a value has a `__torch_function__`, as tensors do."""
    return hasattr(type(inp), "__torch_function__")
