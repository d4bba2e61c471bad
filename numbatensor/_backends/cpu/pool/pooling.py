"""The task of pooling in any layout, with windows of any size. It needs no table or padded copy.

A unit is a piece of one row of the result. Each output joins a *box*: the part of its window that
is not padding. A *run* of outputs with boxes of one shape fills the lanes of vectors: the channels
of a pixel, or the neighbours in a row whose windows are whole. Integers, and outputs that belong to
no run, are computed singly.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._core.dtypes import dtype
from ...._core.limits import iinfo
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, barrier, fields, helper
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._scalar.library.intrinsics import larger, plus
from ...windows import Slide, truncated_quotient, window_at
from ..legacy import vectors
from ..legacy.abi import BODY_AT, LONG_SUM, VECTOR, Pooling, size_of
from ..legacy.emitting import Total, Value, Vectors, emitted, span, when
from ..legacy.lanes import along_row, itself
from ..loops.elements import reader, writer
from ..runtime.abi import OPERANDS_AT, Job
from .joins import Join

_SLIDES_AT = BODY_AT + size_of(Pooling)
_SLIDE_BYTES = 8 * len(Slide._fields)
_VECTORS_ALONG_WINDOW_FROM = 16
"""So many adjacent taps repay vectors along a box's rows, for an output that is computed singly."""
_window_at = inlined(window_at)
_truncated_quotient = inlined(truncated_quotient)


class _Operands(NamedTuple):
    out: int
    source: int
    indices: int


class _Runs(NamedTuple):
    """So many runs of `length` outputs each, which follow one another in the result."""

    runs: int
    by_run: int
    length: int
    step: int
    """The bytes from one box to the next within a run, as `by_run` is from run to run."""
    index_by_run: int
    index_step: int
    """Those two distances as flat indices within a channel."""


class _Argmax:
    """In each lane of a vector, the first maximum or the last NaN so far, and its index."""

    def __init__(self, zero: Value, index: Value) -> None:
        self._best = Total(zero.like(-math.inf))
        self._index = Total(index)

    def take(self, x: Value, index: Value) -> None:
        best = self._best.value
        wins = (x > best).either(x.equals(x).otherwise())
        self._best.set(wins.choose(x, best))
        self._index.set(wins.choose(index, self._index.value))

    def results(self) -> tuple[Value, Value]:
        return self._best.value, self._index.value


