"""DLPack, both ways, for host and CUDA memory.

A capsule's deleter can run on any thread, during shutdown, or while an exception is pending. A
ctypes callback survives none of these reliably, so NumPy makes and consumes every capsule, and its
C deleters own the lifetimes. NumPy never reads the elements, so what it does not know crosses it in
disguise: bfloat16 as uint16, and CUDA memory as the host's. The capsule is relabelled beyond it.
"""

import ctypes
from functools import partial
from typing import Any

import numpy as np

from .._backends.cuda.runtime import toolkit
from .._backends.cuda.runtime.driver import LEGACY_STREAM
from .._core import dtypes
from .._core.devices import DeviceLike
from .._core.layout import strided
from .._core.overlap import extent
from .._core.tensor_types import TensorType
from .._dispatch.access import hand_out
from .._dispatch.copying import convert
from .._dispatch.host import borrow
from .._ops.creation.data import IMPORTERS
from .._ops.declaration import method
from .._tensor.tensor import Exporter, Tensor, check_tensor, host_array, view_of
from .._tensor.types import HOST_TYPES, types_on
from .cuda_interface import driver_of

_VERSION = (1, 0)
_CPU, _CUDA = 1, 2
_HOST_DEVICES = (_CPU, 3, 11)  # with the pinned memory of CUDA and of ROCm
_CUDA_DEVICES = (_CUDA, 13)  # with managed memory
_NO_WAIT = -1
_READ_ONLY, _IS_COPIED = 1, 2
_DTYPES = {(of._dlpack_code, 8 * of.itemsize, 1): of for of in dtypes.ALL}


