"""Rearrangements of lanes that LLVM's generic vectors cannot express, on vectors of 32 bytes.

`permuting_loader` and `byte_shuffler` serve every target. The rest are AVX2's own instructions for
bytes and 16-bit integers, which work on each half of a vector apart. Their caller tests
`target.has_avx2()`.
"""

from collections.abc import Callable

from llvmlite import ir

from ...._jit import target
from ...._jit.codegen.machine import I32, I64, call_llvm
from ..runtime.abi import LANE
from .lanes import select
from .moves import load, store
from .tracing import unrolled
from .value import Value, builder, shuffle

_BYTES = ir.VectorType(ir.IntType(8), 32)
_SHORTS = ir.VectorType(ir.IntType(16), 16)
_INTS = ir.VectorType(I32, 8)


def permuting_loader() -> Callable[[Value, Value], Value]:
    """`load(address, picks)`: of the 16 int32 at an address, the 8 that a vector of int32 names.

    Call this in a kernel's builder, since it asks about the target.
    """
    features = target.vector_features()
    if "avx512" in features:
        return _permute_one_register
    return _permute_two_registers if "avx2" in features else _pick_singly


def _permute_one_register(address: Value, picks: Value) -> Value:
    lanes = [*range(_INTS.count)]
    both = load(address, ir.VectorType(I32, 2 * _INTS.count))
    found = _x86("avx512.permvar.si.512", both.raw.type, both, shuffle(picks, picks, 2 * lanes))
    return shuffle(found, found, lanes)


def _permute_two_registers(address: Value, picks: Value) -> Value:
    low, high = (_x86("avx2.permd", _INTS, load(address + at, _INTS), picks) for at in (0, 32))
    return select(picks < _INTS.count, low, high)


def _pick_singly(address: Value, picks: Value) -> Value:
    found = _INTS(None)
    for lane in map(I32, range(_INTS.count)):
        pick = Value(builder().extract_element(picks.raw, lane)).astype(I64, is_signed=False)
        found = builder().insert_element(found, load(address + pick * 4, I32).raw, lane)
    return Value(found)


def byte_shuffler() -> Callable[[Value, Value, Value], None]:
    """`shuffle(dst, src, picks)`: store the bytes of the lane at `src` that those at `picks` name.

    They must be below 16. Call this in a kernel's builder, since it asks about the target.
    """
    return _shuffle_in_a_register if target.has_avx2() else _shuffle_singly


@unrolled
def _shuffle_in_a_register(dst: Value, src: Value, picks: Value) -> None:
    lane = ir.VectorType(_BYTES.element, LANE)
    store(dst, _x86("ssse3.pshuf.b.128", lane, load(src, lane), load(picks, lane)))


@unrolled
def _shuffle_singly(dst: Value, src: Value, picks: Value) -> None:
    for k in range(LANE):
        store(dst + k, load(src + load(picks + k, _BYTES.element).astype(I64), _BYTES.element))


def unpack_bytes(a: Value, b: Value) -> tuple[Value, Value]:
    """Interleave the first 8 bytes of each half of two vectors, and likewise their last 8."""
    low = [half + k // 2 + k % 2 * _BYTES.count for half in (0, LANE) for k in range(LANE)]
    return shuffle(a, b, low), shuffle(a, b, [pick + LANE // 2 for pick in low])


def multiply_add_pairs(a: Value, b: Value) -> Value:
    """Multiply two vectors as int16, and add each pair of neighbours into an int32."""
    shorts = [Value(builder().bitcast(each.raw, _SHORTS)) for each in (a, b)]
    return _x86("avx2.pmadd.wd", _INTS, *shorts)


def pack_to_bytes(a: Value, b: Value, c: Value, d: Value) -> Value:
    """Clamp four vectors of int32 to unsigned bytes. Its order undoes two rounds of unpacking."""
    low = _x86("avx2.packssdw", _SHORTS, a, b)
    high = _x86("avx2.packssdw", _SHORTS, c, d)
    return _x86("avx2.packuswb", _BYTES, low, high)


def _x86(instruction: str, result: ir.Type, *operands: Value) -> Value:
    raws = [each.raw for each in operands]
    return Value(call_llvm(builder(), f"llvm.x86.{instruction}", result, *raws))