def _join_runs(join: str, of: dtype, exact: dtype, *args: Value) -> None:
    """Write the outputs of some runs. The totals have the dtype `exact`.

    Unless a run's boxes are adjacent, there must be enough of them to fill a vector.
    """
    out, source, indices, index, divisor_at = args[:5]
    runs, by_run, count, step, index_by_run, index_step = args[5:11]
    sizes, steps, index_steps = args[11:14], args[14:17], args[17:]
    builder, lanes = out.builder, Vectors(of)
    totals_in = Vectors(exact, lanes.count * exact.itemsize)
    index_lanes = Vectors(dtypes.float64, lanes.count * 8)

    def taps() -> Iterator[list[Value]]:
        """Each one's distance from its box's first, in bytes and as an index."""
        for layer in span(sizes[0]):
            for row in span(sizes[1]):
                for column in span(sizes[2]):
                    yield [layer * z + row * y + column * x for z, y, x in (steps, index_steps)]

    def strip(run: Value, first: Value, abreast: int, load: Any, is_partial: bool = False) -> None:
        starts = [first + k * lanes.count for k in range(abreast)]
        boxes = [source + run * by_run + start * step for start in starts]

        def store(kind: Vectors, base: Value, start: Value, value: Value) -> None:
            at = base + (run * count + start) * kind.width
            if is_partial:
                kind.store_first(at, value, count)
            else:
                at.store(value)

        if join == "argmax":
            maxima = [_Argmax(lanes.zero(run), lanes.spread(run.like(0))) for _ in boxes]
            for offset, tap_index in taps():
                for maximum, box in zip(maxima, boxes):
                    maximum.take(load(box + offset), lanes.spread(tap_index))
            for maximum, start in zip(maxima, starts):
                best, found = maximum.results()
                ramp = builder.mul(
                    lanes.spread(index_step).raw, found.raw.type([*range(lanes.count)])
                )
                base = lanes.spread(index + run * index_by_run + start * index_step)
                found = builder.add(found.raw, builder.add(base.raw, ramp))
                store(lanes, out, start, best)
                # `Vectors` stores only floats, so the indices go as the bits of float64.
                bits = builder.bitcast(found, index_lanes.zero(run).raw.type)
                store(index_lanes, indices, start, Value(builder, bits))
            return
        totals = [Join(join, totals_in.zero(run)) for _ in boxes]
        for offset, _ in taps():
            for total, box in zip(totals, boxes):
                total.take(totals_in.converted(load(box + offset)))
        for total, start in zip(totals, starts):
            value = total.value / totals_in.repeat(divisor_at) if join == "mean" else total.value
            store(lanes, out, start, lanes.converted(value))

    def cover(abreast: int, load: Any) -> None:
        """The last vector steps back, to end with the run."""
        abreast = min(abreast, 2) if join == "argmax" else abreast  # indices take registers too
        most = count & -abreast * lanes.count
        for run in span(runs):
            for first in span(most, abreast * lanes.count):
                strip(run, first, abreast, load)
            for first in span(count, lanes.count, most):
                strip(run, first.at_most(count - lanes.count), 1, load)

    def load_alternate(at: Value) -> Value:
        """The second load ends with the last element that is wanted."""
        low, high = lanes.load(at), lanes.load(at + VECTOR - lanes.width)
        picks = [*range(0, lanes.count, 2), *range(lanes.count + 1, 2 * lanes.count, 2)]
        return Value(at.builder, vectors.shuffle(at.builder, low.raw, high.raw, picks))

    def load_apart(at: Value) -> Value:
        return lanes.gather([at + step * lane for lane in range(lanes.count)])

    is_adjacent = step.equals(lanes.width)
    is_alternate = step.equals(2 * lanes.width)
    with when(is_adjacent.both(count < lanes.count)):
        for run in span(runs):
            strip(run, count.like(0), 1, partial(lanes.load_first, count=count), is_partial=True)
    with when(is_adjacent.both(count > lanes.count - 1)):
        cover(8 * of.itemsize // exact.itemsize, lanes.load)
    with when(is_alternate):
        cover(4, load_alternate)
    with when(is_adjacent.either(is_alternate).otherwise()):
        cover(2, load_apart)


def _box_function(of: dtype, join: str) -> Any:
    """`join_box(address, sizes, steps)` gives a box's sum or maximum."""
    read, width, is_float, is_sum = reader(of), of.itemsize, of.is_floating_point, join == "mean"
    number = value_type(dtypes.float64 if is_float and is_sum else of)
    idle = 0 if is_sum else -math.inf if is_float else iinfo(of).min
    of_two = plus if is_sum else larger
    join_row = along_row(of, of_two, itself, number) if is_float else None

    @inlined
    def join_box(at: int, sizes: Any, steps: Any) -> Any:
        total = number(idle)
        layers, rows, columns = sizes
        has_long_rows = steps[2] == width and columns >= _VECTORS_ALONG_WINDOW_FROM
        if layers == rows == 1 and not has_long_rows:  # a signal's short window repays no setup
            for column in range(columns):
                total = of_two(total, number(read(at + column * steps[2], 0)))
            return total
        for layer in range(layers):
            for row in range(rows):
                line = at + layer * steps[0] + row * steps[1]
                if is_float and has_long_rows:
                    total = of_two(total, join_row(line, columns, number(idle)))  # type: ignore[misc]
                    continue
                for column in range(columns):
                    total = of_two(total, number(read(line + column * steps[2], 0)))
        return total

    return join_box


@registered(lambda wanted: wanted.pooled(), ops=["interpolate", "pool"])
def pool(element: str, join: str) -> Any:
    """The join is "mean", "max", or "argmax", which also writes each maximum's index."""
    of = dtypes.BY_NAME[element]
    read, write, write_index = reader(of), writer(of), writer(dtypes.int64)
    write_double, number, width = writer(dtypes.float64), value_type(of), of.itemsize
    is_float, is_mean, with_indices = of.is_floating_point, join == "mean", join == "argmax"
    may_lose_digits = is_mean and of is dtypes.float32
    lowest = -math.inf if is_float else iinfo(of).min
    divisor_type = np.float64 if is_float else np.int64
    join_box = _box_function(of, join)
    join_runs = emitted(partial(_join_runs, join, of, of))
    join_long_runs = emitted(partial(_join_runs, join, of, dtypes.float64))

    @inlined
    def find_maximum(at: int, sizes: Any, steps: Any, index_steps: Any) -> Any:
        """The first maximum of a box or its last NaN, and that one's index from the box's own."""
        best, found = number(lowest), 0
        for layer in range(sizes[0]):
            for row in range(sizes[1]):
                line = at + layer * steps[0] + row * steps[1]
                index = layer * index_steps[0] + row * index_steps[1]
                for column in range(sizes[2]):
                    x = read(line + column * steps[2], 0)
                    wins = (x > best) | (x != x)
                    best = x if wins else best
                    found = index + column * index_steps[2] if wins else found
        return best, found

    @inlined
    def write_output(to: Any, k: int, at: int, index: int, box: Any, divisor: Any) -> None:
        sizes, steps, index_steps = box
        if with_indices:
            best, found = find_maximum(at, sizes, steps, index_steps)
            write(to.out, k, best)
            write_index(to.indices, k, index + found)
        elif is_mean:
            total = join_box(at, sizes, steps)
            write(to.out, k, total / divisor if is_float else _truncated_quotient(total, divisor))
        else:
            write(to.out, k, join_box(at, sizes, steps))

    @helper
    def write_runs(to: Any, index: int, how: Any, box: Any, divisor: Any, scratch: int) -> None:
        """`to` has the addresses of the first output, its box and its index."""
        sizes, steps, index_steps = box
        if is_float and (how.step == width or how.length * width >= VECTOR):
            args = to.out, to.source, to.indices, index, scratch
            if may_lose_digits and sizes[0] * sizes[1] * sizes[2] > LONG_SUM:
                write_double(scratch, 0, divisor)
                barrier()
                join_long_runs(*args, *how[:], *sizes, *steps, *index_steps)
            else:
                write(scratch, 0, divisor)
                barrier()
                join_runs(*args, *how[:], *sizes, *steps, *index_steps)
            return
        for run in range(how.runs):
            for k in range(how.length):
                at = to.source + run * how.by_run + k * how.step
                own_index = index + run * how.index_by_run + k * how.index_step
                write_output(to, run * how.length + k, at, own_index, box, divisor)

    @inlined
    def runs_of(pixels: int, p: Any, stride: int) -> Any:
        """The runs of some neighbours in a row, whose windows are `stride` apart."""
        by_pixel = stride * p.across
        if p.channels == 1:
            return _Runs(1, 0, pixels, by_pixel, 0, stride)
        if by_pixel == p.channels * width and not with_indices:  # the pixels' boxes are adjacent
            return _Runs(1, 0, pixels * p.channels, width, 0, 0)
        return _Runs(pixels, by_pixel, p.channels, width, stride, 0)

    @njit(**KERNEL)
    def pool(job: int, start: int, stop: int, scratch: int) -> int:
        program, operands = fields(Job, job).program, fields(_Operands, job + OPERANDS_AT)
        p, slides = fields(Pooling, program + BODY_AT), program + _SLIDES_AT
        deep = fields(Slide, slides)
        down = fields(Slide, slides + _SLIDE_BYTES)
        across = fields(Slide, slides + 2 * _SLIDE_BYTES)
        steps = deep.dilation * p.deep, down.dilation * p.down, across.dilation * p.across
        area = down.old * across.old
        index_steps = deep.dilation * area, down.dilation * across.old, across.dilation
        pieces = (across.new + p.piece - 1) // p.piece
        for unit in range(start, stop):
            row, piece = divmod(unit, pieces)
            rest, y = divmod(row, down.new)
            rest, z = divmod(rest, deep.new)
            image, plane = divmod(rest, p.planes)
            front, layers, depth = _window_at(deep, z)
            top, rows, height = _window_at(down, y)
            line = operands.source + image * p.by_image + plane * p.by_plane
            line += front * p.deep + top * p.down
            x = piece * p.piece
            end = min(x + p.piece, across.new)
            while x < end:
                left, columns, length = _window_at(across, x)
                is_whole = p.whole_start <= x < p.whole_end
                pixels = min(p.whole_end, end) - x if is_whole else 1
                at, index = line + left * p.across, front * area + top * across.old + left
                box = (layers, rows, columns), steps, index_steps
                divisor = divisor_type(depth) * divisor_type(height) * divisor_type(length)
                first = (row * across.new + x) * p.channels
                if pixels * p.channels == 1:
                    write_output(operands, first, at, index, box, divisor)
                else:
                    to = _Operands(operands.out + first * width, at, operands.indices + first * 8)
                    write_runs(to, index, runs_of(pixels, p, across.stride), box, divisor, scratch)
                x += pixels
        return 0

    return pool
