"""From a device to the public module that manages its type."""

from collections.abc import Collection
from types import ModuleType

from . import cpu, cuda
from ._core.devices import device as Device


def device_type_for(device: Device | str | None, others: Collection[str] = ()) -> str:
    """A device's type, if that has a module: `cpu`, `cuda`, or one of the others."""
    if device is None:
        return "cuda" if cuda.is_available() else "cpu"
    if not isinstance(device, Device | str) or Device(device).type not in ("cpu", "cuda", *others):
        raise RuntimeError(f"get_device_module(): expected a CPU or a CUDA device, got {device!r}")
    return Device(device).type


def get_device_module(device: Device | str | None = None) -> ModuleType:
    """The module `cpu` or `cuda`: for a device, or by default for the best one that there is."""
    return cuda if device_type_for(device) == "cuda" else cpu
