"""The tiled matrix product.

A block's threads form a square, and each sums `REGISTER_TILE` squared results in registers. For
each `_DEPTH` of k, the block copies a panel of `a` and one of `b` to shared memory, widened and
padded with zeros. A thread then makes 16 multiply-adds of every 8 numbers that it reads there.

Both panels are stored with k as the outer dimension, whatever the operands' strides, so the inner
loop is the same for every transposition.
"""

import math
from typing import Any

import numpy as np

from ...._core import dtypes
from ...._jit.registry import registered
from ..loops.access import cast, cuda, device, load
from ..loops.offsets import Int
from ..runtime import toolkit
from .plan import REGISTER_TILE
from .tiles import (
    Corners,
    Shape,
    SizeTuple,
    Strides,
    element_at,
    epilogue,
    locate,
    starting_at,
    variants,
)

_DEPTH = 16
"""The length of k in shared memory at once. Along k, 16 halves fill a sector of 32 bytes."""
_VECTOR_BYTES = 16
"""The widest read from shared memory, for which a thread's numbers must be aligned."""


@registered(variants, ops=["matmul"])
def gemm(element: str, result: str, threads: int) -> Any:
    summed = dtypes.BY_NAME[element]._opmath._name
    number = getattr(np, summed)
    side = math.isqrt(threads)
    tile = side * REGISTER_TILE
    # The padding spreads a panel's column over the banks, and keeps its rows aligned.
    padded = tile + REGISTER_TILE
    turns = tile * _DEPTH // threads
    alignment = None if toolkit.simulated() else _VECTOR_BYTES  # the simulator refuses any
    finish = epilogue(element, result)

    @device
    def copy_panel(panel: Any, matrix: Any, start: Any, k: Any, width: Any, thread: Any) -> None:
        """Copy the rows from `start` of a k x width matrix."""
        runs_along_k = abs(matrix[1]) < abs(matrix[2])
        for turn in range(turns):
            cell = turn * threads + thread
            step, place = cell // tile, cell % tile
            if runs_along_k:
                place, step = cell // _DEPTH, cell % _DEPTH
            value = cast(0, summed)
            if start + step < k and place < width:
                value = load(element_at(matrix, start + step, place), element)
            panel[step, place] = value

    @cuda.jit
    def gemm(
        tiles: Int, shape: Shape, corners: Corners, strides: Strides, sizes: SizeTuple
    ) -> None:
        a_panel = cuda.shared.array((_DEPTH, padded), number, alignment=alignment)
        b_panel = cuda.shared.array((_DEPTH, padded), number, alignment=alignment)
        sums = cuda.local.array((REGISTER_TILE, REGISTER_TILE), number)
        _, _, k, _, _ = sizes
        thread = np.int64(cuda.threadIdx.x)
        top, left = thread // side * REGISTER_TILE, thread % side * REGISTER_TILE
        index = np.int64(cuda.blockIdx.x)
        while index < tiles:
            out, a, b, bias, rows, columns = locate(index, shape, corners, strides, sizes)
            a_transposed = a[0], a[2], a[1]
            for i in range(REGISTER_TILE):
                for j in range(REGISTER_TILE):
                    sums[i, j] = 0
            for start in range(0, k, _DEPTH):
                copy_panel(a_panel, a_transposed, start, k, rows, thread)
                copy_panel(b_panel, b, start, k, columns, thread)
                cuda.syncthreads()
                for step in range(_DEPTH):
                    for i in range(REGISTER_TILE):
                        for j in range(REGISTER_TILE):
                            sums[i, j] += a_panel[step, top + i] * b_panel[step, left + j]
                cuda.syncthreads()
            out, bias = starting_at(out, top, left), starting_at(bias, top, left)
            for i in range(REGISTER_TILE):
                for j in range(REGISTER_TILE):
                    if i < rows - top and j < columns - left:
                        finish(out, bias, i, j, sums[i, j])
            index += cuda.gridDim.x

    return gemm
