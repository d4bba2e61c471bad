"""The resampling step: each element of the output is a weighted sum of neighbours in the source."""

from typing import Any

import numpy as np
from numba import njit

from ..._core import dtypes
from ..._plan.rules import at_least_single
from ..._plan.scalar.parts import to_byte, to_float
from .convert import value_type
from .machine import KERNEL, Block, words
from .scalars import inlined
from .typed import reader, writer


def resample(element: str, fixed_taps: int) -> Any:
    """The fourth operand holds the number of taps, the bytes between them and the weights' shift.

    The commonest numbers of taps are known at compile time; `fixed_taps` is 0 for the others.
    """
    of = dtypes.BY_NAME[element]
    exact = dtypes.int32 if of is dtypes.uint8 else at_least_single(of)
    read, write, weight, number = reader(of), writer(of), reader(exact), value_type(exact)
    width, finish = of.itemsize, to_byte if of is dtypes.uint8 else to_float

    @inlined
    def blend(at: int, k: int, step: int, entry: int, taps: int, shift: Any) -> Any:
        total = number(weight(entry + 8, 0) * number(read(at, k)))
        for tap in range(1, fixed_taps or taps):
            total = number(total + weight(entry + 8, tap) * number(read(at + tap * step, k)))
        return finish(total, shift)

    @njit(**KERNEL)
    def resample(block: Block, rows: int, columns: int, stream: int) -> int:
        (dst, dst_row, dst_column), (src, src_row, src_column) = block[0], block[1]
        (table, table_row, table_column), settings = block[2], words(block[3][0])
        taps, step, shift = settings[0], settings[1], np.int32(settings[2])
        for row in range(rows):
            out, source, entry = dst + row * dst_row, src + row * src_row, table + row * table_row
            if table_column == 0 and dst_column == src_column == width:
                at = source + words(entry)[0] * step
                for k in range(columns):
                    write(out, k, blend(at, k, step, entry, taps, shift))
            else:
                for k in range(columns):
                    own = entry + k * table_column
                    at = source + k * src_column + words(own)[0] * step
                    write(out + k * dst_column, 0, blend(at, 0, step, own, taps, shift))
        return 0

    return resample
