"""PyTorch's format before 1.6: five pickles, and then each storage's length and elements.

The pickles are a magic number, a version, a description of the machine, the value, and the keys of
the storages in order. The elements are little-endian, whatever the machine.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from .._backends.interface import Storage
from .._core.dtypes import dtype
from .checks import expect, text
from .limits import BadFile, quoted
from .regions import Region
from .request import Request, on_host
from .source import UNREAD, Source
from .tensors import Tensors, storage_dtype, storage_identity
from .unpickler import Unpickler

_VERSION = 1001
_LENGTH_BYTES = 8


def read(source: Source, request: Request) -> Any:
    headers = Unpickler(request, Tensors(source, on_host))
    _, offset = headers.load(source, source.start)
    version, offset = headers.load(source, offset)
    if expect(version, int) != _VERSION:
        raise BadFile(f"it is damaged: its format's version is not {_VERSION}")
    _, start = headers.load(source, offset)

    # Only the value tells how wide each storage's elements are, and so where the next one lies.
    # It is read once to learn that, so that the storages can then be mapped or moved as they come.
    sizes: dict[str, tuple[int, int]] = {}

    def measure(key: str, of: dtype, nbytes: int) -> Storage:
        sizes[key] = nbytes // of.itemsize, nbytes
        return UNREAD

    _, offset = _value(source, start, request._replace(place=on_host), measure)
    keys, offset = headers.load(source, offset)
    if sorted(map(text, expect(keys, list))) != sorted(sizes):
        raise BadFile("it is damaged: the storages that it lists are not those that it uses")
    offsets = {}
    for key in map(text, keys):
        (count, nbytes), offsets[key] = sizes[key], offset + _LENGTH_BYTES
        if (stored := read_length(source, offset)) != count:
            raise BadFile(f"the storage {quoted(key)} has {stored} elements, where {count} are due")
        source.check(offsets[key], nbytes)
        offset = offsets[key] + nbytes

    def storage(key: str, of: dtype, nbytes: int) -> Storage:
        return source.storage(Region(offsets[key], nbytes))

    value, _ = _value(source, start, request, storage)
    source.finish_reads()
    source.file.seek(offset)  # a stream may hold several checkpoints in a row
    return value


def read_length(source: Source, offset: int) -> int:
    return int.from_bytes(source.read(offset, _LENGTH_BYTES), "little")


def _value(
    source: Source, start: int, request: Request, read: Callable[[str, dtype, int], Storage]
) -> tuple[Any, int]:
    tensors = Tensors(source, request.place)

    def fetch(identity: Any) -> Any:
        match identity:
            case (str() | bytes() as tag, cls, *_) if text(tag) == "module":
                return cls  # without its source code, which follows
        cls, key, location, count, part = storage_identity(identity)
        key, of = text(key), storage_dtype(cls)
        flat = tensors.storage(key, of, count, location, partial(read, key, of))
        return flat if part is None else tensors.part(flat, *expect(part, tuple)[1:])

    return Unpickler(request, tensors).load(source, start, fetch)
