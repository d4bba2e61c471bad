"""What pooling and resizing share: along each axis, an output reads a few inputs, its *taps*."""

from typing import NamedTuple, Protocol

from .._core.arguments import Array
from .._core.dtypes import dtype


class Taps(NamedTuple):
    """The taps of every output along one axis. Each array has an entry for each output."""

    first: Array
    """The index of the first tap, which lies within the input."""
    weights: Array
    """A row for each output, as long as the most taps. A tap whose weight is 0 is left out, so
    that a NaN or an infinity reaches only the outputs that use it."""
    dilation: int = 1
    """The distance from one tap to the next."""
    divisors: Array | None = None
    """What a mean divides by."""


class Axis(Protocol):
    """One spatial dimension of a pooling or a resizing. It can be the key of a cache."""

    @property
    def input_size(self) -> int: ...

    @property
    def output_size(self) -> int: ...

    @property
    def max_taps(self) -> int:
        """A bound on the taps of one output, which is known without listing them."""

    def taps(self, of: dtype) -> Taps:
        """List the taps, for an input of this dtype."""
