"""Open a path for saving, so that a save that fails or is killed loses and leaves nothing."""

import ctypes
import errno
import io
import os
import re
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import IO, Any

from .mapping import is_mapped

_OWN_DESCRIPTORS = "/proc/self/fd"
_NAMED = os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_STRETCH_BYTES = 4 << 20


class _Draft(io.FileIO):
    """It is going to be synced, so the disk takes each stretch while the next is being written."""

    _held = 0

    def write(self, data: Any, /) -> int:
        count = super().write(memoryview(data)[:_STRETCH_BYTES])
        self._held += count
        if self._held >= _STRETCH_BYTES and sys.platform == "linux":
            self._held, whole, start_writing = 0, ctypes.c_int64(0), 2
            # An error would show in the sync.
            _libc().sync_file_range(self.fileno(), whole, whole, start_writing)
        return count


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)


def reserve(file: IO[bytes], nbytes: int) -> None:
    """Writing is a quarter faster into blocks that were allocated at once. It is only a hint."""
    if sys.platform == "linux":
        keep_size = 1
        _libc().fallocate(file.fileno(), keep_size, ctypes.c_int64(0), ctypes.c_int64(nbytes))


@contextmanager
def opened(path: str, durable: bool) -> Iterator[IO[bytes]]:
    """A file with contents is replaced. Anything else is written in place: it may be held open.

    A replacement is always synced first, and a new file if it is to be `durable`.
    """
    try:
        old = os.stat(path)
    except FileNotFoundError:
        old = None
    has_contents = old is not None and stat.S_ISREG(old.st_mode) and old.st_size > 0
    if old is None or (has_contents and not _is_descriptor(path)):
        writing = _replacing(path, old, durable or old is not None)
    elif has_contents:
        writing = _rewrite_in_place(path, old)
    else:
        writing = _overwriting(path)
    try:
        with writing as file:
            yield file
    except OSError as error:
        if not error.errno:
            raise
        raise OSError(error.errno, error.strerror, path) from None


def _is_descriptor(path: str) -> bool:
    """As `/dev/fd/3` is, and a link to one, such as `/dev/stdout`."""
    folder = os.path.realpath(os.path.dirname(path))
    if re.fullmatch("/dev/fd|/proc/.+/fd", folder):
        return True
    return os.path.islink(path) and _is_descriptor(os.path.join(folder, os.readlink(path)))


def _refuse_if_mapped(file: os.stat_result) -> None:
    if is_mapped(file):
        raise OSError(errno.EBUSY, "tensors are mapped from this file; clone and drop them first")


@contextmanager
def _rewrite_in_place(path: str, old: os.stat_result) -> Iterator[IO[bytes]]:
    """A file behind a descriptor cannot be replaced, so its draft goes after its old contents.

    Only a complete draft is moved to the start, which needs no more room on the disk.
    """
    _refuse_if_mapped(old)  # those tensors would change, or kill the process when they are read
    with open(path, "r+b", buffering=0) as file:
        draft_start = file.seek(0, os.SEEK_END)
        try:
            yield file
        except BaseException:
            file.truncate(draft_start)
            raise
        _move_to_start(file.fileno(), draft_start)


def _move_to_start(descriptor: int, start: int) -> None:
    """Drop the bytes before an offset."""
    moved = 0
    while stretch := os.pread(descriptor, _STRETCH_BYTES, start + moved):
        moved += os.pwrite(descriptor, stretch, moved)
    os.ftruncate(descriptor, moved)
    os.lseek(descriptor, moved, os.SEEK_SET)  # on macOS, the holder shares this position


@contextmanager
def _overwriting(path: str) -> Iterator[IO[bytes]]:
    """An empty file, a pipe or a device, which has nothing to lose."""
    file = open(path, "wb")  # noqa: SIM115 (a file that will not open must be left as it is)
    try:
        with file:
            yield file
    except BaseException:
        with suppress(OSError):  # a pipe or a device
            os.truncate(path, 0)
        raise


@contextmanager
def _replacing(path: str, old: os.stat_result | None, syncs: bool) -> Iterator[IO[bytes]]:
    """A new file that is renamed over the old one, so that mappings of the old one stay valid."""
    if old and not os.access(path, os.W_OK):  # a rename would not ask
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    if old and sys.platform == "win32":
        _refuse_if_mapped(old)  # as Windows would, but only at the end and with no reason
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    draft = os.path.join(folder, f".numbatensor-{os.urandom(8).hex()}.tmp")
    try:
        unnamed = _unnamed_file(folder, old, syncs)
        with unnamed or _new_file(draft, _NAMED, old, syncs) as file:
            yield file
            if syncs:
                _sync(file)
            if unnamed:
                _give_name(unnamed, draft, old)
        os.replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise


def _sync(file: IO[bytes]) -> None:
    """Without this, a power cut could keep the rename and lose the contents."""
    file.flush()
    try:
        os.fsync(file.fileno())
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP):  # it cannot sync at all
            raise


def _new_file(path: str, flags: int, old: os.stat_result | None, syncs: bool = True) -> IO[bytes]:
    descriptor = os.open(path, os.O_RDWR | flags, 0o600 if old else 0o666)
    if old:
        _inherit_access(descriptor, old)
    return io.BufferedRandom((_Draft if syncs else io.FileIO)(descriptor, "r+"))


def _unnamed_file(folder: str, old: os.stat_result | None, syncs: bool) -> IO[bytes] | None:
    """A file that vanishes with this process unless it is linked, if the file system has those."""
    if hasattr(os, "O_TMPFILE") and os.path.isdir(_OWN_DESCRIPTORS):
        with suppress(OSError):
            return _new_file(folder, os.O_TMPFILE, old, syncs)
    return None


def _give_name(file: IO[bytes], path: str, old: os.stat_result | None) -> None:
    try:
        # Older Pythons follow the link only when given some `src_dir_fd`.
        os.link(f"{_OWN_DESCRIPTORS}/{file.fileno()}", path, src_dir_fd=file.fileno())
    except OSError:  # a sandbox may forbid hard links
        file.seek(0)
        with _new_file(path, _NAMED, old) as copy:
            shutil.copyfileobj(file, copy)
            _sync(copy)


def _inherit_access(descriptor: int, old: os.stat_result) -> None:
    """As far as this user and this file system allow. On Windows, the folder decides."""
    if sys.platform != "win32":
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.fchown(descriptor, owner, group)
        with suppress(OSError):
            os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
