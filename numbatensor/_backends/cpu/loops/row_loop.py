"""The loop builder: it wraps a graph of scalar functions in a loop that LLVM vectorises."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ...._core.arguments import Ints
from ...._jit.codegen.convert import decode, stored_type
from ...._jit.codegen.loop_hints import vector_loop
from ...._jit.codegen.machine import I32, I64, load_element, store_element
from ...._jit.codegen.scalars import emit_graph
from ...._scalar.graph import Graph
from ..movement.contiguous_copy import AHEAD
from ..runtime.abi import LINE
from ..simd.moves import prefetch
from ..simd.tracing import tracing
from ..simd.value import Value

_SHORTCUT_ELEMENTS = 1024
"""Elements for which a shortcut is taken or not. They stay in the cache in between."""
_PREFETCH_ELEMENTS = 256
"""Elements that a chain computes between prefetches."""


def row_loop(graph: Graph, repeated: Ints) -> Any:
    """`compute(block, row, columns)` stores a graph's result, for operands whose rows are
    contiguous. Each of the inputs `repeated` has just one value in a row."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        block, row, columns = args
        elements = [context.get_data_type(stored_type(of)) for of in (graph.result, *graph.inputs)]
        out, *inputs = (_row_start(builder, block, k, row, of) for k, of in enumerate(elements))
        constants = {k: load_element(builder, inputs[k], I64(0)) for k in repeated}

        def element(column: Any, shortcuts: bool) -> tuple[Any, Any]:
            values = [
                decode(builder, constants.get(k) or load_element(builder, start, column), of)
                for k, (start, of) in enumerate(zip(inputs, graph.inputs))
            ]
            return emit_graph(context, builder, graph, values, shortcuts)

        def store_all(start: Any, count: Any, shortcuts: bool) -> None:
            with vector_loop(builder, count, *_hints(graph, shortcuts)) as k:
                column = builder.add(start, k)
                store_element(builder, out, column, element(column, shortcuts)[0])

        if not any(op.shortcut_for(signature) for op, signature, _ in graph.nodes):
            if len(graph.nodes) == 1:
                return store_all(I64(0), columns, False)
            # A chain is for large tensors, and so long that it would let memory fall idle.
            with _stretches(builder, columns, _PREFETCH_ELEMENTS) as (start, count):
                for k in {*range(len(inputs))} - {*repeated}:
                    at = Value(builder.ptrtoint(builder.gep(inputs[k], [start]), I64))
                    with tracing(context, builder):
                        for line in range(0, _PREFETCH_ELEMENTS * graph.inputs[k].itemsize, LINE):
                            prefetch(at + AHEAD + line)
                return store_all(start, count, False)
        with _stretches(builder, columns, _SHORTCUT_ELEMENTS) as (start, count):
            misses = cgutils.alloca_once_value(builder, I32(0))
            with vector_loop(builder, count, 0, 0) as k:
                missed = builder.sext(builder.not_(element(builder.add(start, k), True)[1]), I32)
                builder.store(builder.or_(builder.load(misses), missed), misses)
            with builder.if_else(cgutils.is_null(builder, builder.load(misses))) as branches:
                for branch, shortcuts in zip(branches, (True, False)):
                    with branch:
                        store_all(start, count, shortcuts)

    @intrinsic
    def compute(_: Any, block: Any, row: Any, columns: Any) -> Any:
        return types.void(block, types.int64, types.int64), emit

    return compute


@contextmanager
def _stretches(builder: Any, total: Any, length: int) -> Iterator[tuple[Any, Any]]:
    """Emit a loop over the start and the count of each stretch of so many elements."""
    with cgutils.for_range_slice(builder, I64(0), total, I64(length)) as (start, _):
        left = builder.sub(total, start)
        yield start, builder.select(builder.icmp_signed("<", left, I64(length)), left, I64(length))


def _hints(graph: Graph, shortcuts: bool) -> tuple[int, int]:
    """The lanes of a vector, and the vectors in a turn of the loop.

    LLVM sizes its vectors by the widest operand, which leaves a narrow output with a slow partial
    store for each: a full vector of output packs several results at once. And it takes one vector
    a turn through a long function, which then mostly waits for its own results.
    """
    for op, signature, _ in graph.nodes:
        is_complex = any(of.is_complex for of in (signature.result, *signature.inputs))
        calls = op.calls and not (op.for_doubles and op.function_for(signature) is op.function)
        if calls or is_complex or (op.shortcut_for(signature) and not shortcuts):
            return 0, 0
    seen = [of for _, signature, _ in graph.nodes for of in signature.inputs] + list(graph.inputs)
    out = graph.result.itemsize
    widest = max(of.itemsize for of in seen)
    if out < widest:
        return min(32 // out, 128 // widest), 1
    long = sum(op.is_long for op, _, _ in graph.nodes)
    return 0, max(4 // long, 1) if long else 0


def _row_start(builder: Any, block: Any, operand: int, row: Any, element: Any) -> Any:
    """A pointer to the first element in a row of one of a block's windows."""
    address, pitch, _ = cgutils.unpack_tuple(
        builder, builder.load(cgutils.gep(builder, block, operand))
    )
    return builder.inttoptr(builder.add(address, builder.mul(pitch, row)), element.as_pointer())
