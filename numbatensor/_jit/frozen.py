"""A package that `numbatensor freeze` wrote. It has a library of kernels, and no compiler."""

import ctypes
import os
import platform
import sys
from functools import cache
from itertools import chain
from types import FrameType
from typing import Any, NamedTuple

from .._core import callers
from .._core.dtypes import BY_NAME
from . import levels, precompiled

MANIFEST, SOURCES = "frozen.json", "sources.json"
IS_FROZEN = os.path.exists(os.path.join(precompiled.ROOT, MANIFEST))


class Source(NamedTuple):
    """What asks for a built-in kernel: any of some ops, by the names that `--ops` takes."""

    ops: list[str]
    """None are listed if every op may."""
    dtypes: list[list[str]]
    """On the dtypes of any of these lists. Only a cast has two in one."""

    def is_in(self, ops: set[str], dtypes: set[str]) -> bool:
        return (not self.ops or not ops.isdisjoint(self.ops)) and any(
            map(dtypes.issuperset, self.dtypes)
        )


class Manifest(NamedTuple):
    system: str
    levels: list[str]
    ops: list[str] | None
    """Those of `--ops`, if it was given."""
    dtypes: list[str]
    categories: dict[str, int]
    """Of what users' ops return, by the names of their entries in a cache."""


def system() -> str:
    """Python's version counts, since a user's op is known by its bytecode."""
    major, minor = sys.version_info[:2]
    return f"Python {major}.{minor} on {sys.platform} {platform.machine()}"


def _read(name: str) -> Any:
    import json

    with open(os.path.join(precompiled.ROOT, name), "rb") as file:
        return json.load(file)


@cache
def manifest() -> Manifest:
    return Manifest(**_read(MANIFEST))


def sources() -> dict[str, Source]:
    """For each built-in kernel, whether it was frozen or not."""
    return {symbol: Source(*source) for symbol, source in _read(SOURCES).items()}


@cache
def _library() -> ctypes.CDLL:
    made = manifest()
    if made.system != system():
        raise RuntimeError(
            f"this numbatensor was frozen for {made.system}, and this is {system()}: "
            "run `numbatensor freeze` again with this Python, on such a system"
        )
    for level in levels.permitted():
        if level in made.levels:
            try:
                return ctypes.CDLL(os.path.join(precompiled.ROOT, precompiled.library_name(level)))
            except OSError as error:
                raise RuntimeError(
                    f"the kernels of this frozen numbatensor do not load ({error}): "
                    "run `numbatensor freeze` again, on a system with this C library"
                ) from None
    best = levels.permitted()[0]
    held = "" if best == levels.runnable()[-1] else " by a variable such as NUMBA_CPU_NAME"
    raise RuntimeError(
        f"this numbatensor was frozen for CPUs of level {' or '.join(made.levels)}, and this one "
        f"is {best}{held}: run `numbatensor freeze` again with `--cpu {best}`"
    )


def has(symbol: str) -> bool:
    return precompiled.exported(_library(), symbol) is not None


def address(symbol: str) -> int:
    if found := precompiled.exported(_library(), symbol):
        return found
    entry = callers.entry()[0]
    op = entry.f_code.co_name.strip("_")
    named = [part for part in symbol.split(".") if part in BY_NAME]
    if (source := sources().get(symbol)) is None:
        raise lacks(op, "".join(named[-1:]))
    # The advice is the last selection, widened to take in this kernel.
    made = manifest()
    dtypes = min(source.dtypes, key=lambda each: len({*each} - {*made.dtypes}))
    flags = f"--dtypes {_joined(made.dtypes, dtypes)}"
    if made.ops is not None:
        flags = f"--ops {_joined(made.ops, [op] if _is_op(entry) else source.ops[:1])} {flags}"
    raise lacks(op, " and ".join(dtypes) if named else _by_width(source), flags)


def _is_op(frame: FrameType) -> bool:
    """Whether a frame is that of a function or a method of Tensor, whose name `--ops` takes."""
    in_ops = frame.f_globals["__name__"].startswith(("numbatensor._generated", "numbatensor._ops"))
    return in_ops and "." not in frame.f_code.co_qualname.removeprefix("Tensor.")


def _by_width(source: Source) -> str:
    """A kernel that only moves elements serves several dtypes."""
    return " or ".join(dict.fromkeys(chain.from_iterable(source.dtypes)))


def _joined(*names: list[str]) -> str:
    return ",".join(dict.fromkeys(chain(*names)))


def lacks(op: str, dtypes: str, flags: str = "--run script.py") -> RuntimeError:
    return RuntimeError(
        f"{op}(): this frozen numbatensor has no kernel for it on {dtypes or 'these tensors'}; "
        f"run `numbatensor freeze` again, adding `{flags}`"
    )
