"""The choice among PyTorch's attention kernels. It reads back, and changes no result."""

import contextlib
import enum
from collections.abc import Iterable, Iterator

from . import bias as bias

__all__ = ["SDPBackend", "sdpa_kernel"]


class SDPBackend(enum.Enum):
    """One of PyTorch's kernels for `scaled_dot_product_attention`."""

    ERROR = -1
    MATH = 0
    FLASH_ATTENTION = 1
    EFFICIENT_ATTENTION = 2
    CUDNN_ATTENTION = 3
    OVERRIDEABLE = 4


_enabled = dict.fromkeys(SDPBackend, True)


@contextlib.contextmanager
def sdpa_kernel(
    backends: SDPBackend | Iterable[SDPBackend], set_priority: bool = False
) -> Iterator[None]:
    """A context manager and a decorator within which only these backends read as enabled."""
    chosen = list(backends) if isinstance(backends, Iterable) else [backends]
    if not all(isinstance(each, SDPBackend) for each in chosen):
        raise AssertionError(
            f"sdpa_kernel(): expected an SDPBackend or a list of them, got {backends!r}"
        )
    outside = dict(_enabled)
    try:
        _enabled.update({each: each in chosen for each in SDPBackend})
        yield
    finally:
        _enabled.update(outside)
