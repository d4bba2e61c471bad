"""The step for an elementwise op or a fused chain. Its windows are the output and the inputs."""

from collections.abc import Iterator
from typing import Any

from numba import njit

from ...._jit.codegen.machine import KERNEL, Block
from ...._jit.registry import Wanted, registered
from ...._scalar.graph import single
from ...._scalar.library.arithmetic import select
from ...._scalar.op import OPS
from ...._scalar.table import COPY
from ..loops.row_loop import row_loop

_RIGHT = 2
"""The window of a binary op's right operand."""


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
    compute = row_loop(graph, graph.numbers)
    # A number on the right is so common that it gets a loop which keeps it in a register.
    repeating = row_loop(graph, (1,))

    @njit(**KERNEL)
    def loop(block: Block, rows: int, columns: int, stream: int) -> int:
        for row in range(rows):
            compute(block, row, columns)
        return 0

    @njit(**KERNEL)
    def either_loop(block: Block, rows: int, columns: int, stream: int) -> int:
        for row in range(rows):
            if block[_RIGHT][2]:  # its column stride
                compute(block, row, columns)
            else:
                repeating(block, row, columns)
        return 0

    return either_loop if OPS[op].may_repeat_right else loop
