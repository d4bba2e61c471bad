"""Linear algebra, as in `torch.linalg`."""

from . import _missing
from ._generated import linalg as _linalg
from ._generated.linalg import *
from ._ops.declaration import publish as _publish
from ._ops.linalg.lapack import LinAlgError as LinAlgError

if not _missing.TYPE_CHECKING:
    __all__ = ["LinAlgError", *_linalg.__all__]
    _publish(globals())
    __getattr__ = _missing.in_module(__name__)
