"""The loop builder: it wraps a graph of scalar functions in a step that LLVM vectorises."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from ...._core.arguments import Ints
from ...._jit.codegen.convert import decode, stored_type
from ...._jit.codegen.loop_hints import vector_loop
from ...._jit.codegen.machine import I32, I64, KERNEL, Block, load_element, store_element
from ...._jit.codegen.scalars import emit_graph
from ...._jit.registry import Wanted, registered
from ...._scalar.graph import Graph, single
from ...._scalar.library.arithmetic import select
from ...._scalar.op import OPS
from ...._scalar.table import COPY
from ..legacy.vectors import fetch
from ..movement.contiguous_copy import AHEAD
from ..runtime.abi import LINE

_STRETCH = 1024
"""Elements for which a shortcut is taken or not. They stay in the cache in between."""
_TURN = 256
"""Elements that a chain computes between prefetches."""


def _variants(wanted: Wanted) -> Iterator[tuple[str, ...]]:
    for op, (result, inputs), stored in wanted.typed_ops():
        if op.function is not select:
            yield op.name, *[of._name for of in (result, *inputs)]
        for have, want in zip(stored[1:], inputs):
            if have is not want:  # as when integers are divided
                yield COPY.name, want._name, have._name


@registered(_variants)
def table_loop(op: str, result: str, *inputs: str) -> Any:
    """The step for a row of the op table, given the names of its signature's dtypes."""
    graph = single(op, result, *inputs)
    compute = _row(graph, graph.numbers)
    # A number on the right is so common that it gets a loop which keeps it in a register.
    repeating = _row(graph, (1,))

    @njit(**KERNEL)
    def loop(block: Block, rows: int, columns: int, stream: int) -> int:
        for row in range(rows):
            compute(block, row, columns)
        return 0

    @njit(**KERNEL)
    def either_loop(block: Block, rows: int, columns: int, stream: int) -> int:
        for row in range(rows):
            if block[2][2]:
                compute(block, row, columns)
            else:
                repeating(block, row, columns)
        return 0

    return either_loop if OPS[op].may_repeat_right else loop


def _row(graph: Graph, repeated: Ints) -> Any:
    """`compute(block, row, columns)` stores a graph's result, for operands whose rows are
    contiguous. Each of the inputs `repeated` has just one value in a row."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        block, row, columns = args
        elements = [context.get_data_type(stored_type(of)) for of in (graph.result, *graph.inputs)]
        out, *inputs = (row_start(builder, block, k, row, of) for k, of in enumerate(elements))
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
            with _stretches(builder, columns, _TURN) as (start, count):
                for k in {*range(len(inputs))} - {*repeated}:
                    at = builder.ptrtoint(builder.gep(inputs[k], [start]), I64)
                    for line in range(0, _TURN * graph.inputs[k].itemsize, LINE):
                        fetch(builder, builder.add(at, I64(AHEAD + line)))
                return store_all(start, count, False)
        with _stretches(builder, columns, _STRETCH) as (start, count):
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
    out, widest = graph.result.itemsize, max(of.itemsize for of in seen)
    if out < widest:
        return min(32 // out, 128 // widest), 1
    long = sum(op.is_long for op, _, _ in graph.nodes)
    return 0, max(4 // long, 1) if long else 0


def row_start(builder: Any, block: Any, operand: int, row: Any, element: Any) -> Any:
    address, step, _ = cgutils.unpack_tuple(
        builder, builder.load(cgutils.gep(builder, block, operand))
    )
    return builder.inttoptr(builder.add(address, builder.mul(step, row)), element.as_pointer())
