"""The build's step: compile the everyday kernels into a folder, unless it has them already."""

import ctypes
import os
import shutil
import sys
import tempfile
from itertools import product
from pathlib import Path

from .._jit import levels, precompiled
from .._jit.kernel import Kernel
from . import everyday, linking


def precompile(root: Path, kernels: list[Kernel]) -> None:
    """Afterwards the root has one folder, which is for the present sources."""
    folder = root / precompiled.folder_name()
    shutil.rmtree(root, ignore_errors=True)
    files = _objects(kernels) if linking.problem() else _libraries(kernels)
    (partial := root / "partial").mkdir(parents=True)
    for name, contents in files.items():
        (partial / name).write_bytes(contents)
    partial.rename(folder)


def _libraries(kernels: list[Kernel]) -> dict[str, bytes]:
    linking.compile_into_cache(kernels, list(map(levels.linkable, levels.COMMON)))
    symbols = [each.symbol for each in kernels]
    return {precompiled.library_name(x): linking.library(symbols, x) for x in levels.COMMON}


def _objects(kernels: list[Kernel]) -> dict[str, bytes]:
    """Each process has LLVM link those that it uses."""
    linking.compile_into_cache(kernels, levels.COMMON)
    entries = product([each.symbol for each in kernels], levels.COMMON)
    return {precompiled.object_name(*entry): linking.cached(*entry) for entry in entries}


def _is_current(root: Path, kernels: list[Kernel]) -> bool:
    """An earlier build may have had other sources, another choice or another system."""
    folder, level = root / precompiled.folder_name(), levels.COMMON[0]
    if linking.problem():
        return all((folder / precompiled.object_name(x.symbol, level)).exists() for x in kernels)
    try:
        library = ctypes.CDLL(str(folder / precompiled.library_name(level)))
    except OSError:
        return False
    return all(precompiled.exported(library, each.symbol) for each in kernels)


if __name__ == "__main__":
    if not _is_current(place := Path(sys.argv[1]), chosen := everyday.kernels()):
        with tempfile.TemporaryDirectory() as cache:
            os.environ["NUMBATENSOR_CACHE_DIR"] = cache  # a build leaves nothing else behind
            precompile(place, chosen)
