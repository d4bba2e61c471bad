"""`torch.compiler`. Our `compile` runs Python as it is, so nothing need be kept from it."""

from . import _missing
from ._flags import never as _never
from ._flags import unchanged as _unchanged

__all__ = ["disable", "is_compiling"]

disable, is_compiling = _unchanged(__name__, "disable"), _never(__name__, "is_compiling")

if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
