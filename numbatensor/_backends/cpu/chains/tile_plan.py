"""The tiles of a chain's loop, and the program that describes them.

A tile has *columns*, *rows* and *planes*: a part of each of the nest's first three dimensions.
Vectors run along its columns. Tiles are the units that threads share.

A program is a `Head`, a `Tiling`, a `StreamRow` for each stream and a `DimRow` for each dimension.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ...._core.arguments import Ints
from ...._core.integers import ceil_div, equal_part
from ...._core.records import pack, pack_words
from ...._planner import nest
from ...._planner.nest import Loops
from ...interface import Launch
from ..runtime.abi import LINE
from ..runtime.launcher import bind, launcher, program
from .strand_plan import (
    MAX_STEP,
    MIN_LANES,
    Access,
    Form,
    Strand,
    gather_streams,
    kernel_for,
    lanes_for,
)

TILE_DIMS = 3
_TILE_ELEMENTS = 16384
"""In all strands together. Finding a tile then costs nothing, and its runs in memory are long."""
_EVICTED_FROM_BYTES = 64 << 10
"""A few broadcast inputs of this size would leave the cache between one use and the next."""
_LEAST_TRAFFIC = 4
"""Computing an element takes as long as moving so many bytes, even if all inputs are broadcast."""
_LONG_ROW_BYTES = 2048
"""A row of this length is worth streaming although its ends fill no whole cache lines."""


class Tiling(NamedTuple):
    ndim: int
    may_stream: int
    """Whether nearly all of the outputs' cache lines are written whole."""
    divisor: float
    """What a fold divides its totals by."""


class StreamRow(NamedTuple):
    """Where a stream starts, and its strides within a tile. They are in bytes."""

    argument: int
    offset: int
    column_stride: int
    row_stride: int
    plane_stride: int


class DimRow(NamedTuple):
    """A dimension of the nest. For each stream, the bytes from one tile to the next follow it."""

    number: int
    size: int
    extent: int
    """The size of a tile along it."""
    tiles: int


