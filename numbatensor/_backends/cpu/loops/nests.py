"""How a kernel reads a loop nest, which it knows by its address."""

from ...._jit.codegen.machine import Words, fields, words
from ...._jit.codegen.scalars import inlined
from ...._planner.nest import HEADER_BYTES, SIZE, SPEED, STRIDES, Header


@inlined
def header_of(nest: int) -> Header:
    return fields(Header, nest)


@inlined
def _row(nest: int, dim: int) -> Words:
    return words(nest + HEADER_BYTES + 8 * dim * (STRIDES + header_of(nest).operands))


@inlined
def size_of(nest: int, dim: int) -> int:
    return _row(nest, dim)[SIZE]


@inlined
def speed_of(nest: int, dim: int) -> int:
    """The dimension with the lowest is the fastest through memory."""
    return _row(nest, dim)[SPEED]


@inlined
def stride_of(nest: int, dim: int, operand: int) -> int:
    """An operand's stride along a dimension, in elements."""
    return _row(nest, dim)[STRIDES + operand]
