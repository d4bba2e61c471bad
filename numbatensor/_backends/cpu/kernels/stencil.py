"""The step of convolution and pooling: each element of the output joins a window of the source."""

from itertools import product
from typing import Any

from numba import njit

from ...._core import dtypes
from ...._jit.codegen.machine import KERNEL, Block, words
from ...._jit.registry import registered
from ..abi import FILTERS
from .blends import blender

_JOINS = {"conv": ["weighted"], "pool": ["mean", "max"]}


@registered(
    lambda wanted: product(wanted.computed(), [j for op in wanted.ops for j in _JOINS.get(op, ())])
)
def stencil(element: str, join: str) -> Any:
    """Its settings are the number of taps, and then each one's offset in bytes."""
    of = dtypes.BY_NAME[element]
    blend, gather, width = blender(of, join, True), blender(of, join, True, False), of.itemsize
    blend_rows, weighted = blender(of, "weighted", True, rows=FILTERS), join == "weighted"

    @njit(**KERNEL)
    def stencil(block: Block, rows: int, columns: int, stream: int) -> int:
        (dst, dst_row, dst_column), (src, src_row, src_column) = block[0], block[1]
        (weights, weights_row, weights_column), settings = block[2], block[3][0]
        taps, places = words(settings)[0], settings + 8
        run = columns if dst_column == width and weights_column == 0 else 1
        shared = src_row == 0 and weights_row == taps * width and rows >= FILTERS
        if weighted and shared and run > 1 and src_column == width:
            for first in range(0, rows, FILTERS):
                row = min(first, rows - FILTERS)
                out, own = dst + row * dst_row, weights + row * weights_row
                blend_rows(out, src, dst_row, run, taps, places, own)
            return 0
        for row in range(rows):
            out, at, own = dst + row * dst_row, src + row * src_row, weights + row * weights_row
            if run > 1 and src_column == width:
                blend(out, at, width, run, taps, places, own)
                continue
            for _ in range(1 if run > 1 else columns):
                gather(out, at, src_column, run, taps, places, own)
                out, at, own = out + dst_column, at + src_column, own + weights_column
        return 0

    return stencil
