"""Programs for `kernels/transpose.py`: the two groups of dimensions, and the size of a tile."""

import math
from collections import Counter
from itertools import islice, product
from typing import NamedTuple

from ...._core.arguments import Ints
from ...._jit import levels
from ...._planner.nest import MAX_CHANNELS, Loops
from ...interface import Launch
from .. import kernel
from ..legacy import abi
from ..runtime.launcher import bind, launcher, program

_SMALLEST_BYTES = 32 << 10
"""A smaller tensor does not repay the tables of offsets."""
_SMALLEST_MATRIX_BYTES = 2 << 10
"""Nor does a smaller matrix, of which a tile holds only one."""
_FEW_TILES_BYTES = 2 << 20
"""A smaller tensor gets smaller tiles, so that every thread has some."""
_LONGEST_RUN = 16 << 10
"""Longer runs keep the hardware's prefetcher going by themselves."""
_SHORT_RUN, _CACHED_BYTES = 64, 12 << 20
"""While the tensor fits in the cache, only runs shorter than this gain from tiles."""
_TILES = {1: (256, 256), 2: (128, 128), 4: (128, 128), 8: (64, 128), 16: (32, 64)}
"""Elements across and down, by width. Two tiles must fit in the second-level cache."""
_RUN_TILE_BYTES = 2048
_GOOD_READ, _GOOD_WRITE = 4096, 256
"""Memory takes pieces of so many bytes at nearly its full speed. Streaming makes writes cheap."""
_CACHE_WAY = 4096
"""Addresses this far apart compete for one set of the first-level cache."""


class _Dim(NamedTuple):
    size: int
    dst: int
    src: int


