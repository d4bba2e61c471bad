"""What pickles of the first release need: the private modules that they name, and its hooks."""

import importlib
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

from .._ops import random, sorting  # noqa: F401 (these two names are real packages too)

_MODULES = {
    "": """_compile _core.generator _cpu _cpu.memory _cpu.runtime _engine _engine.copying
        _engine.host _files _files.api""",
    "_ops.": """arithmetic binary comparing conversion data drawing einsum factories fourier
        gathering inspection interpolating joining layers masking modes padding patterns picking
        printing products random rearranging reductions sampling scans scattering searching shaping
        sorting splitting statistics unary views""",
}
_RENAMED = {"split_method": "split", "type_": "type", "where_method": "where"}


def _finder(functional_first: bool) -> Any:
    def find(name: str) -> Any:
        top: Any = sys.modules["numbatensor"]
        if name.startswith("_"):
            raise AttributeError(name)
        if name == "Kernel":
            return importlib.import_module("numbatensor._fusion.compile").Kernel
        if name in _RENAMED:
            return getattr(top.Tensor, _RENAMED[name])
        places = top, top.Tensor, top.fft, top.testing, top.nn.functional
        for place in places[::-1] if functional_first else places:
            if callable(member := getattr(place, name, None)):
                return member
        raise AttributeError(name)

    return find


class Hook(NamedTuple):
    """A module's dicts of hooks held these, in place of the functions."""

    function: Callable[..., Any]
    with_kwargs: bool
    always_call: bool = False


def unpack_hooks(attributes: dict[str, Any]) -> None:
    """Move the options of an unpickled module's hooks to the dicts that are meant for them."""
    for name in "_forward_pre_hooks", "_forward_hooks":
        for key, hook in list(attributes[name].items()):
            if isinstance(hook, Hook):
                attributes[name][key] = hook.function
                if hook.with_kwargs:
                    attributes[f"{name}_with_kwargs"][key] = True
                if hook.always_call:
                    attributes[f"{name}_always_called"][key] = True


_NN_CLASSES = {
    "IncompatibleKeys": ("nn.modules.module", "_IncompatibleKeys"),
    "RemovableHandle": ("utils.hooks", "RemovableHandle"),
    "Hook": ("_serialization.released", "Hook"),
}


def _find_in_nn(name: str) -> Any:
    if name not in _NN_CLASSES:
        raise AttributeError(name)
    module, member = _NN_CLASSES[name]
    return getattr(importlib.import_module(f"numbatensor.{module}"), member)


def _provide(name: str, find: Callable[[str], Any]) -> None:
    path = f"numbatensor.{name}"
    vars(sys.modules.setdefault(path, ModuleType(path)))["__getattr__"] = find


for _prefix, _names in _MODULES.items():
    for _name in _names.split():
        _provide(_prefix + _name, _finder(_name == "layers"))
for _name in "_nn", "_nn.hooks", "_nn.module":
    _provide(_name, _find_in_nn)
