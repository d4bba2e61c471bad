"""The kernels that were compiled when the package was built, and that lie inside it.

They are in a folder that is named after the sources, so after an edit there are none. It has a
shared library for each level, or object files where the build had no linker.
"""

import ctypes
import os
import platform
import sys
from contextlib import suppress
from functools import cache

from . import levels, sources

VARIABLE = "NUMBATENSOR_PRECOMPILED"
ROOT = os.path.join(os.path.dirname(os.path.dirname(__file__)), "_precompiled")


def folder_name() -> str:
    return f"{sys.platform}-{platform.machine()}-{sources.digest()}"


def library_name(level: str) -> str:
    return f"{level}.so"


def object_name(symbol: str, level: str) -> str:
    return f"{symbol}.{level}.o"


@cache
def _folder() -> str:
    """Empty if there is none to look in."""
    if os.environ.get(VARIABLE) != "0" and os.path.isdir(ROOT):
        with suppress(OSError):
            return os.path.join(ROOT, folder_name())
    return ""


@cache
def _library() -> ctypes.CDLL | None:
    for level in levels.usable() if (folder := _folder()) else ():
        with suppress(OSError):  # there is none, or it is for another C library
            return ctypes.CDLL(os.path.join(folder, library_name(level)))
    return None


def exported(library: ctypes.CDLL | None, symbol: str) -> int | None:
    function = getattr(library, symbol, None)
    return None if function is None else ctypes.cast(function, ctypes.c_void_p).value


def address(symbol: str) -> int | None:
    return exported(_library(), symbol)


def object_code(symbol: str) -> bytes | None:
    for level in levels.usable() if (folder := _folder()) else ():
        with (
            suppress(OSError),
            open(os.path.join(folder, object_name(symbol, level)), "rb") as file,
        ):
            return file.read()
    return None


def has(symbol: str) -> bool:
    return bool(address(symbol) or object_code(symbol))
