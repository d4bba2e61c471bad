"""Read an open file by offset, from several threads, and notice if it is written to meanwhile."""

import io
import os
import stat
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from .limits import BadFile

_COPY_BYTES = 1 << 20
_CLOCK_TICK_NS = 16_000_000
"""A file's times may come from a clock that advances only this often, as Windows's does."""


class InputFile:
    """A seekable binary file. It is the caller's to close."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._lock = threading.RLock()
        # Other file objects may have a descriptor whose bytes are not theirs, as gzip's do.
        raw = file.raw if type(file) in (io.BufferedReader, io.BufferedRandom) else file  # type: ignore[attr-defined]
        self._status = os.fstat(raw.fileno()) if type(raw) is io.FileIO else None
        self.is_concurrent = self._status is not None and hasattr(os, "preadv")
        """Whether several threads can read at once."""

    def read_into(self, targets: list[memoryview], offset: int) -> None:
        """Fill each buffer in turn, with the bytes from an offset on."""
        if not self.is_concurrent:
            with self._lock:
                self._file.seek(offset)
                for target in targets:
                    fill(target, self._file)
            return
        missing = sum(map(len, targets))
        while missing:
            count = os.preadv(self._file.fileno(), targets, offset)
            if not count:
                raise _truncation_error(missing)
            missing -= count
            offset += count
            if missing:
                targets = _skip_bytes(targets, count)

    @contextmanager
    def lend_descriptor(self) -> Iterator[int]:
        """The file's descriptor, whose position is put back afterwards.

        On Windows, mapping a file rewinds it, and a buffered reader would not notice.
        """
        with self._lock:
            descriptor = self._file.fileno()
            position = os.lseek(descriptor, 0, os.SEEK_CUR)
            try:
                yield descriptor
            finally:
                os.lseek(descriptor, position, os.SEEK_SET)

    def check_unchanged(self) -> None:
        """Raise if the file has been written to since it was opened.

        Another file that is renamed over it does no harm, since the open one keeps its contents.
        """
        if self._status is not None and self._has_changed(self._status):
            raise BadFile("it was truncated or rewritten while it was open; open it again")

    def watch(self) -> None:
        """Prepare to notice every later write, for a file that is going to stay open."""
        if self._status is None:
            with suppress(AttributeError, OSError):  # a file object need not have a descriptor
                self._status = os.fstat(self._file.fileno())
        # A write in the same tick as the last one would leave no trace, so let that tick pass.
        if self._status is not None:
            age = time.time_ns() - max(self._status.st_mtime_ns, self._status.st_ctime_ns)
            if 0 <= age < _CLOCK_TICK_NS:
                time.sleep((_CLOCK_TICK_NS - age) / 1e9)

    def _has_changed(self, before: os.stat_result) -> bool:
        now = os.fstat(self._file.fileno())
        if not stat.S_ISREG(now.st_mode):
            return False
        if (now.st_size, now.st_mtime_ns) != (before.st_size, before.st_mtime_ns):
            return True
        # `cp -p` can put the modification time back, but not the time of the last status change.
        # That also advances for harmless reasons: new links or permissions, or a move.
        if now.st_ctime_ns == before.st_ctime_ns:
            return False
        return _links_and_access(now) == _links_and_access(before) and not self._has_moved(now)

    def _has_moved(self, status: os.stat_result) -> bool:
        with suppress(AttributeError, OSError):
            return not os.path.samestat(status, os.stat(self._file.name))
        return True


def fill(target: memoryview, stream: Any) -> None:
    """Fill a buffer from where a stream stands."""
    while target:
        try:
            count = stream.readinto(target)
        except (AttributeError, NotImplementedError):  # a file object need only have `read`
            data = stream.read(min(len(target), _COPY_BYTES))
            count = len(data)
            target[:count] = data
        if not count:
            raise _truncation_error(len(target))
        target = target[count:]


def _links_and_access(status: os.stat_result) -> tuple[int, ...]:
    return status.st_nlink, status.st_mode, status.st_uid, status.st_gid


def _skip_bytes(targets: list[memoryview], count: int) -> list[memoryview]:
    """What is left to fill after a read that stopped short."""
    index = 0
    while count >= len(targets[index]):
        count -= len(targets[index])
        index += 1
    return [targets[index][count:], *targets[index + 1 :]]


def _truncation_error(missing: int) -> BadFile:
    return BadFile(f"it is truncated: {missing} more bytes were due; fetch it again")
