"""Values that have been asked for and not yet computed. Together they form a graph."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .._core.layout import Layout
from .._kinds import Kind
from .._plan.op import Work
from .._tensor import Tensor


class Window(NamedTuple):
    """A view of the memory that a value would have."""

    value: "Value"
    layout: Layout
    shift: int


Argument = Window | Tensor | bytes
"""Bytes are a number. A tensor is the value's own view, which nothing else can reshape."""


class Value:
    """An elementwise op of its arguments or, if it has no work, their concatenation along `dim`."""

    __slots__ = ("args", "cost", "dim", "kind", "layout", "name", "stored", "work")

    def __init__(
        self,
        name: str,
        work: Work | None,
        args: Sequence[Argument],
        layout: Layout,
        kind: Kind,
        dim: int = 0,
    ) -> None:
        self.name, self.work, self.args, self.dim = name, work, args, dim
        self.layout, self.kind = layout, kind
        self.stored: Tensor | None = None
        self.cost = _LONG if work and work.op.is_long else 1
        """Roughly its share of the time to compile."""

    def chain(self) -> list["Value"]:
        """This value and those that it waits for, each once, nearest first."""
        found = [self]
        for value in found:
            for arg in value.args:
                if isinstance(arg, Window) and arg.value.stored is None and arg.value not in found:
                    found.append(arg.value)
        return found

    def reads(self) -> Iterator[Tensor]:
        """The memory that the chain will read."""
        for value in self.chain():
            for arg in value.args:
                source = arg.value.stored if isinstance(arg, Window) else arg
                if isinstance(source, Tensor):
                    yield source


_LONG = 4
