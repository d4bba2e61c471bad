"""Load kernels into the process, compiling those that the cache lacks."""

import ctypes
import os
import sys
import threading
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from . import cache as disk
from . import target
from .kernel import Kernel

_addresses: dict[Kernel, int] = {}
_lock = threading.RLock()

# A child forked in mid-compilation would inherit LLVM's and Numba's locks, held for ever.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


@cache
def _engine() -> Any:
    system = ctypes.windll.kernel32 if sys.platform == "win32" else ctypes.CDLL(None)  # type: ignore[attr-defined]
    yield_core = system["SwitchToThread" if sys.platform == "win32" else "sched_yield"]
    llvm.add_symbol("numbatensor_yield", ctypes.cast(yield_core, ctypes.c_void_p).value)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target.machine())
    # Never freed: workers are still running its code when Python exits.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(engine))
    return engine


def object_code(kernel: Kernel) -> bytes:
    """A kernel's code from the cache, or else compiled and cached."""
    code = disk.read(kernel.symbol)
    if code is None:
        from .compiler import compile_kernel

        code = compile_kernel(kernel)
        disk.write(kernel.symbol, code)
    return code


def address(kernel: Kernel) -> int:
    """The address of a kernel's code in this process."""
    if kernel not in _addresses:
        with _lock:
            engine = _engine()
            # It can be there already, if Ctrl-C cut an earlier call short.
            if not engine.get_function_address(kernel.symbol):
                engine.add_object_file(llvm.ObjectFileRef.from_data(object_code(kernel)))
            engine.finalize_object()
            _addresses[kernel] = engine.get_function_address(kernel.symbol)
    return _addresses[kernel]
