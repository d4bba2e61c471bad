"""The arithmetic of a panel: as many rows as a register tile has lanes, one to a lane.

Everything in a panel is transposed. Its scores are `keys @ queries`, and its totals are
`values.T @ weights`. So both products broadcast the elements of a block's rows, which may have any
size, and the softmax never has to fold a vector's lanes.
"""

from functools import reduce
from typing import Any, NamedTuple

from ..gemm.microkernel import microkernel, panel_vectors, tile_rows
from ..simd.flow import Variable, loop, when
from ..simd.formats import Simd
from ..simd.lanes import bit_mask, maximum, minimum, multiply_add, select
from ..simd.moves import transpose
from ..simd.value import Value
from .plan import Softmax
from .softmax import add_weights, raise_maximum, softmax_at, start_softmax, weight

_TILE_HEIGHTS = 2, 4, 6
_KEYS_AT_ONCE = 4
"""Separate maxima hide each other's latency."""


class Panel(NamedTuple):
    places: Any
    """Its first entry in the table of rows."""
    rows: Any
    queries: Any
    totals: Any
    softmax: Any


class Matrix(NamedTuple):
    """The left side of a product, in scratch memory."""

    address: Any
    rows: Any
    terms: Any
    row_stride: Any
    term_stride: Any


def panel_pitch(simd: Simd) -> int:
    """The bytes in a row of a panel."""
    return panel_vectors(simd) * simd.nbytes


def each_vector(simd: Simd, panel: Panel) -> Any:
    """Loop over the offsets of the vectors that a panel's rows reach."""
    return loop(0, panel.rows * simd.width, simd.nbytes)


def softmax_of(simd: Simd, panel: Panel, offset: Value) -> Softmax:
    return softmax_at(panel.softmax + offset, panel_pitch(simd))


def start_panel(simd: Simd, panel: Panel, value_size: Value) -> None:
    for offset in each_vector(simd, panel):
        start_softmax(simd, softmax_of(simd, panel, offset))
        for column in loop(value_size):
            simd.store(panel.totals + column * panel_pitch(simd) + offset, simd.zeros())


def transpose_in(
    simd: Simd, target: Value, staging: Value, pitch: Value, columns: Value, scale: Value
) -> None:
    """Turn a vector's worth of rows into one vector of each row of a panel, in whole squares."""
    for first in loop(0, columns, simd.lanes):
        rows = [simd.load(staging + row * pitch + first * simd.width) for row in range(simd.lanes)]
        for column, vector in enumerate(transpose(rows, simd.width)):
            simd.store(target + (first + column) * panel_pitch(simd), vector * scale)


def transpose_out(
    simd: Simd, staging: Value, pitch: Value, panel: Panel, offset: Value, columns: Value
) -> None:
    """Turn one vector of the totals into so many rows of results, in whole squares."""
    softmax = softmax_of(simd, panel, offset)
    sees, scale = simd.load(softmax.sees) != 0, 1 / simd.load(softmax.sum)
    for first in loop(0, columns, simd.lanes):
        square = panel.totals + first * panel_pitch(simd) + offset
        totals = [simd.load(square + column * panel_pitch(simd)) for column in range(simd.lanes)]
        results = [select(sees, total * scale, 0) for total in totals]
        for row, vector in enumerate(transpose(results, simd.width)):
            simd.store(staging + row * pitch + first * simd.width, vector)


def multiply(simd: Simd, out: Value, a: Matrix, b: Value, lanes: Value, factors: Value) -> None:
    """`out = a @ b + factors * out` in so many lanes, or just the product if `factors` is 0."""
    pitch = panel_pitch(simd)

    def compute_tile(rows: list[Value], offsets: range) -> None:
        zeros = [[simd.zeros()] * len(offsets)] * len(rows)
        a_rows = [a.address + row * a.row_stride for row in rows]
        steps = ((term * a.term_stride, term * pitch) for term in loop(a.terms))
        tile = microkernel(simd, zeros, a_rows, [b + offset for offset in offsets], steps)
        totals = [Variable(vector) for row in tile for vector in row]
        places = [(out + row * pitch + offset, offset) for row in rows for offset in offsets]
        with when(factors != 0):
            for total, (target, offset) in zip(totals, places):
                factor = simd.load(factors + offset)
                total.value = multiply_add(simd.load(target), factor, total.value)
        for total, (target, _) in zip(totals, places):
            simd.store(target, total.value)

    needed = (lanes * simd.width + (simd.nbytes - 1)) & -simd.nbytes
    for nbytes in range(simd.nbytes, pitch + 1, simd.nbytes):
        for first in loop(0, select(needed == nbytes, a.rows, 0), _TILE_HEIGHTS[-1]):
            for rows in tile_rows(minimum(a.rows - first, _TILE_HEIGHTS[-1]), _TILE_HEIGHTS):
                compute_tile([first + row for row in rows], range(0, nbytes, simd.nbytes))


def weigh(simd: Simd, panel: Panel, scores: Value, keys: Value, factors: Value) -> None:
    """Turn a tile's scores into weights, and find the factors for the panel's earlier totals."""
    pitch = panel_pitch(simd)
    for offset in each_vector(simd, panel):
        softmax = softmax_of(simd, panel, offset)
        maxima = [Variable(simd.load(softmax.maximum)) for _ in range(_KEYS_AT_ONCE)]
        for first in loop(0, keys, _KEYS_AT_ONCE):
            for key, each in enumerate(maxima):
                score = simd.load(scores + minimum(first + key, keys - 1) * pitch + offset)
                each.value = maximum(score, each.value)
        largest = reduce(maximum, [each.value for each in maxima])
        largest, factor = raise_maximum(simd, softmax, largest)
        total = Variable(simd.zeros())
        for address in loop(scores + offset, scores + keys * pitch, pitch):
            found = weight(simd, simd.load(address) - largest)
            simd.store(address, found)
            total.value += found
        add_weights(simd, softmax, factor, total.value)
        simd.store(factors + offset, factor)


def has_maximum_below(simd: Simd, panel: Panel, limit: Value) -> Value:
    lanes_below = Variable(panel.rows.like(0))
    for offset in each_vector(simd, panel):
        lanes_below.value |= bit_mask(simd.load(softmax_of(simd, panel, offset).maximum) < limit)
    return lanes_below.value != 0
