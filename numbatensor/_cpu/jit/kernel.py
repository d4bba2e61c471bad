"""The name of one compiled kernel."""

from typing import NamedTuple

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
    def symbol(self) -> str:
        return ".".join(map(str, ("kernel", self.function, *self.constants)))
