"""The plan of the blocked kernel: which convolutions it takes, its records and its tables."""

import math
import operator
from itertools import product

import numpy as np

from ...._core.integers import ceil_div
from ...._core.layout import ordered
from ...._core.records import pack_all, size_of
from ...._primitives.conv import Convolution, Geometry
from ...._primitives.spec import Spec
from ...registry import Staged
from .. import kernel
from ..runtime.launcher import get_num_threads, launch_of
from .records import (
    DEPTHWISE,
    DTYPES,
    FLOAT,
    MAX_RUN,
    WINOGRAD,
    Axis,
    BlockedOperands,
    BlockedParams,
    ChannelStrides,
    Run,
    WeightStrides,
)
from .tiling_plan import (
    LANES,
    Dimension,
    Problem,
    Tiling,
    best_tiling,
    dense_problem,
    depthwise_problem,
)

MIN_FILTERS = 12
"""With fewer filters in a group, or depthwise channels, too many lanes would be idle."""
MAX_TAPS = 512
"""A block has all the taps of a channel, and one running total would lose digits over more."""
MAX_PRODUCT_TAPS = 2048
"""Windows that do not overlap make a plain matrix product, and have its bound."""
GEMV_MAX_PIXELS = 4
GEMV_ABOVE_WEIGHTS = 1 << 17
"""For so few pixels, packing more weights takes longer than the decomposition's whole product."""

_SHARES_PER_THREAD = 4
"""More would even out a slow thread, but each starts with a step that nothing has prefetched."""
_MISSING = Dimension(input_size=1, output_size=1, input_stride=0, output_stride=0)


def plan_blocked(
    conv: Convolution, geometry: Geometry, out: Spec, input: Spec, weight: Spec, bias: Spec | None
) -> Staged | None:
    """None if the kernel does not suit this convolution."""
    all_filters, channels, *size = weight.shape
    is_depthwise = channels == 1 and all_filters == conv.groups
    filters = all_filters if is_depthwise else all_filters // conv.groups
    if conv.is_transposed or conv.dims > 2 or out.dtype not in DTYPES:
        return None
    is_product = all(map(operator.le, size, geometry.window.stride))
    if filters < MIN_FILTERS or math.prod(size) > (MAX_PRODUCT_TAPS if is_product else MAX_TAPS):
        return None
    if out.numel <= GEMV_MAX_PIXELS * all_filters and weight.numel > GEMV_ABOVE_WEIGHTS:
        return None
    if not any(input.strides[dim] == 1 < input.shape[dim] for dim in (-1, -conv.dims - 1)):
        input = input.contiguous()
    channels_last = ordered(weight.shape, [1, *range(weight.ndim - 1, 1, -1), 0])
    if weight.strides != channels_last.strides:
        weight = weight.contiguous()

    dimensions = _dimensions(conv, geometry, out, input)
    is_planar = dimensions[2].input_stride == input.width
    if is_depthwise:
        problem = depthwise_problem(dimensions, all_filters, is_planar)
    else:
        problem = dense_problem(dimensions, conv.groups, channels, filters, is_planar)
    tiling = best_tiling(problem)
    if tiling is None:
        return None
    problem = tiling.problem
    if not is_planar and problem.block_channels < min(channels, LANES):  # runs would be too short
        return plan_blocked(conv, geometry, out, input.contiguous(), weight, bias)

    table = _runs(problem, tiling) if is_depthwise else _tap_offsets(problem, tiling)
    operands = BlockedOperands(out, input, weight, bias and bias.contiguous(), table)
    params = _params(conv, problem, tiling, operands)
    launch = launch_of(
        kernel("conv.blocked", "blocked_convolve", "float32"),
        operands,
        params,
        traffic=4 * FLOAT + channels * problem.taps // 2,
        scratch=tiling.room.end,
        units=params.shares,
    )
    return Staged(launch, operands)


def _byte_stride(spec: Spec, dim: int) -> int:
    """A dimension of size 1, or a missing batch, counts as contiguous."""
    return spec.width * (spec.strides[dim] if spec.ndim >= -dim and spec.shape[dim] > 1 else 1)


