"""Write out vector code with Python's operators, where LLVM would not find the vectors itself.

An `@emitted` function runs once, at compile time: its arithmetic on `Value`s, its loops over `span`
and its `with when(...)` blocks become instructions, and the rest of its Python is unrolled.
"""

from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ...._core.dtypes import dtype
from ...._jit.codegen.loop_hints import keep_rolled
from ...._jit.codegen.machine import I32, I64, call_llvm
from ..runtime.abi import LANE
from . import vectors
from .abi import VECTOR


def _arithmetic(name: str) -> Any:
    def operate(self: "Value", other: "Value | float") -> "Value":
        builder, operands = self.builder, (self.raw, self.like(other).raw)
        if self.raw.type == I64:
            return Value(builder, getattr(builder, name)(*operands))
        return Value(builder, getattr(builder, f"f{name}")(*operands, flags=("contract",)))

    return operate


def _comparison(sign: str) -> Any:
    def compare(a: "Value", b: "Value | float") -> "Value":
        instruction = a.builder.icmp_signed if a.raw.type == I64 else a.builder.fcmp_ordered
        return Value(a.builder, instruction(sign, a.raw, a.like(b).raw))

    return compare


class Value:
    """An integer, a truth, a float or a vector of them that is known at run time."""

    def __init__(self, builder: Any, raw: Any) -> None:
        self.builder, self.raw = builder, raw

    __add__, __sub__, __mul__, __truediv__ = map(_arithmetic, ("add", "sub", "mul", "div"))
    __lt__, __gt__, equals = map(_comparison, ("<", ">", "=="))

    def __bool__(self) -> bool:
        raise TypeError("a value is not known until run time: use `when`")

    def __and__(self, mask: int) -> "Value":
        return self.both(self.like(mask))

    def __abs__(self) -> "Value":
        of = self.raw.type
        name = f"llvm.fabs.v{of.count}{of.element.intrinsic_name}"
        return Value(self.builder, call_llvm(self.builder, name, of, self.raw))

    def rounded_product(self, other: "Value") -> "Value":
        """One that is not fused with a later sum."""
        return Value(self.builder, self.builder.fmul(self.raw, other.raw))

    def like(self, other: "Value | float") -> "Value":
        return other if isinstance(other, Value) else Value(self.builder, self.raw.type(other))

    def otherwise(self) -> "Value":
        return Value(self.builder, self.builder.not_(self.raw))

    def both(self, other: "Value") -> "Value":
        return Value(self.builder, self.builder.and_(self.raw, other.raw))

    def either(self, other: "Value") -> "Value":
        return Value(self.builder, self.builder.or_(self.raw, other.raw))

    def choose(self, if_true: "Value", if_false: "Value") -> "Value":
        return Value(self.builder, self.builder.select(self.raw, if_true.raw, if_false.raw))

    def at_most(self, limit: "Value | int") -> "Value":
        return (self < limit).choose(self, self.like(limit))

    def word(self, index: "Value | int" = 0) -> "Value":
        """Of the 64-bit integers at this address."""
        return Value(self.builder, vectors.load(self.builder, (self + index * 8).raw, I64))

    def prefetch(self) -> None:
        vectors.fetch(self.builder, self.raw)

    def store(self, value: "Value") -> None:
        vectors.store(self.builder, self.raw, value.raw)


class Total:
    """A vector that a loop adds to. It starts at 0, and stays in a register."""

    def __init__(self, zero: Value) -> None:
        self._builder, self._slot = zero.builder, cgutils.alloca_once_value(zero.builder, zero.raw)

    @property
    def value(self) -> Value:
        return Value(self._builder, self._builder.load(self._slot))

    def set(self, value: Value) -> None:
        self._builder.store(value.raw, self._slot)

    def add(self, term: Value) -> None:
        self.set(self.value + term)


