"""Of `torch.nn` there is only `functional`: numbatensor has no modules and no parameters."""

from .. import _missing
from . import functional

__all__ = ["functional"]
if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
