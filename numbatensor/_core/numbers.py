"""Numbers to and from the bits of a dtype: one element at a time, or a NumPy array of them."""

import math
import struct
from collections.abc import Callable
from typing import Any

import numpy as np

from . import dtypes
from .dtypes import Category, dtype
from .encodings import byte_values, nearest_bytes
from .limits import finfo, iinfo

Number = bool | int | float | complex
NUMBER_TYPES = frozenset((bool, int, float, complex))
Packer = Callable[[Any], bytes]
_INTEGERS = dtypes.INTEGERS + dtypes.WIDE_UNSIGNED


def as_number(value: object) -> Number | None:
    """The plain Python number that `value` stands for (NumPy scalars count), if any."""
    if type(value) in NUMBER_TYPES:
        return value  # type: ignore[return-value]
    if isinstance(value, np.generic):
        value = value.item() if value.dtype.kind in "biufc" else None
    for plain in (bool, int, float, complex):
        if isinstance(value, plain):
            return plain(value)  # type: ignore[arg-type]
    return None


def _check_64_bits(value: int) -> None:
    if not -(1 << 63) <= value < 1 << 64:
        raise OverflowError(f"the integer {value} does not fit in 64 bits")


def _integer_packer(target: dtype) -> Packer:
    size, mask = target.itemsize, (1 << 8 * target.itemsize) - 1

    def pack(value: int) -> bytes:
        _check_64_bits(value)
        return (value & mask).to_bytes(size, "little")

    return pack


_DOUBLE, _SINGLE = struct.Struct("<d"), struct.Struct("<f")


def _pack_double(value: float) -> bytes:
    if type(value) is int:
        _check_64_bits(value)
    return _DOUBLE.pack(value)


def _pack_single(value: float) -> bytes:
    if type(value) is int and abs(value) > 1 << 53:
        # By way of a double it would be rounded twice.
        _check_64_bits(value)
        return np.array(value).astype(np.float32).tobytes()
    try:
        return _SINGLE.pack(value)
    except OverflowError:
        return _SINGLE.pack(math.copysign(math.inf, value))


def _dropped_bits(of: dtype) -> int:
    """A wider float that NumPy lacks is the upper bits of a float32. It leaves out so many."""
    assert of._encoding.bias == dtypes.float32._encoding.bias
    return 32 - 8 * of.itemsize


def _round_off(bits: Any, count: int) -> Any:
    """Drop the low bits, rounding to nearest and ties to even."""
    return (bits + ((1 << (count - 1)) - 1) + ((bits >> count) & 1)) >> count


def widened(stored: Any, of: dtype) -> Any:
    """An array of `of._numpy` as numbers: float32, if NumPy lacks the dtype."""
    if of._in_numpy:
        return stored
    if of in dtypes.FLOAT8:
        return np.asarray(byte_values(of._encoding)[stored])
    return np.asarray(stored.astype(np.uint32) << _dropped_bits(of)).view(np.float32)


def narrowed(values: Any, to: dtype) -> Any:
    """What an unsafe cast to `to._numpy` must be given, to round as the kernels do."""
    if to._is_narrow:
        values = np.asarray(values).astype(to._opmath._numpy, copy=False)
    if to._in_numpy:
        return values
    if to in dtypes.FLOAT8:
        return nearest_bytes(values, to._encoding)
    rounded = _round_off(values.view(np.uint32), _dropped_bits(to))
    return np.where(np.isnan(values), to._encoding.nan, rounded)


def _narrow_packer(to: dtype) -> Packer:
    if to in dtypes.FLOAT8:
        return lambda value: narrowed(np.frombuffer(_pack_single(value), np.float32), to).tobytes()
    if not to._in_numpy:
        nan, count, size = to._encoding.nan, _dropped_bits(to), to.itemsize
        return lambda value: (
            _round_off(int.from_bytes(_pack_single(value), "little"), count)
            if value == value
            else nan
        ).to_bytes(size, "little")
    narrow = struct.Struct(f"<{to._numpy.char}").pack

    def pack(value: float) -> bytes:
        try:
            return narrow(*_SINGLE.unpack(_pack_single(value)))
        except OverflowError:
            return narrow(math.copysign(math.inf, value))

    return pack


