"""Move bytes, whatever they mean: plainly, past the cache, reversed or transposed."""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir

from ...._jit.codegen.machine import I32, I64, Constant, call_llvm
from ..runtime.abi import LANE, LINE
from .flow import as_integer
from .lanes import select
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
    """Store at an aligned address, past the cache. Stores in a row must fill whole lines."""
    pointer = builder().inttoptr(address.raw, vector.raw.type.as_pointer())
    stored = builder().store(vector.raw, pointer, align=min(vector.nbytes, LINE))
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


@unrolled
def stream_joined_line(dst: Value, head: Value, src: Value, head_bytes: Value) -> None:
    """`stream_line`, with the first bytes taken from the line at `head` in place of `src`."""
    line = _words(LINE, 1)
    is_head = Value(line(list(range(LINE)))) < head_bytes
    stream(dst, select(is_head, load(head, line), load(src, line)))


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
    groups = [_transpose_parts(list(vectors)) for vectors in zip(*bands)]
    return [vector for band in zip(*groups) for vector in band]


def _transpose_parts(vectors: list[Value]) -> list[Value]:
    """Cut each vector into as many parts as there are vectors, and transpose those parts."""
    size = vectors[0].lanes // len(vectors)
    even = [lane for lane in range(2 * vectors[0].lanes) if lane // size % 2 == 0]
    odd = [lane + size for lane in even]
    for _ in range(len(vectors).bit_length() - 1):
        pairs = list(zip(vectors[::2], vectors[1::2]))
        vectors = [shuffle(a, b, picks) for picks in (even, odd) for a, b in pairs]
    return vectors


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
def transpose_rectangle(
    width: Constant, rows: Constant, columns: Constant, dst: Value, src: Value, pitch: Value
) -> None:
    """Transpose between up to four planes, which are `pitch` bytes apart, and pixels without gaps.

    The rows and the columns are the output's. Whichever are fewer are the planes.
    """
    element = ir.IntType(8 * min(width, 8))
    if rows == columns:  # in a caller's branch that is never taken
        return
    if rows < columns:
        pixels = load(src, ir.VectorType(element, rows * columns))
        for row in range(rows):
            store(dst + pitch * row, shuffle(pixels, pixels, [*range(row, pixels.lanes, rows)]))
        return
    planes = [load(src + pitch * k, ir.VectorType(element, rows)) for k in range(columns)]
    planes += planes[:1] * (4 - columns)  # a shuffle takes two vectors of one length
    halves = [shuffle(a, b, [*range(2 * rows)]) for a, b in (planes[:2], planes[2:])]
    picks = [column * rows + row for row in range(rows) for column in range(columns)]
    store(dst, shuffle(halves[0], halves[1], picks))


@unrolled
def transpose_lines(
    width: Constant, dst: Value, dst_rows: Value, src: Value, src_rows: Value
) -> None:
    """Read `LANE` bytes from enough input rows to write a whole cache line to each output row.

    `dst_rows` and `src_rows` are the addresses of tables of each row's offset from `dst` and `src`.
    """
    rows = [src + load_word(src_rows, k) for k in range(LINE // width)]
    for k, column in enumerate(load_columns(rows, width, LANE // width)):
        store(dst + load_word(dst_rows, k), column)


@unrolled
def transpose_line_square(
    width: Constant, dst: Value, dst_rows: Value, src: Value, src_rows: Value
) -> None:
    """Transpose a square that is one cache line a side. The tables are those of `transpose_lines`.

    Each line is read once and written once, so it does no harm if they all share a cache set.
    """
    side = LANE // width
    groups = []
    for first in range(side):
        rows = range(first, LINE // width, side)
        lines = [load(src + load_word(src_rows, k), _words(LINE, width)) for k in rows]
        groups.append(_transpose_parts(lines))
    for lane, squares in enumerate(zip(*groups)):
        for k, column in enumerate(_transpose_squares(list(squares), LINE // LANE), lane * side):
            store(dst + load_word(dst_rows, k), column)
