"""The task for a product with packed int8 weights, and its register tile."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from numba import njit

from ...._core import dtypes
from ...._core.integers import ceil_div
from ...._jit.codegen.machine import KERNEL
from ...._jit.registry import Wanted, registered
from ...._primitives.quantized import BLOCK, PANEL, QUAD
from ..gemm.microkernel import microkernel, tile_rows
from ..runtime.abi import LINE
from ..runtime.jobs import operands_of, params_of
from ..simd.byte_dots import ByteDots, Pairs, extended_form
from ..simd.flow import Variable, loop, when
from ..simd.formats import Simd
from ..simd.lanes import minimum, multiply_add, select
from ..simd.moves import prefetch
from ..simd.stored import Stored
from ..simd.tracing import unrolled
from ..simd.value import Value
from .activations import SCALE_AT, START_AT, block_bytes, round_rows, row_bytes
from .plan import (
    BLOCK_HEADER_BYTES,
    MR,
    STRIP,
    TOTALS_BYTES,
    QuantizedOperands,
    QuantizedParams,
    kernel_dtype,
)

_TILE_HEIGHTS = 1, 2, 4, MR


class _Unit(NamedTuple):
    first_row: Any
    rows: Any
    first_column: Any
    end_column: Any


class _Prefetcher(NamedTuple):
    """A cursor in the next strip's weights, which moves a little with each step of k."""

    place: Variable
    step: Value


def _tile_columns(simd: Simd) -> int:
    """Vectors as wide as a cache line come with twice the registers."""
    return STRIP if simd.nbytes == LINE else PANEL