def _dimensions(conv: Convolution, geometry: Geometry, out: Spec, input: Spec) -> list[Dimension]:
    """The batch, the height and the width, in their simplest form."""

    def dimension(dim: int, *window: int) -> Dimension:
        input_size, output_size = ((1, *each.shape)[dim] for each in (input, out))
        input_stride, output_stride = (_byte_stride(each, dim) for each in (input, out))
        return Dimension(input_size, output_size, input_stride, output_stride, *window)

    batch = dimension(-conv.dims - 2)
    spatial = map(dimension, range(-conv.dims, 0), *geometry.window, geometry.padding_before)
    height, width = [_MISSING, *spatial][-2:]
    if width.output_size == 1 < height.output_size:  # the kernel may take all the rows as one
        width = width._replace(output_stride=height.output_stride)
    if height.is_pointwise:  # the rows that it skips are never packed
        stride = height.input_stride * height.stride if height.output_size > 1 else 0
        height = height._replace(input_size=height.output_size, input_stride=stride, stride=1)
        is_one_run = stride == width.input_size * width.input_stride
        if is_one_run and width.is_pointwise and width.stride == 1:
            pixels = height.output_size * width.output_size
            height, width = _MISSING, width._replace(input_size=pixels, output_size=pixels)
    return [batch, height, width]


def _params(
    conv: Convolution, problem: Problem, tiling: Tiling, operands: BlockedOperands
) -> BlockedParams:
    out, input, weight, _, table = operands
    all_filters, channels = weight.shape[:2]
    width, name, taps = out.width, out.dtype._name, problem.taps
    channel_dim = -conv.dims - 1
    channel_stride, *patch_strides = tiling.patch_strides
    axes = list(map(_axis, problem.dimensions, tiling.outputs, patch_strides))
    is_channels_last = not weight.layout.is_contiguous
    is_padded = any(
        each.padding or each.inputs_read(each.output_size) > each.input_size
        for each in problem.dimensions
    )
    return BlockedParams(
        method=problem.method,
        square=problem.square,
        batch=axes[0],
        height=axes[1],
        width=axes[2],
        channel=ChannelStrides(
            input_stride=_byte_stride(input, channel_dim),
            output_stride=_byte_stride(out, channel_dim),
            patch_stride=channel_stride,
        ),
        weight=WeightStrides(
            filter_stride=channels * taps * width,
            channel_stride=width if is_channels_last else taps * width,
            tap_stride=channels * width if is_channels_last else width,
        ),
        taps=taps,
        runs=len(table) // size_of(Run) if problem.method == DEPTHWISE else 0,
        has_padding=is_padded or problem.method == WINOGRAD,
        groups=problem.groups,
        channels=problem.channels,
        filters=problem.filters,
        all_filters=all_filters,
        block_channels=problem.block_channels,
        channel_blocks=problem.channel_blocks,
        block_filters=problem.block_filters,
        blocks_in_unit=tiling.blocks_in_unit,
        units_in_patch=ceil_div(problem.filters, problem.block_filters * tiling.blocks_in_unit),
        units=tiling.units,
        shares=min(tiling.units, _SHARES_PER_THREAD * get_num_threads()),
        totals_stride=problem.block_filters * FLOAT,
        totals_bytes=tiling.totals_bytes,
        room=tiling.room,
        stored_width=width,
        load=kernel("conv.copy_matrix", "copy_matrix", "float32", name).address,
        store=kernel("conv.copy_matrix", "copy_matrix", name, "float32").address,
    )


def _axis(dimension: Dimension, outputs: int, patch_stride: int) -> Axis:
    return Axis(
        input_size=dimension.input_size,
        output_size=dimension.output_size,
        stride=dimension.stride,
        padding=dimension.padding,
        patches=ceil_div(dimension.output_size, outputs),
        patch_outputs=outputs,
        extent=dimension.inputs_read(outputs),
        input_stride=dimension.input_stride,
        output_stride=dimension.output_stride,
        patch_stride=patch_stride,
    )


def _tap_offsets(problem: Problem, tiling: Tiling) -> bytes:
    channel_stride, _, *strides = tiling.patch_strides
    offsets = np.arange(problem.block_channels, dtype=np.int64) * channel_stride
    for each, stride in zip(problem.dimensions[1:], strides):
        offsets = np.add.outer(offsets, [k * each.dilation * stride for k in range(each.taps)])
    return offsets.tobytes()


def _runs(problem: Problem, tiling: Tiling) -> bytes:
    _, height, width = problem.dimensions
    row_stride, column_stride = tiling.patch_strides[2:]
    step = width.taps if width.stride % width.dilation else width.stride // width.dilation
    runs = []
    for y, phase in product(range(height.taps), range(min(step, width.taps))):
        taps = range(phase, width.taps, step)
        for k in range(0, len(taps), MAX_RUN):
            offset = y * height.dilation * row_stride + taps[k] * width.dilation * column_stride
            runs.append(Run(offset, y * width.taps + taps[k], step, min(len(taps) - k, MAX_RUN)))
    return pack_all(runs)
