"""The step of pooling in any layout: each element of the output joins a window of the source."""

from itertools import product
from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, Block, words
from ...._jit.registry import registered
from .blends import blender


@registered(lambda wanted: product(wanted.computed(), ["mean", "max"]), ops=["pool"])
def stencil(element: str, join: str) -> Any:
    """Its settings are the number of taps, and then each one's offset in bytes."""
    of = dtypes.BY_NAME[element]
    blend, width = blender(of, join), of.itemsize
    alternate, gather = blender(of, join, 2), blender(of, join, None)

    @njit(**KERNEL)
    def stencil(block: Block, rows: int, columns: int, stream: int) -> int:
        (dst, dst_row, dst_column), (src, src_row, src_column) = block[0], block[1]
        divisor, settings = block[2][0], block[3][0]
        taps, places = words(settings)[0], settings + 8
        run = columns if dst_column == width else 1
        for row in range(rows):
            out, at = dst + row * dst_row, src + row * src_row
            if run > 1 and src_column == width:
                blend(out, at, src_column, run, taps, places, divisor)
            elif run > 1 and src_column == 2 * width:
                alternate(out, at, src_column, run, taps, places, divisor)
            else:
                for _ in range(1 if run > 1 else columns):
                    gather(out, at, src_column, run, taps, places, divisor)
                    out, at = out + dst_column, at + src_column
        return 0

    return stencil
