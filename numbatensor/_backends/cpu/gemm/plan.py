"""Programs for the kernels that multiply matrices and vectors, and which products they suit."""

import math
import struct
from collections.abc import Callable
from functools import cache

from ...._core.arguments import Ints
from ...._core.dtypes import dtype
from ...._planner.nest import Header, Pattern, words
from ...interface import Launch
from .. import kernel
from ..legacy import abi
from ..loops import routines
from ..loops import walkers as walks
from ..loops.batch_table import batch_words
from ..runtime.launcher import bind, get_num_threads, launcher, program

_MOST_VECTORS = 4
"""With more, arithmetic and not memory sets the speed."""
_TINY = 4096
"""So few multiplications take less time than a cast from 16 bits."""
_SHORTEST, _LONGEST = 32, 1 << 15
"""A shorter side leaves nothing to vectorise. A longer sum would lose accuracy."""
_FEWEST_COLUMNS, _MOST_COLUMNS, _BLOCK_BYTES = 128, 4096, 512 << 10
_MOST_TILED, _NARROW = 1 << 27, 64
"""BLAS has wider vectors on some CPUs, which pay with more multiplications and no narrow side."""
_LONGEST_TILED, _PACKED_BYTES, _UNPACKED_BYTES = 4096, 192 << 10, 16 << 10
_UNIT_WORK, _LONGEST_INNER, _FEWEST_INNER = 1 << 16, 224, 6
_inner = struct.Struct(f"{len(abi.Inner._fields)}q").pack


