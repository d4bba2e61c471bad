"""The layers, with a file for each family, under the names that PyTorch gives its own."""

from ... import _missing
from .activation import *
from .adaptive import *
from .attention import *
from .batchnorm import *
from .channelshuffle import *
from .container import *
from .conv import *
from .distance import *
from .dropout import *
from .flatten import *
from .fold import *
from .instancenorm import *
from .linear import *
from .loss import *
from .module import *
from .normalization import *
from .padding import *
from .pixelshuffle import *
from .pooling import *
from .rnn import *
from .sparse import *
from .transformer import *
from .upsampling import *

if not _missing.TYPE_CHECKING:  # the classes; `nn` must not take the submodule `utils` for its own
    __all__ = [name for name in dir() if name[0].isupper()]
