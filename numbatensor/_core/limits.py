"""`finfo` and `iinfo`: the numeric limits of a dtype."""

import math

from . import dtypes
from .dtypes import as_dtype, dtype


class _Limits:
    _printed: tuple[str, ...]
    dtype: str

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Limits) and other.dtype == self.dtype

    def __hash__(self) -> int:
        return hash(self.dtype)

    def __repr__(self) -> str:
        fields = "".join(f"{name}={getattr(self, name):g}, " for name in self._printed)
        return f"{type(self).__name__}({fields}dtype={self.dtype})"


class finfo(_Limits):
    """The limits of a floating-point dtype, or of one component of a complex dtype."""

    _printed = ("resolution", "min", "max", "eps", "smallest_normal", "tiny")

    def __init__(self, type: dtype | None = None) -> None:
        real = as_dtype(type or dtypes.get_default_dtype(), "finfo").to_real()
        if not real.is_floating_point:
            raise TypeError(f"finfo(): {real} is not a floating-point type; use iinfo")
        self.dtype = real._name
        self.bits = real.itemsize * 8
        form = real._encoding
        self.eps = math.ldexp(1, -form.fraction_bits)
        self.max = form.magnitude(form.largest)
        self.tiny = self.smallest_normal = form.magnitude(
            1 << form.fraction_bits if form.fraction_bits else 0
        )
        self.min = -self.max if form.sign else self.tiny
        self.resolution = math.pow(10, -int(form.fraction_bits * math.log10(2)))


class iinfo(_Limits):
    """The limits of an integer dtype."""

    _printed = ("min", "max")

    def __init__(self, type: dtype) -> None:
        integer = as_dtype(type, "iinfo")
        if integer._category is not dtypes.Category.INTEGER:
            raise TypeError(f"iinfo(): {integer} is not an integer type; floats have finfo")
        self.dtype = integer._name
        self.bits = integer.itemsize * 8
        self.min = -(1 << (self.bits - 1)) if integer.is_signed else 0
        self.max = self.min + (1 << self.bits) - 1
