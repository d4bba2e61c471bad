"""What the two kernels for large products share: finding a unit, and finishing its rows."""

from typing import Any, NamedTuple

from ...._core.dtypes import dtype
from ...._core.integers import ceil_div
from ...._jit.codegen.machine import helper
from ..loops.batches import locate
from ..loops.elements import reader, writer


class Unit(NamedTuple):
    """Some rows and columns of one product. Each address is that of its first row, at column 0."""

    out: int
    a: int
    b: int
    bias: int
    rows: int
    first_column: int
    end_column: int


@helper
def unit_at(index: int, ops: Any, p: Any) -> Any:
    """Neighbouring units share their rows of `a`, which thus stay in the cache."""
    rest, column_block = divmod(index, ceil_div(p.n, p.unit_columns))
    item, row_block = divmod(rest, ceil_div(p.m, p.mc))
    a_offset, b_offset, _ = locate(item, ops.batch, p.batch_ndim)
    first_row = row_block * p.mc
    rows_before = item * p.m + first_row
    return Unit(
        out=ops.out + rows_before * p.n * p.out_width,
        a=ops.a + a_offset + first_row * p.a_row_stride,
        b=ops.b + b_offset,
        bias=ops.bias + rows_before * p.bias_row_stride if ops.bias else 0,
        rows=min(p.mc, p.m - first_row),
        first_column=column_block * p.unit_columns,
        end_column=min((column_block + 1) * p.unit_columns, p.n),
    )


def epilogue(of: dtype) -> Any:
    """`finish(p, unit, totals, first_row, end_row, column, columns)`, for a block of a unit.

    It adds the bias to those rows of the totals, and rounds them once into the result.
    """
    width = of.itemsize
    read_total = reader(of._opmath, rewritten=True)
    write_total = writer(of._opmath)
    read = reader(of)
    write = writer(of)

    @helper
    def finish(
        p: Any, unit: Any, totals: int, first_row: int, end_row: int, column: int, columns: int
    ) -> None:
        for row in range(first_row, end_row):
            source = totals + row * p.totals_stride
            out = unit.out + (row * p.n + column) * p.out_width
            bias = unit.bias + row * p.bias_row_stride + column * width
            if unit.bias:
                for k in range(columns):
                    write(out, k, read_total(source, k) + read(bias, k))
            elif p.out_width == width:
                for k in range(columns):
                    write(out, k, read_total(source, k))
            else:
                for k in range(columns):
                    write_total(out, k, read_total(source, k))

    return finish
