"""GEMM: the loops around the micro-kernel, for matrix products and for Euclidean distances.

    for each item of the batch, and each block of nc columns:   pack that block of b
        for each block of mc rows:                              this is a unit
            for each panel of nr columns, and each mr rows:     this is a tile
                for each block of kc terms:                     the micro-kernel

`a` is never packed: it is read an element at a time, so it can have any strides. A small `b` with
contiguous rows is not packed either. The last vector of a row steps back to end with the row, which
is harmless since an element's sum is the same wherever it falls in a tile.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from numba import njit

from ...._core import dtypes
from ...._core.integers import ceil_div
from ...._jit.codegen.machine import KERNEL, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ..loops.batches import locate
from ..runtime.jobs import operands_of, params_of
from ..simd.flow import Variable, loop, when
from ..simd.formats import Simd
from ..simd.lanes import minimum, multiply_add, sqrt
from ..simd.moves import prefetch
from ..simd.tracing import unrolled
from ..simd.value import Value
from .kernel_plan import (
    MR,
    NARROW_VECTOR_BYTES,
    NR_VECTORS,
    TOTALS_BYTES,
    GemmParams,
    ProductOperands,
)
from .microkernel import Tile, Update, microkernel, tile_rows
from .pack import pack_b, panel_offset

_KC = 256
"""The terms of a product that share one running total."""
_TILE_HEIGHTS = 1, 4, MR
"""The rows of the tiles that are compiled."""
_MASKED = 0
"""In place of a tile's number of vectors: one, of which only n lanes may be read."""
_ITEMS_AT_ONCE = 32
"""The items of a batch that are taken together, if each is only one tile high."""


class _Summation(NamedTuple):
    """What a tile computes."""

    simd: Simd
    update: Update
    kc: int
    """Each block of so many terms is summed from 0, which keeps the rounding error low."""
    totals: Simd
    """The format in which the blocks' sums are added."""
    finish: Callable[[Value], Value] | None = None
    """From a total to the result. Without this, the total gets the bias, if there is one."""
    vector_counts: tuple[int, ...] = (_MASKED, 1, NR_VECTORS)
    """The widths of the tiles that are compiled."""


class _Block(NamedTuple):
    """Some rows and columns of the result, in one item of the batch or in several."""

    out: int
    a: int
    b: int
    bias: int
    """The four addresses above are where the first item starts."""
    first_row: int
    end_row: int
    first_column: int
    columns: int
    items: int
    a_item_stride: int
    b_item_stride: int


class _Panel(NamedTuple):
    """The columns that a tile spans."""

    vectors: Any
    b_row_stride: Any
    b_vector_stride: Any
    """The bytes between a row's two vectors."""
    out_vector_stride: Any
    """The bytes between them in the result and the bias: fewer, if the second has stepped back."""


class _Tiles(NamedTuple):
    """A run of tiles of one panel, whose rows follow one another in the result."""

    tiles: Any
    rows: Any
    out: Any
    a: Any
    b: Any
    bias: Any
    """The bias of the first tile, or 0."""
    a_tile_stride: Any
    b_tile_stride: Any


@registered(lambda wanted: zip(wanted.computed()), ops=["matmul"])
def gemm(element: str) -> Any:
    """The task for `a @ b + bias`."""
    simd = Simd(dtypes.BY_NAME[element])
    return _task(_Summation(simd, multiply_add, kc=_KC, totals=simd))


@registered(lambda wanted: zip(wanted.computed()), ops=["matmul"])
def narrow_gemm(element: str) -> Any:
    """`gemm` for rows that fit one narrow vector. Wider stores would straddle cache lines."""
    simd = Simd(dtypes.BY_NAME[element], most_bytes=NARROW_VECTOR_BYTES)
    return _task(_Summation(simd, multiply_add, kc=_KC, totals=simd, vector_counts=(_MASKED, 1)))


@registered(lambda wanted: [()] * (dtypes.float32 in wanted.dtypes), ops=["squared_distance"])
def euclidean_distances() -> Any:
    """The task for distances from the rows of `a` to the columns of `b`, as accurate as `sum`."""
    simd = Simd(dtypes.float32)

    def add_square(a: Value, b: Value, total: Value) -> Value:
        return multiply_add(a - b, a - b, total)

    def root(total: Value) -> Value:
        return sqrt(simd.convert(total))

    wide = Simd(dtypes.float64, lanes=simd.lanes)
    return _task(_Summation(simd, add_square, kc=16, totals=wide, finish=root))


