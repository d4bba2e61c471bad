"""Operations on vectors of any format. The lane-wise ones take single numbers too."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir

from ...._jit.codegen.machine import I64, call_llvm
from .tracing import call_scalar, unrolled
from .value import Operand, Value, builder, call_intrinsic, in_one_type, shuffle, type_suffix


@unrolled
def select(condition: Value, if_true: Operand, if_false: Operand) -> Value:
    """`if_true if condition else if_false`, in each lane. One of the two must be a `Value`."""
    chosen, other = in_one_type(if_true, if_false)
    return Value(builder().select(condition.raw, chosen.raw, other.raw))


@unrolled
def select_unpredictably(condition: Value, if_true: Value, if_false: Value) -> Value:
    """`select` of two numbers, by a condition so random that it must not become a branch."""
    chosen = select(condition, if_true, if_false)
    chosen.raw.set_metadata("unpredictable", builder().module.add_metadata([]))
    return chosen


@unrolled
def minimum(a: Operand, b: Operand) -> Value:
    """`a if a < b else b`, so a NaN on either side gives `b`."""
    a, b = in_one_type(a, b)
    return select(a < b, a, b)


@unrolled
def maximum(a: Operand, b: Operand) -> Value:
    """`a if a > b else b`, so a NaN on either side gives `b`."""
    a, b = in_one_type(a, b)
    return select(a > b, a, b)


@unrolled
def multiply_add(a: Operand, b: Operand, c: Operand) -> Value:
    """`a * b + c` of floats, rounded only once if the CPU has an instruction for that."""
    return call_intrinsic("fmuladd", *in_one_type(a, b, c))


@unrolled
def sqrt(a: Value) -> Value:
    return call_intrinsic("sqrt", a)


@unrolled
def add_where(counts: Value, condition: Value) -> Value:
    """Add 1 to the integers in the lanes where a condition holds."""
    return counts - Value(builder().sext(condition.raw, counts.raw.type))


@unrolled
def bit_mask(condition: Value) -> Value:
    """An integer with a bit for each lane: whether the condition holds there."""
    return Value(builder().bitcast(condition.raw, ir.IntType(condition.lanes))).astype(I64, False)


@unrolled
def count_bits(bits: Value) -> Value:
    """The number of an integer's bits that are set."""
    return Value(builder().ctpop(bits.raw))


@unrolled
def sum_lanes(vector: Value) -> Value:
    """The sum of a vector's lanes, in any order. That of integers wraps at their own width."""
    if not vector.is_float:
        name = f"llvm.vector.reduce.add.{type_suffix(vector)}"
        return Value(call_llvm(builder(), name, vector.element, vector.raw)).astype(I64)
    name = f"llvm.vector.reduce.fadd.{type_suffix(vector)}"
    total = call_llvm(builder(), name, vector.element, vector.element(-0.0), vector.raw)
    total.fastmath.add("reassoc")
    return Value(total)


def fold_lanes(vector: Value, join: Callable[..., Any]) -> Value:
    """Join a vector's lanes by halves, with one of the scalar library's reduction steps."""
    while vector.lanes > 1:
        half = vector.lanes // 2
        low, high = (shuffle(vector, vector, [*range(k, k + half)]) for k in (0, half))
        vector = call_scalar(join, low, high)
    return Value(builder().extract_element(vector.raw, I64(0)))


def with_lane(vector: Value, lane: int, number: Value) -> Value:
    """A vector with another number in one lane."""
    return Value(builder().insert_element(vector.raw, number.raw, I64(lane)))


def deinterleave(a: Value, b: Value) -> tuple[Value, Value]:
    """The even lanes of two vectors, and their odd lanes."""
    both = 2 * a.lanes
    return shuffle(a, b, [*range(0, both, 2)]), shuffle(a, b, [*range(1, both, 2)])


def sum_each(vectors: list[Value]) -> Value:
    """The sums of as many vectors as there are lanes, side by side in one."""
    while len(vectors) > 1:
        halves = [deinterleave(a, b) for a, b in zip(vectors[::2], vectors[1::2])]
        vectors = [even + odd for even, odd in halves]
    return vectors[0]
