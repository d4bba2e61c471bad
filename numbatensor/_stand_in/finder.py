"""The hook in the import system, and the modules that it makes."""

import importlib
import importlib.util
import os
import sys
import threading
from collections.abc import Iterator
from functools import cache, partial
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from .. import _missing
from .._generated import functions
from .._interop.hooks import after_import
from .._tensor.overrides import separate_methods
from .._tensor.tensor import Tensor
from ..nn.modules.module import Module
from . import (
    JOURNAL,
    SITE,
    VERSION,
    catalog,
    collector,
    journal,
    no_ops,
    operators,
    packages,
    placeholders,
    settings,
    supplied,
    twins,
)

_GIVEN = no_ops.TABLE | settings.TABLE | supplied.TABLE | operators.TABLE
_lock = threading.RLock()


@cache
def _aliases() -> dict[str, list[str]]:
    """For each canonical path, the others that lead to it and under which we may have it."""
    found: dict[str, list[str]] = {}
    paths = [f"{module}.{name}" for module in twins.MODULES for name in catalog.entries(module)]
    for path in [*_GIVEN, *paths]:
        module, _, name = path.rpartition(".")
        if (entry := catalog.entries(module).get(name)) and entry.kind == "alias":
            found.setdefault(entry.paths[0], []).append(path)
    return found


def _ours(path: str) -> Any:
    """What numbatensor or one of the tables has at just this path, or `twins.ABSENT`."""
    return _GIVEN[path] if path in _GIVEN else twins.member(path)


def _ours_by_alias(path: str) -> Any:
    """So that `torch._C._nn.gelu`, too, is the real one."""
    found = map(_ours, _aliases().get(path, ()))
    return next((each for each in found if each is not twins.ABSENT), twins.ABSENT)


def resolve(path: str) -> Any:
    """What is at a dotted path, as attribute access finds it."""
    module, _, name = path.rpartition(".")
    if catalog.is_module(path) and name not in catalog.entries(module):
        return importlib.import_module(path)
    return getattr(importlib.import_module(module), name)


def _attribute(module: ModuleType, name: str) -> Any:
    path, entry = f"{module.__name__}.{name}", catalog.entries(module.__name__).get(name)
    value: Any
    if entry is None and catalog.is_module(path):
        value = importlib.import_module(path)
    elif (value := _ours(path)) is not twins.ABSENT:
        pass
    elif module.__name__ == "torch._VF" and name in catalog.entries("torch"):
        value = resolve(f"torch.{name}")  # PyTorch's own passes every function on
    elif entry is None and name == "__all__":
        return [each for each in _names(module) if not each.startswith("_")]
    elif entry is None:
        raise _missing.NoSuchName(f"module {module.__name__!r}", name, partial(_names, module))
    elif entry.kind == "alias":
        value = resolve(entry.paths[0])
    elif (value := _ours_by_alias(path)) is not twins.ABSENT:
        pass
    elif entry.kind == "class":
        value = placeholders.new_class(path, map(resolve, entry.paths))
    else:
        value = placeholders.member(path, entry)
    return vars(module).setdefault(name, value)  # of two threads, the first wins


def _names(module: ModuleType) -> list[str]:
    name = module.__name__
    return sorted({*vars(module), *catalog.entries(name), *twins.listed_submodules(name)})


class Finder:
    """It comes first on `sys.meta_path`. Its modules have an empty `__path__`, so that no file of
    an installed PyTorch is ever found through them."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        collector.spare_imports()
        if catalog.is_module(name):
            origin = os.path.join(SITE, "torch", "__init__.py")
            spec = ModuleSpec(name, self, origin=origin, is_package=True)  # type: ignore[arg-type]
            spec.has_location = True
            return spec
        if name == "safetensors":  # the folder in `SITE` gives way to the real package
            return PathFinder.find_spec(name, [*sys.path, SITE])
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """The usual one."""

    def exec_module(self, module: ModuleType) -> None:
        hooks = {"__getattr__": partial(_attribute, module), "__dir__": partial(_names, module)}
        members = twins.public(module.__name__)
        # The first import of a submodule binds its name in the parent, so it must come before a
        # function of that name does, such as `nn.utils.weight_norm`.
        for path in filter(catalog.is_module, [f"{module.__name__}.{name}" for name in members]):
            importlib.import_module(path)
        vars(module).update(members | hooks)
        if module.__name__ in twins.PATCHABLE:
            module.__class__ = twins.Patchable

    def find_distributions(self, context: Any = None) -> Iterator[Any]:
        """Ours is on no path, so it answers only a search of the one that imports use."""
        from importlib.metadata import DistributionFinder, MetadataPathFinder, PathDistribution
        from pathlib import Path

        context = context or DistributionFinder.Context()
        if (context.name or "torch").lower() != "torch" or list(context.path) != sys.path:
            return
        on_path = MetadataPathFinder().find_distributions(DistributionFinder.Context(name="torch"))
        first = next(iter(on_path), None)
        if first is None or first.version != VERSION:  # or it would be listed twice
            yield PathDistribution(Path(SITE, f"torch-{VERSION}.dist-info"))

    def invalidate_caches(self) -> None:
        """It has none that could go stale."""


def _add_missing_members(path: str, cls: type, holder: type) -> None:
    """Packages name methods, such as `Tensor.coalesce`, that they may never call.

    Reading a member never raises, so that `getattr(x, name, None)` and `inspect` can look around.
    """
    for name, entry in catalog.entries(f"{catalog.canonical(path)}:").items():
        if not hasattr(cls, name) and not name.startswith("_"):
            setattr(holder, name, placeholders.member(f"{path}.{name}", entry))


def install() -> None:
    with _lock:
        if any(isinstance(each, Finder) for each in sys.meta_path):
            return
        if sys.modules.get("torch") is not None:
            raise RuntimeError(
                "install_as_torch(): PyTorch has already been imported; call this first, or start "
                "the program with `numbatensor run`"
            )
        if JOURNAL in os.environ:
            journal.watch_failures()
        separate_methods(vars(functions).values())
        _add_missing_members("torch.Tensor", Tensor, _missing.MissingMethods)
        setattr(_missing.MissingMethods, "name", None)  # noqa: B010  # no tensor has one
        _add_missing_members("torch.nn.Module", Module, Module)
        for name, adapt in packages.ADAPTATIONS.items():
            after_import(name, adapt)
        sys.modules.update(dict.fromkeys(packages.EXTENSIONS))  # type: ignore[arg-type]
        finder = Finder()
        sys.meta_path.insert(0, finder)
        # The wheel's `torch` calls this while it is being imported, so that cannot be asked for.
        torch = sys.modules["torch"] = importlib.util.module_from_spec(finder.find_spec("torch"))  # type: ignore[arg-type]
        finder.exec_module(torch)
        # If this one asked for `torch`, the rest of it would undo its adaptation. A new copy,
        # which Python then gives to whoever imported the first, is adapted after its last line.
        if sys.modules.pop("safetensors.torch", None):
            importlib.import_module("safetensors.torch")