def _task(summation: _Summation) -> Any:
    width = summation.simd.width
    pack = unrolled(partial(pack_b, summation.simd))
    compute_block = _block_loops(summation)

    @njit(**KERNEL)
    def task(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(ProductOperands, job)
        p = params_of(GemmParams, job)
        a_item_stride, b_item_stride = words(ops.batch)[1], words(ops.batch)[2]
        row_blocks = ceil_div(p.m, p.mc)
        item, unit_in_item = divmod(start, row_blocks * ceil_div(p.n, p.nc))
        first_row = unit_in_item % row_blocks * p.mc
        first_column = unit_in_item // row_blocks * p.nc
        # Where this call's results end. It matters only if a row is narrower than a vector.
        out_end = ops.out + (stop // row_blocks * p.m + stop % row_blocks * p.mc) * p.n * width
        takes_items_together = p.m <= MR and p.n <= p.nc and not p.packs_b
        a = b = evenly_spaced_items = 0
        packed_b = packed_column = 0
        unit = start
        while unit < stop:
            if not evenly_spaced_items:
                a_offset, b_offset, evenly_spaced_items = locate(item, ops.batch, p.batch_ndim)
                a = ops.a + a_offset
                b = ops.b + b_offset
            columns = min(p.nc, p.n - first_column)
            if p.packs_b and (packed_b != b or packed_column != first_column):
                pack(p, scratch + TOTALS_BYTES, b, first_column, columns)
                packed_b, packed_column = b, first_column
            items = 1
            if takes_items_together:
                items = min(evenly_spaced_items, stop - unit, _ITEMS_AT_ONCE)
            block = _Block(
                out=ops.out + item * p.m * p.n * width,
                a=a,
                b=b,
                bias=ops.bias + item * p.m * p.bias_row_stride if ops.bias else 0,
                first_row=first_row,
                end_row=min(first_row + p.mc, p.m),
                first_column=first_column,
                columns=columns,
                items=items,
                a_item_stride=a_item_stride,
                b_item_stride=b_item_stride,
            )
            compute_block(p, block, out_end, scratch)

            # Step to the next unit without dividing, which would show in a batch of small matrices.
            unit += items
            first_row = block.end_row
            if first_row == p.m:
                first_row = 0
                first_column += columns
            if first_column == p.n:
                first_column = 0
                item += items
                evenly_spaced_items -= items
                a += items * a_item_stride
                b += items * b_item_stride
        return 0

    return task


def _block_loops(summation: _Summation) -> Any:
    """Build the function that cuts a block into panels, and those into runs of tiles."""
    simd = summation.simd
    lanes = simd.lanes
    width = simd.width
    compute_tiles = unrolled(partial(_compute_tiles, summation))

    @inlined
    def compute_block(p: Any, block: Any, out_end: int, scratch: int) -> None:
        for done in range(0, block.columns, NR_VECTORS * lanes):
            column = max(min(block.first_column + done, p.n - lanes), 0)
            vectors = NR_VECTORS if block.columns - done > lanes else 1
            out_vector_stride = max(min(lanes, p.n - lanes - column), 0) * width
            if p.packs_b:
                b = scratch + TOTALS_BYTES + panel_offset(done, p.k, width)
            else:
                b = block.b + column * width
            panel = _Panel(
                vectors=vectors if p.packs_b or p.n >= lanes else _MASKED,
                b_row_stride=vectors * simd.nbytes if p.packs_b else p.b_row_stride,
                b_vector_stride=simd.nbytes if p.packs_b else out_vector_stride,
                out_vector_stride=out_vector_stride,
            )
            row = block.first_row
            while row < block.end_row:  # all the whole tiles, and then the rest
                rows = min(MR, block.end_row - row)
                tiles = max((block.end_row - row) // MR, 1)
                runs_over_items = block.items > 1
                run = _Tiles(
                    tiles=block.items if runs_over_items else tiles,
                    rows=rows,
                    out=block.out + (row * p.n + column) * width,
                    a=block.a + row * p.a_row_stride,
                    b=b,
                    bias=block.bias + row * p.bias_row_stride + column * width if block.bias else 0,
                    a_tile_stride=block.a_item_stride if runs_over_items else MR * p.a_row_stride,
                    b_tile_stride=block.b_item_stride if runs_over_items else 0,
                )
                compute_tiles(p, panel, run, out_end, scratch)
                row += rows * tiles

    return compute_block


def _compute_tiles(
    summation: _Summation, p: Any, panel: _Panel, run: _Tiles, out_end: Value, scratch: Value
) -> None:
    """Branch to the code for a tile's size, and compute and store each tile of a run."""
    simd = summation.simd
    for vectors in summation.vector_counts:
        with when(panel.vectors == vectors):
            for rows in tile_rows(run.rows, _TILE_HEIGHTS):
                for index in loop(run.tiles):
                    a = run.a + index * run.a_tile_stride
                    b = run.b + index * run.b_tile_stride
                    out = run.out + index * run.rows * p.n * simd.width
                    for totals in _sum_tile(summation, p, panel, a, b, rows, vectors, scratch):
                        if summation.finish:
                            results = [list(map(summation.finish, row)) for row in totals]
                        else:
                            results = _add_bias(simd, p, panel, run, index, rows, totals)
                        _store_tile(simd, p, panel, out, rows, results, out_end)


def _sum_tile(
    summation: _Summation,
    p: Any,
    panel: _Panel,
    a: Value,
    b: Value,
    rows: list[Value],
    vectors: int,
    scratch: Value,
) -> Iterator[Tile]:
    """Run the micro-kernel on each block of kc terms, and yield the totals after the last.

    Between blocks the totals wait in the scratch memory, which a short k thus never touches.
    """
    simd = summation.simd
    wide = summation.totals
    a_rows = [a + row * p.a_row_stride for row in rows]
    b_vectors = [b + vector * panel.b_vector_stride for vector in range(vectors or 1)]
    zeros = [[simd.zeros() for _ in b_vectors] for _ in rows]
    load_b = simd.load if vectors else lambda address: simd.load_first(address, p.n)

    def k_offsets(first: Value, end: Value) -> Iterator[tuple[Value, Value]]:
        for k in loop(first, end):
            if len(rows) == MR:  # the next tile's rows of `a`, if they are contiguous
                prefetch(a + MR * p.a_row_stride + k * (MR * simd.width))
            yield k * p.a_column_stride, k * panel.b_row_stride

    for first in loop(0, p.k, summation.kc):
        end = minimum(first + summation.kc, p.k)
        steps = k_offsets(first, end)
        sums = microkernel(
            simd, zeros, a_rows, b_vectors, steps, load_b=load_b, update=summation.update
        )
        totals = [[Variable(wide.convert(vector)) for vector in row] for row in sums]
        cells = [total for row in totals for total in row]
        with when(first > 0):
            for index, total in enumerate(cells):
                total.value += wide.load(scratch + index * wide.nbytes)
        with when(end < p.k):
            for index, total in enumerate(cells):
                wide.store(scratch + index * wide.nbytes, total.value)
        with when(end == p.k):
            yield [[total.value for total in row] for row in totals]


def _add_bias(
    simd: Simd, p: Any, panel: _Panel, run: _Tiles, index: Value, rows: list[Value], tile: Tile
) -> Tile:
    """Add its part of the bias, if there is one, to the tile at an index in a run."""
    results = [[Variable(vector) for vector in row] for row in tile]
    with when(run.bias != 0):
        for row, row_results in zip(rows, results):
            bias = run.bias + (index * run.rows + row) * p.bias_row_stride
            if len(row_results) == 1:
                row_results[0].value += simd.load_first(bias, minimum(p.n, simd.lanes))
                continue
            for vector, result in enumerate(row_results):
                result.value += simd.load(bias + vector * panel.out_vector_stride)
    return [[result.value for result in row] for row in results]


def _store_tile(
    simd: Simd, p: Any, panel: _Panel, out: Value, rows: list[Value], tile: Tile, out_end: Value
) -> None:
    """Store a tile's rows in order.

    Masked stores can be slow. So a row that is narrower than a vector is stored whole, over rows
    that are yet to be written, unless that would pass `out_end`.
    """
    targets = [out + row * p.n * simd.width for row in rows]
    needs_mask = (p.n < simd.lanes) & (targets[-1] + simd.nbytes > out_end)
    with when(~needs_mask):
        for target, row in zip(targets, tile):
            for index, vector in enumerate(row):
                simd.store(target + index * panel.out_vector_stride, vector)
    if len(tile[0]) == 1:
        with when(needs_mask):
            for target, (vector,) in zip(targets, tile):
                simd.store_first(target, p.n, vector)