class Vectors:
    """The vectors of one dtype."""

    def __init__(self, of: dtype, nbytes: int = VECTOR) -> None:
        self.width, self.count = of.itemsize, nbytes // of.itemsize
        self._real = ir.FloatType() if self.width == 4 else ir.DoubleType()
        self._type = ir.VectorType(self._real, self.count)

    def zero(self, near: Value) -> Value:
        return Value(near.builder, self._type(0.0))

    def load(self, address: Value) -> Value:
        return Value(address.builder, vectors.load(address.builder, address.raw, self._type))

    def one(self, address: Value) -> Value:
        """A single element."""
        return Value(address.builder, vectors.load(address.builder, address.raw, self._real))

    def spread(self, number: Value) -> Value:
        return Value(number.builder, vectors.splat(number.builder, number.raw, self.count))

    def repeat(self, address: Value) -> Value:
        """One element, in every lane."""
        return self.spread(self.one(address))

    def spliced(self, first: Value, rest: Value, count: Value) -> Value:
        """So many lanes of one vector, and the others of another."""
        return self._first(count).choose(first, rest)

    def sum(self, value: Value) -> Value:
        name = f"llvm.vector.reduce.fadd.v{self.count}{self._real.intrinsic_name}"
        total = call_llvm(value.builder, name, self._real, self._real(-0.0), value.raw)
        total.fastmath.add("reassoc")
        return Value(value.builder, total)

    def sums(self, values: list[Value]) -> Value:
        """That of each of as many vectors as there are lanes."""
        while len(values) > 1:
            halves = [self._unzipped(a, b) for a, b in zip(values[::2], values[1::2])]
            values = [even + odd for even, odd in halves]
        return values[0]

    def _unzipped(self, a: Value, b: Value) -> list[Value]:
        picks = [list(range(first, 2 * self.count, 2)) for first in (0, 1)]
        return [Value(a.builder, vectors.shuffle(a.builder, a.raw, b.raw, each)) for each in picks]

    def gather(self, addresses: list[Value]) -> Value:
        builder, vector = addresses[0].builder, self._type(None)
        for lane, address in enumerate(addresses):
            vector = builder.insert_element(vector, self.one(address).raw, I32(lane))
        return Value(builder, vector)

    def converted(self, value: Value) -> Value:
        """From as many floats, or from one, of any width."""
        builder, to = value.builder, self._type if hasattr(value.raw.type, "count") else self._real
        return Value(
            builder, (builder.fpext if self.width == 8 else builder.fptrunc)(value.raw, to)
        )

    def root(self, value: Value) -> Value:
        name = f"llvm.sqrt.v{self.count}{self._real.intrinsic_name}"
        return Value(value.builder, call_llvm(value.builder, name, self._type, value.raw))

    def load_pairs(self, address: Value) -> list[Value]:
        """The even elements of two vectors, and the odd ones."""
        return self._unzipped(self.load(address), self.load(address + VECTOR))

    def columns(self, rows: list[Value]) -> Iterator[Value]:
        """Those of the square whose rows are the vectors at these addresses."""
        builder, side = rows[0].builder, LANE // self.width
        for half in range(0, VECTOR, LANE):
            starts = [(row + half).raw for row in rows]
            for column in vectors.transposed(builder, self.width, side, 2, starts.__getitem__):
                yield Value(builder, builder.bitcast(column, self._type))

    def load_first(self, address: Value, count: Value) -> Value:
        """The other lanes are 0, and their memory is not touched."""
        name, where = self._masked("load", address, count)
        loaded = call_llvm(address.builder, name, self._type, *where, self._type(None))
        return Value(address.builder, loaded)

    def store_first(self, address: Value, value: Value, count: Value) -> None:
        name, where = self._masked("store", address, count)
        call_llvm(address.builder, name, ir.VoidType(), value.raw, *where)

    def _first(self, count: Value) -> Value:
        builder = count.builder
        counts = vectors.splat(builder, builder.trunc(count.raw, I32), self.count)
        return Value(
            builder, builder.icmp_signed("<", counts.type(list(range(self.count))), counts)
        )

    def _masked(self, action: str, address: Value, count: Value) -> tuple[str, tuple[Any, ...]]:
        builder, mask = address.builder, self._first(count).raw
        pointer = builder.inttoptr(address.raw, self._type.as_pointer())
        name = f"llvm.masked.{action}.v{self.count}{self._real.intrinsic_name}.p0"
        return name, (pointer, I32(1), mask)


def span(stop: Value, step: Value | int = 1, start: Value | int = 0) -> Iterator[Value]:
    """A loop at run time. Its body must not be left early."""
    limits = stop.like(start).raw, stop.raw, stop.like(step).raw
    with cgutils.for_range_slice(stop.builder, *limits) as (index, _):
        yield Value(stop.builder, index)
        latch = stop.builder.block
    keep_rolled(latch)  # its body is wide already, and it often has few turns


def when(condition: Value) -> Any:
    return condition.builder.if_then(condition.raw)


def emitted(function: Callable[..., None]) -> Any:
    """Make a function of integer `Value`s one that a kernel can call."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        function(*[Value(builder, each) for each in cgutils.unpack_tuple(builder, args[0])])

    @intrinsic
    def run(_: Any, *args: Any) -> Any:
        return types.void(types.StarArgTuple.from_types([types.int64] * len(args))), emit

    return run
