"""Assertions for tests, as in `torch.testing`."""

from . import _missing
from ._ops.declaration import publish as _publish
from ._ops.tensor.testing import assert_close

__all__ = ["assert_close"]
_publish(globals())
if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
