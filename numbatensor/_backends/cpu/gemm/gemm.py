"""The task for small, narrow and middling matrix products, for batches of them, and for `cdist`.

A *tile* of the result, up to six rows of two vectors, stays in registers while it is summed. The
left operand is read an element at a time, so it can have any strides. Of the right one, a block of
columns is *packed* into a panel for each tile, unless it is small and contiguous already. The last
vector of a row steps back to end with the row; an element's sum is the same wherever it falls.

A unit is some rows of one block of columns.
"""

from functools import partial
from itertools import pairwise, product
from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, fields, words
from ...._jit.registry import registered
from ..legacy.abi import BODY_AT, PANELS_AT, TILE_ROWS, VECTOR, Product, size_of
from ..legacy.emitting import Total, Value, Vectors, emitted, span, when
from ..loops.batches import locate
from ..runtime.abi import OPERANDS_AT, Job

_DIMS_AT, _PANEL = BODY_AT + size_of(Product), 2 * VECTOR
_KEPT_AT = _PANEL
"""The scratch memory has a tile's bias, its totals so far, and then the panels."""
_RUN = 32
"""So many matrices of a few rows are taken together."""
_AHEAD = 16
"""Rows by which packing prefetches, since the CPU does not foresee a jump to another page."""
_PARTIAL = 0
"""In place of a number of vectors: one, of which only a row's worth may be read."""


class _Products:
    """What a tile sums. Each stretch of terms starts from 0, which keeps the error low."""

    stretch = 256

    def __init__(self, lanes: Vectors) -> None:
        self.lanes = self.totals = lanes

    def term(self, x: Value, y: Value) -> Value:
        return x * y

    def widened(self, part: Value) -> Value:
        return part

    def result(self, total: Value, bias: Value) -> Value:
        return total + self.lanes.load(bias)


class _Distances(_Products):
    """Of float32, and as accurate as `sum`."""

    stretch = 16

    def __init__(self, lanes: Vectors) -> None:
        self.lanes, self.totals = lanes, Vectors(dtypes.float64, 2 * VECTOR)

    def term(self, x: Value, y: Value) -> Value:
        difference = x - y
        return difference * difference

    def widened(self, part: Value) -> Value:
        return self.totals.converted(part)

    def result(self, total: Value, bias: Value) -> Value:
        return self.lanes.root(self.lanes.converted(total))


def _tile(sums: _Products, height: int, vectors: int, *args: Value) -> None:
    out, a, b, rows, columns, length, down, along, step, second, beside, end, scratch = args
    lanes, pitch = sums.lanes, columns * sums.lanes.width
    places = [(rows - 1).at_most(row) for row in range(height)]  # the last stands in for the rest
    cells = list(product(range(height), range(vectors or 1)))
    kept = [scratch + _KEPT_AT + cell * 2 * VECTOR for cell in range(len(cells))]
    for first in span(length, sums.stretch):
        parts, stop = [Total(lanes.zero(a)) for _ in cells], (first + sums.stretch).at_most(length)
        for k in span(stop, 1, first):
            if height == TILE_ROWS:  # the next tile's rows, if they are contiguous
                (a + down * height + k * (height * lanes.width)).prefetch()
            ys = [lanes.load(b + k * step + second * vector) for vector in range(vectors)]
            ys = ys or [lanes.load_first(b + k * step, columns)]
            for row, place in enumerate(places):
                x = lanes.repeat(a + place * down + k * along)
                for vector, y in enumerate(ys):
                    parts[row * len(ys) + vector].add(sums.term(x, y))
        totals = [Total(sums.widened(part.value)) for part in parts]
        with when(first > 0):
            for total, address in zip(totals, kept):
                total.add(sums.totals.load(address))
        with when(stop < length):
            for total, address in zip(totals, kept):
                address.store(total.value)
        with when(stop.equals(length)):
            results = [
                (
                    out + places[row] * pitch + beside * k,
                    sums.result(total.value, scratch + k * VECTOR),
                )
                for (row, k), total in zip(cells, totals)
            ]
            # A row narrower than a vector is stored whole, over rows that are yet to be written.
            is_last = (columns < lanes.count).both(out + rows * pitch + VECTOR > end)
            with when(is_last.otherwise()):
                for target, result in results:
                    target.store(result)
            with when(is_last):
                for target, result in results if vectors < 2 else ():
                    lanes.store_first(target, result, columns)


