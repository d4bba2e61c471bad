"""`torch.ops` and `torch.library`. A package's C++ never loads, so its operators are absent."""

import functools
from collections.abc import Callable
from typing import Any

from .._flags import unchanged
from .._ops.nn.regions import roi_align
from .._ops.nn.suppression import nms
from . import placeholders

_PYTORCHS_OWN = "aten", "prim", "prims", "profiler", "quantized", "higher_order", "_c10d_functional"


class _Namespace:
    def __init__(self, name: str) -> None:
        self.__name__ = f"torch.ops.{name}"

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("__"):
            placeholders.note(f"{self.__name__}.{name}")
        raise AttributeError(
            f"{vars(self).get('__name__')} has no operator {name!r}: numbatensor stands in for "
            "PyTorch here, and cannot load a package's C++ extension"
        )


class _Operators:
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        is_own = name in _PYTORCHS_OWN
        made = placeholders.Value(f"torch.ops.{name}", True) if is_own else _Namespace(name)
        return vars(self).setdefault(name, made)

    def load_library(self, path: object) -> None:
        raise OSError(f"Could not load this library: {path}. It needs PyTorch, not numbatensor")


ops = _Operators()
ops.torchvision.nms = nms
ops.torchvision.roi_align = roi_align


class _CustomOp:
    """An operator written in Python is just its function. The rest serves tracing and autograd."""

    register_fake = register_vmap = staticmethod(unchanged(__name__, "register_fake"))
    register_autograd = register_autocast = staticmethod(lambda *args, **kwargs: None)

    def __init__(self, name: str, device_types: Any, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function)
        self._name, self.default = name, self
        self._kernel = placeholders.function(f"torch.ops.{name.replace('::', '.')}")
        self.register_kernel(device_types, function)
        namespace, own = name.split("::")
        setattr(getattr(ops, namespace), own, self)

    def register_kernel(self, device_types: Any, function: Any = None) -> Any:
        if function is None:
            return functools.partial(self.register_kernel, device_types)
        if device_types is None or "cpu" in device_types:
            self._kernel = function
        return function

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._kernel(*args, **kwargs)


def _custom_op(name: str, fn: Any = None, /, *, device_types: Any = None, **options: Any) -> Any:
    make = functools.partial(_CustomOp, name, device_types)
    return make if fn is None else make(fn)


class _Library:
    """What is defined here stays absent from `ops`, so that calling it raises."""

    def __init__(self, ns: str, kind: str, dispatch_key: str = "") -> None:
        self.ns, self.kind = ns, kind

    def define(self, *args: Any, **kwargs: Any) -> None:
        pass

    impl = fallback = _register_fake = define


TABLE = {"torch.ops": ops, "torch.library.Library": _Library, "torch.library.custom_op": _custom_op}
