"""The classic tensor types, such as `LongTensor`: constructors, and tests for `isinstance`."""

from typing import TYPE_CHECKING, Any, ClassVar

from ..._core import devices, dtypes
from ..._core.arguments import Ints, integers
from ..._core.devices import DeviceLike
from ..._core.layout import Size, row_major
from ..._core.tensor_types import TensorType, same_device
from ..._tensor.tensor import Tensor, alias_of, allocate
from ..._tensor.types import type_named, types_on
from ..declaration import method
from ..storage.base import StorageBase
from .array_likes import is_array_like, is_integer
from .data import as_tensor

# fmt: off
__all__ = [
    "BFloat16Tensor", "BoolTensor", "ByteTensor", "CharTensor", "DoubleTensor", "FloatTensor",
    "HalfTensor", "IntTensor", "LongTensor", "ShortTensor",
]
# fmt: on


def _construct(name: str, ttype: TensorType, args: tuple[Any, ...]) -> Tensor:
    if len(args) != 1 or is_integer(args[0]):
        return allocate(row_major(integers(args or (0,), name)), ttype)
    (data,) = args
    if isinstance(data, Size):
        return allocate(row_major(tuple(data)), ttype)
    if isinstance(data, Tensor):
        if data._type is not ttype:
            raise TypeError(f"{name}(): expected a {ttype}, got a {data._type}; use .type({name})")
        return alias_of(data)
    if isinstance(data, StorageBase):
        elements = data._for_tensor(ttype.dtype, name)
        same_device(name, (ttype, elements._type))
        return elements
    if not is_array_like(data):
        raise TypeError(
            f"{name}(): data must be a sequence or an array (got {type(data).__name__})"
        )
    return as_tensor(data, ttype.dtype, ttype.backend.device)


def _refuse_device(name: str, device: DeviceLike | None) -> None:
    if device is not None:
        raise RuntimeError(f"{name}(): a view of a tensor takes no device; use .to({device!r})")


@method(name="__new__")
def construct(cls: type[Tensor], *args: Any, device: DeviceLike | None = None) -> Tensor:
    """`Tensor(...)`: sizes or data, in the default dtype; or a view of any other tensor."""
    if len(args) == 1 and isinstance(args[0], Tensor):
        _refuse_device("Tensor", device)
        result = alias_of(args[0])
    else:
        result = _construct("Tensor", types_on(device)[dtypes.get_default_dtype()], args)
    return result if cls is Tensor else Tensor.as_subclass(result, cls)


@method
def new(
    self: Tensor, *args: Any, size: Ints | None = None, device: DeviceLike | None = None
) -> Tensor:
    """`Tensor(...)`, with this tensor's dtype and device."""
    if len(args) == 1 and isinstance(args[0], Tensor):
        _refuse_device("new", device)
    same_device("new", (self._type, self._type if device is None else types_on(device)[self.dtype]))
    return _construct("new", self._type, args if size is None else (*args, Size(size)))


class _ClassicMeta(type):
    """The metaclass. Every tensor's real class is `Tensor`; these only make and recognise them."""

    dtype: dtypes.dtype
    is_cuda: bool

    @property
    def _type_name(cls) -> str:
        return f"torch.{'cuda.' if cls.is_cuda else ''}{cls.__name__}"

    def __call__(cls, *args: Any, device: DeviceLike | None = None) -> Tensor:
        if device is not None and (devices.device(device).type == "cuda") != cls.is_cuda:
            raise RuntimeError(f"{cls._type_name} cannot be made on the device '{device}'")
        ttype = type_named(cls._type_name) if device is None else types_on(device)[cls.dtype]
        return _construct(cls.__name__, ttype, args)

    def __instancecheck__(cls, instance: object) -> bool:
        is_dense = isinstance(instance, Tensor) and not instance.is_sparse
        return is_dense and instance._type.name == cls._type_name  # type: ignore[attr-defined]

    def __repr__(cls) -> str:
        return f"<class '{cls._type_name}'>"


if TYPE_CHECKING:
    _Base = Tensor
else:
    _Base = object


class ClassicType(_Base, metaclass=_ClassicMeta):
    dtype: ClassVar[dtypes.dtype]
    is_cuda: ClassVar[bool] = False

    def __init_subclass__(cls, dtype: dtypes.dtype, is_cuda: bool = False) -> None:
        cls.dtype, cls.is_cuda = dtype, is_cuda
        cls.__module__ = "numbatensor.cuda" if is_cuda else "numbatensor"
        cls.__doc__ = f"Tensors of {dtype}. It takes sizes as `(3, 5)`, and data as `([3, 5])`."


class FloatTensor(ClassicType, dtype=dtypes.float32): ...


class DoubleTensor(ClassicType, dtype=dtypes.float64): ...


class HalfTensor(ClassicType, dtype=dtypes.float16): ...


class BFloat16Tensor(ClassicType, dtype=dtypes.bfloat16): ...


class ByteTensor(ClassicType, dtype=dtypes.uint8): ...


class CharTensor(ClassicType, dtype=dtypes.int8): ...


class ShortTensor(ClassicType, dtype=dtypes.int16): ...


class IntTensor(ClassicType, dtype=dtypes.int32): ...


class LongTensor(ClassicType, dtype=dtypes.int64): ...


class BoolTensor(ClassicType, dtype=dtypes.bool_): ...