def _tiles(sums: _Products, *args: Value) -> None:
    """Tiles of one size, which follow each other in the output."""
    vectors, count, by_a, by_b, out, a, b, rows, columns, *rest = args
    by_out = rows * columns * sums.lanes.width
    for known, (lower, height) in product((_PARTIAL, 1, 2), pairwise((0, 1, 4, TILE_ROWS))):
        with when(vectors.equals(known).both(rows > lower).both(rows < height + 1)):
            for k in span(count):
                starts = out + k * by_out, a + k * by_a, b + k * by_b
                _tile(sums, height, known, *starts, rows, columns, *rest)


def _keep_bias(lanes: Vectors, scratch: Value, bias: Value, beside: Value, count: Value) -> None:
    for k in range(2):
        (scratch + k * VECTOR).store(lanes.load_first(bias + beside * k, count))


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
                    (source + (k + _AHEAD) * step + VECTOR - 1).prefetch()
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
    """A fourth operand is a contiguous row to add to each of the result's, or 0."""
    return _task(_Products(Vectors(dtypes.BY_NAME[real])))


@registered(lambda wanted: [()] * (dtypes.float32 in wanted.dtypes), ops=["squared_distance"])
def measure() -> Any:
    """The Euclidean distances from rows to columns."""
    return _task(_Distances(Vectors(dtypes.float32)))


def _task(sums: _Products) -> Any:
    tiles, pack = emitted(partial(_tiles, sums)), emitted(partial(_pack, sums.lanes))
    keep_bias = emitted(partial(_keep_bias, sums.lanes))
    abreast, width = sums.lanes.count, sums.lanes.width

    @njit(**KERNEL)
    def task(job: int, start: int, stop: int, scratch: int) -> int:
        program, operands = fields(Job, job).program, words(job + OPERANDS_AT)
        p, dims, panels = (
            fields(Product, program + BODY_AT),
            program + _DIMS_AT,
            scratch + PANELS_AT,
        )
        bands, blocks, bias = -(-p.rows // p.band), -(-p.columns // p.block), operands[3]
        # An odd number of lines spreads the panels over the cache.
        pitch, per_column = p.columns * width, (p.length | 1) * width
        matrix, rest = divmod(start, bands * blocks)
        first, top = rest // bands * p.block, rest % bands * p.band
        end = operands[0] + (stop // bands * p.rows + stop % bands * p.band) * pitch
        is_one_tile_high = p.rows <= TILE_ROWS and blocks == 1 and not p.packs
        a = b = left = 0
        unit, packed = start, (0, 0)
        keep_bias(scratch, scratch, 0, 0)
        while unit < stop:
            if not left:
                a, b, left = locate(matrix, dims, p.ndim)
                a, b = operands[1] + a, operands[2] + b
            count, bottom = min(p.block, p.columns - first), min(top + p.band, p.rows)
            if p.packs and (packed[0] != b or packed[1] != first):
                pack(panels, per_column, b, p.step, p.across, p.length, first, count, p.columns)
                packed = b, first
            matrices = min(left, stop - unit, _RUN) if is_one_tile_high else 1
            for done in range(0, count, 2 * abreast):
                column = max(min(first + done, p.columns - abreast), 0)
                beside = max(min(abreast, p.columns - abreast - column), 0) * width
                vectors = 1 + (count - done > abreast)
                right, step, second = b + column * width, p.step, beside
                if p.packs:
                    right, step, second = panels + done * per_column, _PANEL, VECTOR
                elif p.columns < abreast:
                    vectors = _PARTIAL
                if bias:
                    keep_bias(scratch, bias + column * width, beside, p.columns)
                row = top
                while row < bottom:
                    rows, out = min(TILE_ROWS, bottom - row), (matrix * p.rows + row) * pitch
                    times, by_a, by_b = max((bottom - row) // TILE_ROWS, 1), rows * p.down, 0
                    if is_one_tile_high:
                        times, by_a, by_b = matrices, words(dims)[1], words(dims)[2]
                    # fmt: off
                    tiles(vectors, times, by_a, by_b, operands[0] + out + column * width,
                          a + row * p.down, right, rows, p.columns, p.length, p.down, p.along,
                          step, second, beside, end, scratch)
                    # fmt: on
                    row += rows * times
            unit, top = unit + matrices, bottom
            if top == p.rows:
                top, first = 0, first + count
            if first == p.columns:
                first, matrix, left = 0, matrix + matrices, left - matrices
                a, b = a + matrices * words(dims)[1], b + matrices * words(dims)[2]
        return 0

    return task
