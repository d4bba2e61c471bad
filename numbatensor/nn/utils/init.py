"""Making a module without drawing its initial weights."""

import inspect
from typing import Any, TypeVar

from ..modules.module import Module

__all__ = ["skip_init"]

Layer = TypeVar("Layer", bound=Module)


def skip_init(module_cls: type[Layer], *args: Any, **kwargs: Any) -> Layer:
    """A module whose tensors have arbitrary values. Its class must take the argument `device`."""
    if not (
        issubclass(module_cls, Module) and "device" in inspect.signature(module_cls).parameters
    ):
        raise RuntimeError(f"skip_init(): expected a Module that takes device=, got {module_cls}")
    device = kwargs.pop("device", "cpu")
    return module_cls(*args, device="meta", **kwargs).to_empty(device=device)
