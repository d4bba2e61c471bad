"""The vector loops of the direct pooling kernel. Each lane reduces a window of its own.

A *run* is some consecutive outputs whose windows have one shape and are evenly spaced: the channels
of a pixel, or neighbours in a row.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ...._core import dtypes
from ...._core.dtypes import dtype
from ..resize.accumulator import Accumulator
from ..simd.flow import Variable, as_integer, loop, when
from ..simd.formats import Simd
from ..simd.lanes import minimum, select
from ..simd.tracing import unrolled
from ..simd.value import Value, shuffle

VECTOR_BYTES = 32
"""No wider, since a strided run must fill a whole vector, and rows of feature maps are short."""

Load = Callable[[Value], Value]


class Position(NamedTuple):
    """One output: its address, that of its window's first tap, and where its index goes."""

    out: Any
    input: Any
    indices: Any
    flat_index: Any
    """The index of that first tap within its channel."""


class Window(NamedTuple):
    """The shape of a window. Each tuple is for the depth, the height and the width."""

    taps: tuple[Any, Any, Any]
    strides: tuple[Any, Any, Any]
    """From one tap to the next, in bytes."""
    index_strides: tuple[Any, Any, Any]
    """From one tap to the next, in flat indices."""
    divisor: Any


class Runs(NamedTuple):
    """Some runs that follow one another in the result."""

    runs: Any
    length: Any
    """The outputs in each."""
    stride: Any
    index_stride: Any
    """From one window of a run to the next: the bytes, and the flat indices."""
    run_stride: Any
    run_index_stride: Any
    """From one run's first window to the next one's: the bytes, and the flat indices."""


def _taps(window: Window) -> Iterator[tuple[Value, Value]]:
    """Loop over the taps. Gives each one's distance from the first, in bytes and in indices."""
    layers, rows, columns = window.taps
    for layer in loop(layers):
        for row in loop(rows):
            for column in loop(columns):
                offset, index = (
                    layer * depth + row * height + column * width
                    for depth, height, width in (window.strides, window.index_strides)
                )
                yield offset, index


class _Argmax:
    """In each lane, the first maximum or the last NaN so far, and its index."""

    def __init__(self, values: Simd, indices: Simd) -> None:
        self.best = Variable(values.splat(-math.inf))
        self.index = Variable(indices.zeros())

    def add(self, x: Value, index: Value) -> None:
        wins = (x > self.best.value) | (x != x)
        self.best.value = select(wins, x, self.best.value)
        self.index.value = select(wins, index, self.index.value)


def run_writer(reduction: str, of: dtype, summed_in: dtype) -> Any:
    """`write_runs(first, runs, window)`, for floats. `first` is the `Position` of the first output.

    Unless a run's windows are adjacent, there must be enough of them to fill a vector.
    """
    simd = Simd(of, most_bytes=VECTOR_BYTES)
    lanes = simd.lanes
    totals = Simd(summed_in, lanes=lanes)
    indices = Simd(dtypes.int64, lanes=lanes)
    # As many at once as the registers hold, with their indices if they have any.
    max_vectors = 2 if reduction == "argmax" else 8 * of.itemsize // summed_in.itemsize

    def reduce(windows: list[Value], window: Window, load: Load) -> list[Value]:
        accumulators = [Accumulator(reduction, totals) for _ in windows]
        for offset, _ in _taps(window):
            for accumulator, address in zip(accumulators, windows):
                accumulator.add(totals.convert(load(address + offset)))
        found = [accumulator.value for accumulator in accumulators]
        return [total / window.divisor for total in found] if reduction == "mean" else found

    def find_maxima(windows: list[Value], window: Window, load: Load) -> list[_Argmax]:
        maxima = [_Argmax(simd, indices) for _ in windows]
        for offset, index in _taps(window):
            for maximum, address in zip(maxima, windows):
                maximum.add(load(address + offset), indices.splat(index))
        return maxima

    @unrolled
    def write_runs(first: Position, runs: Runs, window: Window) -> None:
        def write_vectors(
            run: Value, start: Value, vectors: int, load: Load, is_partial: bool = False
        ) -> None:
            """Write some vectors of a run's outputs, from the one numbered `start`."""

            def store(format: Simd, base: Value, k: Value, vector: Value) -> None:
                address = base + (run * runs.length + k) * format.width
                if is_partial:
                    format.store_first(address, runs.length, vector)
                else:
                    format.store(address, vector)

            starts = [start + vector * lanes for vector in range(vectors)]
            windows = [first.input + run * runs.run_stride + k * runs.stride for k in starts]
            if reduction != "argmax":
                for k, result in zip(starts, reduce(windows, window, load)):
                    store(simd, first.out, k, result)
                return
            for k, maximum in zip(starts, find_maxima(windows, window, load)):
                origin = first.flat_index + run * runs.run_index_stride + k * runs.index_stride
                origins = indices.ramp() * runs.index_stride + origin
                store(simd, first.out, k, maximum.best.value)
                store(indices, first.indices, k, origins + maximum.index.value)

        def write_all(vectors: int, load: Load) -> None:
            """Write so many vectors at once, then single ones. The last ends with the run."""
            vectors = min(vectors, max_vectors)
            bulk = runs.length & -vectors * lanes
            for run in loop(runs.runs):
                for start in loop(0, bulk, vectors * lanes):
                    write_vectors(run, start, vectors, load)
                for start in loop(bulk, runs.length, lanes):
                    write_vectors(run, minimum(start, runs.length - lanes), 1, load)

        def load_short_run(address: Value) -> Value:
            return simd.load_first(address, runs.length)

        def load_alternate(address: Value) -> Value:
            """Every second element. The second load ends with the last one that is wanted."""
            low = simd.load(address)
            high = simd.load(address + (simd.nbytes - simd.width))
            return shuffle(low, high, [*range(0, lanes, 2), *range(lanes + 1, 2 * lanes, 2)])

        def load_strided(address: Value) -> Value:
            return simd.gather([address + runs.stride * lane for lane in range(lanes)])

        is_adjacent = runs.stride == simd.width
        is_alternate = runs.stride == 2 * simd.width
        with when(is_adjacent & (runs.length < lanes)):
            for run in loop(runs.runs):
                write_vectors(run, as_integer(0), 1, load_short_run, is_partial=True)
        with when(is_adjacent & (runs.length >= lanes)):
            write_all(max_vectors, simd.load)
        with when(is_alternate):
            write_all(4, load_alternate)
        with when(~(is_adjacent | is_alternate)):
            write_all(2, load_strided)

    return write_runs
