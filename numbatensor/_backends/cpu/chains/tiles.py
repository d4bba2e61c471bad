"""How a chain's kernel finds its tiles, and reads their streams. All of it is unrolled code."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from ...._core.records import size_of
from ..movement.contiguous_copy import AHEAD
from ..runtime.abi import LINE, OPERANDS_AT, PARAMS_AT
from ..simd.flow import Variable, as_integer, loop
from ..simd.graphs import element_type, map_graphs
from ..simd.lanes import minimum, select
from ..simd.moves import load, load_word, prefetch
from ..simd.strides import load_channels, load_scattered, store_channels, store_scattered
from ..simd.value import Value
from .strand_plan import Channel, Form, graph_of
from .tile_plan import TILE_DIMS, DimRow, StreamRow, Tiling

_Record = TypeVar("_Record", StreamRow, DimRow)


class Tile(NamedTuple):
    starts: list[Value]
    """The address of each stream's first element."""
    columns: Value
    rows: Value
    planes: Value


def _read(record: type[_Record], address: Value) -> Any:
    return record._make([load_word(address, k) for k in range(len(record._fields))])


class Streams:
    """The streams of a job, whose strides are read from its program once."""

    def __init__(self, form: Form, lanes: int, job: Value, program: Value, ndim: Value) -> None:
        self.form, self.lanes, self._ndim = form, lanes, ndim
        table = program + (PARAMS_AT + size_of(Tiling))
        count = len(form.streams)
        self.strides = [_read(StreamRow, table + k * size_of(StreamRow)) for k in range(count)]
        self._dims = table + count * size_of(StreamRow)
        self._bases = [load_word(job + OPERANDS_AT, x.argument) + x.offset for x in self.strides]
        self.inputs = sorted({k for _, _, inputs in form.strands for k, _ in inputs})
        self.numbers = {
            k: load(self._bases[k], element_type(form.streams[k].of))
            for k in self.inputs
            if form.streams[k].is_number
        }

    def tile(self, unit: Value) -> Tile:
        """The tile with this number."""
        starts = [Variable(base) for base in self._bases]
        lengths = [Variable(as_integer(1)) for _ in range(TILE_DIMS)]
        rest = Variable(unit)
        for k in loop(self._ndim):
            row = self._dims + k * (size_of(DimRow) + 8 * len(starts))
            dim = _read(DimRow, row)
            index = rest.value % dim.tiles
            rest.value = rest.value // dim.tiles
            for stream, start in enumerate(starts):
                start.value += index * load_word(row + size_of(DimRow), stream)
            left = minimum(dim.extent, dim.size - index * dim.extent)
            for number, length in enumerate(lengths):
                length.value = select(dim.number == number, left, length.value)
        return Tile([each.value for each in starts], *[each.value for each in lengths])

    def rows(self, tile: Tile) -> Iterator[tuple[Value, "Row"]]:
        """A loop over the rows of each plane, with their numbers."""
        for plane in loop(tile.planes):
            for row in loop(tile.rows):
                starts = [
                    start + plane * each.plane_stride + row * each.row_stride
                    for start, each in zip(tile.starts, self.strides)
                ]
                yield row, Row(self, starts)


class Row:
    """One row of a tile. What is one value along it is read when it is made."""

    def __init__(self, streams: Streams, starts: list[Value]) -> None:
        self._streams, self.starts = streams, starts
        self._constants = streams.numbers | {
            k: load(starts[k], element_type(stream.of))
            for k in streams.inputs
            if (stream := streams.form.streams[k]).step == 0 and not stream.is_number
        }

    def _address(self, number: int, column: Value) -> Value:
        """Where a stream has its element of some column."""
        of, step, *_ = self._streams.form.streams[number]
        stride = self._streams.strides[number].column_stride if step is None else step * of.itemsize
        return self.starts[number] + column * stride

    def compute(self, column: Value) -> list[Value]:
        """Each strand's vector of results, from this column on."""
        form = self._streams.form
        values: dict[Channel, Value] = {(k, 0): each for k, each in self._constants.items()}
        for number in self._streams.inputs:
            if number not in self._constants:
                for channel, vector in enumerate(self._load(number, column)):
                    values[number, channel] = vector
        calls = [(graph_of(op), [values[x] for x in inputs]) for op, _, inputs in form.strands]
        return map_graphs(calls, self._streams.lanes)

    def store(
        self, number: int, column: Value, vectors: list[Value], bypasses_cache: Value | None = None
    ) -> None:
        """Store a vector in each channel of a stream."""
        at = self._address(number, column)
        if self._streams.form.streams[number].step is None:
            store_scattered(at, self._streams.strides[number].column_stride, *vectors)
        else:
            store_channels(at, vectors, bypasses_cache)

    def _load(self, number: int, column: Value) -> list[Value]:
        of, step, channels, _, is_prefetched = self._streams.form.streams[number]
        at, lanes = self._address(number, column), self._streams.lanes
        if step is None:
            stride = self._streams.strides[number].column_stride
            return [load_scattered(at, stride, element_type(of), lanes)]
        for line in range(0, step * lanes * of.itemsize if is_prefetched else 0, LINE):
            prefetch(at + (AHEAD + line))
        return load_channels(at, step, channels, element_type(of), lanes)
