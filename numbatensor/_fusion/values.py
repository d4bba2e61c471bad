"""Values that have been asked for and not yet computed. Together they form a graph."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .._core.dtypes import uint8
from .._core.layout import Layout
from .._core.tensor_types import TensorType
from .._scalar.op import TypedOp
from .._scalar.table import typed_copy
from .._tensor.sharing import is_shared
from .._tensor.tensor import Tensor, byte_range, bytes_at, view_of

LONG_OP_COST = 4


class Window(NamedTuple):
    """A view of the memory that a value would have."""

    value: "Value"
    layout: Layout
    shift: int


Argument = Window | Tensor | bytes
"""Bytes are a number. A tensor is the value's own view, which nothing else can reshape."""

Outline = tuple[tuple[Any, ...], ...]
"""A chain without its addresses and numbers: the fields of a `lowering.Step` for each value."""
Operands = list[int | bytes]


class Value:
    """An elementwise op of its arguments or, if it has no work, their concatenation along `dim`."""

    def __init__(
        self,
        name: str,
        typed: TypedOp | None,
        args: list[Argument],
        layout: Layout,
        ttype: TensorType,
        dim: int = 0,
    ) -> None:
        self.name, self.typed, self.args, self.dim = name, typed, args, dim
        self.layout, self.ttype = layout, ttype
        self.stored: Tensor | None = None
        self.has_run = False
        """Whether some kernel has computed it, perhaps only on the way to another."""
        self.cost = LONG_OP_COST if typed and typed.op.is_long else 1
        """Roughly its share of the time to compile."""
        self.most_cost = self.cost
        """A bound on its whole chain's, which counts a shared value for each use."""
        for arg in args:
            if type(arg) is Window and arg.value.stored is None:
                self.most_cost += arg.value.most_cost

    def chain(self) -> list["Value"]:
        """This value and those that it waits for, each once, nearest first."""
        return self.outline()[0]

    def outline(self) -> tuple[list["Value"], Outline, Operands]:
        """The chain, its outline, and the addresses and numbers that the outline leaves out."""
        chain, steps = [self], []
        operands: Operands = []
        for value in chain:
            links: list[tuple[Any, ...]] = []
            for arg in value.args:
                if isinstance(arg, bytes):
                    links.append((~len(operands), None, 0, None))
                    operands.append(arg)
                    continue
                source, layout, shift = arg if isinstance(arg, Window) else (arg, arg._layout, 0)
                if isinstance(source, Value):
                    if source.stored is None:
                        if source not in chain:
                            chain.append(source)
                        links.append((chain.index(source), layout, shift, None))
                        continue
                    source = source.stored
                if source._address not in operands:
                    operands.append(source._address)
                links.append((~operands.index(source._address), layout, shift, source._type.dtype))
            of = value.ttype.dtype
            steps.append((value.name, value.typed, value.layout, of, value.dim, value.cost, *links))
        return chain, tuple(steps), operands

    def shared_inputs(self) -> dict[int, Tensor]:
        """By position, the arguments whose memory another library can write to."""
        found = {}
        for position, arg in enumerate(self.args):
            if isinstance(arg, Window) and arg.value.stored is not None:
                arg = view_of(arg.value.stored, arg.layout, arg.shift)
            if isinstance(arg, Tensor) and arg._layout.numel and is_shared(arg._storage):
                found[position] = arg
        return found

    def reads(self) -> Iterator[Tensor]:
        """The memory that the chain will read."""
        for value in self.chain():
            for arg in value.args:
                source = arg.value.stored if isinstance(arg, Window) else arg
                if isinstance(source, Tensor):
                    yield source


def copy_of_span(tensor: Tensor) -> Value:
    """A copy of all the bytes from a tensor's lowest to its highest."""
    start, end = byte_range(tensor)
    span = bytes_at(tensor, start, end - start)
    return Value("copy", typed_copy(uint8, uint8), [span], span._layout, span._type)
