"""The element types, and the default floating-point type."""

from enum import IntEnum
from typing import Any

import numpy as np

from . import caches
from .encodings import Encoding, ieee


class Category(IntEnum):
    """Promotion never moves a value to a lower category."""

    BOOL = 0
    INTEGER = 1
    FLOAT = 2
    COMPLEX = 3


_DLPACK_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}


class dtype:
    """The type of a tensor's elements. There is one object per type, so `is` compares them."""

    __slots__ = (
        "_category", "_classic_name", "_dlpack_code", "_encoding",
        "_in_numpy", "_is_narrow", "_name", "_numpy", "_opmath",
        "is_complex", "is_floating_point", "is_signed", "itemsize",
    )  # fmt: skip

    def __init__(
        self,
        name: str,
        classic_name: str,
        category: Category,
        numpy: str,
        *,
        encoding: Encoding | None = None,
        opmath: "dtype | None" = None,
        dlpack_code: int = 0,
    ) -> None:
        self._name = name
        self._classic_name = classic_name
        self._category = category
        self._numpy: np.dtype[Any] = np.dtype(numpy)
        """How it is stored: as itself if NumPy has it, and otherwise as unsigned words."""
        self._in_numpy = numpy == name
        self._opmath: dtype = opmath or self
        """The dtype in which it is computed."""
        self._is_narrow = opmath is not None
        """Whether that is a wider one. Numba has no such type, so kernels keep it in words."""
        self._dlpack_code = dlpack_code or _DLPACK_CODES[self._numpy.kind]
        self.itemsize = self._numpy.itemsize
        if encoding:
            self._encoding = encoding
            """Only real floats have one."""
        self.is_floating_point = category is Category.FLOAT
        self.is_complex = category is Category.COMPLEX
        self.is_signed = bool(encoding.sign) if encoding else self._numpy.kind in "ic"

    def to_real(self) -> "dtype":
        """The type of one component of a complex type; any other type is returned as it is."""
        return {complex64: float32, complex128: float64}.get(self, self)

    def to_complex(self) -> "dtype":
        """The narrowest complex type that holds this floating-point type."""
        if self._category < Category.FLOAT or self in FLOAT8:
            raise RuntimeError(f"to_complex(): {self} has no complex counterpart; use .float()")
        return complex128 if self in (float64, complex128) else complex64

    def __repr__(self) -> str:
        return f"torch.{self._name}"

    def __reduce__(self) -> str:
        return self._name


# Pickles name the public module, so that they outlive any rearrangement of the private ones.
dtype.__module__ = "numbatensor"

bool_ = dtype("bool", "Bool", Category.BOOL, "bool")
uint8 = dtype("uint8", "Byte", Category.INTEGER, "uint8")
int8 = dtype("int8", "Char", Category.INTEGER, "int8")
int16 = dtype("int16", "Short", Category.INTEGER, "int16")
int32 = dtype("int32", "Int", Category.INTEGER, "int32")
int64 = dtype("int64", "Long", Category.INTEGER, "int64")
uint16 = dtype("uint16", "UInt16", Category.INTEGER, "uint16")
uint32 = dtype("uint32", "UInt32", Category.INTEGER, "uint32")
uint64 = dtype("uint64", "UInt64", Category.INTEGER, "uint64")
float32 = dtype("float32", "Float", Category.FLOAT, "float32", encoding=ieee(8, 23))
float64 = dtype("float64", "Double", Category.FLOAT, "float64", encoding=ieee(11, 52))
float16 = dtype("float16", "Half", Category.FLOAT, "float16", encoding=ieee(5, 10), opmath=float32)
complex64 = dtype("complex64", "ComplexFloat", Category.COMPLEX, "complex64")
complex128 = dtype("complex128", "ComplexDouble", Category.COMPLEX, "complex128")


def _beyond_numpy(name: str, classic_name: str, dlpack_code: int, form: Encoding) -> dtype:
    words = "uint8" if form.nan < 256 else "uint16"
    return dtype(
        name,
        classic_name,
        Category.FLOAT,
        words,
        encoding=form,
        opmath=float32,
        dlpack_code=dlpack_code,
    )


def _float8(name: str, dlpack_code: int, *form: int) -> dtype:
    return _beyond_numpy(name, name.capitalize(), dlpack_code, Encoding(*form))


bfloat16 = _beyond_numpy("bfloat16", "BFloat16", 4, ieee(8, 7))
# DLPack's code; the bits of exponent and of fraction, and the bias; largest, overflow and NaN.
float8_e4m3fn = _float8("float8_e4m3fn", 10, 4, 3, 7, 0x7E, 0x7E, 0x7F)
float8_e4m3fnuz = _float8("float8_e4m3fnuz", 11, 4, 3, 8, 0x7F, 0x80, 0x80)
float8_e5m2 = _float8("float8_e5m2", 12, 5, 2, 15, 0x7B, 0x7C, 0x7F)
float8_e5m2fnuz = _float8("float8_e5m2fnuz", 13, 5, 2, 16, 0x7F, 0x80, 0x80)
float8_e8m0fnu = _float8("float8_e8m0fnu", 14, 8, 0, 127, 0xFE, 0xFF, 0xFF)

INTEGERS = (uint8, int8, int16, int32, int64)
WIDE_UNSIGNED = (uint16, uint32, uint64)
"""As in PyTorch, they have only some of the arithmetic, and do not mix with other integers."""
FLOATS = (float16, bfloat16, float32, float64)
HALVES = tuple(each for each in FLOATS if each._is_narrow)
FLOAT8 = (float8_e4m3fn, float8_e4m3fnuz, float8_e5m2, float8_e5m2fnuz, float8_e8m0fnu)
"""As in PyTorch, they are for storage: they move and cast, and mix with no other dtype."""
COMPLEXES = (complex64, complex128)
ARITHMETIC = (bool_, *INTEGERS, *WIDE_UNSIGNED, *FLOATS, *COMPLEXES)
ALL = (*ARITHMETIC, *FLOAT8)
WITH_STORAGE_CLASS = (bool_, *INTEGERS, *FLOATS, *COMPLEXES)
"""Each has a classic class such as `FloatStorage`, by which checkpoints name it."""

BY_NAME = {each._name: each for each in ALL}
BY_NUMPY = {each._numpy: each for each in ALL if each._in_numpy}
_BY_BUILTIN: dict[type, dtype] = {bool: bool_, int: int64, float: float64, complex: complex128}

_default = float32


def as_dtype(value: object, op: str) -> dtype:
    """Check a `dtype` argument. As in PyTorch, `bool`, `int`, `float` and `complex` count."""
    if isinstance(value, dtype):
        return value
    if isinstance(value, type) and value in _BY_BUILTIN:
        return _BY_BUILTIN[value]
    raise TypeError(f"{op}(): expected a dtype such as torch.float32, got {value!r}")


def ordered_as(of: dtype) -> dtype:
    """The dtype in which a sort takes these values. That of uint64 has the top bit turned over."""
    if of.is_floating_point:
        return float64 if of is float64 else float32
    return int64 if of.itemsize == 8 or of is uint32 else int32


def get_default_dtype() -> dtype:
    """The dtype of new floating-point tensors: float32 unless it has been changed."""
    return _default


def set_default_dtype(d: dtype, /) -> None:
    """Set the dtype of new floating-point tensors and of Python floats in promotion."""
    global _default
    if not isinstance(d, dtype) or d not in FLOATS:
        raise TypeError(f"set_default_dtype(): expected a float type of 16 bits or more, got {d!r}")
    _default = d
    caches.forget_plans()
