"""`torch.distributed`, as in a build without it."""

from . import _missing
from ._flags import never as _never

__all__ = ["is_available", "is_initialized"]

is_available, is_initialized = _never(__name__, "is_available"), _never(__name__, "is_initialized")

if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