class _Description(ctypes.Structure):
    """A `DLTensor`, which is also the start of a legacy `DLManagedTensor`."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.c_void_p),
        ("strides", ctypes.c_void_p),
        ("byte_offset", ctypes.c_uint64),
    )


class _Versioned(ctypes.Structure):
    """The start of a `DLManagedTensorVersioned`."""

    _fields_ = (
        ("major", ctypes.c_uint32),
        ("minor", ctypes.c_uint32),
        ("manager", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("description", _Description),
    )


_is_named = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_IsValid", ctypes.pythonapi)
)
_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _inside(capsule: object) -> tuple[_Description, _Versioned | None]:
    if _is_named(capsule, b"dltensor_versioned"):
        header = _Versioned.from_address(_pointer(capsule, b"dltensor_versioned"))
        if header.major != _VERSION[0]:
            raise BufferError(f"from_dlpack(): DLPack {header.major} is not supported, only 1")
        return header.description, header
    if _is_named(capsule, b"dltensor"):
        return _Description.from_address(_pointer(capsule, b"dltensor")), None
    raise RuntimeError(
        "from_dlpack(): expected an object with __dlpack__, or a capsule that has not been "
        f"consumed yet; got {type(capsule).__name__}"
    )


@method
def __dlpack_device__(self: Tensor) -> tuple[int, int]:
    """DLPack's type and index of the tensor's device."""
    return (_CUDA, self.device.index or 0) if self.is_cuda else (_CPU, 0)


@method
def __dlpack__(
    self: Tensor,
    *,
    stream: int | None = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> Any:
    """A DLPack capsule. It shares the memory, unless that would be unsafe for a consumer.

    On CUDA, the consumer's `stream` is made to wait for the work that computes the tensor. None
    and 1 are the legacy default stream, 2 is the thread's own, and -1 asks for no wait.
    """
    device_type, device_id = dl_device or __dlpack_device__(self)
    on_cuda = device_type == _CUDA
    if not on_cuda and (device_type, device_id) != (_CPU, 0):
        raise BufferError(f"__dlpack__(): dl_device must be the CPU or CUDA, got {dl_device}")
    ttype = _types_at(device_type, device_id, "__dlpack__")[self.dtype]
    _check_stream(stream, on_cuda)
    hand_out(self)
    versioned = max_version is not None and max_version[0] >= _VERSION[0]
    obstacle = _obstacle_to_sharing(self, ttype, versioned)
    if obstacle and copy is False:
        raise BufferError(f"__dlpack__(): copy=False, but {obstacle}; pass copy=None")
    if on_cuda and ttype is self._type and not copy and _runs_backwards(self):
        # Numba takes a kernel's arguments this way, and its writes to a copy would be lost.
        raise BufferError(f"__dlpack__(): {obstacle}; call .contiguous(), or pass copy=True")
    copying = bool(copy or obstacle)
    tensor = convert(self, ttype, copy=copying)
    layout = tensor._layout
    if min(layout.strides, default=0) < 0:  # only where it is never stepped along
        tensor = view_of(tensor, strided(layout.shape, tuple(map(abs, layout.strides))))

    capsule = _disguised(tensor).__dlpack__(max_version=_VERSION if versioned else None)
    if copying or on_cuda or not self.dtype._in_numpy:
        description, header = _inside(capsule)
        description.code = self.dtype._dlpack_code
        if copying and header is not None:
            header.flags |= _IS_COPIED
        if on_cuda:
            description.device_type, description.device_id = device_type, device_id
            description.data = tensor._address if layout.numel else None
    if on_cuda and stream not in (None, _NO_WAIT, LEGACY_STREAM):
        driver_of(ttype).precede(stream)
    return capsule


def _types_at(device_type: int, device_id: int, op: str) -> dict[dtypes.dtype, TensorType]:
    if device_type in _HOST_DEVICES:
        return HOST_TYPES
    if device_type not in _CUDA_DEVICES:
        raise BufferError(
            f"{op}(): only host and CUDA memory is shared, got DLPack device type "
            f"{int(device_type)}; ask for the device 'cpu'"
        )
    if reason := toolkit.problem():
        raise BufferError(f"{op}(): CUDA is not available: {reason}")
    return types_on(f"cuda:{device_id}")


def _check_stream(stream: int | None, on_cuda: bool) -> None:
    if stream is None:
        return
    if not on_cuda and stream != _NO_WAIT:
        raise ValueError(
            f"__dlpack__(): stream must be None for host memory, got {stream}; "
            "for a CUDA kernel, call .cuda() first"
        )
    if stream != _NO_WAIT and not 0 < stream < 1 << 64:  # 0 could mean either default stream
        raise ValueError(
            f"__dlpack__(): stream must be a stream's handle, 1 for the legacy default stream, "
            f"2 for the per-thread one, or -1 for no wait; got {stream}"
        )


def _disguised(tensor: Tensor) -> Any:
    """A NumPy array on the tensor's memory. For a CUDA tensor it must not even be printed."""
    if not tensor.is_cuda:
        return host_array(tensor)
    if not tensor._layout.numel:
        return np.empty(tensor._layout.shape, tensor.dtype._numpy)
    return np.asarray(Exporter(tensor))


def _runs_backwards(tensor: Tensor) -> bool:
    return tensor._layout.numel > 0 and extent(tensor._layout)[0] < 0


def _obstacle_to_sharing(tensor: Tensor, ttype: TensorType, versioned: bool) -> str | None:
    layout = tensor._layout
    if ttype is not tensor._type:
        return f"the tensor is on {tensor.device}"
    if not layout.numel:
        return None
    if _runs_backwards(tensor):
        return f"the strides {layout.strides} are negative, which can abort a consumer"
    if tensor._address % tensor.dtype._numpy.alignment:
        return "the elements are not aligned"
    if not (versioned or tensor._storage.writable):
        return "the memory is read-only, which a legacy capsule cannot say"
    return None


def to_dlpack(tensor: Tensor, /) -> Any:
    """A legacy DLPack capsule, to be consumed once. Most consumers take the tensor itself."""
    return __dlpack__(check_tensor(tensor, "to_dlpack", "tensor"))


