"""`torch.cpu`, which answers as `cuda` does, so that one program can serve either device."""

from . import _missing

__all__ = [
    "current_device", "device_count", "is_available", "is_initialized", "set_device", "synchronize",
]  # fmt: skip


def is_available() -> bool:
    """Always True."""
    return True


def is_initialized() -> bool:
    """Always True."""
    return True


def device_count() -> int:
    """Always 1, however many cores there are."""
    return 1


def current_device() -> str:
    """Always `"cpu"`."""
    return "cpu"


def set_device(device: object) -> None:
    """Nothing: there is only one."""


def synchronize(device: object = None) -> None:
    """Nothing: an op on the CPU is complete on return."""


if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