def transposition(plan: Loops, width: int, traffic: int) -> Launch | None:
    """The tiled launch for a copy, or None if the copy is no transposition worth tiling."""
    nbytes = math.prod(plan.shape) * width
    if nbytes < _SMALLEST_BYTES:
        return None
    dims = [_Dim(n, dst * width, src * width) for n, dst, src in zip(plan.shape, *plan.strides)]
    element = width
    if dims[0].dst == dims[0].src == width:
        element *= dims.pop(0).size
    if element > _LONGEST_RUN or (element >= _SHORT_RUN and nbytes < _CACHED_BYTES):
        return None
    streams = nbytes >= _CACHED_BYTES
    across, down = _group(dims, element, streams)
    if not across or not down:
        return None

    columns, rows = _count(across), _count(down)
    if columns * rows * element < _SMALLEST_MATRIX_BYTES and element < _SHORT_RUN:
        return None
    line = -(-abi.LINE // element)
    aligned = all(dim.dst % abi.LINE == 0 for dim in down)
    if element == width:
        grain, strips = abi.LANE // width, kernel("movement.transpose", "transpose_strip", width)
        if rows < max(grain, 2 * MAX_CHANNELS) or columns < max(line // 2, 2 * MAX_CHANNELS):
            return None
        tile = _tile_of_numbers(width, rows, nbytes, aligned)
    else:
        grain, strips = 1, kernel("movement.transpose", "transpose_runs")
        aligned = aligned and element % abi.LINE == 0
        tile = (min(_RUN_TILE_BYTES // element + 2, 128),) * 2
    tile_across, tile_down = tile
    buffers = _crowded([(d.size, d.dst) for d in down], max(grain, 2), ways=1)
    if streams and aligned and buffers and element == width >= 4 and not _stores_lines():
        # Streaming to rows of one cache set in turn halves the speed, so they get long pieces.
        tile_across, tile_down = min(2 * _GOOD_WRITE // width, columns), _TILES[width][1]
    elif streams and aligned and (long := _long_tile(across, rows, element)):
        tile_across, tile_down, buffers = min(long[0], columns), long[1], False
    elif columns <= 2 * tile_across:
        # One tile takes whole rows, and is as much longer as it is narrower.
        tile_down = min(tile_down * tile_across // columns, 4 * tile_down)
        tile_across, tile_down = columns, tile_down + -tile_down % line
    strip = min(line, rows - rows % grain)

    packs = element == width and _crowded([(d.size, d.src) for d in across], tile_across, ways=12)
    sizes = element, columns, rows, tile_across, tile_down, strip, grain, line
    body = list(abi.Transposition(strips.address, *sizes, aligned, packs, buffers))
    body += _listed([(dim.size, dim.src) for dim in across], abi.GROUP_WORDS)
    body += _listed([(dim.size, dim.dst) for dim in down], abi.GROUP_WORDS)
    batch = sorted(dims, key=lambda dim: abs(dim.src))
    body += _listed([(dim.size, dim.dst) for dim in batch])
    body += _listed([(dim.size, dim.src) for dim in batch])

    most = tile_across + 2 * line
    scratch = most * (abi.LINE + strip * element + 24) + 8 * (tile_down + 2 * strip) + 4 * abi.LINE
    tiles = -(-columns // tile_across) * -(-rows // tile_down) * _count(batch)
    task = kernel("movement.transpose", "transpose")
    # Scattered writes cost about double, so threads and streaming pay from half the usual size.
    packed = program(task, body, traffic=2 * traffic, scratch=scratch, units=tiles)
    return bind(launcher(), packed)


def _tile_of_numbers(width: int, rows: int, nbytes: int, aligned: bool) -> Ints:
    (across, down), line = _TILES[width], abi.LINE // width
    if aligned and width == 4:  # with no line read twice at its edge, a tile can be narrower
        across //= 2
    if nbytes < _FEW_TILES_BYTES:
        across, down = max(across // 2, 4 * line), max(down // 2, line)
    return across * max(min(down // rows, 4), 1), down  # few rows leave room for more across


def _long_tile(across: list[_Dim], rows: int, element: int) -> Ints | None:
    """Beyond the cache, a narrow tile with long reads, where there is one that suits."""
    line, columns = -(-abi.LINE // element), _count(across)
    if element >= abi.LINE:
        wide = max(_GOOD_READ // 2 // element, 2)
        return _even(columns, wide, 1), _even(rows, 2 * wide, 1)
    if element < 4:  # a line of these already spans many rows
        return None
    if rows * element <= _GOOD_WRITE:
        return 2 * _GOOD_WRITE // element // line * line, rows
    if rows * element <= _GOOD_READ:
        return line if across[0].src == rows * element else 2 * line, rows
    if columns * element <= 2 * _GOOD_WRITE:
        return line, 2 * _GOOD_WRITE // element
    if not _stores_lines():  # such a CPU has a smaller second-level cache too
        return 4 * line, _even(rows, 2 * _GOOD_WRITE // element, line)
    return 2 * line, _even(rows, _GOOD_READ // element, line)


def _stores_lines() -> bool:
    """Whether one instruction writes a whole cache line."""
    return levels.AVX512 in levels.permitted()


def _even(total: int, most: int, grain: int) -> int:
    """The side of tiles that are about equal: a short one would leave the next unprefetched."""
    side = -(-total // -(-total // most))
    return side + -side % grain


def _count(dims: list[_Dim]) -> int:
    return math.prod(dim.size for dim in dims)


def _group(dims: list[_Dim], element: int, streams: bool) -> tuple[list[_Dim], list[_Dim]]:
    """Take out of `dims` a chain that is contiguous in the output, and one that is in the input.

    A dimension that could continue either chain goes to the shorter; but beyond the cache, long
    reads come first.
    """
    across: list[_Dim] = []
    down: list[_Dim] = []
    while len(across) + len(down) < abi.GROUP_WORDS // 2 - 1:
        links = [(across, dim) for dim in dims if dim.dst == element * _count(across)]
        links += [(down, dim) for dim in dims if dim.src == element * _count(down)]
        if not links:
            break
        chain, dim = min(links, key=lambda link: _count(link[0]))
        writes, reads = element * _count(across), element * _count(down)
        if streams and across and writes >= _GOOD_WRITE and reads < _GOOD_READ:
            chain, dim = links[-1]
        chain.append(dim)
        dims.remove(dim)
    return across, down


def _crowded(group: list[tuple[int, int]], rows: int, ways: int) -> bool:
    """Whether more than `ways` of a group's first rows fall in one cache set."""
    steps = [
        range(0, min(size, rows) * stride, stride) if stride else [0] for size, stride in group
    ]
    offsets = map(sum, islice(product(*reversed(steps)), rows))
    return max(Counter(offset % _CACHE_WAY // abi.LINE for offset in offsets).values()) > ways


def _listed(group: list[tuple[int, int]], length: int = 0) -> list[int]:
    words = [len(group), *(word for dim in group for word in dim)]
    return words + [0] * (length - len(words))
