"""The source files that kernels are compiled from."""

import os
import re
import zlib
from functools import cache

from .._version import __version__

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_LAYERS = "_core", "_scalar", "_jit", "_planner", "_primitives", "_backends"
_FOLDERS = *_LAYERS, "_dispatch/native", "_dispatch/traces"
_OPS = os.path.join(_PACKAGE, "_ops")
"""Kernels are made only of the scalar functions here, which are in the files that declare rows."""
_PROSE = rb'''(?s)""".*?"""|("[^"\s]*")|"[^"\n]*",?|#[^\n]*'''
"""Docstrings, comments and strings of several words. The group keeps a string of one word."""


def _listing() -> list[tuple[str, int, int]]:
    if not os.path.isdir(_PACKAGE):  # it is zipped
        return []
    found, folders = [], [os.path.join(_PACKAGE, each) for each in _FOLDERS] + [_OPS]
    for folder in folders:
        for entry in os.scandir(folder):  # a folder that has moved raises
            if entry.name.endswith(".py"):
                found.append((entry.path, entry.stat().st_mtime_ns, entry.stat().st_size))
            elif entry.is_dir() and entry.name != "__pycache__":
                folders.append(entry.path)
    return sorted(found)


_AT_IMPORT = _listing()


def _code_of_rows(text: bytes) -> bytes:
    """What a kernel can depend on in a file of `_ops`: its code, if it declares a row."""
    if b"Op(" not in text:
        return b""
    lines = re.sub(_PROSE, rb"\1", text).splitlines()
    return b"\n".join(filter(None, map(bytes.rstrip, lines)))


@cache
def digest() -> str:
    """A checksum of their contents. It raises OSError if they are not those that were imported."""
    parts = [__version__.encode()]
    for path, _, _ in _AT_IMPORT:
        with open(path, "rb", buffering=0) as file:
            text = file.read()
        parts.append(_code_of_rows(text) if path.startswith(_OPS) else text)
    check()
    whole = b"".join(parts)
    return f"{zlib.crc32(whole):08x}{zlib.adler32(whole):08x}"  # hashlib is slow to import


def check() -> None:
    """Raise OSError once the package has been edited or upgraded under this running process."""
    if _listing() != _AT_IMPORT:
        raise OSError("numbatensor's files have changed since this process imported it")
