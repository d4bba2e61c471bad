"""The kernels that transpose one square of a tile, or a block of a walk.

A square's kernel takes the address of its corner in the output and a table of its rows' offsets
from there, the same for its columns in the input, and the job.
"""

from numba import njit

from ....._jit.codegen.machine import KERNEL, Block, Constant, windows_of, words
from ....._jit.registry import registered
from ...loops.records import RGB
from ...runtime.abi import LANE, LINE
from ...runtime.jobs import params_of
from ...simd.moves import move, transpose_line_square, transpose_lines, transpose_square
from ..contiguous_copy import copy_bytes
from ..copy_plan import CopyWindows
from .records import Tiling


@registered(lambda wanted: zip(wanted.words()))
@njit(**KERNEL)
def square_of_lines(
    width: Constant, dst: int, dst_rows: int, src: int, src_columns: int, job: int
) -> int:
    """Read a cache line of each column, and write one to each row. Wide numbers may take turns."""
    line = LINE // width
    for top in range(0, params_of(Tiling, job).rows.square if width > 4 else line, line):
        transpose_line_square(width, dst, dst_rows + 8 * top, src + top * width, src_columns)
    return 0


@registered(lambda wanted: zip(wanted.words(4)))
@njit(**KERNEL)
def square_of_lanes(
    width: Constant, dst: int, dst_rows: int, src: int, src_columns: int, job: int
) -> int:
    """Read only a lane of each column, and write a cache line to each of a few rows."""
    transpose_lines(width, dst, dst_rows, src, src_columns)
    return 0


@registered()
@njit(**KERNEL)
def square_of_runs(dst: int, dst_rows: int, src: int, src_columns: int, job: int) -> int:
    """Move elements that are runs of bytes."""
    tiling = params_of(Tiling, job)
    run, rows, columns = tiling.element_bytes, tiling.rows.square, tiling.columns.square
    offsets = words(src_columns)
    for row in range(rows):
        to, source = dst + words(dst_rows)[row], src + row * run
        # An RGB pixel moves as a word if its extra byte is in the square on both sides.
        by_words = columns - 1 if run == RGB and row + 1 < rows else 0
        for column in range(by_words):
            move(to + column * RGB, source + offsets[column], 4)
        for column in range(by_words, columns):
            copy_bytes(to + column * run, source + offsets[column], run)
    return 0


@registered(lambda wanted: zip(wanted.words(8)))
@njit(**KERNEL)
def transpose_block(width: Constant, block: Block, rows: int, columns: int, stream: int) -> int:
    """The step that transposes one block of a walk. A ragged edge overlaps its neighbour."""
    windows = windows_of(CopyWindows, block)
    dst, dst_row, _ = windows.out
    src, _, src_column = windows.source
    side = LANE // width
    if min(rows, columns) < side:
        for row in range(rows):
            for column in range(columns):
                to = dst + row * dst_row + column * width
                move(to, src + column * src_column + row * width, width)
        return 0
    for column in range(0, columns, side):
        column = min(column, columns - side)
        for row in range(0, rows, side):
            row = min(row, rows - side)
            to = dst + row * dst_row + column * width
            source = src + column * src_column + row * width
            transpose_square(width, 0, to, dst_row, source, src_column)
    return 0
