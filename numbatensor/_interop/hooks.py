"""How Numba and einops come to know tensors, without either being imported before it is used."""

import importlib
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from .._ops.declaration import attribute
from .._tensor.tensor import Tensor


@attribute(name="_numba_type_")
def numba_type(self: Tensor) -> Any:
    """Numba asks an argument of a class that it does not know for this attribute."""
    if not self.is_cpu:
        raise AttributeError("a CUDA tensor enters a kernel by DLPack")
    from .numba_arrays import type_of

    return type_of(self)


_WATCHED: dict[str, Callable[[ModuleType], None]] = {}


class _Watcher:
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _WATCHED else None
        if spec is not None and spec.loader is not None:
            execute = spec.loader.exec_module

            def execute_and_tell(module: ModuleType) -> None:
                execute(module)
                _WATCHED[name](module)

            spec.loader.exec_module = execute_and_tell  # type: ignore[method-assign]
        return spec


def after_import(name: str, action: Callable[[ModuleType], Any]) -> None:
    """Call a function with another package's module, as soon as that has been imported."""
    if not _WATCHED:
        sys.meta_path.insert(0, _Watcher())
    _WATCHED[name] = action
    if module := sys.modules.get(name):
        action(module)


def await_einops() -> None:
    """einops looks for backends among the subclasses of its own, so ours must exist with it."""
    after_import(
        "einops._backends", lambda _: importlib.import_module(".einops_backend", __package__)
    )
