"""The task of a fused chain: it stores the results of each tile, or folds them.

A row's last vector overlaps the one before, so there is no second loop for a ragged end. That is
safe because a chain never writes to memory that it reads. In a narrow last tile, it reaches back
into the tile before, and stores there what that tile's thread stores too.
"""

from functools import reduce
from typing import Any

from numba import njit

from ...._core.dtypes import int32
from ...._jit import target
from ...._jit.codegen.machine import KERNEL, fields
from ...._jit.registry import registered
from ...._scalar.reductions import REDUCTIONS
from ..runtime.abi import LINE, Job
from ..runtime.jobs import params_of
from ..simd.flow import Variable, as_integer, loop, when
from ..simd.formats import Simd
from ..simd.lanes import fold_lanes, maximum, minimum, select, sum_lanes
from ..simd.moves import store
from ..simd.tracing import call_scalar, unrolled
from ..simd.value import Value
from .fold_plan import RUN_VECTORS
from .strand_plan import FORMS, Form
from .tile_plan import Tiling
from .tiles import Streams, Tile

_ALIGN_FROM_VECTORS = 8
"""A row of so many vectors repays one more, after which the others lie within cache lines."""


def _map_tile(streams: Streams, tile: Tile, bypasses_cache: Value) -> None:
    form, lanes = streams.form, streams.lanes
    first = form.streams[0]
    for _, row in streams.rows(tile):
        start = as_integer(0)
        if first.step == 1:  # start early, so that the second vector is aligned
            width = first.of.itemsize
            skew = (row.starts[0] & min(LINE, lanes * width) - 1) // width
            start = select(tile.columns >= _ALIGN_FROM_VECTORS * lanes, -skew, start)
        # Vectors that overlap go through the cache: it is slow to write one line in both ways.
        is_even = (tile.columns - start) & lanes - 1 == 0
        apart_from = select(start == 0, start, lanes)
        apart_to = select(is_even, tile.columns, tile.columns - 2 * lanes)
        for due in loop(start, tile.columns, lanes):
            column = minimum(maximum(due, 0) if first.step == 1 else due, tile.columns - lanes)
            results = dict(zip([out for _, out, _ in form.strands], row.compute(column)))
            is_streamed = bypasses_cache & (due >= apart_from) & (due <= apart_to)
            for number in sorted({stream for stream, _ in results}):
                vectors = [results[number, k] for k in range(form.streams[number].channels)]
                row.store(number, column, vectors, is_streamed)


class _Folder:
    """The two folds, which join vectors of totals. Those of integers are always sums."""

    def __init__(self, form: Form, lanes: int) -> None:
        of = form.streams[0].of
        self.reduction = REDUCTIONS[form.fold]
        self.simd = Simd(of, lanes=lanes)
        self.identity: Any = self.reduction.identity(of)

    def join(self, a: Value, b: Value) -> Value:
        return call_scalar(self.reduction.join, a, b) if a.is_float else a + b

    def join_lanes(self, vector: Value) -> Value:
        return fold_lanes(vector, self.reduction.join) if vector.is_float else sum_lanes(vector)

    def finished(self, totals: Value, divisor: Value) -> Value:
        return totals / self.simd.convert(divisor) if totals.is_float else totals

    def fold_rows(self, streams: Streams, tile: Tile, divisor: Value) -> None:
        """Give each row of a tile one total. Lanes that overlap the vector before add nothing."""
        simd, lanes = self.simd, streams.lanes
        places = Simd(int32, lanes=lanes).ramp()
        for _, row in streams.rows(tile):
            total = Variable(simd.splat(self.identity))
            for start in loop(0, tile.columns, RUN_VECTORS * lanes):
                run = Variable(simd.splat(self.identity))
                stop = minimum(start + RUN_VECTORS * lanes, tile.columns)
                for due in loop(start, stop, lanes):
                    column = minimum(due, tile.columns - lanes)
                    terms = reduce(self.join, row.compute(column))
                    is_new = places >= due - column
                    run.value = self.join(run.value, select(is_new, terms, self.identity))
                total.value = self.join(total.value, run.value)
            store(row.starts[0], self.finished(self.join_lanes(total.value), divisor))

    def fold_columns(self, streams: Streams, tile: Tile, divisor: Value, scratch: Value) -> None:
        """Give each column of a plane one total. Until the last row, those wait in `scratch`."""
        simd = self.simd
        for number, row in streams.rows(tile):
            for due in loop(0, tile.columns, streams.lanes):
                column = minimum(due, tile.columns - streams.lanes)
                kept = scratch + due * simd.width
                earlier = select(number > 0, simd.load(kept), self.identity)
                totals = self.join(earlier, reduce(self.join, row.compute(column)))
                simd.store(kept, totals)
                with when(number == tile.rows - 1):
                    row.store(0, column, [self.finished(totals, divisor)])


@registered(lambda wanted: [])
def chain(name: str, *ops: str) -> Any:
    """The task for a form. Its ops are named too, since they decide whether it may be cached."""
    form = FORMS[name]
    # A form's vectors would take two registers each on a narrower target, which has half as many.
    lanes = max(form.lanes * target.vector_bytes() // LINE, min(form.lanes, 8))
    folder = _Folder(form, lanes) if form.fold else None

    @unrolled
    def run_tiles(
        job: Value, head: Any, tiling: Any, start: Value, stop: Value, scratch: Value
    ) -> None:
        streams = Streams(form, lanes, job, head.program, tiling.ndim)
        for unit in loop(start, stop):
            tile = streams.tile(unit)
            if folder is None:
                _map_tile(streams, tile, (head.stream > 0) & (tiling.may_stream != 0))
            elif form.folds_columns:
                folder.fold_columns(streams, tile, tiling.divisor, scratch)
            else:
                folder.fold_rows(streams, tile, tiling.divisor)

    @njit(**KERNEL)
    def chain(job: int, start: int, stop: int, scratch: int) -> int:
        run_tiles(job, fields(Job, job), params_of(Tiling, job), start, stop, scratch)
        return 0

    return chain
