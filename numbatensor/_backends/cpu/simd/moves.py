"""Move bytes, whatever they mean: plainly, past the cache, reversed or transposed."""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir

from ...._jit.codegen.machine import I32, I64, Constant, call_llvm
from ..runtime.abi import LANE, LINE
from .flow import as_integer
from .tracing import unrolled
from .value import Operand, Value, builder, shuffle


def load(address: Value, of: Any) -> Value:
    """Load a value of one of LLVM's types, from an address of any alignment."""
    return Value(builder().load(builder().inttoptr(address.raw, of.as_pointer()), align=1))


@unrolled
def store(address: Value, value: Value) -> None:
    """Store a number or a vector at an address of any alignment."""
    pointer = builder().inttoptr(address.raw, value.raw.type.as_pointer())
    builder().store(value.raw, pointer, align=1)


@unrolled
def stream(address: Value, vector: Value) -> None:
    """Store whole cache lines at an aligned address, past the cache."""
    pointer = builder().inttoptr(address.raw, vector.raw.type.as_pointer())
    stored = builder().store(vector.raw, pointer, align=LINE)
    stored.set_metadata("nontemporal", builder().module.add_metadata([I32(1)]))


def load_word(address: Value, index: Operand = 0) -> Value:
    """One of the 64-bit integers at an address."""
    return load(address + as_integer(index) * 8, I64)


@unrolled
def prefetch(address: Value) -> None:
    """Start loading a line into the second-level cache. Any address is safe."""
    pointer = builder().inttoptr(address.raw, ir.IntType(8).as_pointer())
    call_llvm(builder(), "llvm.prefetch.p0", ir.VoidType(), pointer, I32(0), I32(2), I32(1))


def _words(nbytes: int, width: int = 8) -> Any:
    """LLVM's type for so many bytes, as a vector of integers that are at most `width` wide."""
    word = min(nbytes, width, 8)
    return ir.VectorType(ir.IntType(8 * word), nbytes // word)


@unrolled
def move(dst: Value, src: Value, nbytes: Constant) -> None:
    """Copy a constant number of bytes, a power of two. 0 is for code that is never reached."""
    store(dst, load(src, _words(nbytes or 1)))


@unrolled
def move_reversed(dst: Value, src: Value, nbytes: Constant, width: Constant) -> None:
    """`move`, with the elements of a constant width in reverse order."""
    vector = load(src, _words(nbytes, width))
    words_in_element = max(width // 8, 1)
    picks = [(vector.lanes - 1 - k) ^ (words_in_element - 1) for k in range(vector.lanes)]
    store(dst, shuffle(vector, vector, picks))


@unrolled
def stream_line(dst: Value, src: Value) -> None:
    """Copy one cache line to an aligned address, past the cache."""
    stream(dst, load(src, _words(LINE)))


def load_columns(rows: Sequence[Value], width: int, side: int) -> list[Value]:
    """Load `side` elements at each of some addresses, and give the `side` columns as vectors.

    Each run of `side` rows is a square, which fills its own part of every vector. Zipping vector k
    with vector k + side/2, log2(side) times over, transposes all the squares at once, with no
    shuffle that crosses from one part to another.
    """
    row_type = ir.VectorType(ir.IntType(8 * min(width, 8)), max(side, 2))
    vectors = []
    for k in range(side):
        parts = [load(address, row_type) for address in rows[k::side]]
        while len(parts) > 1:
            both = list(range(2 * parts[0].lanes))
            parts = [shuffle(a, b, both) for a, b in zip(parts[::2], parts[1::2])]
        vectors += parts
    return _transpose_squares(vectors, len(rows) // side)


def _transpose_squares(vectors: list[Value], squares: int) -> list[Value]:
    """Transpose each of the squares that lie side by side in as many vectors as one has rows."""
    side = len(vectors)
    lanes = squares * side
    low = [n * side + k // 2 + k % 2 * lanes for n in range(squares) for k in range(side)]
    halves = low, [pick + side // 2 for pick in low]
    for _ in range(side.bit_length() - 1):
        pairs = [(vectors[k // 2], vectors[(k + side) // 2]) for k in range(side)]
        vectors = [shuffle(a, b, halves[k % 2]) for k, (a, b) in enumerate(pairs)]
    return vectors


def transpose(rows: list[Value], width: int) -> list[Value]:
    """The columns of a square of vectors: small squares are transposed, and then trade places."""
    lanes = len(rows)
    side = LANE // width
    squares = lanes // side
    bands = [_transpose_squares(rows[k : k + side], squares) for k in range(0, lanes, side)]
    even = [lane for lane in range(2 * lanes) if lane // side % 2 == 0]
    for _ in range(squares.bit_length() - 1):
        bands = [
            [shuffle(a, b, picks) for a, b in zip(first, second)]
            for picks in (even, [lane + side for lane in even])
            for first, second in zip(bands[::2], bands[1::2])
        ]
    return [vector for band in bands for vector in band]


@unrolled
def transpose_square(
    width: Constant, side: Constant, dst: Value, dst_pitch: Value, src: Value, src_pitch: Value
) -> None:
    """Transpose a square of `side` elements or, if that is 0, of `LANE` bytes a side."""
    count = side or LANE // width
    columns = load_columns([src + src_pitch * k for k in range(count)], width, count)
    for k, column in enumerate(columns):
        store(dst + dst_pitch * k, column)


@unrolled
def transpose_lines(
    width: Constant,
    lines: Constant,
    dst: Value,
    dst_rows: Value,
    src: Value,
    src_rows: Value,
    streams: Value,
) -> None:
    """Read `LANE` bytes from enough input rows to write whole cache lines to each output row.

    `dst_rows` and `src_rows` are the addresses of tables of each row's offset from `dst` and `src`.
    """
    rows = [src + load_word(src_rows, k) for k in range(lines * LINE // width)]
    columns = load_columns(rows, width, LANE // width)
    with builder().if_else((streams != 0).raw) as (streaming, cached):
        with streaming:
            for k, column in enumerate(columns):
                stream(dst + load_word(dst_rows, k), column)
            # Or LLVM merges the last stores of the branches, and drops the hint.
            builder().asm(ir.FunctionType(ir.VoidType(), []), "", "~{memory}", [], True)
        with cached:
            for k, column in enumerate(columns):
                store(dst + load_word(dst_rows, k), column)
