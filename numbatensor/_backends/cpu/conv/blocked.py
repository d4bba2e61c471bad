"""The blocked kernel, whose vectors hold filters. A unit is one patch, for some blocks of filters.

    for each block of channels:            pack that part of the patch, with its padding
        for each block of filters:         pack those weights, and multiply by the plan's method
            after the last channels:       copy the totals out

One turn of the inner loop is a *step*. What is still packed from the step before is used again, and
what the next step will pack is prefetched. Nothing outlives a call, so no copy can go stale.

The task fails if a result is not finite where the padding or a transform may be the cause.
"""

from functools import partial
from typing import Any, NamedTuple

from numba import njit

from ...._core import dtypes
from ...._core.integers import ceil_div, round_up
from ...._jit.codegen.machine import KERNEL, address_of, call, helper, stack, store_fields, words
from ...._jit.codegen.scalars import inlined
from ...._jit.registry import Wanted, registered
from ..runtime.jobs import operands_of, params_of
from ..simd.flow import Variable, loop
from ..simd.formats import Simd
from ..simd.lanes import sum_lanes
from ..simd.tracing import unrolled
from ..simd.value import Value
from .copy_matrix import Matrix, transposed
from .depthwise import multiply_depthwise
from .lookahead import enqueue
from .records import (
    DEPTHWISE,
    DTYPES,
    FLOAT,
    MR,
    TRANSFORMED_AT_ONCE,
    WINOGRAD,
    BlockedOperands,
    BlockedParams,
)
from .tiles import Work, multiply_directly, panel_lanes
from .winograd import multiply_by_winograd, transform_filters


class _Span(NamedTuple):
    """A patch's outputs along one axis."""

    first: int
    outputs: int


class _Step(NamedTuple):
    """Each address is that of the step's first channel and filter, at the origin of the image."""

    patch: int
    """Its number."""
    batch: _Span
    height: _Span
    width: _Span
    channels: int
    filter_channels: int
    """How many of those channels each filter reads."""
    filters: int
    block: int
    """Which of the unit's blocks of filters this is."""
    is_first: bool
    is_last: bool
    input: int
    weight: int
    bias: int
    out: int


class _Mover(NamedTuple):
    """Where the matrices of an operand go: to a `copy_matrix`, or else into a prefetch queue."""

    routine: int
    queue: int
    width: int
    """The bytes in an element of the source."""


@inlined
def _span(axis: Any, patch: int) -> _Span:
    first = patch * axis.patch_outputs
    return _Span(first, min(axis.output_size - first, axis.patch_outputs))


@helper
def _step_at(job: int, index: int) -> _Step:
    ops, p = operands_of(BlockedOperands, job), params_of(BlockedParams, job)
    rest, block = divmod(index, p.blocks_in_unit)
    rest, channel_block = divmod(rest, p.channel_blocks)
    rest, part = divmod(rest, p.units_in_patch)
    patch, group = divmod(rest, p.groups)
    rest, x = divmod(patch, p.width.patches)
    image, y = divmod(rest, p.height.patches)
    channel = channel_block * p.block_channels
    channels = min(p.channels - channel, p.block_channels)
    filter = group * p.filters + (part * p.blocks_in_unit + block) * p.block_filters
    filters = min(min((group + 1) * p.filters, p.all_filters) - filter, p.block_filters)
    return _Step(
        patch=patch,
        batch=_span(p.batch, image),
        height=_span(p.height, y),
        width=_span(p.width, x),
        channels=filters if p.method == DEPTHWISE else channels,
        filter_channels=1 if p.method == DEPTHWISE else channels,
        filters=filters,
        block=block,
        is_first=channel_block == 0,
        is_last=channel_block == p.channel_blocks - 1,
        input=ops.input + (group * p.channels + channel) * p.channel.input_stride,
        weight=ops.weight + filter * p.weight.filter_stride + channel * p.weight.channel_stride,
        bias=ops.bias + filter * p.stored_width if ops.bias else 0,
        out=ops.out + filter * p.channel.output_stride,
    )


@helper
def _move(mover: _Mover, to: Matrix, source: Matrix, rows: int, columns: int) -> None:
    if source.column_stride != mover.width:
        to, source, rows, columns = transposed(to), transposed(source), columns, rows
    if mover.queue:
        if source.row_stride == columns * mover.width:
            rows, columns = 1, rows * columns
        enqueue(mover.queue, source.address, rows, source.row_stride, columns * mover.width)
    else:
        records = stack(6)
        to_at, source_at = address_of(records, 0), address_of(records, 3)
        store_fields(to_at, to)
        store_fields(source_at, source)
        call(mover.routine, to_at, source_at, rows, columns)


