"""A CUDA device's answers to `interface.py`."""

from . import implementations
from .runtime import toolkit
from .runtime.context import Context
from .runtime.driver import Driver, SimulatedDriver


class CudaBackend(Context):
    inline_bytes = -1
    fuse_from = 1 << 10
    implementations = implementations


created: dict[int, CudaBackend] = {}


def backend(index: int | None) -> CudaBackend:
    """The backend of a device, or of the current one."""
    toolkit.require()
    index = toolkit.current_device() if index is None else index
    if index not in created:
        if not 0 <= index < toolkit.device_count():
            raise RuntimeError(
                f"invalid device ordinal {index}: there are {toolkit.device_count()} GPUs"
            )
        if reason := toolkit.device_problem(index):
            raise toolkit.Unavailable(f"{reason}; choose another GPU with cuda.set_device")
        driver = (SimulatedDriver if toolkit.simulated() else Driver)(index)
        # Tensor types are compared by identity, so of two threads the first wins.
        created.setdefault(index, CudaBackend(driver))
    return created[index]
