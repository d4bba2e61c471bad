"""Object code on disk, one file for each kernel.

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
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path

import llvmlite

from .._version import __version__
from . import sources, target
from .kernel import JOURNAL

_SETTINGS = ("NUMBA_OPT", "NUMBA_LOOP_VECTORIZE", "NUMBA_SLP_VECTORIZE", "NUMBA_ENABLE_AVX")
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
    """A hash of the kernels' sources, the compilers' versions and settings, and the CPU."""
    files = list(map(Path, sources.paths()))
    if (numba := importlib.util.find_spec("numba")) and numba.origin:
        files += Path(numba.origin).parent.glob("_version.py")  # cheaper than an import
    settings = [os.environ.get(name) for name in _SETTINGS]
    facts = __version__, llvmlite.__version__, sys.platform, platform.machine(), target.cpu()
    digest = hashlib.sha256(repr((facts, settings)).encode())
    for path in files:
        digest.update(path.read_bytes())
    _check_sources()
    return digest.hexdigest()[:24]


def _check_sources() -> None:
    if not sources.unchanged():
        raise OSError("numbatensor's files have changed since this process imported it")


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


def _prepare() -> None:
    if not root().is_absolute():
        raise OSError("this user has no home folder")
    for directory in (root(), folder()):
        directory.mkdir(0o755, parents=True, exist_ok=True)
        _check_private(directory.stat(), directory)


def write(name: str, code: bytes) -> None:
    """It raises OSError if the cache cannot be written."""
    _check_sources()
    _prepare()
    try:
        _replace(folder() / f"{name}.o", _checksum(name, code) + code)
    except PermissionError:  # on Windows, also if another process wrote it and is reading it
        if read(name) is None:
            raise


_warned = False


def keep(name: str, code: bytes) -> None:
    """`write`, but a failure is only a warning, and only the first."""
    global _warned
    try:
        write(name, code)
        note(name, "compiled")
    except OSError as error:
        note(name, "failed")
        if not _warned:
            _warned = True
            warnings.warn(
                f"numbatensor cannot cache its kernels ({error}), so each process compiles them "
                "again; set NUMBATENSOR_CACHE_DIR to a folder that only you can write",
                RuntimeWarning,
                stacklevel=1,
            )


def note(name: str, outcome: str) -> None:
    """Tell `warmup --run`, if this process is its script, what became of a kernel."""
    if path := os.environ.get(JOURNAL):
        with suppress(OSError), open(path, "a") as journal:
            journal.write(f"{name} {outcome}\n")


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
            directory.rmdir()
    return len(files)
