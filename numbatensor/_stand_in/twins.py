"""Which of our modules stands for which of PyTorch's: `numbatensor.x.y` does for `torch.x.y`."""

import importlib
from pathlib import Path
from types import ModuleType
from typing import Any

from . import catalog

ABSENT: Any = object()
_PACKAGE = Path(__file__).parents[1]


def _paths() -> list[str]:
    files = [*_PACKAGE.glob("[!_]*.py"), *_PACKAGE.glob("[!_]*/**/*.py")]
    parts = [file.relative_to(_PACKAGE).with_suffix("").parts for file in files]
    return [".".join(["torch", *each]).removesuffix(".__init__") for each in parts]


MODULES = frozenset(["torch", *filter(catalog.is_module, _paths())])
"""The modules of PyTorch that have a twin."""
PATCHABLE = "torch.nn.functional", "torch.nn.init", "torch.utils.deterministic"


class Patchable(ModuleType):
    """A module whose patches reach its twin, and so our layers and ops.

    transformers patches `torch.nn.init`, so that no layer overwrites the weights that it loaded.
    """

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name in _twin(self.__name__).__all__:
            setattr(_twin(self.__name__), name, value)


def _twin(module: str) -> ModuleType:
    return importlib.import_module("numbatensor" + module.removeprefix("torch"))


def public(module: str) -> dict[str, Any]:
    """The members of a module's twin that are no modules, nor are loaded only on first use."""
    if module not in MODULES:
        return {}
    members = vars(_twin(module))
    found = {name: members[name] for name in members.get("__all__", ()) if name in members}
    return {name: each for name, each in found.items() if not isinstance(each, ModuleType)}


def listed_submodules(module: str) -> list[str]:
    """The submodules that `import *` gives, such as `special` of `torch`."""
    names = vars(_twin(module)).get("__all__", ()) if module in MODULES else ()
    return [name for name in names if f"{module}.{name}" in MODULES]


def member(path: str) -> Any:
    """What a twin exports under a name, or has under one that PyTorch's module has too."""
    module, _, name = path.rpartition(".")
    if module not in MODULES:
        return ABSENT
    twin = _twin(module)
    if name in vars(twin).get("__all__", ()):
        return getattr(twin, name)
    found = vars(twin).get(name, ABSENT) if name in catalog.entries(module) else ABSENT
    return ABSENT if isinstance(found, ModuleType) else found
