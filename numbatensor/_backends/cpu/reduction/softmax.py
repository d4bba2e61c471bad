"""The softmax step. Its block holds whole lines, which stay in the cache for its passes.

The exponentials are most of the work. They are taken in a pass of their own, which sees the whole
block as one run, however short its rows are.
"""

import math
from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.loop_hints import for_each
from ...._jit.codegen.machine import KERNEL, Block, windows_of
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._scalar.library.exponential import exp_below_one, log
from ...._scalar.library.intrinsics import larger_number, plus
from ...._scalar.reductions import STATE_BYTES, Form
from ..loops.elements import reader, writer
from ..simd.formats import Simd
from ..simd.rows import ROW_VECTOR_BYTES, fold_columns, fold_row, map_row
from .plan import LineWindows
from .states import variants


@registered(variants(Form.NORMALISE))
def softmax(name: str, element: str) -> Any:
    """`softmax` or `log_softmax`, of float32 or float64. A NaN spoils its line through the sum."""
    of = dtypes.BY_NAME[element]
    is_logarithmic = name == "log_softmax"
    simd = Simd(of, most_bytes=ROW_VECTOR_BYTES)
    load = simd.load_first
    read, write = reader(of, rewritten=True), writer(of)
    lowest, zero, one = map(of._numpy.type, (-math.inf, 0, 1))
    row_maximum, column_maxima = fold_row(of, larger_number), fold_columns(of, larger_number)
    row_sum, column_sums = fold_row(of, plus), fold_columns(of, plus)

    @inlined
    def exponentiate(k: int, at: int) -> None:
        write(at, k, exp_below_one(read(at, k)))

    @inlined
    def shift(offset: int, lanes: int, src: int, maximum: Any) -> Any:
        return load(src + offset, lanes) - maximum

    @inlined
    def finish(offset: int, lanes: int, dst: int, src: int, maximum: Any, scale: Any) -> Any:
        if is_logarithmic:
            return shift(offset, lanes, src, maximum) - scale
        return load(dst + offset, lanes) * scale

    @inlined
    def shift_columns(offset: int, lanes: int, src: int, maxima: int) -> Any:
        return shift(offset, lanes, src, load(maxima + offset, lanes))

    @inlined
    def finish_columns(
        offset: int, lanes: int, dst: int, src: int, maxima: int, scales: int
    ) -> Any:
        maximum, scale = load(maxima + offset, lanes), load(scales + offset, lanes)
        return finish(offset, lanes, dst, src, maximum, scale)

    exponentiate_all = for_each(exponentiate, 0, together=4)
    shift_row, shift_row_of_columns = map_row(simd, shift), map_row(simd, shift_columns)
    finish_row, finish_row_of_columns = map_row(simd, finish), map_row(simd, finish_columns)

    @njit(**KERNEL)
    def softmax(block: Block, rows: int, columns: int, stream: int) -> int:
        windows = windows_of(LineWindows, block)
        dst, dst_pitch, _ = windows.out
        src, src_pitch, _ = windows.source
        maxima, _, line_per_column = windows.state
        lines = columns if line_per_column else rows
        scales = maxima + lines * STATE_BYTES // 2

        if line_per_column:
            column_maxima(maxima, src, src_pitch, rows, columns, lowest)
            for row in range(rows):
                shift_row_of_columns(
                    dst + row * dst_pitch, columns, (src + row * src_pitch, maxima)
                )
        else:
            for row in range(rows):
                write(maxima, row, row_maximum(src + row * src_pitch, columns, lowest))
            for row in range(rows):
                shift_row(
                    dst + row * dst_pitch, columns, (src + row * src_pitch, read(maxima, row))
                )

        is_one_run = dst_pitch == columns * simd.width
        for run in range(1 if is_one_run else rows):
            exponentiate_all(rows * columns if is_one_run else columns, (dst + run * dst_pitch,))

        if line_per_column:
            column_sums(scales, dst, dst_pitch, rows, columns, zero)
        else:
            for row in range(rows):
                write(scales, row, row_sum(dst + row * dst_pitch, columns, zero))
        for k in range(lines):
            write(scales, k, log(read(scales, k)) if is_logarithmic else one / read(scales, k))

        for row in range(rows):
            out = dst + row * dst_pitch
            at = src + row * src_pitch
            if line_per_column:
                finish_row_of_columns(out, columns, (out, at, maxima, scales))
            else:
                finish_row(out, columns, (out, at, read(maxima, row), read(scales, row)))
        return 0

    return softmax
