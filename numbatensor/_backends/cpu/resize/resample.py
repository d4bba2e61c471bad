"""The step of a walk that resamples one dimension, in any layout."""

from itertools import product
from typing import Any

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, Block, fields, windows_of, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ...._scalar.library.parts import to_byte, to_float
from ...common.resize import WEIGHTS_AT, blended_dtypes, picked_dtypes
from ..loops.elements import reader, writer
from ..loops.records import RGB
from .resample_plan import UNROLLED_TAPS, ResampleParams, ResampleWindows
from .weighted_sum import RowTaps, row_summer


def _variants(wanted: Wanted) -> list[tuple[str, int]]:
    blending = product(blended_dtypes(wanted), (0, *UNROLLED_TAPS))
    return [*product(picked_dtypes(wanted), [1]), *blending]


@registered(_variants, ops=["interpolate"])
def resample(element: str, unrolled_taps: int) -> Any:
    """The commonest numbers of taps are known at compile time; `unrolled_taps` is 0 for others."""
    of = dtypes.BY_NAME[element]
    width = of.itemsize
    weight_dtype = dtypes.int32 if of is dtypes.uint8 else of._opmath
    read, write = reader(of), writer(of)
    read_weight = reader(weight_dtype)
    may_hide_nan = of.is_floating_point and unrolled_taps != 1
    may_be_long = of.is_floating_point and not unrolled_taps
    number = value_type(dtypes.float64 if may_be_long else weight_dtype)
    finish = to_byte if of is dtypes.uint8 else to_float
    sum_rows = row_summer(of._opmath)

    @inlined
    def term(rows: RowTaps, tap: int, k: int) -> Any:
        """A weight of 0 leaves its element out, even if that is NaN or infinite."""
        weight = number(read_weight(rows.weights, tap))
        x = number(read(rows.first + tap * rows.stride, k))
        return number(weight * (number(0) if may_hide_nan and weight == 0 else x))

    @inlined
    def sum_taps(rows: RowTaps, k: int) -> Any:
        """The output at an index along some contiguous rows."""
        total = term(rows, 0, k)
        for tap in range(1, rows.taps):
            total = number(total + term(rows, tap, k))
        return finish(total, np.int32(rows.shift))

    @inlined
    def taps_of(entry: int, input: int, params: ResampleParams) -> RowTaps:
        return RowTaps(
            first=input + words(entry)[0] * params.tap_stride,
            stride=params.tap_stride,
            taps=unrolled_taps or params.taps,
            weights=entry + WEIGHTS_AT,
            shift=params.shift,
        )

    @njit(**KERNEL)
    def resample(block: Block, rows: int, columns: int, stream: int) -> int:
        windows = windows_of(ResampleWindows, block)
        out_block, out_row_stride, out_stride = windows.out
        input_block, input_row_stride, input_stride = windows.input
        table, table_row_stride, table_stride = windows.table
        params = fields(ResampleParams, windows.params[0])
        rows_share_weights = table_stride == 0 and out_stride == input_stride == width
        for row in range(rows):
            out = out_block + row * out_row_stride
            input = input_block + row * input_row_stride
            entry = table + row * table_row_stride
            taps = taps_of(entry, input, params)
            if not rows_share_weights:
                for k in range(columns):
                    own_taps = taps_of(entry + k * table_stride, input + k * input_stride, params)
                    write(out + k * out_stride, 0, sum_taps(own_taps, 0))
            elif columns == RGB:  # a constant count unrolls
                for k in range(RGB):
                    write(out, k, sum_taps(taps, k))
            elif unrolled_taps != 1:
                sum_rows(out, columns, taps)
            else:
                for k in range(columns):
                    write(out, k, sum_taps(taps, k))
        return 0

    return resample
