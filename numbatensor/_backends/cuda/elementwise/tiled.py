"""An elementwise op, where some inputs run along the second dimension and the output the first.

As in a transposition, a block reads a tile of each such input into shared memory, along the input's
own fastest dimension. It then computes the tile along the output's, so that all accesses coalesce.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...._core import dtypes
from ...._jit.codegen.convert import value_type
from ...._jit.registry import Wanted, registered
from ..loops.access import cuda, device, forbid_contraction, load, store
from ..loops.offsets import Int, over
from ..loops.sweeps import NARROW
from ..runtime.driver import Driver
from .elementwise import evaluator
from .plan import TILE_SIDE, is_tiled, tiled_kernel


def _variants(wanted: Wanted) -> Iterator[Any]:
    """A result follows its first input's layout, so it is the second that may be transposed."""
    for typed in wanted.typed_ops():
        if typed.op.arity == 2 and is_tiled(typed):
            yield tiled_kernel(typed, NARROW, Driver.threads, [2]).constants


@registered(_variants)
def tiled_op(
    op: str, mode: str, signature: str, in_memory: str, threads: int, first: int, last: int
) -> Any:
    """`first` and `last` are the transposed inputs, which have one dtype. They may be the same."""
    evaluate = evaluator(op, mode, signature, in_memory, (first, last))
    stored = in_memory.split("-")
    Shape, Operands, unravel, address = over(mode, len(stored))
    out, transposed = stored[0], stored[first]
    both = int(first != last)
    side, number = TILE_SIDE, value_type(dtypes.BY_NAME[transposed])
    tile_shape, turns = (1 + both, side, side + 1), side * side // threads

    @device
    def within(tile: Any, column: Any, row: Any) -> Any:
        a, b, c, d, e, f = tile
        return a * side + column, b * side + row, c, d, e, f

    @cuda.jit
    def tiled_op(count: Int, tiles: Shape, shape: Shape, operands: Operands) -> None:
        forbid_contraction()
        held = cuda.shared.array(tile_shape, number)
        index = np.int64(cuda.blockIdx.x)
        while index < count:
            tile = unravel(index, tiles)
            wide, high = shape[0] - tile[0] * side, shape[1] - tile[1] * side
            for turn in range(turns):
                cell = turn * threads + cuda.threadIdx.x
                column, row = cell // side, cell % side
                if column < wide and row < high:
                    position = within(tile, column, row)
                    held[0, column, row] = load(address(operands[first], position), transposed)
                    if both:
                        held[both, column, row] = load(
                            address(operands[last], position), transposed
                        )
            cuda.syncthreads()
            for turn in range(turns):
                cell = turn * threads + cuda.threadIdx.x
                row, column = cell // side, cell % side
                if column < wide and row < high:
                    position = within(tile, column, row)
                    values = held[0, column, row], held[both, column, row]
                    store(
                        address(operands[0], position), out, evaluate(operands + values, position)
                    )
            cuda.syncthreads()
            index += cuda.gridDim.x

    return tiled_op
