"""`finfo` and `iinfo`: the numeric limits of a dtype."""

import math
from functools import cache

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
        of = as_dtype(type or dtypes.get_default_dtype(), "finfo")
        self.dtype, self.bits, self.eps, self.min, self.max, self.tiny, self.resolution = _limits(
            of
        )
        self.smallest_normal = self.tiny


@cache  # a model asks for them in every layer, to fill its masks
def _limits(of: dtype) -> tuple[str, int, float, float, float, float, float]:
    real = of.to_real()
    if not real.is_floating_point:
        raise TypeError(f"finfo(): {real} is not a floating-point type; use iinfo")
    form = real._encoding
    eps = math.ldexp(1, -form.fraction_bits)
    largest = form.magnitude(form.largest)
    tiny = form.magnitude(1 << form.fraction_bits if form.fraction_bits else 0)
    resolution = math.pow(10, -int(form.fraction_bits * math.log10(2)))
    lowest = -largest if form.sign else tiny
    return real._name, real.itemsize * 8, eps, lowest, largest, tiny, resolution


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
