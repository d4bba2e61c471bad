"""GEMV: a few vectors, the rows of `a`, times a matrix `b` that is read once.

Memory sets the speed, so the matrix is taken as it lies: of any alignment, as weights in a mapped
file can be, and in 16 bits without a cast. Sums are at least float32. The loops are plain,
and LLVM vectorises them. A unit is nc columns of one matrix.
"""

from typing import Any

from numba import njit

from ...._core import dtypes
from ...._core.integers import ceil_div, round_up
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.loop_hints import for_each
from ...._jit.codegen.machine import KERNEL
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ...._scalar.library.intrinsics import fma, plus
from ..loops.batches import locate
from ..loops.elements import reader, writer
from ..runtime.abi import LINE
from ..runtime.jobs import operands_of, params_of
from .kernel_plan import GemvParams, ProductOperands


def each_float(wanted: Wanted) -> list[tuple[str]]:
    """The variants of a kernel that reads 16-bit floats as they are."""
    return [(of._name,) for of in wanted.dtypes if of in dtypes.FLOATS]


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


@registered(each_float, ops=["matmul"])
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


@registered(each_float, ops=["matmul"])
def gemv_by_rows(element: str) -> Any:
    """The task for a matrix whose rows are contiguous: eight at a time join a row of totals."""
    of = dtypes.BY_NAME[element]
    read = reader(of)
    read_total = reader(of._opmath, rewritten=True)
    write = writer(of._opmath)
    store = _storer(of)
    total_width = of._opmath.itemsize

    @inlined
    def sum_four_rows(column: int, a: int, a_stride: int, b: int, b_stride: int) -> Any:
        total = read(a, 0) * read(b, column)
        for k in range(1, 4):
            total = fma(read(a + k * a_stride, 0), read(b + k * b_stride, column), total)
        return total

    @inlined
    def add_to_column(
        column: int, totals: int, a: int, a_stride: int, b: int, b_stride: int
    ) -> None:
        first = sum_four_rows(column, a, a_stride, b, b_stride)
        second = sum_four_rows(column, a + 4 * a_stride, a_stride, b + 4 * b_stride, b_stride)
        write(totals, column, read_total(totals, column) + (first + second))

    add_eight_rows = for_each(add_to_column, 0)

    @inlined
    def multiply(p: Any, out: int, a: int, b: int, bias: int, columns: int, scratch: int) -> None:
        totals_stride = round_up(columns * total_width, LINE)
        for row in range(p.m):
            for column in range(columns):
                write(scratch + row * totals_stride, column, 0)
        k = 0
        while k < p.k:
            b_row = b + k * p.b_row_stride
            has_eight = k + 8 <= p.k
            for row in range(p.m):
                totals = scratch + row * totals_stride
                x = a + row * p.a_row_stride + k * p.a_column_stride
                if has_eight:
                    add_eight_rows(columns, (totals, x, p.a_column_stride, b_row, p.b_row_stride))
                else:
                    for column in range(columns):
                        total = fma(read(x, 0), read(b_row, column), read_total(totals, column))
                        write(totals, column, total)
            k += 8 if has_eight else 1
        for row in range(p.m):
            for column in range(columns):
                store(p, out, bias, row, column, read_total(scratch + row * totals_stride, column))

    return _task(multiply)
