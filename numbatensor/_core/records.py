"""Records that Python writes and kernels read: named tuples of ints, floats and other records.

In memory each number takes one 64-bit word, in the order of the fields.
"""

import struct
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar

Record = tuple[Any, ...]
Flat = TypeVar("Flat", bound=Record)


def is_record(annotation: Any) -> bool:
    return hasattr(annotation, "_fields")


def _codes(record_class: Any) -> str:
    return "".join(
        _codes(each) if is_record(each) else "d" if each is float else "q"
        for each in record_class.__annotations__.values()
    )


@cache
def _layout(record_class: Any) -> tuple[struct.Struct, bool]:
    """How its numbers lie, and whether it holds other records."""
    is_nested = any(map(is_record, record_class.__annotations__.values()))
    return struct.Struct(_codes(record_class)), is_nested


def _numbers(record: Record) -> list[Any]:
    numbers: list[Any] = []
    for field in record:
        if isinstance(field, tuple):
            numbers += _numbers(field) if _layout(type(field))[1] else field
        else:
            numbers.append(field)
    return numbers


def size_of(record_class: type[Record]) -> int:
    """The bytes that a record of this class takes."""
    return _layout(record_class)[0].size


def pack(record: Record) -> bytes:
    """A record as a kernel reads it."""
    layout, is_nested = _layout(type(record))
    return layout.pack(*_numbers(record)) if is_nested else layout.pack(*record)


def packer(record_class: type[Record]) -> Callable[..., bytes]:
    """`pack` as a function of the fields, for a record that holds no other and is made often."""
    return _layout(record_class)[0].pack


def unpack(record_class: type[Flat], data: bytes, offset: int = 0) -> Flat:
    """The record that a kernel has written. It holds no other record."""
    return record_class(*_layout(record_class)[0].unpack_from(data, offset))


def pack_all(records: Iterable[Record]) -> bytes:
    """A table of records, one after the other."""
    return b"".join(map(pack, records))


def pack_words(values: Iterable[int]) -> bytes:
    """A table of 64-bit integers."""
    listed = list(values)
    return struct.pack(f"{len(listed)}q", *listed)
