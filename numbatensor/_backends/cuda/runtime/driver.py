"""One device's memory, transfers and launches, by address: on a GPU or in the simulator.

Everything runs on the legacy default stream, so it happens in the order it was asked for. Numba
compiles and launches. The rest goes straight to the driver, because Numba's arrays and events have
finalisers, and Python discards a Ctrl-C that lands in one.
"""

import ctypes
import os
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple, TypeVar

import numpy as np

from . import toolkit
from .toolkit import check

LEGACY_STREAM = 1
"""Its number in the driver, in DLPack and in `__cuda_array_interface__`."""

_Result = TypeVar("_Result")


class Properties(NamedTuple):
    """What `cuda.get_device_properties` gives."""

    name: str
    major: int
    minor: int
    total_memory: int
    multi_processor_count: int


class Driver:
    threads = 256
    """In a block."""
    fewest_blocks, most_blocks = 128, 1 << 16
    """Numba warns of a smaller grid, and idle blocks cost nothing. Kernels loop past the most."""

    def __init__(self, index: int) -> None:
        self.index = index
        self._api = toolkit.api()
        self._context = check(self._api.cuDevicePrimaryCtxRetain(index))

    def make_current(self) -> None:
        """Replace the thread's context. Numba's `select_device` would push one more each time."""
        check(self._api.cuCtxSetCurrent(self._context))

    def within(self, function: Callable[..., _Result], *args: Any) -> _Result:
        """Call a function with this device current. Ctrl-C could skip a context manager's exit."""
        toolkit.require()  # a forked child inherits tensors
        before = check(self._api.cuCtxGetCurrent())
        if int(before) == int(self._context):
            return function(*args)
        try:
            self.make_current()
            return function(*args)
        finally:
            self._api.cuCtxSetCurrent(before)

    def _call(self, function: Callable[..., Any], *args: Any) -> Any:
        return check(self.within(function, *args))

    def building(self) -> AbstractContextManager[Any]:
        """Within the block, a kernel's function may be made."""
        return nullcontext()

    def properties(self) -> Properties:
        gpu = toolkit.require().gpus[self.index]
        major, minor = gpu.compute_capability
        _, total = self.free_and_total_memory()
        return Properties(gpu.name, major, minor, total, gpu.MULTIPROCESSOR_COUNT)

    def free_and_total_memory(self) -> tuple[int, int]:
        returned = self.within(self._api.cuMemGetInfo)
        check(returned)
        return returned[1], returned[2]

    def allocate(self, nbytes: int) -> int:
        """The address of new memory. It raises MemoryError."""
        returned = self.within(self._api.cuMemAlloc, nbytes)
        if returned[0].name == "CUDA_ERROR_OUT_OF_MEMORY":
            raise MemoryError
        return int(check(returned))

    def free(self, address: int) -> None:
        """The driver first waits for the kernels that may use the memory."""
        self._call(self._api.cuMemFree, address)

    def upload(self, dst: int, src: int, nbytes: int) -> None:
        self._call(self._api.cuMemcpyHtoD, dst, src, nbytes)

    def send(self, dst: int, data: bytes) -> None:
        """Upload a few bytes without waiting for the device: the driver takes its own copy."""
        self._call(self._api.cuMemcpyHtoDAsync, dst, data, len(data), LEGACY_STREAM)

    def download(self, dst: int, src: int, nbytes: int) -> None:
        self._call(self._api.cuMemcpyDtoH, dst, src, nbytes)

    def copy_from(self, other: "Driver", dst: int, src: int, nbytes: int) -> None:
        """Copy from another device. Each has its own stream, so both wait."""
        other.synchronize()
        self._call(self._api.cuMemcpyPeer, dst, self._context, src, other._context, nbytes)
        self.synchronize()

    def launch(self, kernel: Any, blocks: int, *args: Any) -> None:
        blocks = min(max(blocks, self.fewest_blocks), self.most_blocks)
        self.within(lambda: kernel[blocks, self.threads](*args))

    def synchronize(self) -> None:
        self._call(self._api.cuCtxSynchronize)

    def wait_for(self, stream: int) -> None:
        """Wait for another library's stream."""
        self._call(self._api.cuStreamSynchronize, stream)

    def precede(self, stream: int) -> None:
        """Make another library's stream wait for our work so far. The host does not wait."""
        api = self._api
        event = self._call(api.cuEventCreate, api.CUevent_flags.CU_EVENT_DISABLE_TIMING)
        try:
            self._call(api.cuEventRecord, event, LEGACY_STREAM)
            self._call(api.cuStreamWaitEvent, stream, event, 0)
        finally:
            api.cuEventDestroy(event)  # the driver keeps it for as long as it is waited for


_one_kernel = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_one_kernel.acquire,
        after_in_parent=_one_kernel.release,
        after_in_child=_one_kernel.release,
    )


class SimulatedDriver(Driver):
    """The simulator's memory is the host's, and each of its threads is a Python thread."""

    threads = 4
    fewest_blocks, most_blocks = 1, 2
    total_memory = 8 << 30
    """It is only reported. The host's memory is the limit."""

    def __init__(self, index: int) -> None:
        self.index = index
        self._memory: dict[int, Any] = {}

    def within(self, function: Callable[..., _Result], *args: Any) -> _Result:
        return function(*args)

    def building(self) -> AbstractContextManager[Any]:
        """While a kernel runs, the simulator replaces the name `cuda` in that kernel's module."""
        return _one_kernel

    def properties(self) -> Properties:
        return Properties("Numba's simulator", 7, 5, self.total_memory, multi_processor_count=1)

    def free_and_total_memory(self) -> tuple[int, int]:
        used = sum(map(len, self._memory.copy().values()))
        return self.total_memory - used, self.total_memory

    def allocate(self, nbytes: int) -> int:
        memory = np.empty(nbytes + 256, np.uint8)
        address = memory.ctypes.data + -memory.ctypes.data % 256
        self._memory[address] = memory
        return address

    def free(self, address: int) -> None:
        del self._memory[address]

    def upload(self, dst: int, src: int, nbytes: int) -> None:
        ctypes.memmove(dst, src, nbytes)

    def send(self, dst: int, data: bytes) -> None:
        ctypes.memmove(dst, data, len(data))

    download = upload

    def launch(self, kernel: Any, blocks: int, *args: Any) -> None:
        with _one_kernel:
            super().launch(kernel, blocks, *args)

    def _nothing(self, stream: int = 0) -> None:
        """There is one device, and its work is done when a launch returns."""

    make_current = synchronize = wait_for = precede = _nothing
