"""Load kernels into the process, compiling those that the cache lacks. Callers hold `guard`."""

import ctypes
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from . import cache as disk
from . import symbols, target
from .kernel import Kernel

loaded: dict[Kernel, int] = {}


@cache
def _engine() -> Any:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target.machine())
    # Never freed: workers are still running its code when Python exits.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(engine))
    return engine


def object_code(kernel: Kernel) -> bytes:
    """A kernel's code from the cache, or else compiled and cached."""
    code = disk.read(kernel.symbol) if kernel.cacheable else None
    if code is None:
        from .compiler import compile_kernel

        code = compile_kernel(kernel)
        if kernel.cacheable:
            disk.keep(kernel.symbol, code)
    else:
        disk.note(kernel.symbol, "cached")
    return code


def address(kernel: Kernel) -> int:
    """The address of a kernel's code in this process."""
    if kernel not in loaded:
        engine, code = _engine(), object_code(kernel)
        symbols.resolve(code)
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        loaded[kernel] = engine.get_function_address(kernel.symbol)
    return loaded[kernel]
