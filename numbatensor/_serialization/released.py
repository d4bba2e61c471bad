"""Pickles of the first release name functions by the private modules that they were in then."""

import importlib
import sys
from types import ModuleType
from typing import Any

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


for _prefix, _names in _MODULES.items():
    for _name in _names.split():
        _path = f"numbatensor.{_prefix}{_name}"
        vars(sys.modules.setdefault(_path, ModuleType(_path)))["__getattr__"] = _finder(
            _name == "layers"
        )
