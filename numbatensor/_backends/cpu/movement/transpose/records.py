"""The records that the plan of a transposition gives to its tasks."""

from typing import NamedTuple

from ....._primitives.spec import Operand
from ...runtime.abi import LINE

PIECE_BYTES = 4 * LINE
"""Memory gives and takes pieces of this size at nearly its full speed, wherever they lie."""
STATE_BYTES = 2 * LINE
"""The start of the staged task's scratch memory, where it tells its second stage what to do."""


class GroupDim(NamedTuple):
    """An entry in the table of a group of dimensions, whose fastest comes first."""

    size: int
    stride: int


class Side(NamedTuple):
    """How many columns, or rows, there are in a matrix, in a tile and in a square."""

    total: int
    tile: int
    square: int


class Tiling(NamedTuple):
    """Every task's parameters start with one."""

    element_bytes: int
    columns: Side
    rows: Side


class DirectParams(NamedTuple):
    tiling: Tiling
    square_kernel: int
    prefetch_bytes: int
    """How far down its columns a square prefetches the input, or 0."""


class StagedParams(NamedTuple):
    tiling: Tiling
    square_kernel: int
    write_kernel: int
    band: int
    """The columns that pass through a buffer together."""
    pitch: int
    """The bytes from one row of a buffer to the next."""
    margin: int
    """The room before each row, where a square that has moved back may begin."""
    block_rows: int
    """The rows of a band that are prefetched together."""
    strips_ahead: int
    """How long before its first strip the prefetching of a block starts."""
    has_aligned_rows: int
    """Whether every row of every band starts at the same place in a cache line."""
    streams: int


class TransposeOperands(NamedTuple):
    """The last four are tables of `GroupDim`."""

    out: Operand
    source: Operand
    src_columns: Operand
    dst_rows: Operand
    src_batch: Operand
    dst_batch: Operand
