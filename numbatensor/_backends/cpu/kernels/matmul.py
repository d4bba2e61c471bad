"""The step for thin matrix products: a few vectors times a matrix, which is read once.

Memory sets their speed, so the matrix is taken as it lies: of any alignment, as weights in a mapped
file can be, and in 16 bits without a cast, though the result is then float32.

A block's rows are the vectors, and its columns are the matrix's. The fourth operand holds the
vectors' length, and the step along it in either input.
"""

from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, Block, words
from ...._jit.codegen.scalars import inlined
from ...._scalar.library.intrinsics import fma, plus
from ...._scalar.rules import at_least_single
from .loops import for_each
from .typed import reader, writer

OUT, VECTORS, MATRIX, SETTINGS, TOTALS = range(5)


def by_columns(element: str) -> Any:
    """For a matrix whose columns are contiguous: four inner products at a time."""
    of = dtypes.BY_NAME[element]
    read, write, number = reader(of), writer(at_least_single(of)), value_type(of)

    @njit(**KERNEL)
    def by_columns(block: Block, rows: int, columns: int, stream: int) -> int:
        (dst, dst_row, dst_column), (vectors, vector_row, _) = block[OUT], block[VECTORS]
        (matrix, _, step), length = block[MATRIX], words(block[SETTINGS][0])[0]
        # Four far apart keep more of memory's streams busy. Past the end, the last stands in.
        quarter, last = (columns + 3) // 4, columns - 1
        for i in range(quarter):
            j, m, n = min(i + quarter, last), min(i + 2 * quarter, last), min(i + 3 * quarter, last)
            for row in range(rows):
                out, vector = dst + row * dst_row, vectors + row * vector_row
                a = b = c = d = number(0)
                for k in range(length):
                    x = read(vector, k)
                    a = plus(a, x * read(matrix + i * step, k))
                    b = plus(b, x * read(matrix + j * step, k))
                    c = plus(c, x * read(matrix + m * step, k))
                    d = plus(d, x * read(matrix + n * step, k))
                write(out + n * dst_column, 0, d)
                write(out + m * dst_column, 0, c)
                write(out + j * dst_column, 0, b)
                write(out + i * dst_column, 0, a)
        return 0

    return by_columns


def by_rows(element: str) -> Any:
    """For a matrix whose rows are contiguous: eight of them at a time join the totals."""
    of = dtypes.BY_NAME[element]
    fine = at_least_single(of)
    read, total, keep = reader(of), reader(fine, rewritten=True), writer(fine)

    @inlined
    def four(k: int, vector: int, along: int, at: int, step: int) -> Any:
        part = read(vector, 0) * read(at, k)
        for row in range(1, 4):
            part = fma(read(vector + row * along, 0), read(at + row * step, k), part)
        return part

    @inlined
    def take_eight(k: int, totals: int, vector: int, along: int, at: int, step: int) -> None:
        later = four(k, vector + 4 * along, along, at + 4 * step, step)
        keep(totals, k, total(totals, k) + (four(k, vector, along, at, step) + later))

    eight_rows = for_each(take_eight, 0)

    @njit(**KERNEL)
    def by_rows(block: Block, rows: int, columns: int, stream: int) -> int:
        (dst, dst_row, dst_column), (vectors, vector_row, _) = block[OUT], block[VECTORS]
        (stage, stage_row, _), settings = block[TOTALS], words(block[SETTINGS][0])
        length, along, step, k = settings[0], settings[1], settings[2], 0
        for row in range(rows):
            for column in range(columns):
                keep(stage + row * stage_row, column, 0)
        while k < length:
            at, many = block[MATRIX][0] + k * step, k + 8 <= length
            for row in range(rows):
                totals, vector = stage + row * stage_row, vectors + row * vector_row + k * along
                if many:
                    eight_rows(columns, (totals, vector, along, at, step))
                else:
                    for column in range(columns):
                        part = fma(read(vector, 0), read(at, column), total(totals, column))
                        keep(totals, column, part)
            k += 8 if many else 1
        for row in range(rows):
            out, totals = dst + row * dst_row, stage + row * stage_row
            for column in range(columns):
                keep(out + column * dst_column, 0, total(totals, column))
        return 0

    return by_rows
