"""DLPack, both ways, for host memory.

A capsule's deleter can run on any thread, during shutdown, or while an exception is pending. A
ctypes callback survives none of these reliably, so NumPy makes and consumes every capsule, and its
C deleters own the lifetimes. NumPy lacks bfloat16: that crosses it as uint16, and the capsule is
relabelled on the far side.
"""

import ctypes
from typing import Any

import numpy as np

from .._core import dtypes
from .._core.devices import DeviceLike
from .._core.layout import strided
from .._core.overlap import extent
from .._engine.fusion.recorder import settled
from .._engine.fusion.recording import before_write
from .._engine.host import borrowed
from .._kinds import HOST_KINDS, kinds_on
from .._ops.conversion import convert
from .._ops.data import IMPORTERS
from .._tensor import Tensor, checked, host_array, recorders, view_of

_VERSION = (1, 0)
_CPU, _CUDA = 1, 2
_HOST_DEVICES = (_CPU, 3, 11)  # with the pinned memory of CUDA and of ROCm
_READ_ONLY, _IS_COPIED = 1, 2
_UINT, _BFLOAT = 1, 4
_CODES = {"i": 0, "u": _UINT, "f": 2, "c": 5, "b": 6}
_DTYPES = {(_CODES[key.kind], 8 * key.itemsize, 1): of for key, of in dtypes.BY_NUMPY.items()}
_DTYPES[_BFLOAT, 16, 1] = dtypes.bfloat16


class _Description(ctypes.Structure):
    """The start of a `DLTensor`, which is also the start of a legacy `DLManagedTensor`."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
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


def export_device(self: Tensor) -> tuple[int, int]:
    """DLPack's type and index of the tensor's device."""
    return (_CUDA, self.device.index or 0) if self.is_cuda else (_CPU, 0)


def export(
    self: Tensor,
    *,
    stream: int | None = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> Any:
    """A DLPack capsule. It shares the memory, unless that would be unsafe for a consumer."""
    if tuple(dl_device or export_device(self)) != (_CPU, 0):
        raise BufferError(
            f"__dlpack__(): only host memory is exported, and this needs the device "
            f"{dl_device or self.device}; call .cpu(), or share a CUDA tensor through "
            "__cuda_array_interface__"
        )
    if stream not in (None, -1):
        raise ValueError(f"__dlpack__(): stream must be None for host memory, got {stream!r}")
    if recorders:
        before_write(self)  # the consumer may write there
    versioned = max_version is not None and max_version[0] >= _VERSION[0]
    obstacle = _obstacle_to_sharing(self, versioned)
    if obstacle and copy is False:
        raise BufferError(f"__dlpack__(): copy=False, but {obstacle}; pass copy=None")
    copying = bool(copy or obstacle)
    tensor = convert(self, HOST_KINDS[self.dtype], copy=copying)
    layout = tensor._layout
    if min(layout.strides, default=0) < 0:  # only where it is never stepped along
        tensor = view_of(tensor, strided(layout.shape, tuple(map(abs, layout.strides))))

    capsule = host_array(tensor).__dlpack__(max_version=_VERSION if versioned else None)
    if copying or self.dtype is dtypes.bfloat16:
        description, header = _inside(capsule)
        if self.dtype is dtypes.bfloat16:
            description.code = _BFLOAT
        if copying and header is not None:
            header.flags |= _IS_COPIED
    return capsule


def _obstacle_to_sharing(tensor: Tensor, versioned: bool) -> str | None:
    layout = tensor._layout
    if tensor.is_cuda:
        return f"the tensor is on {tensor.device}"
    if not layout.numel:
        return None
    if extent(layout)[0] < 0:
        return f"the strides {layout.strides} are negative, which can abort a consumer"
    if tensor._address % tensor.dtype._numpy.alignment:
        return "the elements are not aligned"
    if not (versioned or tensor._storage.writable):
        return "the memory is read-only, which a legacy capsule cannot say"
    return None


def to_dlpack(tensor: Tensor, /) -> Any:
    """A legacy DLPack capsule, to be consumed once. Most consumers take the tensor itself."""
    return export(checked(tensor, "to_dlpack", "tensor"))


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
    kind = tensor._kind if device is None else kinds_on(device)[tensor.dtype]
    if copy is False and kind is not tensor._kind:
        raise ValueError(
            f"from_dlpack(): copy=False, but moving from {tensor.device} to {device} needs a copy"
        )
    return settled(convert(tensor, kind, copy=bool(copy) and not copied))  # a copy cannot wait


IMPORTERS["__dlpack__"] = from_dlpack


def _request(producer: Any, device: DeviceLike | None, copy: bool | None) -> object:
    options: dict[str, Any] = {"copy": False} if copy is False else {}
    device_type, _ = producer.__dlpack_device__()
    if device_type not in _HOST_DEVICES:
        if device is None or kinds_on(device) is not HOST_KINDS:
            raise _not_on_host(device_type)
        options["dl_device"] = _CPU, 0
    try:
        return producer.__dlpack__(max_version=_VERSION, **options)
    except TypeError:  # a producer from before DLPack 1.0 takes none of these
        return producer.__dlpack__()


def _not_on_host(device_type: int) -> BufferError:
    return BufferError(
        f"from_dlpack(): only host memory is shared, got DLPack device type {int(device_type)}; "
        "pass device='cpu', or give a CUDA array to as_tensor, which uses __cuda_array_interface__"
    )


class _Offer:
    """NumPy takes a producer, and not a bare capsule."""

    def __init__(self, capsule: object) -> None:
        self.capsule = capsule

    def __dlpack__(self, **options: Any) -> Any:
        return self.capsule


def _consume(capsule: object, legacy_is_writable: bool) -> tuple[Tensor, bool]:
    """The capsule's tensor, and whether that is a writable copy which nothing else uses."""
    description, header = _inside(capsule)
    if description.device_type not in _HOST_DEVICES:
        raise _not_on_host(description.device_type)
    code, bits, lanes = description.code, description.bits, description.lanes
    of = _DTYPES.get((code, bits, lanes))
    if of is None:
        raise BufferError(
            f"from_dlpack(): there is no dtype for DLPack's type code {code} with {bits} bits and "
            f"{lanes} lanes; cast the array first"
        )
    flags = header.flags if header is not None else 0 if legacy_is_writable else _READ_ONLY
    description.code = _UINT if code == _BFLOAT else code
    try:
        array = np.from_dlpack(_Offer(capsule))
    finally:
        description.code = code
    writable = not flags & _READ_ONLY
    tensor = borrowed(
        array, array.ctypes.data, array.shape, array.strides, HOST_KINDS[of], writable
    )
    return tensor, writable and bool(flags & _IS_COPIED)
