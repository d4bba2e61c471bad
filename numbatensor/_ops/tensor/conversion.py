"""Change a tensor's dtype, device or memory format. If nothing changes, it comes back itself."""

from typing import Any, overload

from ..._core import dtypes
from ..._core.devices import DeviceLike, set_default_device
from ..._core.devices import device as Device
from ..._core.dtypes import as_dtype
from ..._core.dtypes import dtype as DType
from ..._core.formats import memory_format as MemoryFormat
from ..._core.tensor_types import TensorType
from ..._dispatch.copying import convert
from ..._tensor.overrides import PLAIN, overrides, redirect
from ..._tensor.tensor import Tensor
from ..._tensor.types import HOST_TYPES, type_named, types_on
from ..declaration import function, method


@method
def to(
    self: Tensor,
    *args: Any,
    device: DeviceLike | None = None,
    dtype: Any = None,
    non_blocking: bool = False,
    copy: bool = False,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    """Convert to a dtype, a device, both, or those of another tensor.

    The forms are `to(dtype)`, `to(device, dtype)` and `to(other)`. `non_blocking` and `copy` may
    follow by position.
    """
    ttype = self._type
    if len(args) == 1 and device is None and dtype is None:
        is_there = args[0] is ttype.dtype or args[0] is ttype.backend.device
        if not is_there and type(args[0]) is DType:
            return convert(self, ttype.siblings[args[0]], memory_format, copy)
    else:
        has_device = device is None or device is ttype.backend.device
        is_there = not args and has_device and (dtype is None or dtype is ttype.dtype)
    if is_there and memory_format is None and not copy:  # as most calls in a model find
        return self
    if args and type(args[0]) not in PLAIN and overrides(args[0]):
        return redirect(Tensor.to, locals())
    place, of, copies = targets(args, device, dtype)
    ttypes = ttype.siblings if place is None else types_on(place)
    return convert(self, ttypes[of or ttype.dtype], memory_format, copy or copies)


def targets(args: tuple[Any, ...], device: Any, dtype: Any) -> tuple[Any, DType | None, bool]:
    """The device, the dtype and `copy`, from the arguments of a `to`."""
    rest = list(args)
    if rest and isinstance(rest[0], Tensor) and device is None and dtype is None:
        device, dtype = rest[0].device, rest.pop(0).dtype
    else:
        if rest and device is None and (rest[0] is None or type(rest[0]) in (str, int, Device)):
            device = rest.pop(0)
        if rest and dtype is None and not isinstance(rest[0], bool):
            dtype = rest.pop(0)
    if len(rest) > 2 or not all(isinstance(flag, bool) for flag in rest):
        raise TypeError(f"to(): expected a dtype, a device and a dtype, or a tensor; got {args!r}")
    return device, None if dtype is None else as_dtype(dtype, "to"), rest[1:] == [True]


def _named_type(value: Any, op: str) -> TensorType:
    """The tensor type that a class or its name stands for."""
    if value is Tensor or (isinstance(value, str) and value == "torch.Tensor"):
        return HOST_TYPES[dtypes.get_default_dtype()]
    if isinstance(value, str):
        return type_named(value)
    if isinstance(value, type) and hasattr(value, "_type_name"):
        return type_named(value._type_name)
    raise TypeError(f"{op}(): expected a tensor type, its name or a dtype, got {value!r}")


@overload
def type_(self: Tensor, dtype: None = None, non_blocking: bool = False) -> str: ...
@overload
def type_(
    self: Tensor,
    dtype: DType | str | type,
    non_blocking: bool = False,
    *,
    memory_format: MemoryFormat | None = None,
) -> Tensor: ...
@method(name="type")
def type_(
    self: Tensor, dtype: Any = None, non_blocking: bool = False, *, memory_format: Any = None
) -> str | Tensor:
    """The name of the tensor's type, such as `'torch.LongTensor'`; or, given one, a conversion."""
    if dtype is None:
        return self._type.name
    ttype = self._type.siblings[dtype] if isinstance(dtype, DType) else _named_type(dtype, "type")
    if ttype.name == self._type.siblings[ttype.dtype].name:  # a type names no GPU in particular
        ttype = self._type.siblings[ttype.dtype]
    return convert(self, ttype, memory_format)


@method
def type_as(self: Tensor, other: Tensor) -> Tensor:
    """Convert to another tensor's dtype and device."""
    return convert(self, other._type)


@method
def cpu(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """The tensor in host memory."""
    return convert(self, HOST_TYPES[self._type.dtype], memory_format)


@method
def pin_memory(self: Tensor, device: DeviceLike | None = None) -> Tensor:
    """A copy of a CPU tensor, in ordinary memory: every transfer is complete on return."""
    if self._type is not HOST_TYPES[self._type.dtype]:
        raise RuntimeError(f"pin_memory(): only CPU tensors can be pinned, not {self.device} ones")
    return convert(self, self._type, copy=True)


@method
def record_stream(self: Tensor, s: object) -> None:
    """Nothing: a device has one stream, so no memory is reused before the work on it is done."""


@method
def cuda(
    self: Tensor,
    device: DeviceLike | None = None,
    non_blocking: bool = False,
    *,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    """The tensor in the memory of a GPU: the current one, unless another is named."""
    place = Device("cuda" if device is None else device)
    if place.type != "cuda":
        raise RuntimeError(f"cuda(): expected a cuda device, got '{place}'")
    return convert(self, types_on(place)[self._type.dtype], memory_format)


# fmt: off
_CASTS = {
    "bool": dtypes.bool_, "byte": dtypes.uint8, "char": dtypes.int8, "short": dtypes.int16,
    "int": dtypes.int32, "long": dtypes.int64, "half": dtypes.float16, "bfloat16": dtypes.bfloat16,
    "float": dtypes.float32, "double": dtypes.float64, "cfloat": dtypes.complex64,
    "cdouble": dtypes.complex128,
}
# fmt: on
for _name, _dtype in _CASTS.items():
    method(_dtype, name=_name)


@function
def set_default_tensor_type(t: type | str, /) -> None:
    """Set the default dtype and device by a tensor type, such as `DoubleTensor`."""
    ttype = _named_type(t, "set_default_tensor_type")
    dtypes.set_default_dtype(ttype.dtype)
    set_default_device(None if ttype is HOST_TYPES[ttype.dtype] else ttype.backend.device)
