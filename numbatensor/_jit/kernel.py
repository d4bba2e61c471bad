"""The name of one compiled kernel."""

import zlib
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from .._core import native
from .._scalar.op import OPS
from . import guard, sources  # noqa: F401 (`sources` notes the files as they are at import)

_LONGEST = 160


class Kernel(NamedTuple):
    """A registered function, by its module and name, with its compile-time constants.

    A function that is not jitted is a builder: it takes the constants and returns a jitted one.
    """

    module: str
    function: str
    constants: tuple[int | str, ...] = ()

    @property
    def symbol(self) -> str:
        """Its name in the cache and in a library, as in `kernel.cpu.gemv.dot.float32`."""
        _, layer, *rest = self.module.split(".")
        place = rest[0] if layer == "_backends" else layer.lstrip("_")
        name = ".".join(map(str, ("kernel", place, rest[-1], self.function, *self.constants)))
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
        """Where its machine code for the CPU is. Asking loads or compiles that."""
        with guard.undisturbed():
            from . import loader

            return loader.address(self)

    @cache  # noqa: B019
    def builtin(self, first: object = None) -> Callable[..., Any]:
        """A kernel of CPython's fast calling convention, `(first, args, nargs)`, as a function."""
        return native.builtin(self.function.encode(), self.address, native.FAST_CALL, first)


def in_package(package: str) -> Callable[..., Kernel]:
    """`kernel(module, function, *constants)`, which names a kernel without importing it."""

    @cache
    def kernel(module: str, function: str, *constants: int | str) -> Kernel:
        return Kernel(f"{package}.{module}", function, constants)

    return kernel
