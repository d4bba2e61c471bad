"""The resampling step: each element of the output is a weighted sum of neighbours in the source."""

from itertools import product
from typing import Any

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, Block, fields, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ...._scalar.library.parts import to_byte, to_float
from ..legacy.abi import FIXED_TAPS, Taps
from ..loops.elements import reader, writer
from .blends import blend_bytes, blender


def _variants(wanted: Wanted) -> list[tuple[str, int]]:
    """The 16-bit floats are only picked as they are. They are blended as float32."""
    return [*product(wanted.resampled(), [1]), *product(wanted.blended(), (0, *FIXED_TAPS))]


@registered(_variants, ops=["interpolate"])
def resample(element: str, fixed_taps: int) -> Any:
    """The commonest numbers of taps are known at compile time; `fixed_taps` is 0 for others."""
    of = dtypes.BY_NAME[element]
    exact = dtypes.int32 if of is dtypes.uint8 else of._opmath
    read, write, weight = reader(of), writer(of), reader(exact)
    may_be_masked = of.is_floating_point and fixed_taps != 1
    may_be_long = of.is_floating_point and not fixed_taps
    number = value_type(dtypes.float64 if may_be_long else exact)
    width, finish = of.itemsize, to_byte if of is dtypes.uint8 else to_float
    blend = blend_bytes if of is dtypes.uint8 else blender(exact)

    @inlined
    def term(at: int, k: int, step: int, entry: int, tap: int) -> Any:
        """A weight of 0 leaves its element out, even if that is NaN or infinite."""
        factor, x = number(weight(entry + 8, tap)), number(read(at + tap * step, k))
        return number(factor * (number(0) if may_be_masked and factor == 0 else x))

    @inlined
    def first_taps(at: int, k: int, step: int, entry: int, taps: int) -> Any:
        total = term(at, k, step, entry, 0)
        for tap in range(1, taps):
            total = number(total + term(at, k, step, entry, tap))
        return total

    @njit(**KERNEL)
    def resample(block: Block, rows: int, columns: int, stream: int) -> int:
        (dst, dst_row, dst_column), (src, src_row, src_column) = block[0], block[1]
        (table, table_row, table_column), settings = block[2], fields(Taps, block[3][0])
        taps, step, shift = fixed_taps or settings.taps, settings.step, np.int32(settings.shift)
        in_rows = table_column == 0 and dst_column == src_column == width
        for row in range(rows):
            out, source, entry = dst + row * dst_row, src + row * src_row, table + row * table_row
            at = source + words(entry)[0] * step
            if not in_rows:
                for k in range(columns):
                    own = entry + k * table_column
                    at = source + k * src_column + words(own)[0] * step
                    total = first_taps(at, 0, step, own, taps)
                    write(out + k * dst_column, 0, finish(total, shift))
            elif columns == 3:  # a pixel
                for k in range(3):
                    write(out, k, finish(first_taps(at, k, step, entry, taps), shift))
            elif fixed_taps != 1:
                blend(out, at, shift, columns, taps, step, entry + 8)
            else:
                for k in range(columns):
                    write(out, k, finish(first_taps(at, k, step, entry, taps), shift))
        return 0

    return resample
