"""`torch.utils.deterministic`: whether deterministic mode fills uninitialised memory."""

import sys as _sys
from types import ModuleType as _ModuleType

from .._ops.tensor.modes import _determinism

__all__ = ["fill_uninitialized_memory"]

fill_uninitialized_memory = True


class _Settings(_ModuleType):
    """The ops lie below this module, so it passes an assignment on to them."""

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        if name in __all__:
            _determinism[name] = bool(value)


_sys.modules[__name__].__class__ = _Settings