def from_dlpack(
    ext_tensor: Any, *, device: DeviceLike | None = None, copy: bool | None = None
) -> Tensor:
    """A tensor that shares the memory of another library's array, or of a DLPack capsule.

    `copy=True` always copies. `copy=False` raises where a copy is needed, as to another `device`.
    """
    if isinstance(ext_tensor, Tensor):
        tensor, copied = view_of(ext_tensor, ext_tensor._layout), False
    elif hasattr(ext_tensor, "__dlpack__"):
        # JAX's arrays are immutable, and come in legacy capsules, which cannot say so.
        tensor, copied = _consume(_request(ext_tensor, device, copy), legacy_is_writable=False)
    else:
        tensor, copied = _consume(ext_tensor, legacy_is_writable=True)
    ttype = tensor._type if device is None else types_on(device)[tensor.dtype]
    if copy is False and ttype is not tensor._type:
        raise ValueError(
            f"from_dlpack(): copy=False, but moving from {tensor.device} to {device} needs a copy"
        )
    return convert(tensor, ttype, copy=bool(copy) and not copied)


IMPORTERS["__dlpack__"] = from_dlpack


def _request(producer: Any, device: DeviceLike | None, copy: bool | None) -> object:
    options: dict[str, Any] = {"copy": False} if copy is False else {}
    device_type, device_id = producer.__dlpack_device__()
    if device_type in _HOST_DEVICES:
        return _ask(producer.__dlpack__, options)
    if device is not None and types_on(device) is HOST_TYPES:
        return _ask(producer.__dlpack__, options | {"dl_device": (_CPU, 0)})
    # Each device has a default stream of its own, so the producer must be asked on the right one.
    driver = driver_of(_types_at(device_type, device_id, "from_dlpack")[dtypes.uint8])
    return driver.within(_ask, partial(producer.__dlpack__, stream=LEGACY_STREAM), options)


def _ask(request: Any, options: dict[str, Any]) -> object:
    try:
        return request(max_version=_VERSION, **options)
    except TypeError:  # a producer from before DLPack 1.0 takes none of these
        return request()


class _Offer:
    """NumPy takes a producer, and not a bare capsule."""

    def __init__(self, capsule: object) -> None:
        self.capsule = capsule

    def __dlpack__(self, **options: Any) -> Any:
        return self.capsule


def _consume(capsule: object, legacy_is_writable: bool) -> tuple[Tensor, bool]:
    """The capsule's tensor, and whether that is a writable copy which nothing else uses."""
    description, header = _inside(capsule)
    device_type, device_id = description.device_type, description.device_id
    ttypes = _types_at(device_type, device_id, "from_dlpack")
    code, bits, lanes = description.code, description.bits, description.lanes
    of = _DTYPES.get((code, bits, lanes))
    if of is None:
        raise BufferError(
            f"from_dlpack(): there is no dtype for DLPack's type code {code} with {bits} bits and "
            f"{lanes} lanes; cast the array first"
        )
    flags = header.flags if header is not None else 0 if legacy_is_writable else _READ_ONLY
    address = (description.data or 0) + description.byte_offset
    if ttypes is not HOST_TYPES and address % of.itemsize:
        raise BufferError(
            f"from_dlpack(): a GPU cannot read {of} at the misaligned address {address:#x}; "
            "copy the array first"
        )
    try:
        description.code, description.device_type = dtypes.BY_NUMPY[of._numpy]._dlpack_code, _CPU
        array = np.from_dlpack(_Offer(capsule))
    finally:
        description.code, description.device_type = code, device_type
    writable = not flags & _READ_ONLY
    # The array's base is what calls the deleter. The array itself may be unsafe to print.
    tensor = borrow(array.base, array.ctypes.data, array.shape, array.strides, ttypes[of], writable)
    return tensor, writable and bool(flags & _IS_COPIED)
