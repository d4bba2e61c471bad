"""Tools around a model. `_pytree` has a private name in PyTorch too."""

from .. import _missing
from . import _pytree as _pytree

__all__: list[str] = []

if _missing.TYPE_CHECKING:
    from . import checkpoint as checkpoint
    from . import data as data
    from . import deterministic as deterministic
    from . import hooks as hooks
    from . import model_zoo as model_zoo
else:
    _SUBMODULES = "checkpoint", "data", "deterministic", "hooks", "model_zoo"
    __getattr__ = _missing.in_module(__name__, _SUBMODULES)
