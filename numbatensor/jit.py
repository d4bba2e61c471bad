"""`torch.jit`, for code that also runs as plain Python. Here it always does."""

from . import _missing
from ._flags import never as _never
from ._flags import unchanged as _unchanged

__all__ = ["export", "ignore", "is_scripting", "is_tracing", "script", "unused"]

is_scripting, is_tracing = _never(__name__, "is_scripting"), _never(__name__, "is_tracing")
export, ignore = _unchanged(__name__, "export"), _unchanged(__name__, "ignore")
script, unused = _unchanged(__name__, "script"), _unchanged(__name__, "unused")

if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
