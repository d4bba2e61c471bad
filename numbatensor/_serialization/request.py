"""What the caller of a reader asks for."""

from collections.abc import Callable
from typing import NamedTuple

from .._tensor.tensor import Tensor
from .limits import BadFile

Place = Callable[[Tensor, str], Tensor]
"""Given a storage as a flat host tensor, and the device it was saved from, the one to use."""


def on_host(tensor: Tensor, location: str) -> Tensor:
    return tensor


class Request(NamedTuple):
    place: Place = on_host
    encoding: str = "utf-8"
    """That of Python 2's strings."""
    foreign: set[str] | None = None
    """It gathers the names of what is left inert. If it is None, all such things are refused."""

    def admit(self, name: str, cause: str) -> None:
        """Let something foreign in, or refuse the file."""
        if self.foreign is None:
            raise BadFile(
                f"{cause}. numbatensor.load(..., weights_only=False) leaves that as an inert "
                "object and loads the rest, and still runs no code"
            )
        self.foreign.add(name)
