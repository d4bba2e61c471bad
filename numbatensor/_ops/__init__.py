"""The public ops, in PyTorch's categories. Each is declared once, as `declaration.py` describes,
and is a composition of views and primitives that serves both devices."""

import importlib
from functools import cache

from .._primitives.spec import DECOMPOSITION_LOADERS


@cache
def load_all() -> None:
    """Most are imported on first use. This is for whatever lists them."""
    import pkgutil

    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        importlib.import_module(module.name)


DECOMPOSITION_LOADERS.append(load_all)
