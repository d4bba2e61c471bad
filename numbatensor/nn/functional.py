"""The part of `torch.nn.functional` that code around a model uses."""

from .. import _missing
from .._generated import functional as _functional
from .._generated.functional import *
from .._generated.functions import relu_ as relu_
from .._ops.declaration import publish as _publish

if not _missing.TYPE_CHECKING:
    __all__ = _functional.__all__
    _publish(globals())
    __all__ = sorted([*__all__, "relu_"])
    __getattr__ = _missing.in_module(__name__)
