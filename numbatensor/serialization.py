"""Let `load` rebuild classes. The program chooses which, and a file never does."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any

from . import _missing
from ._serialization import chosen, loading, source, torchscript
from ._serialization.api import FileLike, load, save
from ._serialization.limits import BadFile
from ._serialization.rebuilding import Rebuilder
from ._serialization.request import Request

__all__ = [
    "add_safe_globals", "clear_safe_globals", "get_safe_globals",
    "get_unsafe_globals_in_checkpoint", "load", "safe_globals", "save",
]  # fmt: skip


def add_safe_globals(safe_globals: Iterable[Any]) -> None:
    """Allow classes and functions in every later `load`. A file can call them with any arguments.

    A pair, `(object, "dotted.name")`, allows an object under another name than its own.
    """
    chosen.lasting.update(dict.fromkeys(chosen.checked("add_safe_globals", safe_globals)))


@contextlib.contextmanager
def safe_globals(safe_globals: Iterable[Any]) -> Iterator[None]:
    """`add_safe_globals` for a `with` block, in all threads."""
    token = object()
    try:
        chosen.in_blocks[token] = chosen.checked("safe_globals", safe_globals)
        yield
    finally:
        chosen.in_blocks.pop(token, None)


def get_safe_globals() -> list[Any]:
    """What the program has allowed."""
    return chosen.entries()


def clear_safe_globals() -> None:
    """Forget what the program has allowed."""
    chosen.lasting.clear()
    chosen.in_blocks.clear()


def get_unsafe_globals_in_checkpoint(f: FileLike) -> list[str]:
    """The names in a zip checkpoint that `load` would refuse. Nothing is imported or called."""
    foreign: set[str] = set()
    with source.opened("get_unsafe_globals_in_checkpoint", f, "skip") as file:
        if loading.format_of(file) == "zip":
            loading.read(file, Request(foreign=foreign, rebuilder=Rebuilder(chosen.by_name())))
            if torchscript.NAME not in foreign:
                return sorted(foreign)
        raise BadFile("it is not a zip checkpoint from save(); use `numbatensor inspect`")


if not _missing.TYPE_CHECKING:
    __getattr__ = _missing.in_module(__name__)
