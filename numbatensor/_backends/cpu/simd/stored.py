"""Load and store floats of any dtype, as vectors of the dtype in which they are computed."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from ...._core import dtypes
from ...._jit import target
from ...._jit.codegen.convert import I16, decode, encode
from ...._jit.codegen.machine import I32
from .formats import Integer, Simd
from .lanes import select
from .moves import load
from .value import Value, builder, traces


def load_widened(of: dtypes.dtype, address: Value) -> Value:
    """One float, in the dtype in which it is computed."""
    if not of._is_narrow:
        return Simd(of, lanes=1).load_one(address)
    return Value(decode(builder(), load(address, I16).raw, of))


class Stored:
    """Elements of a dtype in memory, for an unrolled function that computes with `simd`.

    Given a `count`, an access touches only so many elements, and a load has 0 in its other lanes.
    """

    def __init__(self, simd: Simd, of: dtypes.dtype) -> None:
        self.width = of.itemsize
        """Bytes in an element."""
        self._of = of
        self._simd = simd
        self._memory = Simd(dtypes.int16, lanes=simd.lanes) if of._is_narrow else simd
        self._bits = Simd(dtypes.int32, lanes=simd.lanes)
        self._has_instruction = of is dtypes.float16 and target.converts_float16()

    def load(self, address: Integer, count: Integer | None = None) -> Value:
        memory = self._memory
        found = memory.load(address) if count is None else memory.load_first(address, count)
        return self._widen(found) if self._of._is_narrow else found

    def store(self, address: Integer, vector: Value, count: Integer | None = None) -> None:
        stored = self._narrow(vector) if self._of._is_narrow else vector
        if count is None:
            self._memory.store(address, stored)
        else:
            self._memory.store_first(address, count, stored)

    def _widen(self, words: Value) -> Value:
        if self._of is dtypes.bfloat16:
            return self._simd.reinterpret(self._bits.convert_unsigned(words) << 16)
        if self._has_instruction:
            halves = builder().bitcast(words.raw, ir.VectorType(ir.HalfType(), words.lanes))
            return Value(builder().fpext(halves, self._simd.zeros().raw.type))
        return _each_lane(self._simd, words, lambda word: decode(builder(), word, self._of))

    def _narrow(self, vector: Value) -> Value:
        if self._of is dtypes.bfloat16:
            bits = self._bits.reinterpret(vector)
            rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16  # to nearest, and ties to even
            return select(vector != vector, self._of._encoding.nan, rounded).astype(I16)
        if self._has_instruction:
            halves = builder().fptrunc(vector.raw, ir.VectorType(ir.HalfType(), vector.lanes))
            return self._memory.reinterpret(Value(halves))

        def narrow(number: Any) -> Any:
            context = traces[-1].context
            return (
                encode(context, builder(), number, types.float32, self._of) if context else I16(0)
            )

        return _each_lane(self._memory, vector, narrow)


def _each_lane(to: Simd, vector: Value, convert: Callable[[Any], Any]) -> Value:
    result = to.zeros().raw
    for lane in map(I32, range(to.lanes)):
        converted = convert(builder().extract_element(vector.raw, lane))
        result = builder().insert_element(result, converted, lane)
    return Value(result)
