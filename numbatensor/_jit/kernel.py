"""The name of one compiled kernel."""

import zlib
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from .._core import native
from .._scalar.op import OPS
from . import guard, sources  # noqa: F401 (`sources` notes the files as they are at import)

_LONGEST = 160
_UNTELLING = "_backends", "kernels"


class Kernel(NamedTuple):
    """A registered function, by its module and name, with its compile-time constants.

    A function that is not jitted is a builder: it takes the constants and returns a jitted one.
    """

    module: str
    function: str
    constants: tuple[int | str, ...] = ()

    @property
    def symbol(self) -> str:
        place = [part.lstrip("_") for part in self.module.split(".")[1:] if part not in _UNTELLING]
        name = ".".join(map(str, ("kernel", *place, self.function, *self.constants)))
        if len(name) > _LONGEST:  # it also names a file
            return f"{name[: _LONGEST - 9]}.{zlib.crc32(name.encode()):08x}"
        return name

    @property
    def is_built_in(self) -> bool:
        """If not, it is for a chain or a user's op, which only this process knows."""
        return all(OPS[each].built_in for each in self.constants if each in OPS)

    @property
    def cacheable(self) -> bool:
        return all(OPS[each].cacheable for each in self.constants if each in OPS)

    @property
    @cache  # noqa: B019 (code is never unloaded)
    def address(self) -> int:
        """Of its machine code for the CPU."""
        with guard.undisturbed():
            from . import loader

            return loader.address(self)

    @cache  # noqa: B019
    def builtin(self, first: object = None) -> Callable[..., Any]:
        """A kernel of CPython's fast calling convention, `(first, args, nargs)`, as a function."""
        return native.builtin(self.function.encode(), self.address, native.FAST_CALL, first)


def in_package(package: str) -> Callable[..., Kernel]:
    """`kernel(module, function, *constants)`, which names a kernel without importing it."""
    return lambda module, function, *constants: Kernel(f"{package}.{module}", function, constants)
