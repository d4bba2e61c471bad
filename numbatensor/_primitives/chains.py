"""The loops of a fused chain, taken together."""

from collections.abc import Callable
from typing import NamedTuple

from .._core.arguments import Ints
from .._core.layout import Layout
from .._scalar.op import TypedOp


class Piece(NamedTuple):
    """An op that gives some of a result's elements. No input overlaps the result."""

    typed: TypedOp
    layouts: tuple[Layout, ...]
    """The output's and then each input's, all of one shape."""
    start: int
    """The bytes from the result's address to the output's."""
    reads: tuple[tuple[int, int], ...]
    """For each input, one of the chain's operands and the bytes from that operand's address."""


class Pieces(NamedTuple):
    """The pieces of one result, of which there are several if the chain has a `cat`.

    Each could run as an `Elementwise`. An implementation gives a list of `SharedLoop`s for those
    that it can do better. It takes the backend in place of specs.
    """

    pieces: tuple[Piece, ...]


class SharedLoop(NamedTuple):
    pieces: Ints
    """Their numbers. For each in turn, the launch takes the addresses of its output and inputs."""
    launch: Callable[..., object]
    count: int  # type: ignore[assignment]
    """The launch's first argument."""
