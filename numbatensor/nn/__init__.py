"""Modules as containers, and `functional`, as in `torch.nn`. There are no layers with weights."""

from .. import _missing
from .._nn.containers import Identity, ModuleDict, ModuleList, Sequential
from .._nn.module import Module
from .._nn.parameter import Parameter
from .._ops.declaration import publish as _publish
from . import functional, utils

__all__ = [
    "Identity", "Module", "ModuleDict", "ModuleList", "Parameter", "Sequential", "functional",
    "utils",
]  # fmt: skip
_publish(globals())
if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
