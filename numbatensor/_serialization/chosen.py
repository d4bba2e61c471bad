"""The classes and functions that the program has allowed, and the names that files know them by."""

import importlib
import sys
from collections.abc import Iterable
from typing import Any

from .allowed import qualified

Entry = Any
"""A class or function, or a pair of one and the dotted name to which it is to answer."""

_MERGED_MODULES = {
    "nn.modules._state_dict": "nn.modules.module",
    "nn.modules.attention": "nn.modules.activation",
}
"""Our files whose classes PyTorch keeps in another."""

lasting: dict[Entry, None] = {}
"""An ordered set."""
in_blocks: dict[object, list[Entry]] = {}
"""By a token for each `safe_globals` block that is open, so that none undoes another's work."""


def checked(op: str, entries: Iterable[Entry]) -> list[Entry]:
    """The entries, each of which has a name."""
    if not isinstance(entries, Iterable):
        raise TypeError(f"{op}(): expected a list of classes and functions, got {entries!r}")
    listed = list(entries)
    for entry in listed:
        if not isinstance(entry, tuple):
            if not hasattr(entry, "__qualname__") or not hasattr(entry, "__module__"):
                raise TypeError(f"{op}(): expected a class or function, got {entry!r}")
        elif len(entry) != 2 or not isinstance(entry[1], str):
            error = ValueError if len(entry) != 2 else TypeError
            raise error(f"{op}(): expected a pair of an object and a dotted name, got {entry!r}")
    return listed


def entries() -> list[Entry]:
    """All that is allowed now, each once."""
    temporary = [entry for block in in_blocks.copy().values() for entry in block]
    return list(dict.fromkeys([*lasting.copy(), *temporary]))


def by_name() -> dict[str, Any]:
    """What each allowed name stands for."""
    found = {}
    for entry in entries():
        target, *names = entry if isinstance(entry, tuple) else (entry, *_names(entry))
        for name in names:
            found[qualified(*name.rpartition(".")[::2])] = target
    return found


def _names(target: Any) -> list[str]:
    module = module_in_files(target)
    # PyTorch's files name the compiled functions of `nn.functional` by their private module.
    modules = [module, "torch._C._nn"] if module == "torch.nn.functional" else [module]
    return [f"{each}.{target.__qualname__}" for each in modules]


def module_in_files(target: Any) -> str:
    """The module of a class or function. Each of ours goes by the name of its twin in PyTorch."""
    top, dot, rest = str(target.__module__).partition(".")
    return (
        f"torch{dot}{_MERGED_MODULES.get(rest, rest)}"
        if top == "numbatensor"
        else target.__module__
    )


def parameter_class() -> Any:
    """`nn` lies above this layer, and is loaded only for a file that holds a parameter."""
    return importlib.import_module("numbatensor.nn.parameter").Parameter


def is_of_nn(value: object, *class_names: str) -> bool:
    """`isinstance` for classes of `nn`, which need not be loaded to tell."""
    nn = sys.modules.get("numbatensor.nn")
    return any(isinstance(value, getattr(nn, name, ())) for name in class_names)
