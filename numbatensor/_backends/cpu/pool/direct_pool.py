"""The direct pooling kernel, for any layout and windows of any size. It needs no table.

A unit is a segment of one row of the result. Outputs whose windows have one shape go to the vector
loops of `window_runs.py`. Integers, and outputs that have no such neighbours, are computed singly.
"""

import math
from typing import Any

import numpy as np
from numba import njit

from ...._core import dtypes
from ...._core.dtypes import dtype
from ...._core.integers import ceil_div
from ...._core.limits import iinfo
from ...._jit.codegen.convert import value_type
from ...._jit.codegen.machine import KERNEL, helper
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import registered
from ...._primitives.pool import PoolAxis, Span, window_at
from ...._scalar.library.intrinsics import larger, plus
from ...common.pool import pool_variants, truncated_quotient
from ..loops.elements import reader, writer
from ..resize.separable_plan import MAX_FLOAT32_TAPS
from ..runtime.jobs import operands_of, params_of
from ..simd.rows import fold_row
from .plan import DirectOperands, DirectParams
from .window_runs import VECTOR_BYTES, Position, Runs, Window, run_writer

FOLD_ROW_FROM_TAPS = 16
"""An output that is computed singly repays vectors once its rows have this many adjacent taps."""
_window_at = inlined(window_at)
_truncated_quotient = inlined(truncated_quotient)


@inlined
def _next_adaptive_window(axis: PoolAxis, start: int, fraction: int) -> tuple[Span, int, int]:
    """`window_at` without its divisions, which would cost more than a short window's taps.

    The window begins at `start + fraction / output_size`. This also gives where the next one does.
    """
    fraction += axis.remainder
    carry = fraction >= axis.output_size
    fraction -= axis.output_size * carry
    advance = axis.stride + carry
    taps = advance + (fraction != 0)
    return Span(start, taps, taps), start + advance, fraction


def _window_reducer(of: dtype, reduction: str) -> Any:
    """`reduce_window(address, window)`, which gives one window's sum or maximum."""
    read = reader(of)
    width = of.itemsize
    is_float = of.is_floating_point
    is_sum = reduction == "mean"
    summed_in = dtypes.float64 if is_float and is_sum else of
    number = value_type(summed_in)
    identity = 0 if is_sum else -math.inf if is_float else iinfo(of).min
    combine = plus if is_sum else larger
    reduce_row: Any = fold_row(of, combine, summed_in=summed_in) if is_float else None

    @inlined
    def reduce_window(address: int, window: Window) -> Any:
        layers, rows, columns = window.taps
        layer_stride, row_stride, column_stride = window.strides
        total = number(identity)
        has_long_rows = column_stride == width and columns >= FOLD_ROW_FROM_TAPS
        if layers == rows == 1 and not has_long_rows:  # a signal's short window repays no setup
            for column in range(columns):
                total = combine(total, number(read(address + column * column_stride, 0)))
            return total
        for layer in range(layers):
            for row in range(rows):
                line = address + layer * layer_stride + row * row_stride
                if is_float and has_long_rows:
                    total = combine(total, reduce_row(line, columns, number(identity)))
                    continue
                for column in range(columns):
                    total = combine(total, number(read(line + column * column_stride, 0)))
        return total

    return reduce_window


def _output_writer(of: dtype, reduction: str) -> Any:
    """`write_output(position, window)`, which computes a single output."""
    read, write = reader(of), writer(of)
    write_index = writer(dtypes.int64)
    number = value_type(of)
    is_float = of.is_floating_point
    is_mean = reduction == "mean"
    lowest = -math.inf if is_float else iinfo(of).min
    reduce_window = _window_reducer(of, reduction)

    @inlined
    def write_value(position: Position, window: Window) -> None:
        total = reduce_window(position.input, window)
        if not is_mean:
            write(position.out, 0, total)
        elif is_float:
            write(position.out, 0, total / window.divisor)
        else:
            write(position.out, 0, _truncated_quotient(total, window.divisor))

    @inlined
    def write_maximum_and_index(position: Position, window: Window) -> None:
        layers, rows, columns = window.taps
        layer_stride, row_stride, column_stride = window.strides
        layer_indices, row_indices, column_indices = window.index_strides
        best = number(lowest)
        best_index = 0
        for layer in range(layers):
            for row in range(rows):
                line = position.input + layer * layer_stride + row * row_stride
                index = layer * layer_indices + row * row_indices
                for column in range(columns):
                    x = read(line + column * column_stride, 0)
                    wins = (x > best) | (x != x)
                    best = x if wins else best
                    best_index = index + column * column_indices if wins else best_index
        write(position.out, 0, best)
        write_index(position.indices, 0, position.flat_index + best_index)

    return write_maximum_and_index if reduction == "argmax" else write_value


