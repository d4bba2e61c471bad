"""Object code on disk, one file for each kernel and level of CPU.

The folder's name is a hash of all that the code depends on, so an entry is never stale. A file
appears by an atomic rename and carries a checksum, so it is never half there. Every failure is a
miss. Numba's own cache has none of these properties, and loading from it needs Numba.
"""

import hashlib
import importlib.util
import os
import platform
import re
import stat
import sys
import tempfile
import time
import warnings
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from . import journal, sources

_SETTINGS = "NUMBA_LOOP_VECTORIZE", "NUMBA_SLP_VECTORIZE"
_CLAIMS, _LONGEST_WAIT = "claims.lock", 30
_DIGEST_BYTES = 32
_OWN_FOLDER = re.compile(r"kernels-[0-9a-f]{24}")
_OWN_FILE = re.compile(r"kernel\..+\.(o|tmp)")


def root() -> Path:
    """`NUMBATENSOR_CACHE_DIR`, or the platform's place for a user's caches."""
    if chosen := os.environ.get("NUMBATENSOR_CACHE_DIR"):
        return Path(os.path.abspath(os.path.expanduser(chosen)))
    variable, usual = {
        "win32": ("LOCALAPPDATA", "~/AppData/Local"),
        "darwin": ("XDG_CACHE_HOME", "~/Library/Caches"),
    }.get(sys.platform, ("XDG_CACHE_HOME", "~/.cache"))
    return Path(os.environ.get(variable) or os.path.expanduser(usual), "numbatensor")


@cache
def fingerprint() -> str:
    """A hash of the kernels' sources, the compilers' versions and settings, and the system."""
    facts = [sources.digest(), sys.platform, platform.machine(), *map(os.environ.get, _SETTINGS)]
    digest = hashlib.sha256(repr(facts).encode())
    for compiler in map(importlib.util.find_spec, ("numba", "llvmlite")):
        if compiler and compiler.origin:  # reading this is cheaper than an import
            digest.update(Path(compiler.origin).with_name("_version.py").read_bytes())
    return digest.hexdigest()[:24]


def folder() -> Path:
    return root() / f"kernels-{fingerprint()}"


def _path(name: str, level: str) -> Path:
    return folder() / (f"{name}.{level}.o" if level else f"{name}.o")


def _checksum(path: Path, code: bytes) -> bytes:
    return hashlib.sha256(f"{fingerprint()}/{path.name}".encode() + code).digest()


def _check_private(status: os.stat_result, path: Path) -> None:
    """The files are run as code, so only this user and root may be able to write them."""
    if sys.platform != "win32" and (
        status.st_uid not in (0, os.geteuid()) or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    ):
        raise PermissionError(f"other users can write to {path}")


def read(name: str, level: str = "") -> bytes | None:
    """An entry. Only those that hold code for the CPU have a level."""
    try:
        for directory in (root(), folder()):
            _check_private(directory.stat(), directory)
        with open(path := _path(name, level), "rb") as file:
            _check_private(os.fstat(file.fileno()), path)
            checksum, code = file.read(_DIGEST_BYTES), file.read()
    except OSError:
        return None
    return code if checksum == _checksum(path, code) else None


def has(name: str, levels: Iterable[str]) -> bool:
    """Whether there is an entry for every one of these levels."""
    return all(read(name, level) for level in levels)


def _prepare() -> None:
    if not root().is_absolute():
        raise OSError("this user has no home folder")
    for directory in (root(), folder()):
        directory.mkdir(0o755, parents=True, exist_ok=True)
        _check_private(directory.stat(), directory)


def write(name: str, code: bytes, level: str = "") -> None:
    """It raises OSError if the cache cannot be written."""
    sources.check()
    _prepare()
    path = _path(name, level)
    try:
        _replace(path, _checksum(path, code) + code)
    except PermissionError:  # on Windows, also if another process wrote it and is reading it
        if read(name, level) is None:
            raise


_warned = False


def keep(name: str, code: bytes, level: str = "") -> None:
    """`write`, but a failure is only a warning, and only the first."""
    global _warned
    try:
        write(name, code, level)
        journal.note(name, "compiled")
    except OSError as error:
        journal.note(name, "failed")
        if not _warned:
            _warned = True
            warnings.warn(
                f"numbatensor cannot cache its kernels ({error}), so each process compiles them "
                "again; set NUMBATENSOR_CACHE_DIR to a folder that only you can write",
                RuntimeWarning,
                stacklevel=1,
            )


@contextmanager
def claimed(name: str) -> Iterator[None]:
    """Wait while another process compiles this entry, and then make others wait.

    A claim is a lock on one byte of a file, which the system lifts when its process ends in any
    way. It only saves work, so the block runs without one if it must, as when the holder is paused.
    """
    with ExitStack() as held:
        with suppress(OSError):
            _prepare()
            handle = os.open(folder() / _CLAIMS, os.O_RDWR | os.O_CREAT, 0o644)
            held.callback(os.close, handle)
            os.lseek(handle, zlib.crc32(name.encode()) >> 1, os.SEEK_SET)
            deadline = time.monotonic() + _LONGEST_WAIT
            while not _lock_byte(handle) and time.monotonic() < deadline:
                time.sleep(0.02)
        yield


def _lock_byte(handle: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(handle, msvcrt.LK_NBLCK, 1)
        else:
            os.lockf(handle, os.F_TLOCK, 1)
    except (BlockingIOError, PermissionError):
        return False
    return True


def trust_problem() -> str | None:
    """Why the cache will not even be read, if that is so."""
    try:
        _check_private(root().stat(), root())
    except FileNotFoundError:
        return None
    except OSError as error:
        return str(error)
    return None if root().is_dir() else f"{root()} is not a folder"


def write_problem() -> str | None:
    """Why nothing can be written to the cache, if that is so."""
    try:
        _prepare()
        tempfile.TemporaryFile(dir=folder()).close()
    except OSError as error:
        return f"the cache cannot be written ({error})"
    return None


def _replace(path: Path, contents: bytes) -> None:
    handle, temporary = tempfile.mkstemp(".tmp", "kernel.", dir=path.parent)
    try:
        with open(handle, "wb") as file:
            file.write(contents)
        os.chmod(temporary, 0o644)  # an image is often built as root and run as someone else
        os.replace(temporary, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise


def _own_folders() -> list[Path]:
    folders = root().glob("kernels-*")
    return [
        p for p in folders if _OWN_FOLDER.fullmatch(p.name) and p.is_dir() and not p.is_symlink()
    ]


def own_files() -> list[Path]:
    """The entries for every version and CPU, and what killed writers left behind."""
    files = (path for directory in _own_folders() for path in directory.iterdir())
    return [path for path in files if _OWN_FILE.fullmatch(path.name) and path.is_file()]


def clear() -> int:
    """Remove the cache's own files and nothing else, and count them."""
    files = own_files()
    for path in files:
        path.unlink(missing_ok=True)
    for directory in _own_folders():
        with suppress(OSError):  # something else is in it
            (directory / _CLAIMS).unlink(missing_ok=True)
            directory.rmdir()
    return len(files)
