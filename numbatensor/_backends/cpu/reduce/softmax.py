"""The softmax step. Its block holds whole lines, which stay in the cache for its passes.

The exponentials are most of the work. They are taken in a pass of their own, which sees the whole
block as one run, however short its rows are.
"""

import math
from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.loop_hints import for_each
from ...._jit.codegen.machine import KERNEL, Block
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._scalar.library.exponential import exp_below_one, log
from ...._scalar.library.intrinsics import larger_number, plus
from ...._scalar.reductions import STATE_BYTES, Form
from ..legacy.lanes import Lanes, along_row, down_columns, over_row
from ..loops.elements import reader, writer
from .reductions import OUT, SOURCE, STATE, variants


@registered(variants(Form.NORMALISE))
def normalise(name: str, element: str, result: str) -> Any:
    """`softmax` or `log_softmax`, of float32 or float64. A NaN spoils its line through the sum."""
    of, logarithmic = dtypes.BY_NAME[element], name == "log_softmax"
    read, write, lanes = reader(of, rewritten=True), writer(dtypes.BY_NAME[result]), Lanes(of)
    number, width, load = value_type(of), of.itemsize, lanes.load
    lowest, zero = of._numpy.type(-math.inf), of._numpy.type(0)
    highest, column_highs = along_row(of, larger_number), down_columns(of, larger_number)
    total, column_totals = along_row(of, plus), down_columns(of, plus)

    @inlined
    def exponential(k: int, at: int) -> None:
        write(at, k, exp_below_one(read(at, k)))

    @inlined
    def shifted(k: int, count: int, at: int, high: Any) -> Any:
        return load(at + k, count, 0) - high

    @inlined
    def finished(k: int, count: int, out: int, at: int, high: Any, scale: Any) -> Any:
        if logarithmic:
            return shifted(k, count, at, high) - scale
        return load(out + k, count, 0) * scale

    @inlined
    def each_shifted(k: int, count: int, at: int, highs: int) -> Any:
        return shifted(k, count, at, load(highs + k, count, 0))

    @inlined
    def each_finished(k: int, count: int, out: int, at: int, highs: int, scales: int) -> Any:
        return finished(k, count, out, at, load(highs + k, count, 0), load(scales + k, count, 0))

    exponentials = for_each(exponential, 0, together=4)
    shift, shift_each = over_row(lanes, shifted), over_row(lanes, each_shifted)
    finish, finish_each = over_row(lanes, finished), over_row(lanes, each_finished)

    @njit(**KERNEL)
    def normalise(block: Block, rows: int, columns: int, stream: int) -> int:
        (dst, dst_row, _), (src, src_row, _) = block[OUT], block[SOURCE]
        highs, _, across = block[STATE]
        lines = columns if across else rows
        scales = highs + lines * STATE_BYTES // 2
        if across:
            column_highs(highs, src, src_row, rows, columns, lowest)
            for row in range(rows):
                shift_each(dst + row * dst_row, columns, (src + row * src_row, highs))
        else:
            for row in range(rows):
                write(highs, row, highest(src + row * src_row, columns, lowest))
            for row in range(rows):
                shift(dst + row * dst_row, columns, (src + row * src_row, read(highs, row)))

        runs, length = (1, rows * columns) if dst_row == columns * width else (rows, columns)
        for run in range(runs):
            exponentials(length, (dst + run * dst_row,))
        if across:
            column_totals(scales, dst, dst_row, rows, columns, zero)
        else:
            for row in range(rows):
                write(scales, row, total(dst + row * dst_row, columns, zero))
        for k in range(lines):
            write(scales, k, log(read(scales, k)) if logarithmic else number(1) / read(scales, k))

        for row in range(rows):
            out, at = dst + row * dst_row, src + row * src_row
            if across:
                finish_each(out, columns, (out, at, highs, scales))
            else:
                finish(out, columns, (out, at, read(highs, row), read(scales, row)))
        return 0

    return normalise
