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
_SIDE_BY_SIDE = 8
"""Views that start fewer elements apart than this may be channels of one pixel."""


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

    __slots__ = (
        "args", "cost", "dim", "has_run", "layout", "most_cost", "name", "stored", "ttype", "typed",
    )  # fmt: skip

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
        chain = [self]
        for value in chain:
            for arg in value.args:
                if type(arg) is Window and arg.value.stored is None and arg.value not in chain:
                    chain.append(arg.value)
        return chain

    def outline(self) -> tuple[list["Value"], Outline, Operands]:
        """The chain, its outline, and the addresses and numbers that the outline leaves out."""
        chain, steps = [self], []
        operands: Operands = []
        tensors: list[tuple[Tensor, int]] = []
        for value in chain:
            of = value.ttype.dtype
            step: list[Any] = [value.name, value.typed, value.layout, of, value.dim, value.cost]
            for arg in value.args:
                if type(arg) is bytes:
                    step.append((~len(operands), None, 0, None))
                    operands.append(arg)
                    continue
                if type(arg) is Window:
                    source, layout, shift = arg
                    tensor = source.stored
                    if tensor is None:
                        if source not in chain:
                            chain.append(source)
                        step.append((chain.index(source), layout, shift, None))
                        continue
                else:
                    tensor, layout, shift = arg, arg._layout, 0  # type: ignore[assignment,union-attr]
                assert tensor is not None
                operand, gap = _operand_for(tensor, tensors, operands)
                step.append((~operand, layout, shift + gap, tensor._type.dtype))
            steps.append(tuple(step))
        return chain, tuple(steps), operands

    def shared_inputs(self) -> dict[int, Tensor]:
        """By position, the arguments whose memory another library can write to."""
        found = {}
        for position, arg in enumerate(self.args):
            if type(arg) is Window and arg.value.stored is not None:
                arg = view_of(arg.value.stored, arg.layout, arg.shift)
            if isinstance(arg, Tensor) and is_shared(arg._storage) and arg._layout.numel:
                found[position] = arg
        return found

    def reads(self) -> Iterator[Tensor]:
        """The memory that the chain will read."""
        for value in self.chain():
            for arg in value.args:
                source = arg.value.stored if isinstance(arg, Window) else arg
                if isinstance(source, Tensor):
                    yield source


def _operand_for(
    tensor: Tensor, tensors: list[tuple[Tensor, int]], operands: Operands
) -> tuple[int, int]:
    """The number of a tensor's operand, which is added if need be, and its elements past that.

    Views that start side by side, as a pixel's channels do, get one operand. A kernel can then read
    them together.
    """
    for other, operand in tensors:
        if other._storage is tensor._storage and other._type is tensor._type:
            gap, misaligned = divmod(tensor._address - other._address, tensor._type.width)
            if abs(gap) < _SIDE_BY_SIDE and not misaligned:
                return operand, gap
    tensors.append((tensor, len(operands)))
    operands.append(tensor._address)
    return len(operands) - 1, 0


def copy_of_span(tensor: Tensor) -> Value:
    """A copy of all the bytes from a tensor's lowest to its highest."""
    start, end = byte_range(tensor)
    span = bytes_at(tensor, start, end - start)
    return Value("copy", typed_copy(uint8, uint8), [span], span._layout, span._type)