@registered(pool_variants, ops=["interpolate", "pool"])
def pool(element: str, reduction: str) -> Any:
    """The task, for float32, float64 or int64. Its result is dense."""
    of = dtypes.BY_NAME[element]
    itemsize = of.itemsize
    is_float = of.is_floating_point
    with_indices = reduction == "argmax"
    may_lose_digits = reduction == "mean" and of is dtypes.float32
    divisor_type = np.float64 if is_float else np.int64
    write_output = _output_writer(of, reduction)
    write_vectors = run_writer(reduction, of, summed_in=of)
    write_vectors_of_long_sums = run_writer(reduction, of, summed_in=dtypes.float64)

    @helper
    def write_runs(first: Position, runs: Runs, window: Window) -> None:
        if is_float and (runs.stride == itemsize or runs.length * itemsize >= VECTOR_BYTES):
            layers, rows, columns = window.taps
            if may_lose_digits and layers * rows * columns > MAX_FLOAT32_TAPS:
                write_vectors_of_long_sums(first, runs, window)
            else:
                write_vectors(first, runs, window)
            return
        for run in range(runs.runs):
            for k in range(runs.length):
                output = run * runs.length + k
                index = run * runs.run_index_stride + k * runs.index_stride
                position = Position(
                    out=first.out + output * itemsize,
                    input=first.input + run * runs.run_stride + k * runs.stride,
                    indices=first.indices + output * 8,
                    flat_index=first.flat_index + index,
                )
                write_output(position, window)

    @inlined
    def runs_of(pixels: int, params: DirectParams) -> Runs:
        """The runs of some neighbours in a row, whose windows have one shape."""
        index_stride = params.width.stride
        stride = index_stride * params.input_strides.width
        channels = params.channels
        has_adjacent_pixels = stride == channels * itemsize and not with_indices
        is_one_run = channels == 1 or has_adjacent_pixels
        return Runs(
            runs=1 if is_one_run else pixels,
            length=pixels * channels if is_one_run else channels,
            stride=stride if channels == 1 else itemsize,
            index_stride=index_stride if channels == 1 else 0,
            run_stride=stride,
            run_index_stride=index_stride,
        )

    @inlined
    def write_pixels(
        line: Position, x: int, pixels: int, spans: tuple[Span, Span, Span], params: DirectParams
    ) -> None:
        """Write some pixels of a row, from the one at `x`. `spans` are that one's window."""
        depth, height, width = params.depth, params.height, params.width
        strides = params.input_strides
        layers, rows, columns = spans
        area = divisor_type(layers.divisor) * divisor_type(rows.divisor)
        window = Window(
            taps=(layers.taps, rows.taps, columns.taps),
            strides=(
                depth.dilation * strides.depth,
                height.dilation * strides.height,
                width.dilation * strides.width,
            ),
            index_strides=(
                depth.dilation * height.input_size * width.input_size,
                height.dilation * width.input_size,
                width.dilation,
            ),
            divisor=area * divisor_type(columns.divisor),
        )
        first = Position(
            out=line.out + x * params.channels * itemsize,
            input=line.input + columns.first * strides.width,
            indices=line.indices + x * params.channels * 8,
            flat_index=line.flat_index + columns.first,
        )
        if pixels * params.channels == 1:
            write_output(first, window)
        else:
            write_runs(first, runs_of(pixels, params), window)

    @njit(**KERNEL)
    def pool(job: int, start: int, stop: int, scratch: int) -> int:
        operands = operands_of(DirectOperands, job)
        params = params_of(DirectParams, job)
        depth, height, width = params.depth, params.height, params.width
        strides = params.input_strides
        segments = ceil_div(width.output_size, params.segment)
        for unit in range(start, stop):
            row, segment = divmod(unit, segments)
            rest, y = divmod(row, height.output_size)
            rest, z = divmod(rest, depth.output_size)
            image, plane = divmod(rest, params.planes)
            layers = _window_at(depth, z)
            rows = _window_at(height, y)
            input_plane = operands.input + image * strides.batch + plane * strides.channel
            outputs_before = row * width.output_size * params.channels
            line = Position(
                out=operands.out + outputs_before * itemsize,
                input=input_plane + layers.first * strides.depth + rows.first * strides.height,
                indices=operands.indices + outputs_before * 8,
                flat_index=(layers.first * height.input_size + rows.first) * width.input_size,
            )
            x = segment * params.segment
            end = min(x + params.segment, width.output_size)
            if width.remainder:
                drift, fraction = divmod(x * width.remainder, width.output_size)
                left = x * width.stride + drift
                for pixel in range(x, end):
                    columns, left, fraction = _next_adaptive_window(width, left, fraction)
                    write_pixels(line, pixel, 1, (layers, rows, columns), params)
                continue
            while x < end:
                is_interior = params.interior_start <= x < params.interior_end
                pixels = min(params.interior_end, end) - x if is_interior else 1
                write_pixels(line, x, pixels, (layers, rows, _window_at(width, x)), params)
                x += pixels
        return 0

    return pool
