"""Layers and the modules that hold them, as in `torch.nn`."""

from .. import _missing
from . import attention as attention
from . import functional as functional
from . import init as init
from . import modules as modules
from . import parallel as parallel
from . import parameter as parameter
from . import utils as utils
from .modules import *
from .parallel import DataParallel as DataParallel
from .parameter import Buffer as Buffer
from .parameter import Parameter as Parameter
from .parameter import UninitializedBuffer as UninitializedBuffer
from .parameter import UninitializedParameter as UninitializedParameter

if not _missing.TYPE_CHECKING:
    __all__ = sorted(
        [*[name for name in dir() if name[0].isupper()], "attention", "functional", "init", "utils"]
    )
    __getattr__ = _missing.in_module(__name__)
