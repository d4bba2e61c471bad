"""Special functions, as in `torch.special`."""

from . import _missing
from ._generated.special import *
from ._generated.special import __all__ as __all__
from ._ops.declaration import publish as _publish

_publish(globals())
if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
