"""A file that is being read. Every range is checked here before any memory is set aside for it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, Literal, TypeGuard

from .._backends.interface import Storage
from .._core.layout import Layout, strided
from .._tensor.tensor import Tensor, assemble
from .._tensor.types import HOST, TensorType
from .limits import BadFile
from .mapping import MappedFile
from .raw import host_bytes

_COPY_BYTES = 1 << 20

Access = Literal["read", "map", "skip"]
"""What becomes of the tensors' bytes."""
UNREAD = HOST.allocate(16)
"""It stands for every storage that is skipped, and has room for one element."""


def tensor_in(storage: Storage, address: int, layout: Layout, ttype: TensorType) -> Tensor:
    """A tensor whose bytes are skipped keeps its dtype and shape, and repeats one element."""
    if storage is UNREAD:
        address, layout = storage.address, strided(layout.shape, (0,) * layout.ndim)
    return assemble(storage, address, layout, ttype)


class Source:
    """The bytes of a seekable file, from where it stood to its end. Offsets are the file's own."""

    def __init__(self, file: IO[bytes], access: Access = "read") -> None:
        self.file, self.access = file, access
        self.start = file.tell()
        file.seek(0, os.SEEK_END)
        self.stop = file.tell()
        is_mapped = access == "map" and self.stop
        self._mapping = MappedFile(file.fileno(), self.stop) if is_mapped else None

    def read(self, offset: int, nbytes: int) -> bytearray:
        self.check(offset, nbytes)
        data = bytearray(nbytes)
        self.file.seek(offset)
        fill(memoryview(data), self.file)
        return data

    def storage(self, offset: int, nbytes: int) -> Storage:
        self.check(offset, nbytes)
        if self.access == "skip":
            return UNREAD
        if self._mapping is not None and nbytes:
            return self._mapping.storage(offset, nbytes)
        self.file.seek(offset)
        return read_storage(self.file, nbytes)

    def check(self, offset: int, nbytes: int) -> None:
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


def is_path(f: object) -> TypeGuard[str | bytes | os.PathLike[str]]:
    return isinstance(f, str | bytes | os.PathLike)


@contextmanager
def opened(op: str, f: Any, access: Access) -> Iterator[Source]:
    """Open a path or adopt a file object. A `BadFile` inside gains the operation and the name."""
    with ExitStack() as stack:
        if is_path(f):
            file, name = stack.enter_context(open(f, "rb")), repr(os.fsdecode(f))
        elif not hasattr(f, "read") or not isinstance(f.read(0), bytes):
            raise TypeError(f"{op}(): expected a path or a binary file, got {type(f).__name__}")
        elif access == "map":
            raise ValueError(f"{op}(): only a path can be mapped, got {type(f).__name__}")
        else:
            file, name = f, "the file"
        if not hasattr(file, "seek") or (hasattr(file, "seekable") and not file.seekable()):
            raise ValueError(f"{op}(): cannot seek in {name}; read it into an io.BytesIO first")
        try:
            yield Source(file, access)
        except BadFile as error:
            raise BadFile(f"{op}(): cannot load {name}: {error}") from None
