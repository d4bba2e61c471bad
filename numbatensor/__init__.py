"""PyTorch's tensors, compiled by Numba, without PyTorch: `import numbatensor as torch`.

The public names are those imported here. A module that is imported whole lists them in `__all__`.
"""

from math import inf, nan, pi

from . import _methods, _missing, cuda, fft, nn, return_types, testing
from ._backends.cpu.runtime.launcher import get_num_threads, set_num_threads
from ._backends.cpu.runtime.memory import empty_cache
from ._core.devices import device
from ._core.dtypes import (
    bfloat16,
    complex64,
    complex128,
    dtype,
    float16,
    float32,
    float64,
    get_default_dtype,
    int8,
    int16,
    int32,
    int64,
    set_default_dtype,
    uint8,
    uint16,
    uint32,
    uint64,
)
from ._core.dtypes import bool_ as bool
from ._core.formats import (
    channels_last,
    channels_last_3d,
    contiguous_format,
    layout,
    memory_format,
    preserve_format,
    strided,
)
from ._core.generator import Generator, manual_seed
from ._core.layout import Size
from ._core.limits import finfo, iinfo
from ._core.promotion import can_cast, promote_types, set_strict_dtypes, strict_dtypes
from ._dispatch.copying import *
from ._dispatch.host import *
from ._fusion.compile import Explanation, compile, explain
from ._interop.dlpack import from_dlpack, to_dlpack
from ._interop.user_ops import elementwise
from ._ops.arithmetic import *
from ._ops.binary import *
from ._ops.classic import *
from ._ops.conversion import *
from ._ops.data import *
from ._ops.drawing import *
from ._ops.einsum import *
from ._ops.factories import *
from ._ops.fourier import *
from ._ops.gathering import *
from ._ops.inspection import *
from ._ops.joining import *
from ._ops.masking import *
from ._ops.modes import *
from ._ops.patterns import *
from ._ops.picking import *
from ._ops.pickling import _rebuild_tensor_v1  # pickles name it
from ._ops.printing import *
from ._ops.products import *
from ._ops.random import *
from ._ops.rearranging import *
from ._ops.reductions import *
from ._ops.sampling import *
from ._ops.scans import *
from ._ops.scattering import *
from ._ops.searching import *
from ._ops.shaping import *
from ._ops.sorting import *
from ._ops.splitting import *
from ._ops.statistics import *
from ._ops.unary import *
from ._ops.views import *
from ._serialization.api import load, save
from ._tensor.tensor import Tensor
from ._version import __version__ as __version__
from ._warmup import WarmupReport, warmup

half, float, double = float16, float32, float64
short, int, long = int16, int32, int64
cfloat, cdouble = complex64, complex128

if _missing.TYPE_CHECKING:
    from . import dask as dask
    from . import safetensors as safetensors
else:
    __all__ = sorted(name for name in dir() if not name.startswith("_"))
    # These two are not in `__all__`, where they would hide the packages of the same names.
    __getattr__ = _missing.in_module(__name__, on_first_use=("dask", "safetensors"))
