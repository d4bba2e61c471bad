"""Python numbers to and from the bytes of one element."""

import math
import struct
from collections.abc import Callable
from typing import Any

import numpy as np

from . import dtypes
from .dtypes import Category, dtype
from .limits import finfo, iinfo

Number = bool | int | float | complex
NUMBER_TYPES = frozenset((bool, int, float, complex))
Packer = Callable[[Any], bytes]
_INTEGERS = dtypes.INTEGERS + dtypes.WIDE_UNSIGNED


def as_number(value: object) -> Number | None:
    """The plain Python number that `value` stands for (NumPy scalars count), if any."""
    if isinstance(value, np.generic):
        value = value.item() if value.dtype.kind in "biufc" else None
    for kind in (bool, int, float, complex):
        if isinstance(value, kind):
            return kind(value)  # type: ignore[arg-type]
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


_DOUBLE, _SINGLE, _HALF = struct.Struct("<d"), struct.Struct("<f"), struct.Struct("<e")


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


def _pack_half(value: float) -> bytes:
    try:
        return _HALF.pack(*_SINGLE.unpack(_pack_single(value)))
    except OverflowError:
        return _HALF.pack(math.copysign(math.inf, value))


def round_to_bfloat16(bits: Any) -> Any:
    """The nearest bfloat16's bits, ties to even, from a float32's. NaN is the caller's concern."""
    return (bits + 0x7FFF + ((bits >> 16) & 1)) >> 16


BFLOAT16_NAN = 0x7FC0


def _pack_bfloat16(value: float) -> bytes:
    single = int.from_bytes(_pack_single(value), "little")
    return (BFLOAT16_NAN if value != value else round_to_bfloat16(single)).to_bytes(2, "little")


PACKERS: dict[dtype, Packer] = {
    dtypes.bool_: lambda value: b"\1" if value else b"\0",
    **{each: _integer_packer(each) for each in _INTEGERS},
    dtypes.float16: _pack_half,
    dtypes.bfloat16: _pack_bfloat16,
    dtypes.float32: _pack_single,
    dtypes.float64: _pack_double,
    dtypes.complex64: lambda value: _pack_single(value.real) + _pack_single(value.imag),
    dtypes.complex128: lambda value: _pack_double(value.real) + _pack_double(value.imag),
}
"""Convert as a cast does (integers wrap, floats overflow), from no higher a category."""

# PyTorch lets a negative integer wrap around into an unsigned type.
_RANGES: dict[dtype, tuple[float, float]] = {
    **{each: (iinfo(each).min or -iinfo(each).max, iinfo(each).max) for each in _INTEGERS},
    **{each: (finfo(each).min, finfo(each).max) for each in dtypes.FLOATS + dtypes.COMPLEXES},
}


def _ordinary(target: dtype) -> tuple[float, float, dict[type, Packer]]:
    """A range in which no rounding or overflow needs care, and the quickest packers for it."""
    if code := {dtypes.float32: "f", dtypes.float64: "d"}.get(target):
        return -(1 << 53), 1 << 53, dict.fromkeys((int, float), struct.Struct(code).pack)
    low, high = _RANGES.get(target, (0, 1))
    return (
        low,
        high,
        dict.fromkeys((int, float) if target in dtypes.HALVES else (int,), PACKERS[target]),
    )


_ORDINARY = {each: _ordinary(each) for each in dtypes.ALL}


def pack_checked(op: str, value: Any, target: dtype, single_element: bool = False) -> bytes:
    """Convert a number of any category, refusing one that `target` cannot hold.

    Where it makes a single element first, PyTorch lets the 16-bit floats overflow to infinity.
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
            or (single_element and target in dtypes.HALVES)
            or not any(high < abs(part) < math.inf for part in (value.real, value.imag))
        )
        converted = value if target.is_complex else value.real
    if not fits:
        if type(value) is int:
            _check_64_bits(value)
        raise RuntimeError(
            f"{op}(): value cannot be converted to type {target._name} without overflow: {value!r}"
        )
    return PACKERS[target](converted)


def _unpacker(code: str) -> Callable[[Any], Number]:
    unpack = struct.Struct("<" + code).unpack_from
    return (lambda raw: complex(*unpack(raw))) if len(code) == 2 else (lambda raw: unpack(raw)[0])


UNPACKERS: dict[dtype, Callable[[Any], Number]] = {
    dtypes.bool_: _unpacker("?"),
    dtypes.uint8: _unpacker("B"),
    dtypes.int8: _unpacker("b"),
    dtypes.int16: _unpacker("h"),
    dtypes.int32: _unpacker("i"),
    dtypes.int64: _unpacker("q"),
    dtypes.uint16: _unpacker("H"),
    dtypes.uint32: _unpacker("I"),
    dtypes.uint64: _unpacker("Q"),
    dtypes.float16: _unpacker("e"),
    dtypes.bfloat16: lambda raw: _SINGLE.unpack(b"\0\0" + raw[:2])[0],
    dtypes.float32: _unpacker("f"),
    dtypes.float64: _unpacker("d"),
    dtypes.complex64: _unpacker("ff"),
    dtypes.complex128: _unpacker("dd"),
}
