"""The loop builder: it wraps a scalar function in a step that LLVM vectorises."""

import inspect
from typing import Any

from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, register_jitable, type_callable

from ..._core import dtypes
from ..._core.dtypes import dtype
from ..._plan import scalar
from ..._plan.table import OPS, Scalar
from .convert import decode, encode, stored_type, value_type
from .machine import KERNEL, Block, Elements, call_llvm, load_element, store_element


@type_callable(scalar.fused_multiply_add)
def _type_fused_multiply_add(context: Any) -> Any:
    return lambda a, b, c: context.unify_types(a, b, c)


@lower_builtin(scalar.fused_multiply_add, types.Any, types.Any, types.Any)
def _fused_multiply_add(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    result = signature.return_type
    if not isinstance(result, types.Float):
        return context.compile_internal(builder, scalar.fused_multiply_add, signature, args)
    args = [context.cast(builder, *arg, result) for arg in zip(args, signature.args)]
    return call_llvm(builder, f"llvm.fma.{args[0].type.intrinsic_name}", args[0].type, *args)


for _, _function in inspect.getmembers(scalar, inspect.isfunction):
    if _function is not scalar.fused_multiply_add:
        register_jitable(forceinline=True, **KERNEL)(_function)


def table_loop(op: str, result: str, *inputs: str) -> Any:
    """The step for a row of the op table, given the names of its signature's dtypes."""
    operands = [dtypes.BY_NAME[name] for name in (result, *inputs)]
    function = OPS[op].function_for(operands[1])
    assert function is not None
    return build_loop(function, operands)


def build_loop(function: Scalar, operands: list[dtype]) -> Any:
    """The step that stores `function(*inputs)` in the output, for rows that are contiguous."""
    pointers = types.Tuple([Elements(stored_type(each)) for each in operands])
    values = [value_type(each) for each in operands[1:]]

    @intrinsic
    def row_starts(_: Any, block: Any, row: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            starts = []
            for k, pointer in enumerate(pointers):
                window = builder.load(cgutils.gep(builder, args[0], k))
                address, step, _ = cgutils.unpack_tuple(builder, window)
                start = builder.add(address, builder.mul(step, args[1]))
                starts.append(builder.inttoptr(start, context.get_value_type(pointer)))
            return context.make_tuple(builder, pointers, starts)

        return pointers(block, types.int64), emit

    @intrinsic
    def compute(typing: Any, starts: Any, column: Any) -> Any:
        callee = typing.resolve_value_type(function)
        called = typing.resolve_function_type(callee, values, {})

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
            out, *ins = cgutils.unpack_tuple(builder, args[0])
            numbers = [
                context.cast(builder, decode(builder, load_element(builder, at, args[1]), of), *to)
                for at, of, to in zip(ins, operands[1:], zip(values, called.args))
            ]
            value = context.get_function(callee, called)(builder, numbers)
            stored = encode(context, builder, value, called.return_type, operands[0])
            store_element(builder, out, args[1], stored)

        return types.void(starts, types.int64), emit

    @njit(**KERNEL)
    def loop(block: Block, rows: int, columns: int, stream: int) -> int:
        for row in range(rows):
            starts = row_starts(block, row)
            for column in range(columns):
                compute(starts, column)
        return 0

    return loop
