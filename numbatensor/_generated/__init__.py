"""Every public form of every op. Edit the declarations in `_ops`, and run `tools/generate.py`."""

import importlib
import sys
from contextlib import nullcontext
from functools import partial
from typing import Any

from .._jit import guard


def defer(namespace: dict[str, Any], module: str, /, **functions: str) -> None:
    """Import a module's functions, under these names, when one is first called. A program uses few
    of the ops, and should not wait for the rest."""

    def load_and_call(alias: str, /, *args: Any, **kwargs: Any) -> Any:
        with nullcontext() if module in sys.modules else guard.undisturbed():
            source = importlib.import_module(module)
        namespace.update({each: getattr(source, name) for each, name in functions.items()})
        return namespace[alias](*args, **kwargs)

    namespace.update({alias: partial(load_and_call, alias) for alias in functions})
