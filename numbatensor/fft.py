"""Fourier transforms, as in `torch.fft`."""

from . import _missing
from ._generated.fft import *
from ._generated.fft import __all__ as __all__
from ._ops.declaration import publish as _publish

_publish(globals())
if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
