"""A few rows times a matrix with contiguous columns, as a layer's weights are: by inner products.

With few rows, packing the weights would take as long as the arithmetic. So they are read once, as
they lie, and vectors run along k. A tile keeps a vector of totals for each of a few rows and
columns, and adds up the lanes of them all together at its end. Only `a` is packed, with the rows of
a tile interleaved a vector at a time.
"""

from functools import partial
from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL
from ...._jit.registry import registered
from ..runtime.abi import LINE
from ..runtime.jobs import operands_of, params_of
from ..simd.flow import Variable, loop, when
from ..simd.formats import Simd
from ..simd.lanes import deinterleave, minimum, multiply_add, select
from ..simd.moves import prefetch, store
from ..simd.stored import Stored
from ..simd.tracing import unrolled
from ..simd.value import Value, shuffle
from .blocked_plan import DOT_TILE_COLUMNS, BlockedParams
from .kernel_plan import MR, ProductOperands
from .microkernel import tile_rows
from .units import epilogue, unit_at

_PREFETCH_BYTES = 2048
"""How far beyond the tile's own columns the weights are prefetched."""


def _tile_heights(simd: Simd) -> tuple[int, ...]:
    """The totals of the highest fill three quarters of the registers."""
    return (1, 2, 4, MR) if simd.nbytes == LINE else (1, 2, MR // 2)


def _load_last(simd: Simd, of: dtypes.dtype, p: Any, line: Value) -> Value:
    """The vector that ends a row or column, with zeros for the terms of the whole vectors."""
    vector = Stored(simd, of).load(line + (p.k - simd.lanes) * of.itemsize)
    return select(simd.first_lanes(-p.k & (simd.lanes - 1)), 0, vector)


def _pack_rows(simd: Simd, of: dtypes.dtype, p: Any, packed: Value, a: Value) -> None:
    load = Stored(simd, of).load
    mr = _tile_heights(simd)[-1]
    padded_k = (p.k + (simd.lanes - 1)) & -simd.lanes
    whole = p.k & -simd.lanes
    for row in loop(p.m):
        source = a + row * p.a_row_stride
        target = packed + row // mr * mr * padded_k * simd.width + row % mr * simd.nbytes
        for term in loop(0, whole, simd.lanes):
            simd.store(target + term * (mr * simd.width), load(source + term * of.itemsize))
        with when(whole < p.k):
            simd.store(target + whole * (mr * simd.width), _load_last(simd, of, p, source))


def _sum_lanes(vectors: list[Value]) -> list[Value]:
    """The sum of each vector's lanes, in order, in as few vectors as hold them."""
    for _ in range(vectors[0].lanes.bit_length() - 1):
        pairs = zip(vectors[::2], [*vectors[1::2], vectors[-1]])
        vectors = [even + odd for even, odd in (deinterleave(a, b) for a, b in pairs)]
    return vectors


def _multiply_columns(
    simd: Simd, of: dtypes.dtype, p: Any, totals: Value, packed: Value, b: Value, columns: Value
) -> None:
    """The totals of all the rows with up to `DOT_TILE_COLUMNS` columns."""
    load = Stored(simd, of).load
    heights = _tile_heights(simd)
    mr = heights[-1]
    padded_k = (p.k + (simd.lanes - 1)) & -simd.lanes
    whole = p.k & -simd.lanes
    b_columns = [b + minimum(columns - 1, j) * p.b_column_stride for j in range(DOT_TILE_COLUMNS)]
    step_bytes = DOT_TILE_COLUMNS * simd.lanes * of.itemsize
    ahead = Variable(b + DOT_TILE_COLUMNS * p.b_column_stride + _PREFETCH_BYTES)
    ahead_step = b.like(step_bytes) // ((p.m + (mr - 1)) // mr)

    def compute_tile(row: Value, rows: list[Value], first: Value) -> None:
        sums = [[Variable(simd.zeros()) for _ in b_columns] for _ in rows]
        a_rows = [packed + row * padded_k * simd.width + each * simd.nbytes for each in rows]

        def add_terms(term: Value, b_vectors: list[Value]) -> None:
            for a_row, row_sums in zip(a_rows, sums):
                a = simd.load(a_row + term * (mr * simd.width))
                for vector, total in zip(b_vectors, row_sums):
                    total.value = multiply_add(a, vector, total.value)

        for term in loop(first, minimum(first + p.kc, whole), simd.lanes):
            for line in range(0, step_bytes, LINE):
                prefetch(ahead.value + line)
            ahead.value += ahead_step
            add_terms(term, [load(column + term * of.itemsize) for column in b_columns])
        with when((whole < p.k) & (first + p.kc >= p.k)):
            add_terms(whole, [_load_last(simd, of, p, column) for column in b_columns])

        results = _sum_lanes([total.value for row_sums in sums for total in row_sums])
        row_format = Simd(of._opmath, lanes=DOT_TILE_COLUMNS)
        for index in range(len(rows)):
            vector, lane = divmod(index * DOT_TILE_COLUMNS, simd.lanes)
            picks = [*range(lane, lane + DOT_TILE_COLUMNS)]
            found = shuffle(results[vector], results[vector], picks)
            target = totals + (row + index) * p.totals_stride
            store(target, select(first > 0, row_format.load(target) + found, found))

    for first in loop(0, p.k, p.kc):
        for row in loop(0, p.m, mr):
            for rows in tile_rows(minimum(p.m - row, mr), heights):
                compute_tile(row, rows, first)


@registered(lambda wanted: zip(wanted.floats()), ops=["matmul"])
def dot_tiles(element: str) -> Any:
    """The task for `a @ b + bias`, where both are contiguous along a k of a vector or more."""
    of = dtypes.BY_NAME[element]
    simd = Simd(of._opmath)
    width = simd.width
    pack_rows = unrolled(partial(_pack_rows, simd, of))
    multiply_columns = unrolled(partial(_multiply_columns, simd, of))
    finish = epilogue(of)

    @njit(**KERNEL)
    def dot_tiles(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(ProductOperands, job)
        p = params_of(BlockedParams, job)
        packed = scratch + p.mc * p.totals_stride
        packed_a = 0
        for index in range(start, stop):
            unit = unit_at(index, ops, p)
            if unit.a != packed_a:
                pack_rows(p, packed, unit.a)
                packed_a = unit.a
            for column in range(unit.first_column, unit.end_column, p.nc):
                columns = min(p.nc, unit.end_column - column)
                for done in range(0, columns, DOT_TILE_COLUMNS):
                    b = unit.b + (column + done) * p.b_column_stride
                    multiply_columns(p, scratch + done * width, packed, b, columns - done)
                finish(p, unit, scratch, 0, p.m, column, columns)
        return 0

    return dot_tiles
