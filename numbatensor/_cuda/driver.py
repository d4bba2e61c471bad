"""One device's memory, transfers and launches, by address: on a GPU or in the simulator.

Everything runs on the legacy default stream, so it happens in the order it was asked for.
"""

import ctypes
import threading
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from . import toolkit

LEGACY_STREAM = 1
"""Its number in `__cuda_array_interface__`."""


def _host_bytes(address: int, nbytes: int) -> Any:
    return np.ctypeslib.as_array((ctypes.c_uint8 * nbytes).from_address(address))


class Driver:
    threads = 256
    """In a block."""
    fewest_blocks, most_blocks = 128, 1 << 16
    """Numba warns of a smaller grid, and idle blocks cost nothing. Kernels loop past the most."""

    def __init__(self, index: int) -> None:
        self.cuda = toolkit.require()
        self.index = index
        if toolkit.device_count() > 1:
            # Numba's first visit to a device displaces the thread's current one.
            before = self.cuda.gpus.current
            with self.current():
                pass
            if before is not None and self.cuda.gpus.current is not before:
                self.cuda.select_device(before.id)

    def current(self) -> AbstractContextManager[Any]:
        """Within the block, Numba works on this device."""
        return self.cuda.gpus[self.index] if toolkit.device_count() > 1 else nullcontext()

    def building(self) -> AbstractContextManager[Any]:
        """Within the block, a kernel's function may be made."""
        return nullcontext()

    def allocate(self, nbytes: int) -> tuple[int, object]:
        """An address, and the object that keeps it valid. It raises MemoryError."""
        try:
            with self.current():
                array = self.cuda.device_array(nbytes, np.uint8)
        except Exception as error:
            if "OUT_OF_MEMORY" in str(error):
                raise MemoryError(str(error)) from None
            raise
        return array.__cuda_array_interface__["data"][0], array

    def release(self) -> None:
        """Numba frees memory in batches; have it free now what nothing refers to."""
        manager = self.cuda.current_context().memory_manager
        getattr(manager, "deallocations", []).clear()  # an external manager has no such queue

    def _device_bytes(self, address: int, nbytes: int) -> Any:
        described = {"version": 3, "data": (address, False), "shape": (nbytes,), "typestr": "|u1"}
        with self.current():
            return self.cuda.from_cuda_array_interface(described)

    def upload(self, dst: int, src: int, nbytes: int) -> None:
        with self.current():
            self._device_bytes(dst, nbytes).copy_to_device(_host_bytes(src, nbytes))

    def send(self, dst: int, data: bytes) -> None:
        """Upload a few bytes without waiting for the device: the driver takes its own copy."""
        with self.current():
            host, stream = (
                np.frombuffer(bytearray(data), np.uint8),
                self.cuda.legacy_default_stream(),
            )
            self._device_bytes(dst, len(data)).copy_to_device(host, stream=stream)

    def download(self, dst: int, src: int, nbytes: int) -> None:
        with self.current():
            self._device_bytes(src, nbytes).copy_to_host(_host_bytes(dst, nbytes))

    def copy_from(self, other: "Driver", dst: int, src: int, nbytes: int) -> None:
        """Copy from another device. Each has its own stream, so both wait."""
        other.synchronize()
        source = other._device_bytes(src, nbytes)
        with self.current():
            self._device_bytes(dst, nbytes).copy_to_device(source)
        self.synchronize()

    def launch(self, kernel: Any, blocks: int, *args: Any) -> None:
        with self.current():
            kernel[min(max(blocks, self.fewest_blocks), self.most_blocks), self.threads](*args)

    def synchronize(self) -> None:
        with self.current():
            self.cuda.synchronize()

    def wait_for(self, stream: int) -> None:
        """Wait for another library's stream."""
        with self.current():
            self.cuda.external_stream(stream).synchronize()


class SimulatedDriver(Driver):
    """The simulator's memory is the host's, and each of its threads is a Python thread."""

    threads = 4
    fewest_blocks, most_blocks = 1, 2
    _one_kernel = threading.RLock()

    def building(self) -> AbstractContextManager[Any]:
        """While a kernel runs, the simulator replaces the name `cuda` in that kernel's module."""
        return self._one_kernel

    def allocate(self, nbytes: int) -> tuple[int, object]:
        memory = np.empty(nbytes + 256, np.uint8)
        return memory.ctypes.data + -memory.ctypes.data % 256, memory

    def release(self) -> None:
        pass

    def upload(self, dst: int, src: int, nbytes: int) -> None:
        ctypes.memmove(dst, src, nbytes)

    def send(self, dst: int, data: bytes) -> None:
        ctypes.memmove(dst, data, len(data))

    download = upload

    def launch(self, kernel: Any, blocks: int, *args: Any) -> None:
        with self._one_kernel:
            super().launch(kernel, blocks, *args)


def device_of(address: int) -> int:
    """The device that another library's memory is on."""
    if toolkit.device_count() == 1 or not address:
        return toolkit.current_device()
    from cuda.bindings import driver

    ordinal = driver.CUpointer_attribute.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL
    status, index = driver.cuPointerGetAttribute(ordinal, address)
    if status != driver.CUresult.CUDA_SUCCESS:
        raise ValueError(f"the address {address:#x} is not CUDA memory ({status.name})")
    return int(index)
