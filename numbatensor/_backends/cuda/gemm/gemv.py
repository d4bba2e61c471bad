"""The product of a few rows and a large matrix, whose speed is that of reading the matrix once.

A tile has few columns, so that there are many blocks. The threads of each column share out k: each
reads an element of `b`, and uses it for up to `REGISTER_TILE` rows. Their partial sums then meet in
shared memory, in an order that does not depend on timing.
"""

from typing import Any

import numpy as np

from ...._core import dtypes
from ...._jit.registry import registered
from ..loops.access import cast, cuda, load
from ..loops.offsets import Int, indexer
from ..loops.sweeps import NARROW
from .plan import REGISTER_TILE
from .tiles import Corners, Shape, SizeTuple, Strides, element_at, epilogue, locate, variants


@registered(variants, ops=["matmul"])
def gemv(element: str, result: str, threads: int) -> Any:
    summed = dtypes.BY_NAME[element]._opmath._name
    number = getattr(np, summed)
    split = indexer(NARROW).split
    finish = epilogue(element, result)

    @cuda.jit
    def gemv(
        tiles: Int, shape: Shape, corners: Corners, strides: Strides, sizes: SizeTuple
    ) -> None:
        partials = cuda.shared.array((REGISTER_TILE, threads), number)
        sums = cuda.local.array(REGISTER_TILE, number)
        _, _, k, _, tile_columns = sizes
        thread = np.int64(cuda.threadIdx.x)
        parts, _ = split(threads, tile_columns)
        index = np.int64(cuda.blockIdx.x)
        while index < tiles:
            out, a, b, bias, rows, columns = locate(index, shape, corners, strides, sizes)
            runs_along_k = abs(b[1]) < abs(b[2])
            part, column = split(thread, tile_columns)
            if runs_along_k:
                column, part = split(thread, parts)
            for row in range(REGISTER_TILE):
                sums[row] = cast(0, summed)
            step = part
            while step < k and column < columns:
                factor = load(element_at(b, step, column), element)
                for row in range(REGISTER_TILE):
                    if row < rows:
                        sums[row] += load(element_at(a, row, step), element) * factor
                step += parts
            for row in range(REGISTER_TILE):
                partials[row, part * tile_columns + column] = sums[row]
            cuda.syncthreads()
            cell = thread
            while cell < rows * columns:
                row, column = split(cell, columns)
                total = cast(0, summed)
                for part in range(parts):
                    total += partials[row, part * tile_columns + column]
                finish(out, bias, row, column, total)
                cell += threads
            cuda.syncthreads()
            index += cuda.gridDim.x

    return gemv
