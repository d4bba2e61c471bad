"""Tiled transposition, for any batched permutation.

A block reads a tile along the input's fastest dimension into shared memory, and writes it out along
the output's, so both sides coalesce. Padding each row of the tile puts a column's elements in
different banks.
"""

from itertools import product
from typing import Any

import numpy as np
from numba import types

from ...._jit.codegen.machine import WORDS
from ...._jit.registry import registered
from ..loops.access import cuda, load, store
from ..loops.offsets import Int, over
from ..loops.sweeps import NARROW
from ..runtime.driver import Driver
from .plan import tile_side

Matrix: Any = types.UniTuple(Int, 4)
_BANK_BYTES = 4


@registered(lambda wanted: product(wanted.widths(), [Driver.threads], [NARROW]))
def transpose(width: int, threads: int, mode: str) -> Any:
    """The shape and strides are those of the tiles; `matrix` is the two tiled dimensions."""
    Shape, Operands, unravel, address = over(mode, 2)
    side = tile_side(width)
    word = WORDS[width]
    padded = side + max(_BANK_BYTES // width, 1)
    turns = side * side // threads

    @cuda.jit
    def transpose(tiles: Int, shape: Shape, operands: Operands, matrix: Matrix) -> None:
        columns, rows, dst_row, src_column = matrix
        tile = cuda.shared.array((side, padded), word)
        index = np.int64(cuda.blockIdx.x)
        while index < tiles:
            position = unravel(index, shape)
            dst, src = address(operands[0], position), address(operands[1], position)
            columns_left, rows_left = columns - position[0] * side, rows - position[1] * side
            for turn in range(turns):
                cell = turn * threads + cuda.threadIdx.x
                column, row = cell // side, cell % side
                if column < columns_left and row < rows_left:
                    tile[column, row] = load(src + column * src_column + row * width, width)
            cuda.syncthreads()
            for turn in range(turns):
                cell = turn * threads + cuda.threadIdx.x
                row, column = cell // side, cell % side
                if column < columns_left and row < rows_left:
                    store(dst + row * dst_row + column * width, width, tile[column, row])
            cuda.syncthreads()
            index += cuda.gridDim.x

    return transpose