def inner(of: dtype, shape: Ints, left: Ints, right: Ints) -> Launch | None:
    """For sums along the last dimension of float32 or float64, if that is short and contiguous."""
    length, dims = shape[-1], batch_words(shape[:-1], left[:-1], right[:-1], of.itemsize)
    if not (
        1 < length <= _LONGEST_INNER and left[-1] == right[-1] == 1 and dims[0] >= _FEWEST_INNER
    ):
        return None
    body, traffic = (length, len(dims) // 3, *dims), (length + 16) * of.itemsize // 2
    return bind(launcher(), program(kernel("gemm.dot", "short", of._name), body, traffic=traffic))


def cross(of: dtype, shape: Ints, left: Ints, right: Ints) -> Launch:
    """The same for cross products, with any strides."""
    dims = batch_words(shape[:-1], left[:-1], right[:-1], of.itemsize)
    body, units = (left[-1], right[-1], len(dims) // 3, *dims), math.prod(shape[:-1])
    task = kernel("gemm.cross", "cross", of._name)
    return bind(launcher(), program(task, body, traffic=4 * of.itemsize, units=units))


def thin(of: dtype, shape: Ints, out: Ints, left: Ints, right: Ints) -> Launch | None:
    """The launch for a product of float matrices, if it is thin or tiny.

    The shape is (*batch, rows, columns, length), and each operand has its strides over that.
    """
    swapped = shape[-3] > shape[-2]  # the left operand is then the matrix
    across, down, vectors, matrix = (-3, -2, right, left) if swapped else (-2, -3, left, right)
    wide, few, length, width = shape[across], shape[down], shape[-1], of.itemsize
    by_columns = length == 1 or vectors[-1] == matrix[-1] == 1
    if by_columns and math.prod(shape[:-1]) == 1:
        return _dot(of, length)
    if not (by_columns or wide == 1 or matrix[across] == 1):
        return None
    nest = [wide, 0, out[across], vectors[across], matrix[across]]
    nest += few, 0, out[down], vectors[down], matrix[down]
    batch = 1
    for dim in range(len(shape) - 3):
        nest += shape[dim], 0, out[dim], vectors[dim], matrix[dim]
        batch *= shape[dim]

    vectorised = length if by_columns else min(wide, length)
    if batch * wide * few * length <= _TINY and of._is_narrow:
        columns = wide
    elif few > _MOST_VECTORS or length > _LONGEST or vectorised < _SHORTEST:
        return None
    elif by_columns:
        columns = min(wide, max(_BLOCK_BYTES // (length * width) & -4, 4))
    else:  # the longer a piece of a row, the better it streams
        shares = -(-get_num_threads() // batch)
        most = max(-(-wide // max(shares, -(-wide // _MOST_COLUMNS))), _FEWEST_COLUMNS)
        columns = min(wide, most + -most % 16)
    rows = few if few < _MOST_VECTORS else _MOST_VECTORS
    units = -(-wide // columns) * -(-few // rows) * batch
    # Reading is cheap beside writing, so a second thread pays later than the bytes would say.
    traffic, step = length * width // 2, width if length > 1 else 0
    launch = _template(of, by_columns, len(shape) - 1)(units, traffic, columns, rows, nest)
    settings = _inner(length, vectors[-1] * step, matrix[-1] * step)
    if swapped:
        return lambda count, result, a, b, _: launch(count, result, b, a, settings)
    return lambda count, result, a, b, _: launch(count, result, a, b, settings)


def _dot(of: dtype, length: int) -> Launch:
    units, task = -(-length // abi.DOT_STRETCH), kernel("gemm.gemv", "dot", of._name)
    traffic = length * of.itemsize  # reading is cheap beside writing
    launch: Launch = bind(launcher(), program(task, [length], traffic=traffic, units=units))
    if units == 1:
        return launch
    return lambda count, out, a, b, _: launch(count, out, a, b, bytearray(8 + 8 * units))


def tiled(
    of: dtype, shape: Ints, left: Ints, right: Ints, distances: bool = False
) -> Launch | None:
    """The same for float32 or float64 matrices that are not large, and a contiguous result."""
    (rows, columns, length), width = shape[-3:], of.itemsize
    is_large = rows * columns * length > _MOST_TILED and min(rows, columns, length) > _NARROW
    if (is_large and not distances) or length > _LONGEST_TILED:
        return None
    down, along = left[-3] * width * (rows > 1), left[-1] * width * (length > 1)
    step, across = right[-1] * width * (length > 1), right[-2] * width if columns > 1 else width
    panel, batch = 2 * abi.VECTOR // width, math.prod(shape[:-3])
    panels, most = -(-columns // panel), max(_PACKED_BYTES // ((length | 1) * 2 * abi.VECTOR), 1)
    blocks = -(-panels // most)
    if batch == 1 and rows < columns:  # threads that shared rows would each pack every column
        blocks += -blocks % min(get_num_threads(), panels)
    block = -(-panels // blocks) * panel
    band = abi.TILE_ROWS * -(-_UNIT_WORK // (abi.TILE_ROWS * block * (length + 4)))
    is_near = length * abs(step) <= _UNPACKED_BYTES or (
        rows <= abi.TILE_ROWS and length < _SHORTEST
    )
    is_whole = columns * width >= abi.VECTOR or rows <= abi.TILE_ROWS  # partial loads can be slow
    packs = not (is_near and across == width and is_whole)
    dims = batch_words(shape[:-3], left[:-3], right[:-3], width)
    sizes = rows, columns, length, down, along, step, across, band, block, packs, len(dims) // 3
    # For each result, in the bytes that could be copied meanwhile.
    traffic = (length + 8) * width * max(columns, panel // 2) // (4 * columns)
    scratch = abi.PANELS_AT + block * (length | 1) * width * packs
    units, task = (
        batch * -(-rows // band) * -(-columns // block),
        kernel("gemm.gemm", "measure") if distances else kernel("gemm.gemm", "multiply", of._name),
    )
    return bind(
        launcher(), program(task, (*sizes, *dims), traffic=traffic, scratch=scratch, units=units)
    )


@cache
def _template(of: dtype, by_columns: bool, ndim: int) -> Callable[..., Launch]:
    """What fills in the words that depend on sizes: of the head, the block and the nest."""
    fine, launch = of._opmath.itemsize, launcher()
    step = kernel("gemm.gemv", "by_columns" if by_columns else "by_rows", of._name)
    routine = routines.single(step, (fine, of.itemsize, of.itemsize, 1), fine)
    elements = 0 if by_columns else _MOST_VECTORS * _MOST_COLUMNS
    blank = walks.by_hand("walk_blocks", routine, abi.Walk(0, 0), elements, 0)
    _, task, _, scratch = struct.unpack_from("4q", blank)
    middle = blank[abi.BODY_AT : abi.WALK_AT]
    rest = blank[abi.WALK_AT + 16 :] + words(Header(Pattern.ROWS, 0, ndim, 0, operands=3))
    pack = struct.Struct(f"4q{len(middle)}s2q{len(rest)}s{5 * ndim}q").pack
    return lambda units, traffic, columns, rows, nest: bind(
        launch, pack(units, task, traffic, scratch, middle, columns, rows, rest, *nest)
    )
