"""What the dispatcher asks of a device: memory, and implementations of the primitives."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from .._core.arguments import Ints
from .._core.devices import device
from .._core.layout import Layout
from .._planner import nest
from .._planner.nest import Nest

if TYPE_CHECKING:
    from .registry import Implementations

Array = np.ndarray[Any, Any]

Launch = Callable[..., object]
"""`launch(count, *arguments)` runs what was planned, where the first tensor has `count` elements.

A tensor's argument is the address of its first element, and a number's is its bytes. The result is
false if the kernel met a value that it cannot use, such as an index out of range.
"""
Prepare = Callable[[Nest], Launch]
"""The rest of a plan, once its types are known. Only this part runs for each new shape."""


def skip(count: int, *arguments: Any) -> bool:
    """The launch for an empty result."""
    return True


class Loop(NamedTuple):
    """What implements `Elementwise` or `Copy`: launches for any layouts of an output and inputs."""

    strided: Prepare
    flat: Callable[[Ints], Launch]
    """From each operand's stride, 1 or 0, to a launch for any count."""


class Storage(Protocol):
    """A block of memory that tensors view. It lives as long as they refer to it."""

    @property
    def address(self) -> int: ...
    @property
    def nbytes(self) -> int: ...
    @property
    def writable(self) -> bool: ...


class Backend(Protocol):
    device: device
    implementations: "Implementations"
    inline_bytes: int
    """A result up to this size is an `InlineStorage`, which a launch takes for an address."""
    fuse_from: int
    """`compile` runs an op on fewer elements at once, since recording it would cost more."""

    def allocate(self, nbytes: int) -> Storage:
        """Uninitialised memory."""

    def receive(self, dst: int, source: "Backend", src: int, nbytes: int) -> None:
        """Copy bytes here from another device."""

    def download(self, dst: int, src: int, nbytes: int) -> None:
        """Copy bytes from here to the host."""

    def read(self, address: int, nbytes: int) -> Any:
        """A buffer that starts with the bytes of one element."""

    def write(self, address: int, element: bytes) -> None:
        """Store one element."""


def launch_for(prepare: Prepare, out: Layout, inputs: Sequence[Layout]) -> Launch:
    """The launch for inputs that broadcast to the output."""
    return prepare(nest.merge(out.shape, None, out, *inputs)) if out.numel else skip
