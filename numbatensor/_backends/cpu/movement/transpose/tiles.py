"""Find a tile by its number, and list the offsets of its columns and rows."""

from typing import NamedTuple

from ....._core.integers import ceil_div
from ....._core.records import size_of
from ....._jit.codegen.machine import fields, helper, words
from .records import GroupDim, Side, Tiling, TransposeOperands

_GROUP_DIM_BYTES = size_of(GroupDim)


class Tile(NamedTuple):
    dst: int
    src: int
    """The addresses of its corner, but for the offsets in its tables."""
    first_row: int
    rows: int
    first_column: int
    columns: int


@helper
def _offset_in(group: int, index: int) -> int:
    """The offset of one of the indices that a table of `GroupDim` spans."""
    offset = 0
    while index:
        dim = fields(GroupDim, group)
        offset += index % dim.size * dim.stride
        index //= dim.size
        group += _GROUP_DIM_BYTES
    return offset


@helper
def list_offsets(table: int, group: int, first: int, count: int) -> None:
    """Fill a table with the offsets of `count` indices of a group of dimensions."""
    fastest = fields(GroupDim, group)
    k = 0
    while k < count:
        offset = _offset_in(group, first + k)
        for _ in range(min(fastest.size - (first + k) % fastest.size, count - k)):
            words(table)[k] = offset
            offset += fastest.stride
            k += 1


@helper
def list_columns(table: int, group: int, tile: Tile, least: int) -> None:
    """List a tile's columns. If there are fewer than `least`, the first stands in for the rest."""
    list_offsets(table, group, tile.first_column, tile.columns)
    for k in range(tile.columns, least):
        words(table)[k] = words(table)[0]


@helper
def _cut(side: Side, number: int) -> tuple[int, int]:
    """Where a tile starts along one side, and its length. It moves back to hold a square."""
    start = max(min(number * side.tile, side.total - side.square), 0)
    return start, min(side.tile, side.total - start)


@helper
def _place(ops: TransposeOperands, tiling: Tiling, matrix: int, down: int, across: int) -> Tile:
    first_row, rows = _cut(tiling.rows, down)
    first_column, columns = _cut(tiling.columns, across)
    return Tile(
        dst=ops.out + _offset_in(ops.dst_batch, matrix) + first_column * tiling.element_bytes,
        src=ops.source + _offset_in(ops.src_batch, matrix) + first_row * tiling.element_bytes,
        first_row=first_row,
        rows=rows,
        first_column=first_column,
        columns=columns,
    )


@helper
def tile_across(ops: TransposeOperands, tiling: Tiling, number: int) -> Tile:
    """A tile by its number along the rows, so that a thread has whole rows of the output."""
    rest, across = divmod(number, ceil_div(tiling.columns.total, tiling.columns.tile))
    matrix, down = divmod(rest, ceil_div(tiling.rows.total, tiling.rows.tile))
    return _place(ops, tiling, matrix, down, across)


@helper
def tile_down(ops: TransposeOperands, tiling: Tiling, number: int) -> Tile:
    """A tile by its number down the columns, so that a thread reads on through the input."""
    rest, down = divmod(number, ceil_div(tiling.rows.total, tiling.rows.tile))
    matrix, across = divmod(rest, ceil_div(tiling.columns.total, tiling.columns.tile))
    return _place(ops, tiling, matrix, down, across)