PACKERS: dict[dtype, Packer] = {
    dtypes.bool_: lambda value: b"\1" if value else b"\0",
    **{each: _integer_packer(each) for each in _INTEGERS},
    **{each: _narrow_packer(each) for each in dtypes.HALVES + dtypes.FLOAT8},
    dtypes.float32: _pack_single,
    dtypes.float64: _pack_double,
    dtypes.complex64: lambda value: _pack_single(value.real) + _pack_single(value.imag),
    dtypes.complex128: lambda value: _pack_double(value.real) + _pack_double(value.imag),
}
"""Convert as a cast does (integers wrap, floats overflow), from no higher a category."""

# PyTorch lets a negative integer wrap around into an unsigned type.
_RANGES: dict[dtype, tuple[float, float]] = {
    **{each: (iinfo(each).min or -iinfo(each).max, iinfo(each).max) for each in _INTEGERS},
    **{
        each: (-finfo(each).max, finfo(each).max)
        for each in dtypes.FLOATS + dtypes.FLOAT8 + dtypes.COMPLEXES
    },
}


def _ordinary(target: dtype) -> tuple[float, float, dict[type, Packer]]:
    """A range in which no rounding or overflow needs care, and the quickest packers for it."""
    if code := {dtypes.float32: "f", dtypes.float64: "d"}.get(target):
        return -(1 << 53), 1 << 53, dict.fromkeys((int, float), struct.Struct(code).pack)
    low, high = _RANGES.get(target, (0, 1))
    return low, high, dict.fromkeys((int, float) if target._is_narrow else (int,), PACKERS[target])


_ORDINARY = {each: _ordinary(each) for each in dtypes.ALL}


def _overflows(value: float, target: dtype) -> bool:
    is_kept = abs(value) == math.inf and target.to_real()._encoding.has_infinity
    return abs(value) > _RANGES[target][1] and not is_kept


def pack_checked(op: str, value: Any, target: dtype, single_element: bool = False) -> bytes:
    """Convert a number of any category, refusing one that `target` cannot hold.

    Where it makes a single element first, PyTorch lets the narrow floats overflow to infinity.
    """
    low, high, pack_directly = _ORDINARY[target]
    if type(value) in pack_directly and low <= value <= high:
        return pack_directly[type(value)](value)
    if target is dtypes.bool_:
        return PACKERS[target](value)
    low, high = _RANGES[target]
    if target._category is Category.INTEGER:
        low = low if target.is_signed or type(value) is int else 0
        fits = low <= value.real <= high and not value.imag
        converted = int(value.real) if fits else 0
    else:
        fits = (target.is_complex or not value.imag) and (
            (low <= value.real <= high and low <= value.imag <= high)
            or (single_element and target._is_narrow)
            or not any(_overflows(part, target) for part in (value.real, value.imag))
        )
        converted = value if target.is_complex else value.real
    if not fits:
        if type(value) is int:
            _check_64_bits(value)
        raise RuntimeError(
            f"{op}(): value cannot be converted to type {target._name} without overflow: {value!r}"
        )
    return PACKERS[target](converted)


def _unpacker(of: dtype) -> Callable[[Any], Number]:
    if of in dtypes.FLOAT8:
        return lambda raw: byte_values(of._encoding).item(bytes(raw[:1])[0])
    if not of._in_numpy:
        zeros, size = bytes(_dropped_bits(of) // 8), of.itemsize
        return lambda raw: _SINGLE.unpack(zeros + raw[:size])[0]
    # The native "?" is undefined for a byte other than 0 or 1.
    code = "=?" if of is dtypes.bool_ else of.to_real()._numpy.char * (1 + of.is_complex)
    unpack = struct.Struct(code).unpack_from
    return (lambda raw: complex(*unpack(raw))) if of.is_complex else (lambda raw: unpack(raw)[0])


UNPACKERS = {each: _unpacker(each) for each in dtypes.ALL}
