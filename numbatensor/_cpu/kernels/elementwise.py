"""The loop builder: it wraps a scalar function in a step that LLVM vectorises."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from ..._core import dtypes
from ..._core.dtypes import dtype
from ..._plan.table import OPS, Scalar
from . import scalars  # noqa: F401 (it lets Numba compile the scalar functions)
from .convert import decode, encode, stored_type, value_type
from .machine import I32, KERNEL, Block, load_element, store_element


def table_loop(op: str, result: str, *inputs: str) -> Any:
    """The step for a row of the op table, given the names of its signature's dtypes."""
    operands = [dtypes.BY_NAME[name] for name in (result, *inputs)]
    function = OPS[op].function_for(operands[1])
    return build_loop(function, operands)


def build_loop(function: Scalar, operands: list[dtype]) -> Any:
    """The step that stores `function(*inputs)` in the output, for rows that are contiguous."""
    values = [value_type(each) for each in operands[1:]]

    @intrinsic
    def compute_row(typing: Any, block: Any, row: Any, columns: Any) -> Any:
        callee = typing.resolve_value_type(function)
        called = typing.resolve_function_type(callee, values, {})

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
            block, row, columns = args
            out, *inputs = (
                row_start(builder, block, k, row, context.get_data_type(stored_type(of)))
                for k, of in enumerate(operands)
            )
            with vector_loop(builder, columns, [of.itemsize for of in operands]) as column:
                numbers = [
                    decode(builder, load_element(builder, start, column), of)
                    for start, of in zip(inputs, operands[1:])
                ]
                numbers = [
                    context.cast(builder, *each) for each in zip(numbers, values, called.args)
                ]
                value = context.get_function(callee, called)(builder, numbers)
                stored = encode(context, builder, value, called.return_type, operands[0])
                store_element(builder, out, column, stored)

        return types.void(block, types.int64, types.int64), emit

    @njit(**KERNEL)
    def loop(block: Block, rows: int, columns: int, stream: int) -> int:
        for row in range(rows):
            compute_row(block, row, columns)
        return 0

    return loop


def row_start(builder: Any, block: Any, operand: int, row: Any, element: Any) -> Any:
    address, step, _ = cgutils.unpack_tuple(
        builder, builder.load(cgutils.gep(builder, block, operand))
    )
    return builder.inttoptr(builder.add(address, builder.mul(step, row)), element.as_pointer())


@contextmanager
def vector_loop(builder: Any, count: Any, widths: list[int]) -> Iterator[Any]:
    """Emit a loop over `count` elements, for operands of these widths, the output's first.

    LLVM sizes its vectors by the widest operand, which leaves a narrow output with a slow partial
    store for each. Asking for a full vector of output lets it pack several results at once.
    """
    with cgutils.for_range(builder, count) as loop:
        yield loop.index
        latch = builder.block
    if widths[0] < max(widths) <= 8:
        module = builder.module
        lanes = min(32 // widths[0], 128 // max(widths))
        hints = [("llvm.loop.vectorize.width", lanes), ("llvm.loop.interleave.count", 1)]
        hints = [module.add_metadata([name, I32(value)]) for name, value in hints]
        latch.terminator.set_metadata("llvm.loop", _LoopId(module, hints))


class _LoopId(ir.MDValue):
    """A loop's metadata must list itself first, which llvmlite's hashing cannot digest."""

    def __init__(self, module: Any, hints: list[Any]) -> None:
        super().__init__(module, hints, str(len(module.metadata)))
        self.operands = (self, *hints)

    __hash__ = object.__hash__
