"""Strided gather: kernels that collect elements by their strides, or by an index tensor."""

from itertools import product
from typing import Any

import numpy as np

from ...._jit.registry import registered
from ..loops.access import cuda, device, load, store
from ..loops.offsets import Int, over, thread_loop
from ..loops.sweeps import FLAT, NARROW


@registered(lambda wanted: product(wanted.widths(), (FLAT, NARROW)))
def strided_gather(width: int, mode: str) -> Any:
    """Copy between any two sets of strides."""
    Shape, Operands, unravel, address = over(mode, 2)

    @device
    def fetch(index: Any, shape: Any, operands: Any) -> Any:
        dst, src = operands
        position = unravel(index, shape)
        return address(dst, position), load(address(src, position), width)

    sweep = thread_loop(fetch, width)

    @cuda.jit
    def strided_gather(count: Int, shape: Shape, operands: Operands) -> None:
        sweep(cuda.grid(1), cuda.gridsize(1), count, (shape, operands))

    return strided_gather


@registered(lambda wanted: product(wanted.widths(), (4, 8), [NARROW]), ops=["gather"])
def indexed_gather(width: int, index_width: int, mode: str) -> Any:
    """Like `strided_gather`, but an index gives the position along one dimension of the source.

    The fourth operand has the address of a flag for a bad index, the size and the stride.
    """
    Shape, Operands, unravel, address = over(mode, 4)

    @device
    def fetch(index: Any, shape: Any, operands: Any) -> Any:
        dst, src, indices, bounds = operands
        failed, size, stride = bounds[0], bounds[1], bounds[2]
        position = unravel(index, shape)
        pick = np.int64(load(address(indices, position), index_width))
        if not 0 <= pick < size:
            store(failed, 1, 1)
            pick = np.int64(0)
        return address(dst, position), load(address(src, position) + pick * stride, width)

    sweep = thread_loop(fetch, width)

    @cuda.jit
    def indexed_gather(count: Int, shape: Shape, operands: Operands) -> None:
        sweep(cuda.grid(1), cuda.gridsize(1), count, (shape, operands))

    return indexed_gather
