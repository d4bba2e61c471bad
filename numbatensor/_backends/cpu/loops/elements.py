"""Read and write the elements of a dtype by address and index, as the numbers they stand for."""

from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ...._core.dtypes import dtype
from ...._jit.codegen.convert import decode, encode, stored_type, value_type
from ...._jit.codegen.machine import I32, I64, load_element, store_element


def _pointer(context: Any, builder: Any, address: Any, of: dtype) -> Any:
    return builder.inttoptr(address, context.get_data_type(stored_type(of)).as_pointer())


@cache
def reader(of: dtype, rewritten: bool = False) -> Any:
    """`read(address, index)`. Unless `rewritten`, it must not meet what this kernel writes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = _pointer(context, builder, args[0], of)
        if rewritten:
            stored = builder.load(builder.gep(pointer, [args[1]], inbounds=True), align=1)
        else:
            stored = load_element(builder, pointer, args[1])
        return decode(builder, stored, of)

    @intrinsic
    def read(_: Any, address: Any, index: Any) -> Any:
        return value_type(of)(types.int64, types.int64), emit

    return read


@intrinsic
def read_two(_: Any, address: Any) -> Any:
    """Two adjacent float32, by one load."""
    pair = types.UniTuple(types.float32, 2)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        both = load_element(builder, builder.inttoptr(args[0], I64.as_pointer()), I64(0))
        halves = [builder.trunc(each, I32) for each in (both, builder.lshr(both, I64(32)))]
        return context.make_tuple(
            builder, pair, [builder.bitcast(x, ir.FloatType()) for x in halves]
        )

    return pair(types.int64), emit


@cache
def writer(of: dtype) -> Any:
    """`write(address, index, value)`, which casts the value."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        stored = encode(context, builder, args[2], signature.args[2], of)
        store_element(builder, _pointer(context, builder, args[0], of), args[1], stored)

    @intrinsic
    def write(_: Any, address: Any, index: Any, value: Any) -> Any:
        return types.void(types.int64, types.int64, types.unliteral(value)), emit

    return write


@cache
def rounder(of: dtype) -> Any:
    """`round_value(value)`: what would be read back if the value were written."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return decode(builder, encode(context, builder, args[0], signature.args[0], of, True), of)

    @intrinsic
    def round_value(_: Any, value: Any) -> Any:
        return value_type(of)(types.unliteral(value)), emit

    return round_value
