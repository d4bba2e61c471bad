"""Dot products of bytes: each int32 lane adds four products of an unsigned byte and a signed one.

Every form here is exact. `Pairs` serves any CPU. The others need an extension that no level of CPU
includes, so each spells its one instruction in assembly. LLVM then knows nothing of the extension,
and uses it nowhere else. A kernel branches to such a form only where its plan found the extension.
"""

from llvmlite import ir

from ...._core import dtypes
from ...._jit import target
from ...._jit.codegen.machine import I32, I64, call_llvm
from ...._jit.levels import Extension
from .formats import Simd
from .tracing import unrolled
from .value import Value, builder, shuffle, type_suffix

_I16 = ir.IntType(16)


class ByteDots:
    """A form of the product. It sees its operands as *planes*, whose products add up to theirs.

    Make one in a kernel's builder. All its vectors are of int32, whatever their bits mean.
    """

    extension = Extension.NONE
    planes = 1
    subtracted = 0
    """What `load_unsigned` takes from each byte."""

    def __init__(self) -> None:
        self.simd = Simd(dtypes.int32)

    def load_unsigned(self, plane: int, address: Value) -> Value:
        """One plane of the vector of unsigned bytes at an address."""
        return self.simd.load(address)

    def signed_plane(self, plane: int, quads: Value) -> Value:
        """One plane of a vector of signed bytes, of any length."""
        return quads

    def add_products(self, signed: Value, unsigned: Value, total: Value) -> Value:
        """The total, with the products of one plane of each operand."""
        raise NotImplementedError


class Pairs(ByteDots):
    """The even bytes and the odd ones, widened to int16. `vpmaddubsw` would saturate."""

    planes = 2

    def __init__(self) -> None:
        super().__init__()
        instructions = {32: "avx2.pmadd.wd", 64: "avx512.pmaddw.d.512"}
        self._instruction = instructions[self.simd.nbytes] if target.has_avx2() else None

    def load_unsigned(self, plane: int, address: Value) -> Value:
        return _as_lanes((_as_lanes(self.simd.load(address), _I16) >> 8 * plane) & 0xFF, I32)

    def signed_plane(self, plane: int, quads: Value) -> Value:
        return _as_lanes(_as_lanes(quads, _I16) << 8 * (1 - plane) >> 8, I32)

    def add_products(self, signed: Value, unsigned: Value, total: Value) -> Value:
        a, b = _as_lanes(signed, _I16), _as_lanes(unsigned, _I16)
        if self._instruction:
            name = f"llvm.x86.{self._instruction}"
            return total + Value(call_llvm(builder(), name, total.raw.type, a.raw, b.raw))
        products = a * b  # at most 255 * 127 in size, which fits
        even, odd = (shuffle(products, products, [*range(k, a.lanes, 2)]) for k in (0, 1))
        return total + (even.astype(I32) + odd.astype(I32))


class Avx512Vnni(ByteDots):
    extension = Extension.AVX512_VNNI

    def add_products(self, signed: Value, unsigned: Value, total: Value) -> Value:
        return _accumulate("vpdpbusd $1, $2, $0", "v", signed, unsigned, total)


class AvxVnni(ByteDots):
    extension = Extension.AVX_VNNI

    def add_products(self, signed: Value, unsigned: Value, total: Value) -> Value:
        return _accumulate("{vex} vpdpbusd $1, $2, $0", "x", signed, unsigned, total)


class NeonDot(ByteDots):
    """Arm's instruction takes two signed operands, and half of one of our vectors."""

    extension = Extension.NEON_DOT
    subtracted = 128

    def load_unsigned(self, plane: int, address: Value) -> Value:
        return _as_lanes(_as_lanes(self.simd.load(address), ir.IntType(8)) ^ -self.subtracted, I32)

    def add_products(self, signed: Value, unsigned: Value, total: Value) -> Value:
        instruction = ".arch_extension dotprod\nsdot $0.4s, $1.16b, $2.16b"
        low, high = (
            _accumulate(instruction, "w", *[shuffle(x, x, half) for x in (signed, unsigned, total)])
            for half in ([0, 1, 2, 3], [4, 5, 6, 7])
        )
        return shuffle(low, high, [*range(8)])


def extended_form() -> ByteDots:
    """The form that an extension gives to the target's vectors, or `Pairs` if there is none."""
    features = target.vector_features()
    for feature, form in ("avx512", Avx512Vnni), ("avx2", AvxVnni), ("neon", NeonDot):
        if feature in features:
            return form()
    return Pairs()


def _as_lanes(vector: Value, element: ir.IntType) -> Value:
    """A vector's bits, as integers of another width."""
    lanes = vector.lanes * vector.element.width // element.width
    return Value(builder().bitcast(vector.raw, ir.VectorType(element, lanes)))


def _accumulate(instruction: str, register: str, a: Value, b: Value, total: Value) -> Value:
    """An instruction that updates `$0` from `$1` and `$2`, all in one class of registers."""
    signature = ir.FunctionType(total.raw.type, [total.raw.type] * 3)
    constraints = f"={register},{register},{register},0"
    # With a side effect, it is never hoisted above the branch that asks for the extension.
    return Value(
        builder().asm(signature, instruction, constraints, [a.raw, b.raw, total.raw], True)
    )


def largest_magnitude(floats: Value) -> Value:
    """The largest absolute value in a vector of float32, or NaN if it holds one."""
    # As integers, magnitudes keep their order, and NaN comes after infinity.
    bits = Simd(dtypes.int32, lanes=floats.lanes).reinterpret(abs(floats))
    largest = call_llvm(builder(), f"llvm.vector.reduce.smax.{type_suffix(bits)}", I32, bits.raw)
    return Value(builder().bitcast(largest, floats.element))


@unrolled
def cpuid(leaf: Value, subleaf: Value) -> Value:
    """What x86's instruction of that name leaves in `eax`."""
    signature = ir.FunctionType(ir.LiteralStructType([I32] * 4), [I32, I32])
    arguments = [leaf.astype(I32).raw, subleaf.astype(I32).raw]
    found = builder().asm(signature, "cpuid", "={ax},={bx},={cx},={dx},0,2", arguments, True)
    return Value(builder().extract_value(found, 0)).astype(I64, is_signed=False)
