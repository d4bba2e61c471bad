"""A file that is being read. Every range is checked here before any memory is set aside for it."""

import io
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, ClassVar, Literal, TypeGuard

from .._backends.interface import Storage
from .._core.layout import SCALAR, Layout, strided
from .._core.tensor_types import TensorType
from .._tensor.tensor import Tensor, assemble
from .._tensor.types import HOST
from .input_file import InputFile, fill
from .lifetime import call_when_freed
from .limits import BadFile
from .mapping import MappedFile
from .regions import Region, read_regions

Access = Literal["read", "map", "defer", "skip"]
"""What becomes of the tensors' bytes. Deferred ones are left for `deferred.py` to read."""
UNREAD = HOST.allocate(16)
"""It stands for every storage that is skipped, and has room for one element."""


class DeferredStorage:
    """Where a tensor lies in its file. As memory it is `UNREAD`, so it is harmless to touch."""

    __slots__ = ("layout", "region", "source", "start")
    address: ClassVar[int] = UNREAD.address
    nbytes: ClassVar[int] = UNREAD.nbytes
    writable: ClassVar[bool] = True

    def __init__(self, source: "Source", region: Region, start: int, layout: Layout) -> None:
        self.source = source
        self.region = region
        self.start = start
        """How many bytes into the region the tensor's first element is."""
        self.layout = layout


def tensor_in(storage: Storage, address: int, layout: Layout, ttype: TensorType) -> Tensor:
    """A tensor whose bytes are not read keeps its dtype and shape, and repeats one element."""
    if isinstance(storage, DeferredStorage):
        start = storage.start + address - storage.address
        storage = DeferredStorage(storage.source, storage.region, start, layout)
    elif storage is not UNREAD:
        return assemble(storage, address, layout, ttype)
    return assemble(storage, storage.address, strided(layout.shape, (0,) * layout.ndim), ttype)


class Source:
    """The bytes of a seekable file, from where it stood to its end. Offsets are the file's own."""

    def __init__(self, file: IO[bytes], access: Access = "read", name: str = "the file") -> None:
        self.file = file
        self.access = access
        self.name = name
        """For messages."""
        self.start = file.tell()
        file.seek(0, os.SEEK_END)
        self.stop = file.tell()
        self.input = InputFile(file)
        self.closer: object = None
        """It closes a file that has to stay open for as long as this source is in use."""
        self.verified: set[Region] = set()
        """Deferred regions whose CRC has been found right, so that a part can be read alone."""
        self._queue: list[tuple[Region, Storage]] = []
        self._mapping: MappedFile | None = None
        self._mapped: set[Region] = set()
        self._mapping_lock = threading.RLock()

    def read(self, offset: int, nbytes: int) -> bytearray:
        self.check(offset, nbytes)
        data = bytearray(nbytes)
        self.file.seek(offset)
        fill(memoryview(data), self.file)
        return data

    def storage(self, region: Region) -> Storage:
        """A storage for a region. If that is to be read, it has no values until `finish_reads`."""
        is_stored = region.deflated_bytes is None
        self.check(region.offset, region.file_bytes)
        if self.access == "skip":
            return UNREAD
        if self.access == "defer":
            return DeferredStorage(self, region, 0, SCALAR)
        if self.access == "map" and is_stored and region.nbytes:
            return self.map(region)
        storage = HOST.allocate(region.nbytes)
        self._queue.append((region, storage))
        return storage

    def finish_reads(self) -> None:
        """Fill the storages handed out so far. They wait so that threads can share small ones."""
        if self._queue:
            read_regions(self.input, self._queue)
            self._queue = []

    def map(self, region: Region) -> Storage:
        """A private view of a region. A second view of one needs a new mapping, to stay apart."""
        with self._mapping_lock:
            if self._mapping is None or region in self._mapped:
                with self.input.lend_descriptor() as descriptor:
                    self._mapping = MappedFile(descriptor, self.stop)
                self._mapped.clear()
            self._mapped.add(region)
            return self._mapping.storage(region.offset, region.nbytes)

    def check(self, offset: int, nbytes: int) -> None:
        if offset < self.start or offset + nbytes > self.stop:
            raise BadFile(
                f"it is truncated or damaged: it refers to bytes {offset} to {offset + nbytes}, "
                f"and ends at {self.stop}; fetch it again"
            )


def is_path(f: object) -> TypeGuard[str | bytes | os.PathLike[str]]:
    return isinstance(f, str | bytes | os.PathLike)


@contextmanager
def opened(op: str, f: Any, access: Access) -> Iterator[Source]:
    """Open a path or adopt a file object. A `BadFile` inside gains the operation and the name."""
    with open_source(op, f, access) as source, name_errors(op, source):
        yield source


@contextmanager
def name_errors(op: str, source: Source) -> Iterator[None]:
    """Put the operation and the file's name before the message of a `BadFile`."""
    try:
        yield
    except BadFile as error:
        raise BadFile(f"{op}(): cannot load {source.name}: {error}") from None


@contextmanager
def open_source(op: str, f: Any, access: Access) -> Iterator[Source]:
    """A path is closed after the block, or if its reads are deferred, when its source is freed."""
    if not is_path(f):
        yield _adopt(op, f, access)
        return
    file = open(f, "rb")  # noqa: SIM115 (it may have to outlive this block)
    stays_open = False
    try:
        source = _make_source(op, file, access, repr(os.fsdecode(f)))
        yield source
        if access == "defer":
            source.closer = call_when_freed(file.close)
            stays_open = True
    finally:
        if not stays_open:
            file.close()


def _adopt(op: str, file: Any, access: Access) -> Source:
    if not hasattr(file, "read") or not isinstance(file.read(0), bytes):
        raise TypeError(f"{op}(): expected a path or a binary file, got {type(file).__name__}")
    if access == "map":
        raise ValueError(f"{op}(): only a path can be mapped, got {type(file).__name__}")
    if access == "defer" and type(file) is io.BytesIO:
        # Nothing would show that it was rewritten. The bytes are shared, and copied only then.
        snapshot = io.BytesIO(file.getvalue())
        snapshot.seek(file.tell())
        file = snapshot
    return _make_source(op, file, access, "the file")


def _make_source(op: str, file: Any, access: Access, name: str) -> Source:
    if not hasattr(file, "seek") or (hasattr(file, "seekable") and not file.seekable()):
        raise ValueError(f"{op}(): cannot seek in {name}; read it into an io.BytesIO first")
    source = Source(file, access, name)
    if access == "defer":
        source.input.watch()
    return source
