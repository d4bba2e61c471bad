"""The classic storage types, such as `FloatStorage`: constructors, and tests for `isinstance`."""

from typing import Any

from ..._core import dtypes
from ..._core.arguments import integer
from ..._core.dtypes import dtype as DType
from .classes import Path, TypedStorage, UntypedStorage

# fmt: off
__all__ = [
    "BFloat16Storage", "BoolStorage", "ByteStorage", "CharStorage", "ComplexDoubleStorage",
    "ComplexFloatStorage", "DoubleStorage", "FloatStorage", "HalfStorage", "IntStorage",
    "LongStorage", "ShortStorage", "Storage",
]
# fmt: on

_BY_NAME: dict[str, type] = {}


def classic_type_of(storage: TypedStorage) -> type | None:
    return _BY_NAME.get(storage.type())


class _ClassicMeta(type):
    """The metaclass. A storage's real class is `TypedStorage`; these only make and recognise it."""

    dtype: DType

    @property
    def _type_name(cls) -> str:
        return f"torch.{cls.dtype._classic_name}Storage"

    def __call__(cls, *args: Any, wrap_storage: Any = None, **more: Any) -> TypedStorage:
        if more:
            error = RuntimeError if more.keys() <= {"dtype", "device"} else TypeError
            raise error(f"{cls.__name__}() takes no {min(more)!r}; use TypedStorage")
        made = TypedStorage(*args, wrap_storage=wrap_storage, dtype=cls.dtype)
        if made.device.type != "cpu":
            raise RuntimeError(f"{cls._type_name} cannot wrap a storage on '{made.device}'")
        return made

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, TypedStorage) and instance.type() == cls._type_name

    def __repr__(cls) -> str:
        return f"<class '{cls._type_name}'>"


class ClassicStorage(TypedStorage, metaclass=_ClassicMeta):
    def __init_subclass__(cls, dtype: DType | None = None) -> None:
        if dtype is not None:
            cls.dtype = dtype
            cls.__module__ = "numbatensor"
            cls.__doc__ = f"A `TypedStorage` of {dtype}. It takes a size, or a sequence."
            _BY_NAME[cls._type_name] = cls

    @classmethod
    def from_buffer(
        cls, buffer: Any, byte_order: str | None = None, count: int = -1, offset: int = 0
    ) -> TypedStorage:
        """`UntypedStorage.from_buffer`, for elements of this dtype."""
        return cls(
            wrap_storage=UntypedStorage.from_buffer(buffer, byte_order, count, offset, cls.dtype)
        )

    @classmethod
    def from_file(cls, filename: Path, shared: bool = False, size: int = 0) -> TypedStorage:
        """`UntypedStorage.from_file`, for so many elements of this dtype."""
        nbytes = integer(size, "from_file") * cls.dtype.itemsize
        return cls(wrap_storage=UntypedStorage.from_file(filename, shared, nbytes))


class FloatStorage(ClassicStorage, dtype=dtypes.float32): ...


class DoubleStorage(ClassicStorage, dtype=dtypes.float64): ...


class HalfStorage(ClassicStorage, dtype=dtypes.float16): ...


class BFloat16Storage(ClassicStorage, dtype=dtypes.bfloat16): ...


class ByteStorage(ClassicStorage, dtype=dtypes.uint8): ...


class CharStorage(ClassicStorage, dtype=dtypes.int8): ...


class ShortStorage(ClassicStorage, dtype=dtypes.int16): ...


class IntStorage(ClassicStorage, dtype=dtypes.int32): ...


class LongStorage(ClassicStorage, dtype=dtypes.int64): ...


class BoolStorage(ClassicStorage, dtype=dtypes.bool_): ...


class ComplexFloatStorage(ClassicStorage, dtype=dtypes.complex64): ...


class ComplexDoubleStorage(ClassicStorage, dtype=dtypes.complex128): ...


Storage = FloatStorage
