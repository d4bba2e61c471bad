"""`Simd`, a format of vectors: what makes them, loads them and stores them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import typeof_impl

from ...._core.dtypes import dtype
from ...._jit import target
from ...._jit.codegen.loop_hints import vector_loop
from ...._jit.codegen.machine import I32, I64, call_llvm
from ...._scalar.library import exponential
from ..runtime.abi import LANE
from . import moves
from .flow import as_integer
from .tracing import call_scalar, unrolled
from .value import Operand, Value, builder, traces, type_suffix

Integer = Value | int
"""An address or a count: a `Value` in an unrolled function, and an int in `@njit` code."""
_FLOATS = {4: ir.FloatType(), 8: ir.DoubleType()}
_FOR_NJIT = (
    "zeros", "splat", "load", "broadcast", "load_first", "store", "store_first", "convert", "exp",
)  # fmt: skip


class Simd:
    """Vectors of float32, float64 or an integer dtype.

    They are as wide as the target's registers, but no wider than `most_bytes`, for work on short
    rows that wider ones would not fill. `lanes` fixes their length instead, as for the float64
    totals of a vector of float32. A plan cannot know the target, so it must suit any width.

    Make one in a kernel's builder. The kernel's `@njit` code can then use its attributes.
    """

    def __init__(self, of: dtype, *, most_bytes: int = 64, lanes: int = 0) -> None:
        self.width = of.itemsize
        """Bytes in an element."""
        self.lanes = lanes or target.vector_bytes(most_bytes) // of.itemsize
        self.nbytes = self.lanes * self.width
        self._element = _FLOATS[of.itemsize] if of.is_floating_point else ir.IntType(8 * self.width)
        self._type = ir.VectorType(self._element, self.lanes)
        for name in _FOR_NJIT:
            setattr(self, name, unrolled(_as_function(getattr(self, name))))

    def zeros(self) -> Value:
        return Value(self._type(None))

    def splat(self, number: Operand) -> Value:
        """A number in every lane."""
        return self.zeros().like(number)

    def ramp(self) -> Value:
        """Each lane's own number."""
        return Value(ir.VectorType(I32, self.lanes)([*range(self.lanes)])).astype(self._element)

    def load(self, address: Integer) -> Value:
        return moves.load(as_integer(address), self._type)

    def load_one(self, address: Integer) -> Value:
        """A single element, as a number."""
        return moves.load(as_integer(address), self._element)

    def broadcast(self, address: Integer) -> Value:
        """A single element, in every lane."""
        return self.splat(self.load_one(address))

    def gather(self, addresses: Sequence[Value]) -> Value:
        """An element from each of as many addresses as there are lanes."""
        vector = self._type(None)
        for lane, address in enumerate(addresses):
            vector = builder().insert_element(vector, self.load_one(address).raw, I32(lane))
        return Value(vector)

    def load_transposed(self, rows: Sequence[Value]) -> Iterator[Value]:
        """The columns of the square whose rows are the vectors at these addresses."""
        for offset in range(0, self.nbytes, LANE):
            parts = [row + offset for row in rows]
            for column in moves.load_columns(parts, self.width, LANE // self.width):
                yield self.reinterpret(column)

    def first_lanes(self, count: Integer) -> Value:
        """A condition that holds in so many lanes. The count must fit 32 bits."""
        places = ir.VectorType(ir.IntType(8 * max(self.width, 4)), self.lanes)
        return Value(places([*range(self.lanes)])) < count

    def load_first(self, address: Integer, count: Integer, fill: Operand = 0) -> Value:
        """Load so many lanes. The others get `fill`, and their memory is not touched."""
        where = self._mask_arguments(address, count)
        name = f"llvm.masked.load.{type_suffix(self.zeros())}.p0"
        return Value(call_llvm(builder(), name, self._type, *where, self.splat(fill).raw))

    def store(self, address: Integer, vector: Value) -> None:
        moves.store(address, self.convert(vector))

    def store_first(self, address: Integer, count: Integer, vector: Value) -> None:
        """Store so many lanes, and leave the memory of the others untouched."""
        where = self._mask_arguments(address, count)
        name = f"llvm.masked.store.{type_suffix(self.zeros())}.p0"
        call_llvm(builder(), name, ir.VoidType(), self.convert(vector).raw, *where)

    def _mask_arguments(self, address: Integer, count: Integer) -> tuple[Any, Any, Any]:
        """The pointer, the alignment and the mask that LLVM's masked accesses take."""
        pointer = builder().inttoptr(as_integer(address).raw, self._type.as_pointer())
        return pointer, I32(1), self.first_lanes(count).raw

    def convert(self, value: Value) -> Value:
        """A number, or a vector of as many lanes, in this format's dtype. Integers are signed."""
        return value.astype(self._element)

    def convert_unsigned(self, value: Value) -> Value:
        """`convert`, for integers without a sign."""
        return value.astype(self._element, is_signed=False)

    def reinterpret(self, vector: Value) -> Value:
        """The bits of a vector of as many bytes, in this format."""
        return Value(builder().bitcast(vector.raw, self._type))

    def map(self, function: Callable[..., Any], vector: Value) -> Value:
        """A function of the scalar library in each lane, with the bits that it gives a number.

        This is a loop over the lanes, which LLVM is told to turn into a single turn of vectors.
        """
        if traces[-1].context is None:
            return vector
        slot = cgutils.alloca_once_value(builder(), vector.raw)
        elements = builder().bitcast(slot, self._element.as_pointer())
        with vector_loop(builder(), I64(self.lanes), self.lanes, 1, may_unroll=False) as lane:
            element = builder().gep(elements, [lane], inbounds=True)
            builder().store(call_scalar(function, Value(builder().load(element))).raw, element)
        return Value(builder().load(slot))

    def exp(self, vector: Value) -> Value:
        """The scalar library's exponential, in each lane."""
        return self.map(exponential.exp, vector)


def _as_function(method: Callable[..., Any]) -> Callable[..., Any]:
    """Numba tells functions apart by their identity, which a bound method does not keep."""
    return partial(method)


@typeof_impl.register(Simd)
def _as_namespace(simd: Simd, context: Any) -> Any:
    """To Numba a format is like a module, whose attributes are looked up while it compiles."""
    return types.Module(simd)
