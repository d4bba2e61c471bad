"""The one place that imports `numba.cuda`, and knows whether it can be used."""

import importlib.util
import warnings
from functools import cache
from typing import Any

import numpy as np

from .._cpu.jit import guard


@cache
def load() -> Any:
    """The `numba.cuda` module, whether or not there is a device."""
    with guard.undisturbed(), warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # numba-cuda's, of no use to our users
        # numba-cuda 0.30 cannot compile without this name, which NumPy 2.5 removed.
        vars(np).setdefault("row_stack", np.vstack)
        from numba import cuda

        return cuda


def simulated() -> bool:
    """Whether `NUMBA_ENABLE_CUDASIM=1` stands in for a device."""
    return hasattr(load(), "simulator_init")


@cache
def problem() -> str | None:
    """What is missing, if CUDA cannot be used."""
    if importlib.util.find_spec("numba_cuda") is None:
        return "numba-cuda is not installed; install numbatensor with its extra `cuda`"
    try:
        cuda = load()
        if cuda.is_available():
            return None if len(cuda.gpus) else "the NVIDIA driver sees no GPU"
        error = cuda.cuda_error()
    except Exception as failure:  # a broken installation can raise anything
        return f"numba-cuda failed to start ({type(failure).__name__}: {failure})"
    if error:
        return f"no working NVIDIA driver was found ({' '.join(str(error).split())})"
    return "the CUDA toolkit's compiler (NVVM) was not found"


def require() -> Any:
    """The `numba.cuda` module, with a device to run on."""
    if reason := problem():
        raise Unavailable(f"CUDA is not available: {reason}")
    return load()


class Unavailable(RuntimeError, AssertionError):
    """PyTorch raises one or the other, depending on how it was built."""


def device_count() -> int:
    return 0 if problem() else len(load().gpus)


def current_device() -> int:
    cuda = require()
    current = None if device_count() == 1 else cuda.gpus.current
    return 0 if current is None else int(current.id)


def state() -> str:
    """One line for `numbatensor info`."""
    if reason := problem():
        return f"not available: {reason}"
    if simulated():
        return "simulated (NUMBA_ENABLE_CUDASIM=1): there is no GPU behind it"
    names = [gpu.name for gpu in load().gpus]
    return ", ".join(name.decode() if isinstance(name, bytes) else name for name in names)
