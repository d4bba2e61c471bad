"""Records that Python writes and kernels read: named tuples of ints, floats and other records.

In memory each number takes one 64-bit word, in the order of the fields.
"""

import operator
import struct
from collections.abc import Iterable
from functools import cache, reduce
from typing import Any, TypeVar

from .tracing import tape_of, tapes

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
    numbers = _numbers(record) if is_nested else record
    if tapes and (tape := tape_of(numbers)):
        return tape.pack(layout.format, numbers)
    return layout.pack(*numbers)


def pack_all(records: Iterable[Record]) -> bytes:
    """A table of records, one after the other."""
    packed = list(map(pack, records))
    return reduce(operator.add, packed) if tapes and tape_of(packed) else b"".join(packed)


def pack_words(values: Iterable[int]) -> bytes:
    """A table of 64-bit integers."""
    listed = list(values)
    if tapes and (tape := tape_of(listed)):
        return tape.pack("q" * len(listed), listed)
    return struct.pack(f"{len(listed)}q", *listed)


def unpack(record_class: type[Flat], data: bytes, offset: int = 0) -> Flat:
    """The record that a kernel has written. It holds only ints."""
    fields: Any = unpack_words(data, offset, size_of(record_class) // 8)
    return record_class(*fields)


def unpack_words(data: bytes, offset: int, count: int) -> tuple[int, ...]:
    """The 64-bit integers that lie from an offset in bytes."""
    if tapes and (tape := tape_of(data)):
        return tuple(tape.unpack(data, offset, count))
    return struct.unpack_from(f"{count}q", data, offset)
