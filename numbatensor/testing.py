"""Assertions and tensors for tests, as in `torch.testing`."""

from . import _missing
from ._ops.declaration import publish as _publish
from ._ops.random.examples import make_tensor
from ._ops.tensor.testing import assert_close

__all__ = ["assert_close", "make_tensor"]
_publish(globals())
if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
