"""From a kernel's name to a launchable kernel: compiled once, then loaded from the disk cache."""

import inspect
import pickle
from contextlib import suppress
from functools import cache
from importlib import metadata
from typing import Any

from ...._jit import cache as disk
from ...._jit import guard, journal, registry
from ...._jit.kernel import Kernel
from . import toolkit
from .driver import Driver


def build(kernel: Kernel) -> tuple[Any, tuple[Any, ...]]:
    """The `cuda.jit` function, not yet compiled, and the types of its arguments."""
    function = registry.definition(kernel)(*kernel.constants)
    parameters = inspect.signature(function.py_func).parameters.values()
    return function, tuple(parameter.annotation for parameter in parameters)


def cache_name(kernel: Kernel, driver: Driver) -> str:
    cuda = toolkit.require()
    major, minor = driver.within(cuda.get_current_device).compute_capability
    toolkit_version = "-".join(map(str, cuda.runtime.get_version()))
    return f"{kernel.symbol}.sm_{major}{minor}.{metadata.version('numba-cuda')}.{toolkit_version}"


class _DiskCache:
    """Takes the place of Numba's cache in one dispatcher, for the reasons given in `cache.py`."""

    def __init__(self, name: str) -> None:
        self.name = name

    def load_overload(self, signature: Any, context: Any) -> Any:
        stored = disk.read(self.name)
        if stored is not None:
            with suppress(Exception):
                kernel = pickle.loads(stored)
                journal.note(self.name, "cached")
                return kernel
        return None

    def save_overload(self, signature: Any, kernel: Any) -> None:
        disk.keep(self.name, pickle.dumps(kernel))


@cache
def launchable(kernel: Kernel, driver: Driver) -> Any:
    with driver.building(), guard.undisturbed():
        function, signature = build(kernel)
        if not toolkit.simulated():
            # Link-time optimisation would generate the code again, with options of its own. There
            # is nothing to link, and without it the GPU runs the PTX that the tests examine.
            function.targetoptions["lto"] = False
            if kernel.cacheable:
                function._cache = _DiskCache(cache_name(kernel, driver))
            driver.within(function.compile, signature)
            function.disable_compile()  # the cache entry is for this one signature
        return function