@inlined
def _inputs_of(axis: Any, span: _Span) -> tuple[int, int, int]:
    """Along an axis: a patch's first element of the image, its place in the patch, and how many."""
    start = span.first * axis.stride - axis.padding
    first = max(start, 0)
    return first, first - start, max(min(start + axis.extent, axis.input_size) - first, 0)


@helper
def _pack_patch(job: int, step: _Step, mover: _Mover, patch: int) -> None:
    p = params_of(BlockedParams, job)
    y, top, rows = _inputs_of(p.height, step.height)
    x, left, columns = _inputs_of(p.width, step.width)
    for image in range(step.batch.outputs if columns else 0):
        src = step.input + (step.batch.first + image) * p.batch.input_stride
        src += y * p.height.input_stride + x * p.width.input_stride
        dst = patch + image * p.batch.patch_stride
        dst += top * p.height.patch_stride + left * p.width.patch_stride
        for _ in range(rows):
            to = Matrix(dst, p.channel.patch_stride, p.width.patch_stride)
            source = Matrix(src, p.channel.input_stride, p.width.input_stride)
            _move(mover, to, source, step.channels, columns)
            src += p.height.input_stride
            dst += p.height.patch_stride


@helper
def _store_totals(job: int, step: _Step, mover: _Mover, totals: int) -> None:
    p = params_of(BlockedParams, job)
    rows, columns = step.height.outputs, step.width.outputs
    row_bytes = round_up(columns, p.square) * p.totals_stride
    image_bytes = round_up(rows, p.square) * row_bytes
    if row_bytes == p.width.output_size * p.totals_stride and columns == p.width.output_size:
        rows, columns = 1, rows * columns
    for image in range(step.batch.outputs):
        dst = step.out + (step.batch.first + image) * p.batch.output_stride
        dst += step.height.first * p.height.output_stride + step.width.first * p.width.output_stride
        for row in range(rows):
            to = Matrix(
                dst + row * p.height.output_stride, p.width.output_stride, p.channel.output_stride
            )
            source = Matrix(totals + image * image_bytes + row * row_bytes, p.totals_stride, FLOAT)
            # What needs prefetching here is the destination.
            _move(mover, to, to if mover.queue else source, columns, step.filters)


@helper
def _list_windows(job: int, step: _Step, table: int) -> int:
    """Write the offset of each window in the patch, or of each square of them, and count them."""
    p = params_of(BlockedParams, job)
    count = 0
    for image in range(step.batch.outputs):
        for y in range(0, step.height.outputs, p.square):
            row = image * p.batch.patch_stride + y * p.height.stride * p.height.patch_stride
            for x in range(0, step.width.outputs, p.square):
                words(table)[count] = row + x * p.width.stride * p.width.patch_stride
                count += 1
    for spare in range(count, count + MR):
        words(table)[spare] = 0
    return count


def _clear(simd: Simd, start: Value, nbytes: Value, stride: Value) -> None:
    """Store a vector of zeros at every stride."""
    for address in loop(start, start + nbytes, stride):
        simd.store(address, simd.zeros())


def _are_finite(simd: Simd, work: Work, pixels: Value) -> Value:
    """Whether the totals of the first so many pixels are."""
    zeros = Variable(simd.zeros())
    for row in loop(work.totals, work.totals + pixels * work.totals_stride, work.totals_stride):
        found = Variable(simd.zeros())
        for filter in loop(0, work.filters, simd.lanes):
            found.value += simd.load_first(row + filter * simd.width, work.filters - filter) * 0
        zeros.value += found.value
    return sum_lanes(zeros.value) == 0


def _if_wanted(wanted: Wanted) -> list[tuple[str]]:
    return [("float32",)] * any(of in DTYPES for of in wanted.dtypes)


