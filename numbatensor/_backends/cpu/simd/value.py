"""A number, a truth or a vector that is known only at run time, with Python's operators.

Each operator emits one LLVM instruction into the function that is being compiled.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias, Union

from llvmlite import ir

from ...._jit.codegen.machine import I32, call_llvm

Operand: TypeAlias = Union["Value", int, float]


@dataclass
class Trace:
    """Where instructions go."""

    builder: Any
    context: Any
    """Numba's target context, or None in a rehearsal that only finds the result's type."""
    float_flags: tuple[str, ...] = ()


traces: list[Trace] = []
"""The innermost is the last. Numba's global lock lets only one thread compile at a time."""


def builder() -> Any:
    """LLVM's instruction builder for the function that is being compiled."""
    return traces[-1].builder


@contextmanager
def fused_multiply_adds() -> Iterator[None]:
    """Within this block, a product and the sum that takes it may be rounded only once."""
    trace = traces[-1]
    outer = trace.float_flags
    trace.float_flags = ("contract",)
    try:
        yield
    finally:
        trace.float_flags = outer


def _arithmetic(for_integers: str, for_floats: str = "", is_reflected: bool = False) -> Any:
    def operate(self: "Value", other: Operand) -> "Value":
        operands = in_one_type(other, self) if is_reflected else in_one_type(self, other)
        if not operands[0].is_float:
            return Value(getattr(builder(), for_integers)(*[each.raw for each in operands]))
        emit = getattr(builder(), for_floats)
        return Value(emit(*[each.raw for each in operands], flags=traces[-1].float_flags))

    return operate


def _comparison(sign: str) -> Any:
    def compare(self: "Value", other: Operand) -> "Value":
        left, right = in_one_type(self, other)
        if not left.is_float:
            return Value(builder().icmp_signed(sign, left.raw, right.raw))
        emit = builder().fcmp_unordered if sign == "!=" else builder().fcmp_ordered
        return Value(emit(sign, left.raw, right.raw))

    return compare


class Value:
    """Integers are signed, and an address is one. A comparison gives truths, for `&`, `|` and `~`.

    A number beside a vector stands for itself in every lane. `//` and `%` round toward zero.
    """

    def __init__(self, raw: Any) -> None:
        self.raw = raw
        """LLVM's value."""

    @property
    def lanes(self) -> int:
        """The number of elements in a vector, or 0 for a single number."""
        return self.raw.type.count if isinstance(self.raw.type, ir.VectorType) else 0

    @property
    def element(self) -> Any:
        """LLVM's type of one element."""
        return self.raw.type.element if self.lanes else self.raw.type

    @property
    def nbytes(self) -> int:
        return max(self.lanes, 1) * _bits(self.element) // 8

    @property
    def is_float(self) -> bool:
        return not isinstance(self.element, ir.IntType)

    __add__ = __radd__ = _arithmetic("add", "fadd")
    __mul__ = __rmul__ = _arithmetic("mul", "fmul")
    __sub__ = _arithmetic("sub", "fsub")
    __rsub__ = _arithmetic("sub", "fsub", is_reflected=True)
    __truediv__ = _arithmetic("", "fdiv")
    __rtruediv__ = _arithmetic("", "fdiv", is_reflected=True)
    __floordiv__ = _arithmetic("sdiv")
    __mod__ = _arithmetic("srem")
    __and__ = __rand__ = _arithmetic("and_")
    __or__ = __ror__ = _arithmetic("or_")
    __xor__ = _arithmetic("xor")
    __lshift__ = _arithmetic("shl")
    __rshift__ = _arithmetic("ashr")
    __lt__ = _comparison("<")
    __le__ = _comparison("<=")
    __gt__ = _comparison(">")
    __ge__ = _comparison(">=")
    __eq__ = _comparison("==")
    __ne__ = _comparison("!=")

    def __neg__(self) -> "Value":
        return Value(builder().fneg(self.raw)) if self.is_float else 0 - self

    def __invert__(self) -> "Value":
        return Value(builder().not_(self.raw))

    def __abs__(self) -> "Value":
        if self.is_float:
            return call_intrinsic("fabs", self)
        return Value(builder().select((self < 0).raw, (-self).raw, self.raw))

    def __bool__(self) -> bool:
        raise TypeError("a Value is not known until run time: use `when` or `select`")

    def is_not_below(self, other: "Value") -> "Value":
        """`self >= other` for unsigned integers, so that a negative one is huge."""
        return Value(builder().icmp_unsigned(">=", self.raw, other.raw))

    def like(self, other: Operand) -> "Value":
        """A Python number or a single value, converted to this value's type and lanes."""
        if not isinstance(other, Value):
            number = float(other) if self.is_float else int(other)
            return Value(self.raw.type([number] * self.lanes if self.lanes else number))
        if other.lanes:
            return other
        converted = other.astype(self.element)
        return splat(converted, self.lanes) if self.lanes else converted

    def astype(self, element: Any, is_signed: bool = True) -> "Value":
        """This value's numbers in another of LLVM's types. A truth becomes 0 or 1."""
        to = ir.VectorType(element, self.lanes) if self.lanes else element
        is_signed = is_signed and _bits(self.element) > 1
        grows = _bits(element) > _bits(self.element)
        if element == self.element:
            return self
        if self.is_float:
            to_float = "fpext" if grows else "fptrunc"
            name = "fptosi" if isinstance(element, ir.IntType) else to_float
        elif isinstance(element, ir.IntType):
            name = ("sext" if is_signed else "zext") if grows else "trunc"
        else:
            name = "sitofp" if is_signed else "uitofp"
        return Value(getattr(builder(), name)(self.raw, to))


def _bits(element: Any) -> int:
    if isinstance(element, ir.IntType):
        return int(element.width)
    return 32 if isinstance(element, ir.FloatType) else 64


def in_one_type(*operands: Operand) -> list[Value]:
    """The operands in one type: that of a vector if there is one, or else of the first value."""
    values = [each for each in operands if isinstance(each, Value)]
    model = max(values, key=lambda each: (each.lanes > 0, each.is_float))
    return [model.like(each) for each in operands]


def shuffle(a: Value, b: Value, picks: list[int]) -> Value:
    """A vector of the picked lanes. Those of `b` are numbered after those of `a`."""
    mask = ir.Constant(ir.VectorType(I32, len(picks)), picks)
    return Value(builder().shuffle_vector(a.raw, b.raw, mask))


def splat(number: Value, lanes: int) -> Value:
    """A vector with one number in every lane."""
    empty = ir.VectorType(number.raw.type, 1)(None)
    single = Value(builder().insert_element(empty, number.raw, I32(0)))
    return shuffle(single, single, [0] * lanes)


def type_suffix(value: Value) -> str:
    """How the names of LLVM's intrinsic functions spell a value's type, as in `v8f32`."""
    return f"{f'v{value.lanes}' if value.lanes else ''}{value.element.intrinsic_name}"


def call_intrinsic(name: str, *operands: Value) -> Value:
    """Call one of LLVM's functions whose operands and result all have one type."""
    first = operands[0]
    raws = [each.raw for each in operands]
    return Value(call_llvm(builder(), f"llvm.{name}.{type_suffix(first)}", first.raw.type, *raws))
