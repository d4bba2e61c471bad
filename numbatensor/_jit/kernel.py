"""The name of one compiled kernel."""

import zlib
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from .._core import native
from .._scalar.op import OPS
from . import guard, sources  # noqa: F401 (`sources` notes the files as they are at import)

_LONGEST = 160

JOURNAL = "_NUMBATENSOR_JOURNAL"
"""`warmup --run` names a file in this variable, where each process lists the kernels it loads."""


class Kernel(NamedTuple):
    """A function in `kernels/`, with the values of its compile-time constants.

    A function that is not jitted is a builder: it takes the constants and returns a jitted one.
    """

    module: str
    function: str
    constants: tuple[int | str, ...] = ()

    @property
    def path(self) -> str:
        """Of its module, within the package."""
        return self.module if "." in self.module else f"_backends.cpu.kernels.{self.module}"

    @property
    def symbol(self) -> str:
        name = ".".join(map(str, ("kernel", self.function, *self.constants)))
        if len(name) > _LONGEST:  # it also names a file
            return f"{name[: _LONGEST - 9]}.{zlib.crc32(name.encode()):08x}"
        return name

    @property
    def cacheable(self) -> bool:
        return all(OPS[each].cacheable for each in self.constants if each in OPS)


@cache
def address(module: str, function: str, *constants: int | str) -> int:
    """The address of a kernel's machine code."""
    with guard.undisturbed():
        from . import loader  # LLVM takes 0.1 s to import, and views never need it

        return loader.address(Kernel(module, function, constants))


@cache
def builtin(module: str, function: str, first: object = None) -> Callable[..., Any]:
    """A kernel of CPython's fast calling convention, `(first, args, nargs)`, as a function."""
    return native.builtin(function.encode(), address(module, function), native.FAST_CALL, first)
