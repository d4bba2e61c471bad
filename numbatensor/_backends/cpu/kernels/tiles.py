"""The task for small, narrow and middling matrix products, and for batches of them.

A *tile* of the result, up to six rows of two vectors, stays in registers while it is summed. The
left operand is read an element at a time, so it can have any strides. Of the right one, a block of
columns is *packed* into a panel for each tile, unless it is small and contiguous already. The last
vector of a row steps back to end with the row; an element's sum is the same wherever it falls.

A unit is some rows of one block of columns.
"""

from functools import partial
from itertools import product
from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, fields, words
from ...._jit.registry import registered
from ..abi import BODY_AT, OPERANDS_AT, TILE_ROWS, VECTOR, Job, Product, size_of
from .batches import locate
from .emitting import Total, Value, Vectors, emitted, span, when

_DIMS_AT, _PANEL, _PANELS_AT = BODY_AT + size_of(Product), 2 * VECTOR, 2 * VECTOR * TILE_ROWS
_STRETCH = 256
"""So many terms are summed from 0 before they join the total, which keeps the error low."""


def _tile(lanes: Vectors, height: int, vectors: int, *args: Value) -> None:
    out, pitch, rows, a, down, along, b, step, second, beside, length, kept, room = args
    places = [(rows - 1).at_most(row) for row in range(height)]  # the last stands in for the rest
    cells = list(product(range(height), range(vectors)))
    starts, zero = [a + place * down for place in places], lanes.zero(a)
    for first in span(length, _STRETCH):
        totals, stop = [Total(zero) for _ in cells], (first + _STRETCH).at_most(length)
        for k in span(stop, 1, first):
            ys = [lanes.load(b + k * step + second * vector) for vector in range(vectors)]
            for row, start in enumerate(starts):
                x = lanes.repeat(start + k * along)
                for vector, y in enumerate(ys):
                    totals[row * vectors + vector].add(x * y)
        with when(first > 0):
            for cell, total in enumerate(totals):
                total.add(lanes.load(kept + cell * VECTOR))
        with when(stop < length):
            for cell, total in enumerate(totals):
                (kept + cell * VECTOR).store(total.value)
        with when(stop.equals(length)):
            targets = [out + places[row] * pitch + beside * vector for row, vector in cells]
            with when(room > 0):
                for target, total in zip(targets, totals):
                    target.store(total.value)
            if vectors == 1:
                with when(room < 0):
                    for target, total in zip(targets, totals):
                        lanes.store_first(target, total.value, room * -1)


def _tiles(lanes: Vectors, vectors: Value, *args: Value) -> None:
    """A `room` below 0 is minus the number of lanes to store."""
    rows = args[2]
    for count in (1, 2):
        with when(vectors.equals(count)):
            for lower, height in ((0, 1), (1, TILE_ROWS // 2), (TILE_ROWS // 2, TILE_ROWS)):
                with when(rows > lower), when(rows < height + 1):
                    _tile(lanes, height, count, *args)


def _pack(lanes: Vectors, *args: Value) -> None:
    panels, pitch, b, step, across, length, first, count, columns = args
    width, abreast = lanes.width, lanes.count

    def each_vector() -> Any:
        """Its place in the panels, and the address of its first column."""
        for panel in span(count, 2 * abreast):
            for half in span((count - panel).at_most(2 * abreast), abreast):
                column = (first + panel + half).at_most(columns - abreast)
                yield panels + panel * pitch + half * width, b + column * across

    with when(columns < abreast):
        for k in span(length):
            row, at = panels + k * _PANEL, b + k * step
            with when(across.equals(width)):
                row.store(lanes.load_first(at, columns))
            with when(across.equals(width).otherwise()):
                places = [at + (columns - 1).at_most(lane) * across for lane in range(abreast)]
                row.store(lanes.gather(places))
    with when(columns > abreast - 1):
        with when(across.equals(width)):
            for k in span(length):
                for target, source in each_vector():
                    (target + k * _PANEL).store(lanes.load(source + k * step))
        with when(across.equals(width).otherwise()):
            for target, source in each_vector():
                sources = [source + across * lane for lane in range(abreast)]
                in_squares = step.equals(width).both(length > abreast - 1)
                with when(in_squares):
                    for next_square in span(length, abreast):
                        k = next_square.at_most(length - abreast)
                        for n, row in enumerate(lanes.columns([at + k * width for at in sources])):
                            (target + (k + n) * _PANEL).store(row)
                with when(in_squares.otherwise()):
                    for k in span(length):
                        (target + k * _PANEL).store(lanes.gather([at + k * step for at in sources]))


@registered(lambda wanted: product(wanted.computed()), ops=["matmul"])
def multiply(real: str) -> Any:
    lanes = Vectors(dtypes.BY_NAME[real])
    tile, pack = emitted(partial(_tiles, lanes)), emitted(partial(_pack, lanes))
    abreast, width = lanes.count, lanes.width

    @njit(**KERNEL)
    def multiply(job: int, start: int, stop: int, scratch: int) -> int:
        program, operands = fields(Job, job).program, words(job + OPERANDS_AT)
        p, dims, panels = (
            fields(Product, program + BODY_AT),
            program + _DIMS_AT,
            scratch + _PANELS_AT,
        )
        bands, blocks = -(-p.rows // p.band), -(-p.columns // p.block)
        pitch, per_column = (
            p.columns * width,
            (p.length | 1) * width,
        )  # odd, to spread over the cache
        matrix, rest = divmod(start, bands * blocks)
        first, top = rest // bands * p.block, rest % bands * p.band
        # A row narrower than a vector is stored whole, over rows that this task has yet to write.
        end = operands[0] + (stop // bands * p.rows + stop % bands * p.band) * pitch
        a = b = left = 0
        packed = 0, 0
        for _ in range(start, stop):
            if not left:
                a, b, left = locate(matrix, dims, p.ndim)
                a, b = operands[1] + a, operands[2] + b
            count, bottom = min(p.block, p.columns - first), min(top + p.band, p.rows)
            if p.packs and (packed[0] != b or packed[1] != first):
                pack(panels, per_column, b, p.step, p.across, p.length, first, count, p.columns)
                packed = b, first
            row = top
            while row < bottom:
                rows, out = (
                    min(TILE_ROWS, bottom - row),
                    operands[0] + (matrix * p.rows + row) * pitch,
                )
                room = 1 if pitch >= VECTOR or out + rows * pitch + VECTOR <= end else -p.columns
                done = 0
                while done < count:
                    column = max(min(first + done, p.columns - abreast), 0)
                    beside = min(abreast, p.columns - abreast - column) * width
                    right, step, second = b + column * width, p.step, beside
                    if p.packs:
                        right, step, second = panels + done * per_column, _PANEL, VECTOR
                    vectors, target = 1 + (count - done > abreast), out + column * width
                    # fmt: off
                    tile(vectors, target, pitch, rows, a + row * p.down, p.down, p.along,
                         right, step, second, beside, p.length, scratch, room)
                    # fmt: on
                    done += 2 * abreast
                row += TILE_ROWS
            top = bottom
            if top == p.rows:
                top, first = 0, first + count
            if first == p.columns:
                first, matrix, left = 0, matrix + 1, left - 1
                a, b = a + words(dims)[1], b + words(dims)[2]
        return 0

    return multiply
