"""A graph of table rows over some inputs: what one loop computes for each element."""

from functools import cache
from typing import NamedTuple

from .._core import dtypes
from .._core.arguments import Ints
from .._core.dtypes import dtype
from .library.arithmetic import identity
from .op import OPS, Op, TypedOp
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
    numbers: Ints = ()
    """The inputs that are one value for the whole loop, or for each of its rows."""

    @property
    def result(self) -> dtype:
        return self.nodes[-1].signature.result


def single(op: str, result: str, *inputs: str) -> Graph:
    """An op's graph, from its name and its signature's. That of an eager op is one node."""
    if graph := OPS[op].graph:
        return graph
    signature = Signature(dtypes.BY_NAME[result], tuple([dtypes.BY_NAME[each] for each in inputs]))
    return Graph(signature.inputs, (Node(OPS[op], signature, tuple(range(len(inputs)))),))


@cache
def fused(graph: Graph) -> TypedOp:
    """The work that computes a graph. It is an op like any other, named after what it holds."""
    signature = Signature(graph.result, graph.inputs)
    stored = graph.result, *graph.inputs
    (first, *others) = graph.nodes
    if not others and first.args == tuple(range(len(graph.inputs))):
        return TypedOp(first.op, first.signature, stored)  # an eager kernel serves
    import hashlib  # it is slow to import

    name = f"fused_{hashlib.sha256(repr(graph).encode()).hexdigest()[:24]}"
    cacheable = all(node.op.cacheable for node in graph.nodes)
    op = Op(
        name,
        len(graph.inputs),
        identity,
        lambda _: signature,
        dtypes.ALL,
        graph=graph,
        built_in=False,
        cacheable=cacheable,
    )
    return TypedOp(op, signature, stored)
