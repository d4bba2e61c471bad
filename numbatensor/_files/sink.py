"""A file that is being written, and the bytes of a tensor to put in it."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Any

from .._engine.copying import contiguous
from .._ops.conversion import cpu
from .._ops.views import narrow, select
from .._tensor import Tensor
from .raw import host_bytes

PIECE_BYTES = 16 << 20

Write = Callable[[bytes | memoryview], None]


def pieces(tensor: Tensor) -> Iterator[memoryview]:
    """The elements in row-major order. Only a piece at a time is gathered or downloaded."""
    if not tensor.nbytes:  # its address can be any number
        return
    if tensor.nbytes <= PIECE_BYTES:
        dense = cpu(contiguous(tensor))
        yield host_bytes(dense._address, dense.nbytes, dense._storage)
        return
    rows = len(tensor)
    step = PIECE_BYTES // (tensor.nbytes // rows)
    for row in range(0, rows, step or 1):
        part = narrow(tensor, 0, row, min(step, rows - row)) if step else select(tensor, 0, row)
        yield from pieces(part)


@contextmanager
def created(op: str, f: Any) -> Iterator[Write]:
    """Write to a file object, or to a path that changes only once all is written."""
    if isinstance(f, str | bytes | os.PathLike):
        with _replacing(os.fsdecode(f)) as file:
            yield partial(_write_all, file)
    elif hasattr(f, "write"):
        yield partial(_write_all, f)
        if hasattr(f, "flush"):
            f.flush()
    else:
        raise TypeError(f"{op}(): expected a path or a binary file, got {type(f).__name__}")


def _write_all(file: Any, data: bytes | memoryview) -> None:
    while data:
        count = file.write(data)  # an unbuffered file may take only a part
        data = b"" if count is None else data[count:]


@contextmanager
def _replacing(path: str) -> Iterator[IO[bytes]]:
    """A new file that is renamed over the old one, so that mappings of the old one stay valid."""
    try:
        old = os.stat(path)
    except FileNotFoundError:
        old = None
    if old and not stat.S_ISREG(old.st_mode):  # a pipe or a device must not be replaced
        with open(path, "wb") as file:
            yield file
        return
    if old and not os.access(path, os.W_OK):  # a rename would not ask
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)

    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".numbatensor-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if old else 0o666)) as file:
            if old:
                _inherit_access(file.fileno(), old)
            yield file
        os.replace(draft, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(draft)
        if isinstance(error, OSError) and error.errno:
            raise OSError(error.errno, error.strerror, path) from None
        raise


def _inherit_access(descriptor: int, old: os.stat_result) -> None:
    """As far as this user and this file system allow."""
    for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
        with suppress(OSError):
            os.fchown(descriptor, owner, group)
    with suppress(OSError):
        os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
