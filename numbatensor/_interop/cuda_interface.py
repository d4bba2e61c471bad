"""`__cuda_array_interface__`, both ways: to and from other libraries without a copy."""

from typing import Any

import numpy as np

from .._backends.cuda.runtime import toolkit
from .._backends.cuda.runtime.driver import LEGACY_STREAM, Driver
from .._core import dtypes
from .._core.arguments import integers
from .._core.layout import row_major
from .._core.tensor_types import TensorType
from .._dispatch.access import hand_out_pointer
from .._dispatch.host import borrow, numpy_dtype
from .._ops.creation.data import IMPORTERS
from .._ops.declaration import attribute
from .._tensor.tensor import Tensor, array_interface
from .._tensor.types import types_on

_BFLOAT16 = "<V2"
"""The interface has no name for it; PyTorch uses this one."""


def driver_of(ttype: TensorType) -> Driver:
    """The driver of a CUDA tensor type."""
    return ttype.backend.driver  # type: ignore[attr-defined]


@attribute(name="__cuda_array_interface__")
def export(self: Tensor) -> dict[str, Any]:
    """The description by which Numba, CuPy and PyTorch use a CUDA tensor's memory."""
    if not self.is_cuda:
        raise AttributeError("only a CUDA tensor has __cuda_array_interface__; call .cuda() first")
    if self.dtype in dtypes.FLOAT8:
        raise AttributeError(
            f"__cuda_array_interface__ has no {self.dtype}; use DLPack, or .view(torch.uint8)"
        )
    toolkit.require()  # a forked child inherits tensors
    described = array_interface(hand_out_pointer(self)) | {"stream": LEGACY_STREAM}
    if self._layout.is_contiguous:
        described["strides"] = None
    return described | {"typestr": _BFLOAT16} if self.dtype is dtypes.bfloat16 else described


def adopt(owner: Any) -> Tensor:
    """A tensor that shares another library's device memory."""
    toolkit.require()
    described = owner.__cuda_array_interface__
    if described.get("mask") is not None:
        raise NotImplementedError("masked CUDA arrays are not supported")
    typestr, (address, read_only) = described["typestr"], described["data"]
    of = dtypes.bfloat16 if typestr[1:] == _BFLOAT16[1:] else numpy_dtype(np.dtype(typestr))
    shape = integers(described["shape"], "as_tensor")
    steps = described.get("strides") or [each * of.itemsize for each in row_major(shape).strides]
    if address % of.itemsize or len(steps) != len(shape) or min(shape, default=0) < 0:
        raise ValueError(f"as_tensor(): the CUDA array is misaligned or malformed: {described}")
    ttype = types_on(toolkit.device_of(address))[of]
    if described.get("stream") not in (None, LEGACY_STREAM):
        driver_of(ttype).wait_for(described["stream"])
    return borrow(owner, address, shape, integers(steps, "as_tensor"), ttype, not read_only)


IMPORTERS["__cuda_array_interface__"] = adopt