@registered(_if_wanted, ops=["conv"])
def blocked_convolve(element: str) -> Any:
    """The task for a convolution in one or two dimensions, computed in float32."""
    simd = Simd(dtypes.BY_NAME[element])
    lanes, vector_bytes, panel_filters = simd.lanes, simd.nbytes, panel_lanes(simd)
    clear = unrolled(partial(_clear, simd))
    are_finite = unrolled(partial(_are_finite, simd))
    directly = unrolled(partial(multiply_directly, simd))
    depthwise = unrolled(partial(multiply_depthwise, simd))
    by_winograd = unrolled(partial(multiply_by_winograd, simd))
    transform = unrolled(partial(transform_filters, simd))

    @helper
    def pack_filters(
        job: int, weight: int, filters: int, channels: int, mover: _Mover, panels: int
    ) -> None:
        """Each panel gets a row for each tap of each channel, and zeros in its spare lanes."""
        p = params_of(BlockedParams, job)
        terms = channels * p.taps
        for first in range(0, filters, panel_filters):
            count = min(filters - first, panel_filters)
            row_bytes = round_up(count, lanes) * FLOAT
            panel = panels + first * terms * FLOAT
            if count % lanes and not mover.queue:
                clear(panel + row_bytes - vector_bytes, terms * row_bytes, row_bytes)
            # Channels-last weights have a run for each tap, and others have one in all.
            runs = 1 if p.weight.tap_stride == p.stored_width else p.taps
            for run in range(runs):
                to = Matrix(panel + run * row_bytes, FLOAT, runs * row_bytes)
                src = weight + first * p.weight.filter_stride + run * p.weight.tap_stride
                source = Matrix(src, p.weight.filter_stride, p.stored_width)
                _move(mover, to, source, count, terms // runs)

    @helper
    def prepare_filters(job: int, step: _Step, load: _Mover, work: Work, points: int) -> None:
        p = params_of(BlockedParams, job)
        if p.method != WINOGRAD:
            pack_filters(job, step.weight, step.filters, step.filter_channels, load, work.weights)
            return
        for first in range(0, step.channels, TRANSFORMED_AT_ONCE):
            channels = min(step.channels - first, TRANSFORMED_AT_ONCE)
            weight = step.weight + first * p.weight.channel_stride
            pack_filters(job, weight, step.filters, channels, load, points)
            transform(work, points, first, channels)

    @helper
    def list_prefetches(job: int, step: _Step, then: _Step, queue: int) -> None:
        """What the following step will pack, and what this one will write."""
        lister = _Mover(0, queue, params_of(BlockedParams, job).stored_width)
        words(queue)[0] = queue
        if then.filters > 0 and then.weight != step.weight:
            pack_filters(job, then.weight, then.filters, then.filter_channels, lister, 0)
        if then.filters > 0 and (then.patch, then.input) != (step.patch, step.input):
            _pack_patch(job, then, lister, 0)
        if step.is_last:
            _store_totals(job, step, lister, 0)

    @njit(**KERNEL)
    def blocked_convolve(job: int, start: int, stop: int, scratch: int) -> int:
        ops, p = operands_of(BlockedOperands, job), params_of(BlockedParams, job)
        queue, windows, bias = scratch, scratch + p.room.windows, scratch + p.room.bias
        patch, points = scratch + p.room.patch, scratch + p.room.points
        load = _Mover(p.load, 0, p.stored_width)
        steps_in_unit = p.channel_blocks * p.blocks_in_unit
        first = start * p.units // p.shares * steps_in_unit
        end = stop * p.units // p.shares * steps_in_unit
        packed_patch = packed_input = packed_weight = -1
        pixels = 0

        following = _step_at(job, first)
        for index in range(first, end):
            step, following = following, _step_at(job, min(index + 1, end - 1))
            if step.filters <= 0:  # a patch's last unit may have fewer blocks
                continue
            if step.patch != packed_patch:
                pixels = _list_windows(job, step, windows)
                rows = _inputs_of(p.height, step.height)[2]
                columns = _inputs_of(p.width, step.width)[2]
                if p.has_padding and rows * columns < p.height.extent * p.width.extent:
                    clear(patch, p.room.weights - p.room.patch, vector_bytes)
            if (step.patch, step.input) != (packed_patch, packed_input):
                _pack_patch(job, step, load, patch)
            if step.is_first:
                clear(bias, p.totals_stride, vector_bytes)
                if step.bias:
                    source = Matrix(step.bias, 0, p.stored_width)
                    _move(load, Matrix(bias, 0, FLOAT), source, 1, step.filters)
            totals = scratch + p.room.totals + step.block * p.totals_bytes
            work = Work(
                patch=patch,
                windows=windows,
                pixels=pixels,
                pixels_in_row=ceil_div(step.width.outputs, p.square),
                taps=ops.taps,
                terms=step.filter_channels * (1 if p.method == WINOGRAD else p.taps),
                weights=scratch + p.room.weights,
                filters=step.filters,
                totals=totals,
                totals_stride=p.totals_stride,
                addends=bias if step.is_first else totals,
                addends_stride=0 if step.is_first else p.totals_stride,
                queue=queue,
            )
            if step.weight != packed_weight:
                prepare_filters(job, step, load, work, points)
            packed_patch, packed_input, packed_weight = step.patch, step.input, step.weight

            if p.method == DEPTHWISE:  # it has too little arithmetic to hide prefetches behind
                depthwise(work, p.runs, p.width.stride * p.width.patch_stride)
            else:
                list_prefetches(job, step, following, queue)
                if p.method == WINOGRAD:
                    by_winograd(work, points)
                else:
                    directly(work)

            if step.is_last:
                # A weight that is not finite shows in every pixel, so the first one tells.
                suspects = p.has_padding if step.patch == 0 else 0
                if not are_finite(work, 4 * pixels if p.method == WINOGRAD else suspects):
                    return 1
                _store_totals(job, step, _Mover(p.store, 0, FLOAT), totals)
        return 0

    return blocked_convolve
