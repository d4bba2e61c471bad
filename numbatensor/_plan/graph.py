"""A graph of table rows over some inputs: what one loop computes for each element."""

from typing import NamedTuple

from .._core import dtypes
from .._core.arguments import Ints
from .._core.dtypes import dtype
from .op import OPS, Op
from .rules import Signature


class Node(NamedTuple):
    """Its arguments are cast to the signature's dtypes, and its result is rounded to its own."""

    op: Op
    signature: Signature
    args: Ints
    """Positions among the graph's values: its inputs, and then its nodes."""


class Graph(NamedTuple):
    """The last node is the result."""

    inputs: tuple[dtype, ...]
    nodes: tuple[Node, ...]

    @property
    def result(self) -> dtype:
        return self.nodes[-1].signature.result


def single(op: str, result: str, *inputs: str) -> Graph:
    """The graph of an eager op, from the names of its row and of its signature's dtypes."""
    signature = Signature(dtypes.BY_NAME[result], tuple([dtypes.BY_NAME[each] for each in inputs]))
    return Graph(signature.inputs, (Node(OPS[op], signature, tuple(range(len(inputs)))),))
