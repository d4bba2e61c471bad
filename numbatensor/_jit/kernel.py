"""The name of one compiled kernel."""

import zlib
from typing import NamedTuple

from .._scalar.op import OPS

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
