"""A file that is being read. Every range is checked here before any memory is set aside for it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from .._backends.interface import Storage
from .._tensor.types import HOST
from .limits import BadFile
from .mapping import MappedFile
from .raw import host_bytes

_COPY_BYTES = 1 << 20


class Source:
    """The bytes of a seekable file, from where it stood to its end. Offsets are the file's own."""

    def __init__(self, file: IO[bytes], mapped: bool) -> None:
        self.file = file
        self.start = file.tell()
        file.seek(0, os.SEEK_END)
        self.stop = file.tell()
        self._mapping = MappedFile(file.fileno(), self.stop) if mapped and self.stop else None

    def read(self, offset: int, nbytes: int) -> bytearray:
        self._check(offset, nbytes)
        data = bytearray(nbytes)
        self.file.seek(offset)
        fill(memoryview(data), self.file)
        return data

    def storage(self, offset: int, nbytes: int) -> Storage:
        self._check(offset, nbytes)
        if self._mapping is not None and nbytes:
            return self._mapping.storage(offset, nbytes)
        self.file.seek(offset)
        return read_storage(self.file, nbytes)

    def _check(self, offset: int, nbytes: int) -> None:
        if offset < self.start or offset + nbytes > self.stop:
            raise BadFile(
                f"it is truncated or damaged: it refers to bytes {offset} to {offset + nbytes}, "
                f"and ends at {self.stop}; fetch it again"
            )


def read_storage(stream: IO[bytes], nbytes: int) -> Storage:
    storage = HOST.allocate(nbytes)
    fill(host_bytes(storage.address, nbytes, storage), stream)
    return storage


def fill(target: memoryview, stream: Any) -> None:
    while target:
        try:
            count = stream.readinto(target)
        except (AttributeError, NotImplementedError):  # a file object need only have `read`
            data = stream.read(min(len(target), _COPY_BYTES))
            count = len(data)
            target[:count] = data
        if not count:
            raise BadFile(f"it is truncated: {len(target)} more bytes were due; fetch it again")
        target = target[count:]


@contextmanager
def opened(op: str, f: Any, mapped: bool) -> Iterator[Source]:
    """Open a path or adopt a file object. A `BadFile` inside gains the operation and the name."""
    with ExitStack() as stack:
        if isinstance(f, str | bytes | os.PathLike):
            file, name = stack.enter_context(open(f, "rb")), repr(os.fsdecode(f))
        elif not hasattr(f, "read") or not isinstance(f.read(0), bytes):
            raise TypeError(f"{op}(): expected a path or a binary file, got {type(f).__name__}")
        elif mapped:
            raise ValueError(f"{op}(): only a path can be mapped, got {type(f).__name__}")
        else:
            file, name = f, "the file"
        if not hasattr(file, "seek") or (hasattr(file, "seekable") and not file.seekable()):
            raise ValueError(f"{op}(): cannot seek in {name}; read it into an io.BytesIO first")
        try:
            yield Source(file, mapped)
        except BadFile as error:
            raise BadFile(f"{op}(): cannot load {name}: {error}") from None
