"""Change a tensor's dtype, device or memory format. If nothing changes, it comes back itself."""

from collections.abc import Callable
from typing import Any, overload

from .._core import dtypes, formats
from .._core.devices import DeviceLike
from .._core.devices import device as Device
from .._core.dtypes import as_dtype
from .._core.dtypes import dtype as DType
from .._core.formats import memory_format as MemoryFormat
from .._engine.copying import copied
from .._engine.derive import named
from .._kinds import HOST_KINDS, Kind, kind_named, kinds_on
from .._tensor import Tensor, checked

__all__ = ["set_default_tensor_type"]


def convert(
    tensor: Tensor, kind: Kind, memory_format: MemoryFormat | None = None, copy: bool = False
) -> Tensor:
    layout = tensor._layout
    if memory_format is None or memory_format is formats.preserve_format:
        if kind is tensor._kind and not copy:
            return tensor
        return copied(
            tensor, layout if layout.is_contiguous else formats.like(layout, None, ""), kind
        )
    if kind is tensor._kind and not copy and memory_format is formats.suggested_format(layout):
        return tensor
    return copied(tensor, formats.in_format(layout.shape, memory_format, "to"), kind)


def cast(tensor: Tensor, to: DType) -> Tensor:
    return tensor if tensor._kind.dtype is to else convert(tensor, tensor._kind.siblings[to])


def to(
    self: Tensor,
    *args: Any,
    device: DeviceLike | None = None,
    dtype: DType | None = None,
    non_blocking: bool = False,
    copy: bool = False,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    """Convert to a dtype, a device, both, or those of another tensor.

    The forms are `to(dtype)`, `to(device, dtype)` and `to(other)`. `non_blocking` and `copy` may
    follow by position.
    """
    if len(args) == 1 and type(args[0]) is DType and device is None and dtype is None:
        return convert(self, self._kind.siblings[args[0]], memory_format, copy)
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
    kinds = self._kind.siblings if device is None else kinds_on(device)
    kind = kinds[self._kind.dtype if dtype is None else as_dtype(dtype, "to")]
    return convert(self, kind, memory_format, copy or rest[1:] == [True])


def kind_of_type(value: Any, op: str) -> Kind:
    """The kind that a tensor type or its name stands for."""
    if value is Tensor or (isinstance(value, str) and value == "torch.Tensor"):
        return HOST_KINDS[dtypes.get_default_dtype()]
    if isinstance(value, str):
        return kind_named(value)
    if isinstance(value, type) and hasattr(value, "_type_name"):
        return kind_named(value._type_name)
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
def type_(
    self: Tensor, dtype: Any = None, non_blocking: bool = False, *, memory_format: Any = None
) -> str | Tensor:
    """The name of the tensor's type, such as `'torch.LongTensor'`; or, given one, a conversion."""
    if dtype is None:
        return self._kind.name
    kind = self._kind.siblings[dtype] if isinstance(dtype, DType) else kind_of_type(dtype, "type")
    if kind.name == self._kind.siblings[kind.dtype].name:  # a type names no GPU in particular
        kind = self._kind.siblings[kind.dtype]
    return convert(self, kind, memory_format)


def type_as(self: Tensor, other: Tensor) -> Tensor:
    """Convert to another tensor's dtype and device."""
    return convert(self, checked(other, "type_as", "other")._kind)


def cpu(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """The tensor in host memory."""
    return convert(self, HOST_KINDS[self._kind.dtype], memory_format)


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
    return convert(self, kinds_on(place)[self._kind.dtype], memory_format)


def caster(name: str, target: DType) -> Callable[..., Tensor]:
    """A method such as `float()`."""

    def method(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
        return convert(self, self._kind.siblings[target], memory_format)

    return named(method, name, f"`to({target})`.")


def set_default_tensor_type(t: type | str, /) -> None:
    """Set the default dtype by a tensor type, such as `DoubleTensor`."""
    kind = kind_of_type(t, "set_default_tensor_type")
    if kind is not HOST_KINDS[kind.dtype]:
        raise NotImplementedError(
            "set_default_tensor_type(): the default device is always the CPU; pass device="
        )
    dtypes.set_default_dtype(kind.dtype)
