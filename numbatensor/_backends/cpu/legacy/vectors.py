"""Vector loads, stores and shuffles. They are generic: LLVM picks AVX-512, AVX2, SSE or NEON."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ...._jit.codegen.machine import I32, I64, call_llvm
from ..runtime.abi import LANE, LINE


def _bytes_type(size: int) -> Any:
    return ir.VectorType(ir.IntType(8 * min(size or 1, 8)), max(size // 8, 1))


def load(builder: Any, address: Any, vector: Any) -> Any:
    return builder.load(builder.inttoptr(address, vector.as_pointer()), align=1)


def store(builder: Any, address: Any, value: Any, stream: bool = False) -> None:
    pointer = builder.inttoptr(address, value.type.as_pointer())
    stored = builder.store(value, pointer, align=LINE if stream else 1)
    if stream:
        stored.set_metadata("nontemporal", builder.module.add_metadata([I32(1)]))


def fetch(builder: Any, address: Any) -> None:
    pointer = builder.inttoptr(address, ir.IntType(8).as_pointer())
    call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, I32(0), I32(2), I32(1))


def shuffle(builder: Any, a: Any, b: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(I32, len(picks)), picks))


def splat(builder: Any, value: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, 1)(None), value, I32(0))
    return shuffle(builder, first, first, [0] * lanes)


@intrinsic(prefer_literal=True)
def move(_: Any, dst: Any, src: Any, size: Any) -> Any:
    """Copy a constant number of bytes, a power of two."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        store(builder, args[0], load(builder, args[1], _bytes_type(size.literal_value)))

    return types.void(types.int64, types.int64, size), emit


@intrinsic(prefer_literal=True)
def move_reversed(_: Any, dst: Any, src: Any, size: Any, width: Any) -> Any:
    """`move`, with the elements of a constant width in reverse order."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        word = min(width.literal_value, 8)
        lanes, parts = size.literal_value // word, width.literal_value // word
        vector = load(builder, args[1], ir.VectorType(ir.IntType(8 * word), lanes))
        picks = [(lanes - 1 - k) ^ (parts - 1) for k in range(lanes)]
        store(builder, args[0], shuffle(builder, vector, vector, picks))

    return types.void(types.int64, types.int64, size, width), emit


@intrinsic
def stream_line(_: Any, dst: Any, src: Any) -> Any:
    """Copy one cache line to an aligned address, past the cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        store(builder, args[0], load(builder, args[1], _bytes_type(LINE)), stream=True)

    return types.void(types.int64, types.int64), emit


@intrinsic
def prefetch(_: Any, address: Any) -> Any:
    """Start loading a line into the second-level cache. Any address is safe."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        fetch(builder, args[0])

    return types.void(types.int64), emit


def transposed(
    builder: Any, width: int, n: int, lanes: int, row: Callable[[int], Any]
) -> list[Any]:
    """Load `n` elements at each of `lanes * n` rows, and return the `n` columns as vectors.

    Each lane holds its own square of n by n elements. Zipping vector k with vector k + n/2,
    log2(n) times over, transposes all the squares at once without crossing a lane.
    """
    lane_type = ir.VectorType(ir.IntType(8 * min(width, 8)), max(n, 2))
    vectors = []
    for k in range(n):
        parts = [load(builder, row(lane * n + k), lane_type) for lane in range(lanes)]
        while len(parts) > 1:
            both = list(range(2 * parts[0].type.count))
            parts = [shuffle(builder, a, b, both) for a, b in zip(parts[::2], parts[1::2])]
        vectors += parts
    low = [lane * n + k // 2 + k % 2 * lanes * n for lane in range(lanes) for k in range(n)]
    halves = low, [pick + n // 2 for pick in low]
    for _ in range(n.bit_length() - 1):
        vectors = [
            shuffle(builder, vectors[k // 2], vectors[(k + n) // 2], halves[k % 2])
            for k in range(n)
        ]
    return vectors


@intrinsic(prefer_literal=True)
def transpose_square(
    _: Any, width: Any, side: Any, dst: Any, dst_pitch: Any, src: Any, src_pitch: Any
) -> Any:
    """Transpose a square of `side` elements or, if that is 0, of `LANE` bytes a side."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        def at(base: Any, pitch: Any, k: int) -> Any:
            return builder.add(base, builder.mul(pitch, I64(k)))

        dst, dst_pitch, src, src_pitch = args[2:]
        sizes = width.literal_value, side.literal_value or LANE // width.literal_value
        columns = transposed(builder, *sizes, 1, lambda k: at(src, src_pitch, k))
        for k, column in enumerate(columns):
            store(builder, at(dst, dst_pitch, k), column)

    return types.void(width, side, *[types.int64] * 4), emit


@intrinsic(prefer_literal=True)
def transpose_lines(
    _: Any, width: Any, lines: Any, dst: Any, dst_rows: Any, src: Any, src_rows: Any, stream: Any
) -> Any:
    """Read `LANE` bytes from enough input rows to write whole cache lines to each output row.

    `dst_rows` and `src_rows` are the addresses of tables of each row's offset from `dst` and `src`.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        dst, dst_rows, src, src_rows, streaming = args[2:]

        def at(base: Any, table: Any, k: int) -> Any:
            offsets = builder.inttoptr(table, I64.as_pointer())
            return builder.add(base, builder.load(builder.gep(offsets, [I64(k)])))

        lanes = lines.literal_value * LINE // LANE
        sizes = width.literal_value, LANE // width.literal_value
        columns = transposed(builder, *sizes, lanes, lambda k: at(src, src_rows, k))
        with builder.if_else(builder.icmp_signed("!=", streaming, I64(0))) as branches:
            for branch, nontemporal in zip(branches, (True, False)):
                with branch:
                    for k, column in enumerate(columns):
                        store(builder, at(dst, dst_rows, k), column, nontemporal)
                    if nontemporal:
                        # Or LLVM merges the last stores of the branches, and drops the hint.
                        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "~{memory}", [], True)

    return types.void(width, lines, *[types.int64] * 5), emit


@intrinsic
def true_bits(_: Any, mask: Any) -> Any:
    """A bit for each of the 64 bytes at an address: whether it is not zero."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), 64)
        found = builder.icmp_unsigned("!=", load(builder, args[0], vector), vector(None))
        return builder.bitcast(found, I64)

    return types.int64(types.int64), emit


@intrinsic
def choose(_: Any, condition: Any, a: Any, b: Any) -> Any:
    """`a if condition else b`, for a condition so random that it must not become a branch."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.select(*args)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), emit


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, args: builder.ctpop(args[0])