class ChainNest(NamedTuple):
    """The simplest loops over some strands, the innermost first. There are at least three."""

    strands: Sequence[Strand]
    shape: Ints
    outputs: list[Access]
    inputs: list[Access]
    """Every strand's inputs, in order. Their strides are over this shape, as the outputs' are."""

    @classmethod
    def of(cls, strands: Sequence[Strand], lead: Access) -> "ChainNest | None":
        """The loops that go forward through `lead`; or None if vectors would not serve them."""
        accesses = [each.out for each in strands] + [x for each in strands for x in each.inputs]
        distinct = [*dict.fromkeys([each.strides for each in (lead, *accesses)])]
        loops = Loops.of(nest.merge(strands[0].shape, None, *distinct))
        sizes = [size for size in loops.shape if size > 1]
        spare = max(TILE_DIMS - len(sizes), 0)
        merged = {
            given: (*strides[: len(sizes)], *[0] * spare)
            for given, strides in zip(distinct, loops.strides)
        }
        if loops.shape[0] < MIN_LANES or any(map(_is_transposed, merged.values())):
            return None
        accesses = [each._replace(strides=merged[each.strides]) for each in accesses]
        count = len(strands)
        return cls(strands, (*sizes, *[1] * spare), accesses[:count], accesses[count:])

    def with_rows(self, dim: int) -> "ChainNest":
        """These loops, with another dimension as the second."""

        def moved(values: Ints) -> Ints:
            return values[0], values[dim], *values[1:dim], *values[dim + 1 :]

        outputs, inputs = (
            [each._replace(strides=moved(each.strides)) for each in accesses]
            for accesses in (self.outputs, self.inputs)
        )
        return ChainNest(self.strands, moved(self.shape), outputs, inputs)

    def extents(self, most_columns: int = _TILE_ELEMENTS, rows: int = 0) -> Ints:
        """The shape of a tile. It is given as many rows as suit it, unless the caller says."""
        room = _TILE_ELEMENTS // len(self.strands)
        columns = min(self.shape[0], equal_part(self.shape[0], min(most_columns, room), LINE))
        rows = min(self.shape[1], rows or max(room // columns, 1))
        planes = min(self.shape[2], max(room // (columns * rows), 1))
        return columns, rows, planes, *[1] * (len(self.shape) - TILE_DIMS)


def _is_transposed(strides: Ints) -> bool:
    """Whether each lane would take a cache line of its own, although rows lie close together."""
    return abs(strides[0]) > MAX_STEP and any(0 < abs(x) < abs(strides[0]) for x in strides[1:])


class Fold(NamedTuple):
    """How a loop ends in a reduction."""

    name: str
    dim: int
    """0 to fold each row of a tile, and 1 to fold each column."""
    tile_stride: int
    """The output's elements from one tile's totals to the next's along that dimension."""
    divisor: float


def launch_tiles(
    loops: ChainNest, extents: Ints, count: int, fold: Fold | None = None, scratch: int = 0
) -> Launch | None:
    """The launch of a loop, to be called with this `count`; or None if it has no kernel."""
    form, firsts = _form_of(loops, fold)
    task = kernel_for(form)
    if task is None:
        return None
    may_stream = all(_fills_lines(each, loops.shape[0]) for each in loops.outputs)
    table: list[int] = []
    for each in firsts:
        width = each.of.itemsize
        strides = [stride * width for stride in each.strides[:TILE_DIMS]]
        table += StreamRow(each.argument, each.shift * width, *strides)
    units = 1
    for dim in _tile_order(loops):
        row = DimRow(dim, loops.shape[dim], extents[dim], ceil_div(loops.shape[dim], extents[dim]))
        steps = [each.strides[dim] * row.extent * each.of.itemsize for each in firsts]
        if fold and dim == fold.dim:
            steps[0] = fold.tile_stride * firsts[0].of.itemsize
        table += *row, *steps
        units *= row.tiles

    moved = sum([x.nbytes(loops.shape) * y.channels for x, y in zip(firsts, form.streams)])
    traffic = max(moved, _LEAST_TRAFFIC * len(loops.strands) * math.prod(loops.shape))
    head = program(task, traffic=ceil_div(traffic, count), scratch=scratch, units=units)
    tiling = Tiling(len(loops.shape), may_stream, fold.divisor if fold else 1)
    launch: Launch = bind(launcher(), head + pack(tiling) + pack_words(table))
    return launch


def _form_of(loops: ChainNest, fold: Fold | None) -> tuple[Form, list[Access]]:
    """The form, and the access with which each of its streams starts."""
    outputs = loops.outputs[:1] if fold else loops.outputs
    written, targets = gather_streams(outputs, [each.strides[0] for each in outputs], True)
    read, sources = gather_streams(loops.inputs, [each.strides[0] for each in loops.inputs], False)
    channels = iter([(len(written) + stream, channel) for stream, channel in sources])
    strands = [
        (strand.op, targets[0 if fold else k], tuple([next(channels) for _ in strand.inputs]))
        for k, strand in enumerate(loops.strands)
    ]
    form = Form(
        lanes=lanes_for(loops.strands, loops.shape[0]),
        streams=tuple([stream for stream, _ in written + read]),
        strands=tuple(strands),
        fold=fold.name if fold else "",
        folds_columns=fold is not None and fold.dim == 1,
    )
    return form, [outputs[k] for _, k in written] + [loops.inputs[k] for _, k in read]


def _fills_lines(out: Access, columns: int) -> bool:
    """Whether rows of so many columns write nearly all their cache lines whole."""
    row_bytes = columns * out.strides[0] * out.of.itemsize
    is_aligned = not any(stride * out.of.itemsize % LINE for stride in out.strides[1:])
    return row_bytes >= _LONG_ROW_BYTES or (is_aligned and row_bytes % LINE == 0)


def _tile_order(loops: ChainNest) -> list[int]:
    """The dimensions along which tiles follow each other, the fastest first.

    Tiles that read the same part of a large broadcast input, such as a table of positions, go one
    after another, so that it stays in the cache.
    """
    large = [x for x in loops.inputs if x.nbytes(loops.shape) >= _EVICTED_FROM_BYTES]
    return sorted(range(len(loops.shape)), key=lambda dim: all(x.strides[dim] for x in large))
