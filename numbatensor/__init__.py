"""PyTorch's tensor types, conversions and views, compiled by Numba: `import numbatensor as torch`."""

from . import _methods  # noqa: F401 (it gives Tensor its methods)
from ._core.devices import device
from ._core.dtypes import (
    bfloat16, complex64, complex128, dtype, float16, float32, float64, get_default_dtype, int8, int16, int32, int64, set_default_dtype, uint8,
)
from ._core.dtypes import bool_ as bool
from ._core.formats import channels_last, channels_last_3d, contiguous_format, memory_format, preserve_format
from ._core.generator import Generator, manual_seed
from ._core.layout import Size
from ._core.limits import finfo, iinfo
from ._core.promotion import can_cast, promote_types, set_strict_dtypes, strict_dtypes
from ._cpu.memory import empty_cache
from ._cpu.runtime import get_num_threads, set_num_threads
from ._ops.arithmetic import add, div, eq, equal, ge, gt, le, lt, mul, ne, neg, neg_, result_type, sub, where
from ._ops.classic import BFloat16Tensor, BoolTensor, ByteTensor, CharTensor, DoubleTensor, FloatTensor, HalfTensor, IntTensor, LongTensor, ShortTensor
from ._ops.conversion import set_default_tensor_type
from ._ops.copying import clone, fill_, zero_
from ._ops.data import as_tensor, tensor
from ._ops.factories import arange, empty, empty_like, full, full_like, ones, ones_like, zeros, zeros_like
from ._ops.gathering import gather, index_select
from ._ops.host import from_numpy
from ._ops.inspection import is_complex, is_floating_point, is_tensor, numel
from ._ops.joining import cat, concat, concatenate, stack
from ._ops.pickling import _rebuild_tensor_v1  # noqa: F401 (pickles name it)
from ._ops.random import rand, randint, randn
from ._ops.splitting import chunk, split, split_with_sizes, tensor_split, unbind
from ._ops.views import as_strided, as_strided_, broadcast_to, detach, detach_, diagonal, flatten, moveaxis, movedim, narrow, permute, ravel, reshape, select, squeeze, swapaxes, swapdims, t, transpose, unflatten, unsqueeze
from ._tensor import Tensor
from ._version import __version__ as __version__

half, float, double = float16, float32, float64
short, int, long = int16, int32, int64
cfloat, cdouble = complex64, complex128

__all__ = ['BFloat16Tensor', 'BoolTensor', 'ByteTensor', 'CharTensor', 'DoubleTensor', 'FloatTensor', 'Generator', 'HalfTensor', 'IntTensor', 'LongTensor', 'ShortTensor', 'Size', 'Tensor', 'add', 'arange', 'as_strided', 'as_strided_', 'as_tensor', 'bfloat16', 'bool', 'broadcast_to', 'can_cast', 'cat', 'cdouble', 'cfloat', 'channels_last', 'channels_last_3d', 'chunk', 'clone', 'complex128', 'complex64', 'concat', 'concatenate', 'contiguous_format', 'detach', 'detach_', 'device', 'diagonal', 'div', 'double', 'dtype', 'empty', 'empty_cache', 'empty_like', 'eq', 'equal', 'fill_', 'finfo', 'flatten', 'float', 'float16', 'float32', 'float64', 'from_numpy', 'full', 'full_like', 'gather', 'ge', 'get_default_dtype', 'get_num_threads', 'gt', 'half', 'iinfo', 'index_select', 'int', 'int16', 'int32', 'int64', 'int8', 'is_complex', 'is_floating_point', 'is_tensor', 'le', 'long', 'lt', 'manual_seed', 'memory_format', 'moveaxis', 'movedim', 'mul', 'narrow', 'ne', 'neg', 'neg_', 'numel', 'ones', 'ones_like', 'permute', 'preserve_format', 'promote_types', 'rand', 'randint', 'randn', 'ravel', 'reshape', 'result_type', 'select', 'set_default_dtype', 'set_default_tensor_type', 'set_num_threads', 'set_strict_dtypes', 'short', 'split', 'split_with_sizes', 'squeeze', 'stack', 'strict_dtypes', 'sub', 'swapaxes', 'swapdims', 't', 'tensor', 'tensor_split', 'transpose', 'uint8', 'unbind', 'unflatten', 'unsqueeze', 'where', 'zero_', 'zeros', 'zeros_like']
