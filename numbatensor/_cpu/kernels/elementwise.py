"""The loop builder: it wraps a graph of scalar functions in a step that LLVM vectorises."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from ..._plan import table  # noqa: F401 (it fills the op table)
from ..._plan.graph import Graph, single
from .convert import decode, stored_type
from .machine import I32, KERNEL, Block, load_element, store_element
from .scalars import emit_graph

_STRETCH = 1024
"""Elements for which a shortcut is taken or not. They stay in the cache from its test to its use."""


def table_loop(op: str, result: str, *inputs: str) -> Any:
    """The step for a row of the op table, given the names of its signature's dtypes."""
    return build_loop(single(op, result, *inputs))


def build_loop(graph: Graph) -> Any:
    """The step that stores a graph's result in the output, for rows that are contiguous."""
    compute = _stretch(graph, shortcuts=False, storing=True)
    if not any(op.shortcut_for(signature) for op, signature, _ in graph.nodes):

        @njit(**KERNEL)
        def loop(block: Block, rows: int, columns: int, stream: int) -> int:
            for row in range(rows):
                compute(block, row, 0, columns)
            return 0

        return loop

    shortcuts_apply = _stretch(graph, shortcuts=True, storing=False)
    compute_quickly = _stretch(graph, shortcuts=True, storing=True)

    @njit(**KERNEL)
    def loop_with_shortcuts(block: Block, rows: int, columns: int, stream: int) -> int:
        for row in range(rows):
            for start in range(0, columns, _STRETCH):
                count = min(_STRETCH, columns - start)
                if shortcuts_apply(block, row, start, count):
                    compute_quickly(block, row, start, count)
                else:
                    compute(block, row, start, count)
        return 0

    return loop_with_shortcuts


def _stretch(graph: Graph, shortcuts: bool, storing: bool) -> Any:
    """A loop over part of a row. It stores the results, or says whether the shortcuts apply."""
    operands = [graph.result, *graph.inputs]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        block, row, start, count = args
        elements = [context.get_data_type(stored_type(of)) for of in operands]
        out, *inputs = (
            builder.gep(row_start(builder, block, k, row, element), [start])
            for k, element in enumerate(elements)
        )
        misses = cgutils.alloca_once_value(builder, I32(0))
        with vector_loop(builder, count, _lanes(graph) if storing else 0) as column:
            values = [
                decode(builder, load_element(builder, first, column), of)
                for first, of in zip(inputs, graph.inputs)
            ]
            stored, applies = emit_graph(context, builder, graph, values, shortcuts)
            if storing:
                store_element(builder, out, column, stored)
            else:
                missed = builder.sext(builder.not_(applies), I32)
                builder.store(builder.or_(builder.load(misses), missed), misses)
        return builder.icmp_unsigned("==", builder.load(misses), I32(0))

    @intrinsic
    def stretch(_: Any, block: Any, row: Any, start: Any, count: Any) -> Any:
        return types.boolean(block, *[types.int64] * 3), emit

    return stretch


def _lanes(graph: Graph) -> int:
    """How many elements a turn of the loop should take; 0 leaves that to LLVM.

    LLVM sizes its vectors by the widest operand, which leaves a narrow output with a slow partial
    store for each. Asking for a full vector of output lets it pack several results at once.
    """
    out, widest = graph.result.itemsize, max(of.itemsize for of in graph.inputs)
    return min(32 // out, 128 // widest) if out < widest <= 8 else 0


def row_start(builder: Any, block: Any, operand: int, row: Any, element: Any) -> Any:
    address, step, _ = cgutils.unpack_tuple(
        builder, builder.load(cgutils.gep(builder, block, operand))
    )
    return builder.inttoptr(builder.add(address, builder.mul(step, row)), element.as_pointer())


@contextmanager
def vector_loop(builder: Any, count: Any, lanes: int) -> Iterator[Any]:
    """Emit a loop over `count` elements."""
    with cgutils.for_range(builder, count) as loop:
        yield loop.index
        latch = builder.block
    if lanes:
        module = builder.module
        hints = [("llvm.loop.vectorize.width", lanes), ("llvm.loop.interleave.count", 1)]
        hints = [module.add_metadata([name, I32(value)]) for name, value in hints]
        latch.terminator.set_metadata("llvm.loop", _LoopId(module, hints))


class _LoopId(ir.MDValue):
    """A loop's metadata must list itself first, which llvmlite's hashing cannot digest."""

    def __init__(self, module: Any, hints: list[Any]) -> None:
        super().__init__(module, hints, str(len(module.metadata)))
        self.operands = (self, *hints)

    __hash__ = object.__hash__
