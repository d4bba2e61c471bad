"""The task for batches of Fourier transforms, side by side in the lanes of vectors.

A unit is as many lines as a vector has lanes. They are transposed into slots, pass through some
stages, and are transposed back. So every lane does the same, whatever the length, and no line's
error or NaN reaches another. Tables say where each number goes: `launches/fourier.py` makes them.
"""

from functools import partial
from itertools import product
from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, fields, words
from ...._jit.registry import registered
from ..legacy import abi
from ..legacy.abi import BODY_AT, RADICES, VECTOR, Lines, Stage, Transform, size_of
from ..legacy.emitting import Value, Vectors, emitted, span, when
from ..loops.batches import locate
from ..runtime.abi import OPERANDS_AT, Job
from . import butterflies

_DIMS_AT, _STAGES_AT, _STAGE_BYTES = BODY_AT + size_of(Lines), size_of(Transform), size_of(Stage)
_LONGEST_UNROLLED = max(RADICES)


def _take_rows(lanes: Vectors, slots: Value, places: Value, count: Value, starts: Value) -> None:
    """Of contiguous lines, in squares. The last steps back to end with the lines."""
    lines = [starts.word(lane) for lane in range(lanes.count)]
    for next_square in span(count, lanes.count):
        first = next_square.at_most(count - lanes.count)
        for k, column in enumerate(lanes.columns([line + first * lanes.width for line in lines])):
            (slots + places.word(first + k)).store(column)


def _take_any(
    lanes: Vectors,
    slots: Value,
    places: Value,
    count: Value,
    starts: Value,
    step: Value,
    parts: Value,
) -> None:
    lines = [starts.word(lane) for lane in range(lanes.count)]
    for k in span(count):
        for part in span(parts):
            at = k * step + part * lanes.width
            column = lanes.gather([line + at for line in lines])
            (slots + places.word(k * parts + part)).store(column)


def _take_columns(
    lanes: Vectors,
    slots: Value,
    places: Value,
    count: Value,
    first: Value,
    step: Value,
    parts: Value,
) -> None:
    """Of lines that lie side by side already."""
    for k in span(count):
        with when(parts.equals(1)):
            (slots + places.word(k)).store(lanes.load(first + k * step))
        with when(parts.equals(2)):
            for part, column in enumerate(lanes.load_pairs(first + k * step)):
                (slots + places.word(k * 2 + part)).store(column)


def _weigh(lanes: Vectors, slots: Value, places: Value, count: Value, window: Value) -> None:
    for k in span(count):
        slot = slots + places.word(k)
        slot.store(lanes.load(slot) * lanes.repeat(window + k * lanes.width))


def _give(
    lanes: Vectors,
    slots: Value,
    places: Value,
    count: Value,
    out: Value,
    lines: Value,
    scale: Value,
) -> None:
    """Write contiguous lines. A spare lane repeats the last line."""
    factor, pitch = lanes.repeat(scale), count * lanes.width
    rows = [out + (lines - 1).at_most(lane) * pitch for lane in range(lanes.count)]
    with when(count > lanes.count - 1):
        for next_square in span(count, lanes.count):
            first = next_square.at_most(count - lanes.count)
            square = [slots + places.word(first + k) for k in range(lanes.count)]
            for row, numbers in zip(rows, lanes.columns(square)):
                (row + first * lanes.width).store(numbers * factor)
    with when(count < lanes.count):
        for k in span(count):
            slot = slots + places.word(k)
            for lane, row in enumerate(rows):
                (row + k * lanes.width).store(
                    lanes.one(slot + lane * lanes.width) * lanes.one(scale)
                )


@registered(lambda wanted: product(wanted.computed()), ops=["fft"])
def transform(real: str) -> Any:
    """Its operands are the output, the input, the tables, and a window for real lines or 0."""
    lanes = Vectors(dtypes.BY_NAME[real])
    abreast, width = lanes.count, lanes.width

    def compiled(*functions: Any) -> list[Any]:
        return [emitted(partial(function, lanes)) for function in functions]

    take_rows, take_columns, take_any = compiled(_take_rows, _take_columns, _take_any)
    weigh, give, clear = compiled(_weigh, _give, butterflies.clear)
    join, join_prime = compiled(butterflies.join, butterflies.join_prime)
    multiply, untangle = compiled(butterflies.multiply, butterflies.untangle)

    @njit(**KERNEL)
    def transform(job: int, start: int, stop: int, scratch: int) -> int:
        program, operands = fields(Job, job).program, words(job + OPERANDS_AT)
        lines, step, ndim = fields(Lines, program + BODY_AT)
        out, source, tables, window = operands[0], operands[1], operands[2], operands[3]
        t, dims = fields(Transform, tables), program + _DIMS_AT
        starts, slots, sources = words(scratch), scratch + abi.SLOTS_AT, tables + t.sources
        apart, line, left = words(dims)[1], 0, 0
        for unit in range(start, stop):
            count = min(abreast, lines - unit * abreast)
            side_by_side = apart == t.parts * width and count == abreast
            for lane in range(abreast):
                if lane < count and left:
                    line, left = line + apart, left - 1
                elif lane < count:
                    offset, _, left = locate(unit * abreast + lane, dims, ndim)
                    line, left = source + offset, left - 1
                    side_by_side &= lane == 0
                starts[lane] = line
            if step == t.parts * width and t.reads * step >= VECTOR:
                take_rows(slots, sources, t.reads * t.parts, scratch)
            elif side_by_side:
                take_columns(slots, sources, t.reads, starts[0], step, t.parts)
            else:
                take_any(slots, sources, t.reads, scratch, step, t.parts)
            if window:
                weigh(slots, sources, t.reads, window)
            for index in range(t.stages):
                s = fields(Stage, tables + _STAGES_AT + index * _STAGE_BYTES)
                first, places, factors = slots + s.first, tables + s.places, tables + s.factors
                if s.kind > _LONGEST_UNROLLED:
                    join_prime(s.kind >> 1, first, s.size, s.part, factors, slots + t.spare)
                elif s.kind > 0:
                    join(s.kind, first, s.size, s.part, factors)
                elif s.kind == abi.MULTIPLY:
                    multiply(slots, s.size, places, factors)
                elif s.kind == abi.UNTANGLE:
                    untangle(slots, s.size, places, factors)
                else:
                    clear(slots, s.size, places)
            own = out + unit * abreast * t.writes * width
            give(slots, tables + t.results, t.writes, own, count, tables + t.scale)
        return 0

    return transform
