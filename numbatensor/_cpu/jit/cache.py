"""Object code on disk, one file for each kernel.

The folder's name is a hash of all that the code depends on, so an entry is never stale. A file
appears by an atomic rename and carries a checksum, so it is never half there. Every failure is a
miss. Numba's own cache has none of these properties, and loading from it needs Numba.
"""

import hashlib
import importlib.util
import os
import platform
import stat
import sys
import tempfile
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path

import llvmlite

from . import target

_PACKAGE = Path(__file__).parents[2]
_SOURCES = ("_core", "_plan", "_cpu")
_SETTINGS = ("NUMBA_OPT", "NUMBA_LOOP_VECTORIZE", "NUMBA_SLP_VECTORIZE", "NUMBA_ENABLE_AVX")
_DIGEST_BYTES = 32


def root() -> Path:
    """`NUMBATENSOR_CACHE_DIR`, or the platform's place for a user's caches."""
    if chosen := os.environ.get("NUMBATENSOR_CACHE_DIR"):
        return Path(chosen).expanduser().absolute()
    home = Path(os.path.expanduser("~"))
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or home / "AppData/Local") / "numbatensor"
    if sys.platform == "darwin":
        return home / "Library/Caches/numbatensor"
    return Path(os.environ.get("XDG_CACHE_HOME") or home / ".cache") / "numbatensor"


@cache
def fingerprint() -> str:
    """A hash of the kernels' sources, the compilers' versions and settings, and the CPU."""
    files = [path for part in _SOURCES for path in sorted((_PACKAGE / part).rglob("*.py"))]
    if (numba := importlib.util.find_spec("numba")) and numba.origin:
        files += Path(numba.origin).parent.glob("_version.py")  # cheaper than an import
    settings = [os.environ.get(name) for name in _SETTINGS]
    facts = sys.platform, platform.machine(), llvmlite.__version__, target.cpu(), settings
    digest = hashlib.sha256(repr(facts).encode())
    for path in files:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:24]


def folder() -> Path:
    return root() / f"kernels-{fingerprint()}"


def _checksum(name: str, code: bytes) -> bytes:
    return hashlib.sha256(f"{fingerprint()}/{name}".encode() + code).digest()


def _check_private(status: os.stat_result, path: Path) -> None:
    """The files are run as code, so only this user and root may be able to write them."""
    if sys.platform != "win32" and (
        status.st_uid not in (0, os.geteuid()) or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    ):
        raise PermissionError(f"other users can write to {path}")


def read(name: str) -> bytes | None:
    try:
        for directory in (root(), folder()):
            _check_private(directory.stat(), directory)
        with open(path := folder() / f"{name}.o", "rb") as file:
            _check_private(os.fstat(file.fileno()), path)
            checksum, code = file.read(_DIGEST_BYTES), file.read()
    except OSError:
        return None
    return code if checksum == _checksum(name, code) else None


_warned = False


def write(name: str, code: bytes) -> None:
    global _warned
    try:
        for directory in (root(), folder()):
            directory.mkdir(0o755, parents=True, exist_ok=True)
            _check_private(directory.stat(), directory)
        _replace(folder() / f"{name}.o", _checksum(name, code) + code)
    except OSError as error:
        if not _warned:
            _warned = True
            warnings.warn(
                f"numbatensor cannot cache its kernels ({error}), so each process compiles them "
                "again; set NUMBATENSOR_CACHE_DIR to a folder that only you can write",
                RuntimeWarning,
                stacklevel=1,
            )


def _replace(path: Path, contents: bytes) -> None:
    handle, temporary = tempfile.mkstemp(".tmp", dir=path.parent)
    try:
        with open(handle, "wb") as file:
            file.write(contents)
        os.chmod(temporary, 0o644)  # an image is often built as root and run as someone else
        os.replace(temporary, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise
