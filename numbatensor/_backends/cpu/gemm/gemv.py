"""GEMV: a few vectors, the rows of `a`, times a matrix `b` that is read once.

Memory sets the speed, so the matrix is taken as it lies: of any alignment, as weights in a mapped
file can be, and in 16 bits without a cast. Sums are at least float32. A unit is nc columns of one
matrix.
"""

from functools import partial
from typing import Any

from numba import njit

from ...._core import dtypes
from ...._core.integers import ceil_div, round_up
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._scalar.library.intrinsics import fma, plus
from ..loops.batches import locate
from ..loops.elements import reader, writer
from ..runtime.abi import LINE
from ..runtime.jobs import operands_of, params_of
from ..simd.flow import loop
from ..simd.formats import Simd
from ..simd.lanes import multiply_add
from ..simd.moves import prefetch
from ..simd.stored import Stored, load_widened
from ..simd.tracing import unrolled
from ..simd.value import Value
from .kernel_plan import GemvParams, ProductOperands

_ROWS_AT_ONCE = 8


def result_writer(of: dtypes.dtype) -> Any:
    """`write(address, total, widens)`, which rounds a total to this dtype unless it `widens`."""
    write_rounded = writer(of)
    write_wide = writer(of._opmath)

    @inlined
    def write(address: int, total: Any, widens: int) -> None:
        if widens:
            write_wide(address, 0, total)
        else:
            write_rounded(address, 0, total)

    return write


def _storer(of: dtypes.dtype) -> Any:
    """`store(p, out, bias, row, column, total)`, for a result of a unit. `bias` may be 0."""
    read = reader(of)
    write = result_writer(of)

    @inlined
    def store(p: Any, out: int, bias: int, row: int, column: int, total: Any) -> None:
        if bias:
            total += read(bias + row * p.bias_row_stride + column * p.bias_column_stride, 0)
        write(out + row * p.out_row_stride + column * p.out_column_stride, total, p.widens)

    return store


def _task(multiply: Any) -> Any:
    """Build the task that calls `multiply(p, out, a, b, bias, columns, scratch)` for each unit."""

    @njit(**KERNEL)
    def task(job: int, start: int, stop: int, scratch: int) -> int:
        ops = operands_of(ProductOperands, job)
        p = params_of(GemvParams, job)
        blocks = ceil_div(p.n, p.nc)
        for unit in range(start, stop):
            item, block = divmod(unit, blocks)
            a_offset, b_offset, _ = locate(item, ops.batch, p.batch_ndim)
            column = block * p.nc
            out = ops.out + item * p.out_item_stride + column * p.out_column_stride
            b = ops.b + b_offset + column * p.b_column_stride
            bias = ops.bias + item * p.bias_item_stride + column * p.bias_column_stride
            columns = min(p.nc, p.n - column)
            multiply(p, out, ops.a + a_offset, b, bias if ops.bias else 0, columns, scratch)
        return 0

    return task


@registered(lambda wanted: zip(wanted.floats()), ops=["matmul"])
def gemv_by_columns(element: str) -> Any:
    """The task for a matrix whose columns are contiguous: four inner products at a time."""
    of = dtypes.BY_NAME[element]
    read = reader(of)
    store = _storer(of)
    number = value_type(of)

    @inlined
    def multiply(p: Any, out: int, a: int, b: int, bias: int, columns: int, scratch: int) -> None:
        # Columns far apart keep more of memory's streams busy. The last stands in past the end.
        quarter = ceil_div(columns, 4)
        for j0 in range(quarter):
            j1 = min(j0 + quarter, columns - 1)
            j2 = min(j0 + 2 * quarter, columns - 1)
            j3 = min(j0 + 3 * quarter, columns - 1)
            for row in range(p.m):
                sum0 = sum1 = sum2 = sum3 = number(0)
                for k in range(p.k):
                    x = read(a + row * p.a_row_stride, k)
                    sum0 = plus(sum0, x * read(b + j0 * p.b_column_stride, k))
                    sum1 = plus(sum1, x * read(b + j1 * p.b_column_stride, k))
                    sum2 = plus(sum2, x * read(b + j2 * p.b_column_stride, k))
                    sum3 = plus(sum3, x * read(b + j3 * p.b_column_stride, k))
                for column, total in ((j0, sum0), (j1, sum1), (j2, sum2), (j3, sum3)):
                    store(p, out, bias, row, column, total)

    return _task(multiply)


@registered(lambda wanted: zip(wanted.floats()), ops=["matmul"])
def gemv_by_rows(element: str) -> Any:
    """The task for a matrix whose rows are contiguous: eight at a time join a row of totals."""
    of = dtypes.BY_NAME[element]
    read = reader(of)
    read_total = reader(of._opmath, rewritten=True)
    write = writer(of._opmath)
    store = _storer(of)
    total_width = of._opmath.itemsize

    simd = Simd(of._opmath)
    load = Stored(simd, of).load
    load_one = partial(load_widened, of)

    @unrolled
    def add_rows(p: Any, totals: Value, a: Value, b: Value, columns: Value) -> None:
        """Add whole vectors of some rows, each times its factor, and prefetch as many more."""
        factors = [load_one(a + k * p.a_column_stride) for k in range(_ROWS_AT_ONCE)]
        for column in loop(0, columns, simd.lanes):
            sums = [simd.zeros(), simd.zeros()]
            for k, factor in enumerate(factors):
                source = b + k * p.b_row_stride + column * of.itemsize
                prefetch(source + _ROWS_AT_ONCE * p.b_row_stride)
                sums[k % 2] = multiply_add(simd.splat(factor), load(source), sums[k % 2])
            target = totals + column * simd.width
            simd.store(target, simd.load(target) + (sums[0] + sums[1]))

    @inlined
    def multiply(p: Any, out: int, a: int, b: int, bias: int, columns: int, scratch: int) -> None:
        totals_stride = round_up(columns * total_width, LINE)
        for row in range(p.m):
            for column in range(columns):
                write(scratch + row * totals_stride, column, 0)
        for k in range(0, p.k, _ROWS_AT_ONCE):
            done = columns & -simd.lanes if k + _ROWS_AT_ONCE <= p.k else 0
            for row in range(p.m):
                totals = scratch + row * totals_stride
                x = a + row * p.a_row_stride
                if done:
                    add_rows(p, totals, x + k * p.a_column_stride, b + k * p.b_row_stride, done)
                for term in range(k, min(k + _ROWS_AT_ONCE, p.k) if done < columns else k):
                    factor = read(x + term * p.a_column_stride, 0)
                    for column in range(done, columns):
                        weight = read(b + term * p.b_row_stride, column)
                        write(totals, column, fma(factor, weight, read_total(totals, column)))
        for row in range(p.m):
            for column in range(columns):
                store(p, out, bias, row, column, read_total(scratch + row * totals_stride, column))

    return _task(multiply)
