"""Move the lines of one unit into the slots, and their results out.

`p` and `ops` are the kernel's records. At `starts` is the address of the line for each lane.
"""

from typing import Any

from ..simd import moves
from ..simd.flow import loop, when
from ..simd.formats import Simd
from ..simd.lanes import deinterleave, minimum
from ..simd.moves import load_word
from ..simd.value import Value


def _input_vector(ops: Any, slots: Value, index: Value) -> Value:
    return slots + load_word(ops.input_vectors, index)


def _output_vector(ops: Any, slots: Value, index: Value) -> Value:
    return slots + load_word(ops.output_vectors, index)


def load_rows(simd: Simd, p: Any, ops: Any, slots: Value, starts: Value) -> None:
    """Transpose contiguous lines, in squares. The last square steps back to end with the lines."""
    lines = [load_word(starts, lane) for lane in range(simd.lanes)]
    count = p.reads * p.parts
    for square in loop(0, count, simd.lanes):
        first = minimum(square, count - simd.lanes)
        columns = simd.load_transposed([line + first * simd.width for line in lines])
        for k, column in enumerate(columns):
            simd.store(_input_vector(ops, slots, first + k), column)


def load_columns(simd: Simd, p: Any, ops: Any, slots: Value, starts: Value) -> None:
    """Copy lines that lie side by side already."""
    start = load_word(starts)
    for k in loop(p.reads):
        address = start + k * p.stride
        with when(p.parts == 1):
            simd.store(_input_vector(ops, slots, k), simd.load(address))
        with when(p.parts == 2):
            both = deinterleave(simd.load(address), simd.load(address + simd.nbytes))
            for part, vector in enumerate(both):
                simd.store(_input_vector(ops, slots, k * 2 + part), vector)


def load_strided(simd: Simd, p: Any, ops: Any, slots: Value, starts: Value) -> None:
    """Gather lines of any layout, an element at a time."""
    lines = [load_word(starts, lane) for lane in range(simd.lanes)]
    for k in loop(p.reads):
        for part in loop(p.parts):
            offset = k * p.stride + part * simd.width
            vector = simd.gather([line + offset for line in lines])
            simd.store(_input_vector(ops, slots, k * p.parts + part), vector)


def apply_window(simd: Simd, p: Any, ops: Any, slots: Value) -> None:
    for k in loop(p.reads):
        vector = _input_vector(ops, slots, k)
        simd.store(vector, simd.load(vector) * simd.broadcast(ops.window + k * simd.width))


def store_rows(simd: Simd, p: Any, ops: Any, slots: Value, first_line: Value) -> None:
    """Scale the results, and write them as contiguous lines. A spare lane repeats the last line."""
    scale = simd.convert(p.scale)
    pitch = p.writes * simd.width
    lines = [ops.out + minimum(first_line + k, p.lines - 1) * pitch for k in range(simd.lanes)]
    with when(p.writes >= simd.lanes):
        for square in loop(0, p.writes, simd.lanes):
            first = minimum(square, p.writes - simd.lanes)
            vectors = [_output_vector(ops, slots, first + k) for k in range(simd.lanes)]
            for line, numbers in zip(lines, simd.load_transposed(vectors)):
                simd.store(line + first * simd.width, numbers * scale)
    with when(p.writes < simd.lanes):
        for k in loop(p.writes):
            vector = _output_vector(ops, slots, k)
            for lane, line in enumerate(lines):
                number = simd.load_one(vector + lane * simd.width)
                moves.store(line + k * simd.width, number * scale)
