"""GEMM in cache blocks, for large products.

    for each block of nc columns, and each kc terms:    pack that block of b, for the second cache
        for each mr rows of a, which stay in the first cache:
            for each panel of the block:                the micro-kernel adds a tile to the totals
            after the last terms:                       add the bias, and store those rows

Weights are packed anew in every call, so no copy can go stale or take memory. That costs little,
because the tiles prefetch the next block while they compute, and 16-bit floats are widened in the
same pass. The totals lie in scratch memory, where a tile is always whole and needs no mask.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from numba import njit

from ...._core import dtypes
from ...._core.integers import ceil_div, round_up
from ...._jit.codegen.machine import KERNEL, helper
from ...._jit.registry import registered
from ..loops.elements import reader, writer
from ..runtime.abi import LINE
from ..runtime.jobs import operands_of, params_of
from ..simd.flow import Variable, loop, when
from ..simd.formats import Simd
from ..simd.lanes import select
from ..simd.moves import prefetch, transpose
from ..simd.stored import Stored
from ..simd.tracing import unrolled
from ..simd.value import Value
from .blocked_plan import K_CHUNK, BlockedParams
from .kernel_plan import MR, ProductOperands
from .microkernel import microkernel, panel_vectors, tile_rows
from .units import epilogue, unit_at

_TILE_HEIGHTS = 2, 4, MR
_UNROLLED_STEPS = 4
"""The steps of k that share the instructions which close a loop."""


class _Block(NamedTuple):
    """kc x nc elements of `b`, or fewer at its edges."""

    source: Any
    terms: Any
    columns: Any
    packed: Any


class _Prefetcher(NamedTuple):
    """A cursor in a block of `b`, which lies as runs of contiguous bytes."""

    run: Any
    offset: Any
    end_of_runs: Any
    run_bytes: Any
    run_stride: Any
    lines_per_chunk: Any


def _packer(simd: Simd, of: dtypes.dtype) -> Any:
    """`pack(p, block)`. A packed block is panels of kc rows, whose spare columns are zeros."""
    lanes = simd.lanes
    width = simd.width
    panel_columns = panel_vectors(simd) * lanes
    row_bytes = panel_columns * width
    stored_width = of.itemsize
    load = Stored(simd, of).load
    read = reader(of)
    write = writer(of._opmath)

    @unrolled
    def place(p: Any, block: _Block, term: Value, column: Value) -> Value:
        within = column & (panel_columns - 1)
        return block.packed + ((column - within) * p.kc + within) * width + term * row_bytes

    @unrolled
    def copy_vector(target: Value, source: Value) -> None:
        simd.store(target, load(source))

    @unrolled
    def transpose_square(target: Value, source: Value, column_stride: Value) -> None:
        columns = [load(source + lane * column_stride) for lane in range(lanes)]
        for term, row in enumerate(transpose(columns, width)):
            simd.store(target + term * row_bytes, row)

    @helper
    def pack(p: Any, block: Any) -> None:
        vector_columns = block.columns & -lanes
        vector_terms = 0
        if p.b_column_stride == stored_width:
            vector_terms = block.terms
            for term in range(block.terms):
                row = block.source + term * p.b_row_stride
                for column in range(0, vector_columns, lanes):
                    copy_vector(place(p, block, term, column), row + column * stored_width)
        elif p.b_row_stride == stored_width:
            vector_terms = block.terms & -lanes
            for column in range(0, vector_columns, lanes):
                for term in range(0, vector_terms, lanes):
                    square = block.source + column * p.b_column_stride + term * stored_width
                    transpose_square(place(p, block, term, column), square, p.b_column_stride)

        # What the vectors have left goes an element at a time.
        for column in range(block.columns):
            for term in range(vector_terms if column < vector_columns else 0, block.terms):
                source = block.source + term * p.b_row_stride + column * p.b_column_stride
                write(place(p, block, term, column), 0, read(source, 0))
        for column in range(block.columns, round_up(block.columns, panel_columns // 2)):
            for term in range(block.terms):
                write(place(p, block, term, column), 0, 0)

    return pack


def _multiply_rows(
    simd: Simd,
    p: Any,
    block: _Block,
    a: Value,
    rows: Value,
    totals: Value,
    accumulates: Value,
    ahead: _Prefetcher,
) -> tuple[Value, Value]:
    """Multiply up to mr rows by a packed block. It gives the prefetcher's new run and offset."""
    vectors = panel_vectors(simd)
    panel_columns = vectors * simd.lanes
    row_bytes = vectors * simd.nbytes
    run, offset = Variable(ahead.run), Variable(ahead.offset)

    def prefetch_next_block() -> None:
        for _ in loop(select(run.value != ahead.end_of_runs, ahead.lines_per_chunk, 0)):
            prefetch(run.value + offset.value)
            offset.value += LINE
            with when((offset.value >= ahead.run_bytes) & (run.value != ahead.end_of_runs)):
                run.value += ahead.run_stride
                offset.value = offset.value.like(0)

    def k_offsets() -> Iterator[tuple[Value, Value]]:
        whole = block.terms & -K_CHUNK
        for chunk in loop(0, whole, K_CHUNK):
            prefetch_next_block()
            for row in loop(MR, 2 * MR):
                prefetch(a + row * p.a_row_stride + chunk * simd.width)
            for first in loop(chunk, chunk + K_CHUNK, _UNROLLED_STEPS):
                for step in range(_UNROLLED_STEPS):
                    yield (first + step) * simd.width, (first + step) * row_bytes
        for term in loop(whole, block.terms):
            yield term * simd.width, term * row_bytes

    def add_tile(indices: list[Value], column: Value, count: int) -> None:
        panel = block.packed + column * p.kc * simd.width
        a_rows = [a + row * p.a_row_stride for row in indices]
        b_vectors = [panel + vector * simd.nbytes for vector in range(count)]
        zeros = [[simd.zeros()] * count] * len(a_rows)
        tile = microkernel(simd, zeros, a_rows, b_vectors, k_offsets())
        sums = [Variable(vector) for row in tile for vector in row]
        targets = [
            totals + row * p.totals_stride + column * simd.width + vector * simd.nbytes
            for row in range(len(a_rows))
            for vector in range(count)
        ]
        with when(accumulates):
            for total, target in zip(sums, targets):
                total.value += simd.load(target)
        for total, target in zip(sums, targets):
            simd.store(target, total.value)

    for indices in tile_rows(rows, _TILE_HEIGHTS):
        for column in loop(0, block.columns, panel_columns):
            is_whole = block.columns - column > panel_columns // 2
            with when(is_whole):
                add_tile(indices, column, vectors)
            with when(~is_whole):
                add_tile(indices, column, vectors // 2)
    return run.value, offset.value


@registered(lambda wanted: zip(wanted.floats()), ops=["matmul"])
def blocked_gemm(element: str) -> Any:
    """The task for `a @ b + bias`, where `a` has contiguous rows of the dtype that is computed."""
    of = dtypes.BY_NAME[element]
    simd = Simd(of._opmath)
    width = simd.width
    stored_width = of.itemsize
    panel_columns = panel_vectors(simd) * simd.lanes
    pack = _packer(simd, of)
    multiply_rows = unrolled(partial(_multiply_rows, simd))
    finish = epilogue(of)

    @helper
    def block_at(p: Any, unit: Any, term: int, column: int, packed: int) -> Any:
        return _Block(
            source=unit.b + term * p.b_row_stride + column * p.b_column_stride,
            terms=min(p.kc, p.k - term),
            columns=max(min(p.nc, unit.end_column - column), 0),
            packed=packed,
        )

    @helper
    def prefetcher(p: Any, block: Any, chunks: int) -> Any:
        """One that spreads a block's lines evenly over so many chunks of arithmetic."""
        runs, run_length, run_stride = block.columns, block.terms, p.b_column_stride
        if p.b_column_stride == stored_width and block.columns:
            runs, run_length, run_stride = block.terms, block.columns, p.b_row_stride
        run_bytes = run_length * stored_width + (block.source | run_stride) % LINE
        return _Prefetcher(
            run=block.source,
            offset=0,
            end_of_runs=block.source + runs * run_stride,
            run_bytes=run_bytes,
            run_stride=run_stride,
            lines_per_chunk=ceil_div(runs * ceil_div(run_bytes, LINE), max(chunks, 1)),
        )

    @njit(**KERNEL)
    def blocked_gemm(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(ProductOperands, job)
        p = params_of(BlockedParams, job)
        packed = scratch + p.mc * p.totals_stride
        for index in range(start, stop):
            unit = unit_at(index, ops, p)
            for column in range(unit.first_column, unit.end_column, p.nc):
                for term in range(0, p.k, p.kc):
                    block = block_at(p, unit, term, column, packed)
                    pack(p, block)
                    is_last = term + p.kc >= p.k
                    if is_last:
                        following = block_at(p, unit, 0, column + p.nc, packed)
                    else:
                        following = block_at(p, unit, term + p.kc, column, packed)
                    tiles = ceil_div(unit.rows, MR) * ceil_div(block.columns, panel_columns)
                    ahead = prefetcher(p, following, tiles * (block.terms // K_CHUNK))
                    for row in range(0, unit.rows, MR):
                        rows = min(MR, unit.rows - row)
                        a = unit.a + row * p.a_row_stride + term * width
                        totals = scratch + row * p.totals_stride
                        cursor = multiply_rows(p, block, a, rows, totals, term > 0, ahead)
                        ahead = _Prefetcher(*cursor, *ahead[2:])
                        if is_last:
                            finish(p, unit, scratch, row, row + rows, column, block.columns)
        return 0

    return blocked_gemm
