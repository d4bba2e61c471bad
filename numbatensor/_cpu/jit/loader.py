"""Load kernels into the process, compiling those that the cache lacks. Callers hold `guard`."""

import ctypes
import os
import warnings
from contextlib import suppress
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from . import cache as disk
from . import target
from .kernel import JOURNAL, Kernel

loaded: dict[Kernel, int] = {}


@cache
def _engine() -> Any:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target.machine())
    # Never freed: workers are still running its code when Python exits.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(engine))
    return engine


_warned = False


def _warn_once(error: OSError) -> None:
    global _warned
    if not _warned:
        _warned = True
        warnings.warn(
            f"numbatensor cannot cache its kernels ({error}), so each process compiles them "
            "again; set NUMBATENSOR_CACHE_DIR to a folder that only you can write",
            RuntimeWarning,
            stacklevel=1,
        )


def object_code(kernel: Kernel) -> bytes:
    """A kernel's code from the cache, or else compiled and cached."""
    code, outcome = disk.read(kernel.symbol), "cached"
    if code is None:
        from .compiler import compile_kernel

        code, outcome = compile_kernel(kernel), "compiled"
        try:
            disk.write(kernel.symbol, code)
        except OSError as error:
            outcome = "failed"
            _warn_once(error)
    if path := os.environ.get(JOURNAL):
        with suppress(OSError), open(path, "a") as journal:
            journal.write(f"{kernel.symbol} {outcome}\n")
    return code


def address(kernel: Kernel) -> int:
    """The address of a kernel's code in this process."""
    if kernel not in loaded:
        engine = _engine()
        engine.add_object_file(llvm.ObjectFileRef.from_data(object_code(kernel)))
        engine.finalize_object()
        loaded[kernel] = engine.get_function_address(kernel.symbol)
    return loaded[kernel]
