"""How Numba and einops come to know tensors, without either being imported before it is used."""

import importlib
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from .._ops.declaration import attribute
from .._tensor.tensor import Tensor

_EINOPS_BACKENDS = "einops._backends"


@attribute(name="_numba_type_")
def numba_type(self: Tensor) -> Any:
    """Numba asks an argument of a class that it does not know for this attribute."""
    if not self.is_cpu:
        raise AttributeError("a CUDA tensor enters a kernel by DLPack")
    from .numba_arrays import type_of

    return type_of(self)


def _teach_einops() -> None:
    importlib.import_module(".einops_backend", __package__)


class _EinopsWatcher:
    """einops looks for backends among the subclasses of its own, so ours must exist with it."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == _EINOPS_BACKENDS else None
        if spec is not None and spec.loader is not None:
            execute = spec.loader.exec_module

            def execute_and_teach(module: ModuleType) -> None:
                execute(module)
                _teach_einops()

            spec.loader.exec_module = execute_and_teach  # type: ignore[method-assign]
        return spec


def await_einops() -> None:
    if _EINOPS_BACKENDS in sys.modules:
        _teach_einops()
    else:
        sys.meta_path.insert(0, _EinopsWatcher())
