"""Choose the blocks of a walk along lines, in the manner of `blocks.py`.

The first dimensions of such a nest run along the lines. A block has one of them and one other, so
its lines lie along its rows, or else *side by side* down its columns.
"""

from numba import njit

from ...._core.integers import ceil_div, round_up
from ...._jit.codegen import cpython
from ...._jit.codegen.machine import KERNEL, Words, helper
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._scalar.reductions import REDUCTIONS, STATE_BYTES
from ..runtime.abi import LINE
from . import records
from .blocks import SHORT_ROW, SHUFFLE_FROM_ELEMENTS, SMALL_BLOCK, read_arguments, write_program
from .nests import header_of, size_of, speed_of, stride_of
from .records import Demand, Walk

_FEW_LINES = 16
"""Fewer lines than this, side by side, are no use to a vector loop."""
_BUFFERED_BLOCK_BYTES = 16 << 10
_DIRECT_BLOCK_BYTES = 64 << 10
"""A block that is read where it lies can be larger than one that passes through buffers."""
_MOST_LINES = 2048
"""The lines in one block, whose states stay in the first-level cache."""
_LINE_TRAFFIC = 96
"""Ending a row's reduction takes as long as moving so many bytes."""
_WHOLE_LINES_BYTES = 128 << 10
"""The largest block of a softmax, which must hold whole lines."""
_ENOUGH_UNITS = 64
"""With fewer units for the threads, long lines are cut into parts."""
_LEAST_PART_BYTES = 128 << 10
_LEAST_PART_LENGTH = 128


@helper
def _choose_row_dim(nest: int, ndim: int, column_dim: int) -> int:
    """The dimension of a block's rows. Either it or that of the columns runs along the lines."""
    row_dim = int(column_dim == 0)
    for dim in range(ndim if column_dim < header_of(nest).depth else 0):
        if dim != column_dim and speed_of(nest, dim) < speed_of(nest, row_dim):
            row_dim = dim
    return row_dim


@inlined
def _choose_column_dim(demand: Demand, nest: int, ndim: int) -> int:
    """The fastest dimension, unless that is too short and another is longer."""
    fastest = longest = 0
    for dim in range(1, ndim):
        gain = min(size_of(nest, dim), SHORT_ROW) - min(size_of(nest, longest), SHORT_ROW)
        if speed_of(nest, dim) < speed_of(nest, fastest):
            fastest = dim
        if gain > 0 or (gain == 0 and speed_of(nest, dim) < speed_of(nest, longest)):
            longest = dim
    size = size_of(nest, fastest)
    is_along = fastest < header_of(nest).depth
    is_short = size < (demand.short_line if is_along else demand.few_lines)
    if size * size_of(nest, _choose_row_dim(nest, ndim, fastest)) < SMALL_BLOCK // 2:
        is_short = size < (SHORT_ROW if is_along else _FEW_LINES)
    return longest if is_short and size_of(nest, longest) >= 2 * size else fastest


@inlined
def _block_shape(
    demand: Demand, widths: Words, nest: int, column_dim: int, row_dim: int
) -> tuple[int, int]:
    """A block's columns and rows, or 0 if a softmax's lines would not stay in the cache."""
    header = header_of(nest)
    all_columns, all_rows = size_of(nest, column_dim), size_of(nest, row_dim)
    side_by_side = column_dim >= header.depth
    in_rows = True
    is_direct = not demand.buffers and demand.method != records.NORMALISING
    for k in range(1, header.operands):
        if widths[k]:
            in_rows &= 0 <= stride_of(nest, column_dim, k) <= 1
            is_direct &= stride_of(nest, column_dim, k) == 1
    budget = (_DIRECT_BLOCK_BYTES if is_direct else _BUFFERED_BLOCK_BYTES) // demand.width

    if demand.method == records.SCATTERING:
        columns = min(all_columns, budget) if side_by_side else all_columns
        return columns, min(all_rows, _DIRECT_BLOCK_BYTES // columns or 1)
    if demand.method == records.NORMALISING and side_by_side:
        most_lines = _WHOLE_LINES_BYTES // demand.width // all_rows
        if most_lines < _FEW_LINES and header.numel >= records.SMALL:
            return 0, 0
        columns = min(most_lines, budget // 8) & -_FEW_LINES
        return min(all_columns, max(columns, _FEW_LINES)), all_rows
    if demand.method == records.NORMALISING:
        return all_columns, min(all_rows, budget // all_columns or 1, _MOST_LINES)
    if side_by_side:
        columns = min(all_columns, _MOST_LINES)
        columns = columns if is_direct else min(columns, budget // min(all_rows, 8))
        return columns, min(all_rows, max(budget // columns & -8, 8))
    columns = min(all_columns, budget if in_rows else max(budget // all_rows & -64, 128))
    return columns, min(all_rows, budget // columns, _MOST_LINES)


@registered(ops=("scatter", *REDUCTIONS))
@njit(**KERNEL)
def choose_lines(_: int, args: Words, nargs: int) -> int:
    """For reductions, scans, softmax and scatters."""
    demand, widths, nest = read_arguments(args)
    header = header_of(nest)
    inner_dims = header.ndim - demand.outer_dims
    column_dim = _choose_column_dim(demand, nest, inner_dims)
    row_dim = _choose_row_dim(nest, inner_dims, column_dim)
    columns, rows = _block_shape(demand, widths, nest, column_dim, row_dim)
    if not columns:
        return cpython.new_bytes(0, 0)

    blocks_in_line = groups = length = 1
    for dim in range(header.ndim):
        size = size_of(nest, dim)
        count = ceil_div(size, columns if dim == column_dim else rows if dim == row_dim else 1)
        if dim < header.depth:
            blocks_in_line *= count
            length *= size
        else:
            groups *= count
    side_by_side = column_dim >= header.depth
    lines = columns if side_by_side else rows if row_dim >= header.depth else 1

    parts = 1
    traffic = demand.traffic
    if demand.method == records.REDUCING:
        traffic *= length
        if groups < _ENOUGH_UNITS and header.numel >= records.SMALL:
            most = min(traffic * lines // _LEAST_PART_BYTES, length // _LEAST_PART_LENGTH)
            parts = max(min(ceil_div(_ENOUGH_UNITS, groups), most, blocks_in_line) & -2, 1)
        traffic += 0 if side_by_side else _LINE_TRAFFIC
    walk = Walk(
        columns=columns,
        rows=rows,
        column_dim=column_dim,
        row_dim=row_dim,
        streaming=records.STREAM_NEVER,
        blocks=blocks_in_line,
        parts=parts,
        state_bytes=round_up(max(min(lines, _MOST_LINES), 8) * STATE_BYTES, LINE),
        effort=1,
    )
    is_large = size_of(nest, column_dim) * size_of(nest, row_dim) > SHUFFLE_FROM_ELEMENTS
    return write_program(args, walk, groups * parts, traffic, is_large)
