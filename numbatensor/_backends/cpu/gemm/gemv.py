"""The kernels for thin matrix products: a few vectors times a matrix, which is read once.

Memory sets their speed, so the matrix is taken as it lies: of any alignment, as weights in a mapped
file can be, and in 16 bits without a cast, though the result is then float32.

A block's rows are the vectors, and its columns are the matrix's.
"""

from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.loop_hints import for_each
from ...._jit.codegen.machine import KERNEL, Block, atomic_add, barrier, fields, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ...._scalar.library.intrinsics import fma, plus
from ..legacy.abi import BODY_AT, DOT_STRETCH, Inner
from ..loops.elements import reader, writer
from ..runtime.abi import OPERANDS_AT, Head, Job

OUT, VECTORS, MATRIX, SETTINGS, TOTALS = range(5)


def _floats(wanted: Wanted) -> list[tuple[str]]:
    return [(of._name,) for of in wanted.dtypes if of in dtypes.FLOATS]


@registered(_floats, ops=["matmul"])
def by_columns(element: str) -> Any:
    """For a matrix whose columns are contiguous: four inner products at a time."""
    of = dtypes.BY_NAME[element]
    read, write, number = reader(of), writer(of._opmath), value_type(of)

    @njit(**KERNEL)
    def by_columns(block: Block, rows: int, columns: int, stream: int) -> int:
        (dst, dst_row, dst_column), (vectors, vector_row, _) = block[OUT], block[VECTORS]
        (matrix, _, step), length = block[MATRIX], fields(Inner, block[SETTINGS][0]).length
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


@registered(_floats, ops=["matmul"])
def by_rows(element: str) -> Any:
    """For a matrix whose rows are contiguous: eight of them at a time join the totals."""
    of = dtypes.BY_NAME[element]
    fine = of._opmath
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
        length, along, step = fields(Inner, block[SETTINGS][0])
        (buffer, buffer_row, _), k = block[TOTALS], 0
        for row in range(rows):
            for column in range(columns):
                keep(buffer + row * buffer_row, column, 0)
        while k < length:
            at, many = block[MATRIX][0] + k * step, k + 8 <= length
            for row in range(rows):
                totals, vector = buffer + row * buffer_row, vectors + row * vector_row + k * along
                if many:
                    eight_rows(columns, (totals, vector, along, at, step))
                else:
                    for column in range(columns):
                        part = fma(read(vector, 0), read(at, column), total(totals, column))
                        keep(totals, column, part)
            k += 8 if many else 1
        for row in range(rows):
            out, totals = dst + row * dst_row, buffer + row * buffer_row
            for column in range(columns):
                keep(out + column * dst_column, 0, total(totals, column))
        return 0

    return by_rows


@registered(_floats, ops=["matmul"])
def dot(element: str) -> Any:
    """The task for two contiguous vectors, whose length is its body. A unit is a stretch of them.

    If there are several, a fourth operand has zeros: a count of those done, and each one's sum.
    Whichever thread finishes last adds those up.
    """
    of, fine = dtypes.BY_NAME[element], dtypes.float64
    read, write, number = reader(of), writer(of._opmath), value_type(of)
    kept, keep = reader(fine, rewritten=True), writer(fine)

    @njit(**KERNEL)
    def dot(job: int, start: int, stop: int, scratch: int) -> int:
        program, operands = fields(Job, job).program, words(job + OPERANDS_AT)
        length, units = words(program + BODY_AT)[0], fields(Head, program).units
        out, a, b, sums = operands[0], operands[1], operands[2], operands[3]
        for unit in range(start, stop):
            part, first = number(0), unit * DOT_STRETCH
            for k in range(first, min(first + DOT_STRETCH, length)):
                part = plus(part, read(a, k) * read(b, k))
            if units == 1:
                write(out, 0, part)
                return 0
            keep(sums, 1 + unit, part)
        barrier()
        if atomic_add(words(sums), 0, stop - start) + stop - start == units:
            total = 0.0
            for unit in range(units):
                total += kept(sums, 1 + unit)
            write(out, 0, total)
        return 0

    return dot
