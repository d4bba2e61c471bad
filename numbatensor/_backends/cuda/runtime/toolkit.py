"""The one place that imports `numba.cuda` and the driver, and knows whether they can be used."""

import ctypes
import importlib.util
import os
import warnings
from functools import cache
from typing import Any

import numpy as np

from ...._jit import guard

_FORKED = (
    "this process was forked after CUDA was started, which the driver does not survive; "
    "start it with multiprocessing's method 'spawn' or 'forkserver'"
)
_started_in: int | None = None
"""The process in which we started the driver."""


@cache
def load() -> Any:
    """The `numba.cuda` module, whether or not there is a device."""
    with guard.undisturbed(), warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # numba-cuda's, of no use to our users
        # numba-cuda 0.30 cannot compile without this name, which NumPy 2.5 removed.
        vars(np).setdefault("row_stack", np.vstack)
        from numba import cuda

        return cuda


@cache
def api() -> Any:
    """NVIDIA's bindings to the driver. Each function returns a status, and then its results."""
    load()
    return importlib.import_module("cuda.bindings.driver")


class DriverError(RuntimeError):
    def __init__(self, status: str) -> None:
        super().__init__(status)
        self.status = status

    def __str__(self) -> str:
        return f"the CUDA driver reported {self.status}"


def check(returned: tuple[Any, ...]) -> Any:
    """The result of a call to the driver, if it succeeded."""
    if returned[0]:
        raise DriverError(returned[0].name)
    return returned[-1]


def simulated() -> bool:
    """Whether `NUMBA_ENABLE_CUDASIM=1` stands in for a device."""
    return hasattr(load(), "simulator_init")


@cache
def problem() -> str | None:
    """Why CUDA cannot be used, if that is so."""
    if _started_in not in (None, os.getpid()):
        return _FORKED
    if importlib.util.find_spec("numba_cuda") is None:
        return "numba-cuda is not installed; install numbatensor with its extra `cuda`"
    if error := _missing_driver():
        return f"no working NVIDIA driver was found ({error})"
    try:
        with guard.undisturbed():  # Numba never tries a second time to start the driver
            return None if simulated() else _driver_problem()
    except Exception as failure:  # a broken installation can raise anything
        return f"numba-cuda failed to start ({type(failure).__name__}: {failure})"


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=problem.cache_clear)


def _missing_driver() -> str | None:
    """Why the driver's library does not load, unless Numba has been told to use something else.

    Most programs ask for a GPU as they start, and importing Numba to say no would delay them all.
    """
    if os.environ.keys() & {"NUMBA_CUDA_DRIVER", "NUMBA_ENABLE_CUDASIM"}:
        return None
    try:
        ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError as error:
        return str(error)
    return None


def _driver_problem() -> str | None:
    global _started_in
    cuda = load()
    if not cuda.is_available():
        if not (error := " ".join(str(cuda.cuda_error() or "").split())):
            return "the CUDA toolkit's compiler (NVVM) was not found"
        hint = f"; perhaps {_FORKED}" if "NOT_INITIALIZED" in error else ""
        return f"no working NVIDIA driver was found ({error}){hint}"
    status, count = api().cuDeviceGetCount()
    if status.name == "CUDA_ERROR_NOT_INITIALIZED":  # the parent used Numba without us
        return _FORKED
    major, minor = divmod(check(api().cuDriverGetVersion()) // 10, 100)
    if major < (needed := cuda.runtime.get_version()[0]):
        return (
            f"the NVIDIA driver supports CUDA {major}.{minor}, and the installed compiler needs "
            f"CUDA {needed}; upgrade the driver"
        )
    problems = [device_problem(index) for index in range(check((status, count)))]
    if all(problems):
        return "; ".join(filter(None, problems)) or "the NVIDIA driver sees no GPU"
    _started_in = os.getpid()
    return None


def device_problem(index: int) -> str | None:
    """Why one of the GPUs cannot be used, if that is so."""
    if simulated():
        return None
    from numba.cuda.cudadrv import nvrtc

    gpu, oldest = load().gpus[index], min(nvrtc.get_supported_ccs())
    if gpu.compute_capability >= oldest:
        return None
    found, needed = (f"{major}.{minor}" for major, minor in (gpu.compute_capability, oldest))
    return (
        f"cuda:{index} ({gpu.name}) has compute capability {found}, and the installed compiler "
        f"needs {needed} or later"
    )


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
    """The device of the thread's context, which Numba, PyTorch and CuPy follow too."""
    require()
    if device_count() == 1 or not int(check(api().cuCtxGetCurrent())):
        return 0
    return int(check(api().cuCtxGetDevice()))


def device_of(address: int) -> int:
    """The device that another library's memory is on."""
    if simulated() or not address:
        return current_device()
    ordinal = api().CUpointer_attribute.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL
    status, index = api().cuPointerGetAttribute(ordinal, address)
    if status:
        raise ValueError(f"the address {address:#x} is not CUDA memory ({status.name})")
    return int(index)


def state() -> str:
    """One line for `numbatensor info`."""
    if reason := problem():
        return f"not available: {reason}"
    if simulated():
        return "simulated (NUMBA_ENABLE_CUDASIM=1): there is no GPU behind it"
    return "; ".join(device_problem(index) or gpu.name for index, gpu in enumerate(load().gpus))
