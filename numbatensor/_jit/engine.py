"""Link object files into this process, with LLVM."""

import ctypes
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from . import symbols, target


@cache
def _engine() -> Any:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target.machine())
    # Never freed: workers are still running its code when Python exits.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(engine))
    return engine


def load(code: bytes, symbol: str) -> int:
    """The address of the function that an object file defines."""
    engine = _engine()
    symbols.resolve(code)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine.get_function_address(symbol)
