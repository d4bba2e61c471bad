"""Graphs of scalar functions on vectors, with the bits that they give on numbers.

As in `Simd.map`, this is a loop over the lanes, which LLVM turns into a single turn of vectors.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from ...._core.dtypes import dtype
from ...._jit.codegen.convert import decode, stored_type
from ...._jit.codegen.loop_hints import vector_loop
from ...._jit.codegen.machine import I32, I64
from ...._jit.codegen.scalars import emit_graph
from ...._scalar.graph import Graph
from .value import Value, builder, traces

Call = tuple[Graph, Sequence[Value]]
"""A graph and its inputs as they are stored, each a vector or a single number."""


def element_type(of: dtype) -> Any:
    """LLVM's type for an element as it is stored."""
    return traces[-1].context.get_data_type(stored_type(of))


def map_graphs(calls: Sequence[Call], lanes: int) -> list[Value]:
    """The result of each call, as it is stored. LLVM computes once what they have in common."""
    emit, context = builder(), traces[-1].context
    vectors = {id(each): each for _, inputs in calls for each in inputs if each.lanes}
    slots = {key: cgutils.alloca_once_value(emit, each.raw) for key, each in vectors.items()}
    results = [
        cgutils.alloca_once(emit, ir.VectorType(element_type(graph.result), lanes))
        for graph, _ in calls
    ]

    def lane_of(slot: Any, lane: Any) -> Any:
        elements = emit.bitcast(slot, slot.allocated_type.element.as_pointer())
        return emit.gep(elements, [lane], inbounds=True)

    def compute(lane: Any, shortcuts: bool) -> list[tuple[Any, Any]]:
        loaded = {key: emit.load(lane_of(slot, lane)) for key, slot in slots.items()}
        outcomes = []
        for graph, inputs in calls:
            stored = [loaded.get(id(each), each.raw) for each in inputs]
            values = [decode(emit, each, of) for each, of in zip(stored, graph.inputs)]
            outcomes.append(emit_graph(context, emit, graph, values, shortcuts))
        return outcomes

    def compute_all(shortcuts: bool) -> None:
        width = lanes if all(_vectorises(graph, shortcuts) for graph, _ in calls) else 0
        with vector_loop(emit, I64(lanes), width, 1, may_unroll=False) as lane:
            for slot, (result, _) in zip(results, compute(lane, shortcuts)):
                emit.store(result, lane_of(slot, lane))

    if any(op.shortcut_for(signature) for graph, _ in calls for op, signature, _ in graph.nodes):
        misses = cgutils.alloca_once_value(emit, I32(0))
        with vector_loop(emit, I64(lanes), 0, 1, may_unroll=False) as lane:
            for _, applies in compute(lane, True):
                emit.store(emit.or_(emit.load(misses), emit.sext(emit.not_(applies), I32)), misses)
        with emit.if_else(cgutils.is_null(emit, emit.load(misses))) as branches:
            for branch, shortcuts in zip(branches, (True, False)):
                with branch:
                    compute_all(shortcuts)
    else:
        compute_all(False)
    return [Value(emit.load(slot)) for slot in results]


def _vectorises(graph: Graph, shortcuts: bool) -> bool:
    """Whether LLVM is sure to manage it. If it is told to and cannot, it prints a remark."""
    for op, signature, _ in graph.nodes:
        calls = op.calls and not (op.for_doubles and op.function_for(signature) is op.function)
        if calls or (op.shortcut_for(signature) and not shortcuts):
            return False
    return True
