"""Assertions for tests, as in `torch.testing`."""

from . import _missing
from ._ops.comparing import assert_close

__all__ = ["assert_close"]
if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
