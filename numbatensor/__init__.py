"""PyTorch's tensors, compiled by Numba, without PyTorch: `import numbatensor as torch`.

The public names are those imported here. The ops come from their declarations in `_ops`.
"""

import os as _os
from math import e, inf, nan, pi

from . import _missing
from ._backends.cpu.runtime.launcher import get_num_threads, set_num_threads
from ._backends.cpu.runtime.memory import empty_cache
from ._core.devices import device, get_default_device, set_default_device
from ._core.dtypes import (
    bfloat16,
    complex64,
    complex128,
    dtype,
    float8_e4m3fn,
    float8_e4m3fnuz,
    float8_e5m2,
    float8_e5m2fnuz,
    float8_e8m0fnu,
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
    sparse_coo,
    strided,
)
from ._core.layout import Size
from ._core.limits import finfo, iinfo
from ._core.promotion import can_cast, promote_types, set_strict_dtypes, strict_dtypes
from ._generated import methods as _methods
from ._generated.functions import *
from ._interop import hooks as _hooks
from ._interop.dlpack import from_dlpack, to_dlpack
from ._ops import declaration as _declaration
from ._ops.creation.classic import *
from ._ops.random.generator import (
    Generator,
    default_generator,
    get_rng_state,
    initial_seed,
    manual_seed,
    seed,
    set_rng_state,
)
from ._ops.tensor.modes import enable_grad, inference_mode, no_grad, set_grad_enabled
from ._serialization import released as _released
from ._serialization.api import load, save
from ._serialization.pickling import _rebuild_tensor_v1  # pickles name it
from ._stand_in import install_as_torch
from ._tensor.tensor import Tensor
from ._version import __version__ as __version__

half, float, double = float16, float32, float64
short, int, long = int16, int32, int64
cfloat, cdouble = complex64, complex128
newaxis = None
_hooks.await_einops()
if _journal := _os.environ.get("_NUMBATENSOR_CALLS"):  # `freeze --run` has started this process
    from ._routes import tracing as _tracing

    _tracing.start(_journal)

if _missing.TYPE_CHECKING:
    from . import ao as ao
    from . import autograd as autograd
    from . import backends as backends
    from . import compiler as compiler
    from . import cpu as cpu
    from . import cuda as cuda
    from . import dask as dask
    from . import distributed as distributed
    from . import distributions as distributions
    from . import fft as fft
    from . import func as func
    from . import hub as hub
    from . import jit as jit
    from . import linalg as linalg
    from . import nn as nn
    from . import optim as optim
    from . import overrides as overrides
    from . import quantization as quantization
    from . import random as random
    from . import return_types as return_types
    from . import safetensors as safetensors
    from . import serialization as serialization
    from . import sparse as sparse
    from . import special as special
    from . import testing as testing
    from . import utils as utils
    from ._device_modules import get_device_module as get_device_module
    from ._fusion.compile import Explanation as Explanation
    from ._fusion.compile import compile as compile
    from ._fusion.compile import explain as explain
    from ._interop.user_ops import elementwise as elementwise
    from ._ops.storage.classes import TypedStorage as TypedStorage
    from ._ops.storage.classes import UntypedStorage as UntypedStorage
    from ._ops.storage.classic import *
    from ._ops.tensor.layout_info import LayoutInfo as LayoutInfo
    from ._serialization.inert import Inert as Inert
    from ._warmup import WarmupReport as WarmupReport
    from ._warmup import warmup as warmup
    from .ao._qint8 import qint8 as qint8
else:
    __all__ = [name for name in dir() if not name.startswith("_")]
    _declaration.publish(globals())
    # The rest loads on first use. The second lot would hide other modules of the same names.
    _LISTED = "cuda", "distributions", "fft", "linalg", "nn", "return_types", "special", "testing"
    _UNLISTED = (
        "autograd", "backends", "compiler", "dask", "distributed", "func", "hub", "jit", "optim",
        "overrides", "random", "safetensors", "serialization", "utils", "ao", "quantization", "cpu",
        "sparse",
    )  # fmt: skip
    _STORAGE_KINDS = (
        "", "BFloat16", "Bool", "Byte", "Char", "ComplexDouble", "ComplexFloat", "Double", "Float",
        "Half", "Int", "Long", "Short",
    )  # fmt: skip
    _MEMBERS = {
        **dict.fromkeys(("TypedStorage", "UntypedStorage"), "_ops.storage.classes"),
        **{f"{kind}Storage": "_ops.storage.classic" for kind in _STORAGE_KINDS},
        **dict.fromkeys(("Explanation", "compile", "explain"), "_fusion.compile"),
        **dict.fromkeys(("WarmupReport", "warmup"), "_warmup"),
        "Inert": "_serialization.inert",
        "LayoutInfo": "_ops.tensor.layout_info",
        "elementwise": "_interop.user_ops",
        "get_device_module": "_device_modules",
        "qint8": "ao._qint8",
    }
    __all__ = sorted([*__all__, *_LISTED, *_MEMBERS])
    __getattr__ = _missing.in_module(__name__, _LISTED + _UNLISTED, _MEMBERS)

    def __dir__():
        return sorted({*globals(), *__all__})