def _sum_tile(
    dots: ByteDots,
    k: Value,
    totals: Value,
    a_rows: list[Value],
    b_vectors: list[Value],
    ahead: _Prefetcher,
) -> None:
    """Add the products of some rounded rows and a strip, over all of k, to the totals."""
    words, floats = dots.simd, Simd(dtypes.float32)

    def k_offsets(terms: Value, first: Value, plane: int) -> Iterator[tuple[Value, Value]]:
        for term in loop(0, terms, QUAD):
            if plane == 0:
                for line in range(0, len(b_vectors) * words.nbytes, LINE):
                    prefetch(ahead.place.value + line)
                ahead.place.value += ahead.step
            yield BLOCK_HEADER_BYTES + plane * BLOCK + term, (first + term) * PANEL

    for first in loop(0, k, BLOCK):
        blocks = [row + first // BLOCK * block_bytes(dots) for row in a_rows]
        tile = [[words.broadcast(block + START_AT)] * len(b_vectors) for block in blocks]
        for plane in range(dots.planes):
            steps = k_offsets(minimum(k - first, BLOCK), first, plane)
            load_b = partial(dots.load_unsigned, plane)
            tile = microkernel(
                words, tile, blocks, b_vectors, steps, load_b=load_b, update=dots.add_products
            )
        for row, (block, sums) in enumerate(zip(blocks, tile)):
            scale = floats.broadcast(block + SCALE_AT)
            for vector, found in enumerate(sums):
                total = totals + (row * len(sums) + vector) * floats.nbytes
                floats.store(total, multiply_add(floats.convert(found), scale, floats.load(total)))


def _prefetch_results(
    of: dtypes.dtype, p: Any, ops: Any, row: Value, rows: Value, column: Value
) -> None:
    """A tile stores a few lines to each of its rows, which the CPU itself does not foresee."""
    for each in loop(row, row + rows):
        for line in range(0, _tile_columns(Simd(dtypes.float32)) * of.itemsize, LINE):
            prefetch(ops.out + (each * p.n + column) * of.itemsize + line)


def _finish_tile(
    of: dtypes.dtype, p: Any, ops: Any, totals: Value, row: Value, rows: Value, column: Value
) -> None:
    """Store the totals, times the weights' scales and with the bias."""
    simd = Simd(dtypes.float32)
    results = Stored(simd, of)
    tile_columns = _tile_columns(simd)
    for done in loop(0, minimum(p.n - column, tile_columns), simd.lanes):
        count = minimum(p.n - column - done, simd.lanes)
        offset = (column + done) * simd.width
        scales = simd.load_first(ops.scales + offset, count)
        bias = Variable(simd.zeros())
        with when(ops.bias != 0):
            bias.value = simd.load_first(ops.bias + offset, count)
        for each in loop(rows):
            total = simd.load(totals + (each * tile_columns + done) * simd.width)
            out = ops.out + ((row + each) * p.n + column + done) * of.itemsize
            result = multiply_add(total, scales, bias.value)
            with when(count == simd.lanes):
                results.store(out, result)
            with when(count < simd.lanes):  # a partial store is slow
                results.store(out, result, count)


def _multiply_unit(
    dots: ByteDots, of: dtypes.dtype, p: Any, ops: Any, unit: _Unit, scratch: Value
) -> None:
    simd = dots.simd
    tile_columns = _tile_columns(simd)
    totals, rounded = scratch, scratch + TOTALS_BYTES
    source = ops.input + unit.first_row * p.k * of.itemsize
    round_rows(dots, of, rounded, source, unit.rows, p.k, spare=totals)

    a_stride = row_bytes(dots, p.k)
    padded_k = (p.k + (QUAD - 1)) & -QUAD
    last_panel = (p.n - 1) & -PANEL
    prefetch_step = p.k.like(tile_columns * QUAD) // ((unit.rows + (MR - 1)) // MR)
    for column in loop(unit.first_column, unit.end_column, tile_columns):
        # A strip with panels to spare repeats the last.
        b_vectors = [
            ops.packed + minimum(column + panel, last_panel) * padded_k + offset
            for panel in range(0, tile_columns, PANEL)
            for offset in range(0, LINE, simd.nbytes)
        ]
        following = column + tile_columns
        ahead = _Prefetcher(
            Variable(ops.packed + following * padded_k),
            step=select(following < unit.end_column, prefetch_step, 0),
        )
        for row in loop(0, unit.rows, MR):
            rows = minimum(unit.rows - row, MR)
            _prefetch_results(of, p, ops, unit.first_row + row, rows, column)
            for indices in tile_rows(rows, _TILE_HEIGHTS):
                for vector in range(len(indices) * len(b_vectors)):
                    simd.store(totals + vector * simd.nbytes, simd.zeros())
                a_rows = [rounded + (row + each) * a_stride for each in indices]
                _sum_tile(dots, p.k, totals, a_rows, b_vectors, ahead)
            _finish_tile(of, p, ops, totals, unit.first_row + row, rows, column)


def _variants(wanted: Wanted) -> list[tuple[str]]:
    return [(kernel_dtype(of)._name,) for of in wanted.dtypes if of in dtypes.FLOATS]


@registered(_variants, ops=["quantized"])
def int8_gemm(element: str) -> Any:
    """The task for `QuantizedLinear`, on contiguous rows. It has two forms of the product: one
    for any CPU of its level, and one for those that have an extension too."""
    of = dtypes.BY_NAME[element]
    extended = extended_form()
    extension = int(extended.extension)
    multiply_plainly = unrolled(partial(_multiply_unit, Pairs(), of))
    multiply_with_extension = unrolled(partial(_multiply_unit, extended, of))

    @njit(**KERNEL)
    def int8_gemm(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(QuantizedOperands, job)
        p = params_of(QuantizedParams, job)
        steps, strips = ceil_div(p.m, p.row_step), ceil_div(p.n, STRIP)
        for index in range(start, stop):
            i, j = divmod(index, p.column_blocks)
            first_row = steps * i // p.row_blocks * p.row_step
            unit = _Unit(
                first_row=first_row,
                rows=min(steps * (i + 1) // p.row_blocks * p.row_step, p.m) - first_row,
                first_column=strips * j // p.column_blocks * STRIP,
                end_column=min(strips * (j + 1) // p.column_blocks * STRIP, p.n),
            )
            if p.extensions & extension:
                multiply_with_extension(p, ops, unit, scratch)
            else:
                multiply_plainly(p, ops, unit, scratch)
        return 0

    return int8_gemm
