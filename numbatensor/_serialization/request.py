"""What the caller of a reader asks for."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from .._tensor.tensor import Tensor
from .limits import BadFile

if TYPE_CHECKING:
    from .rebuilding import Rebuilder

Move = Callable[[Tensor], Tensor]
"""Given a storage as a flat host tensor, the one to use in its place."""
Place = Callable[[str], Move | None]
"""How to move a storage that was saved from a device; None if it stays as it is."""


def on_host(location: str) -> None:
    """Leave every storage where it was read."""


class Request(NamedTuple):
    place: Place = on_host
    encoding: str = "utf-8"
    """That of Python 2's strings."""
    foreign: set[str] | None = None
    """It gathers the names of what is left inert. If it is None, all such things are refused."""
    rebuilder: "Rebuilder | None" = None
    """It is told of the records whose classes the program has allowed."""

    def admit(self, name: str, cause: str) -> None:
        """Let something foreign in, or refuse the file."""
        if self.foreign is None:
            raise BadFile(
                f"{cause}. numbatensor.load(..., weights_only=False) leaves that as an inert "
                "object and loads the rest, and still runs no code; serialization.add_safe_globals "
                "allows a class that you trust"
            )
        self.foreign.add(name)
