"""What both kernels are given, and how they store a result."""

from collections.abc import Callable, Iterator
from typing import Any

from numba import types

from ...._core import dtypes
from ...._jit.registry import Wanted
from ..loops.access import device, load, store
from ..loops.offsets import Int, over
from ..loops.sweeps import WIDE
from ..runtime.driver import Driver
from .plan import Operands, Sizes

# A block divides only once for each tile, so narrow indexing would gain nothing.
Shape, Corners, _unravel, _address = over(WIDE, len(Operands._fields))
Strides: Any = types.UniTuple(types.UniTuple(Int, 2), len(Operands._fields))
"""For each operand, the bytes between its rows and between its columns."""
SizeTuple: Any = types.UniTuple(Int, len(Sizes._fields))


def variants(wanted: Wanted) -> Iterator[tuple[str, str, int]]:
    """The dtypes of the operands and of the result, and the threads in a block."""
    for of in wanted.dtypes:
        if of in dtypes.FLOATS:
            yield from ((of._name, to._name, Driver.threads) for to in (of, of._opmath))


@device
def locate(index: Any, shape: Any, corners: Any, strides: Any, sizes: Any) -> Any:
    """A tile's operands, each as its address and two strides, and its rows and columns."""
    m, n, _, tile_rows, tile_columns = sizes
    position = _unravel(index, shape)
    out = _address(corners[0], position), *strides[0]
    a = _address(corners[1], position), *strides[1]
    b = _address(corners[2], position), *strides[2]
    bias = _address(corners[3], position), *strides[3]
    rows = min(m - position[1] * tile_rows, tile_rows)
    columns = min(n - position[0] * tile_columns, tile_columns)
    return out, a, b, bias, rows, columns


@device
def element_at(matrix: Any, row: Any, column: Any) -> Any:
    address, row_stride, column_stride = matrix
    return address + row * row_stride + column * column_stride


@device
def starting_at(matrix: Any, row: Any, column: Any) -> Any:
    return element_at(matrix, row, column), matrix[1], matrix[2]


def epilogue(element: str, result: str) -> Callable[..., None]:
    """The function that adds the bias, unless its address is 0, and stores a sum."""

    @device
    def finish(out: Any, bias: Any, row: Any, column: Any, total: Any) -> None:
        if bias[0]:
            total += load(element_at(bias, row, column), element)
        store(element_at(out, row, column), result, total)

    return finish
