"""A file that is being written, and the bytes of a tensor to put in it."""

import errno
import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from .._tensor.tensor import Tensor
from .destination import opened, reserve
from .raw import host_bytes

PIECE_BYTES = 16 << 20

Write = Callable[[bytes | memoryview], None]


def pieces(tensor: Tensor) -> Iterator[memoryview]:
    """The elements in row-major order. Only a piece at a time is gathered or downloaded."""
    if not tensor.nbytes:  # its address can be any number
        return
    if tensor.nbytes <= PIECE_BYTES:
        dense = tensor.contiguous().cpu()
        yield host_bytes(dense._address, dense.nbytes, dense._storage)
        return
    rows = len(tensor)
    step = PIECE_BYTES // (tensor.nbytes // rows)
    for row in range(0, rows, step or 1):
        part = tensor.narrow(0, row, min(step, rows - row)) if step else tensor.select(0, row)
        yield from pieces(part)


@contextmanager
def created(op: str, f: Any, durable: bool = False, nbytes: int = 0) -> Iterator[Write]:
    """Write to a file object, or to a path that changes only once all is written."""
    if isinstance(f, str | bytes | os.PathLike):
        with opened(os.fsdecode(f), durable) as file:
            reserve(file, nbytes)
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
        if count is None and isinstance(file, io.RawIOBase):  # which means that it took nothing
            raise BlockingIOError(errno.EAGAIN, "the stream is full; save to one that blocks")
        data = b"" if count is None else data[count:]
